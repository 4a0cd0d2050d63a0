//! Our rules against shakmaty's, over seeded random games.

use std::collections::BTreeSet;

use gerenuk_chess::{Move, Position, Variant};
use shakmaty::{
    CastlingMode, Chess, EnPassantMode, Position as _, fen::Fen, san::SanPlus, uci::UciMove,
};

/// Every position of some random games, half of them Chess960.
fn random_positions(seed: u64, games: usize) -> Vec<Position> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut positions = Vec::new();
    for game in 0..games {
        let start =
            if game % 2 == 0 { Position::default() } else { Position::chess960(random.u16(..960)) };
        let next = |position: &Position| {
            let moves = position.legal_moves();
            // Castling and en passant would otherwise be rare.
            let special = moves.iter().find(|mv| mv.is_castling() || mv.is_en_passant());
            Some(
                position
                    .after(*special.filter(|_| random.bool()).or(random.choice(moves.as_slice()))?),
            )
        };
        positions.extend(std::iter::successors(Some(start), next).take(200));
    }
    positions
}

fn oracle(position: &Position) -> Chess {
    position.fen().parse::<Fen>().unwrap().into_position(CastlingMode::Chess960).unwrap()
}

#[test]
fn moves_notation_and_endings_equal_the_oracles() {
    for position in random_positions(1, 60) {
        let (theirs, moves) = (oracle(&position), position.legal_moves());
        let ours: BTreeSet<_> =
            moves.iter().map(|&mv| (mv.uci(Variant::Chess960), position.san(mv))).collect();
        let describe = |mv| {
            (
                UciMove::from_chess960(mv).to_string(),
                SanPlus::from_move(theirs.clone(), mv).to_string(),
            )
        };
        assert_eq!(ours, theirs.legal_moves().into_iter().map(describe).collect(), "{position:?}");
        assert_eq!((moves.len(), position.legal_move_count() as usize), (ours.len(), ours.len()));
        assert_eq!(position.in_check(), theirs.is_check());
        assert_eq!(position.is_checkmate(), theirs.is_checkmate());
        assert_eq!(position.has_insufficient_material(), theirs.is_insufficient_material());
    }
}

#[test]
fn a_move_leads_where_the_oracles_does_and_its_keys_equal_fresh_ones() {
    for position in random_positions(2, 12) {
        for mv in position.legal_moves() {
            let theirs = oracle(&position);
            let their_move =
                mv.uci(Variant::Chess960).parse::<UciMove>().unwrap().to_move(&theirs).unwrap();
            let fen = Fen::from_position(&theirs.play(their_move).unwrap(), EnPassantMode::Legal);
            assert_eq!(
                position.after(mv),
                Position::from_fen(&fen.to_string(), Variant::Chess960).unwrap()
            );
        }
    }
}

#[test]
fn what_is_written_reads_back() {
    for position in random_positions(3, 12) {
        assert_eq!(position.fen().parse(), Ok(position.clone()));
        for mv in position.legal_moves() {
            assert_eq!(position.parse_san(&position.san(mv)), Ok(mv));
            assert_eq!(position.parse_uci(&mv.uci(Variant::Chess960)), Ok(mv));
            assert_eq!(position.parse_uci(&mv.uci(position.variant())), Ok(mv));
        }
    }
}

#[test]
fn of_all_bit_patterns_exactly_the_generated_moves_are_legal() {
    for position in random_positions(4, 16).into_iter().step_by(7) {
        let accepted = (0..=u16::MAX)
            .filter(|&bits| Move::from_bits(bits).is_some_and(|mv| position.is_legal(mv)));
        let generated: BTreeSet<_> = position.legal_moves().iter().map(|mv| mv.bits()).collect();
        assert_eq!(accepted.collect::<BTreeSet<_>>(), generated, "{position:?}");
    }
}
