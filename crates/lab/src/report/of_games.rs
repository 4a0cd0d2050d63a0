//! The pictures of a match or a tournament.

use std::path::Path;

use anyhow::{Context, Result};
use gerenuk_arena::{Elo, Pairs, Results, Sprt};

use super::{
    Section,
    chart::{Chart, Lines},
    name_of,
};
use crate::games::{
    Pair, journal,
    matches::Standing,
    ratings::{Anchor, read_results},
};

/// The first estimates swing so widely that they would flatten the rest, so this share is left out.
const UNSETTLED_SHARE: usize = 20;

pub fn file(path: &Path, sprt: Option<Sprt>, anchor: &Anchor) -> Result<Section> {
    let mut title = name_of(path);
    if journal::is_journal(path) {
        let (heading, entries) = journal::read(path)?;
        let pairs: Vec<_> = entries.into_iter().map(|entry| entry.pair).collect();
        title = heading.title;
        if pairs.first().is_some_and(|first| pairs.iter().all(|pair| pair.players == first.players))
        {
            let own = heading.sprt.map(|[elo0, elo1]| Sprt { elo0, elo1 });
            return Ok(of_match(title, &pairs, sprt.or(own)));
        }
    }
    let mut results = Results::default();
    read_results(path, &mut results)?;
    let list = anchor.list(&results).with_context(|| path.display().to_string())?;
    Ok(Section { title, lines: list.lines(), charts: vec![Chart::Ratings(list.ratings)] })
}

fn of_match(title: String, pairs: &[Pair], sprt: Option<Sprt>) -> Section {
    let mut standing = Standing::default();
    let mut tally_after = |pair| {
        standing.add(pair);
        standing.pairs
    };
    let history: Vec<_> = pairs.iter().map(&mut tally_after).collect();
    let games = |tally: &Pairs| 2.0 * tally.count() as f64;
    let elo = |part: fn(Elo) -> f64| {
        let settled = history.iter().skip(history.len() / UNSETTLED_SHARE);
        settled.filter_map(|tally| Some((games(tally), part(tally.elo()?)))).collect()
    };
    let mut charts = vec![Chart::Lines(Lines {
        title: "The first engine's lead, with its 95% interval".into(),
        axes: ["Games", "Elo"],
        lines: vec![("", elo(|elo| elo.estimate))],
        guides: vec![elo(|elo| elo.low), elo(|elo| elo.high)],
    })];
    if let Some(sprt) = sprt {
        let bound = |level| vec![(0.0, level), (games(&standing.pairs), level)];
        let ratios = history.iter().map(|tally| (games(tally), sprt.log_likelihood_ratio(tally)));
        charts.push(Chart::Lines(Lines {
            title: format!("SPRT [{}, {}]", sprt.elo0, sprt.elo1),
            axes: ["Games", "Log-likelihood ratio"],
            lines: vec![("", ratios.collect())],
            guides: vec![bound(Sprt::BOUND), bound(-Sprt::BOUND)],
        }));
    }
    Section { title, lines: standing.lines(sprt), charts }
}
