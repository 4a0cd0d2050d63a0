//! How good a move is, in one word.

use std::fmt;

use crate::Worth;

/// Losses of winning chances, in points of a hundred.
pub const INACCURACY: f64 = 5.0;
pub const MISTAKE: f64 = 10.0;
const BLUNDER: f64 = 15.0;
/// Centipawns past which a mate that is allowed or missed matters less, and then little.
const CLEARLY_DECIDED: i32 = 700;
const WHOLLY_DECIDED: i32 = 999;

/// A verdict in one word. It prints in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Label {
    /// A sound move of a known opening.
    Book,
    /// The only legal move.
    Forced,
    /// The only move that is not a mistake, and not an obvious recapture.
    Great,
    /// The engine's choice.
    Best,
    /// It loses under 5 points of winning chances.
    Good,
    /// It loses 5 or more.
    Inaccuracy,
    /// It loses 10 or more.
    Mistake,
    /// It loses 15 or more, or allows or misses a mate.
    Blunder,
}

impl Label {
    /// Whether it is an inaccuracy or worse.
    pub fn is_criticism(self) -> bool {
        self >= Self::Inaccuracy
    }

    /// The sign that annotators write after such a move, and its numeric glyph.
    pub fn glyph(self) -> Option<(&'static str, u8)> {
        match self {
            Self::Great => Some(("!", 1)),
            Self::Inaccuracy => Some(("?!", 6)),
            Self::Mistake => Some(("?", 2)),
            Self::Blunder => Some(("??", 4)),
            Self::Book | Self::Forced | Self::Best | Self::Good => None,
        }
    }

    /// `Good` or worse, for a move that is worth `played` where `best` was to be had.
    pub(crate) fn of_drop(best: Worth, played: Worth) -> Self {
        let lead_despite_mate = if played.is_mated() && !best.is_mated() {
            Some(-best.centipawns())
        } else {
            (best.mates() && !played.mates()).then(|| played.centipawns())
        };
        match (lead_despite_mate, loss(best, played)) {
            (Some(lead), _) if lead > WHOLLY_DECIDED => Self::Inaccuracy,
            (Some(lead), _) if lead > CLEARLY_DECIDED => Self::Mistake,
            (Some(_), _) | (_, BLUNDER..) => Self::Blunder,
            (_, MISTAKE..) => Self::Mistake,
            (_, INACCURACY..) => Self::Inaccuracy,
            _ => Self::Good,
        }
    }
}

pub fn loss(best: Worth, played: Worth) -> f64 {
    (best.win_percent() - played.win_percent()).max(0.0)
}

impl fmt::Display for Label {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&format!("{self:?}").to_lowercase())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Worth::{Centipawns, Mate};

    #[test]
    fn labels_follow_the_loss_and_the_rules_for_mates() {
        for (best, played, label) in [
            (Centipawns(0), Centipawns(-54), Label::Good),
            (Centipawns(0), Centipawns(-55), Label::Inaccuracy),
            (Centipawns(0), Centipawns(-111), Label::Mistake),
            (Centipawns(0), Centipawns(-169), Label::Blunder),
            (Centipawns(-700), Mate(-3), Label::Blunder),
            (Centipawns(-701), Mate(-3), Label::Mistake),
            (Centipawns(-1000), Mate(-3), Label::Inaccuracy),
            (Mate(2), Centipawns(800), Label::Mistake),
            (Mate(2), Mate(9), Label::Good),
            (Mate(-9), Mate(-1), Label::Good),
            (Mate(2), Mate(-2), Label::Blunder),
        ] {
            assert_eq!(Label::of_drop(best, played), label, "{best} to {played}");
        }
    }
}
