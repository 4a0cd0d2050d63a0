//! Gerenuk 1K: chess in 1024 bytes.
//!
//! The board has 16 files, of which the right half is never used, so that one mask tells when a
//! step has left it. No move is tested for legality: one that exposes the king simply loses it.
#![expect(clippy::manual_is_multiple_of, reason = "the operator is shorter")]

/// Each square holds 0, or a kind of piece plus its side.
type Board = [usize; 128];

const OFF_THE_BOARD: usize = 0x88;
const RANK: usize = 0x70;
/// A square off the board holds the square of a pawn that can be taken en passant.
const PASSER: usize = 8;

const WHITE: usize = 8;
const BLACK: usize = 16;
const EITHER_SIDE: usize = 24;
/// Kinds 1 and 2 are the two sides' pawns; then come knight, bishop, rook, queen and king.
const KNIGHT: usize = 3;
const ROOK: usize = 5;
const QUEEN: usize = 6;
const KING: usize = 7;

/// For each kind, its steps: each is written as the character 64 above it.
const STEPS: [&str; 8] = ["", "OPQ", "/01", "!\x1f.2NR_a", "/1OQ", "0?AP", "/1OQ0?AP", "/1OQ0?AP"];
/// More than all the other men together.
const KINGS_VALUE: i32 = 9999;
const INFINITE: i32 = 999_999;

/// A pawn that reaches the last rank becomes the `promotion`.
fn moved(mut board: Board, from: usize, to: usize, promotion: usize) -> Board {
    let mut piece = board[from];
    board[PASSER] = 0;
    if piece % 8 < KNIGHT {
        if board[to] == 0 {
            // En passant; after a plain step this is only the square that the pawn leaves.
            board[from & RANK | (to % 8)] = 0;
        }
        if from ^ to == 32 {
            board[PASSER] = to;
        }
        if to / 16 % 7 == 0 {
            piece = piece & EITHER_SIDE | promotion;
        }
    }
    if piece % 8 == KING && from.abs_diff(to) == 2 {
        board[(from + to) / 2] = piece + ROOK - KING;
        board[from & RANK | (to / 4 % 2 * 7)] = 0;
    }
    board[from] = 0;
    board[to] = piece;
    board
}

/// What `side` can gain from here, with its best move's two squares. Beyond the depth it only
/// recaptures on the `last` square, and may decline. It never castles.
fn search(
    board: Board,
    side: usize,
    depth: i32,
    alpha: i32,
    beta: i32,
    last: usize,
) -> (i32, usize, usize) {
    let mut best = (if depth > 0 { alpha } else { alpha.max(0) }, 0, 0);
    for from in 0..120 {
        let kind = board[from] % 8;
        if from & OFF_THE_BOARD == 0 && board[from] & side > 0 {
            for step in STEPS[kind].bytes() {
                let mut to = from;
                loop {
                    if best.0 >= beta {
                        return best;
                    }
                    to = to.wrapping_add(step as usize).wrapping_sub(64);
                    if to & OFF_THE_BOARD > 0
                        || board[to] & side > 0
                        || is_barred_to_a_pawn(board, from, to, kind, step)
                    {
                        break;
                    }
                    if board[to] % 8 == KING {
                        // The sooner, the better; and so a legal move beats an illegal one.
                        return (KINGS_VALUE * (depth + 50), 0, 0);
                    }
                    if depth > 0 || to == last {
                        let next = moved(board, from, to, QUEEN);
                        let gain = worth(board, to) + worth(next, to) - worth(board, from);
                        let score = gain
                            - search(
                                next,
                                side ^ EITHER_SIDE,
                                depth - 1,
                                gain - beta,
                                gain - best.0,
                                to,
                            )
                            .0;
                        if score > best.0 {
                            best = (score, from, to);
                        }
                    }
                    if board[to] > 0 || !goes_on(to, kind) {
                        break;
                    }
                }
            }
        }
    }
    best
}

/// A pawn steps straight just when it takes nothing. Only straight steps are even.
#[inline(always)]
fn is_barred_to_a_pawn(board: Board, from: usize, to: usize, kind: usize, step: u8) -> bool {
    kind < KNIGHT && (step % 2 > 0) == (board[to] == 0 && board[PASSER] != from & RANK | (to % 8))
}

/// Sliders go on, and so does a pawn that has reached its third rank.
#[inline(always)]
fn goes_on(to: usize, kind: usize) -> bool {
    kind > KNIGHT && kind < KING || to / 16 == kind * 3 - 1
}

/// A man's material. Pawns gain by advancing, knights and bishops by nearing the middle rank, and all
/// three by nearing the middle file.
fn worth(board: Board, square: usize) -> i32 {
    let file = square as i32 % 8;
    let rank = square as i32 / 16;
    let central = file * (7 - file);
    let kind = board[square] % 8;
    [
        0,
        40 + central + rank * rank,
        40 + central + (7 - rank) * (7 - rank),
        170 + central + rank * (7 - rank),
        170 + central + rank * (7 - rank),
        300 + central,
        550,
        0,
    ][kind]
}

fn main() {
    let mut board = [0; 128];
    let mut side = WHITE;
    #[expect(clippy::lines_filter_map_ok, reason = "a line that is not text is skipped")]
    for line in std::io::stdin().lines().flatten() {
        let mut words = line.split_whitespace();
        match words.next() {
            Some("uci") => println!("uciok"),
            Some("isready") => println!("readyok"),
            Some("quit") => break,
            Some("position") => {
                board = [0; 128];
                side = WHITE;
                for file in 0..8 {
                    board[file] = [5, 3, 4, 6, 7, 4, 3, 5][file] + WHITE;
                    board[file + 16] = 1 + WHITE;
                    board[file + 96] = 2 + BLACK;
                    board[file + 112] = board[file] + (BLACK - WHITE);
                }
                for word in words.skip(2) {
                    let square = |index: usize| {
                        word.as_bytes()[index] as usize + word.as_bytes()[index + 1] as usize * 16
                            - 881
                    };
                    board =
                        moved(board, square(0), square(2), "   nbrq".find(&word[4..]).unwrap_or(0));
                    side ^= EITHER_SIDE;
                }
            }
            Some("go") => {
                // Each ply takes some ten times longer, so each digit on the clock buys one.
                let digits = words.nth(side / 4 - 1).map_or(4, str::len);
                let (_, from, to) = search(board, side, digits as i32, -INFINITE, INFINITE, 0);
                print!("bestmove ");
                for square in [from, to] {
                    print!("{}{}", (97 + square % 8) as u8 as char, square / 16 + 1);
                }
                println!("{}", if board[from] % 8 < KNIGHT && to / 16 % 7 == 0 { "q" } else { "" });
            }
            _ => {}
        }
    }
}
