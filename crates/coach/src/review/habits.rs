//! The mistakes that a player keeps making.

use std::collections::BTreeMap;

use gerenuk_chess::Color;

use super::{Label, Review, Verdict};
use crate::{
    Motif,
    explain::{Stance, story::Weight},
};

/// How often a tactic lay behind a player's mistakes and blunders.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Habit {
    /// The player could have played it.
    pub missed: u32,
    /// The player let the opponent play it.
    pub allowed: u32,
}

/// A tally over any number of games.
#[derive(Clone, Debug, Default)]
pub struct Habits(BTreeMap<Motif, Habit>);

impl Verdict {
    /// The tactic behind a mistake or a blunder, if its caption names one.
    pub fn lesson(&self) -> Option<Motif> {
        let story = &self.explanation.story;
        let is_tactical = self.label >= Label::Mistake && story.weight > Weight::Quiet;
        // A mate is the lesson, whatever leads up to it.
        story.claims.iter().filter_map(|claim| claim.fact.motif()).min().filter(|_| is_tactical)
    }
}

impl Habits {
    /// Counts one side's moves of a game.
    pub fn add(&mut self, review: &Review, side: Color) {
        for (_, verdict) in review.moves().filter(|(_, verdict)| verdict.position().turn() == side)
        {
            if let Some(motif) = verdict.lesson() {
                let habit = self.0.entry(motif).or_default();
                let is_missed = verdict.explanation.stance == Stance::Misses;
                *if is_missed { &mut habit.missed } else { &mut habit.allowed } += 1;
            }
        }
    }

    /// The commonest first.
    pub fn ranked(&self) -> Vec<(Motif, Habit)> {
        let mut habits: Vec<_> = self.0.iter().map(|(&motif, &habit)| (motif, habit)).collect();
        habits.sort_by_key(|(_, habit)| std::cmp::Reverse(habit.missed + habit.allowed));
        habits
    }
}
