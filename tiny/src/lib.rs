//! The evaluations of the tiny editions, as the lab's tuner sees them. The engines themselves are
//! this package's programs, and `docs/tiny.md` describes them.

#[expect(dead_code, reason = "the evaluations need only part of it")]
mod board;
mod trace;

mod four {
    pub mod evaluation;
    use crate::trace as sums;
}

mod two {
    pub mod evaluation;
    use crate::trace as sums;
}

pub use trace::Verdict as Trace;

/// An edition with a tuned evaluation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edition {
    /// 4096 bytes.
    Four,
    /// 2048 bytes.
    Two,
}

impl Edition {
    /// The score at which the odds are e to 1.
    pub const LOG_ODDS_UNIT: f32 = 200.0;
    /// No weight is larger, either way, since each is written as one printable character.
    pub const MAX_WEIGHT: i8 = 45;

    /// What the evaluation counts in a position. Each man is its role from pawn to king, its square
    /// as the side to move sees it, and whether it is that side's.
    pub fn trace(self, men: impl Iterator<Item = (usize, usize, bool)>) -> Trace {
        let mut sets = [0; 10];
        for (role, square, is_ours) in men {
            sets[role] |= 1 << square;
            sets[if is_ours { board::OURS } else { board::THEIRS }] |= 1 << square;
        }
        match self {
            Self::Four => four::evaluation::evaluate(sets),
            Self::Two => two::evaluation::evaluate(sets),
        }
    }

    /// The text of an edition's `weights.rs`, from each weight's middlegame and endgame value.
    pub fn weights_file(weights: &[[i8; 2]]) -> String {
        let text = |stage: usize| {
            let characters = weights.iter().map(|weight| char::from((80 + weight[stage]) as u8));
            characters.collect::<String>().replace('\\', "\\\\")
        };
        let constant = |name, stage| {
            format!("#[rustfmt::skip]\npub const {name}: &[u8] = b\"{}\";\n", text(stage))
        };
        format!(
            "//! Written by `gerenuk-lab tune --tiny`. Each weight is a character, and `P` is zero.\n\n\
             pub const COUNT: usize = {};\n{}{}",
            weights.len(),
            constant("MIDDLEGAME", 0),
            constant("ENDGAME", 1)
        )
    }
}
