//! The review of a game.

mod accuracy;
mod annotate;
mod coach;
mod exercise;
mod habits;
pub mod label;

use std::ops::ControlFlow;

use gerenuk_chess::{Game, pgn::Pgn};
use gerenuk_search::Host;

pub use accuracy::{Accuracy, Phase};
pub use coach::{Coach, Verdict};
pub use exercise::Exercise;
pub use habits::{Habit, Habits};
pub use label::Label;

use crate::{Opening, Worth};

const FIFTY_MOVES: usize = 100;
const MOST_TURNING_POINTS: usize = 3;
/// A side is winning with this many more chances in a hundred than even.
const WINNING_MARGIN: f64 = 20.0;

/// A verdict on every move of a game's main line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Review {
    /// One for each ply; `None` for a pass.
    pub verdicts: Vec<Option<Verdict>>,
    /// The last one that the game passed through.
    pub opening: Option<Opening>,
}

impl Coach {
    /// Reviews a game afresh, from its last move to its first, so that what followed a move is known
    /// when it is judged. `watch` sees each verdict with its ply, from 0, and may end the work.
    pub fn review(
        &mut self,
        pgn: &Pgn,
        host: &dyn Host,
        watch: &mut dyn FnMut(usize, &Verdict) -> ControlFlow<()>,
    ) -> Option<Review> {
        self.forget();
        let (mut games, plies) = (Vec::new(), &pgn.main_line.plies);
        pgn.replay(|game| games.push(recent_part(game)));
        let opening = games.iter().rev().find_map(|game| Opening::of(game.position()));
        let mut review = Review { verdicts: vec![None; plies.len()], opening };
        for (index, ply) in plies.iter().enumerate().rev() {
            let verdict = ply.mv.map(|mv| self.judge(&games[index], mv, host));
            if host.should_stop() || verdict.iter().any(|it| watch(index, it).is_break()) {
                return None;
            }
            review.verdicts[index] = verdict;
        }
        review.close_gaps_in_theory();
        Some(review)
    }
}

/// As much of a game as repetition and recaptures need, so that a long one is not held many times.
fn recent_part(game: &Game) -> Game {
    let kept = game.repeatable_keys().len().min(FIFTY_MOVES) + 1;
    let (old, recent) = game.moves().split_at(game.moves().len().saturating_sub(kept));
    let mut part =
        Game::new(old.iter().fold(game.start().clone(), |position, &mv| position.after(mv)));
    recent.iter().for_each(|&mv| part.play(mv));
    part
}

impl Review {
    /// Not every position on the way to a named opening has a name of its own.
    fn close_gaps_in_theory(&mut self) {
        let is_book =
            |verdict: &Option<Verdict>| verdict.as_ref().is_some_and(|v| v.label == Label::Book);
        let last = self.verdicts.iter().rposition(is_book).unwrap_or(0);
        for verdict in self.verdicts[..last].iter_mut().flatten() {
            if !verdict.label.is_criticism() && verdict.label != Label::Forced {
                verdict.label = Label::Book;
            }
        }
    }

    /// Each move's verdict, with its ply from 0.
    pub fn moves(&self) -> impl Iterator<Item = (usize, &Verdict)> {
        self.verdicts.iter().enumerate().filter_map(|(ply, verdict)| Some((ply, verdict.as_ref()?)))
    }

    /// By side and phase.
    pub fn accuracy(&self) -> Accuracy {
        Accuracy::new(&self.verdicts.iter().flatten().collect::<Vec<_>>())
    }

    /// The plies of the three worst mistakes that changed who was winning, in the order played.
    pub fn turning_points(&self) -> Vec<usize> {
        let standing =
            |worth: Worth| ((worth.win_percent() - 50.0) / WINNING_MARGIN).clamp(-1.0, 1.0) as i32;
        let turns = |verdict: &Verdict| {
            verdict.label >= Label::Mistake
                && standing(verdict.worth) != standing(verdict.best_worth)
        };
        let mut points: Vec<_> = self.moves().filter(|(_, verdict)| turns(verdict)).collect();
        points.sort_by(|(_, one), (_, other)| other.loss().total_cmp(&one.loss()));
        let mut plies: Vec<_> =
            points.iter().take(MOST_TURNING_POINTS).map(|&(ply, _)| ply).collect();
        plies.sort_unstable();
        plies
    }
}
