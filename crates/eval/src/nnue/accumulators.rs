//! Accumulators that follow a search, and put off their sums until told that a score is likely.

use std::sync::Arc;

use bytemuck::Zeroable;
use gerenuk_chess::{Bitboard, Color, Move, Piece, Position, Role, Square};

use super::{
    Network, View,
    network::{add_row, subtract_row},
};
use crate::{
    Evaluator, MAX_PLY, Score, compiled_for,
    simd::{Block, Cpu},
};

/// A [`Network`] as an [`Evaluator`].
pub struct Nnue {
    network: Arc<Network>,
    /// The root, then one for each move of the current line.
    steps: Vec<Step>,
    ply: usize,
    /// White's and Black's accumulator for each step.
    sums: Vec<Block>,
    /// For each view, the last board that was summed afresh in it, and that sum. A king that
    /// returns to a view finds most of the pieces where they were.
    cached_boards: Vec<[Bitboard; 12]>,
    cached_sums: Vec<Block>,
}

/// What a move changed, and how far each side's accumulator has caught up.
#[derive(Clone, Copy)]
struct Step {
    lifted: (Piece, Square),
    placed: (Piece, Square),
    taken: Option<(Piece, Square)>,
    states: [State; 2],
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Summed,
    /// It follows from the step before.
    Pending,
    /// It does not: this is the root, or the view has changed, or the move was castling.
    Detached,
}

impl Nnue {
    /// An evaluator at a new root.
    pub fn new(network: Arc<Network>) -> Self {
        let views = 4 * network.shape().king_bucket_count();
        let nothing = (Piece::WhiteKing, Square::from_index(0));
        let root =
            Step { lifted: nothing, placed: nothing, taken: None, states: [State::Detached; 2] };
        Self {
            steps: vec![root; MAX_PLY + 1],
            ply: 0,
            sums: vec![Block::zeroed(); 2 * (MAX_PLY + 1) * network.blocks()],
            cached_boards: vec![[Bitboard::EMPTY; 12]; views],
            cached_sums: network.biases().repeat(views),
            network,
        }
    }

    /// Brings both accumulators up to the current position, from any state. One copy of this is
    /// as fast as an unrolled one in each caller.
    #[inline(never)]
    fn catch_up(&mut self, cpu: impl Cpu, position: &Position) {
        compiled_for!(cpu, {
            self.catch_up_side(cpu, position, Color::White);
            self.catch_up_side(cpu, position, Color::Black);
        });
    }

    #[inline(always)]
    fn catch_up_side(&mut self, cpu: impl Cpu, position: &Position, side: Color) {
        let view = self.network.shape().view(side, position.king(side));
        let mut ply = self.ply;
        while self.steps[ply].states[side.index()] == State::Pending {
            ply -= 1;
        }
        if self.steps[ply].states[side.index()] == State::Detached {
            return self.refresh(cpu, position, side, view);
        }
        while ply < self.ply {
            ply += 1;
            self.apply_step(cpu, ply, side, view);
        }
    }

    #[inline(always)]
    fn apply_step(&mut self, cpu: impl Cpu, ply: usize, side: Color, view: View) {
        let blocks = self.network.blocks();
        let (from, to) = (offset(ply - 1, side, blocks), offset(ply, side, blocks));
        let (network, step) = (&*self.network, &mut self.steps[ply]);
        let (earlier, later) = self.sums.split_at_mut(to);
        let (before, after) = (&earlier[from..][..blocks], &mut later[..blocks]);
        let row = |(piece, square)| network.row(view.input(piece, square));
        let (placed, lifted) = (row(step.placed), row(step.lifted));
        if let Some(taken) = step.taken.map(row) {
            for at in 0..blocks {
                let gone = cpu.add(lifted[at], taken[at]);
                after[at] = cpu.sub(cpu.add(before[at], placed[at]), gone);
            }
        } else {
            for at in 0..blocks {
                after[at] = cpu.sub(cpu.add(before[at], placed[at]), lifted[at]);
            }
        }
        step.states[side.index()] = State::Summed;
    }

    #[inline(always)]
    fn refresh(&mut self, cpu: impl Cpu, position: &Position, side: Color, view: View) {
        let blocks = self.network.blocks();
        let sums = &mut self.cached_sums[view.index() * blocks..][..blocks];
        for (piece, cached) in Piece::ALL.into_iter().zip(&mut self.cached_boards[view.index()]) {
            let now = position.pieces(piece.color(), piece.role());
            for square in now & !*cached {
                add_row(cpu, sums, self.network.row(view.input(piece, square)));
            }
            for square in *cached & !now {
                subtract_row(cpu, sums, self.network.row(view.input(piece, square)));
            }
            *cached = now;
        }
        self.sums[offset(self.ply, side, blocks)..][..blocks].copy_from_slice(sums);
        self.steps[self.ply].states[side.index()] = State::Summed;
    }
}

#[inline(always)]
fn offset(ply: usize, side: Color, blocks: usize) -> usize {
    (2 * ply + side.index()) * blocks
}

impl Evaluator for Nnue {
    fn reset(&mut self) {
        self.ply = 0;
        self.steps[0].states = [State::Detached; 2];
    }

    #[inline(always)]
    fn push(&mut self, before: &Position, mv: Move) {
        let (mover, us, shape) = (before.mover(mv), before.turn(), self.network.shape());
        let mut states = [State::Pending; 2];
        if mover.role() == Role::King {
            if mv.is_castling() {
                states = [State::Detached; 2];
            } else if shape.view(us, mv.from()) != shape.view(us, mv.to()) {
                states[us.index()] = State::Detached;
            }
        }
        self.ply += 1;
        self.steps[self.ply] = Step {
            lifted: (mover, mv.from()),
            placed: (mv.promotion().map_or(mover, |role| Piece::new(us, role)), mv.to()),
            taken: before.victim(mv).map(|victim| (victim, mv.victim_square())),
            states,
        };
    }

    #[inline(always)]
    fn pop(&mut self) {
        self.ply -= 1;
    }

    #[inline(always)]
    fn prepare(&mut self, cpu: impl Cpu, position: &Position) {
        self.catch_up(cpu, position);
    }

    #[inline(always)]
    fn evaluate(&mut self, cpu: impl Cpu, position: &Position) -> Score {
        if self.steps[self.ply].states != [State::Summed; 2] {
            self.catch_up(cpu, position);
        }
        let blocks = self.network.blocks();
        let sums = |side| &self.sums[offset(self.ply, side, blocks)..][..blocks];
        self.network.score(cpu, position, sums(position.turn()), sums(!position.turn()))
    }
}
