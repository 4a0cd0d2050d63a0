//! `gerenuk-lab selfplay`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::value_parser;
use gerenuk_learn::SelfPlay;

use crate::{device::DeviceChoice, models, progress};

/// Play games against itself, and keep them as training data.
///
/// The same arguments give the same files. Run it again to finish an interrupted run.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  gerenuk-lab selfplay --seed 1 --shards 8 --games 1000 --nodes 500 --out games"
)]
pub struct Arguments {
    /// Chooses the starting positions, and names the files
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Files to write; on the processor, each is played by one thread
    #[arg(long, default_value_t = 8, value_parser = value_parser!(u64).range(1..=1 << 24))]
    shards: u64,
    /// Games in each file
    #[arg(long, default_value_t = 1000, value_parser = value_parser!(u64).range(1..=1 << 20))]
    games: u64,
    /// A move's search starts no new pass after this many nodes
    #[arg(long, default_value_t = 500, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// nnue, classical, material, a network file, or a .txt file of classical weights
    #[arg(long, default_value = "nnue")]
    evaluator: PathBuf,
    /// The folder for the files
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    device: DeviceChoice,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let Self { seed, shards, games, nodes, .. } = self;
        if let Some(device) = self.device.open()? {
            let network = models::load_network(&self.evaluator)?;
            let batch = gerenuk_gpu::SelfPlay { network, seed, shards, games, nodes };
            let bar = progress::bar("Playing", "games", shards * games);
            let tally = batch.run(&device, &self.out, &|games| bar.inc(games))?;
            bar.finish_and_clear();
            progress::say_speed(tally.nodes, "nodes", tally.time);
        } else {
            let model = models::load(&self.evaluator)?;
            play(&SelfPlay { model, seed, shards, games, nodes }, &self.out)?;
        }
        progress::say(format_args!("{} games in {}", shards * games, self.out.display()));
        Ok(())
    }
}

pub fn play(batch: &SelfPlay, folder: &Path) -> Result<()> {
    let bar = progress::bar("Playing", "games", batch.shards * batch.games);
    Ok(batch.run(folder, &|games| bar.inc(games))?)
}
