//! Gerenuk 2K: all of chess in 2048 bytes.
#![expect(unexpected_cfgs, reason = "only the packer knows `packed`")]

#[path = "../board.rs"]
mod board;
mod evaluation;
#[cfg(not(packed))]
#[path = "../inspect.rs"]
mod inspect;
#[path = "../moves.rs"]
mod moves;
mod search;
#[path = "../sums.rs"]
mod sums;
#[path = "../uci.rs"]
mod uci;
mod weights;

use uci::converse;

const GREETING: &str = "uciok";
const HAS_BYTES_TO_SPARE: bool = false;

fn main() {
    converse();
}
