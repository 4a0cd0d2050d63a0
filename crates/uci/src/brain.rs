//! What an engine thinks with: the evaluator, the search and their networks.

use std::{fmt::Display, sync::Arc};

use gerenuk_chess::Position;
#[cfg(feature = "giraffe")]
use gerenuk_eval::giraffe::{self, MoveNetwork, ValueNetwork};
use gerenuk_eval::{
    Model,
    nnue::{Network, Parameters},
};
use gerenuk_search::{Engine, Method};

use crate::Frontend;

#[derive(Clone, Copy, Default)]
pub enum Evaluator {
    #[default]
    Nnue,
    Classical,
    #[cfg(feature = "giraffe")]
    Giraffe,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Search {
    #[default]
    Depth,
    Probability,
    Naive,
}

/// Where the probability-limited search asks the move network.
#[cfg(feature = "giraffe")]
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Guidance {
    #[default]
    Large,
    Always,
    Never,
}

/// A network is named by its file, or is the built-in one.
pub enum Change {
    Evaluator(Evaluator),
    Search(Search),
    Network(Option<String>),
    #[cfg(feature = "giraffe")]
    Guidance(Guidance),
    #[cfg(feature = "giraffe")]
    ValueNetwork(Option<String>),
    #[cfg(feature = "giraffe")]
    MoveNetwork(Option<String>),
}

/// A network that is `None` is the built-in one, which is loaded only if it is used.
#[derive(Default)]
pub struct Brain {
    evaluator: Evaluator,
    search: Search,
    network: Option<Arc<Network>>,
    #[cfg(feature = "giraffe")]
    guidance: Guidance,
    #[cfg(feature = "giraffe")]
    value_network: Option<Arc<ValueNetwork>>,
    #[cfg(feature = "giraffe")]
    move_network: Option<Arc<MoveNetwork>>,
}

fn load<T, E: Display>(
    path: Option<String>,
    limit: u64,
    parse: fn(&[u8]) -> Result<T, E>,
    frontend: &dyn Frontend,
) -> Result<Option<Arc<T>>, String> {
    let Some(path) = path else { return Ok(None) };
    let network = (frontend.read_file(&path, limit))
        .and_then(|bytes| parse(&bytes).map_err(|cause| format!("{path}: {cause}")));
    network.map(Arc::new).map(Some).map_err(|cause| format!("{cause}; the old network is kept"))
}

impl Brain {
    pub fn change(
        &mut self,
        change: Change,
        engine: &mut Engine,
        frontend: &dyn Frontend,
    ) -> Result<(), String> {
        match change {
            Change::Evaluator(evaluator) => self.evaluator = evaluator,
            Change::Search(search) => self.search = search,
            Change::Network(path) => {
                self.network =
                    load(path, Parameters::MAX_FILE_BYTES, Network::from_bytes, frontend)?;
            }
            #[cfg(feature = "giraffe")]
            Change::Guidance(guidance) => self.guidance = guidance,
            #[cfg(feature = "giraffe")]
            Change::ValueNetwork(path) => {
                self.value_network =
                    load(path, giraffe::MAX_FILE_BYTES, ValueNetwork::from_bytes, frontend)?;
            }
            #[cfg(feature = "giraffe")]
            Change::MoveNetwork(path) => {
                self.move_network =
                    load(path, giraffe::MAX_FILE_BYTES, MoveNetwork::from_bytes, frontend)?;
            }
        }
        self.equip(engine);
        Ok(())
    }

    pub fn equip(&self, engine: &mut Engine) {
        match self.evaluator {
            Evaluator::Nnue => engine.set_model(self.nnue()),
            Evaluator::Classical => engine.set_model(Model::classical()),
            #[cfg(feature = "giraffe")]
            Evaluator::Giraffe => engine.set_giraffe(self.giraffe()),
        }
        engine.set_method(match self.search {
            Search::Depth => Method::Depth,
            Search::Naive => Method::Naive,
            #[cfg(feature = "giraffe")]
            Search::Probability if self.guidance != Guidance::Never => Method::Guided {
                network: self.move_network.clone().unwrap_or_else(MoveNetwork::built_in),
                is_sparing: self.guidance == Guidance::Large,
            },
            Search::Probability => Method::Probability,
        });
    }

    /// Whether the search is one of those that prune nothing.
    pub fn is_plain(&self) -> bool {
        self.search != Search::Depth
    }

    /// Each evaluator's name, and its centipawns for the side to move.
    pub fn opinions(&self, position: &Position) -> Vec<(&'static str, i32)> {
        let of = |model: Model| model.centipawns(model.evaluate(position));
        vec![
            ("Classical", of(Model::classical())),
            #[cfg(feature = "giraffe")]
            ("Giraffe", self.giraffe().evaluate(position).centipawns(self.giraffe().pawn_value())),
            ("NNUE", of(self.nnue())),
        ]
    }

    fn nnue(&self) -> Model {
        self.network.clone().map_or_else(Model::nnue, Model::Nnue)
    }

    #[cfg(feature = "giraffe")]
    fn giraffe(&self) -> Arc<ValueNetwork> {
        self.value_network.clone().unwrap_or_else(ValueNetwork::built_in)
    }
}
