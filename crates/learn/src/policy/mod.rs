//! Teaching the policy which quiet moves self-play has chosen. It may change in any release.

mod gradient;

use gerenuk_chess::{Move, Position};
use gerenuk_eval::{dispatch, policy::Policy, simd::Simd};
use rayon::prelude::*;

use self::gradient::{MAX_WEIGHT, Weights};
use crate::{
    Record,
    adam::{Adam, scheduled},
    slopes,
};

/// One game in this many is held out.
const HELD_OUT_EVERY: usize = 64;
/// The choices of this many games are shuffled together. Those of all would fill the memory.
const GAMES_AT_ONCE: usize = 8000;
const BATCH: usize = 4096;
const RATE: f32 = 0.006;
const DECAY: f32 = 0.05;

/// How the policy does on the held-out games, after a pass over the others.
pub struct Pass {
    /// From 1.
    pub epoch: u32,
    /// The mean of −ln(the chance given to the move played).
    pub loss: f64,
    /// The share of the moves played that it found likeliest.
    pub matched: f64,
}

/// A position, and the quiet move that was played in it.
type Choice = (Position, Move);

/// The search asks no advice in check.
fn choices(record: &Record) -> impl Iterator<Item = Choice> {
    let plies = record.plies().map(|(position, mv, _)| (position, mv));
    plies.filter(|(position, mv)| mv.is_quiet() && !position.in_check())
}

/// `None` if there are too few games to learn from some and be tested on others.
pub fn train(
    games: &[Record],
    epochs: u32,
    seed: u64,
    watch: &mut dyn FnMut(Pass),
) -> Option<Policy> {
    let tests: Vec<_> = games.iter().step_by(HELD_OUT_EVERY).flat_map(choices).collect();
    let mut games: Vec<_> = games.chunks(HELD_OUT_EVERY).flat_map(|games| &games[1..]).collect();
    let count: usize = games.par_iter().map(|record| choices(record).count()).sum();
    if tests.is_empty() || count == 0 {
        return None;
    }
    let (mut random, simd) = (fastrand::Rng::with_seed(seed), Simd::best());
    let mut adam = Adam::new(gradient::first_weights(&mut random));
    let (mut step, steps) = (0, u64::from(epochs) * count.div_ceil(BATCH) as u64);
    for epoch in 1..=epochs {
        random.shuffle(&mut games);
        for group in games.chunks(GAMES_AT_ONCE) {
            let all: Vec<_> = group.iter().flat_map(|record| choices(record)).collect();
            let mut order: Vec<_> = all.iter().collect();
            random.shuffle(&mut order);
            for batch in order.chunks(BATCH) {
                let weights = Weights::of(&adam.values);
                let (_, slopes) =
                    slopes::of_batch(batch, |part| dispatch!(simd, |cpu| weights.slopes(part)));
                let rate = scheduled(RATE, step, steps);
                dispatch!(simd, |cpu| adam.step(&slopes, rate, DECAY, MAX_WEIGHT));
                step += 1;
            }
        }
        let (loss, matched) = Weights::of(&adam.values).judge(&tests);
        watch(Pass { epoch, loss, matched });
    }
    Some(Weights::of(&adam.values).rounded())
}
