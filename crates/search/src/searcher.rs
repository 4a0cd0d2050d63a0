//! One thread's search: its memory, and its steps up and down the tree.

use std::ops::{Index, IndexMut};

use arrayvec::ArrayVec;
use bytemuck::Zeroable;
use gerenuk_chess::{Bitboard, Color, Move, Piece, Position};
use gerenuk_eval::{Evaluator, MAX_PLY, Score, simd::Cpu};

use crate::{
    Cutoffs,
    constants::*,
    correction::Corrections,
    history::{Context, History, Situation},
    hunches::HunchTable,
    node::{Appraisal, Window},
    proof_table::ProofTable,
    root::RootMoves,
    table::{self, Entry},
    team::Team,
};

/// The search was cut off, and the score that it was working on is unknown.
pub struct Stopped;

pub type Searched<T> = Result<T, Stopped>;

/// What a thread learns, and keeps from one move to the next.
#[derive(Clone, Copy, Zeroable)]
pub struct Memory {
    pub history: History,
    pub corrections: Corrections,
    pub hunches: HunchTable,
}

/// What the nodes of the current line leave for their descendants and later siblings.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Frame {
    /// The corrected static evaluation.
    pub evaluation: Option<Score>,
    pub threats: Bitboard,
    pub pawn_key: u64,
    /// The move being searched, and its piece; `None` for a pass.
    pub played: Option<(Piece, Move)>,
    pub context: Context,
    /// The plies by which that move's search is reduced.
    pub reduction: i32,
    /// The quiet move that last refuted a sibling.
    pub killer: Option<Move>,
    /// How many siblings have cut off.
    pub cutoffs: i32,
    pub excluded: Option<Move>,
    /// How many plies back a repetition can lie.
    pub reversible_plies: usize,
}

/// A frame for each ply. The index wraps, so that before the root lie frames that stay blank.
pub struct Frames([Frame; 256]);

impl Frames {
    pub const BLANK: Self = Self(
        [Frame {
            evaluation: None,
            threats: Bitboard::EMPTY,
            pawn_key: 0,
            played: None,
            context: Context::NONE,
            reduction: 0,
            killer: None,
            cutoffs: 0,
            excluded: None,
            reversible_plies: 0,
        }; 256],
    );
}

impl Index<usize> for Frames {
    type Output = Frame;

    #[inline(always)]
    fn index(&self, ply: usize) -> &Frame {
        &self.0[ply % 256]
    }
}

impl IndexMut<usize> for Frames {
    #[inline(always)]
    fn index_mut(&mut self, ply: usize) -> &mut Frame {
        &mut self.0[ply % 256]
    }
}

pub struct Searcher<'a, C, E> {
    pub cpu: C,
    pub evaluator: &'a mut E,
    pub memory: &'a mut Memory,
    /// Made when it is first needed.
    pub proof_table: &'a mut Option<ProofTable>,
    pub table: table::View<'a>,
    pub team: &'a Team<'a>,
    /// 0 leads: it alone reports, and decides whether there is time for another pass.
    pub thread: usize,
    pub root_moves: RootMoves,
    /// The depth of the current pass.
    pub pass_depth: i32,
    /// The side that looks for a mate, if nothing else is left to find in this pass.
    pub hunter: Option<Color>,
    pub ply: usize,
    pub deepest_ply: usize,
    pub frames: Frames,
    /// The best line from each ply of the current one.
    pub lines: &'a mut [ArrayVec<Move, MAX_PLY>],
    /// The keys of the earlier positions, in the game and then in the current line.
    pub keys: Vec<u64>,
    /// No pass is tried before this ply, while an earlier one is being verified.
    pub first_ply_to_pass: usize,
    pub nodes: u64,
    pub next_check_in: u64,
    pub cutoffs: Cutoffs,
}

