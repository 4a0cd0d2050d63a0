//! All that a caption can say, as data.

use std::fmt;

use gerenuk_chess::{Ending, Role, Square};

use crate::material::Man;

/// A kind of idea. It prints as its name, which for a tactic is that of Lichess's theme.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is the usual term")]
pub enum Motif {
    Mate,
    BackRankMate,
    Fork,
    Pin,
    Skewer,
    DiscoveredAttack,
    HangingPiece,
    TrappedPiece,
    Promotion,
    Sacrifice,
    Development,
    Castling,
    PassedPawn,
    OpenFile,
    GoodTrade,
    MeetingThreat,
}

impl fmt::Display for Motif {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let name = format!("{self:?}");
        out.pad(&(name[..1].to_lowercase() + &name[1..]))
    }
}

/// What one move of a line does. Men stand where they are just after it, and victims where they fell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fact {
    Mates {
        by: Man,
        king: Man,
    },
    MatesOnBackRank {
        by: Man,
        king: Man,
    },
    Forks {
        by: Man,
        targets: Vec<Man>,
    },
    /// A man cannot leave the line between `by` and its king. The pin may be older than the move.
    Pins {
        by: Man,
        pinned: Man,
        king: Man,
    },
    Skewers {
        by: Man,
        front: Man,
        behind: Man,
    },
    Uncovers {
        by: Man,
        target: Man,
    },
    TakesUndefended {
        victim: Man,
    },
    Traps {
        victim: Man,
    },
    Promotes {
        to: Man,
    },
    /// The reply takes this man, and the mover's next move does not make up for it.
    Sacrifices {
        victim: Man,
    },
    /// From this move to the end of the line, less what cancels out. `given` includes the victim
    /// of the move before, so that a recapture wins nothing.
    Wins {
        taken: Vec<Role>,
        given: Vec<Role>,
    },
    Draws {
        by: Ending,
    },
    /// It takes on the square where the move before took.
    Recaptures {
        victim: Man,
    },
    Takes {
        victim: Man,
    },
    /// The reply takes back a man of the same worth.
    Trades {
        victim: Man,
        by: Man,
        benefit: Option<Benefit>,
    },
    /// Had the mover passed, this man would have been lost. Now nothing can be won by an exchange.
    Saves {
        threatened: Man,
        by: Rescue,
    },
    /// Had the mover passed, there would have been a mate on that square. Now there is none in one.
    StopsMate {
        on: Square,
    },
    Castles {
        king: Man,
        rook: Man,
    },
    Develops {
        man: Man,
    },
    PassesPawn {
        pawn: Man,
        is_new: bool,
    },
    TakesFile {
        rook: Man,
        is_fully_open: bool,
    },
    Attacks {
        by: Man,
        target: Man,
    },
    OccupiesCentre {
        pawn: Man,
    },
    CentralisesKing {
        king: Man,
    },
    /// A pawn steps out of its way, and it attacks more squares than it did.
    Frees {
        bishop: Man,
    },
    /// It attacks more squares than it did.
    Activates {
        man: Man,
    },
    Checks {
        by: Man,
        king: Man,
    },
    LeavesCheck,
    IsOnlyMove,
}

/// How a threat is met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rescue {
    Flight,
    Defence,
    Other,
}

/// Why an even trade is good.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Benefit {
    /// The mover is two points or more ahead.
    Lead,
    /// The recapture puts a second pawn on a file.
    DoubledPawns,
    /// The other side had two bishops, and loses one for a knight.
    BishopPair,
}

/// A fact, and the move that it is about, counted from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Claim {
    pub ply: usize,
    pub fact: Fact,
}

impl Fact {
    pub fn at(self, ply: usize) -> Claim {
        Claim { ply, fact: self }
    }

    pub fn motif(&self) -> Option<Motif> {
        Some(match self {
            Self::Mates { .. } => Motif::Mate,
            Self::MatesOnBackRank { .. } => Motif::BackRankMate,
            Self::Forks { .. } => Motif::Fork,
            Self::Pins { .. } => Motif::Pin,
            Self::Skewers { .. } => Motif::Skewer,
            Self::Uncovers { .. } => Motif::DiscoveredAttack,
            Self::TakesUndefended { .. } => Motif::HangingPiece,
            Self::Traps { .. } => Motif::TrappedPiece,
            Self::Promotes { .. } => Motif::Promotion,
            Self::Sacrifices { .. } => Motif::Sacrifice,
            Self::Develops { .. } => Motif::Development,
            Self::Castles { .. } => Motif::Castling,
            Self::PassesPawn { .. } => Motif::PassedPawn,
            Self::TakesFile { .. } => Motif::OpenFile,
            Self::Trades { benefit: Some(_), .. } => Motif::GoodTrade,
            Self::Saves { .. } | Self::StopsMate { .. } => Motif::MeetingThreat,
            _ => return None,
        })
    }

    /// The men that it names. Where one acts on others, it comes first.
    pub fn men(&self) -> Vec<Man> {
        match *self {
            Self::Forks { by, ref targets } => [&[by], &targets[..]].concat(),
            Self::Pins { by, pinned: near, king: far }
            | Self::Skewers { by, front: near, behind: far } => vec![by, near, far],
            Self::Mates { by, king: other }
            | Self::MatesOnBackRank { by, king: other }
            | Self::Checks { by, king: other }
            | Self::Uncovers { by, target: other }
            | Self::Attacks { by, target: other }
            | Self::Trades { by, victim: other, .. }
            | Self::Castles { king: by, rook: other } => vec![by, other],
            Self::TakesUndefended { victim: man }
            | Self::Traps { victim: man }
            | Self::Sacrifices { victim: man }
            | Self::Recaptures { victim: man }
            | Self::Takes { victim: man }
            | Self::Promotes { to: man }
            | Self::Saves { threatened: man, .. }
            | Self::Develops { man }
            | Self::Activates { man }
            | Self::Frees { bishop: man }
            | Self::PassesPawn { pawn: man, .. }
            | Self::OccupiesCentre { pawn: man }
            | Self::TakesFile { rook: man, .. }
            | Self::CentralisesKing { king: man } => vec![man],
            Self::Wins { .. }
            | Self::Draws { .. }
            | Self::StopsMate { .. }
            | Self::LeavesCheck
            | Self::IsOnlyMove => Vec::new(),
        }
    }

    pub fn squares(&self) -> Vec<Square> {
        match self {
            Self::StopsMate { on } => vec![*on],
            _ => self.men().into_iter().map(|man| man.square).collect(),
        }
    }
}
