//! The choice between evaluations.

use std::sync::{Arc, LazyLock};

use gerenuk_chess::Position;

use crate::{
    Score,
    classical::Weights,
    nnue::{Network, Parameters},
};

static WEIGHTS: LazyLock<Arc<Weights>> = LazyLock::new(|| {
    Arc::new(include_str!("../models/classical.txt").parse().expect("the built-in weights parse"))
});

static NETWORK: LazyLock<Arc<Network>> = LazyLock::new(|| {
    Arc::new(Network::new(&Parameters::built_in()).expect("the built-in network is in range"))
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

    /// A score as people read it: 100 is a clean extra pawn in a middlegame. A win that is known
    /// from tablebases is 20,000 less the plies until the tables are reached.
    pub fn centipawns(&self, score: Score) -> i32 {
        const KNOWN_WIN: i32 = 20_000;
        if score.is_decisive() {
            let value = score.value();
            return value - value.signum() * (Score::known_win_in(0).value() - KNOWN_WIN);
        }
        let pawn_value = match self {
            Self::Classical(weights) => weights.pawn_value(),
            Self::Nnue(network) => network.pawn_value(),
        };
        (score.value() * 100 / i32::from(pawn_value)).clamp(-KNOWN_WIN / 2, KNOWN_WIN / 2)
    }
}

impl Weights {
    /// The weights of [`Model::classical`].
    pub fn built_in() -> &'static Self {
        &WEIGHTS
    }
}

impl Parameters {
    /// The network of [`Model::nnue`].
    pub fn built_in() -> Self {
        static BYTES: &[u8] = include_bytes!("../models/gerenuk.nnue");
        Self::from_bytes(BYTES).expect("the built-in network loads")
    }
}
