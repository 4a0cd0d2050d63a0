//! The choice between searches.

#[cfg(feature = "giraffe")]
use std::sync::Arc;

#[cfg(feature = "giraffe")]
use gerenuk_eval::giraffe::MoveNetwork;

/// How a search decides which lines to follow.
#[derive(Clone, Default)]
#[non_exhaustive]
pub enum Method {
    /// To a depth, with every pruning, reduction and extension. It is by far the strongest.
    #[default]
    Depth,
    /// Every line to the same depth, and then quiescence.
    Naive,
    /// Every line until it is too unlikely, when all moves of a position are equally likely.
    Probability,
    /// The same, with the probabilities of a network.
    #[cfg(feature = "giraffe")]
    Guided {
        /// Says how likely each move is.
        network: Arc<MoveNetwork>,
        /// Whether to ask it only where the subtree is large enough to repay the time.
        is_sparing: bool,
    },
}
