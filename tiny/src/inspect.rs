//! FEN and perft, which only the readable builds have, for tests.

use crate::{board::*, moves::*};

/// The board and the side to move of a `position fen` line.
pub fn read_fen(line: &str) -> Option<(Board, usize)> {
    let mut fields = line.split_whitespace().skip_while(|&word| word != "fen").skip(1);
    let mut board = [0; 10];
    for (rank, text) in (0..8).rev().zip(fields.next()?.split('/')) {
        let mut file = 0;
        for letter in text.chars() {
            if let Some(role) = "pnbrqk".find(letter.to_ascii_lowercase()).filter(|_| file < 8) {
                board[role] |= 1 << (8 * rank + file);
                board[if letter.is_uppercase() { OURS } else { THEIRS }] |= 1 << (8 * rank + file);
            }
            file += letter.to_digit(10).unwrap_or(1);
        }
    }
    let (side, castling, passed) = (fields.next()?, fields.next()?, fields.next()?);
    for (letter, corner) in [('Q', 0), ('K', 7), ('q', 56), ('k', 63)] {
        board[RIGHTS] |= board[ROOK] & u64::from(castling.contains(letter)) << corner;
    }
    if let [file @ b'a'..=b'h', rank @ (b'3' | b'6')] = *passed.as_bytes() {
        board[RIGHTS] |= 1 << (8 * (rank - b'1') + (file - b'a'));
    }
    board[CLOCK] = fields.next().and_then(|clock| clock.parse().ok()).unwrap_or(0);
    let has_both_kings =
        [OURS, THEIRS].iter().all(|&men| (board[KING] & board[men]).count_ones() == 1);
    has_both_kings.then_some(if side == "b" { (flipped(board), 1) } else { (board, 0) })
}

fn perft(board: Board, depth: u32) -> u64 {
    if depth == 0 {
        return 1;
    }
    let children = moves_of(board, !0).into_iter().map(|mv| moved(board, mv));
    children.filter(|&next| !in_check(next)).map(|next| perft(flipped(next), depth - 1)).sum()
}

/// Answers `go perft N`.
pub fn report_perft(board: Board, line: &str) {
    let depth = line.split_whitespace().last().and_then(|depth| depth.parse().ok());
    println!("Nodes searched: {}", perft(board, depth.unwrap_or(1)));
}
