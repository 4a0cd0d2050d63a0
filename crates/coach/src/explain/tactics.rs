//! Finding tactics in a line of play. Each finder looks at one move.

use gerenuk_chess::{Bitboard, Ending, Position, Role, attacks};

use super::{
    fact::{Claim, Fact},
    play::Play,
};
use crate::material::{self, Man, between};

/// The least loss of points that is a sacrifice, and not just a gambit.
const SACRIFICE_POINTS: i32 = 2;

/// The tactics of the side that moves at `first`, from there on.
pub fn find(play: &Play, first: usize) -> Vec<Claim> {
    let finders = [fork, skewer, discovery, trap, pin, promotion, mate, back_rank_mate];
    let of_ply = |ply| finders.into_iter().filter_map(move |find| Some(find(play, ply)?.at(ply)));
    let openers = [hanging_piece(play, first), sacrifice(play, first)].into_iter().flatten();
    openers.chain(play.turns_from(first).flat_map(of_ply)).collect()
}

/// Whether the line goes on to profit by a tactic, so that a caption may give it as the reason.
pub fn pays(play: &Play, claim: &Claim) -> bool {
    let falls = |man| play.falls(claim.ply, man).is_some();
    match claim.fact {
        Fact::Forks { ref targets, .. } => targets.iter().copied().any(falls),
        Fact::Pins { pinned, .. } => {
            let is_shielded =
                pinned.attacks(play.after(claim.ply)).contains(play.moved(claim.ply).square);
            falls(pinned) || is_shielded && play.falls(claim.ply, play.moved(claim.ply)).is_none()
        }
        Fact::Skewers { .. }
        | Fact::Uncovers { .. }
        | Fact::Traps { .. }
        | Fact::TakesUndefended { .. } => true,
        _ => false,
    }
}

pub fn enemy_king(after: &Position) -> Man {
    Man { role: Role::King, square: after.king(after.turn()) }
}

fn mate(play: &Play, ply: usize) -> Option<Fact> {
    if ply + 1 < play.moves.len() || play.ending != Some(Ending::Checkmate) {
        return None;
    }
    let (end, king) = (play.end(), enemy_king(play.end()));
    Some(Fact::Mates { by: Man::all(end, king.attackers(end)).next()?, king })
}

/// A mate along the king's first rank, where nothing but its own men keeps it from stepping up.
fn back_rank_mate(play: &Play, ply: usize) -> Option<Fact> {
    let Fact::Mates { king, .. } = mate(play, ply)? else { return None };
    let (end, loser) = (play.end(), play.end().turn());
    let (home, exits) =
        (Bitboard::rank(loser, 0), attacks::king(king.square) & Bitboard::rank(loser, 1));
    let by = Man::all(end, king.attackers(end) & home).next()?;
    let is_walled_in = exits.into_iter().all(|exit| {
        end.side(loser).contains(exit)
            && (end.attackers(exit, end.occupied()) & end.side(!loser)).is_empty()
    });
    (home.contains(king.square) && is_walled_in).then_some(Fact::MatesOnBackRank { by, king })
}

/// A man that is itself safe attacks two pieces, each of which it would pay to take.
fn fork(play: &Play, ply: usize) -> Option<Fact> {
    let (after, by) = (play.after(ply), play.moved(ply));
    let is_prey = |target: &Man| {
        let strikes_back = target.attacks(after).contains(by.square);
        target.role != Role::Pawn
            && (target.points() > by.points() || !target.is_defended(after) && !strikes_back)
    };
    let mut targets: Vec<_> = by.targets(after).filter(is_prey).collect();
    targets.sort_by_key(|target| -target.points());
    let is_followed_up =
        ply + 2 < play.moves.len() || play.moves.len() <= 2 && play.ending.is_none();
    (targets.len() > 1 && by.role != Role::King && is_followed_up && !by.is_exposed(after))
        .then_some(Fact::Forks { by, targets })
}

/// A greater piece steps off a slider's line, and the slider takes what stood behind it.
fn skewer(play: &Play, ply: usize) -> Option<Fact> {
    let after = play.after(ply);
    let (behind, retreat, strike) =
        (play.victim(ply + 2)?, play.moves[ply + 1], play.moves[ply + 2]);
    let (by, front) = (Man::at(after, strike.from())?, Man::at(after, retreat.from())?);
    let is_lined_up = between(by.square, behind.square) & after.occupied() == front.square.bit();
    (is_lined_up
        && retreat.to() != behind.square
        && Man::at(after, behind.square) == Some(behind)
        && front.points() > behind.points()
        && behind.is_exposed(play.before(ply + 2))
        && !play.after(ply + 2).is_checkmate())
    .then_some(Fact::Skewers { by, front, behind })
}

