//! The classical evaluation: a weighted count of things that players know by name, blended from
//! middlegame to endgame as the pieces come off.

pub(crate) mod contest;
pub(crate) mod facts;
mod inspect;
pub(crate) mod pawns;
pub(crate) mod pieces;
mod terms;
mod weights;

use std::sync::Arc;

use gerenuk_chess::{Bitboard, Color, Move, Position, Role};

pub use inspect::Features;
pub use weights::{Weights, WeightsError};

use crate::{Evaluator, Score, endgame, simd::Cpu};
use contest::Contest;
use terms::{Tally, Term};

/// The phase with every piece on the board; it is 0 with only kings and pawns.
const OPENING_PHASE: i32 = 24;
const PAWN_TABLE_ENTRIES: usize = 1 << 13;

/// White's lead in the middlegame and in the endgame.
type Lead = [i32; 2];

/// [`Weights`] as an [`Evaluator`].
pub struct Classical {
    weights: Arc<Weights>,
    pawn_table: Vec<PawnEntry>,
}

/// The default is right for the one key that it matches: that of a board with no pawns.
#[derive(Clone, Copy, Default)]
struct PawnEntry {
    key: u64,
    lead: Lead,
    passed: Bitboard,
}

impl Classical {
    /// An evaluator with an empty pawn table.
    pub fn new(weights: Arc<Weights>) -> Self {
        Self { weights, pawn_table: vec![PawnEntry::default(); PAWN_TABLE_ENTRIES] }
    }
}

impl Evaluator for Classical {
    fn reset(&mut self) {}

    #[inline(always)]
    fn push(&mut self, _: &Position, _: Move) {}

    #[inline(always)]
    fn pop(&mut self) {}

    #[inline(always)]
    fn evaluate(&mut self, cpu: impl Cpu, position: &Position) -> Score {
        crate::compiled_for!(cpu, {
            let key = position.pawn_key();
            let entry = &mut self.pawn_table[key as usize % PAWN_TABLE_ENTRIES];
            if entry.key != key {
                let mut lead = [0; 2];
                let passed = pawns::structure(position, &mut self.weights.adding_to(&mut lead));
                *entry = PawnEntry { key, lead, passed };
            }
            let mut lead = entry.lead;
            count_pieces(position, entry.passed, &mut self.weights.adding_to(&mut lead));
            conclude(position, lead)
        })
    }
}

impl Weights {
    /// Scores one position from scratch, for its side to move.
    pub fn evaluate(&self, position: &Position) -> Score {
        let mut lead = [0; 2];
        count_all(position, &mut self.adding_to(&mut lead));
        conclude(position, lead)
    }

    #[inline(always)]
    fn adding_to(&self, lead: &mut Lead) -> impl Tally {
        #[inline(always)]
        move |color: Color, term: Term, index: usize, count: u32| {
            let [middlegame, endgame] = self.values[term.offset() + index];
            lead[0] += color.sign() * count as i32 * i32::from(middlegame);
            lead[1] += color.sign() * count as i32 * i32::from(endgame);
        }
    }
}

fn count_all(position: &Position, tally: &mut impl Tally) {
    let passed = pawns::structure(position, tally);
    count_pieces(position, passed, tally);
}

/// Counts all that depends on more than the pawns.
#[inline(always)]
fn count_pieces(position: &Position, passed: Bitboard, tally: &mut impl Tally) {
    let white = pieces::activity(position, Color::White, tally);
    let black = pieces::activity(position, Color::Black, tally);
    for (us, ours, theirs) in [(Color::White, &white, &black), (Color::Black, &black, &white)] {
        let contest = Contest { position, us, ours, theirs };
        pieces::placement(position, us, tally);
        contest.king_shelter(tally);
        contest.king_attack(tally);
        contest.threats(tally);
        contest.passed_pawns(passed, tally);
    }
}

#[inline(always)]
fn phase(position: &Position) -> i32 {
    let count = |role| position.role(role).count() as i32;
    let minors = count(Role::Knight) + count(Role::Bishop);
    (minors + 2 * count(Role::Rook) + 4 * count(Role::Queen)).min(OPENING_PHASE)
}

#[inline(always)]
fn taper(position: &Position, [middlegame, endgame]: Lead) -> i32 {
    let phase = phase(position);
    (middlegame * phase + endgame * (OPENING_PHASE - phase)) / OPENING_PHASE
}

#[inline(always)]
fn conclude(position: &Position, lead: Lead) -> Score {
    let lead = taper(position, lead);
    let leader = if lead > 0 { Color::White } else { Color::Black };
    let scaled = lead * endgame::winning_chances(position, leader) / endgame::FULL_SCALE;
    Score::estimate(position.turn().sign() * (scaled + endgame::king_hunt(position)))
}
