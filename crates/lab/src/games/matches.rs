//! `gerenuk-lab match`.

use std::ops::ControlFlow;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use gerenuk_arena::{Pairs, Sprt};

use super::{
    Pair, Setting, contest::Contest, contestant, flags::Conditions, journal::Heading, parse_option,
};
use crate::{cluster::Dispatcher, progress};

/// Play two UCI engines against each other, each opening with both colours.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  gerenuk-lab match ./new ./old --tc 2+0.02 --openings book.pgn --games 20000 --sprt 0,10"
)]
pub struct Arguments {
    /// The engine under test: a program, or a quoted command line
    first: String,
    /// Its opponent
    second: String,
    /// A UCI option for the first engine; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_option)]
    first_option: Vec<Setting>,
    /// A UCI option for the second engine
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_option)]
    second_option: Vec<Setting>,
    /// The most games to play, rounded up to whole pairs
    #[arg(long, default_value_t = 400, value_parser = value_parser!(u32).range(1..))]
    games: u32,
    /// Stop when it is clear which of these two leads is nearer the truth
    #[arg(long, value_name = "ELO0,ELO1", value_parser = parse_sprt, allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    #[command(flatten)]
    conditions: Conditions,
}

pub fn parse_sprt(text: &str) -> Result<Sprt> {
    let (elo0, elo1) = text.split_once(',').context("expected two numbers, such as 0,10")?;
    let (elo0, elo1) = (elo0.trim().parse()?, elo1.trim().parse()?);
    ensure!(-1000.0 < elo0 && elo0 < elo1 && elo1 < 1000.0, "expected -1000 < ELO0 < ELO1 < 1000");
    Ok(Sprt { elo0, elo1 })
}

impl Arguments {
    pub fn run(self, cluster: Option<&Dispatcher>) -> Result<()> {
        let Self { conditions, sprt, .. } = &self;
        let mut players = [
            contestant(&self.first, &conditions.option, &self.first_option)?,
            contestant(&self.second, &conditions.option, &self.second_option)?,
        ];
        if players[0].name == players[1].name {
            players[1].name += " (second)";
        }
        let pairs = self.games.div_ceil(2) as usize;
        let (hall, openings) = conditions.prepare(pairs)?;
        let title =
            format!("{} against {}, {}", players[0].name, players[1].name, conditions.describe());
        let heading = Heading::new(title, sprt.map(|sprt| [sprt.elo0, sprt.elo1]));
        let mut contest = Contest::open(conditions, hall, &heading, pairs, cluster)?;

        let (mut standing, bar) = (Standing::default(), contest.bar.clone());
        let fixture = |pair: usize| (players.clone(), openings[pair % openings.len()].clone());
        let played = contest.play(0..pairs, &fixture, &mut |pair| {
            standing.add(pair);
            bar.set_message(
                standing.pairs.elo().map(|elo| format!("Elo {elo}")).unwrap_or_default(),
            );
            match sprt.and_then(|sprt| sprt.verdict(&standing.pairs)) {
                Some(_) => ControlFlow::Break(()),
                None => ControlFlow::Continue(()),
            }
        });
        bar.finish_and_clear();
        // What was played before a fault still stands.
        if standing.pairs.count() > 0 {
            progress::say(&heading.title);
            standing.lines(*sprt).into_iter().for_each(progress::say);
        }
        played.and_then(|()| contest.finish())
    }
}

/// A match so far, for the first engine.
#[derive(Default)]
pub struct Standing {
    pub pairs: Pairs,
    losses_draws_wins: [u64; 3],
    /// Its own, and its opponent's.
    forfeits: [u64; 2],
}

impl Standing {
    pub fn add(&mut self, pair: &Pair) {
        self.pairs.add(pair.total());
        pair.half_points
            .iter()
            .for_each(|&points| self.losses_draws_wins[usize::from(points)] += 1);
        pair.forfeits.iter().flatten().for_each(|&(player, _)| self.forfeits[player] += 1);
    }

    pub fn lines(&self, sprt: Option<Sprt>) -> Vec<String> {
        let ([losses, draws, wins], [own, opponents]) = (self.losses_draws_wins, self.forfeits);
        let (games, pairs) = (2 * self.pairs.count(), self.pairs.0);
        let mut lines = vec![format!(
            "{games} games: +{wins} ={draws} -{losses}, pairs {pairs:?}, forfeits {own} and {opponents}"
        )];
        lines.extend(self.pairs.elo().map(|elo| format!("Elo {elo}")));
        if let Some(sprt @ Sprt { elo0, elo1 }) = sprt {
            let verdict = (sprt.verdict(&self.pairs))
                .map_or("undecided", |passed| if passed { "passed" } else { "failed" });
            let (ratio, bound) = (sprt.log_likelihood_ratio(&self.pairs), Sprt::BOUND);
            lines.push(format!(
                "SPRT [{elo0}, {elo1}]: {verdict}, LLR {ratio:+.2} (bounds ±{bound:.2})"
            ));
        }
        lines
    }
}
