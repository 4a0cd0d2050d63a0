//! Choosing, from all that is true of a line, the little that a caption says.

use gerenuk_chess::{Ending, Role};

use super::{
    fact::{Claim, Fact},
    play::Play,
    quiet, tactics,
};

/// A tactic more than this many plies off is not the reason for a move.
const FURTHEST_TACTIC: usize = 4;
/// A pawn that falls later than this many plies is an accident of the line.
const FURTHEST_PAWN: usize = 4;

/// How much a story has to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    Quiet,
    Points(i32),
    Mate,
}

/// What one side achieves in a line, from one of its moves on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Story {
    /// The ply at which it begins.
    pub first: usize,
    pub claims: Vec<Claim>,
    pub weight: Weight,
}

impl Story {
    pub fn of(play: &Play, first: usize) -> Self {
        let found = tactics::find(play, first);
        let (weight, claims) = (mate(&found).map(|claims| (Weight::Mate, claims)))
            .or_else(|| {
                Some((
                    Weight::Points(play.gain(first) - play.debt(first)),
                    win(play, first, &found)?,
                ))
            })
            .unwrap_or_else(|| (Weight::Quiet, quiet_point(play, first, &found)));
        Self { first, claims, weight }
    }

    /// Says nothing but which move it is about.
    pub fn bare(first: usize) -> Self {
        Self { first, claims: Vec::new(), weight: Weight::Quiet }
    }

    /// Whether a quiet story does something to the other side, and so can be why a move is bad.
    pub fn hurts(&self) -> bool {
        self.claims.iter().any(|claim| match claim.fact {
            Fact::Forks { .. } | Fact::Pins { .. } | Fact::Takes { .. } | Fact::Promotes { .. } => {
                true
            }
            Fact::Trades { benefit, .. } => benefit.is_some(),
            Fact::PassesPawn { is_new, .. } => is_new,
            Fact::Attacks { target, .. } => target.role != Role::Pawn,
            _ => false,
        })
    }

    /// Whether it is a move that any player would see the need for.
    pub fn is_urgent(&self) -> bool {
        self.claims
            .iter()
            .any(|claim| matches!(claim.fact, Fact::Recaptures { .. } | Fact::StopsMate { .. }))
    }
}

fn last_where(found: &[Claim], is_wanted: impl Fn(&Claim) -> bool) -> Option<Claim> {
    found.iter().rfind(|claim| is_wanted(claim)).cloned()
}

fn mate(found: &[Claim]) -> Option<Vec<Claim>> {
    let mate = last_where(found, |claim| {
        matches!(claim.fact, Fact::Mates { .. } | Fact::MatesOnBackRank { .. })
    })?;
    let is_means = |claim: &&Claim| match claim.fact {
        Fact::Sacrifices { .. } => true,
        Fact::Uncovers { .. } | Fact::Promotes { .. } => claim.ply < 2,
        _ => false,
    };
    Some(found.iter().find(is_means).cloned().into_iter().chain([mate]).collect())
}

fn win(play: &Play, first: usize, found: &[Claim]) -> Option<Vec<Claim>> {
    let gain = play.gain(first) - play.debt(first);
    let is_near = |claim: &&Claim| claim.ply <= first + FURTHEST_TACTIC;
    let tactic = found.iter().filter(is_near).find(|claim| tactics::pays(play, claim)).cloned();
    let survives = |claim: &Claim| match claim.fact {
        Fact::Promotes { to } => gain >= to.points() / 2 && play.falls(claim.ply, to).is_none(),
        _ => false,
    };
    let is_ahead_by = |ply: usize| play.gain_until(first, ply) > play.debt(first);
    let is_soon = is_ahead_by(play.moves.len().min(first + FURTHEST_PAWN));
    let spoils = play.spoils(first).filter(|_| gain > 1 || is_soon);
    let outcome = last_where(found, survives).or(spoils.map(|spoils| spoils.at(first)))?;
    let is_opening_sacrifice =
        |claim: &Claim| claim.ply == first && matches!(claim.fact, Fact::Sacrifices { .. });
    let means = tactic.or_else(|| last_where(found, is_opening_sacrifice));
    Some(means.into_iter().chain([outcome]).collect())
}

fn quiet_point(play: &Play, first: usize, found: &[Claim]) -> Vec<Claim> {
    if let Some(by) = play.ending.filter(|&ending| ending != Ending::Checkmate) {
        return vec![Fact::Draws { by }.at(play.moves.len() - 1)];
    }
    let is_plain_to_see = |claim: &Claim| match claim.fact {
        Fact::Sacrifices { victim } => victim == play.moved(first) && play.gain(first) < 0,
        Fact::Promotes { .. } | Fact::Forks { .. } => true,
        Fact::Pins { by, .. } => by == play.moved(first),
        _ => false,
    };
    match last_where(found, |claim| claim.ply == first && is_plain_to_see(claim)) {
        Some(tactic) => vec![tactic],
        None => {
            let mut ideas = quiet::find(play, first);
            // Only an attack adds enough to be worth a longer sentence.
            let mut rank = 0..;
            ideas
                .retain(|idea| rank.next() == Some(0) || matches!(idea.fact, Fact::Attacks { .. }));
            ideas
        }
    }
}
