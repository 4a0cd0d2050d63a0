//! A line of play with all its positions, and the material that changes hands in it.

use gerenuk_chess::{Bitboard, Ending, Game, Move, Position, Role};

use super::fact::Fact;
use crate::material::{self, Man, points};

/// A line has shown its point once this many plies have passed with no capture, promotion or check.
const CALM_PLIES: usize = 4;
/// A person does not follow a line much further, unless it mates.
const LONGEST_LINE: usize = 12;

/// What the move before a line took.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prelude {
    Nothing,
    Took(Man),
    /// There is only a FEN, and its clock does not rule out a capture.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Play {
    pub moves: Vec<Move>,
    /// One more than there are moves.
    positions: Vec<Position>,
    prelude: Prelude,
    pub ending: Option<Ending>,
}

impl Play {
    pub fn new(game: &Game, moves: &[Move]) -> Self {
        let mut earlier = game.clone();
        let prelude = match earlier.take_back() {
            Some(mv) => {
                material::victim(earlier.position(), mv).map_or(Prelude::Nothing, Prelude::Took)
            }
            None if game.position().halfmove_clock() > 0 => Prelude::Nothing,
            None => Prelude::Unknown,
        };
        let (mut game, mut positions) = (game.clone(), vec![game.position().clone()]);
        for &mv in moves {
            game.play(mv);
            positions.push(game.position().clone());
        }
        Self { moves: moves.into(), positions, prelude, ending: game.ending() }
    }

    /// An engine's line, cut where its point is made, and never in the middle of an exchange.
    pub fn to_the_point(game: &Game, moves: &[Move]) -> Self {
        let whole = Self::new(game, moves);
        if whole.ending == Some(Ending::Checkmate) {
            return whole;
        }
        let mut calm = 0;
        let mut is_wanted = |ply: &usize| {
            let is_forcing = whole.before(*ply).in_check() || whole.after(*ply).in_check();
            let was_calm = calm >= CALM_PLIES;
            calm = if moves[*ply].is_quiet() { calm + usize::from(!is_forcing) } else { 0 };
            !was_calm
        };
        let wanted = (0..moves.len().min(LONGEST_LINE)).take_while(&mut is_wanted).count();
        let is_at_rest = |&length: &usize| match moves.get(length) {
            Some(next) => next.is_quiet() && !whole.before(length).in_check(),
            None => material::loose_points(whole.end()) == 0,
        };
        let length = (wanted..=moves.len()).chain((1..wanted).rev()).find(is_at_rest);
        let length = length.unwrap_or(moves.len());
        // Once a piece is won, the odd pawn that falls later is beside the point.
        let gain = |length| whole.gain_until(0, length);
        let is_as_good = |earlier: &usize| {
            gain(*earlier).abs() > 1 && (gain(*earlier) - gain(length)).abs() <= 1
        };
        let rests = (2..length).rev().filter(is_at_rest);
        Self::new(game, &moves[..rests.take_while(is_as_good).last().unwrap_or(length)])
    }

    pub fn before(&self, ply: usize) -> &Position {
        &self.positions[ply]
    }

    pub fn after(&self, ply: usize) -> &Position {
        &self.positions[ply + 1]
    }

    pub fn end(&self) -> &Position {
        self.before(self.moves.len())
    }

    /// That ply, and the same side's later ones.
    pub fn turns_from(&self, ply: usize) -> impl Iterator<Item = usize> + use<> {
        (ply..self.moves.len()).step_by(2)
    }

    pub fn moved(&self, ply: usize) -> Man {
        material::moved(self.after(ply), self.moves[ply])
    }

    /// `None` also past the end.
    pub fn victim(&self, ply: usize) -> Option<Man> {
        material::victim(self.positions.get(ply)?, *self.moves.get(ply)?)
    }

    pub fn prelude(&self, ply: usize) -> Prelude {
        match ply {
            0 => self.prelude,
            _ => self.victim(ply - 1).map_or(Prelude::Nothing, Prelude::Took),
        }
    }

