//! Alpha-beta with no guesses: the naive and the probability-limited search.
//!
//! A node has a budget, each move costs some of it, and where it runs out quiescence takes over. In
//! the naive search a budget is plies. In the other it is the logarithm of a node's probability
//! over the threshold, so that sharing a probability among the children is a subtraction.

use arrayvec::ArrayVec;
use gerenuk_chess::{Move, Position};
use gerenuk_eval::{Evaluator, Score, compiled_for, simd::Cpu};

use crate::{
    Bound, Method,
    alpha_beta::Tally,
    node::{Node, Pv, Scout, Window},
    picker::Picker,
    searcher::{Searched, Searcher},
    table::Entry,
};

/// What it costs to halve a probability.
const HALVING: i32 = 4;
/// What a usual ply costs. With even shares each pass adds that much, since a pass that adds less
/// often sees nothing new.
const USUAL_PLY: i32 = 5 * HALVING;
/// A network's likely moves cost little, so with one each pass only divides the threshold by four.
#[cfg(feature = "giraffe")]
const GUIDED_PASS: i32 = 2 * HALVING;
/// The hash table holds no greater budget.
const MAX_BUDGET: i32 = 254;
/// From this budget on, a node leads to some 500 lines, of which alpha-beta follows a part.
#[cfg(feature = "giraffe")]
const LARGE_SUBTREE: i32 = 9 * HALVING;

fn cost_of(probability: f32) -> i32 {
    (-probability.log2() * HALVING as f32).round() as i32
}

impl Method {
    /// The last pass that the hash table can tell from the one before.
    pub(crate) fn last_pass(&self) -> u32 {
        (MAX_BUDGET / self.budget_of_pass(1)) as u32
    }

    pub(crate) fn budget_of_pass(&self, pass: i32) -> i32 {
        match self {
            Self::Depth | Self::Naive => pass,
            Self::Probability => USUAL_PLY * pass,
            #[cfg(feature = "giraffe")]
            Self::Guided { .. } => GUIDED_PASS * pass,
        }
    }

    fn plies_of(&self, budget: i32) -> i32 {
        if matches!(self, Self::Naive) { budget } else { 1 + budget / USUAL_PLY }
    }

    /// The moves of a node with their costs, last first, if they differ in cost. An earlier search
    /// knows more than the network, so its move is as likely as the network's favourite.
    #[cfg(feature = "giraffe")]
    fn guidance(&self, node: &Node) -> Option<Vec<(Move, i32)>> {
        let Self::Guided { network, is_sparing } = self else { return None };
        if *is_sparing && node.depth < LARGE_SUBTREE {
            return None;
        }
        let mut shares = network.probabilities(node.position);
        if let Some(place) = shares.iter().position(|share| Some(share.0) == node.hash_move) {
            shares[place].1 = shares[0].1;
            shares[..=place].rotate_right(1);
        }
        let sum: f32 = shares.iter().map(|share| share.1).sum();
        Some(shares.into_iter().rev().map(|(mv, share)| (mv, cost_of(share / sum))).collect())
    }

    #[cfg(not(feature = "giraffe"))]
    fn guidance(&self, _node: &Node) -> Option<Vec<(Move, i32)>> {
        None
    }

    fn even_cost(&self, position: &Position) -> i32 {
        match self {
            Self::Naive => 1,
            _ => cost_of(1.0 / position.legal_move_count().max(1) as f32),
        }
    }
}

