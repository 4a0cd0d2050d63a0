//! `gerenuk-lab duel`.

use std::{
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use anyhow::Result;
use clap::value_parser;
use gerenuk_arena::{Elo, Pairs};

use crate::{
    cluster::{Dispatcher, Job},
    device::DeviceChoice,
    models, progress,
};

/// A job of a cluster has this many pairs over the nodes of a move, which takes a few seconds.
const JOB_NODES: u64 = 20_000;

/// Play two evaluators against each other in the same search, at equal nodes.
///
/// Each pair of games has a random opening, played with both colours.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  gerenuk-lab duel run/best.nnue nnue --nodes 5000 --device cuda"
)]
pub struct Arguments {
    /// nnue, classical, material, a network file, or a .txt file of classical weights
    first: PathBuf,
    /// Its opponent
    second: PathBuf,
    /// Pairs of games
    #[arg(long, default_value_t = 1000, value_parser = value_parser!(u64).range(1..=1 << 32))]
    pairs: u64,
    /// A move's search starts no new pass after this many nodes
    #[arg(long, default_value_t = 1000, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// Chooses the openings
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    device: DeviceChoice,
}

impl Arguments {
    pub fn run(self, cluster: Option<&Dispatcher>) -> Result<()> {
        let Self { first, second, pairs, nodes, seed, device } = self;
        let result = match device.open()? {
            None => on_processor([&first, &second], pairs, nodes, seed, cluster)?,
            Some(device) => {
                let networks =
                    [&models::load_for_device(&first)?, &models::load_for_device(&second)?];
                let bar = progress::bar("Testing", "games", 2 * pairs);
                let on_games = |games| bar.inc(games);
                gerenuk_gpu::duel_with_lookouts(&device, networks, pairs, nodes, seed, &on_games)?
                    .into_iter()
                    .collect()
            }
        };
        let (first, second, games) = (first.display(), second.display(), 2 * pairs);
        progress::say(format_args!("{first} against {second}, {nodes} nodes, random openings"));
        progress::say(format_args!("{games} games: pairs {:?}\nElo {}", result.0, elo(&result)));
        Ok(())
    }
}

pub fn on_processor(
    evaluators: [&Path; 2],
    pairs: u64,
    nodes: u64,
    seed: u64,
    cluster: Option<&Dispatcher>,
) -> Result<Pairs> {
    let models = [&models::load(evaluators[0])?, &models::load(evaluators[1])?];
    let bar = progress::bar("Testing", "games", 2 * pairs);
    let Some(cluster) = cluster else {
        return Ok(gerenuk_learn::duel(models, pairs, nodes, seed, &|| bar.inc(2))
            .into_iter()
            .collect());
    };
    let (step, mut half_points) = ((JOB_NODES / nodes).max(1), Vec::new());
    let job = |first: u64| {
        let evaluators = evaluators.map(|name| name.to_string_lossy().into());
        Job::Duel { evaluators, seed, pairs: first..pairs.min(first + step), nodes }
    };
    cluster.run((0..pairs).step_by(step as usize).map(job), &mut |_, result| {
        bar.inc(2 * result.len() as u64);
        half_points.extend(result);
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(half_points.into_iter().collect())
}

pub fn elo(pairs: &Pairs) -> Elo {
    pairs.elo().expect("at least one pair was played")
}
