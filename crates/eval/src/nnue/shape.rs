//! A network's dimensions, and the inputs that a position switches on.

use gerenuk_chess::{Color, Piece, Square};

/// Inputs for one placing of the king: two sides, six roles and 64 squares.
const INPUTS_PER_BUCKET: usize = 768;

/// The dimensions of a network.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Neurons in each side's accumulator.
    pub width: usize,
    /// Whether a side whose king is on files e to h sees the board reflected.
    pub mirrored: bool,
    /// Which set of inputs each square of the king selects, as its side sees the board.
    pub king_buckets: [u8; 64],
    /// How many output layers share the range of piece counts.
    pub output_buckets: usize,
}

/// How one side sees the board while its king stays in one bucket.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct View {
    bucket: u8,
    /// Exclusive-or with this turns the board: 56 for Black, and 7 more to reflect it.
    flip: u8,
}

impl Shape {
    /// The greatest width.
    pub const MAX_WIDTH: usize = 2048;
    /// The most buckets of either kind.
    pub const MAX_BUCKETS: usize = 32;

    /// 768 inputs that ignore the king, and one output layer.
    pub fn plain(width: usize) -> Self {
        Self { width, mirrored: false, king_buckets: [0; 64], output_buckets: 1 }
    }

    /// Mirrored inputs with 1, 2, 4, 8 or 16 king buckets, which are finest on the home rank, and
    /// one output layer. Each of these layouts splits the buckets of the one before.
    pub fn mirrored(width: usize, king_buckets: usize) -> Option<Self> {
        // Files a to d, from the first rank to the eighth.
        let layout = match king_buckets {
            1 => b"0000 0000 0000 0000 0000 0000 0000 0000",
            2 => b"0000 0000 1111 1111 1111 1111 1111 1111",
            4 => b"0011 2222 3333 3333 3333 3333 3333 3333",
            8 => b"0123 4455 6666 6666 7777 7777 7777 7777",
            16 => b"0123 4567 8899 aabb ccdd ccdd eeff eeff",
            _ => return None,
        };
        let bucket = |square: usize| {
            let digit = layout[square / 8 * 5 + (square % 8).min(7 - square % 8)];
            char::from(digit).to_digit(16).unwrap_or(0) as u8
        };
        Some(Self {
            mirrored: true,
            king_buckets: std::array::from_fn(bucket),
            ..Self::plain(width)
        })
    }

    /// How many inputs there are.
    pub fn inputs(&self) -> usize {
        INPUTS_PER_BUCKET * self.king_bucket_count()
    }

    /// The view of a side whose king stands there.
    #[inline(always)]
    pub fn view(&self, side: Color, king: Square) -> View {
        let flip = View::flip_for(side, king, self.mirrored);
        View { bucket: self.king_buckets[king.index() ^ flip], flip: flip as u8 }
    }

    /// The output layer for a position with that many men, from 2 to 32.
    #[inline(always)]
    pub fn output_bucket(&self, men: u32) -> usize {
        (men as usize - 1) * self.output_buckets / 32
    }

    /// How many sets of inputs there are.
    pub fn king_bucket_count(&self) -> usize {
        1 + usize::from(self.king_buckets.into_iter().fold(0, u8::max))
    }
}

impl View {
    /// A side sees the board from its first rank and, if mirrored, with its king on the left.
    #[inline(always)]
    pub(crate) fn flip_for(side: Color, king: Square, mirrored: bool) -> usize {
        56 * side.index() + 7 * usize::from(mirrored & (king.file() >= 4))
    }

    /// The input that a piece on a square switches on.
    #[inline(always)]
    pub fn input(self, piece: Piece, square: Square) -> usize {
        let is_theirs = piece.color().index() ^ self.side_index();
        INPUTS_PER_BUCKET * usize::from(self.bucket)
            + 384 * is_theirs
            + 64 * piece.role().index()
            + (square.index() ^ usize::from(self.flip))
    }

    /// A different number for each view, below four times the number of king buckets.
    #[inline(always)]
    pub(super) fn index(self) -> usize {
        4 * usize::from(self.bucket) + 2 * self.side_index() + usize::from(self.flip & 1)
    }

    #[inline(always)]
    fn side_index(self) -> usize {
        usize::from(self.flip >> 5)
    }
}
