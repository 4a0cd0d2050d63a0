//! Filling ordinary shards with games from a device.

use std::{
    collections::BTreeMap,
    ops::Range,
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use gerenuk_eval::{
    Model,
    internals::NetworkFile,
    lookout::Lookout,
    nnue::{Network, Parameters},
};
use gerenuk_learn::internals::{OpenShard, Searcher, random_for};
use rayon::prelude::*;

use crate::{
    device::Device,
    error::Result,
    hall::{Fixture, GameKernel, Hall},
    source::Build,
};

/// A batch of self-play, as [`gerenuk_learn::SelfPlay`] is for the engine's own search.
pub struct SelfPlay {
    /// The evaluation of both sides.
    pub network: Parameters,
    /// Chooses the starting positions.
    pub seed: u64,
    /// The number of files.
    pub shards: u64,
    /// Games in each.
    pub games: u64,
    /// The soft limit for a move.
    pub nodes: u64,
}

/// How much was searched.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Tally {
    /// Moves made in all searches.
    pub nodes: u64,
    /// The time that took, without the checking and writing of the games.
    pub time: Duration,
}

impl SelfPlay {
    /// Writes the shards into a folder, and carries on from whatever an earlier run left there.
    /// The Rust rules replay every game first. `on_games` hears how many more are written.
    pub fn run(&self, device: &Device, folder: &Path, on_games: &dyn Fn(u64)) -> Result<Tally> {
        self.run_shards(0..self.shards, device, folder, on_games)
    }

    /// The same for some of the shards.
    pub fn run_shards(
        &self,
        indices: Range<u64>,
        device: &Device,
        folder: &Path,
        on_games: &dyn Fn(u64),
    ) -> Result<Tally> {
        self.run_with_lookout(None, indices, device, folder, on_games)
    }

    /// The same, with any lookout of the network.
    #[doc(hidden)]
    pub fn run_with_lookout(
        &self,
        lookout: Option<Lookout>,
        indices: Range<u64>,
        device: &Device,
        folder: &Path,
        on_games: &dyn Fn(u64),
    ) -> Result<Tally> {
        let network = NetworkFile { parameters: self.network.clone(), lookout };
        let (&Self { seed, shards, games, nodes, .. }, first) = (self, indices.start);
        let model = Model::Nnue(Arc::new(Network::from_file(&network)?));
        let batch = gerenuk_learn::SelfPlay { model, seed, shards, games, nodes };
        let kernel = GameKernel::new(device, Build::for_networks(&[&network]))?;
        let mut hall = Hall::new(&kernel, &[&network], indices.end.saturating_sub(first) * games)?;
        let open = |index| OpenShard::new(&batch, Searcher::Kernel, folder, index);
        let mut files =
            indices.into_par_iter().map(open).collect::<std::result::Result<Vec<_>, _>>()?;

        let games_left: Vec<_> = files.iter().map(OpenShard::games_left).collect();
        on_games(games_left.iter().map(|games| games.start).sum());
        let mut fixtures = (first..).zip(games_left).flat_map(|(shard, games)| {
            games.map(move |game| {
                Fixture::of_self_play((shard, game), &mut random_for(&[seed, shard, game]))
            })
        });
        // By shard: the games that have ended before an earlier one.
        let (mut early, mut time) = (BTreeMap::<u64, BTreeMap<_, _>>::new(), Duration::ZERO);
        loop {
            let begun = Instant::now();
            let Some(reports) = hall.play_slice(&mut fixtures, nodes, None)? else { break };
            time += begun.elapsed();
            let records = reports.par_iter().map(|report| Ok((report.tag, report.replay()?)));
            for ((shard, game), record) in records.collect::<Result<Vec<_>>>()? {
                early.entry(shard).or_default().insert(game, record);
            }
            for (&shard, records) in &mut early {
                let file = &mut files[(shard - first) as usize];
                let next: Vec<_> =
                    file.games_left().map_while(|game| records.remove(&game)).collect();
                file.add(&next)?;
                on_games(next.len() as u64);
            }
            early.retain(|_, records| !records.is_empty());
        }
        Ok(Tally { nodes: hall.nodes, time })
    }
}
