//! Alpha-beta, with the prunings that earn their bytes.

use std::time::Instant;

use crate::{board::*, evaluation::*, exchange::*, moves::*};

// The packer can switch these off, to see what each is worth.
const HASH_CUTOFFS: bool = true;
const REVERSE_FUTILITY: bool = true;
const RAZORING: bool = true;
const NULL_MOVE: bool = true;
const REDUCTIONS: bool = true;
const MOVE_PRUNING: bool = true;
const EXCHANGE_PRUNING: bool = true;
const HISTORY: bool = true;
const CORRECTIONS: bool = true;
const SINGULAR_EXTENSIONS: bool = true;

const MATE: i32 = 30_000;
/// A score beyond this is a mate.
const DECISIVE: i32 = 20_000;
const MAX_PLY: usize = 128;
/// The hash table takes 16 MB.
const SLOTS: usize = 1 << 19;
/// No history or correction grows past this.
const MEMORY_LIMIT: i32 = 4096;

/// A key, a move, a score, a depth, and the bound: whether the score is above alpha, below beta.
type Entry = (u64, Move, i32, i32, [bool; 2]);

pub struct Searcher {
    /// Of the earlier positions, in the game and then in the current line.
    pub keys: Vec<u64>,
    pub best: Move,
    table: Vec<Entry>,
    /// How well moves have done, and above those, how wrong evaluations have been.
    memory: Vec<i32>,
    /// The evaluation and the move at each ply, after two that are blank.
    line: [(i32, Move); 2 * MAX_PLY],
    begun: Instant,
    /// In milliseconds.
    deadline: u128,
}

#[inline(always)]
pub fn new_searcher() -> Searcher {
    Searcher {
        keys: vec![],
        best: 0,
        table: vec![(0, 0, 0, 0, [false; 2]); SLOTS],
        memory: vec![0; SLOTS],
        line: [(0, 0); 2 * MAX_PLY],
        begun: Instant::now(),
        deadline: 0,
    }
}

/// Deeper and deeper passes, each in a window round the last score that widens on a miss.
#[inline(always)]
pub fn think(searcher: &mut Searcher, board: Board, clock: u128) {
    searcher.begun = Instant::now();
    // The first pass is never cut off, so that there is a move.
    searcher.deadline = !0;
    let mut score = 0;
    let mut patience = 0;
    for depth in 1..99 {
        let guess = searcher.best;
        let mut margin = 16;
        while !searcher.is_late() {
            let (alpha, beta) = (score - margin, score + margin);
            score = searcher.search(board, alpha, beta, depth, 0, 0);
            if alpha < score && score < beta {
                break;
            }
            margin *= 2;
        }
        if !searcher.is_late() {
            println!("info depth {} score cp {}", depth, score);
        }
        searcher.deadline = clock / 4;
        // The longer the best move has stood, the sooner it is played.
        patience = if searcher.best == guess { patience + 1 } else { 0 };
        if searcher.begun.elapsed().as_millis() >= clock / (20 + 3 * patience.min(8)) {
            break;
        }
    }
}

impl Searcher {
    fn is_late(&self) -> bool {
        self.begun.elapsed().as_millis() > self.deadline
    }

    /// Where a move is remembered: by its victim, its origin and each of the last two moves.
    fn history_slots(&self, board: Board, mv: Move, ply: usize) -> [usize; 4] {
        let victim = role_at(board, target(mv));
        [victim + 384, origin(mv) + 400, self.line[ply].1 / 64, self.line[ply + 1].1 / 64]
            .map(|context| (context * 384 + mv / 64) * 2 + self.keys.len() % 2)
    }

    fn recall(&self, slots: [usize; 4]) -> i32 {
        slots.map(|slot| self.memory[slot]).iter().sum()
    }

    /// The nearer a number is to its limit, the less it moves that way.
    fn remember(&mut self, slots: [usize; 4], bonus: i32) {
        for slot in slots {
            self.memory[slot] += bonus - self.memory[slot] * bonus.abs() / MEMORY_LIMIT;
        }
    }

    /// The score of `next`, which is not yet flipped, for the side that moved from `board`.
    fn reply(
        &mut self,
        board: Board,
        next: Board,
        alpha: i32,
        beta: i32,
        depth: i32,
        ply: usize,
    ) -> i32 {
        self.keys.push(key_of(board));
        let score = -self.search(flipped(next), -beta, -alpha, depth, ply + 1, 0);
        self.keys.pop();
        score
    }

