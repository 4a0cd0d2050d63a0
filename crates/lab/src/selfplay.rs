//! `gerenuk-lab selfplay`.

use std::{
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use clap::value_parser;
use gerenuk_eval::internals::NetworkFile;
use gerenuk_files::InFile;
use gerenuk_learn::SelfPlay;

use crate::{
    cluster::{Dispatcher, Job},
    device::{DeviceChoice, Kind},
    models, progress,
};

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
    /// Begin each game in an attack on a king, and give other moves a tenth of the nodes
    #[arg(long, conflicts_with = "device")]
    assaults: bool,
    /// The folder for the files
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    device: DeviceChoice,
}

impl Arguments {
    pub fn run(self, cluster: Option<&Dispatcher>) -> Result<()> {
        let Self { seed, shards, games, nodes, .. } = self;
        if self.assaults {
            ensure!(cluster.is_none(), "--assaults are not played on a cluster");
            let model = models::load(&self.evaluator)?;
            let bar = progress::bar("Playing", "games", shards * games);
            let batch = SelfPlay { model, seed, shards, games, nodes };
            batch.run_assaults(&self.out, &|games| bar.inc(games))?;
        } else if let Some(device) = cluster.map_or_else(|| self.device.open(), |_| Ok(None))? {
            let NetworkFile { parameters: network, lookout } =
                models::load_for_device(&self.evaluator)?;
            let batch = gerenuk_gpu::SelfPlay { network, seed, shards, games, nodes };
            let bar = progress::bar("Playing", "games", shards * games);
            let tally =
                batch.run_with_lookout(lookout, 0..shards, &device, &self.out, &|games| {
                    bar.inc(games)
                })?;
            bar.finish_and_clear();
            progress::say_speed(tally.nodes, "nodes", tally.time);
        } else {
            let model = models::load(&self.evaluator)?;
            let batch = SelfPlay { model, seed, shards, games, nodes };
            play(&batch, &self.evaluator, &self.out, cluster, self.device.device)?;
        }
        progress::say(format_args!("{} games in {}", shards * games, self.out.display()));
        Ok(())
    }
}

/// `evaluator` names the batch's model, and `device` is what a cluster's workers use.
pub fn play(
    batch: &SelfPlay,
    evaluator: &Path,
    folder: &Path,
    cluster: Option<&Dispatcher>,
    device: Option<Kind>,
) -> Result<()> {
    let &SelfPlay { seed, shards, games, nodes, .. } = batch;
    let bar = progress::bar("Playing", "games", shards * games);
    let Some(cluster) = cluster else { return Ok(batch.run(folder, &|games| bar.inc(games))?) };
    std::fs::create_dir_all(folder).in_file(folder)?;
    let mut missing = Vec::new();
    for index in 0..shards {
        if batch.has_shard(index, folder)? { bar.inc(games) } else { missing.push(index) }
    }
    let evaluator = || evaluator.to_string_lossy().into();
    let job = |&index| Job::SelfPlay { evaluator: evaluator(), seed, index, games, nodes, device };
    cluster.run(missing.iter().map(job), &mut |number, bytes| {
        batch.accept_shard(missing[number], folder, &bytes)?;
        bar.inc(games);
        Ok(ControlFlow::Continue(()))
    })
}
