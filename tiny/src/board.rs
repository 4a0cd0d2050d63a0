//! A position as sets of squares, and the squares that a piece attacks.
//!
//! The board is flipped after every move, so the side to move always plays up it, and no rule is
//! written twice.

/// A set of squares for each role, then [`OURS`], [`THEIRS`], [`RIGHTS`] and [`CLOCK`].
pub type Board = [u64; 10];

pub const PAWN: usize = 0;
pub const KNIGHT: usize = 1;
pub const BISHOP: usize = 2;
pub const ROOK: usize = 3;
pub const QUEEN: usize = 4;
pub const KING: usize = 5;
/// The number of roles, and the role of an empty square.
pub const NONE: usize = 6;
pub const OURS: usize = 6;
pub const THEIRS: usize = 7;
/// The rooks that may castle, and the square that a pawn has just passed over.
pub const RIGHTS: usize = 8;
/// Not a set: the plies since a capture or a pawn's move.
pub const CLOCK: usize = 9;

pub const FILE_A: u64 = !0 / 255;

const FILE: usize = 0;
const RANK: usize = 1;
pub const DIAGONAL: usize = 2;
pub const ANTIDIAGONAL: usize = 3;
const LEAPS: usize = 4;
pub const NEIGHBOURS: usize = 5;

/// For each square: the four lines through it, a knight's leaps and a king's steps. All but the
/// leaps include the square itself.
pub static SHAPES: [[u64; 6]; 64] = {
    let mut shapes = [[0; 6]; 64];
    let mut index = 0;
    while index < 6 << 12 {
        let across = index % 8 - index / 64 % 8;
        let up = index / 8 % 8 - index / 512 % 8;
        let length = across * across + up * up;
        if [across == 0, up == 0, across == up, across == -up, length == 5, length < 3]
            [index as usize >> 12]
        {
            shapes[index as usize / 64 % 64][index as usize >> 12] |= 1 << (index % 64);
        }
        index += 1;
    }
    shapes
};

#[rustfmt::skip]
pub const START: Board = [
    255 << 8 | 255 << 48, 66 | 66 << 56, 36 | 36 << 56, 129 | 129 << 56, 8 | 8 << 56, 16 | 16 << 56,
    65535, 65535 << 48, 129 | 129 << 56, 0,
];

/// The lowest square of a set.
pub fn first(set: u64) -> usize {
    set.trailing_zeros() as usize
}

pub fn role_at(board: Board, square: usize) -> usize {
    (0..NONE).take_while(|&role| board[role] & 1 << square == 0).count()
}

/// The board as the other side sees it.
pub fn flipped(board: Board) -> Board {
    let mut next = board.map(|set| set.swap_bytes());
    next.swap(OURS, THEIRS);
    next[CLOCK] = board[CLOCK];
    next
}

/// What one of our pieces attacks from a square, with perhaps that square too.
pub fn attacks(board: Board, role: usize, square: usize) -> u64 {
    let shapes = SHAPES[square];
    // Subtracting the nearest man below from the men above borrows through just the squares between.
    let slide = |line: usize| {
        let men = (board[OURS] | board[THEIRS]) & shapes[line];
        let above = men & !1 << square;
        let below = 1 << (men & !(!0 << square) | 1).ilog2();
        shapes[line] & (above ^ above.wrapping_sub(below))
    };
    match role {
        PAWN => shapes[NEIGHBOURS] & !shapes[FILE] & !3 << square,
        KNIGHT => shapes[LEAPS],
        BISHOP => slide(DIAGONAL) | slide(ANTIDIAGONAL),
        ROOK => slide(FILE) | slide(RANK),
        KING => shapes[NEIGHBOURS],
        _ => slide(DIAGONAL) | slide(ANTIDIAGONAL) | slide(FILE) | slide(RANK),
    }
}

/// Whether they attack a square: whether one of our pieces there would attack its like.
pub fn is_attacked(board: Board, square: usize) -> bool {
    (0..NONE).any(|role| attacks(board, role, square) & board[role] & board[THEIRS] > 0)
}

#[inline(always)]
pub fn in_check(board: Board) -> bool {
    is_attacked(board, first(board[KING] & board[OURS]))
}

/// Tells positions apart, whatever their clocks.
pub fn key_of(board: Board) -> u64 {
    const ODD_AND_MIXED: u64 = !0 / 991;
    board[..CLOCK]
        .iter()
        .fold(0, |key: u64, set| (key ^ set).wrapping_mul(ODD_AND_MIXED).swap_bytes())
}