/// A move opens a slider's line to the king, or to a man that the slider takes next.
fn discovery(play: &Play, ply: usize) -> Option<Fact> {
    let (after, mv) = (play.after(ply), play.moves[ply]);
    let uncovers = |by: Man, target: Man| {
        let is_opened = between(by.square, target.square).contains(mv.from())
            && by.attacks(after).contains(target.square);
        (is_opened && by.square != mv.to() && !mv.is_castling())
            .then_some(Fact::Uncovers { by, target })
    };
    let king = enemy_king(after);
    Man::all(after, king.attackers(after)).find_map(|by| uncovers(by, king)).or_else(|| {
        let target = play.victim(ply + 2).filter(|&man| Man::at(after, man.square) == Some(man))?;
        let has_come_there = play.moves[ply + 1].to() == target.square;
        uncovers(Man::at(after, play.moves[ply + 2].from())?, target).filter(|_| !has_come_there)
    })
}

/// An attacked piece has no safe square and no fair trade, and is taken next.
fn trap(play: &Play, ply: usize) -> Option<Fact> {
    let (after, fallen, reply) = (play.after(ply), play.victim(ply + 2)?, play.moves[ply + 1]);
    let victim =
        Man::at(after, if reply.to() == fallen.square { reply.from() } else { fallen.square })?;
    let mut escapes = after.legal_moves().into_iter().filter(|mv| mv.from() == victim.square);
    let is_trapped = escapes.all(|escape| {
        let fled = after.after(escape);
        material::victim(after, escape).is_none_or(|man| man.points() < victim.points())
            && material::moved(&fled, escape).is_exposed(&fled)
    });
    (is_trapped
        && !matches!(victim.role, Role::Pawn | Role::King)
        && !after.in_check()
        && victim.is_exposed(after)
        && pins(after).all(|(_, pinned)| pinned != victim))
    .then_some(Fact::Traps { victim })
}

/// Each slider that pins a man of the side to move to its king, and that man.
fn pins(position: &Position) -> impl Iterator<Item = (Man, Man)> {
    let (king, side) = (position.king(position.turn()), position.turn());
    let aimed = position.attackers(king, Bitboard::EMPTY) & position.side(!side);
    Man::all(position, aimed).filter(|man| man.is_slider()).filter_map(move |by| {
        let shields = between(by.square, king) & position.occupied();
        let pinned = Man::all(position, shields & position.side(side)).next()?;
        (!shields.several()).then_some((by, pinned))
    })
}

/// A pin that matters: the pinned man cannot take what it attacks, or cannot run from the pinner.
fn pin(play: &Play, ply: usize) -> Option<Fact> {
    let (after, king) = (play.after(ply), enemy_king(play.after(ply)));
    let matters = |&(by, pinned): &(Man, Man)| {
        let line = between(by.square, king.square) | by.square.bit();
        let is_spared = |man: Man| !line.contains(man.square) && man.is_prey_to(pinned, after);
        let could_run = (pinned.attacks(after) & !line & !after.side(after.turn())).any();
        let is_loose = !pinned.is_defended(after) && !pinned.attacks(after).contains(by.square);
        pinned.targets(after).any(is_spared)
            || pinned.points() > by.points()
            || is_loose && could_run
    };
    pins(after).find(matters).map(|(by, pinned)| Fact::Pins { by, pinned, king })
}

fn promotion(play: &Play, ply: usize) -> Option<Fact> {
    play.moves[ply].promotion().map(|_| Fact::Promotes { to: play.moved(ply) })
}

/// The line begins by taking a piece for nothing, and does not hand it straight back.
fn hanging_piece(play: &Play, first: usize) -> Option<Claim> {
    let (victim, before) = (play.victim(first)?, play.before(first));
    let lead = |ply| material::lead(play.after(ply), before.turn());
    let is_kept = first + 2 >= play.moves.len() || lead(first + 2) >= lead(first);
    (victim.role != Role::Pawn
        && !victim.is_defended(before)
        && play.debt(first) < victim.points()
        && !play.may_only_take_back(first, victim.points())
        && is_kept)
        .then_some(Fact::TakesUndefended { victim }.at(first))
}

/// The mover is well down on where it began even after its own next move.
fn sacrifice(play: &Play, first: usize) -> Option<Claim> {
    let side = play.before(first).turn();
    let start = material::lead(play.before(first), side);
    let is_down = |&ply: &usize| material::lead(play.after(ply), side) <= start - SACRIFICE_POINTS;
    let deficit = play.turns_from(first + 2).find(is_down)?;
    if play.turns_from(first + 1).any(|ply| play.moves[ply].promotion().is_some()) {
        return None;
    }
    let losses = (first..deficit).step_by(2).filter_map(|ply| Some((ply, play.victim(ply + 1)?)));
    let net = |&(ply, lost): &(usize, Man)| lost.points() - play.victim(ply).map_or(0, Man::points);
    losses.max_by_key(net).map(|(ply, victim)| Fact::Sacrifices { victim }.at(ply))
}
