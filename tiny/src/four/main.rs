//! Gerenuk 4K: all of chess in 4096 bytes.
#![expect(unexpected_cfgs, reason = "only the packer knows `packed`")]

#[path = "../board.rs"]
mod board;
mod evaluation;
mod exchange;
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

const GREETING: &str = "id name Gerenuk 4K\nid author the Gerenuk developers\nuciok";
const HAS_BYTES_TO_SPARE: bool = true;

fn main() {
    converse();
}
