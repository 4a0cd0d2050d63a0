//! Endings whose result is known: looked up inside the search, and ranking the moves at its root.

use gerenuk_chess::{Game, Move, Position, Role};
use gerenuk_eval::{Evaluator, MAX_PLY, Score, simd::Cpu};

use crate::{Bound, node::Node, searcher::Searcher, table::Entry};

const FIFTY_MOVES: i32 = 100;
/// While the next capture or pawn move can still come by this ply, the search may choose among
/// the winning moves, which looks more natural. After it the tables choose, which cannot fail.
const LEISURE_PLIES: i32 = 40;
/// A known result is worth a search this much deeper than the one that met it.
const DEPTH_BONUS: i32 = 6;
/// More than any distance.
const STANDING_STEP: i32 = 100_000;

/// Endgame tables such as Syzygy's. An answer of `None` means that they do not know.
pub trait Tablebases: Send + Sync {
    /// The most men, kings included, in any of them.
    fn max_men(&self) -> u32;

    /// The result for the side to move, had a capture or a pawn move just been made: 2 for a win,
    /// 1 for a win that the fifty-move rule spoils, 0 for a draw, and their negatives.
    fn result(&self, position: &Position) -> Option<i32>;

    /// The plies to the next capture, pawn move or mate with best play: negative for the side
    /// that loses, 0 in a draw, and over 100 if the fifty-move rule will spoil the win.
    fn distance_to_zeroing(&self, position: &Position) -> Option<i32>;

    /// What has gone wrong since this was last asked, for the user.
    fn take_complaints(&self) -> Vec<String> {
        Vec::new()
    }
}

#[inline(always)]
fn covers(max_men: u32, position: &Position) -> bool {
    position.occupied().count() <= max_men && position.castling_rooks().is_empty()
}

/// What the tables say of one root move.
#[derive(Clone, Copy, Debug, Default)]
pub struct Verdict {
    /// Higher is better. The search chooses only among equals.
    pub standing: i32,
    pub score: Option<Score>,
}

/// How one search uses the tables.
#[derive(Default)]
pub struct Guide<'a> {
    /// `None` once the root is ranked by distance: results alone would show no progress.
    pub tables: Option<&'a dyn Tablebases>,
    pub max_men: u32,
    /// For every legal move, or for none.
    pub verdicts: Vec<(Move, Verdict)>,
}

impl<'a> Guide<'a> {
    pub fn new(tables: &'a dyn Tablebases, game: &Game) -> Self {
        let judge_all = |judge: &dyn Fn(Move) -> Option<Verdict>| -> Option<Vec<_>> {
            let moves =
                Some(game.position()).filter(|root| covers(tables.max_men(), root))?.legal_moves();
            moves.into_iter().map(|mv| Some((mv, judge(mv)?))).collect()
        };
        if let Some(verdicts) = judge_all(&|mv| by_distance(tables, game, mv)) {
            return Self { verdicts, ..Self::default() };
        }
        let verdicts = judge_all(&|mv| by_result(tables, game, mv)).unwrap_or_default();
        Self { tables: Some(tables), max_men: tables.max_men(), verdicts }
    }
}

/// The game after a move, or the move's verdict if it ends the game.
fn continuation(game: &Game, mv: Move) -> Result<Position, Verdict> {
    let mut game = game.clone();
    game.play(mv);
    match game.ending() {
        None => Ok(game.position().clone()),
        Some(_) if game.position().is_checkmate() => Err(verdict(3, 0)),
        Some(_) => Err(verdict(0, 0)),
    }
}

/// A winner wants few plies, and a loser many.
fn verdict(result: i32, plies: i32) -> Verdict {
    let score = match result {
        2.. => Score::known_win_in(1),
        ..=-2 => -Score::known_win_in(1),
        _ => Score::DRAW,
    };
    Verdict { standing: result * STANDING_STEP - result.signum() * plies, score: Some(score) }
}

fn by_result(tables: &dyn Tablebases, game: &Game, mv: Move) -> Option<Verdict> {
    continuation(game, mv).map_or_else(Some, |next| Some(verdict(-tables.result(&next)?, 0)))
}

fn by_distance(tables: &dyn Tablebases, game: &Game, mv: Move) -> Option<Verdict> {
    let (position, keys) = (game.position(), game.repeatable_keys());
    let next = match continuation(game, mv) {
        Ok(next) => next,
        Err(verdict) => return Some(verdict),
    };
    let clock = i32::from(position.halfmove_clock()) + 1;
    let (result, plies) = if mv.is_capture() || position.mover(mv).role() == Role::Pawn {
        (-tables.result(&next)?, clock)
    } else {
        let distance = -tables.distance_to_zeroing(&next)?;
        let plies = clock + distance.abs();
        (distance.signum() * if plies <= FIFTY_MOVES { 2 } else { 1 }, plies)
    };
    // Free choice could bring a position about for the third time; falling distances cannot.
    let is_repeat =
        |index: usize| keys[..index].contains(keys.get(index).unwrap_or(&position.key()));
    let leisure = if (0..=keys.len()).any(is_repeat) { 0 } else { LEISURE_PLIES };
    Some(verdict(result, plies.max(leisure)))
}

impl<C: Cpu, E: Evaluator> Searcher<'_, C, E> {
    /// The tables' result holds just after a capture or a pawn move. It says nothing of mates, so
    /// a search that already has as good a win looks on for one.
    #[inline(always)]
    pub fn tablebase_cutoff(&mut self, node: &Node) -> Option<Score> {
        let (guide, position) = (&self.team.guide, node.position);
        if !covers(guide.max_men, position)
            || position.halfmove_clock() > 0
            || node.excluded.is_some()
        {
            return None;
        }
        let win = Score::known_win_in(self.ply);
        let (score, bound, is_enough) = match guide.tables?.result(position)? {
            2.. => (win, Bound::Lower, win > node.window.alpha),
            ..=-2 => (-win, Bound::Upper, -win < node.window.beta),
            _ => (Score::DRAW, Bound::Exact, true),
        };
        self.team.count_tablebase_hit(self.thread);
        let depth = (node.depth + DEPTH_BONUS).min(MAX_PLY as i32);
        if is_enough {
            let entry = Entry { score, bound: Some(bound), depth, ..node.entry };
            self.table.store(position.key(), self.ply, entry);
        }
        is_enough.then_some(score)
    }
}
