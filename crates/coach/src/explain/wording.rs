//! All the English of the captions. A translation replaces this file.

use gerenuk_chess::{Ending, Role, Square};

use super::{
    Motif, Stance,
    fact::{Benefit, Claim, Fact, Rescue},
    play::Play,
    story::Story,
};
use crate::material::Man;

pub(super) fn caption(stance: Stance, story: &Story, play: &Play) -> String {
    let teller = Teller { story, play };
    let lead = || play.before(story.first).san(play.moves[story.first]);
    let sentence = match (stance, &story.claims[..]) {
        (Stance::Allows, [Claim { fact: Fact::Draws { by }, .. }]) => {
            format!("allows {}", draw(*by))
        }
        (Stance::Endures, [.., mate]) => format!("cannot stop mate in {}", teller.moves_to(mate)),
        (Stance::Misses, []) => format!("misses the stronger {}", lead()),
        (Stance::Misses, _) => format!("misses {}, which {}", lead(), teller.deeds()),
        (Stance::Allows, [_, ..]) => format!("allows {}, which {}", lead(), teller.deeds()),
        (_, []) => "improves the position".into(),
        (Stance::Does, _) => teller.deeds(),
    };
    format!("{}{}.", sentence[..1].to_uppercase(), &sentence[1..])
}

pub fn try_again(refutation: Option<String>) -> String {
    format!("{} Try again.", refutation.unwrap_or("There is a stronger move.".into()))
}

struct Teller<'a> {
    story: &'a Story,
    play: &'a Play,
}

impl Teller<'_> {
    fn deeds(&self) -> String {
        match &self.story.claims[..] {
            [
                Claim { fact: Fact::TakesUndefended { victim }, .. },
                Claim { fact: Fact::Wins { taken, given }, .. },
            ] if *taken == [victim.role] && given.is_empty() => {
                format!("wins the undefended {} on {}", name(victim.role), victim.square)
            }
            claims => {
                claims.iter().map(|claim| self.deed(claim)).collect::<Vec<_>>().join(", and ")
            }
        }
    }

    fn moves_to(&self, claim: &Claim) -> usize {
        (claim.ply - self.story.first) / 2 + 1
    }

    /// A later move's deed is told through that move: "sets up Nc7+, forking…".
    fn deed(&self, claim: &Claim) -> String {
        let is_now = claim.ply <= self.story.first;
        let later = || self.play.before(claim.ply).san(self.play.moves[claim.ply]);
        let act = |does: &str, doing: &str, object: String| {
            if is_now {
                format!("{does} {object}")
            } else {
                format!("sets up {}, {doing} {object}", later())
            }
        };
        let mate = |kind: &str| {
            format!("leads to {kind}mate in {} with {}", self.moves_to(claim), later())
        };
        match &claim.fact {
            Fact::Mates { .. } if is_now => "gives checkmate".into(),
            Fact::Mates { .. } => mate(""),
            Fact::MatesOnBackRank { .. } if is_now => "mates on the back rank".into(),
            Fact::MatesOnBackRank { .. } => mate("a back-rank "),
            Fact::Forks { targets, .. } => {
                act("forks", "forking", list(targets.iter().map(|&man| the(man))))
            }
            Fact::Pins { by, pinned, .. } if *by == self.play.moved(claim.ply) => {
                act("pins", "pinning", format!("{} to the king", the(*pinned)))
            }
            Fact::Pins { pinned, .. } => {
                act("uses", "using", format!("the pin on {}", the(*pinned)))
            }
            Fact::Skewers { front, behind, .. } => {
                act("skewers", "skewering", format!("{} and {}", the(*front), the(*behind)))
            }
            Fact::Uncovers { by, target } if target.role == Role::King => {
                act("gives", "giving", format!("a discovered check from {}", the(*by)))
            }
            Fact::Uncovers { target, .. } => {
                act("opens", "opening", format!("a discovered attack on {}", the(*target)))
            }
            Fact::TakesUndefended { victim } => {
                format!("takes the undefended {} on {}", name(victim.role), victim.square)
            }
            Fact::Traps { victim } => act("traps", "trapping", the(*victim)),
            Fact::Promotes { to } if is_now => format!("promotes to a {}", name(to.role)),
            Fact::Promotes { to } => format!("goes on to promote on {}", to.square),
            Fact::Sacrifices { victim } => act("sacrifices", "sacrificing", the(*victim)),
            Fact::Wins { taken, given } => self.winnings(taken, given),
            Fact::Draws { by } if is_now => format!("makes it {}", draw(*by)),
            Fact::Draws { by } => format!("leads to {}", draw(*by)),
            quiet => Self::quiet_deed(quiet),
        }
    }

    fn quiet_deed(fact: &Fact) -> String {
        match *fact {
            Fact::Recaptures { victim } => format!("recaptures on {}", victim.square),
            Fact::Takes { victim } => format!("takes {}", the(victim)),
            Fact::Trades { victim, by, benefit } => trade(victim, by, benefit),
            Fact::Saves { threatened, by: Rescue::Flight } => {
                format!("moves the attacked {} to safety", name(threatened.role))
            }
            Fact::Saves { threatened, by: Rescue::Defence } => {
                format!("defends {}", the(threatened))
            }
            Fact::Frees { bishop } => format!("opens a diagonal for {}", the(bishop)),
            Fact::Saves { threatened, .. } => format!("meets the threat to {}", the(threatened)),
            Fact::StopsMate { on } => format!("stops the threat of mate on {on}"),
            Fact::Castles { king, rook } => {
                let wing = if king.square.file() > rook.square.file() { "king" } else { "queen" };
                format!("castles {wing}side, and brings the rook to {}", rook.square)
            }
            Fact::Develops { man } => format!("develops the {} to {}", name(man.role), man.square),
            Fact::PassesPawn { pawn, is_new: true } => {
                format!("makes a passed pawn on {}", pawn.square)
            }
            Fact::PassesPawn { pawn, .. } => format!("pushes the passed pawn to {}", pawn.square),
            Fact::TakesFile { rook, is_fully_open } => {
                let half = if is_fully_open { "" } else { "half-" };
                format!("puts the rook on the {half}open {}-file", file(rook.square))
            }
            Fact::Attacks { target, .. } => format!("attacks {}", the(target)),
            Fact::OccupiesCentre { pawn } => {
                format!("claims the centre with a pawn on {}", pawn.square)
            }
            Fact::CentralisesKing { .. } => "brings the king towards the centre".into(),
            Fact::Activates { man } => {
                format!("gives the {} more scope on {}", name(man.role), man.square)
            }
            Fact::Checks { by, .. } => format!("gives check with {}", the(by)),
            Fact::LeavesCheck => "gets out of check".into(),
            Fact::IsOnlyMove => "plays the only legal move".into(),
            _ => unreachable!("{fact:?} is worded as a tactic"),
        }
    }

    fn winnings(&self, taken: &[Role], given: &[Role]) -> String {
        let (first, claims) = (self.story.first, &self.story.claims);
        // A man that the sentence has named already, and that the line goes on to take.
        let is_named = |role: Role| {
            claims.iter().any(|claim| {
                let is_lost =
                    |man: &Man| man.role == role && self.play.falls(claim.ply, *man).is_some();
                let mut targets =
                    claim.fact.men().into_iter().skip(usize::from(claim.fact.men().len() > 1));
                !matches!(claim.fact, Fact::Sacrifices { .. }) && targets.any(|man| is_lost(&man))
            })
        };
        let prize = match (taken, self.play.victim(first)) {
            (&[role], _) if is_named(role) => format!("the {}", name(role)),
            (&[role], Some(victim)) if victim.role == role && claims.len() == 1 => the(victim),
            _ => some(taken),
        };
        if given.is_empty() {
            format!("wins {prize}")
        } else {
            format!("wins {prize} for {}", some(given))
        }
    }
}

