//! Scores, and all arithmetic on mates.

use std::ops::{Add, Neg, Sub};

/// No line is searched deeper than this.
pub const MAX_PLY: usize = 200;

/// What a position is worth to the side to move.
///
/// Estimates are log-odds: a score of `s` expects `1 / (1 + e^(−s / 400))` points. Beyond them lie
/// the wins known from tablebases and then the mates, both counted in plies from the root.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(i32);

impl Score {
    /// An even position.
    pub const DRAW: Self = Self(0);
    /// Better than any mate.
    pub const INFINITE: Self = Self(Self::MATE + 1);
    /// The score at which the odds are e to 1.
    pub const LOG_ODDS_UNIT: i32 = 400;

    const MATE: i32 = 32_000;
    const KNOWN_WIN: i32 = 30_000;
    const MAX_ESTIMATE: i32 = 20_000;

    /// An estimate, clamped so that it cannot pass for a proven result.
    #[inline(always)]
    pub fn estimate(value: i32) -> Self {
        Self(value.clamp(-Self::MAX_ESTIMATE, Self::MAX_ESTIMATE))
    }

    /// The side to move mates at that ply.
    #[inline(always)]
    pub const fn mate_in(ply: usize) -> Self {
        Self(Self::MATE - ply as i32)
    }

    /// The side to move is mated at that ply.
    #[inline(always)]
    pub const fn mated_in(ply: usize) -> Self {
        Self(ply as i32 - Self::MATE)
    }

    /// At that ply the side to move reaches an ending that is known to be won.
    #[inline(always)]
    pub const fn known_win_in(ply: usize) -> Self {
        Self(Self::KNOWN_WIN - ply as i32)
    }

    /// The bare number.
    #[inline(always)]
    pub const fn value(self) -> i32 {
        self.0
    }

    /// Whether it is a proven win.
    #[inline(always)]
    pub const fn is_win(self) -> bool {
        self.0 > Self::MAX_ESTIMATE
    }

    /// Whether it is a proven loss.
    #[inline(always)]
    pub const fn is_loss(self) -> bool {
        self.0 < -Self::MAX_ESTIMATE
    }

    /// Whether it is a proven win or loss.
    #[inline(always)]
    pub const fn is_decisive(self) -> bool {
        self.0.abs() > Self::MAX_ESTIMATE
    }

    /// Moves until mate, negative if the side to move is the one mated.
    pub fn moves_to_mate(self) -> Option<i32> {
        let is_mate = self.0.abs() > Self::KNOWN_WIN + MAX_PLY as i32;
        is_mate.then(|| self.0.signum() * ((Self::MATE - self.0.abs() + 1) / 2))
    }

    /// As people read it: 100 is `pawn_value`, the score of a clean extra pawn in a middlegame. A
    /// win that is known from tablebases is 20,000 less the plies until the tables are reached.
    pub fn centipawns(self, pawn_value: u16) -> i32 {
        const SHOWN_WIN: i32 = 20_000;
        if self.is_decisive() {
            return self.0 - self.0.signum() * (Self::KNOWN_WIN - SHOWN_WIN);
        }
        (self.0 * 100 / i32::from(pawn_value.max(1))).clamp(-SHOWN_WIN / 2, SHOWN_WIN / 2)
    }

    /// The share of the point that the side to move can expect.
    pub fn expected_points(self) -> f32 {
        1.0 / (1.0 + (-self.0 as f32 / Self::LOG_ODDS_UNIT as f32).exp())
    }

    /// The point halfway to `other`, unless a proven result makes that meaningless.
    #[inline(always)]
    pub fn halfway_to(self, other: Self) -> Self {
        if self.is_decisive() || other.is_decisive() { self } else { Self((self.0 + other.0) / 2) }
    }

    /// For storage: a mate found at `ply` is counted from there, to hold wherever it is met again.
    #[inline(always)]
    pub fn pack(self, ply: usize) -> i16 {
        (self.0 + self.mate_sign() * ply as i32) as i16
    }

    /// The inverse of [`Score::pack`], for a position met at `ply`.
    #[inline(always)]
    pub fn unpack(packed: i16, ply: usize) -> Self {
        let score = Self(packed.into());
        score - score.mate_sign() * ply as i32
    }

    #[inline(always)]
    fn mate_sign(self) -> i32 {
        i32::from(self.is_win()) - i32::from(self.is_loss())
    }
}

impl Neg for Score {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Add<i32> for Score {
    type Output = Self;

    #[inline(always)]
    fn add(self, margin: i32) -> Self {
        Self(self.0 + margin)
    }
}

impl Sub<i32> for Score {
    type Output = Self;

    #[inline(always)]
    fn sub(self, margin: i32) -> Self {
        Self(self.0 - margin)
    }
}

impl Sub for Score {
    type Output = i32;

    #[inline(always)]
    fn sub(self, other: Self) -> i32 {
        self.0 - other.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mates_are_counted_in_moves() {
        assert_eq!(Score::mate_in(1).moves_to_mate(), Some(1));
        assert_eq!(Score::mate_in(5).moves_to_mate(), Some(3));
        assert_eq!(Score::mated_in(4).moves_to_mate(), Some(-2));
        assert_eq!(Score::mated_in(0).moves_to_mate(), Some(0));
        assert_eq!(Score::estimate(i32::MAX).moves_to_mate(), None);
    }

    #[test]
    fn a_stored_mate_keeps_its_distance_from_the_position() {
        assert_eq!(Score::unpack(Score::mate_in(7).pack(4), 10), Score::mate_in(13));
        assert_eq!(Score::unpack(Score::mated_in(6).pack(6), 2), Score::mated_in(2));
        assert_eq!(Score::unpack(Score::estimate(-55).pack(6), 2), Score::estimate(-55));
    }
}
