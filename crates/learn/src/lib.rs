//! How Gerenuk teaches itself: it plays games, keeps them in shards, and fits its evaluations to
//! what happened in them.
//!
//! Work is spread over rayon's threads, whose stacks must hold
//! [`Engine::STACK_BYTES`](gerenuk_search::Engine::STACK_BYTES).

#[expect(missing_docs, reason = "parts of it are public only as internals")]
mod adam;
mod assault;
pub mod bullet;
mod calibrate;
mod dataset;
pub mod giraffe;
#[doc(hidden)]
pub mod glimpse;
mod imitate;
#[doc(hidden)]
pub mod lookout;
mod loss;
#[expect(missing_docs, reason = "parts of it are public only as internals")]
mod play;
#[doc(hidden)]
pub mod policy;
mod relabel;
#[expect(missing_docs, reason = "parts of it are public only as internals")]
mod sample;
#[expect(missing_docs, reason = "parts of it are public only as internals")]
mod selfplay;
mod shard;
mod slopes;
mod starts;
#[expect(missing_docs, reason = "parts of it are public only as internals")]
mod train;
mod tune;

pub use calibrate::fit_wdl;
pub use dataset::{Dataset, find_shards};
pub use imitate::{HumanGames, Imitation};
pub use play::{duel, duel_pairs};
pub use relabel::Relabelling;
pub use selfplay::SelfPlay;
pub use shard::{Record, Shard, ShardBuilder};
pub use train::{Epoch, Recipe, Trainer};
pub use tune::{tune, tune_tiny};

/// What `gerenuk-gpu` needs to play and train alike. It may change in any release.
#[doc(hidden)]
pub mod internals {
    pub use crate::{
        adam::{Adam, EPSILON, MOMENTUM, VARIANCE_MOMENTUM, scheduled},
        loss::{OUTLIER_ERROR, robust},
        play::{
            DRAW_PLIES, DRAW_SCORE, FIRST_DRAW_PLY, HARD_LIMIT_FACTOR, MAX_GAME_PLIES,
            MAX_START_SCORE, RESIGN_PLIES, RESIGN_SCORE, may_adjudicate, random_for,
        },
        sample::{LAMBDA, LEAST_CHANGE, LEVEL_CHANGE, Sample},
        selfplay::{OpenShard, Searcher},
        starts::{opening, unusual},
        train::{
            Losses, MAX_WEIGHT, WEIGHT_DECAY, finished_network, first_values,
            layers::settled_scale,
            processor::{Order, gradient_of},
            sharing::{SHARED_SLOPE, share_slopes},
        },
    };
}
