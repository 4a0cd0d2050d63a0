//! The neural evaluation.
//!
//! Each side sees the board from its own king, and sums one row of weights for each piece into an
//! accumulator. Both accumulators pass through a squared clipped ReLU into one output, whose
//! weights depend on how many pieces are left. A move changes few rows, so the sums are updated
//! rather than made again. A network may also have a lookout, which corrects that output.

mod accumulators;
pub(crate) mod file;
mod network;
mod shape;

pub use accumulators::Nnue;
pub use file::{NetworkError, Parameters};
pub use network::Network;
pub use shape::{Shape, View};

/// What 1.0 is in an accumulator, and where the activation is clipped.
pub const ONE: i16 = 255;
