//! Training Giraffe's networks. Each learns in rounds: it gathers fresh examples with searches, and
//! then takes some steps on them. The same settings give the same network with any number of threads.

mod inside;
mod move_training;
mod optimiser;
mod pool;
mod td_leaf;
mod value_gradient;
mod value_training;

pub use move_training::{Accuracy, MoveTraining};
pub use pool::Pool;
pub use value_training::{ValueRecipe, ValueTraining};

/// A run that goes round by round, and can be put aside between any two.
pub trait Course {
    /// The rounds that are done.
    fn rounds_done(&self) -> u32;

    /// Runs the next round, and returns the mean loss on its examples before it learned from them.
    fn run_round(&mut self) -> f32;

    /// The file of the network as it stands.
    fn network_file(&self) -> Vec<u8>;

    /// All that it needs to carry on.
    fn checkpoint(&self) -> Vec<u8>;

    /// Carries on from a checkpoint of the same settings and games, or says why it cannot.
    fn resume(&mut self, checkpoint: &[u8]) -> Result<(), &'static str>;
}
