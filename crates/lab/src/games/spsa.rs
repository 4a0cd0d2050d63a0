//! `gerenuk-lab spsa`.

use std::{ops::ControlFlow, path::PathBuf};

use anyhow::{Result, ensure};
use clap::value_parser;
use gerenuk_arena::{Contestant, Engine, Spin, Spsa};

use super::{contest::Contest, contestant, flags::Conditions, journal::Heading};
use crate::{cluster::Dispatcher, progress, recipe::parse_rate};

/// Tune an engine's numeric options by playing it against itself.
///
/// Gerenuk offers its search constants as options when it is built with --features tuning.
#[derive(clap::Args)]
#[command(after_help = "Example:
  gerenuk-lab spsa ./gerenuk --tune 'null_move_*' --games 20000 --journal run.journal --out tuned.txt")]
pub struct Arguments {
    /// A program, or a quoted command line
    engine: String,
    /// An option to tune, or with * at its end all that begin so; may be repeated
    /// [default: every option whose name has no capital letter]
    #[arg(long, value_name = "NAME")]
    tune: Vec<String>,
    /// Games in all, rounded up to whole pairs
    #[arg(long, default_value_t = 20_000, value_parser = value_parser!(u32).range(1..))]
    games: u32,
    /// Pairs that are played with the same values; more of them keep more cores busy
    #[arg(long, value_name = "PAIRS", default_value_t = 32, value_parser = value_parser!(u32).range(1..))]
    batch: u32,
    /// The share of its nudge that a value moves for a won game, at the end of the run
    #[arg(long, default_value_t = 0.004, value_parser = parse_rate)]
    rate: f32,
    #[arg(
        long,
        value_name = "PERCENT",
        value_parser = value_parser!(u8).range(1..=50),
        help = format!(
            "The nudge at the end of the run, as a percentage of an option's range [default: {:.0}]",
            100.0 * Spsa::USUAL_NUDGE
        )
    )]
    nudge: Option<u8>,
    /// Write the values here after each batch, as NAME=VALUE lines
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    conditions: Conditions,
}

fn matches(pattern: &str, name: &str) -> bool {
    let (pattern, name) = (pattern.to_lowercase(), name.to_lowercase());
    pattern.strip_suffix('*').map_or(name == pattern, |start| name.starts_with(start))
}

fn report(spsa: &Spsa) {
    for (Spin { name, default, .. }, value) in spsa.values() {
        progress::say(format_args!("{name}: from {default} to {value:.1}"));
    }
    let leads = spsa.records().filter_map(|(spin, record)| Some((&spin.name, record.elo()?)));
    let mut leads: Vec<_> = leads.collect();
    leads.sort_by(|(_, one), (_, other)| other.estimate.abs().total_cmp(&one.estimate.abs()));
    progress::say(format_args!("Elo of a nudge up over a nudge down, the steepest first:"));
    for (name, lead) in leads {
        progress::say(format_args!("{name} {lead}"));
    }
}

impl Arguments {
    pub fn run(self, cluster: Option<&Dispatcher>) -> Result<()> {
        let (conditions, pairs) = (&self.conditions, self.games.div_ceil(2) as usize);
        let engine = contestant(&self.engine, &conditions.option, &[])?;
        let (hall, openings) = conditions.prepare(pairs)?;
        let spins = self.choose(Engine::start(&engine, hall.variant)?.spins())?;
        let nudged = self.nudge.map(|percent| format!(" by {percent}%")).unwrap_or_default();
        let title = format!(
            "SPSA of {} options of {}{nudged}, {}",
            spins.len(),
            engine.name,
            conditions.describe()
        );
        let heading = Heading::new(title, None);
        let mut contest = Contest::open(conditions, hall, &heading, pairs, cluster)?;

        let mut spsa = Spsa::new(spins, pairs, self.rate.into(), conditions.seed);
        if let Some(percent) = self.nudge {
            spsa = spsa.with_nudge(f64::from(percent) / 100.0);
        }
        for first in (0..pairs).step_by(self.batch as usize) {
            let (before, mut number) = (spsa.clone(), first);
            let fixture = |pair: usize| {
                let mut names =
                    ["+", "-"].into_iter().map(|sign| format!("{} {sign}", engine.name));
                let nudged = |options| Contestant {
                    name: names.next().unwrap_or_default(),
                    options: [engine.options.clone(), options].concat(),
                    ..engine.clone()
                };
                (before.trial(pair).map(nudged), openings[pair % openings.len()].clone())
            };
            contest.play(first..pairs.min(first + self.batch as usize), &fixture, &mut |pair| {
                spsa.learn(number, pair.total());
                number += 1;
                ControlFlow::Continue(())
            })?;
            let lines = spsa
                .values()
                .map(|(spin, value)| format!("{}={}\n", spin.name, value.round() as i64));
            let text: String = lines.collect();
            self.out.iter().try_for_each(|path| gerenuk_files::write(path, &text))?;
        }
        contest.finish()?;
        progress::say(format_args!("{}, {} games", heading.title, 2 * pairs));
        report(&spsa);
        Ok(())
    }

    /// An option that `--option` sets starts from that value.
    fn choose(&self, mut spins: Vec<Spin>) -> Result<Vec<Spin>> {
        for pattern in &self.tune {
            let is_known = spins.iter().any(|spin| matches(pattern, &spin.name));
            ensure!(is_known, "{}: has no numeric option named {pattern:?}", self.engine);
        }
        spins.retain(|spin| match &self.tune[..] {
            [] => !spin.name.contains(char::is_uppercase),
            patterns => patterns.iter().any(|pattern| matches(pattern, &spin.name)),
        });
        ensure!(
            !spins.is_empty(),
            "{}: has nothing to tune; name options with --tune, or build Gerenuk with --features tuning",
            self.engine
        );
        for spin in &mut spins {
            let set = self.conditions.option.iter().rfind(|option| matches(&option.0, &spin.name));
            spin.default = set.and_then(|option| option.1.parse().ok()).unwrap_or(spin.default);
        }
        Ok(spins)
    }
}
