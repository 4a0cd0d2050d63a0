//! Depth-first proof-number search. It follows the line that leaves the least to prove, and so finds
//! mates far beyond the main search's depth, though seldom the shortest. It knows no draw by
//! repetition or by the clock.

use arrayvec::ArrayVec;
use gerenuk_chess::{Color, MAX_MOVES, Move, Position};
use gerenuk_eval::{compiled_for, simd::Cpu};

use crate::{
    exchange,
    mate_hunt::flights,
    proof_table::{Costs, ProofTable, Standing},
};

/// An attack that has not mated after this many plies is given up.
const MOST_PLIES: usize = 31;
/// A sacrifice is as unpromising as this many more replies.
const SACRIFICE_COST: u16 = 4;
/// What it seems to take to escape by a capture, and by another move.
const CAPTURE_ESCAPE_COST: u16 = 2;
const QUIET_ESCAPE_COST: u16 = 6;
/// A line is kept until it costs this part more than the next best, since switching is slow.
const PATIENCE_DIVISOR: u16 = 4;

struct Child {
    mv: Move,
    key: u64,
    standing: Standing,
}

type Children = ArrayVec<Child, MAX_MOVES>;

pub struct Prover<'a, C> {
    cpu: C,
    table: &'a mut ProofTable,
    attacker: Color,
    /// The keys of the current line.
    line: Vec<u64>,
    /// How many more positions it may expand.
    pub budget: u64,
}

impl<'a, C: Cpu> Prover<'a, C> {
    pub fn new(cpu: C, table: &'a mut ProofTable, attacker: Color, budget: u64) -> Self {
        Self { cpu, table, attacker, line: Vec::new(), budget }
    }

    /// Carries on from what the table knows, until the position is solved or the budget spent.
    /// Returns its standing, and the move of a proof. It must have a legal move.
    pub fn solve(&mut self, position: &Position) -> (Standing, Move) {
        self.search(position, Costs { success: Costs::NEVER, failure: Costs::NEVER })
    }

    /// The most stubborn line of a proof that begins with `first`. What the table has lost of it is
    /// proven again, as far as the budget goes.
    pub fn main_line(&mut self, root: &Position, first: Move, plies: usize) -> Vec<Move> {
        let (mut position, mut line) = (root.after(first), vec![first]);
        while line.len() < plies && position.legal_move_count() > 0 && self.budget > 0 {
            let (standing, mv) = self.solve(&position);
            if !standing.is_mate() {
                break;
            }
            line.push(mv);
            position = position.after(mv);
        }
        line
    }

    fn search(&mut self, position: &Position, limits: Costs) -> (Standing, Move) {
        compiled_for!(self.cpu, self.search_node(position, limits))
    }

    /// Works on the cheapest move, until one of the position's costs reaches its limit.
    #[inline(always)]
    fn search_node(&mut self, position: &Position, limits: Costs) -> (Standing, Move) {
        let budget_before = self.budget;
        self.budget = self.budget.saturating_sub(1);
        let mut children = Children::new();
        self.expand(position, &mut children);
        self.line.push(ProofTable::key(position, self.attacker));
        let costs = loop {
            let (costs, cheapest, runner_up) = weigh(&children);
            if costs.success >= limits.success
                || costs.failure >= limits.failure
                || self.budget == 0
            {
                break costs;
            }
            let child = &mut children[cheapest];
            let patience = runner_up.saturating_add(runner_up / PATIENCE_DIVISOR + 1);
            let limits = Costs {
                success: (limits.failure - costs.failure)
                    .saturating_add(child.standing.costs.success),
                failure: limits.success.min(patience),
            };
            child.standing = self.search(&position.after(child.mv), limits).0;
        };
        let key = self.line.pop().expect("it was pushed");
        let (standing, mv) = conclude(&children, costs, position.turn() == self.attacker);
        self.table.set(key, standing, budget_before - self.budget);
        (standing, mv)
    }

    #[inline(always)]
    fn expand(&self, position: &Position, children: &mut Children) {
        let is_attacker = position.turn() == self.attacker;
        for &mv in position.legal_moves().iter() {
            let next = position.after(mv);
            let key = ProofTable::key(&next, self.attacker);
            self.table.prefetch(self.cpu, key);
            let standing = if is_attacker {
                after_attack(position, mv, &next)
            } else {
                after_defence(mv, &next)
            };
            children.push(Child { mv, key, standing });
        }
        for child in children {
            child.standing = self.table.get(child.key).unwrap_or(child.standing);
            let leads_nowhere = self.line.len() >= MOST_PLIES || self.line.contains(&child.key);
            if leads_nowhere && !child.standing.is_mate() {
                child.standing = Standing::escaped(!is_attacker);
            }
        }
    }
}

