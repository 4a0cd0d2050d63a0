//! Stands in for `sums.rs`, so that the very code that evaluates also says what it has counted.

use std::ops::{AddAssign, Mul, Neg};

/// Some multiple of one weight.
pub struct Term(usize, i32);

/// How often each weight is counted.
#[derive(Default)]
pub struct Sum(Vec<i32>);

/// What an evaluation has counted.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// For each weight up to the last that was asked for, how often it counts for the side to move.
    pub counts: Vec<i32>,
    /// The share of the middlegame's weights; the rest is the endgame's.
    pub middlegame: f32,
}

impl Mul<i32> for Term {
    type Output = Self;

    fn mul(self, factor: i32) -> Self {
        Self(self.0, self.1 * factor)
    }
}

impl AddAssign<Term> for Sum {
    fn add_assign(&mut self, Term(index, count): Term) {
        if self.0.len() <= index {
            self.0.resize(index + 1, 0);
        }
        self.0[index] += count;
    }
}

impl Neg for Sum {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0.into_iter().map(Neg::neg).collect())
    }
}

pub fn weight(index: usize) -> Term {
    Term(index, 1)
}

pub fn nothing() -> Sum {
    Sum::default()
}

pub fn blend(sum: Sum, phase: i32) -> Verdict {
    Verdict { counts: sum.0, middlegame: phase as f32 / 24.0 }
}
