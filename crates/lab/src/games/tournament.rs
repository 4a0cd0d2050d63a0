//! `gerenuk-lab tournament`.

use std::{collections::BTreeMap, ops::ControlFlow};

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use gerenuk_arena::{Contestant, Results};

use super::{
    Setting, contest::Contest, contestant, flags::Conditions, journal::Heading, parse_option,
    ratings::Anchor,
};
use crate::{cluster::Dispatcher, progress};

/// Play a round robin or a gauntlet between UCI engines, and rate them.
#[derive(clap::Args)]
#[command(after_help = "Example:
  gerenuk-lab tournament ./mine stockfish stockfish --gauntlet --games 100 --pgn games.pgn \\
      --option-for 2:UCI_LimitStrength=true --option-for 2:UCI_Elo=2400 --name 2:SF2400 \\
      --anchor SF2400=2400 --journal gauntlet.journal")]
pub struct Arguments {
    /// Each is a program, or a quoted command line
    #[arg(required = true, num_args = 2..=Results::MAX_PLAYERS)]
    engines: Vec<String>,
    /// The first engine plays each of the others, and they do not play each other
    #[arg(long)]
    gauntlet: bool,
    /// Games between each two engines, rounded up to whole pairs
    #[arg(long, default_value_t = 100, value_parser = value_parser!(u32).range(1..))]
    games: u32,
    /// A UCI option for the Nth engine, from 1; may be repeated
    #[arg(long, value_name = "N:NAME=VALUE", value_parser = |text: &str| numbered(text, parse_option))]
    option_for: Vec<(usize, Setting)>,
    /// A name for the Nth engine [default: its program and its own options]
    #[arg(long, value_name = "N:NAME", value_parser = |text: &str| numbered(text, parse_name))]
    name: Vec<(usize, String)>,
    #[command(flatten)]
    anchor: Anchor,
    #[command(flatten)]
    conditions: Conditions,
}

fn numbered<T>(text: &str, parse: fn(&str) -> Result<T>) -> Result<(usize, T)> {
    let (number, rest) = text.split_once(':').unwrap_or_default();
    let number =
        number.trim().parse().ok().context("expected an engine's number and a colon first")?;
    Ok((number, parse(rest)?))
}

fn parse_name(text: &str) -> Result<String> {
    ensure!(!text.trim().is_empty() && !text.contains(char::is_control), "expected a name");
    Ok(text.trim().into())
}

impl Arguments {
    pub fn run(self, cluster: Option<&Dispatcher>) -> Result<()> {
        let (players, conditions) = (self.players()?, &self.conditions);
        self.anchor.check(players.iter().map(|player| &*player.name))?;
        let firsts = 0..if self.gauntlet { 1 } else { players.len() };
        let meetings: Vec<_> = firsts
            .flat_map(|first| (first + 1..players.len()).map(move |second| [first, second]))
            .collect();
        let rounds = self.games.div_ceil(2) as usize;
        let (pairs, (hall, openings)) = (rounds * meetings.len(), conditions.prepare(rounds)?);
        let kind = if self.gauntlet { "Gauntlet" } else { "Round robin" };
        let heading = Heading::new(format!("{kind}, {}", conditions.describe()), None);
        let mut contest = Contest::open(conditions, hall, &heading, pairs, cluster)?;

        // All meet once on an opening before any meet on the next, so that it is fair at any point.
        let fixture = |pair: usize| {
            let meeting = meetings[pair % meetings.len()].map(|player| players[player].clone());
            (meeting, openings[pair / meetings.len() % openings.len()].clone())
        };
        let (mut results, mut forfeits) = (Results::default(), BTreeMap::<_, u64>::new());
        contest.play(0..pairs, &fixture, &mut |pair| {
            pair.add_to(&mut results);
            for (player, _) in pair.forfeits.iter().flatten() {
                *forfeits.entry(pair.players[*player].clone()).or_default() += 1;
            }
            ControlFlow::Continue(())
        })?;
        contest.finish()?;
        progress::say(&heading.title);
        self.anchor.list(&results)?.lines().into_iter().for_each(progress::say);
        for (name, games) in forfeits {
            progress::say(format_args!("{name} forfeited {games} games"));
        }
        Ok(())
    }

    fn players(&self) -> Result<Vec<Contestant>> {
        let numbers = self.option_for.iter().map(|option| option.0);
        for number in numbers.chain(self.name.iter().map(|name| name.0)) {
            let count = self.engines.len();
            ensure!(
                (1..=count).contains(&number),
                "there is no engine {number}: they go from 1 to {count}"
            );
        }
        let mut players = Vec::<Contestant>::new();
        for (number, line) in (1..).zip(&self.engines) {
            let own = self.option_for.iter().filter(|option| option.0 == number);
            let own: Vec<_> = own.map(|option| option.1.clone()).collect();
            let mut player = contestant(line, &self.conditions.option, &own)?;
            if let Some((_, name)) = self.name.iter().rfind(|name| name.0 == number) {
                player.name.clone_from(name);
            }
            while players.iter().any(|other| other.name == player.name) {
                player.name += &format!(" ({number})");
            }
            players.push(player);
        }
        Ok(players)
    }
}
