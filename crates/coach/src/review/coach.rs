//! Judging one move by searching it beside the best.

use gerenuk_chess::{Game, Move, Position};
use gerenuk_eval::Model;
use gerenuk_search::{Engine, Host, Limits, Line};

use super::label::{self, INACCURACY, Label};
use crate::{
    Book, Explanation, Opening, StandardBook, Worth,
    explain::{
        Stance,
        play::{Play, Prelude},
        story::Weight,
    },
};

const HASH_MEGABYTES: usize = 8;
/// The second look at a doubtful move takes this many times the nodes of the first.
const SECOND_LOOK: u64 = 4;
/// A position that is asked about alone gets this many times the nodes.
const LONG_LOOK: u64 = 10;
/// A first look that finds this much loss earns a second, since a deeper search may find more.
const DOUBTFUL_LOSS: f64 = 0.7 * INACCURACY;
/// A pass may overrun its nodes by this factor before it is cut off.
const OVERRUN: u64 = 3;

/// What the coach thinks of one move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// The move.
    pub mv: Move,
    /// The engine's choice.
    pub best: Move,
    /// What the move is worth to its maker.
    pub worth: Worth,
    /// What the engine's choice is worth to the same side.
    pub best_worth: Worth,
    /// In one word.
    pub label: Label,
    /// In one sentence, with its lines.
    pub explanation: Explanation,
}

impl Verdict {
    /// The winning chances that the move gives away, in points of a hundred.
    pub fn loss(&self) -> f64 {
        label::loss(self.best_worth, self.worth)
    }

    /// Where the move is made.
    pub fn position(&self) -> &Position {
        self.explanation.position()
    }
}

/// Judges and explains moves. It searches by nodes on one thread, so the same questions since
/// [`Coach::forget`] get the same answers on every machine.
pub struct Coach {
    engine: Engine,
    nodes: u64,
}

impl Default for Coach {
    fn default() -> Self {
        Self::new(Self::DEFAULT_NODES)
    }
}

/// A line and its worth.
pub(super) struct Appraisal {
    pub line: Line,
    pub worth: Worth,
}

impl Appraisal {
    pub fn mv(&self) -> Move {
        self.line.moves[0]
    }
}

impl Coach {
    /// The nodes of the default coach's first look at a position.
    pub const DEFAULT_NODES: u64 = 15_000;

    /// A coach whose first look at a position takes about this many nodes.
    pub fn new(nodes: u64) -> Self {
        let mut engine = Engine::new(Model::nnue());
        // The table that it has already will serve, if this one is refused.
        let _ = engine.set_hash_size(HASH_MEGABYTES);
        Self { engine, nodes: nodes.clamp(1, u64::MAX / 100) }
    }

    /// Forgets all earlier searches.
    pub fn forget(&mut self) {
        self.engine.clear();
    }

    /// Explains the best move, or `None` if there is no move.
    pub fn suggest(&mut self, game: &Game, host: &dyn Host) -> Option<Explanation> {
        (game.position().legal_move_count() > 0).then(|| {
            let best = self.search(game, LONG_LOOK, Limits::default(), host);
            Explanation::praise(self.shown(game, &best, host))
        })
    }

    /// Explains a given line. Where the line itself shows nothing decisive, a search makes sure
    /// that a mistake is not praised.
    ///
    /// # Panics
    /// If there is no move, or one is illegal.
    pub fn explain(&mut self, game: &Game, moves: &[Move], host: &dyn Host) -> Explanation {
        let explanation = Explanation::of_line(game, moves);
        if explanation.stance != Stance::Does || explanation.story.weight > Weight::Quiet {
            return explanation;
        }
        let (best, played) = self.weigh(game, moves[0], host);
        if Label::of_drop(best.worth, played.worth) < Label::Mistake {
            return explanation;
        }
        Explanation::criticism(explanation.line, self.shown(game, &best, host))
    }

