//! Positions from inside searches, each with its best move. They are unlike those of games: in many,
//! the last move has thrown something away.

use std::{sync::Mutex, time::Duration};

use fastrand::Rng;
use gerenuk_chess::{Game, Move, Position};
use gerenuk_eval::Model;
use gerenuk_search::{Engine, Host, Limits, Method, Unattended};

use super::Pool;
use crate::play::soft_limit;

const TREE_NODES: u64 = 2000;
const POSITIONS_PER_TREE: usize = 8;

/// Keeps the positions whose moves a search tries.
#[derive(Default)]
struct Collector(Mutex<Vec<Position>>);

impl Host for Collector {
    fn elapsed(&self) -> Duration {
        Duration::ZERO
    }

    fn expand(&self, position: &Position) {
        self.0.lock().expect("no thread panics").push(position.clone());
    }
}

fn small_engine(method: Method) -> Engine {
    let mut engine = Engine::new(Model::nnue());
    let _ = engine.set_hash_size(1);
    engine.set_method(method);
    engine
}

/// A few positions with a choice of moves, from each of `trees` probability-limited searches.
fn positions(pool: &Pool, trees: u32, random: &mut Rng) -> Vec<Position> {
    let (mut explorer, mut positions) = (small_engine(Method::Probability), Vec::new());
    for _ in 0..trees {
        let collector = Collector::default();
        explorer.search(&pool.draw(random), &Limits::default().nodes(TREE_NODES), &collector);
        let inside = collector.0.into_inner().expect("no thread panics");
        let choices = inside.into_iter().filter(|position| position.legal_move_count() > 1);
        positions.extend(random.choose_multiple(choices, POSITIONS_PER_TREE));
    }
    positions
}

/// The same, each labelled by the engine's own search with that soft limit.
pub fn labelled_positions(
    pool: &Pool,
    trees: u32,
    nodes: u64,
    random: &mut Rng,
) -> Vec<(Position, Move)> {
    let mut judge = small_engine(Method::Depth);
    let limits = soft_limit(nodes);
    let label = |position: Position| {
        let best = judge.search(&Game::new(position.clone()), &limits, &Unattended).line.moves[0];
        (position, best)
    };
    positions(pool, trees, random).into_iter().map(label).collect()
}