/// The first guess at the defender's standing: each reply needs a refutation, and the king's most.
#[inline(always)]
fn after_attack(position: &Position, mv: Move, next: &Position) -> Standing {
    match next.legal_move_count() as u16 {
        0 if next.in_check() => Standing::CHECKMATED,
        0 => Standing::escaped(false),
        replies => {
            let sacrifice = SACRIFICE_COST * u16::from(!exchange::wins_at_least(position, mv, 0));
            Standing::open(Costs {
                success: 1,
                failure: replies + flights(next) as u16 + sacrifice,
            })
        }
    }
}

/// The first guess at the attacker's standing.
#[inline(always)]
fn after_defence(mv: Move, next: &Position) -> Standing {
    if next.legal_move_count() == 0 {
        return Standing::escaped(true);
    }
    let failure = if mv.is_capture() { CAPTURE_ESCAPE_COST } else { QUIET_ESCAPE_COST };
    Standing::open(Costs { success: 1, failure })
}

/// A side succeeds by one move and fails only by all. Returns those costs, the cheapest move's
/// place, and what success would cost without it.
#[inline(always)]
fn weigh(children: &Children) -> (Costs, usize, u16) {
    let (mut cheapest, mut success, mut runner_up, mut sum) = (0, Costs::NEVER, Costs::NEVER, 0u16);
    for (place, child) in children.iter().enumerate() {
        let theirs = child.standing.costs;
        runner_up = runner_up.min(theirs.failure.max(success));
        if theirs.failure < success {
            (cheapest, success) = (place, theirs.failure);
        }
        sum = sum.saturating_add(theirs.success);
    }
    let failure = if success == 0 { Costs::NEVER } else { sum.min(Costs::NEVER - 1) };
    (Costs { success, failure }, cheapest, runner_up)
}

/// In a proof the attacker takes the fastest mate, and the defender the slowest.
#[inline(always)]
fn conclude(children: &Children, costs: Costs, is_attacker: bool) -> (Standing, Move) {
    let mates =
        children.iter().filter_map(|child| Some((child.standing.plies_to_mate()?, child.mv)));
    let proof = if is_attacker {
        mates.min_by_key(|mate| mate.0)
    } else {
        mates
            .max_by_key(|mate| mate.0)
            .filter(|_| children.iter().all(|child| child.standing.is_mate()))
    };
    match proof {
        Some((plies, mv)) => (Standing::mate(costs, plies + 1), mv),
        None => (Standing::open(costs), children[0].mv),
    }
}

#[cfg(test)]
mod tests {
    use gerenuk_eval::simd::Portable;

    use super::*;

    fn mates_within(position: &Position, plies: usize) -> bool {
        let is_lost = |next: Position| match next.legal_move_count() {
            0 => next.in_check(),
            _ => {
                let is_refuted = |&reply: &Move| mates_within(&next.after(reply), plies - 2);
                plies > 2 && next.legal_moves().iter().all(is_refuted)
            }
        };
        position.legal_moves().iter().any(|&mv| is_lost(position.after(mv)))
    }

    #[test]
    fn short_proofs_survive_an_exhaustive_search_and_all_lines_end_in_mate() {
        let (mut random, mut table) = (fastrand::Rng::with_seed(4), ProofTable::new());
        let (mut position, mut checked) = (Position::default(), 0);
        while checked < 20 {
            let mv = random.choice(position.legal_moves().to_vec());
            position = mv.map_or_else(Position::default, |mv| position.after(mv));
            if position.legal_move_count() == 0 || position.halfmove_clock() > 20 {
                position = Position::default();
            }
            let mut prover = Prover::new(Portable, &mut table, position.turn(), 30);
            let (standing, first) = prover.solve(&position);
            let Some(plies) = standing.plies_to_mate() else { continue };
            prover.budget = 1000;
            let line = prover.main_line(&position, first, plies);
            let end = line.into_iter().fold(position.clone(), |position, mv| position.after(mv));
            assert!(end.in_check() && end.legal_move_count() == 0 && end.turn() != position.turn());
            if (3..=5).contains(&plies) {
                assert!(mates_within(&position, plies), "{position:?}");
                checked += 1;
            }
        }
    }

    #[test]
    fn stalemate_and_perpetual_check_prove_nothing() {
        for fen in ["k7/P7/8/1K6/8/8/8/8 w", "6k1/6p1/8/7Q/8/8/qrr5/7K w"] {
            let (position, mut table) = (fen.parse().unwrap(), ProofTable::new());
            let (standing, _) =
                Prover::new(Portable, &mut table, Color::White, 5000).solve(&position);
            assert!(!standing.is_mate(), "{fen}");
        }
    }
}