    /// Why a move is good, or what it allows or misses.
    ///
    /// # Panics
    /// If the move is illegal.
    pub fn judge(&mut self, game: &Game, mv: Move, host: &dyn Host) -> Verdict {
        let (best, played) = self.weigh(game, mv, host);
        let (position, line) = (game.position(), self.shown(game, &played, host));
        let is_recapture = matches!(line.prelude(0), Prelude::Took(man) if man.square == mv.to());
        let label = match Label::of_drop(best.worth, played.worth) {
            _ if position.legal_move_count() == 1 => Label::Forced,
            label if label.is_criticism() => label,
            _ if is_theory(position, mv) => Label::Book,
            _ if best.mv() != mv => Label::Good,
            _ if !is_recapture && self.is_only_good_move(game, &best, host) => Label::Great,
            _ => Label::Best,
        };
        let explanation = if label.is_criticism() {
            Explanation::criticism(line, self.shown(game, &best, host))
        } else {
            Explanation::praise(line)
        };
        Verdict {
            mv,
            best: best.mv(),
            worth: played.worth,
            best_worth: best.worth,
            label,
            explanation,
        }
    }

    /// As [`Coach::judge`], after a long look at the position, for a move that is asked about alone.
    pub fn examine(&mut self, game: &Game, mv: Move, host: &dyn Host) -> Verdict {
        self.search(game, LONG_LOOK, Limits::default(), host);
        self.judge(game, mv, host)
    }

    /// The best move and the given one. A move is doubted only after a second, deeper look.
    pub(super) fn weigh(
        &mut self,
        game: &Game,
        mv: Move,
        host: &dyn Host,
    ) -> (Appraisal, Appraisal) {
        assert!(game.position().is_legal(mv), "{mv:?} is illegal in {:?}", game.position());
        let (best, played) = self.compare(game, mv, 1, host);
        let is_doubtful = label::loss(best.worth, played.worth) >= DOUBTFUL_LOSS
            || Label::of_drop(best.worth, played.worth).is_criticism();
        if is_doubtful { self.compare(game, mv, SECOND_LOOK, host) } else { (best, played) }
    }

    fn compare(
        &mut self,
        game: &Game,
        mv: Move,
        effort: u64,
        host: &dyn Host,
    ) -> (Appraisal, Appraisal) {
        let best = self.search(game, effort, Limits::default(), host);
        let played = if best.mv() == mv {
            Appraisal { line: best.line.clone(), ..best }
        } else {
            self.search_among(game, vec![mv], &best, effort, host)
        };
        if played.line.score >= best.line.score {
            (Appraisal { line: played.line.clone(), ..played }, played)
        } else {
            (best, played)
        }
    }

    /// Whether every other move is a mistake.
    pub(super) fn is_only_good_move(
        &mut self,
        game: &Game,
        best: &Appraisal,
        host: &dyn Host,
    ) -> bool {
        let mut others = game.position().legal_moves().to_vec();
        others.retain(|&other| other != best.mv());
        !others.is_empty()
            && [1, SECOND_LOOK].into_iter().all(|effort| {
                let second = self.search_among(game, others.clone(), best, effort, host);
                Label::of_drop(best.worth, second.worth) >= Label::Mistake
            })
    }

    /// Scores compare fairly only at one depth, so this stops where the search of `best` did.
    fn search_among(
        &mut self,
        game: &Game,
        moves: Vec<Move>,
        best: &Appraisal,
        effort: u64,
        host: &dyn Host,
    ) -> Appraisal {
        self.search(game, effort, Limits::default().root_moves(moves).depth(best.line.depth), host)
    }

    fn search(&mut self, game: &Game, effort: u64, limits: Limits, host: &dyn Host) -> Appraisal {
        let limits = limits.soft_nodes(effort * self.nodes).nodes(OVERRUN * effort * self.nodes);
        let line = self.engine.search(game, &limits, host).line;
        Appraisal { worth: Worth::new(self.engine.model(), line.score), line }
    }

    /// The line to show. The hash table can cut a mating line short, so it is played to its end.
    fn shown(&mut self, game: &Game, appraisal: &Appraisal, host: &dyn Host) -> Play {
        let mut moves = appraisal.line.moves.clone();
        if let Worth::Mate(distance) = appraisal.worth {
            let mut end = game.clone();
            moves.iter().for_each(|&mv| end.play(mv));
            while end.ending().is_none() && moves.len() < 2 * distance.unsigned_abs() as usize {
                let mv = self.search(&end, 1, Limits::default(), host).mv();
                end.play(mv);
                moves.push(mv);
            }
        }
        Play::to_the_point(game, &moves)
    }
}

fn is_theory(position: &Position, mv: Move) -> bool {
    StandardBook.moves(position).iter().any(|&(known, _)| known == mv)
        || Opening::of(&position.after(mv)).is_some()
}
