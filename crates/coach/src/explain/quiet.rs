//! What a move does when it wins nothing. A positional idea counts only if the line bears it out,
//! and the classical evaluation agrees.

use gerenuk_chess::{Bitboard, Move, Position, Role, Square};
use gerenuk_eval::classical::Weights;

use super::{
    fact::{Benefit, Claim, Fact, Rescue},
    play::{Play, Prelude},
    tactics::enemy_king,
};
use crate::material::{self, Man};

const CENTRE: Bitboard = Bitboard(0x0000_0018_1800_0000);
/// Trades help the side that is this many points ahead.
const CLEAR_LEAD: i32 = 2;
/// A piece is better placed if it attacks this many more squares.
const MORE_SQUARES: u32 = 3;
/// With no more pieces than this on the board, a king can come out.
const FEW_OFFICERS: u32 = 4;

/// What the move at `ply` does, the most telling first.
pub fn find(play: &Play, ply: usize) -> Vec<Claim> {
    let step =
        Step { play, ply, mv: play.moves[ply], before: play.before(ply), after: play.after(ply) };
    let finders = [
        Step::capture,
        Step::stops_mate,
        Step::castles,
        Step::saves,
        Step::develops,
        Step::passes_pawn,
        Step::checks,
        Step::attacks,
        Step::takes_file,
        Step::occupies_centre,
        Step::leaves_check,
        Step::centralises_king,
        Step::activates,
        Step::frees_bishop,
    ];
    finders.into_iter().filter_map(|find| Some(find(&step)?.at(ply))).collect()
}

struct Step<'a> {
    play: &'a Play,
    ply: usize,
    mv: Move,
    before: &'a Position,
    after: &'a Position,
}

