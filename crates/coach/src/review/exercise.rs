//! Exercises from a player's own mistakes.

use gerenuk_chess::{Game, Move, Position};
use gerenuk_search::Host;

use super::{Coach, Label, Verdict};
use crate::explain::wording;

/// A position in which one move is clearly best.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exercise {
    /// The player is to move.
    pub position: Position,
    /// Every other move is a mistake.
    pub solution: Move,
    /// What the player chose in the game.
    pub mistake: Move,
}

impl Coach {
    /// The exercise in a mistake or a blunder, if there is one. It must hold with no history.
    pub fn exercise(&mut self, verdict: &Verdict, host: &dyn Host) -> Option<Exercise> {
        if verdict.label < Label::Mistake {
            return None;
        }
        self.forget();
        let game = Game::new(verdict.position().clone());
        let (best, played) = self.weigh(&game, verdict.mv, host);
        let holds =
            best.mv() == verdict.best && Label::of_drop(best.worth, played.worth) >= Label::Mistake;
        (holds && self.is_only_good_move(&game, &best, host)).then(|| Exercise {
            position: verdict.position().clone(),
            solution: verdict.best,
            mistake: verdict.mv,
        })
    }
}

impl Verdict {
    /// Whether the move answers an exercise: it is the best, or as good.
    pub fn is_solution(&self) -> bool {
        !self.label.is_criticism()
    }

    /// What to say to a wrong answer: its refutation if it has one, but never the solution.
    pub fn without_spoiler(&self) -> String {
        wording::try_again(self.explanation.refutation())
    }
}