    /// At no depth it tries only captures. `excluded` is a move to leave out, or 0.
    fn search(
        &mut self,
        board: Board,
        mut alpha: i32,
        beta: i32,
        mut depth: i32,
        ply: usize,
        excluded: Move,
    ) -> i32 {
        let key = key_of(board);
        if ply > 0 && self.is_drawn(board, key) || ply > MAX_PLY {
            return 0;
        }
        let is_scout = beta - alpha == 1;
        let is_in_check = in_check(board);
        depth = depth.max(0) + is_in_check as i32;

        // An exclusion changes the key, since its score says nothing of the position.
        let key = key ^ excluded as u64;
        let slot = key as usize % SLOTS;
        let (stored_key, mut best_move, stored, stored_depth, bound) = self.table[slot];
        let is_known = stored_key == key;
        if HASH_CUTOFFS
            && is_known
            && is_scout
            && stored_depth >= depth
            && bound[(stored < beta) as usize]
        {
            return stored;
        }

        let likenesses = self.correction_slots(board, ply);
        let evaluation =
            evaluate(board) + if CORRECTIONS { self.recall(likenesses) / 96 } else { 0 };
        let is_improving = evaluation > self.line[ply].0;
        self.line[ply + 2] = (evaluation, 0);
        let mut estimate = evaluation;
        if !is_known {
            // With no move to try first, a cheaper search now finds one for the next pass.
            best_move = 0;
            depth -= (depth > 3) as i32;
        } else if bound[(stored < evaluation) as usize] {
            estimate = stored;
        }

        let mut best = -MATE;
        if depth == 0 {
            // Nobody has to capture.
            if estimate >= beta {
                return estimate;
            }
            best = estimate;
        } else if is_scout && !is_in_check && excluded == 0 {
            // So far above beta that the depth left will not bring it back.
            if REVERSE_FUTILITY
                && depth < 9
                && estimate - 60 * (depth - is_improving as i32) >= beta
            {
                return (estimate + beta) / 2;
            }
            // So far below alpha that only a capture could help.
            if RAZORING && estimate + 200 * depth * depth < alpha {
                depth = 0;
                best = estimate;
            }
            if NULL_MOVE && self.passing_suffices(board, beta, depth, ply, estimate) {
                return beta;
            }
        }
        let old_alpha = alpha;
        alpha = alpha.max(best);

        let mut moves = moves_of(board, if depth > 0 { !0 } else { board[THEIRS] });
        moves.sort_by_cached_key(|&mv| -self.promise(board, mv, ply, best_move));
        let mut tried: Vec<(_, bool)> = vec![];
        for mv in moves {
            let is_quiet = role_at(board, target(mv)) == NONE;
            let slots = self.history_slots(board, mv, ply);
            let number = tried.len() as i32;
            if best > -DECISIVE
                && is_hopeless(board, mv, is_quiet, depth, number, is_improving, evaluation - alpha)
            {
                continue;
            }
            let next = moved(board, mv);
            if mv == excluded || in_check(next) {
                continue;
            }

            let mut next_depth = depth - 1;
            // If every other move falls short of the stored one, all hangs on it.
            if SINGULAR_EXTENSIONS
                && mv == best_move
                && ply > 0
                && depth > 6
                && excluded == 0
                && stored_depth > depth - 4
                && bound[0]
            {
                let others =
                    self.search(board, stored - depth - 1, stored - depth, depth / 2, ply, mv);
                if others < stored - depth {
                    next_depth += 1 + (is_scout && others < stored - depth - 16) as i32;
                } else if others >= beta {
                    return others;
                } else if stored >= beta {
                    next_depth -= 1;
                }
            }

            // A later move need only be shown to be no better, and a very late one less deeply.
            self.line[ply + 2].1 = mv;
            let mut score = MATE;
            if REDUCTIONS && number > 0 && depth > 1 {
                let reduction =
                    self.reduction(slots, depth, number, is_quiet, is_scout, is_improving);
                if reduction > 0 {
                    score = self.reply(
                        board,
                        next,
                        alpha,
                        alpha + 1,
                        (next_depth - reduction).max(1),
                        ply,
                    );
                }
            }
            if score > alpha && number > 0 && !is_scout {
                score = self.reply(board, next, alpha, alpha + 1, next_depth, ply);
            }
            if score > alpha {
                score = self.reply(board, next, alpha, beta, next_depth, ply);
            }
            if depth > 0 && self.is_late() {
                return 0;
            }

            best = best.max(score);
            if score > alpha {
                alpha = score;
                best_move = mv;
                if ply == 0 {
                    self.best = mv;
                }
                if score >= beta {
                    if HISTORY {
                        self.reward(slots, tried, depth, is_quiet);
                    }
                    break;
                }
            }
            tried.push((slots, is_quiet));
        }
        if best == -MATE {
            return if STALEMATE && !is_in_check && excluded == 0 { 0 } else { ply as i32 - MATE };
        }

        let bound = [best > old_alpha, best < beta];
        // A score shows an error of the evaluation only if no capture explains it.
        if CORRECTIONS
            && !is_in_check
            && bound[(best < evaluation) as usize]
            && (!bound[0] || role_at(board, target(best_move)) == NONE)
        {
            self.remember(likenesses, ((best - evaluation) * depth / 2).clamp(-999, 999));
        }
        self.table[slot] = (key, best_move, best, depth, bound);
        best
    }