impl Step<'_> {
    /// The man that moved, unless the move is a capture, a promotion or castling, or it is then taken.
    fn placed(&self, roles: &[Role]) -> Option<Man> {
        let man = self.play.moved(self.ply);
        let is_taken = self.play.victim(self.ply + 1).is_some_and(|victim| victim == man);
        (self.mv.is_quiet() && !self.mv.is_castling() && !is_taken && roles.contains(&man.role))
            .then_some(man)
    }

    /// Whether the move adds to the mover's lead under a topic of the classical evaluation.
    fn improves(&self, topic: &str) -> bool {
        let lead = |position: &Position| {
            let topics = Weights::built_in().explain(position);
            let (_, lead) =
                topics.into_iter().find(|found| found.0 == topic).expect("a known topic");
            self.before.turn().sign() * lead.value()
        };
        // Both are seen with the other side to move, so that having the move does not count.
        self.before.in_check() || lead(self.after) > lead(&self.before.after_pass())
    }

    fn capture(&self) -> Option<Fact> {
        let (victim, by) = (self.play.victim(self.ply)?, self.play.moved(self.ply));
        if matches!(self.play.prelude(self.ply), Prelude::Took(man) if man.square == victim.square)
        {
            return Some(Fact::Recaptures { victim });
        }
        let is_even = self.play.victim(self.ply + 1) == Some(by) && by.points() == victim.points();
        Some(if is_even {
            Fact::Trades { victim, by, benefit: self.benefit(victim, by) }
        } else {
            Fact::Takes { victim }
        })
    }

    fn benefit(&self, victim: Man, by: Man) -> Option<Benefit> {
        let (us, settled) = (self.before.turn(), self.play.after(self.ply + 1));
        let bishops = |color| self.before.pieces(color, Role::Bishop).count();
        let file = Bitboard::file(by.square.file());
        let lead = material::lead(settled, us).min(material::lead(self.play.end(), us));
        if victim.role == Role::Pawn {
            None
        } else if lead >= CLEAR_LEAD {
            Some(Benefit::Lead)
        } else if self.play.moved(self.ply + 1).role == Role::Pawn
            && (settled.pieces(!us, Role::Pawn) & file).several()
        {
            Some(Benefit::DoubledPawns)
        } else {
            let takes_one_of_two =
                (victim.role, by.role) == (Role::Bishop, Role::Knight) && bishops(!us) == 2;
            takes_one_of_two.then_some(Benefit::BishopPair)
        }
    }

    /// The position had the mover passed. A check only puts a threat off, so it meets none.
    fn had_passed(&self) -> Option<Position> {
        (!self.before.in_check() && !self.after.in_check()).then(|| self.before.after_pass())
    }

    fn stops_mate(&self) -> Option<Fact> {
        let mate_in_one = |position: &Position| {
            position.legal_moves().into_iter().find(|&mv| position.after(mv).is_checkmate())
        };
        let threat = mate_in_one(&self.had_passed()?).filter(|mv| !mv.is_castling())?;
        mate_in_one(self.after).is_none().then_some(Fact::StopsMate { on: threat.to() })
    }

    fn saves(&self) -> Option<Fact> {
        let passed = self.had_passed()?;
        let threatened = material::victim(&passed, material::best_exchange(&passed)?.0)?;
        let is_safe = material::loose_points(self.after) == 0 && self.play.gain(self.ply) >= 0;
        let by = match self.play.moved(self.ply).attacks(self.after).contains(threatened.square) {
            _ if self.after.piece_at(threatened.square) != passed.piece_at(threatened.square) => {
                Rescue::Flight
            }
            true => Rescue::Defence,
            false => Rescue::Other,
        };
        (is_safe && !self.mv.is_capture()).then_some(Fact::Saves { threatened, by })
    }

    fn castles(&self) -> Option<Fact> {
        let king = Man { role: Role::King, square: self.mv.castled_squares().0 };
        self.mv.is_castling().then(|| Fact::Castles { king, rook: self.play.moved(self.ply) })
    }

    fn develops(&self) -> Option<Fact> {
        let man = self.placed(&[Role::Knight, Role::Bishop])?;
        let home = Bitboard::rank(self.before.turn(), 0);
        let leaves_home = home.contains(self.mv.from()) && material::officer_count(self.before) > 8;
        (leaves_home && (self.improves("Development") || self.improves("Mobility")))
            .then_some(Fact::Develops { man })
    }

    fn passes_pawn(&self) -> Option<Fact> {
        let (pawn, us) = (self.placed(&[Role::Pawn])?, self.before.turn());
        let is_new = !material::is_passed(self.before, us, self.mv.from());
        (material::is_passed(self.after, us, pawn.square)
            && self.after.en_passant().is_none()
            && self.improves("Passed pawns"))
        .then_some(Fact::PassesPawn { pawn, is_new })
    }

    fn checks(&self) -> Option<Fact> {
        let king = enemy_king(self.after);
        Some(Fact::Checks { by: Man::all(self.after, king.attackers(self.after)).next()?, king })
    }

    fn attacks(&self) -> Option<Fact> {
        let by = self.placed(&Role::ALL).filter(|man| !man.is_exposed(self.after))?;
        let attacked_before = Man::at(self.before, self.mv.from())?.attacks(self.before);
        let is_new_prey = |target: &Man| {
            target.role != Role::King
                && !attacked_before.contains(target.square)
                && (target.is_prey_to(by, self.after) || by.role == Role::Pawn)
        };
        let target = by.targets(self.after).filter(is_new_prey).max_by_key(|man| man.points())?;
        Some(Fact::Attacks { by, target })
    }

    fn takes_file(&self) -> Option<Fact> {
        let rook = self.placed(&[Role::Rook])?;
        let pawns = Bitboard::file(rook.square.file()) & self.after.role(Role::Pawn);
        ((pawns & self.after.side(self.before.turn())).is_empty()
            && self.mv.from().file() != rook.square.file()
            && material::officer_count(self.before) > 2
            && self.improves("Rook files"))
        .then_some(Fact::TakesFile { rook, is_fully_open: pawns.is_empty() })
    }

    fn occupies_centre(&self) -> Option<Fact> {
        let pawn = self.play.moved(self.ply);
        let enters = CENTRE.contains(pawn.square) && !CENTRE.contains(self.mv.from());
        (pawn.role == Role::Pawn && enters && self.mv.is_quiet())
            .then_some(Fact::OccupiesCentre { pawn })
    }

    fn leaves_check(&self) -> Option<Fact> {
        (self.before.in_check() && !self.mv.is_capture()).then_some(Fact::LeavesCheck)
    }

    fn centralises_king(&self) -> Option<Fact> {
        let king = self.placed(&[Role::King])?;
        let steps = |from: Square| CENTRE.into_iter().map(|square| square.distance(from)).min();
        (material::officer_count(self.before) <= FEW_OFFICERS
            && steps(king.square) < steps(self.mv.from()))
        .then_some(Fact::CentralisesKing { king })
    }

    fn activates(&self) -> Option<Fact> {
        let man = self.placed(&[Role::Knight, Role::Bishop, Role::Rook, Role::Queen])?;
        let old = self.reach(self.before, Man::at(self.before, self.mv.from())?);
        (self.reach(self.after, man) >= old + MORE_SQUARES && self.improves("Mobility"))
            .then_some(Fact::Activates { man })
    }

    fn frees_bishop(&self) -> Option<Fact> {
        self.placed(&[Role::Pawn])?;
        let mut bishops = Man::all(self.after, self.after.pieces(self.before.turn(), Role::Bishop));
        let is_freed =
            |&man: &Man| self.reach(self.before, man) == 0 && self.reach(self.after, man) > 1;
        bishops
            .find(is_freed)
            .filter(|_| self.improves("Mobility"))
            .map(|bishop| Fact::Frees { bishop })
    }

    /// The squares that one of the mover's men could go to.
    fn reach(&self, position: &Position, man: Man) -> u32 {
        (man.attacks(position) & !position.side(self.before.turn())).count()
    }
}
