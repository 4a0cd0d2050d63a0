//! `gerenuk-lab giraffe`.

mod plot;
mod run;

use std::path::PathBuf;

use anyhow::Result;
use clap::value_parser;
use gerenuk_learn::{
    find_shards,
    giraffe::{Accuracy, MoveTraining, Pool, ValueRecipe, ValueTraining},
};

pub use self::run::Log;
use crate::{progress, recipe::parse_rate};

/// Train Giraffe's networks.
#[derive(clap::Subcommand)]
pub enum Command {
    Value(Value),
    Moves(Moves),
    Plot(plot::Arguments),
}

#[derive(clap::Args)]
struct Common {
    /// Shards, or folders of them, to take positions from; their scores are not used
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// Chooses all that is random
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The folder of the run
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

/// Train the evaluation by TD-Leaf, starting from material alone.
///
/// The network is DIR/giraffe.value. Stop it at any time: the same command carries on.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gerenuk-lab giraffe value games --rounds 1000 --out run")]
pub struct Value {
    #[command(flatten)]
    common: Common,
    /// The settings that no flag gives
    #[arg(long, default_value = "fast")]
    recipe: Preset,
    /// Rounds of play and learning
    #[arg(long, default_value_t = ValueRecipe::FAST.rounds, value_parser = value_parser!(u32).range(1..))]
    rounds: u32,
    /// Short games in each round [fast: 1024; thesis: 256]
    #[arg(long, value_parser = value_parser!(u32).range(1..=1 << 18))]
    episodes: Option<u32>,
    /// The length of each [fast: 24; thesis: 12]
    #[arg(long, value_parser = value_parser!(u32).range(2..=200))]
    plies: Option<u32>,
    /// A move's search starts no new pass after this many nodes [fast: 40; thesis: 256]
    #[arg(long, value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// The discount of later changes in the score [fast: 0.8; thesis: 0.7]
    #[arg(long, value_parser = parse_rate)]
    lambda: Option<f32>,
    /// Rounds of learning to count material, before the others
    #[arg(long, default_value_t = ValueRecipe::FAST.bootstrap_rounds)]
    bootstrap_rounds: u32,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Preset {
    /// Learns from every leaf, with a squared loss and Adam
    Fast,
    /// Learns from each game's first leaf, with an absolute loss and AdaDelta
    Thesis,
}

/// Train the move network on positions from inside searches, and test it on new ones.
///
/// The network is DIR/giraffe.moves. Stop it at any time: the same command carries on.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gerenuk-lab giraffe moves games --rounds 150 --out run")]
pub struct Moves {
    #[command(flatten)]
    common: Common,
    /// Rounds of labelling and learning
    #[arg(long, default_value_t = 150, value_parser = value_parser!(u32).range(1..))]
    rounds: u32,
    /// Searches in each round, and in the test; each gives eight positions
    #[arg(long, default_value_t = 1024, value_parser = value_parser!(u32).range(1..=1 << 18))]
    trees: u32,
    /// A label's search starts no new pass after this many nodes
    #[arg(long, default_value_t = 400, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// The same in the test
    #[arg(long, default_value_t = 5000, value_parser = value_parser!(u64).range(1..))]
    test_nodes: u64,
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Value(flags) => flags.run(),
            Self::Moves(flags) => flags.run(),
            Self::Plot(flags) => flags.run(),
        }
    }
}

impl Common {
    fn pool(&self) -> Result<Pool> {
        Ok(Pool::load(&find_shards(&self.games)?)?)
    }
}

impl Value {
    fn run(self) -> Result<()> {
        let mut recipe = match self.recipe {
            Preset::Fast => ValueRecipe::FAST,
            Preset::Thesis => ValueRecipe::THESIS,
        };
        (recipe.rounds, recipe.bootstrap_rounds) = (self.rounds, self.bootstrap_rounds);
        recipe.episodes = self.episodes.unwrap_or(recipe.episodes);
        recipe.plies = self.plies.unwrap_or(recipe.plies);
        recipe.nodes = self.nodes.unwrap_or(recipe.nodes);
        recipe.lambda = self.lambda.unwrap_or(recipe.lambda);
        recipe.seed = self.common.seed;
        let pool = self.common.pool()?;
        run::complete(
            &mut ValueTraining::new(recipe, &pool),
            self.rounds,
            &self.common.out,
            "value",
        )
    }
}

impl Moves {
    fn run(self) -> Result<()> {
        let Self { common, rounds, trees, nodes, test_nodes } = self;
        let pool = common.pool()?;
        let mut training = MoveTraining::new(&pool, rounds, trees, nodes, common.seed);
        run::complete(&mut training, rounds, &common.out, "moves")?;
        let kinds = ["new positions", "of them with no winning capture as the best move"];
        for (accuracy, kind) in training.test(trees, test_nodes).into_iter().zip(kinds) {
            let Accuracy { positions, first, top_three, .. } = accuracy;
            let [first, top_three] =
                [first, top_three].map(|count| 100.0 * count as f64 / positions.max(1) as f64);
            progress::say(format_args!(
                "{positions} {kind}: first in {first:.1}%, among the first three in {top_three:.1}%"
            ));
        }
        Ok(())
    }
}
