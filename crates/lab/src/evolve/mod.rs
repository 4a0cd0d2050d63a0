//! `gerenuk-lab evolve`.

mod on_device;
mod on_processor;
mod run;

use std::{path::PathBuf, time::Duration};

use anyhow::{Context, Result, bail, ensure};
use clap::value_parser;
use gerenuk_learn::Dataset;

pub use self::run::Run;
use crate::{
    cluster::Dispatcher,
    device::DeviceChoice,
    recipe::{RecipeFlags, parse_share},
};

const MAX_MINUTES: f64 = 1e6;

/// Play, train, test against the best so far, promote the winner, and repeat.
///
/// The best network is DIR/best.nnue. Stop it at any time: the same command carries on. Settings
/// may change between generations.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gerenuk-lab evolve --generations 5 --width 128 --out run
  gerenuk-lab evolve --device cuda --minutes 8 --width 512 --out run")]
pub struct Arguments {
    /// The first teacher: nnue, classical, material, a network file, or a .txt file of weights
    /// [default: classical; on a GPU, material]
    #[arg(long)]
    from: Option<PathBuf>,
    /// On a GPU: how long to run
    #[arg(
        long,
        value_parser = parse_minutes,
        required_if_eq_any = [("device", "cuda"), ("device", "emulated")],
        conflicts_with_all = ["generations", "games", "window", "tutor_epochs"]
    )]
    minutes: Option<Duration>,
    /// On a GPU: give the network a lookout, if it has none
    #[arg(long, requires = "minutes")]
    lookout: bool,
    /// On a GPU: save the latest positions at the end, for the next run in DIR to learn from too.
    /// Each takes 32 bytes
    #[arg(long, requires = "minutes")]
    keep_positions: bool,
    /// On a GPU: the most of the time that goes to training [default: 0.15]
    #[arg(long, value_name = "SHARE", requires = "minutes", value_parser = parse_share)]
    training_share: Option<f32>,
    /// On the processor: stop when the run has this many generations
    #[arg(long, default_value_t = 10)]
    generations: usize,
    /// On the processor: new games in each generation
    #[arg(long, default_value_t = 20_000, value_parser = value_parser!(u64).range(2..=1 << 32))]
    games: u64,
    /// On the processor: train on the games of this many of the latest generations
    #[arg(long, default_value_t = 4, value_parser = value_parser!(u16).range(1..))]
    window: u16,
    /// How far ahead a target looks, as in train
    #[arg(long, default_value_t = Dataset::USUAL_LAMBDA, value_parser = parse_share)]
    lambda: f32,
    /// On the processor: a network that carries on learns from a tutor, as in train
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    tutor_epochs: Option<u32>,
    /// A move's search starts no new pass after this many nodes [default: 100; on a GPU, 500]
    #[arg(long, value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    #[command(flatten)]
    recipe: RecipeFlags,
    /// Pairs of games in each test [default: 300; on a GPU, 1500]
    #[arg(long, value_parser = value_parser!(u64).range(1..=1 << 32))]
    test_pairs: Option<u64>,
    /// The soft node limit in those games [default: 1000; on a GPU, 200]
    #[arg(long, value_parser = value_parser!(u64).range(1..))]
    test_nodes: Option<u64>,
    /// Chooses all that is random
    #[arg(long, default_value_t = 1)]
    seed: u32,
    /// The folder of the run
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    device: DeviceChoice,
}

fn parse_minutes(text: &str) -> Result<Duration> {
    let minutes =
        Some(text.parse::<f64>()?).filter(|&minutes| minutes > 0.0 && minutes <= MAX_MINUTES);
    let minutes =
        minutes.with_context(|| format!("expected more than 0, and at most {MAX_MINUTES}"))?;
    Ok(Duration::from_secs_f64(60.0 * minutes))
}

impl Arguments {
    pub fn run(self, cluster: Option<&Dispatcher>) -> Result<()> {
        ensure!(
            cluster.is_none() || self.minutes.is_none(),
            "--minutes runs on one GPU; on a cluster, give --generations and no --device"
        );
        match (self.device.open()?, self.minutes) {
            (Some(device), Some(time)) => on_device::evolve(&self, &device, time),
            (None, None) => on_processor::evolve(&self, cluster),
            _ => bail!("--minutes goes with --device cuda; on the processor, give --generations"),
        }
    }

    fn seed_of(&self, generation: usize) -> u64 {
        u64::from(self.seed) << 32 | generation as u64
    }
}
