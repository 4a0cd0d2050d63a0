//! The moves of the root, ranked, with what each pass has found for them.

use std::cmp::Reverse;

use gerenuk_chess::{Move, Position};
use gerenuk_eval::Score;

use crate::{Bound, Limits, Line, tablebases::Verdict};

pub struct RootMove {
    pub mv: Move,
    /// What it is sorted by in the current search of the root; `None` if an earlier move was better.
    pub rank: Option<Score>,
    /// The last line that was found for it, in any pass.
    pub line: Option<Line>,
    pub nodes: u64,
    verdict: Verdict,
}

impl RootMove {
    fn order(&self) -> impl Ord + use<> {
        Reverse((self.verdict.standing, self.rank))
    }

    /// Tablebases know better than any score but a mate.
    fn reported_line(&self) -> Option<Line> {
        let line = self.line.clone()?;
        Some(match self.verdict.score {
            Some(score) if line.score.moves_to_mate().is_none() => {
                Line { score, bound: Bound::Exact, ..line }
            }
            _ => line,
        })
    }
}

/// Best first. The first `settled` have their lines for this pass and are searched no more in it.
pub struct RootMoves {
    moves: Vec<RootMove>,
    settled: usize,
    has_all_moves: bool,
    /// A mate from the prover. It stands unless the search finds one as fast.
    pub proof: Option<Line>,
}

impl RootMoves {
    pub fn new(position: &Position, limits: &Limits, verdicts: &[(Move, Verdict)]) -> Self {
        let mut moves = position.legal_moves();
        let has_all_moves = !limits.root_moves.iter().any(|mv| moves.contains(mv));
        moves.retain(|mv| has_all_moves || limits.root_moves.contains(mv));
        let verdict = |mv| {
            verdicts.iter().find(|judged| judged.0 == mv).map(|judged| judged.1).unwrap_or_default()
        };
        let unsearched =
            |&mv| RootMove { mv, rank: None, line: None, nodes: 0, verdict: verdict(mv) };
        let mut root_moves = Self {
            moves: moves.iter().map(unsearched).collect(),
            settled: 0,
            has_all_moves,
            proof: None,
        };
        root_moves.sort_open();
        root_moves
    }

    pub fn count(&self) -> usize {
        self.moves.len()
    }

    pub fn best(&self) -> &RootMove {
        &self.moves[0]
    }

    pub fn best_line(&self) -> Option<&Line> {
        self.faster_proof().or(self.best().line.as_ref())
    }

    fn faster_proof(&self) -> Option<&Line> {
        let proof = self.proof.as_ref()?;
        let is_as_fast = |line: &Line| match proof.score.is_win() {
            true => line.score >= proof.score && line.bound != Bound::Upper,
            false => line.score <= proof.score && line.bound != Bound::Lower,
        };
        (!self.best().line.as_ref().is_some_and(is_as_fast)).then_some(proof)
    }

    /// Prepares a search for the best of all but the first `settled`.
    pub fn open_from(&mut self, settled: usize) {
        self.settled = settled;
        self.moves[settled..].iter_mut().for_each(|root_move| root_move.rank = None);
    }

    /// A move waits its turn while tablebases know a better one.
    pub fn is_open(&self, mv: Move) -> bool {
        let unsettled = &self.moves[self.settled..];
        unsettled
            .iter()
            .any(|other| other.mv == mv && other.verdict.standing == unsettled[0].verdict.standing)
    }

    /// Whether some legal move is not open.
    pub fn is_restricted(&self) -> bool {
        self.settled > 0 || !self.has_all_moves || self.best().verdict.score.is_some()
    }

    /// The open move to search first, once there is a reason to prefer one.
    pub fn favourite(&self) -> Option<Move> {
        self.favourites_line().map(|line| line.moves[0])
    }

    pub fn favourites_line(&self) -> Option<&Line> {
        self.moves[self.settled].line.as_ref()
    }

    pub fn find(&mut self, mv: Move) -> &mut RootMove {
        self.moves
            .iter_mut()
            .find(|root_move| root_move.mv == mv)
            .expect("a root move was searched")
    }

    /// Puts the best open move first. Moves with no rank keep their order.
    pub fn sort_open(&mut self) {
        self.moves[self.settled..].sort_by_key(RootMove::order);
    }

    /// Ends a pass early. That the moves searched so far lose does not prove that all do, so such
    /// a score gives way to that of the last pass.
    pub fn break_off(&mut self, last_line: Option<Line>) {
        self.sort_open();
        let best = &mut self.moves[0];
        if self.settled == 0 && best.line.as_ref().is_some_and(|line| line.score.is_loss()) {
            best.line = last_line.map(|line| match line.moves[0] == best.mv {
                true => line,
                false => Line { moves: vec![best.mv], ..line },
            });
        }
    }

    /// Ranks the line just found among the earlier ones, which an unstable search can make it beat.
    pub fn sort_settled(&mut self) {
        self.moves[..=self.settled].sort_by_key(RootMove::order);
    }

    /// The best lines. A search that was stopped at once has only a legal move to offer.
    pub fn lines(&self, count: usize) -> Vec<Line> {
        if let Some(proof) = self.faster_proof() {
            let depth = self.best().line.as_ref().map_or(proof.depth, |line| line.depth);
            return vec![Line { depth, ..proof.clone() }];
        }
        if self.best().line.is_none() {
            return vec![Line::unsearched(vec![self.best().mv], Score::DRAW)];
        }
        self.moves.iter().take(count).map_while(RootMove::reported_line).collect()
    }
}

impl Line {
    pub(crate) fn unsearched(moves: Vec<Move>, score: Score) -> Self {
        Self { moves, score, bound: Bound::Exact, depth: 0, selective_depth: 0 }
    }
}
