//! The pictures of a training run.

use std::path::Path;

use anyhow::{Result, ensure};
use gerenuk_arena::Pairs;

use super::{
    Section,
    chart::{Chart, Lines, Points},
    name_of,
};
use crate::{course::Losses, evolve::Run, giraffe::Log, records};

pub fn losses(path: &Path) -> Result<Section> {
    let Losses { epochs } = records::read(path)?;
    let last = epochs.last().map(|[_, validation]| format!("last validation loss {validation:.6}"));
    Ok(Section {
        title: name_of(path),
        lines: last.into_iter().collect(),
        charts: vec![loss_chart(&epochs)],
    })
}

fn loss_chart(epochs: &[[f64; 2]]) -> Chart {
    let line = |kind: usize| {
        (1..).zip(epochs).map(|(epoch, losses)| (epoch.into(), losses[kind])).collect()
    };
    Chart::Lines(Lines {
        title: "Loss".into(),
        axes: ["Epochs", "Mean squared error"],
        lines: vec![("Training", line(0)), ("Validation", line(1))],
        guides: Vec::new(),
    })
}

pub fn folder(path: &Path) -> Result<Section> {
    let mut section = Section { title: name_of(path), lines: Vec::new(), charts: Vec::new() };
    add_generations(&Run::open(path, Path::new("the first teacher"))?, &mut section)?;
    for (kind, name) in [("value", "value"), ("moves", "move")] {
        let Some(log) = records::read_if_there::<Log>(&Log::path(path, kind))? else { continue };
        let points = log.rounds.iter().scan(0.0, |hours, round| {
            *hours += f64::from(round.core_seconds) / 3600.0;
            Some((*hours, round.loss.into()))
        });
        let (rounds, minutes) = (log.rounds.len(), log.core_minutes(usize::MAX));
        section.lines.push(format!("{name} network: {rounds} rounds in {minutes:.1} core-minutes"));
        section.charts.push(Chart::Lines(Lines {
            title: format!("The {name} network's loss on new positions"),
            axes: ["Core-hours", "Loss"],
            lines: vec![("", points.collect())],
            guides: Vec::new(),
        }));
    }
    ensure!(
        !section.charts.is_empty(),
        "{}: holds no finished generation or round",
        path.display()
    );
    Ok(section)
}

/// Each test is against the best before it, so the leads of the promoted add up, as do their variances.
fn add_generations(run: &Run, section: &mut Section) -> Result<()> {
    let [mut best, mut low, mut high]: [Points; 3] = std::array::from_fn(|_| vec![(0.0, 0.0)]);
    let (mut hours, mut lead, mut variance, mut epochs) = (0.0, 0.0, 0.0, Vec::new());
    let (mut is_timed, mut is_on_gpu) = (true, false);
    for (number, generation) in (1..).zip(run.generations()) {
        let Some(elo) = Pairs(generation.pairs).elo() else { continue };
        if generation.promoted {
            let bounded = bounded_lead(generation.pairs);
            (lead, variance) = (lead + bounded.0, variance + bounded.1 * bounded.1);
        }
        match run.effort_of(number)? {
            Some(effort) => {
                (hours, is_on_gpu) = (hours + effort.seconds / 3600.0, effort.is_on_gpu)
            }
            None => is_timed = false,
        }
        for (line, side) in [(&mut best, 0.0), (&mut low, -1.0), (&mut high, 1.0)] {
            line.push((hours, lead + side * f64::sqrt(variance)));
        }
        let losses = records::read_if_there::<Losses>(&Losses::path(&run.candidate(number)))?;
        epochs.extend(losses.unwrap_or_default().epochs);
        let verdict = if generation.promoted { "promoted" } else { "not promoted" };
        section
            .lines
            .push(format!("generation {number}: {} games, Elo {elo}, {verdict}", generation.games));
    }
    let mut across = if is_on_gpu { "GPU hours" } else { "Core-hours" };
    if !is_timed {
        across = "Generations";
        for line in [&mut best, &mut low, &mut high] {
            line.iter_mut().zip(0..).for_each(|(point, number)| point.0 = number.into());
        }
    }
    if best.len() > 1 {
        section.charts.push(Chart::Lines(Lines {
            title: "The sum of the promoted networks' leads, with its 95% interval".into(),
            axes: [across, "Elo"],
            lines: vec![("", best)],
            guides: vec![low, high],
        }));
    }
    section.charts.extend((!epochs.is_empty()).then(|| loss_chart(&epochs)));
    Ok(())
}

/// A lead and its margin. A sweep has no finite lead, so it counts as if one pair had been level.
fn bounded_lead(mut pairs: [u64; 5]) -> (f64, f64) {
    pairs[2] += u64::from(pairs[..4] == [0; 4]);
    Pairs(pairs).elo().map_or((0.0, 0.0), |elo| (elo.estimate, elo.estimate - elo.low))
}
