//! The value network learns to count material, and from then on only from its own searches.

use std::sync::Arc;

use gerenuk_chess::{Position, Role};
use gerenuk_eval::{
    Model, dispatch,
    giraffe::{
        ValueNetwork,
        internals::{Features, ValueWeights},
    },
    simd::Simd,
};
use gerenuk_search::Engine;
use rayon::prelude::*;

use super::{
    Course, Pool,
    optimiser::{Optimiser, Schedule, numbers_mut, randomise},
    td_leaf::Episode,
    value_gradient::{Lesson, Loss},
};
use crate::{
    calibrate,
    play::{random_for, soft_limit},
    sample::Sample,
};

const FIRST_WEIGHTS: f32 = 0.12;
/// What a pawn adds to the output, in the bootstrap.
const PAWN: f32 = 0.2;
const BOOTSTRAP_POSITIONS: usize = 20_000;
const BOOTSTRAP_RATE: f32 = 0.003;
/// An engine plays this many episodes before it is cleared.
const EPISODES_TOGETHER: u32 = 32;
const CALIBRATION_POSITIONS: usize = 5000;

/// The settings of TD-Leaf.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ValueRecipe {
    /// The rounds of the whole run.
    pub rounds: u32,
    /// Short games in each.
    pub episodes: u32,
    /// The length of each.
    pub plies: u32,
    /// The soft limit of each search.
    pub nodes: u64,
    /// What a change of the score counts for, with each ply that it lies ahead.
    pub lambda: f32,
    /// Adam's greatest rate. With it every leaf is learned from, twice, with a squared loss. With
    /// none, only each episode's first leaf is, in one step of AdaDelta on an absolute loss.
    pub rate: Option<f32>,
    /// Rounds of learning to count material, before the first of TD-Leaf.
    pub bootstrap_rounds: u32,
    /// Chooses all that is random.
    pub seed: u64,
}

impl ValueRecipe {
    /// As in the thesis.
    pub const THESIS: Self = Self {
        rounds: 1000,
        episodes: 256,
        plies: 12,
        nodes: 256,
        lambda: 0.7,
        rate: None,
        bootstrap_rounds: 100,
        seed: 1,
    };
    /// Many more lessons from each second of search.
    pub const FAST: Self = Self {
        episodes: 1024,
        plies: 24,
        nodes: 40,
        lambda: 0.8,
        rate: Some(0.001),
        ..Self::THESIS
    };
}

/// A value network in training.
pub struct ValueTraining<'a> {
    recipe: ValueRecipe,
    pool: &'a Pool,
    optimiser: Optimiser<ValueWeights>,
}

fn material_value(position: &Position) -> f32 {
    let count = |color, role| position.pieces(color, role).count() as f32;
    let lead = |role| count(position.turn(), role) - count(!position.turn(), role);
    let pawns = Role::ALL.into_iter().zip([1.0, 3.0, 3.0, 5.0, 9.0]);
    (PAWN * pawns.map(|(role, pawns)| pawns * lead(role)).sum::<f32>()).tanh()
}

fn lesson(position: &Position, target: f32, loss: Loss) -> Lesson {
    let simd = Simd::best();
    Lesson { features: dispatch!(simd, |cpu| Features::of(position)), target, loss, simd }
}

impl<'a> ValueTraining<'a> {
    /// Starts from a network that counts material, which takes some seconds to make.
    pub fn new(recipe: ValueRecipe, pool: &'a Pool) -> Self {
        let ValueRecipe { rounds, episodes, plies, nodes, lambda, rate, bootstrap_rounds, seed } =
            recipe;
        let settings = [rounds, episodes, plies, lambda.to_bits(), rate.map_or(0, f32::to_bits)];
        let settings = settings.into_iter().chain([bootstrap_rounds]).map(u64::from);
        let identity = settings.chain([nodes, seed, pool.fingerprint()]).collect();
        Self { recipe, pool, optimiser: Optimiser::new(bootstrap(&recipe, pool), identity) }
    }

