//! The list of what the classical evaluation counts.

use gerenuk_chess::Color;

/// Declares each term with its number of weights and the topic under which it is explained.
macro_rules! terms {
    ($($topic:literal { $($(#[$doc:meta])* $Term:ident[$length:expr],)+ })+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Term {
            $($($(#[$doc])* $Term,)+)+
        }

        impl Term {
            pub const ALL: &[Self] = &[$($(Self::$Term,)+)+];
            pub const TOPICS: &[&str] = &[$($topic,)+];

            pub const fn length(self) -> usize {
                match self {
                    $($(Self::$Term => $length,)+)+
                }
            }

            pub const fn topic(self) -> &'static str {
                match self {
                    $($(Self::$Term)|+ => $topic,)+
                }
            }
        }
    };
}

terms! {
    "Material" {
        /// By role.
        Material[5],
        BishopPair[1],
    }
    "Placement" {
        /// By role and square, reflected so that the side's own king is on files e to h.
        Placement[6 * 64],
        /// A knight or a bishop that a pawn guards and no pawn can drive away.
        Outpost[2],
        /// For each own pawn on the bishop's colour.
        BadBishop[1],
    }
    "Pawn structure" {
        Doubled[1],
        Isolated[1],
        /// By rank, as are the five terms that follow.
        Protected[8],
        Phalanx[8],
    }
    "Passed pawns" {
        Passed[8],
        PasserFreeToAdvance[8],
        /// For each step between the square ahead of the pawn and a king.
        PasserOwnKingDistance[8],
        PasserEnemyKingDistance[8],
        /// The enemy has only king and pawns, and the king cannot catch this one.
        PasserUnstoppable[1],
    }
    "Mobility" {
        /// By the number of squares reached that no enemy pawn attacks.
        KnightMobility[9],
        BishopMobility[14],
        RookMobility[15],
        QueenMobility[28],
    }
    "Centre" {
        /// For each of the four central squares attacked.
        Centre[1],
    }
    "Rook files" {
        /// Half open, then open.
        RookFile[2],
    }
    "Development" {
        MinorOnBackRank[1],
        CastlingRight[1],
        Tempo[1],
    }
    "King shelter" {
        /// By the rank of the nearest own pawn, 0 for none: on the king's file, then beside it.
        Shelter[2 * 8],
        /// By the rank of the nearest enemy pawn on those files: free, then blocked.
        Storm[2 * 8],
    }
    "King attack" {
        /// For each square attacked around the enemy king, by role from the knight.
        KingZoneAttack[4],
        /// By the number of pieces that attack there: without a queen, then with one.
        KingAttackers[2 * 5],
        /// For each square from which a check is safe, by role from the knight.
        SafeCheck[4],
        /// For each attacked square next to the king that only the king defends.
        WeakKingSquare[1],
    }
    "Threats" {
        /// By the victim's role: for the side that waits, then for the side to move.
        PawnThreat[2 * 5],
        MinorThreat[2 * 5],
        RookThreat[2 * 5],
        Hanging[2 * 5],
        /// A safe pawn step would attack a piece.
        PawnPushThreat[1],
    }
}

/// Where each term's weights begin in the list of all weights, and then where the list ends.
const OFFSETS: [usize; Term::ALL.len() + 1] = {
    let mut offsets = [0; Term::ALL.len() + 1];
    let mut term = 0;
    while term < Term::ALL.len() {
        offsets[term + 1] = offsets[term] + Term::ALL[term].length();
        term += 1;
    }
    offsets
};

/// How many weights there are.
pub(super) const WEIGHT_COUNT: usize = OFFSETS[Term::ALL.len()];

impl Term {
    #[inline(always)]
    pub const fn offset(self) -> usize {
        OFFSETS[self as usize]
    }
}

/// Receives what the evaluation finds. Scoring, explaining and tuning differ only in this.
pub(super) trait Tally {
    /// Case `index` of `term` applies to `color`, `count` times.
    fn add(&mut self, color: Color, term: Term, index: usize, count: u32);
}

impl<F: FnMut(Color, Term, usize, u32)> Tally for F {
    #[inline(always)]
    fn add(&mut self, color: Color, term: Term, index: usize, count: u32) {
        debug_assert!(index < term.length(), "{term:?} has no case {index}");
        self(color, term, index, count);
    }
}
