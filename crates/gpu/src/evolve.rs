//! Generations against the clock. Positions never leave the device.

use std::{
    ops::ControlFlow,
    time::{Duration, Instant},
};

use gerenuk_eval::nnue::{Network, Parameters};
use gerenuk_learn::{
    Recipe,
    internals::{Adam, Order, finished_network, first_values, random_for, scheduled},
};

use crate::{
    device::Device,
    duel,
    error::Result,
    hall::{Fixture, GameKernel, Hall},
    layout,
    learner::{Learner, Walk},
    material_network,
    ring::Samples,
    train::STEPS_BETWEEN_WAITS,
};

/// A generation lasts this share of the run so far, so that a weak teacher is soon replaced.
const GENERATION_SHARE: f64 = 1.0 / 6.0;
/// And at least this share of the whole.
const SHORTEST_GENERATION: f64 = 1.0 / 200.0;
const TRAINING_SHARE: f64 = 0.25;
/// The last test gets this many times as long as the longest so far.
const TEST_RESERVE: f64 = 1.5;
/// The last generation's greatest rate, as a share of the first's.
const FINAL_RATE_SHARE: f64 = 0.3;
/// From material alone, the first games have this share of the last ones' nodes.
const FIRST_NODES_SHARE: f64 = 0.05;
/// Of the memory that is free at the start. The rest is for tests, and for cuBLAS.
const SAMPLES_MEMORY_SHARE: f64 = 0.6;
const PAWN_VALUE_SAMPLES: u64 = 1 << 15;

/// What an [`Evolution`] is to do.
pub struct Plan {
    /// The first teacher, which is also trained further if it fits the recipe. With none, the
    /// first games count material alone.
    pub start: Option<Parameters>,
    /// Its epochs are the most that one generation may have.
    pub recipe: Recipe,
    /// How long the whole run may take.
    pub time: Duration,
    /// The soft limit of the last games.
    pub nodes: u64,
    /// Pairs of games in each test.
    pub test_pairs: u64,
    /// The soft limit in those.
    pub test_nodes: u64,
}

/// One round of playing, training and testing.
#[non_exhaustive]
pub struct Generation {
    /// The games that it added.
    pub games: u64,
    /// Their soft limit.
    pub nodes: u64,
    /// All that the run has kept so far.
    pub positions: u64,
    /// The new network's half-points in each pair against the best before it.
    pub half_points: Vec<u8>,
    /// That network, if it won.
    pub promoted: Option<Parameters>,
}

/// A run in progress.
pub struct Evolution {
    plan: Plan,
    begun: Instant,
    kernel: GameKernel,
    hall: Hall<()>,
    learner: Learner,
    samples: Samples,
    best: Parameters,
    random: fastrand::Rng,
    longest_test: Duration,
    is_over: bool,
}

impl Evolution {
    /// Starts the clock, and prepares the device.
    pub fn new(device: &Device, plan: Plan) -> Result<Self> {
        let (begun, recipe) = (Instant::now(), &plan.recipe);
        let best = plan.start.clone().unwrap_or_else(material_network);
        Network::new(&best)?;
        let start = plan.start.as_ref().filter(|start| recipe.can_start_from(start));
        let adam = Adam::new(first_values(recipe, start)?);
        let learner = Learner::new(device, &recipe.shape)?;
        learner.load(&adam)?;
        let kernel = GameKernel::new(device, layout::width_for([&recipe.shape, &best.shape]))?;
        let hall = Hall::new(&kernel, &[&best], u64::MAX)?;
        let samples =
            Samples::empty(device, (device.free_bytes()? as f64 * SAMPLES_MEMORY_SHARE) as u64)?;
        let (random, longest_test) = (random_for(&[recipe.seed]), Duration::ZERO);
        Ok(Self {
            plan,
            begun,
            kernel,
            hall,
            learner,
            samples,
            best,
            random,
            longest_test,
            is_over: false,
        })
    }

