//! How Gerenuk teaches itself: it plays games, keeps them in shards, and fits its evaluations to
//! what happened in them.
//!
//! Work is spread over rayon's threads, whose stacks must hold
//! [`Engine::STACK_BYTES`](gerenuk_search::Engine::STACK_BYTES).

mod adam;
mod calibrate;
mod dataset;
mod play;
mod sample;
mod selfplay;
mod shard;
mod train;
mod tune;

pub use calibrate::fit_wdl;
pub use dataset::{Dataset, find_shards};
pub use play::duel;
pub use selfplay::SelfPlay;
pub use shard::{Record, Shard};
pub use train::{Epoch, Recipe, Trainer};
pub use tune::tune;
