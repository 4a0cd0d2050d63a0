//! When the [prover](crate::prover) gets a turn, and what becomes of its proof.

use gerenuk_chess::{Color, Move, Position};
use gerenuk_eval::{Evaluator, Score, simd::Cpu};

use crate::{
    Bound, Line, Method,
    constants::*,
    proof_table::{ProofTable, Standing},
    prover::Prover,
    searcher::{Searched, Searcher},
};

/// A shorter search is not worth a table.
const LEAST_NODES: u64 = 1 << 14;
/// With fewer men the main search goes as deep, and most hunts are for a mate that is not there.
const LEAST_MEN: u32 = 10;
const MAIN_LINE_BUDGET: u64 = 1024;
const FIFTY_MOVES: usize = 100;

/// The attempt, in one search, to prove that one side mates.
pub struct Attack {
    side: Color,
    is_over: bool,
    /// Whether the root lies in an earlier search's proof, which may be all that can finish it.
    is_committed: bool,
    nodes: u64,
}

impl<C: Cpu, E: Evaluator> Searcher<'_, C, E> {
    pub fn attack_by(&self, side: Color, root: &Position) -> Attack {
        let key = ProofTable::key(root, side);
        let known = self.proof_table.as_ref().and_then(|table| table.get(key));
        let is_committed = known.is_some_and(Standing::is_mate);
        let is_wanted = self.thread == 0
            && (is_committed || root.occupied().count() >= LEAST_MEN)
            && matches!(self.team.method, Method::Depth)
            && self.line_count() == 1
            && !self.root_moves.is_restricted();
        Attack { side, is_over: !is_wanted, is_committed, nodes: 0 }
    }

    /// Between passes, gives an attack its share of the nodes.
    pub fn pursue(&mut self, attack: &mut Attack, root: &Position) -> Searched<()> {
        let share = self.share_of(attack);
        while !attack.is_over && attack.nodes < share && !self.has_repeated(root) {
            let budget = (share - attack.nodes).min(self.check_in()? - self.nodes);
            let mut prover = self.prover(attack.side, budget);
            let (standing, mv) = prover.solve(root);
            let spent = budget - prover.budget;
            self.nodes += spent;
            attack.nodes += spent;
            attack.is_over = standing.is_solved();
            let plies_left = FIFTY_MOVES.saturating_sub(root.halfmove_clock().into());
            if let Some(plies) = standing.plies_to_mate().filter(|&plies| plies <= plies_left) {
                self.root_moves.proof = Some(self.proven_line(attack.side, root, mv, plies));
            }
        }
        Ok(())
    }

    /// The side that seems lost gets a little too, since it may have given all for a mate.
    fn share_of(&self, attack: &Attack) -> u64 {
        let is_open = self.root_moves.best_line().is_some_and(|line| !line.score.is_decisive());
        let percent = match self.hunter {
            _ if attack.is_committed => prover_hunter_percent(),
            Some(hunter) if is_open && self.nodes >= LEAST_NODES => {
                if hunter == attack.side {
                    prover_hunter_percent()
                } else {
                    prover_prey_percent()
                }
            }
            _ => 0,
        };
        (self.nodes * percent as u64).div_ceil(100)
    }

    fn prover(&mut self, attacker: Color, budget: u64) -> Prover<'_, C> {
        Prover::new(
            self.cpu,
            self.proof_table.get_or_insert_with(ProofTable::new),
            attacker,
            budget,
        )
    }

    fn proven_line(&mut self, attacker: Color, root: &Position, first: Move, plies: usize) -> Line {
        Line {
            moves: self.prover(attacker, MAIN_LINE_BUDGET).main_line(root, first, plies),
            score: if attacker == root.turn() {
                Score::mate_in(plies)
            } else {
                Score::mated_in(plies)
            },
            bound: Bound::Exact,
            depth: self.pass_depth as u32,
            selective_depth: plies as u32,
        }
    }

    /// A mate needs no position twice, so it is safe unless the game has had one twice already.
    fn has_repeated(&self, root: &Position) -> bool {
        let is_again = |(place, key)| key == &root.key() || self.keys[..place].contains(key);
        self.keys.iter().enumerate().any(is_again)
    }
}
