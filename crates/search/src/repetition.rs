//! Draws by repetition: those on the board, and those that are one move away.

use gerenuk_chess::{Move, Position};
use gerenuk_eval::{Evaluator, simd::Cpu};

use crate::searcher::Searcher;

impl<C: Cpu, E: Evaluator> Searcher<'_, C, E> {
    /// What can be repeated once inside the search can be repeated again. A position from the game
    /// itself must really stand for the third time.
    #[inline(always)]
    pub fn is_repetition(&self, position: &Position) -> bool {
        let mut has_stood_before = false;
        let mut distance = 4;
        while distance <= self.frames[self.ply].reversible_plies {
            if self.keys[self.keys.len() - distance] == position.key() {
                if distance < self.ply || has_stood_before {
                    return true;
                }
                has_stood_before = true;
            }
            distance += 2;
        }
        false
    }

    /// The opponent has just taken a move back, and taking ours back would repeat a position.
    #[inline(always)]
    pub fn can_repeat(&self, position: &Position) -> bool {
        const PLIES: usize = 3;
        if self.frames[self.ply].reversible_plies < PLIES || self.ply <= PLIES {
            return false;
        }
        match [3, 2, 1].map(|plies| self.ancestor(plies).played) {
            [Some((_, out)), Some((_, ours)), Some((_, back))] => {
                back == out.reversed()
                    && can_restore(position, ours, self.keys[self.keys.len() - PLIES])
            }
            _ => false,
        }
    }
}

/// Whether taking `ours` back gives the position with that key. The way back may be blocked, and a
/// right to castle does not come back.
#[inline(always)]
fn can_restore(position: &Position, ours: Move, key: u64) -> bool {
    position.is_legal(ours.reversed()) && position.likely_key_after(ours.reversed()) == key
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_is_taken_back_only_by_an_open_way_and_with_the_same_rights() {
        for (fen, line, expected) in [
            ("4k3/8/8/8/3B3r/8/8/4K3 w", ["Be3", "Rf4", "Bd4"], true),
            ("4k3/8/8/8/3B3r/8/8/4K3 w", ["Be3", "Ra4", "Bd4"], false),
            ("4k2r/8/8/8/8/8/8/4K1N1 w -", ["Nf3", "Rh7", "Ng1"], true),
            ("4k2r/8/8/8/8/8/8/4K1N1 w k", ["Nf3", "Rh7", "Ng1"], false),
        ] {
            let mut position: Position = fen.parse().unwrap();
            let key = position.key();
            let [out, ours, back] = line.map(|san| {
                let mv = position.parse_san(san).unwrap();
                position = position.after(mv);
                mv
            });
            assert_eq!(back, out.reversed());
            assert_eq!(can_restore(&position, ours, key), expected, "{fen}: {line:?}");
        }
    }
}
