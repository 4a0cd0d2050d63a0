//! Four sets of squares that are worked on at once.

use std::{
    array,
    ops::{Add, BitAnd, BitOr, BitXor, Not},
};

use gerenuk_chess::Bitboard;

pub type Lanes = [u64; 4];

/// Arithmetic on lanes. Only instruction sets that hold all four in one vector do better than this.
pub trait LaneKernels: Copy {
    #[inline(always)]
    fn and_lanes(self, left: Lanes, right: Lanes) -> Lanes {
        array::from_fn(|lane| left[lane] & right[lane])
    }

    #[inline(always)]
    fn or_lanes(self, left: Lanes, right: Lanes) -> Lanes {
        array::from_fn(|lane| left[lane] | right[lane])
    }

    #[inline(always)]
    fn xor_lanes(self, left: Lanes, right: Lanes) -> Lanes {
        array::from_fn(|lane| left[lane] ^ right[lane])
    }

    #[inline(always)]
    fn add_lanes(self, left: Lanes, right: Lanes) -> Lanes {
        array::from_fn(|lane| left[lane].wrapping_add(right[lane]))
    }

    /// All ones where a lane is zero, and zero elsewhere.
    #[inline(always)]
    fn mark_zero_lanes(self, lanes: Lanes) -> Lanes {
        array::from_fn(|lane| u64::from(lanes[lane] == 0).wrapping_neg())
    }

    #[inline(always)]
    fn count_zero_lanes(self, lanes: Lanes) -> usize {
        lanes.into_iter().map(|lane| usize::from(lane == 0)).sum()
    }
}

/// Each lane is a set of squares, or a small number.
#[derive(Clone, Copy)]
pub struct Quad<C>(C, Lanes);

impl<C: LaneKernels> Quad<C> {
    #[inline(always)]
    pub fn new(cpu: C, [a, b, c, d]: [Bitboard; 4]) -> Self {
        Self(cpu, [a.0, b.0, c.0, d.0])
    }

    /// The sets whose lane in `condition` is not empty.
    #[inline(always)]
    pub fn only_if(self, condition: Self) -> Self {
        self & !condition.empties()
    }

    /// 1 for each set that has a square, and 0 for the others.
    #[inline(always)]
    pub fn any(self) -> Self {
        // All ones are −1.
        self.empties() + Self(self.0, [1; 4])
    }

    /// How many of the sets have a square.
    #[inline(always)]
    pub fn count_any(self) -> usize {
        4 - self.0.count_zero_lanes(self.1)
    }

    #[inline(always)]
    pub fn number(self, lane: usize) -> usize {
        self.1[lane] as usize
    }

    #[inline(always)]
    fn empties(self) -> Self {
        Self(self.0, self.0.mark_zero_lanes(self.1))
    }
}

impl<C: LaneKernels> Not for Quad<C> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Bitboard::ALL
    }
}

/// An operator takes another quad, or one set for all four lanes.
macro_rules! operators {
    ($($Op:ident $op:ident $kernel:ident;)*) => {$(
        impl<C: LaneKernels> $Op for Quad<C> {
            type Output = Self;

            #[inline(always)]
            fn $op(self, other: Self) -> Self {
                Self(self.0, self.0.$kernel(self.1, other.1))
            }
        }

        impl<C: LaneKernels> $Op<Bitboard> for Quad<C> {
            type Output = Self;

            #[inline(always)]
            fn $op(self, other: Bitboard) -> Self {
                self.$op(Self::new(self.0, [other; 4]))
            }
        }
    )*};
}

operators! {
    BitAnd bitand and_lanes;
    BitOr bitor or_lanes;
    BitXor bitxor xor_lanes;
    Add add add_lanes;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        dispatch,
        simd::{Portable, Simd},
    };

    fn results(cpu: impl LaneKernels, sets: [[Bitboard; 4]; 2]) -> ([Lanes; 5], usize) {
        let [left, right] = sets.map(|sets| Quad::new(cpu, sets));
        let quads =
            [left & right, left | right, left ^ right, left.only_if(right), left.any() + right];
        (quads.map(|quad| quad.1), left.count_any())
    }

    #[test]
    fn every_instruction_set_works_on_quads_alike() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let mut set =
                |_| Bitboard([0, 1 << random.u32(..64), random.u64(..)][random.usize(..3)]);
            let sets: [[Bitboard; 4]; 2] = array::from_fn(|_| array::from_fn(&mut set));
            let expected = results(Portable, sets);
            assert_eq!(expected.1, sets[0].iter().filter(|set| set.any()).count());
            for simd in Simd::available() {
                assert_eq!(dispatch!(simd, |cpu| results(cpu, sets)), expected, "{}", simd.name());
            }
        }
    }
}
