//! Games at a fixed number of nodes a move, inside one process.

use std::ops::Range;

use fastrand::Rng;
use gerenuk_chess::{Color, Game, Outcome, Position};
use gerenuk_eval::{Model, Score};
use gerenuk_search::{Choice, Engine, Host, Limits, Unattended};
use rayon::prelude::*;

use crate::{Record, starts};

/// An opening that a short search scores beyond this is lopsided already, and is dropped.
pub const MAX_START_SCORE: i32 = 300;
const START_CHECK_NODES: u64 = 200;
/// A pass may run to this many times the soft limit before it is cut off.
pub const HARD_LIMIT_FACTOR: u64 = 20;
const NODES_PER_HASH_MEGABYTE: u64 = 4000;

pub const RESIGN_SCORE: i32 = 1200;
pub const RESIGN_PLIES: usize = 4;
/// One game in this many is played to its end, so that winning is learned too.
const PLAY_OUT_ODDS: u32 = 4;
pub const DRAW_SCORE: i32 = 15;
pub const DRAW_PLIES: usize = 20;
pub const FIRST_DRAW_PLY: usize = 80;
pub const MAX_GAME_PLIES: usize = 600;

/// A generator for one piece of work, which does not depend on any other's.
pub fn random_for(path: &[u64]) -> Rng {
    path.iter().fold(Rng::with_seed(0), |mut parent, &step| Rng::with_seed(parent.u64(..) ^ step))
}

/// No new pass starts after this many nodes, and a very long one is cut off.
pub fn soft_limit(nodes: u64) -> Limits {
    Limits::default().soft_nodes(nodes).nodes(nodes.saturating_mul(HARD_LIMIT_FACTOR))
}

/// An engine with a soft limit on its nodes.
pub struct Player {
    engine: Engine,
    limits: Limits,
}

impl Player {
    pub fn new(model: &Model, nodes: u64) -> Self {
        let mut engine = Engine::new(model.clone());
        let megabytes = (1 + nodes / NODES_PER_HASH_MEGABYTE) as usize;
        let _ = engine.set_hash_size(megabytes.min(Engine::DEFAULT_HASH_MEGABYTES));
        Self { engine, limits: soft_limit(nodes) }
    }

    pub fn forget(&mut self) {
        self.engine.clear();
    }

    pub fn think(&mut self, game: &Game) -> Choice {
        self.engine.search(game, &self.limits, &Unattended)
    }

    /// The same with another soft limit.
    pub fn think_for(&mut self, game: &Game, nodes: u64) -> Choice {
        self.think_watched(game, nodes, &Unattended)
    }

    /// The same, while a host looks on.
    pub fn think_watched(&mut self, game: &Game, nodes: u64, host: &dyn Host) -> Choice {
        self.engine.search(game, &soft_limit(nodes), host)
    }

    /// Forgets the last game, and finds an opening in which neither side is lost.
    pub fn level_opening(&mut self, random: &mut Rng) -> Position {
        self.engine.clear();
        loop {
            let game = Game::new(starts::opening(random));
            let limits = Limits::default().soft_nodes(START_CHECK_NODES);
            let score = self.engine.search(&game, &limits, &Unattended).line.score;
            // A model that finds every start lopsided must still get one in the end.
            if score.value().abs() <= MAX_START_SCORE || random.u8(..) == 0 {
                return game.position().clone();
            }
        }
    }

    /// Forgets the last game, and finds a start to learn from.
    pub fn varied_start(&mut self, random: &mut Rng) -> Position {
        match starts::unusual(random) {
            Some(start) => {
                self.engine.clear();
                start
            }
            None => self.level_opening(random),
        }
    }
}

/// Whether a game may be ended before the rules end it.
pub fn may_adjudicate(random: &mut Rng) -> bool {
    random.u32(..PLAY_OUT_ODDS) != 0
}

/// One game, with the players moving in turn. A single player takes both sides.
pub fn play(players: &mut [Player], start: Position, random: &mut Rng) -> Record {
    play_with(start, may_adjudicate(random), |game, scores| {
        players[scores.len() % players.len()].think(game)
    })
}

/// One game, whose moves `think` chooses. It is also told the scores so far.
pub fn play_with(
    start: Position,
    may_adjudicate: bool,
    mut think: impl FnMut(&Game, &[Score]) -> Choice,
) -> Record {
    let mut game = Game::new(start);
    let mut scores = Vec::new();
    loop {
        let verdict = || adjudicate(&scores, !game.position().turn(), may_adjudicate);
        if let Some(outcome) = game.outcome().or_else(verdict) {
            return Record { game, scores, outcome };
        }
        let choice = think(&game, &scores);
        game.play(choice.best_move().expect("a game that has not ended has a move"));
        scores.push(choice.line.score);
    }
}

/// Ends a game whose result both sides have agreed on for a while.
fn adjudicate(scores: &[Score], last_mover: Color, is_allowed: bool) -> Option<Outcome> {
    let lately = |plies: usize, holds: &dyn Fn(i32) -> bool| {
        let for_last_mover = scores.iter().rev().zip([1, -1].into_iter().cycle());
        is_allowed
            && scores.len() >= plies
            && for_last_mover.take(plies).all(|(score, sign)| holds(sign * score.value()))
    };
    if lately(RESIGN_PLIES, &|score| score >= RESIGN_SCORE) {
        return Some(Outcome::Win(last_mover));
    }
    let is_dead =
        scores.len() >= FIRST_DRAW_PLY && lately(DRAW_PLIES, &|score| score.abs() <= DRAW_SCORE);
    (is_dead || scores.len() >= MAX_GAME_PLIES).then_some(Outcome::Draw)
}

/// Plays `pairs` random starts with both colours. Returns the first model's half-points, from 0 to
/// 4, in each pair.
pub fn duel(
    models: [&Model; 2],
    pairs: u64,
    nodes: u64,
    seed: u64,
    on_pair: &(dyn Fn() + Sync),
) -> Vec<u8> {
    duel_pairs(models, 0..pairs, nodes, seed, on_pair)
}

/// The part of a [`duel`] that has these numbers.
pub fn duel_pairs(
    models: [&Model; 2],
    pairs: Range<u64>,
    nodes: u64,
    seed: u64,
    on_pair: &(dyn Fn() + Sync),
) -> Vec<u8> {
    let play_pair = |players: &mut [Player; 2], pair: u64| {
        let mut random = random_for(&[seed, pair]);
        let start = players[1].level_opening(&mut random);
        let half_points = [start.turn(), !start.turn()].map(|first_models_side| {
            players.iter_mut().for_each(Player::forget);
            let outcome = play(players, start.clone(), &mut random).outcome;
            players.reverse();
            outcome.half_points(first_models_side)
        });
        on_pair();
        half_points.iter().sum()
    };
    let players = || models.map(|model| Player::new(model, nodes));
    pairs.into_par_iter().map_init(players, play_pair).collect()
}
