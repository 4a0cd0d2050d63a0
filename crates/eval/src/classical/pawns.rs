//! Terms that depend on the pawns alone, and so can be kept in a table.

use gerenuk_chess::{Bitboard, Color, Position, Role, attacks};

use super::terms::{Tally, Term};

/// Counts both sides' pawn structure, and returns their passed pawns.
#[inline(always)]
pub(super) fn structure(position: &Position, tally: &mut impl Tally) -> Bitboard {
    let mut all_passed = Bitboard::EMPTY;
    for us in Color::ALL {
        let (ours, theirs) = (position.pieces(us, Role::Pawn), position.pieces(!us, Role::Pawn));
        let doubled = ours & span(ours, !us);
        let our_files = ours | span(ours, us) | span(ours, !us);
        let passed = ours & !doubled & !span(theirs | theirs.beside(), !us);
        tally.add(us, Term::Doubled, 0, doubled.count());
        tally.add(us, Term::Isolated, 0, (ours & !our_files.beside()).count());
        for (term, pawns) in [
            (Term::Protected, ours & attacks::pawns(us, ours)),
            (Term::Phalanx, ours & ours.east()),
            (Term::Passed, passed),
        ] {
            for pawn in pawns {
                tally.add(us, term, pawn.relative_to(us).rank().into(), 1);
            }
        }
        all_passed |= passed;
    }
    all_passed
}

/// Every square ahead of these, as the pawns of `color` move.
#[inline(always)]
pub(crate) fn span(squares: Bitboard, color: Color) -> Bitboard {
    let spread = |bits: u64, by| if color == Color::White { bits << by } else { bits >> by };
    Bitboard([8, 16, 32].into_iter().fold(spread(squares.0, 8), |bits, by| bits | spread(bits, by)))
}
