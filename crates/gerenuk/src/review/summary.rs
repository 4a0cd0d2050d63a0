//! What many games say about one player.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use console::style;
use gerenuk_chess::{Color, pgn::Pgn};
use gerenuk_coach::{Habits, Review};

use crate::display;

#[derive(Default)]
pub struct Summary {
    /// By name in lower case.
    players: BTreeMap<String, Record>,
}

#[derive(Default)]
struct Record {
    name: String,
    games: u32,
    accuracies: Vec<f64>,
    habits: Habits,
}

pub fn name(pgn: &Pgn, side: Color) -> &str {
    pgn.tag(&side.to_string()).unwrap_or("?")
}

fn key(name: &str) -> String {
    name.trim().to_lowercase()
}

pub fn is_same(one: &str, other: &str) -> bool {
    key(one) == key(other)
}

impl Summary {
    pub fn add(&mut self, pgn: &Pgn, review: &Review) {
        for side in Color::ALL {
            let record = self.players.entry(key(name(pgn, side))).or_default();
            record.name = display::harmless(name(pgn, side));
            record.games +=
                u32::from(side == Color::White || !is_same(name(pgn, side), name(pgn, !side)));
            record.accuracies.extend(review.accuracy().of(side, None));
            record.habits.add(review, side);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.players.is_empty()
    }

    /// `None` if no player is asked for and none has two games.
    pub fn describe(&self, player: Option<&str>) -> Result<Option<String>> {
        let record = match player.map(|player| (player, self.players.get(&key(player)))) {
            Some((player, None)) => bail!("no game has a player named {player:?}"),
            Some((_, record)) => record,
            None => self
                .players
                .values()
                .filter(|record| record.games > 1)
                .max_by_key(|record| record.games),
        };
        Ok(record.map(Record::describe))
    }
}

impl Record {
    fn describe(&self) -> String {
        let name = if self.name == "?" { "Unnamed players" } else { &self.name };
        let mean = self.accuracies.iter().sum::<f64>() / self.accuracies.len().max(1) as f64;
        let games = if self.games == 1 { "game" } else { "games" };
        let heading = format!("{name}: {} {games}, mean accuracy {mean:.0}%", self.games);
        let mut lines = vec![style(heading).bold().to_string()];
        let habits = self.habits.ranked();
        lines.push(if habits.is_empty() {
            "No mistake came from a tactic.".into()
        } else {
            format!("{:<20}{:>8}{:>9}", "Behind the mistakes", "Missed", "Allowed")
        });
        lines.extend(habits.iter().map(|(motif, habit)| {
            format!("{:<20}{:>8}{:>9}", motif.title(), habit.missed, habit.allowed)
        }));
        lines.join("\n")
    }
}
