//! Counting the leaves of the game tree, which tests a move generator and measures its speed.

use gerenuk_chess::Position;
use gerenuk_eval::{
    compiled_for, dispatch,
    simd::{Cpu, Simd},
};

/// The number of legal lines of exactly `depth` plies.
pub fn perft(position: &Position, depth: u32) -> u64 {
    match depth {
        0 => 1,
        1 => position.legal_move_count().into(),
        _ => dispatch!(Simd::best(), |cpu| count(cpu, position, depth)),
    }
}

fn count(cpu: impl Cpu, position: &Position, depth: u32) -> u64 {
    compiled_for!(cpu, {
        let mut leaves = 0;
        for &mv in &position.legal_moves() {
            let next = position.after(mv);
            leaves += if depth == 2 {
                next.legal_move_count().into()
            } else {
                count(cpu, &next, depth - 1)
            };
        }
        leaves
    })
}