    #[inline(always)]
    fn is_drawn(&self, board: Board, key: u64) -> bool {
        FIFTY_MOVES && board[CLOCK] > 99 || REPETITION && self.keys.contains(&key)
    }

    /// Where an evaluation's errors are remembered: by pawns, each side's pieces, and the last moves.
    #[inline(always)]
    fn correction_slots(&self, board: Board, ply: usize) -> [usize; 4] {
        [
            board[PAWN],
            board[OURS] & !board[PAWN],
            board[THEIRS] & !board[PAWN],
            (self.line[ply].1 / 64 * 384 + self.line[ply + 1].1 / 64) as u64,
        ]
        .map(|likeness| (likeness as usize % 65521 + 190_000) * 2 + self.keys.len() % 2)
    }

    /// If passing still beats beta, a real move will too. Untrue in zugzwang, so never with only pawns.
    #[inline(always)]
    fn passing_suffices(
        &mut self,
        board: Board,
        beta: i32,
        depth: i32,
        ply: usize,
        estimate: i32,
    ) -> bool {
        depth > 2 && estimate >= beta && board[OURS] & !board[PAWN] & !board[KING] > 0 && {
            let mut next = board;
            next[RIGHTS] = 0;
            self.reply(board, next, beta - 1, beta, depth - 4 - depth / 3, ply) >= beta
        }
    }

    /// The stored move comes first, then captures of the dearest men, and then moves by their history.
    #[inline(always)]
    fn promise(&self, board: Board, mv: Move, ply: usize, best_move: Move) -> i32 {
        if mv == best_move {
            1 << 30
        } else {
            self.recall(self.history_slots(board, mv, ply))
                + if role_at(board, target(mv)) < NONE && exchange(board, mv) >= 0 {
                    64 * (VALUES[role_at(board, target(mv))] + 999)
                } else {
                    0
                }
        }
    }

    #[inline(always)]
    fn reduction(
        &self,
        slots: [usize; 4],
        depth: i32,
        number: i32,
        is_quiet: bool,
        is_scout: bool,
        is_improving: bool,
    ) -> i32 {
        ((depth as f32).ln() * (number as f32).ln() / 2.) as i32 + is_quiet as i32 + is_scout as i32
            - is_improving as i32
            - self.recall(slots) / MEMORY_LIMIT
    }

    /// The move that cut off gains, and those tried before it lose.
    #[inline(always)]
    fn reward(
        &mut self,
        slots: [usize; 4],
        tried: Vec<([usize; 4], bool)>,
        depth: i32,
        is_quiet: bool,
    ) {
        let bonus = 64 * depth.min(12);
        self.remember(slots, bonus);
        for (slots, was_quiet) in tried {
            if is_quiet || !was_quiet {
                self.remember(slots, -bonus);
            }
        }
    }
}

/// A quiet move that comes too late or cannot make up for a poor `lead` over alpha; or any move that
/// loses more than its depth could win back.
#[inline(always)]
fn is_hopeless(
    board: Board,
    mv: Move,
    is_quiet: bool,
    depth: i32,
    number: i32,
    is_improving: bool,
    lead: i32,
) -> bool {
    MOVE_PRUNING
        && is_quiet
        && (number > (2 + depth * depth) >> !is_improving as i32 || lead < -80 * depth - 40)
        || EXCHANGE_PRUNING && exchange(board, mv) < -50 * depth
}
