//! What one thread keeps between searches, and the choice of the code that it runs.

use arrayvec::ArrayVec;
use gerenuk_chess::{Game, Move};
use gerenuk_eval::{
    Evaluator, MAX_PLY, Model,
    classical::Classical,
    dispatch,
    nnue::Nnue,
    simd::{Cpu, Simd},
};

use crate::{
    Cutoffs, Line,
    root::RootMoves,
    searcher::{Frames, Memory, Searcher},
    team::Team,
};

/// What one thread found.
pub struct Findings {
    /// At least one, best first.
    pub lines: Vec<Line>,
    pub cutoffs: Cutoffs,
    /// Whether it was stopped in the middle of a pass.
    pub was_interrupted: bool,
}

enum AnyEvaluator {
    Classical(Classical),
    Nnue(Nnue),
}

pub struct Worker {
    evaluator: AnyEvaluator,
    tables: Tables,
}

struct Tables {
    memory: Box<Memory>,
    lines: Vec<ArrayVec<Move, MAX_PLY>>,
}

impl Worker {
    pub fn new(model: &Model) -> Self {
        let evaluator = match model {
            Model::Classical(weights) => AnyEvaluator::Classical(Classical::new(weights.clone())),
            Model::Nnue(network) => AnyEvaluator::Nnue(Nnue::new(network.clone())),
        };
        let lines = vec![ArrayVec::new(); MAX_PLY + 1];
        Self { evaluator, tables: Tables { memory: bytemuck::zeroed_box(), lines } }
    }

    pub fn forget(&mut self) {
        bytemuck::write_zeroes(&mut *self.tables.memory);
    }

    /// Chooses the evaluator and the instruction set once, so that no node has to.
    pub fn search(&mut self, simd: Simd, game: &Game, team: &Team, thread: usize) -> Findings {
        let tables = &mut self.tables;
        dispatch!(simd, |cpu| match &mut self.evaluator {
            AnyEvaluator::Classical(evaluator) => tables.search(cpu, evaluator, game, team, thread),
            AnyEvaluator::Nnue(evaluator) => tables.search(cpu, evaluator, game, team, thread),
        })
    }
}

impl Tables {
    fn search(
        &mut self,
        cpu: impl Cpu,
        evaluator: &mut impl Evaluator,
        game: &Game,
        team: &Team,
        thread: usize,
    ) -> Findings {
        evaluator.reset();
        let mut searcher = Searcher {
            cpu,
            evaluator,
            memory: &mut self.memory,
            table: team.table,
            team,
            thread,
            root_moves: RootMoves::new(game.position(), team.limits, &team.guide.verdicts),
            pass_depth: 0,
            ply: 0,
            deepest_ply: 0,
            frames: Frames::BLANK,
            lines: &mut self.lines,
            keys: game.repeatable_keys().to_vec(),
            first_ply_to_pass: 0,
            nodes: 0,
            next_check_in: 0,
            cutoffs: Cutoffs::default(),
        };
        searcher.frame().reversible_plies = game.repeatable_keys().len();
        let was_interrupted = searcher.deepen(game.position()).is_err();
        team.publish(thread, searcher.nodes);
        let lines = searcher.root_moves.lines(searcher.line_count());
        Findings { lines, cutoffs: searcher.cutoffs, was_interrupted }
    }
}
