//! Alpha-beta, with the few prunings that gain most for their bytes.

use std::time::Instant;

use crate::{board::*, evaluation::*, moves::*};

// The packer can switch these off, to see what each is worth.
const REVERSE_FUTILITY: bool = true;
const MOVE_PRUNING: bool = true;
const REDUCTIONS: bool = true;
const HISTORY: bool = true;

const MATE: i32 = 99_999;
/// What it is worth to have the move.
const TEMPO: i32 = 16;
const SLOTS: usize = 1 << 20;

pub struct Searcher {
    /// Of the earlier positions, in the game and then in the current line.
    pub keys: Vec<u64>,
    pub best: Move,
    /// The best move by a position's key. It only orders moves, so a clash of keys does no harm.
    table: Vec<Move>,
    /// How well each move has done.
    history: Vec<i32>,
    begun: Instant,
    /// In milliseconds.
    deadline: u128,
}

#[inline(always)]
pub fn new_searcher() -> Searcher {
    Searcher {
        keys: vec![],
        best: 0,
        table: vec![0; SLOTS],
        history: vec![0; SLOTS],
        begun: Instant::now(),
        deadline: 0,
    }
}

/// Deeper and deeper passes.
#[inline(always)]
pub fn think(searcher: &mut Searcher, board: Board, clock: u128) {
    searcher.begun = Instant::now();
    searcher.deadline = clock / 8;
    for depth in 1..99 {
        searcher.search(board, -MATE, MATE, depth, 0);
        if searcher.begun.elapsed().as_millis() > clock / 32 {
            break;
        }
    }
}

impl Searcher {
    /// At no depth it tries only captures.
    fn search(&mut self, board: Board, mut alpha: i32, beta: i32, mut depth: i32, ply: i32) -> i32 {
        let key = key_of(board);
        if ply > 0 && (FIFTY_MOVES && board[CLOCK] > 99 || REPETITION && self.keys.contains(&key)) {
            return 0;
        }
        let is_in_check = in_check(board);
        depth = depth.max(0) + is_in_check as i32;
        let evaluation = evaluate(board) + TEMPO;
        if depth == 0 {
            // Nobody has to capture.
            alpha = alpha.max(evaluation);
        }
        // So far above beta that the depth left will not bring it back.
        if !is_in_check && (REVERSE_FUTILITY || depth == 0) && evaluation - 40 * depth >= beta {
            return beta;
        }

        let mut moves = moves_of(board, if depth > 0 { !0 } else { board[THEIRS] });
        // The stored move, then captures of the dearest men, and then moves by their history.
        moves.sort_by_cached_key(|&mv| {
            (
                mv != self.table[key as usize % SLOTS],
                !((role_at(board, target(mv)) + 1) % 7),
                lander(mv) as i32 * 32 - self.history[mv],
            )
        });
        let mut number = 0;
        for mv in moves {
            let next = moved(board, mv);
            if in_check(next) {
                continue;
            }
            // A later move need only be shown to be no better, and a very late one less deeply.
            self.keys.push(key);
            let mut score = MATE;
            if number > 0 && depth > 1 {
                let reduction = if REDUCTIONS {
                    number / 8 + depth / 6 + (self.history[mv] < 0) as i32
                } else {
                    0
                };
                score =
                    -self.search(flipped(next), -alpha - 1, -alpha, depth - 1 - reduction, ply + 1);
            }
            if score > alpha {
                score = -self.search(flipped(next), -beta, -alpha, depth - 1, ply + 1);
            }
            self.keys.pop();
            // A shallow pass is never cut off, so that there is a move.
            if depth > 2 && self.begun.elapsed().as_millis() > self.deadline {
                return MATE;
            }

            number += 1;
            if HISTORY {
                self.history[mv] +=
                    depth * if score > alpha { 99 } else { -32 } - self.history[mv] * depth / 256;
            }
            if score > alpha {
                alpha = score;
                self.table[key as usize % SLOTS] = mv;
                if ply == 0 {
                    self.best = mv;
                }
            }
            if score >= beta || MOVE_PRUNING && number > 4 * depth * depth + 2 {
                break;
            }
        }
        if number == 0 && depth > 0 {
            if STALEMATE && !is_in_check { 0 } else { ply - MATE }
        } else {
            alpha
        }
    }
}
