//! What one thread keeps between searches, and the choice of the code that it runs.

#[cfg(feature = "giraffe")]
use std::sync::Arc;

use arrayvec::ArrayVec;
use gerenuk_chess::{Game, Move};
#[cfg(feature = "giraffe")]
use gerenuk_eval::giraffe::{Giraffe, ValueNetwork};
use gerenuk_eval::{
    Evaluator, MAX_PLY, Model,
    classical::Classical,
    compiled_for, dispatch,
    internals::HugeSlice,
    nnue::Nnue,
    policy::Policy,
    simd::{Cpu, Simd},
};

use crate::{
    Cutoffs, Line,
    proof_table::ProofTable,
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

/// What an engine evaluates with.
pub struct Evaluation {
    pub model: Model,
    /// It takes the model's place.
    #[cfg(feature = "giraffe")]
    pub giraffe: Option<Arc<ValueNetwork>>,
}

impl Evaluation {
    pub fn of(model: Model) -> Self {
        Self {
            model,
            #[cfg(feature = "giraffe")]
            giraffe: None,
        }
    }

    pub fn pawn_value(&self) -> u16 {
        #[cfg(feature = "giraffe")]
        if let Some(network) = &self.giraffe {
            return network.pawn_value();
        }
        self.model.pawn_value()
    }

    fn evaluator(&self) -> AnyEvaluator {
        #[cfg(feature = "giraffe")]
        if let Some(network) = &self.giraffe {
            return AnyEvaluator::Giraffe(Box::new(Giraffe::new(network.clone())));
        }
        match &self.model {
            Model::Classical(weights) => AnyEvaluator::Classical(Classical::new(weights.clone())),
            Model::Nnue(network) => AnyEvaluator::Nnue(Nnue::new(network.clone())),
        }
    }
}

enum AnyEvaluator {
    Classical(Classical),
    Nnue(Nnue),
    #[cfg(feature = "giraffe")]
    Giraffe(Box<Giraffe>),
}

pub struct Worker {
    evaluator: AnyEvaluator,
    tables: Tables,
}

struct Tables {
    /// Just one.
    memory: HugeSlice<Memory>,
    proofs: Option<ProofTable>,
    lines: Vec<ArrayVec<Move, MAX_PLY>>,
}

impl Worker {
    pub fn new(evaluation: &Evaluation) -> Self {
        // The first search may have no time to decode it.
        Policy::built_in();
        let (evaluator, lines) = (evaluation.evaluator(), vec![ArrayVec::new(); MAX_PLY + 1]);
        Self { evaluator, tables: Tables { memory: HugeSlice::zeroed(1), proofs: None, lines } }
    }

    pub fn forget(&mut self) {
        bytemuck::fill_zeroes(&mut self.tables.memory);
        self.tables.proofs = None;
    }

    /// Chooses the evaluator and the instruction set once, so that no node has to.
    pub fn search(&mut self, simd: Simd, game: &Game, team: &Team, thread: usize) -> Findings {
        let tables = &mut self.tables;
        match &mut self.evaluator {
            AnyEvaluator::Classical(evaluator) => {
                dispatch!(simd, |cpu| tables.search(cpu, evaluator, game, team, thread))
            }
            AnyEvaluator::Nnue(evaluator) => {
                dispatch!(simd, |cpu| tables.search(cpu, evaluator, game, team, thread))
            }
            // It takes most of the time itself, so one portable copy of the search serves it.
            #[cfg(feature = "giraffe")]
            AnyEvaluator::Giraffe(evaluator) => {
                evaluator.set_simd(simd);
                tables.search(gerenuk_eval::simd::Portable, &mut **evaluator, game, team, thread)
            }
        }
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
        compiled_for!(cpu, self.memory[0].history.age());
        let mut searcher = Searcher {
            cpu,
            evaluator,
            memory: &mut self.memory[0],
            proof_table: &mut self.proofs,
            table: team.table,
            team,
            thread,
            root_moves: RootMoves::new(game.position(), team.limits, &team.guide.verdicts),
            pass_depth: 0,
            hunter: None,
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
