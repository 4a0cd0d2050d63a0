//! The protocol, for the two larger editions.

use crate::{GREETING, HAS_BYTES_TO_SPARE, board::*, moves::*, search::*};

/// The clock that is assumed when `go` gives none, in milliseconds.
const USUAL_CLOCK: u128 = 9999;

/// `side` is 0 for White and 1 for Black, whose squares are flipped back.
pub fn name_of(board: Board, mv: Move, side: usize) -> String {
    let mut name = String::new();
    for square in [origin(mv), target(mv)] {
        name.push((97 + square % 8) as u8 as char);
        name.push((49 + ((square / 8) ^ (side * 7))) as u8 as char);
    }
    if role_at(board, origin(mv)) != lander(mv) {
        name.push(b" nbrq"[lander(mv)] as char);
    }
    name
}

#[inline(always)]
pub fn converse() {
    let mut searcher = new_searcher();
    let mut board = START;
    let mut side = 0;
    #[expect(clippy::lines_filter_map_ok, reason = "a line that is not text is skipped")]
    for line in std::io::stdin().lines().flatten() {
        let mut words = line.split_whitespace();
        match words.next() {
            Some("uci") => println!("{}", GREETING),
            Some("isready") => println!("readyok"),
            Some("quit") => break,
            Some("position") => {
                board = START;
                side = 0;
                searcher.keys.clear();
                // The packer leaves out what stands under this condition.
                #[cfg(not(packed))]
                if let Some(setup) = crate::inspect::read_fen(&line) {
                    (board, side) = setup;
                }
                for word in words {
                    for mv in moves_of(board, !0) {
                        if name_of(board, mv, side) == word {
                            searcher.keys.push(key_of(board));
                            board = flipped(moved(board, mv));
                            side ^= 1;
                            break;
                        }
                    }
                }
            }
            #[cfg(not(packed))]
            Some("go") if line.contains("perft") => crate::inspect::report_perft(board, &line),
            Some("go") => {
                let given = if HAS_BYTES_TO_SPARE {
                    words.find(|&word| word == ["wtime", "btime"][side]);
                    words.next()
                } else {
                    words.nth(1 + 2 * side)
                };
                let clock = given.map_or(USUAL_CLOCK, |word| word.parse().unwrap_or(0));
                think(&mut searcher, board, clock);
                println!("bestmove {}", name_of(board, searcher.best, side));
            }
            _ => {}
        }
    }
}
