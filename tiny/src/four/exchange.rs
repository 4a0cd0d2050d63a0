//! What a move wins, if both sides go on capturing on its square while that pays.

use crate::{board::*, moves::*};

/// By role; an empty square is worth nothing.
pub static VALUES: [i32; 7] = [99, 320, 320, 520, 999, 9999, 0];

/// Pins are ignored.
pub fn exchange(board: Board, mv: Move) -> i32 {
    /// Exclusive-or with this flips both squares of a move.
    const FLIP: usize = 3640;
    let next = moved(board, mv);
    let gain = VALUES[role_at(board, target(mv))];
    for role in 0..NONE {
        let attackers = attacks(next, role, target(mv)) & next[role] & next[THEIRS];
        if attackers > 0 {
            let recapture = (first(attackers) + target(mv) * 64 + (role << 12)) ^ FLIP;
            return gain - exchange(flipped(next), recapture).max(0);
        }
    }
    gain
}
