//! The choice between evaluations.

use std::sync::{Arc, LazyLock};

use gerenuk_chess::Position;

use crate::{
    Score,
    classical::Weights,
    nnue::{Network, Parameters, file::NetworkFile},
};

static WEIGHTS: LazyLock<Arc<Weights>> = LazyLock::new(|| {
    Arc::new(include_str!("../models/classical.txt").parse().expect("the built-in weights parse"))
});

static NETWORK_FILE: &[u8] = include_bytes!(env!("BUILT_IN_NETWORK"));

static NETWORK: LazyLock<Arc<Network>> = LazyLock::new(|| {
    Arc::new(Network::from_bytes(NETWORK_FILE).expect("the built-in network loads"))
});

/// An evaluation and its learned numbers. Clones share them.
#[derive(Clone)]
pub enum Model {
    /// Hand-written terms with tuned weights.
    Classical(Arc<Weights>),
    /// A neural network.
    Nnue(Arc<Network>),
}

impl Model {
    /// The classical evaluation with its built-in weights.
    pub fn classical() -> Self {
        Self::Classical(WEIGHTS.clone())
    }

    /// The built-in network.
    pub fn nnue() -> Self {
        Self::Nnue(NETWORK.clone())
    }

    /// Scores one position from scratch, for its side to move.
    pub fn evaluate(&self, position: &Position) -> Score {
        match self {
            Self::Classical(weights) => weights.evaluate(position),
            Self::Nnue(network) => network.evaluate(position),
        }
    }

    /// A score as people read it; see [`Score::centipawns`].
    pub fn centipawns(&self, score: Score) -> i32 {
        score.centipawns(self.pawn_value())
    }

    /// The score of a clean extra pawn in a middlegame.
    pub fn pawn_value(&self) -> u16 {
        match self {
            Self::Classical(weights) => weights.pawn_value(),
            Self::Nnue(network) => network.pawn_value(),
        }
    }
}

impl Weights {
    /// The weights of [`Model::classical`].
    pub fn built_in() -> &'static Self {
        &WEIGHTS
    }
}

impl Parameters {
    /// The network of [`Model::nnue`], without its lookout.
    pub fn built_in() -> Self {
        NetworkFile::built_in().parameters
    }
}

impl NetworkFile {
    /// That of [`Model::nnue`].
    pub fn built_in() -> Self {
        Self::from_bytes(NETWORK_FILE).expect("the built-in network loads")
    }
}
