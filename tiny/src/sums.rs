//! An evaluation's weights. Each is two numbers in one integer, for the middlegame and the endgame,
//! so that one sum serves for both.

use crate::{HAS_BYTES_TO_SPARE, weights::*};

/// The lab's tuner has its own version of this module, which notes what is counted.
pub type Verdict = i32;

/// A weight is written as the character this much above it.
const ZERO: i32 = 80;

/// A table is faster than the text, and costs some fifty bytes.
static WEIGHTS: [i32; COUNT] = {
    let mut weights = [0; COUNT];
    let mut index = 0;
    while index < COUNT {
        weights[index] = decoded(index);
        index += 1;
    }
    weights
};

#[inline(always)]
const fn decoded(index: usize) -> i32 {
    MIDDLEGAME[index] as i32 - ZERO + ((ENDGAME[index] as i32 - ZERO) << 16)
}

#[inline(always)]
pub fn weight(index: usize) -> i32 {
    if HAS_BYTES_TO_SPARE { WEIGHTS[index] } else { decoded(index) }
}

#[inline(always)]
pub fn nothing() -> i32 {
    0
}

/// `phase` falls from 24 to 0 as the pieces leave the board.
#[inline(always)]
pub fn blend(sum: i32, phase: i32) -> Verdict {
    (sum as i16 as i32 * phase + (sum >> 16) * (24 - phase)) / 24
}