    /// Runs one more, unless the time is up. `on_tick` is called several times a second.
    pub fn next_generation(&mut self, on_tick: &dyn Fn()) -> Result<Option<Generation>> {
        let Some(time) = self.allot_time() else { return Ok(None) };
        let (end, training_time) = (Instant::now() + time, time.mul_f64(TRAINING_SHARE));
        let nodes = self.soft_limit();
        let games = self.play(nodes, end - training_time, on_tick)?;
        if self.samples.made == 0 {
            return Ok(None);
        }
        self.train(end.max(Instant::now() + training_time / 2), on_tick)?;

        let testing_began = Instant::now();
        let recent = self.samples.read(self.samples.latest(PAWN_VALUE_SAMPLES))?;
        let values = self.learner.values.read_all()?;
        let candidate = finished_network(&self.plan.recipe.shape, &values, &recent);
        let Some(half_points) = self.test(&candidate, on_tick)? else { return Ok(None) };
        self.longest_test = self.longest_test.max(testing_began.elapsed());

        let lead: i64 = half_points.iter().map(|&points| i64::from(points) - 2).sum();
        let promoted = (lead > 0).then_some(candidate);
        if let Some(network) = &promoted {
            self.hall.set_networks(&[network])?;
            self.best = network.clone();
        }
        Ok(Some(Generation { games, nodes, positions: self.samples.made, half_points, promoted }))
    }

    /// How much of the run's time has passed, from 0 to 1.
    fn progress(&self) -> f64 {
        self.begun.elapsed().div_duration_f64(self.plan.time).min(1.0)
    }

    /// For the next generation's games and training. The last takes what would be too little for
    /// another.
    fn allot_time(&mut self) -> Option<Duration> {
        let reserve = self.longest_test.mul_f64(TEST_RESERVE);
        let left =
            self.plan.time.checked_sub(self.begun.elapsed() + reserve).filter(|_| !self.is_over)?;
        let share = (self.progress() * GENERATION_SHARE).max(SHORTEST_GENERATION);
        let usual = self.plan.time.mul_f64(share);
        self.is_over = left < usual + usual / 2 + reserve;
        Some(if self.is_over { left } else { usual })
    }

    /// A weak network learns most from many cheap games, so from material the limit rises.
    fn soft_limit(&self) -> u64 {
        let share = if self.plan.start.is_some() { 1.0 } else { self.progress().sqrt() };
        (self.plan.nodes as f64 * share.max(FIRST_NODES_SHARE)).ceil() as u64
    }

    /// Until `end`, and beyond it until there is something new to learn. Returns the games finished.
    fn play(&mut self, nodes: u64, end: Instant, on_tick: &dyn Fn()) -> Result<u64> {
        let (mut games, mut random, made) = (0, self.random.fork(), self.samples.made);
        let mut fixtures = std::iter::repeat_with(|| Fixture::of_self_play((), &mut random));
        while (Instant::now() < end || self.samples.made == made) && self.progress() < 1.0 {
            let reports = self.hall.play_slice(&mut fixtures, nodes, Some(&mut self.samples))?;
            games += reports.map_or(0, |reports| reports.len() as u64);
            on_tick();
        }
        Ok(games)
    }

    /// On the later half of the run, until `end` or the recipe's epochs. The rate falls to nothing
    /// by whichever comes first.
    fn train(&mut self, end: Instant, on_tick: &dyn Fn()) -> Result<()> {
        let window = self.samples.latest(self.samples.made.div_ceil(2));
        let (count, batch) = (window.end - window.start, self.learner.batch_size());
        let stride = Order::new(count, &mut self.random).stride;
        let walk = Walk { samples: &self.samples, window, stride };
        let most_steps = (count * u64::from(self.plan.recipe.epochs)).div_ceil(batch);
        let cooling = 1.0 - (1.0 - FINAL_RATE_SHARE) * self.progress();
        let (begun, rate) = (Instant::now(), self.plan.recipe.rate * cooling as f32);
        let (mut step, mut steps) = (0, most_steps);
        while step < steps {
            let places = step * batch..(step + 1) * batch;
            self.learner.step(&walk, places, Some(scheduled(rate, step, steps)))?;
            step += 1;
            if step % STEPS_BETWEEN_WAITS == 0 {
                self.learner.take_loss()?;
                let share_done =
                    begun.elapsed().div_duration_f64(end.saturating_duration_since(begun));
                steps = most_steps.min((step as f64 / share_done) as u64);
                on_tick();
            }
        }
        Ok(())
    }

    /// `None` if the run's time ends first.
    fn test(&mut self, candidate: &Parameters, on_tick: &dyn Fn()) -> Result<Option<Vec<u8>>> {
        let (Plan { test_pairs, test_nodes, .. }, seed) = (&self.plan, self.random.u64(..));
        duel::play(&self.kernel, [candidate, &self.best], *test_pairs, *test_nodes, seed, &|_| {
            on_tick();
            if self.progress() < 1.0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })
    }
}
