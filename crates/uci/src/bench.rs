//! A fixed piece of search. Its node count is the search's signature, and its speed the machine's.

use std::time::Duration;

use gerenuk_chess::{Game, Position};
use gerenuk_eval::{Model, simd::Simd};
use gerenuk_search::{Cutoffs, Engine, Limits, Unattended};

use crate::{Frontend, brain::Brain, output};

/// Of the search that prunes, and of those that do not.
const DEFAULT_DEPTHS: [u32; 2] = [15, 5];

/// Positions from Gerenuk's own games, from the opening to the ending.
const POSITIONS: &str = include_str!("bench.epd");

/// Searches each position with a new engine's settings, so that only the evaluator and the kind of
/// search matter.
pub fn run(brain: &Brain, depth: Option<u32>, frontend: &dyn Frontend) {
    let depth = depth.unwrap_or(DEFAULT_DEPTHS[usize::from(brain.is_plain())]);
    let mut engine = Engine::new(Model::nnue());
    brain.equip(&mut engine);
    let (mut nodes, mut cutoffs, mut searching) = (0, Cutoffs::default(), Duration::ZERO);
    for fen in POSITIONS.lines() {
        let position: Position = fen.parse().expect("the bench positions are valid");
        engine.clear();
        let start = frontend.elapsed();
        let choice =
            engine.search(&Game::new(position), &Limits::default().depth(depth), &Unattended);
        searching += frontend.elapsed() - start;
        frontend.send(&format!("{:>9} {fen}", choice.nodes));
        nodes += choice.nodes;
        cutoffs += choice.cutoffs;
    }
    let cutoffs = output::describe_cutoffs(cutoffs).unwrap_or("no cut-offs".into());
    frontend.send(&format!("depth {depth}, {}, {cutoffs}", Simd::best().name()));
    frontend.send(&format!("{nodes} nodes {} nps", output::nodes_per_second(nodes, searching)));
}
