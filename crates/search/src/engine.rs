//! The searcher as its users see it: a hash table and threads that last from move to move.

use std::{sync::Arc, thread};

use gerenuk_chess::{Color, Game, Position};
#[cfg(feature = "giraffe")]
use gerenuk_eval::giraffe::ValueNetwork;
use gerenuk_eval::{Model, Score, simd::Simd};

use crate::{
    Bound, Choice, Cutoffs, Host, Limits, Line, Method, Tablebases,
    table::{Table, View},
    tablebases::Guide,
    team::Team,
    worker::{Evaluation, Findings, Worker},
};

/// There is not enough memory for a hash table of the size asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is not enough memory for a hash table of {0} MB")]
pub struct OutOfMemory(usize);

/// A chess engine.
pub struct Engine {
    evaluation: Evaluation,
    method: Method,
    simd: Simd,
    table: Table,
    tablebases: Option<Arc<dyn Tablebases>>,
    workers: Vec<Worker>,
}

impl Engine {
    /// The size of a new engine's hash table.
    pub const DEFAULT_HASH_MEGABYTES: usize = 16;
    /// A thread with a stack of this size can search to any depth.
    pub const STACK_BYTES: usize = 16 << 20;

    /// An engine with one thread.
    pub fn new(model: Model) -> Self {
        let table = Table::reserve(Self::DEFAULT_HASH_MEGABYTES << 20).expect("a small table fits");
        let evaluation = Evaluation::of(model);
        Self {
            workers: vec![Worker::new(&evaluation)],
            evaluation,
            method: Method::default(),
            simd: Simd::best(),
            table,
            tablebases: None,
        }
    }

    /// The evaluation in use, unless Giraffe's has taken its place.
    pub fn model(&self) -> &Model {
        &self.evaluation.model
    }

    /// The score that its evaluation gives to a clean extra pawn.
    pub fn pawn_value(&self) -> u16 {
        self.evaluation.pawn_value()
    }

    /// Changes the evaluation, and forgets what was learned with the old one.
    pub fn set_model(&mut self, model: Model) {
        self.evaluation = Evaluation::of(model);
        self.renew_workers();
    }

    /// Evaluates with Giraffe's network, until the next [`Engine::set_model`].
    #[cfg(feature = "giraffe")]
    pub fn set_giraffe(&mut self, network: Arc<ValueNetwork>) {
        self.evaluation.giraffe = Some(network);
        self.renew_workers();
    }

    fn renew_workers(&mut self) {
        self.workers.fill_with(|| Worker::new(&self.evaluation));
        self.table.clear();
    }

    /// Changes the search, and forgets what the old one found.
    pub fn set_method(&mut self, method: Method) {
        self.method = method;
        self.clear();
    }

    /// The endgame tables in use.
    pub fn tablebases(&self) -> Option<&dyn Tablebases> {
        self.tablebases.as_deref()
    }

    /// Changes the endgame tables, and forgets what the old ones said.
    pub fn set_tablebases(&mut self, tablebases: Option<Arc<dyn Tablebases>>) {
        self.tablebases = tablebases;
        self.table.clear();
    }

    /// Uses another instruction set than the fastest. No result depends on it.
    pub fn set_simd(&mut self, simd: Simd) {
        self.simd = simd;
    }

    /// Replaces the hash table with an empty one. On failure the old table stays.
    pub fn set_hash_size(&mut self, megabytes: usize) -> Result<(), OutOfMemory> {
        let table = megabytes.checked_mul(1 << 20).and_then(Table::reserve);
        self.table = table.ok_or(OutOfMemory(megabytes))?;
        self.table.clear();
        Ok(())
    }

    /// Searches with this many threads, the caller's among them.
    pub fn set_threads(&mut self, threads: usize) {
        self.workers.resize_with(threads.max(1), || Worker::new(&self.evaluation));
    }

    /// Forgets all earlier searches.
    pub fn clear(&mut self) {
        self.table.clear();
        self.workers.iter_mut().for_each(Worker::forget);
    }

    /// Finds the best move where the game stands.
    pub fn search(&mut self, game: &Game, limits: &Limits, host: &dyn Host) -> Choice {
        self.table.begin_search();
        let guide = self
            .tablebases
            .as_deref()
            .map_or_else(Guide::default, |tables| Guide::new(tables, game));
        let (table, threads) = (table_for(&self.table, game.position()), self.workers.len());
        let team = Team::new(game.position(), limits, &self.method, table, guide, host, threads);
        if game.position().legal_move_count() == 0 {
            let score = if game.position().in_check() { Score::mated_in(0) } else { Score::DRAW };
            let line = Line::unsearched(Vec::new(), score);
            team.report(&|| vec![line.clone()], Cutoffs::default());
            return Choice { line, nodes: 0, cutoffs: Cutoffs::default() };
        }

        let (simd, team) = (self.simd, &team);
        let (leader, helpers) = self.workers.split_first_mut().expect("there is always a worker");
        let (leaders, others) = thread::scope(|scope| {
            // A thread that the system refuses is simply done without.
            let start = |(index, helper): (usize, _)| {
                let work = move || Worker::search(helper, simd, game, team, index);
                thread::Builder::new().stack_size(Self::STACK_BYTES).spawn_scoped(scope, work).ok()
            };
            let threads: Vec<_> = (1..).zip(helpers).filter_map(start).collect();
            let leaders = leader.search(simd, game, team, 0);
            team.dismiss();
            (leaders, threads.into_iter().flat_map(|thread| thread.join()).collect::<Vec<_>>())
        });

        let Findings { mut lines, mut cutoffs, .. } = leaders;
        let mut has_news = leaders.was_interrupted || !others.is_empty();
        for mut findings in others {
            cutoffs += findings.cutoffs;
            if lines.len() == 1 && limits.depth.is_none() && outranks(&findings.lines[0], &lines[0])
            {
                std::mem::swap(&mut lines[0], &mut findings.lines[0]);
            }
        }
        has_news &= lines[0].depth > 0;
        if has_news {
            team.report(&|| lines.clone(), leaders.cutoffs);
        }
        Choice { line: lines.swap_remove(0), nodes: team.nodes(), cutoffs }
    }
}

/// Against a bare king the same positions come up move after move, while the fifty-move rule and
/// repetitions change their worth. Old estimates would keep the hunter walking in circles.
fn table_for<'a>(table: &'a Table, root: &Position) -> View<'a> {
    let has_bare_king = Color::ALL.iter().any(|&color| !root.side(color).several());
    if has_bare_king { table.view().without_old_estimates() } else { table.view() }
}

/// A helper's line is taken if it has a faster mate, or has seen further and found no less.
fn outranks(helpers: &Line, leaders: &Line) -> bool {
    if helpers.bound == Bound::Upper || helpers.depth == 0 {
        false
    } else if helpers.score.is_win() || leaders.score.is_win() {
        helpers.score > leaders.score
    } else {
        helpers.depth > leaders.depth
            || helpers.depth == leaders.depth && helpers.score > leaders.score
    }
}
