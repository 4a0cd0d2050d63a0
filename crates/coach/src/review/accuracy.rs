//! Accuracy, by Lichess's formulas, so that the figures mean what players expect.

use std::fmt;

use gerenuk_chess::{Color, Position};

use super::Verdict;
use crate::material;

/// A part of a game. It prints in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// The first twelve moves, while over ten knights, bishops, rooks and queens remain.
    Opening,
    /// What lies between.
    Middlegame,
    /// Six or fewer remain.
    Endgame,
}

impl Phase {
    /// In the order of a game.
    pub const ALL: [Self; 3] = [Self::Opening, Self::Middlegame, Self::Endgame];

    /// The phase of a position.
    pub fn of(position: &Position) -> Self {
        match (material::officer_count(position), position.move_number()) {
            (..=6, _) => Self::Endgame,
            (11.., ..=12) => Self::Opening,
            _ => Self::Middlegame,
        }
    }
}

impl fmt::Display for Phase {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&format!("{self:?}").to_lowercase())
    }
}

/// How well each move of a game was played, and how much it mattered.
#[derive(Clone, Debug)]
pub struct Accuracy(Vec<Entry>);

#[derive(Clone, Debug)]
struct Entry {
    side: Color,
    phase: Phase,
    accuracy: f64,
    /// How much the chances were swinging then.
    weight: f64,
}

impl Accuracy {
    pub(super) fn new(verdicts: &[&Verdict]) -> Self {
        let for_white = |verdict: &Verdict, worth: crate::Worth| {
            worth.for_white(verdict.position().turn()).win_percent()
        };
        let start = verdicts.first().map(|first| for_white(first, first.best_worth));
        let chances: Vec<_> = start
            .into_iter()
            .chain(verdicts.iter().map(|verdict| for_white(verdict, verdict.worth)))
            .collect();
        let window = (verdicts.len() / 10).clamp(2, 8).min(chances.len());
        let entry = |(ply, verdict): (usize, &&Verdict)| Entry {
            side: verdict.position().turn(),
            phase: Phase::of(verdict.position()),
            accuracy: of_move(verdict.loss()),
            weight: deviation(&chances[(ply + 2).saturating_sub(window)..][..window])
                .clamp(0.5, 12.0),
        };
        Self(verdicts.iter().enumerate().map(entry).collect())
    }

    /// From 0 to 100, in one phase or the whole game. `None` if the side made no move there.
    pub fn of(&self, side: Color, phase: Option<Phase>) -> Option<f64> {
        let counts =
            |entry: &&Entry| entry.side == side && phase.is_none_or(|phase| phase == entry.phase);
        let sum = |term: fn(&Entry) -> f64| self.0.iter().filter(counts).map(term).sum::<f64>();
        let weighted = sum(|entry| entry.weight * entry.accuracy) / sum(|entry| entry.weight);
        let harmonic = sum(|_| 1.0) / sum(|entry| 1.0 / entry.accuracy.max(1.0));
        (sum(|_| 1.0) > 0.0).then_some((weighted + harmonic) / 2.0)
    }
}

fn of_move(loss: f64) -> f64 {
    (103.1668 * (-0.043544 * loss).exp() - 2.1669).clamp(0.0, 100.0)
}

fn deviation(values: &[f64]) -> f64 {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / values.len() as f64).sqrt()
}