impl<C: Cpu, E: Evaluator> Searcher<'_, C, E> {
    #[inline(always)]
    pub fn frame(&mut self) -> &mut Frame {
        &mut self.frames[self.ply]
    }

    #[inline(always)]
    pub fn ancestor(&self, plies: usize) -> &Frame {
        &self.frames[self.ply.wrapping_sub(plies)]
    }

    /// The situation of the side that was to move `plies` ago.
    #[inline(always)]
    pub fn situation(&self, plies: usize) -> Situation {
        let context = |back: usize| self.ancestor(plies + back).context;
        let earlier = [context(1), context(2), context(4)];
        let Frame { threats, pawn_key, .. } = *self.ancestor(plies);
        Situation { threats, earlier, pawn_key }
    }

    /// Notes what the records of quiet moves from here depend on.
    #[inline(always)]
    pub fn survey(&mut self, position: &Position) {
        (self.frame().threats, self.frame().pawn_key) = (position.threats(), position.pawn_key());
    }

    #[inline(always)]
    pub fn recent_moves(&self) -> [Context; 3] {
        [self.ancestor(1).context, self.ancestor(2).context, self.ancestor(3).context]
    }

    /// Starts to fetch a move's hash entry. That takes about as long as a whole node, so it is done
    /// as soon as the move is known.
    #[inline(always)]
    pub fn expect(&self, position: &Position, mv: Move) {
        self.table.prefetch(self.cpu, position.likely_key_after(mv));
    }

    /// Stops at a hard limit. Returns the count of nodes at which to ask again.
    #[inline(always)]
    pub fn check_in(&self) -> Searched<u64> {
        self.team.check_in(self.thread, self.nodes, self.pass_depth)
    }

    /// Steps down the tree, by playing the move in a copy of the node's position. The caller owns
    /// that, since a position that is moved just after it was changed stalls the processor.
    #[inline(always)]
    pub fn make(&mut self, position: &mut Position, mv: Move) -> Searched<()> {
        if self.nodes >= self.next_check_in {
            self.next_check_in = self.check_in()?;
            self.team.show(position, mv);
        }
        self.nodes += 1;
        self.evaluator.push(position, mv);
        let frame = self.frame();
        (frame.played, frame.context) = (Some((position.mover(mv), mv)), Context::of(position, mv));
        let (reversible_plies, key) = (frame.reversible_plies + 1, position.key());
        position.play(mv);
        self.descend(key, reversible_plies.min(position.halfmove_clock().into()));
        // The hash entry is still on its way, so there is time for what most nodes will need.
        self.memory.corrections.prefetch(self.cpu, position, self.recent_moves());
        // WebAssembly cannot fetch ahead, so it has no wait to fill.
        if !cfg!(target_arch = "wasm32") {
            self.evaluator.prepare(self.cpu, position);
        }
        Ok(())
    }

    #[inline(always)]
    pub fn unmake(&mut self) {
        self.evaluator.pop();
        self.unpass();
    }

    #[inline(always)]
    pub fn pass(&mut self, position: &Position) -> Position {
        let next = position.after_pass();
        self.table.prefetch(self.cpu, next.key());
        (self.frame().played, self.frame().context) = (None, Context::NONE);
        self.descend(position.key(), 0);
        next
    }

    #[inline(always)]
    pub fn unpass(&mut self) {
        self.keys.pop();
        self.ply -= 1;
    }

    #[inline(always)]
    fn descend(&mut self, from_key: u64, reversible_plies: usize) {
        self.keys.push(from_key);
        self.ply += 1;
        self.frame().reversible_plies = reversible_plies;
    }

    /// Starts a new best line from this ply.
    #[inline(always)]
    pub fn clear_line(&mut self) {
        self.lines[self.ply].clear();
        self.deepest_ply = self.deepest_ply.max(self.ply);
    }

    /// The best line from this ply is now `mv`, and then the one that was found after it.
    pub fn extend_line(&mut self, mv: Move) {
        if let [line, rest, ..] = &mut self.lines[self.ply..] {
            line.clear();
            line.push(mv);
            line.extend(rest.iter().copied());
        }
    }

    /// The score of a node that needs no search: a draw by rule, the end of the stack, or a window
    /// that nothing from here could reach. Otherwise narrows the window to the scores that can be.
    #[inline(always)]
    pub fn settled_score(&self, position: &Position, window: &mut Window) -> Option<Score> {
        if self.is_repetition(position)
            || position.is_fifty_move_draw()
            || position.has_insufficient_material()
            || self.ply >= MAX_PLY - 1
        {
            return Some(Score::DRAW);
        }
        let floor = if self.can_repeat(position) { Score::DRAW } else { Score::mated_in(self.ply) };
        window.alpha = window.alpha.max(floor);
        window.beta = window.beta.min(Score::mate_in(self.ply + 1));
        (window.alpha >= window.beta).then_some(window.alpha)
    }

    /// An advantage fades as the fifty-move rule nears, which makes progress worth something.
    #[inline(always)]
    pub fn appraise(&mut self, position: &Position, entry: &Entry) -> Option<Appraisal> {
        if position.in_check() {
            return None;
        }
        let correction = self.memory.corrections.get(position, self.recent_moves());
        let raw = match entry.evaluation {
            Some(known) => known,
            None => self.evaluator.evaluate(self.cpu, position),
        };
        let plies_left = fifty_move_horizon() - i32::from(position.halfmove_clock().min(100));
        let corrected =
            Score::estimate(raw.value() * plies_left / fifty_move_horizon() + correction);
        let says_more = entry.decides(corrected) && !entry.score.is_decisive();
        let informed = if says_more { entry.score } else { corrected };
        Some(Appraisal { raw, corrected, informed, doubt: correction.abs() })
    }
}