impl<C: Cpu, E: Evaluator> Searcher<'_, C, E> {
    /// The score of a position, or a bound on it that lies outside the window.
    pub fn search_plainly(
        &mut self,
        position: &Position,
        window: Window,
        budget: i32,
    ) -> Searched<Score> {
        let is_pv = window.beta - window.alpha > 1;
        match (budget > 0, is_pv) {
            (true, _) => compiled_for!(self.cpu, self.plain_node(position, window, budget, is_pv)),
            (false, true) => self.quiesce::<Pv>(position, window),
            (false, false) => {
                self.clear_line();
                self.quiesce::<Scout>(position, window)
            }
        }
    }

    /// The node's `depth` is its budget.
    #[inline(always)]
    fn plain_node(
        &mut self,
        position: &Position,
        mut window: Window,
        budget: i32,
        is_pv: bool,
    ) -> Searched<Score> {
        let is_root = self.ply == 0;
        self.clear_line();
        if !is_root && let Some(score) = self.settled_score(position, &mut window) {
            return Ok(score);
        }
        let mut node = self.look_up::<Scout>(position, window, budget, false);
        if !is_root
            && let Some(score) =
                node.hash_cutoff().filter(|_| !is_pv).or_else(|| self.tablebase_cutoff(&node))
        {
            return Ok(score);
        }
        self.team.announce(position);
        let favourite = if is_root { self.root_moves.favourite() } else { None };
        node.hash_move = favourite.or(node.entry.mv).filter(|&mv| position.is_legal(mv));
        let tally = self.plain_moves(&mut node)?;
        if tally.searched == 0 {
            return Ok(self.score_without_moves(&node));
        }

        let bound = tally.bound(node.window);
        node.depth = self.team.method.plies_of(budget);
        self.learn_from_moves(&node, &tally, bound);
        if !is_root || !self.root_moves.is_restricted() {
            self.store_plain(&node, &tally, bound, budget);
        }
        Ok(tally.score)
    }

    #[inline(always)]
    fn plain_moves(&mut self, node: &mut Node) -> Searched<Tally> {
        let (position, is_root) = (node.position, self.ply == 0);
        self.frame().threats = position.threats();
        self.frames[self.ply + 1].killer = None;
        let (situation, even_cost) = (self.situation(0), self.team.method.even_cost(position));
        let mut guidance = self.team.method.guidance(node);
        let mut picker = Picker::new(node.hash_move, self.frame().killer);
        let mut tally =
            Tally { score: -Score::INFINITE, best: None, failures: ArrayVec::new(), searched: 0 };

        while let Some((mv, cost)) = match &mut guidance {
            Some(moves) => moves.pop(),
            None => picker
                .next(self.cpu, position, &self.memory.history, &situation, None)
                .zip(Some(even_cost)),
        } {
            if is_root && !self.root_moves.is_open(mv) {
                continue;
            }
            tally.searched += 1;
            let (nodes_before, is_first) = (self.nodes, tally.searched == 1);
            let score = self.plain_move(node, mv, node.depth - cost, is_first)?;
            if is_root {
                self.record_root_move(mv, is_first, score, node.window, self.nodes - nodes_before);
            }
            tally.score = tally.score.max(score);
            if score <= node.window.alpha {
                let _ = tally.failures.try_push(mv);
                continue;
            }
            tally.best = Some(mv);
            self.extend_line(mv);
            if score >= node.window.beta {
                break;
            }
            node.window.alpha = score;
        }
        Ok(tally)
    }

    /// A move after the first is only asked whether it is better, and searched in full if it is.
    #[inline(always)]
    fn plain_move(
        &mut self,
        node: &Node,
        mv: Move,
        budget: i32,
        is_first: bool,
    ) -> Searched<Score> {
        let Window { alpha, beta } = node.window;
        self.expect(node.position, mv);
        let mut next = node.position.clone();
        self.make(&mut next, mv)?;
        let window = if is_first { node.window } else { Window::reaching(alpha + 1) };
        let mut score = -self.search_plainly(&next, window.flipped(), budget)?;
        if score > alpha && window.beta < beta {
            score = -self.search_plainly(&next, node.window.flipped(), budget)?;
        }
        self.unmake();
        Ok(score)
    }

    #[inline(always)]
    fn store_plain(&self, node: &Node, tally: &Tally, bound: Bound, budget: i32) {
        let (mv, score, bound) = (tally.best, tally.score, Some(bound));
        let entry = Entry { mv, score, bound, depth: budget, ..node.entry };
        self.table.store(node.position.key(), self.ply, entry);
    }
}