    fn lessons(&self, network: &Arc<ValueNetwork>, group: u32) -> Vec<Lesson> {
        let ValueRecipe { episodes, plies, nodes, lambda, rate, seed, .. } = self.recipe;
        let mut random = random_for(&[seed, self.rounds_done().into(), group.into()]);
        let mut engine = Engine::new(Model::classical());
        let _ = engine.set_hash_size(1);
        engine.set_giraffe(network.clone());
        let limits = soft_limit(nodes);
        let episode = Episode { network, limits: &limits, plies, lambda };
        let (leaves, loss) =
            if rate.is_some() { (plies, Loss::Squared) } else { (1, Loss::Absolute) };
        let mut lessons = Vec::new();
        for _ in 0..EPISODES_TOGETHER.min(episodes - group * EPISODES_TOGETHER) {
            let played = episode.play(&mut engine, self.pool.draw(&mut random));
            let played = played.into_iter().take(leaves as usize).flatten();
            lessons.extend(played.map(|(leaf, target)| lesson(&leaf, target, loss)));
        }
        lessons
    }
}

fn bootstrap(recipe: &ValueRecipe, pool: &Pool) -> Box<ValueWeights> {
    let (mut weights, mut random) = (bytemuck::zeroed_box(), random_for(&[recipe.seed]));
    randomise(numbers_mut(&mut *weights), FIRST_WEIGHTS, &mut random);
    let mut optimiser = Optimiser::new(weights, Vec::new());
    let schedule = Schedule { rate: BOOTSTRAP_RATE, passes: 1, rounds: recipe.bootstrap_rounds };
    while optimiser.rounds_done < schedule.rounds {
        let games = (0..BOOTSTRAP_POSITIONS).map(|_| pool.draw(&mut random));
        let mut lessons: Vec<_> = games
            .map(|game| lesson(game.position(), material_value(game.position()), Loss::Squared))
            .collect();
        optimiser.learn_with_adam(&mut lessons, schedule, &mut random);
        optimiser.rounds_done += 1;
    }
    optimiser.weights
}

impl Course for ValueTraining<'_> {
    fn rounds_done(&self) -> u32 {
        self.optimiser.rounds_done
    }

    fn run_round(&mut self) -> f32 {
        let ValueRecipe { rounds, episodes, rate, seed, .. } = self.recipe;
        let network = Arc::new(ValueNetwork::new(&self.optimiser.weights, 0));
        let groups = (0..episodes.div_ceil(EPISODES_TOGETHER)).into_par_iter();
        let mut lessons: Vec<_> =
            groups.flat_map_iter(|group| self.lessons(&network, group)).collect();
        let mut random = random_for(&[seed, self.rounds_done().into()]);
        let loss = match rate {
            Some(rate) => {
                let schedule = Schedule { rate, passes: 2, rounds };
                self.optimiser.learn_with_adam(&mut lessons, schedule, &mut random)
            }
            None => self.optimiser.learn_with_adadelta(&lessons),
        };
        self.optimiser.rounds_done += 1;
        loss
    }

    fn network_file(&self) -> Vec<u8> {
        let (weights, mut random) = (&self.optimiser.weights, random_for(&[self.recipe.seed]));
        let network = ValueNetwork::new(weights, 0);
        let evaluate = |position: &Position| network.evaluate(position);
        let games = (0..CALIBRATION_POSITIONS).map(|_| self.pool.draw(&mut random));
        let samples: Vec<_> = games
            .map(|game| Sample::new(game.position(), evaluate(game.position()).expected_points()))
            .collect();
        ValueNetwork::new(weights, calibrate::pawn_value(&evaluate, &samples)).to_bytes()
    }

    fn checkpoint(&self) -> Vec<u8> {
        self.optimiser.checkpoint()
    }

    fn resume(&mut self, checkpoint: &[u8]) -> Result<(), &'static str> {
        self.optimiser.resume(checkpoint)
    }
}