    /// What the move before took, in points.
    pub fn debt(&self, ply: usize) -> i32 {
        if let Prelude::Took(man) = self.prelude(ply) { man.points() } else { 0 }
    }

    /// The ply at which the side of `ply` takes the man that stands at `man` after it.
    pub fn falls(&self, ply: usize, man: Man) -> Option<usize> {
        let mut square = man.square;
        (ply + 1..self.moves.len()).find(|&later| {
            let mv = self.moves[later];
            if mv.from() == square {
                square = mv.to();
                return false;
            }
            self.victim(later).is_some_and(|victim| victim.square == square)
        })
    }

    /// The points that the side of `ply` gains from there on, less what hangs at the end.
    pub fn gain(&self, ply: usize) -> i32 {
        self.gain_until(ply, self.moves.len()) - self.risk(ply)
    }

    /// The points that the side of `ply` gains from there until `end` plies are made.
    pub fn gain_until(&self, ply: usize, end: usize) -> i32 {
        let side = self.before(ply).turn();
        material::lead(self.before(end), side) - material::lead(self.before(ply), side)
    }

    /// What the other side can still take back when the line ends.
    fn risk(&self, ply: usize) -> i32 {
        let is_their_turn = self.end().turn() != self.before(ply).turn();
        if is_their_turn { material::loose_points(self.end()) } else { 0 }
    }

    /// The men that the side of `ply` wins from there on, if it comes out ahead.
    pub fn spoils(&self, ply: usize) -> Option<Fact> {
        let (mut taken, mut given) = (Vec::new(), Vec::new());
        if let Prelude::Took(man) = self.prelude(ply) {
            given.push(man.role);
        }
        // A queen that is made and then lost has cost only a pawn.
        let mut promoted = Bitboard::EMPTY;
        for (later, &mv) in self.moves.iter().enumerate().skip(ply) {
            if let Some(victim) = self.victim(later) {
                let role = if promoted.contains(victim.square) { Role::Pawn } else { victim.role };
                if (later - ply).is_multiple_of(2) { &mut taken } else { &mut given }.push(role);
            }
            let is_promoted = mv.promotion().is_some() || promoted.contains(mv.from());
            promoted &= !(mv.from().bit() | mv.to().bit());
            promoted |= if is_promoted { mv.to().bit() } else { Bitboard::EMPTY };
        }
        let total = |roles: &[Role]| roles.iter().map(|&role| points(role)).sum::<i32>();
        let is_ahead = total(&taken) > total(&given) && self.gain(ply) > self.debt(ply);
        // With a capture still to come, the lists would name the wrong men.
        if !is_ahead || self.is_unfinished(ply) || self.may_only_take_back(ply, self.gain(ply)) {
            return None;
        }
        cancel(&mut taken, &mut given);
        Some(Fact::Wins { taken, given })
    }

    fn is_unfinished(&self, ply: usize) -> bool {
        self.risk(ply) > 0
            && self.moves.last().is_some_and(|&last| {
                let before = self.before(self.moves.len() - 1);
                last.is_capture() && material::exchange(before, last) < self.debt(self.moves.len())
            })
    }

    /// With no history, a capture that at most levels the material is probably a recapture.
    pub fn may_only_take_back(&self, ply: usize, gain: i32) -> bool {
        let lead = material::lead(self.before(ply), self.before(ply).turn());
        self.prelude(ply) == Prelude::Unknown
            && self.moves[ply].is_capture()
            && 2 * lead + gain < 0
            && lead + gain <= 1
    }
}

/// Strikes out men that were traded evenly, like for like first, and puts the greatest first.
fn cancel(taken: &mut Vec<Role>, given: &mut Vec<Role>) {
    let matchers: [fn(Role, Role) -> bool; 2] = [|a, b| a == b, |a, b| points(a) == points(b)];
    for is_match in matchers {
        given.retain(|&lost| {
            taken.iter().position(|&won| is_match(won, lost)).map(|at| taken.remove(at)).is_none()
        });
    }
    for roles in [taken, given] {
        roles.sort_by_key(|role| std::cmp::Reverse(role.index()));
    }
}