fn trade(victim: Man, by: Man, benefit: Option<Benefit>) -> String {
    let swap = if victim.role == by.role {
        format!("trades {}s on {}", name(by.role), victim.square)
    } else {
        format!("trades the {} for {}", name(by.role), the(victim))
    };
    match benefit {
        None => swap,
        Some(Benefit::Lead) => format!("{swap} while ahead in material"),
        Some(Benefit::DoubledPawns) => {
            format!("{swap}, and doubles the pawns on the {}-file", file(by.square))
        }
        Some(Benefit::BishopPair) => format!("{swap}, and breaks up the bishop pair"),
    }
}

fn draw(by: Ending) -> String {
    format!("a draw by {by}")
}

pub fn name(role: Role) -> &'static str {
    ["pawn", "knight", "bishop", "rook", "queen", "king"][role.index()]
}

fn file(square: Square) -> char {
    char::from(b'a' + square.file())
}

fn the(man: Man) -> String {
    match man.role {
        Role::King => "the king".into(),
        role => format!("the {} on {}", name(role), man.square),
    }
}

/// "a rook and two pawns", from roles that are sorted.
fn some(roles: &[Role]) -> String {
    const NUMBERS: [&str; 7] = ["two", "three", "four", "five", "six", "seven", "eight"];
    list(roles.chunk_by(PartialEq::eq).map(|alike| match alike {
        [Role::Queen] => "the queen".into(),
        [role] => format!("a {}", name(*role)),
        _ => format!("{} {}s", NUMBERS.get(alike.len() - 2).unwrap_or(&"many"), name(alike[0])),
    }))
}

fn list(items: impl Iterator<Item = String>) -> String {
    match &items.collect::<Vec<_>>()[..] {
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        few => few.concat(),
    }
}

impl Motif {
    /// Its name in English, such as "Back-rank mate".
    pub fn title(self) -> &'static str {
        match self {
            Self::Mate => "Mate",
            Self::BackRankMate => "Back-rank mate",
            Self::Fork => "Fork",
            Self::Pin => "Pin",
            Self::Skewer => "Skewer",
            Self::DiscoveredAttack => "Discovered attack",
            Self::HangingPiece => "Hanging piece",
            Self::TrappedPiece => "Trapped piece",
            Self::Promotion => "Promotion",
            Self::Sacrifice => "Sacrifice",
            Self::Development => "Development",
            Self::Castling => "Castling",
            Self::PassedPawn => "Passed pawn",
            Self::OpenFile => "Open file",
            Self::GoodTrade => "Good trade",
            Self::MeetingThreat => "Meeting a threat",
        }
    }
}
