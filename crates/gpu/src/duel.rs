//! A match between two networks at equal nodes.

use std::ops::ControlFlow;

use gerenuk_chess::Color;
use gerenuk_eval::{
    internals::NetworkFile,
    nnue::{Network, Parameters},
};
use gerenuk_learn::internals::{opening, random_for};

use crate::{
    device::Device,
    error::Result,
    hall::{Fixture, GameKernel, Hall},
    source::Build,
};

/// Plays `pairs` random openings with both colours, at a soft limit of `nodes`. Returns the first
/// network's half-points, from 0 to 4, in each pair. `on_games` hears how many more are done.
pub fn duel(
    device: &Device,
    networks: [&Parameters; 2],
    pairs: u64,
    nodes: u64,
    seed: u64,
    on_games: &dyn Fn(u64),
) -> Result<Vec<u8>> {
    let [first, second] = networks.map(|network| network.clone().into());
    duel_with_lookouts(device, [&first, &second], pairs, nodes, seed, on_games)
}

/// The same, for networks that may have lookouts.
#[doc(hidden)]
pub fn duel_with_lookouts(
    device: &Device,
    networks: [&NetworkFile; 2],
    pairs: u64,
    nodes: u64,
    seed: u64,
    on_games: &dyn Fn(u64),
) -> Result<Vec<u8>> {
    networks.into_iter().try_for_each(|network| Network::from_file(network).map(drop))?;
    let kernel = GameKernel::new(device, Build::for_networks(&networks))?;
    let half_points = play(&kernel, networks, pairs, nodes, seed, &|games| {
        on_games(games);
        ControlFlow::Continue(())
    });
    Ok(half_points?.unwrap_or_default())
}

/// `None` if `on_games` broke it off.
pub(crate) fn play(
    kernel: &GameKernel,
    networks: [&NetworkFile; 2],
    pairs: u64,
    nodes: u64,
    seed: u64,
    on_games: &dyn Fn(u64) -> ControlFlow<()>,
) -> Result<Option<Vec<u8>>> {
    let mut fixtures = (0..pairs).flat_map(|pair| {
        let start = opening(&mut random_for(&[seed, pair]));
        [(Color::White, [0, 1]), (Color::Black, [1, 0])].map(|(side, networks)| Fixture {
            tag: (pair as usize, side),
            start: start.clone(),
            networks,
            may_adjudicate: true,
            must_be_level: false,
        })
    });
    let mut hall = Hall::new(kernel, &networks, 2 * pairs)?;
    let (mut half_points, mut games_left) = (vec![0; pairs as usize], 2 * pairs);
    while let Some(reports) = hall.play_slice(&mut fixtures, nodes, None)? {
        for report in &reports {
            let (pair, side) = report.tag;
            half_points[pair] += report.outcome().half_points(side);
        }
        games_left -= reports.len() as u64;
        if on_games(reports.len() as u64).is_break() && games_left > 0 {
            return Ok(None);
        }
    }
    Ok(Some(half_points))
}
