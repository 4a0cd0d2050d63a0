//! The names of openings, from Lichess's list (CC0), which the `esca` crate carries.

use std::fmt;

use gerenuk_chess::{Position, Variant};

/// No named position has fewer men, so most of a game needs no look-up.
const FEWEST_MEN: u32 = 20;

/// A named opening. It prints as its code and its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Opening {
    /// Its code in the Encyclopaedia of Chess Openings, such as `B90`.
    pub eco: &'static str,
    /// Such as `Sicilian Defense: Najdorf Variation`.
    pub name: &'static str,
}

impl Opening {
    /// The name of exactly this position, by whichever moves it came about.
    pub fn of(position: &Position) -> Option<Self> {
        if position.occupied().count() < FEWEST_MEN || position.variant() != Variant::Standard {
            return None;
        }
        let found = esca::openings::lookup(&esca::Position::from_fen(&position.fen()).ok()?)?;
        Some(Self { eco: found.eco, name: found.name })
    }
}

impl fmt::Display for Opening {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", self.eco, self.name)
    }
}
