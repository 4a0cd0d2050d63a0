//! Names and the built-in book.

use std::collections::BTreeSet;

use gerenuk_chess::Position;
use gerenuk_coach::{Book, Opening, StandardBook};

fn after(moves: &str) -> Position {
    let play = |position: Position, san| position.after(position.parse_san(san).unwrap());
    moves.split_whitespace().fold(Position::default(), play)
}

#[test]
fn a_position_has_its_name_by_any_order_of_moves() {
    for moves in ["e4 e5 Nf3 Nc6 Bb5", "Nf3 Nc6 e4 e5 Bb5"] {
        assert_eq!(Opening::of(&after(moves)).unwrap().to_string(), "C60 Ruy Lopez");
    }
    assert_eq!(Opening::of(&after("")), None);
    assert_eq!(Opening::of(&Position::chess960(0)), None);
}

#[test]
fn the_book_varies_follows_transpositions_and_ends() {
    let choices = |moves: &str| -> BTreeSet<String> {
        let position = after(moves);
        (0..200)
            .filter_map(|seed| StandardBook.pick(&position, seed))
            .map(|mv| position.san(mv))
            .collect()
    };
    assert_eq!(Vec::from_iter(choices("")), ["Nf3", "c4", "d4", "e4"]);
    assert_eq!(Vec::from_iter(choices("d4 e6 e4")), ["d5"]);
    assert!(choices("h4").is_empty());
}
