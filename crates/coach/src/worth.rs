//! Scores as players know them.

use std::{fmt, ops::Neg};

use gerenuk_chess::Color;
use gerenuk_eval::{Model, Score};

/// The slope of Lichess's curve from centipawns to chances.
const LOG_ODDS_PER_CENTIPAWN: f64 = 0.003_682_08;
/// On that curve no lead counts for more than this.
const GREATEST_LEAD: i32 = 1000;

/// What a position is worth to one side. It prints as `+0.31` or `#-3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Worth {
    /// 100 is a clean extra pawn.
    Centipawns(i32),
    /// Moves until mate; negative for the side that is mated.
    Mate(i32),
}

impl Worth {
    /// A score of that evaluation.
    pub fn new(model: &Model, score: Score) -> Self {
        score.moves_to_mate().map_or_else(|| Self::Centipawns(model.centipawns(score)), Self::Mate)
    }

    /// The chances from 0 to 100, on Lichess's curve.
    pub fn win_percent(self) -> f64 {
        let lead = self.centipawns().clamp(-GREATEST_LEAD, GREATEST_LEAD);
        100.0 / (1.0 + (-LOG_ODDS_PER_CENTIPAWN * f64::from(lead)).exp())
    }

    /// What `side` has, as White sees it.
    #[must_use]
    pub fn for_white(self, side: Color) -> Self {
        if side == Color::White { self } else { -self }
    }

    /// One scale for both kinds, on which a mate is beyond any lead and a faster mate is better.
    pub(crate) fn centipawns(self) -> i32 {
        const SLOWEST_MATE: i32 = 3000;
        match self {
            Self::Centipawns(lead) => lead.clamp(-SLOWEST_MATE, SLOWEST_MATE),
            Self::Mate(moves) => {
                let size = SLOWEST_MATE + 100 * (20 - moves.abs()).max(1);
                if moves > 0 { size } else { -size }
            }
        }
    }

    pub(crate) fn mates(self) -> bool {
        matches!(self, Self::Mate(1..))
    }

    pub(crate) fn is_mated(self) -> bool {
        matches!(self, Self::Mate(..=0))
    }
}

impl Neg for Worth {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Self::Centipawns(lead) => Self::Centipawns(-lead),
            Self::Mate(moves) => Self::Mate(-moves),
        }
    }
}

impl fmt::Display for Worth {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&match *self {
            Self::Centipawns(lead) => format!("{:+.2}", f64::from(lead) / 100.0),
            Self::Mate(moves) => format!("#{moves}"),
        })
    }
}
