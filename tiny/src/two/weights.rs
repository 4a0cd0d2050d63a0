//! Written by `gerenuk-lab tune --tiny`. Each weight is a character, and `P` is zero.

pub const COUNT: usize = 48;
#[rustfmt::skip]
pub const MIDDLEGAME: &[u8] = b"PUTW^`OPRRPMke\\YNLcZ[YXPSQQQKZLOPFS^NKPNNTTRRKNK";
#[rustfmt::skip]
pub const ENDGAME: &[u8] = b"ZVX`g`STRRUReekTPb<HLK]PPUXT[^1WVFIQ=KMIKFKYTQ]Q";
