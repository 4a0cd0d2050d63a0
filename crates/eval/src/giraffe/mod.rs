//! The two networks of Matthew Lai's "Giraffe: Using Deep Reinforcement Learning to Play Chess"
//! (2015): one says what a position is worth, the other how likely each move is to be best.

mod evaluator;
mod features;
mod file;
mod layer;
mod move_inputs;
mod moves;
mod value;

pub use evaluator::Giraffe;
pub use file::{GiraffeFileError, MAX_FILE_BYTES};
pub use moves::MoveNetwork;
pub use value::ValueNetwork;

/// What the trainers in `gerenuk-learn` need. It may change in any release.
#[doc(hidden)]
pub mod internals {
    pub use super::{
        features::{Features, PIECES, POSITION, SQUARES, UNIT},
        layer::{add_scaled, dot, rectified},
        move_inputs::{MoveInputs, rank_input},
        moves::{MoveWeights, Prospect, ranks},
        value::{Pass, ValueWeights},
    };
}
