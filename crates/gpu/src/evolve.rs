//! Generations against the clock. Positions never leave the device.

use std::{
    ops::ControlFlow,
    path::Path,
    time::{Duration, Instant},
};

use gerenuk_eval::{
    internals::NetworkFile,
    lookout::Lookout,
    nnue::{Network, Parameters},
};
use gerenuk_learn::{
    Recipe,
    internals::{Adam, LAMBDA, Order, first_values, random_for, scheduled},
    lookout::gradient,
};
use rayon::prelude::*;

use crate::{
    device::Device,
    duel,
    error::Result,
    hall::{Fixture, GameKernel, Hall, Harvest},
    history::History,
    learner::{Learner, Walk},
    material_network,
    ring::Samples,
    source::Build,
    train::STEPS_BETWEEN_WAITS,
};

/// A generation lasts this share of the run's age, so that a weak teacher is soon replaced.
const GENERATION_SHARE: f64 = 1.0 / 8.0;
/// And at least this share of the time that is planned.
const SHORTEST_GENERATION: f64 = 1.0 / 200.0;
/// A few games would undo a good network, so with no positions it counts as this many times as
/// old as that time.
const HEAD_START: u32 = 2;
/// From material alone, a lookout would only slow the games before this share of the time.
const LOOKOUT_WAIT: f64 = 1.0 / 3.0;
/// That of a glimpse from each move, once there is a lookout.
const GLIMPSE_CHANCE: f32 = 0.5;
/// The starts that the host's threads make at a time.
const FIXTURES_AT_ONCE: u64 = 2048;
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

/// What a [`Plan`] leaves to the usual choice.
#[non_exhaustive]
pub struct Refinements {
    /// That of the first teacher, which is trained further.
    #[doc(hidden)]
    pub lookout: Option<Lookout>,
    /// Whether a network that has no lookout gets one.
    pub adds_lookout: bool,
    /// As in [`Dataset::load_with_lambda`](gerenuk_learn::Dataset::load_with_lambda).
    pub lambda: f32,
    /// The most of each generation's time that goes to training, from 0 to 1.
    pub training_share: f64,
}

impl Default for Refinements {
    fn default() -> Self {
        Self { lookout: None, adds_lookout: false, lambda: LAMBDA, training_share: 0.15 }
    }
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
    /// Its file, with any lookout, whether it won or not.
    pub candidate: Vec<u8>,
}

/// A run in progress.
pub struct Evolution {
    plan: Plan,
    refinements: Refinements,
    begun: Instant,
    /// How old the run was then.
    first_age: Duration,
    kernel: GameKernel,
    hall: Hall<()>,
    learner: Learner,
    history: History,
    best: NetworkFile,
    random: fastrand::Rng,
    longest_test: Duration,
    is_over: bool,
}

impl Evolution {
    /// Starts the clock, and prepares the device.
    pub fn new(device: &Device, plan: Plan) -> Result<Self> {
        Self::refined(device, plan, Refinements::default())
    }

    /// The same, with more choices.
    pub fn refined(device: &Device, plan: Plan, refinements: Refinements) -> Result<Self> {
        let (begun, recipe) = (Instant::now(), &plan.recipe);
        let parameters = plan.start.clone().unwrap_or_else(material_network);
        let best = NetworkFile { parameters, lookout: refinements.lookout.clone() };
        Network::from_file(&best)?;
        let start = plan.start.as_ref().filter(|start| recipe.can_start_from(start));
        let adam = Adam::new(first_values(recipe, start)?);
        let mut learner = Learner::new(device, &recipe.shape)?;
        learner.load(&adam)?;
        if let Some(lookout) = &best.lookout {
            learner.add_lookout(&gradient::weights_of(lookout))?;
        }
        let mut build = Build::for_networks(&[&best]);
        build.width = build.width.max(recipe.shape.width);
        build.plays_lookouts |= refinements.adds_lookout;
        let kernel = GameKernel::new(device, build)?;
        let hall = Hall::new(&kernel, &[&best], u64::MAX)?;
        let samples =
            Samples::empty(device, (device.free_bytes()? as f64 * SAMPLES_MEMORY_SHARE) as u64)?;
        Ok(Self {
            first_age: if plan.start.is_some() { HEAD_START * plan.time } else { Duration::ZERO },
            random: random_for(&[recipe.seed]),
            plan,
            refinements,
            begun,
            kernel,
            hall,
            learner,
            history: History::new(samples),
            best,
            longest_test: Duration::ZERO,
            is_over: false,
        })
    }

    /// Writes the positions that are still learned from.
    pub fn save_positions(&self, path: &Path) -> Result<()> {
        self.history.save(path)
    }

    /// Before the first generation, takes up the run that saved them.
    pub fn load_positions(&mut self, path: &Path) -> Result<()> {
        self.history.load(path)?;
        self.first_age = self.history.age().unwrap_or(self.first_age);
        Ok(())
    }

    /// Runs one more, unless the time is up. `on_tick` is called several times a second.
    pub fn next_generation(&mut self, on_tick: &dyn Fn()) -> Result<Option<Generation>> {
        let Some(time) = self.allot_time() else { return Ok(None) };
        let end = Instant::now() + time;
        let training_time = time.mul_f64(self.refinements.training_share);
        let nodes = self.soft_limit();
        let games = self.play(nodes, end - training_time, on_tick)?;
        self.history.mark(self.age());
        let positions = self.history.samples.made;
        if positions == 0 {
            return Ok(None);
        }
        self.add_lookout_when_due()?;
        self.train(end.max(Instant::now() + training_time / 2), on_tick)?;

        let testing_began = Instant::now();
        let samples = &self.history.samples;
        let candidate = self.learner.network(&samples.read(samples.latest(PAWN_VALUE_SAMPLES))?)?;
        let Some(half_points) = self.test(&candidate, on_tick)? else { return Ok(None) };
        self.longest_test = self.longest_test.max(testing_began.elapsed());

        let lead: i64 = half_points.iter().map(|&points| i64::from(points) - 2).sum();
        let promoted = (lead > 0).then(|| candidate.parameters.clone());
        let bytes = candidate.to_bytes();
        if promoted.is_some() {
            self.hall.set_networks(&[&candidate])?;
            self.best = candidate;
        }
        Ok(Some(Generation { games, nodes, positions, half_points, promoted, candidate: bytes }))
    }

    fn add_lookout_when_due(&mut self) -> Result<()> {
        let is_due = self.plan.start.is_some() || self.progress() >= LOOKOUT_WAIT;
        if self.refinements.adds_lookout && is_due && !self.learner.has_lookout() {
            self.learner.add_lookout(&gradient::first_weights(&mut self.random))?;
        }
        Ok(())
    }

    fn age(&self) -> Duration {
        self.first_age + self.begun.elapsed()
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
        let shortest = self.plan.time.mul_f64(SHORTEST_GENERATION);
        let usual = self.age().mul_f64(GENERATION_SHARE).max(shortest);
        self.is_over = left < usual + usual / 2 + reserve;
        Some(if self.is_over { left } else { usual })
    }

    /// A weak network learns most from many cheap games, so from material the limit rises.
    fn soft_limit(&self) -> u64 {
        let share = if self.plan.start.is_some() { 1.0 } else { self.progress().sqrt() };
        (self.plan.nodes as f64 * share.max(FIRST_NODES_SHARE)).ceil() as u64
    }

    /// Until `end`, and beyond it until there is something to learn. Returns the games finished.
    fn play(&mut self, nodes: u64, end: Instant, on_tick: &dyn Fn()) -> Result<u64> {
        let (mut games, seed, last_moment) = (0, self.random.u64(..), self.begun + self.plan.time);
        let fixture = |game| Fixture::of_self_play((), &mut random_for(&[seed, game]));
        let mut fixtures = (0..).flat_map(|part| {
            let games = part * FIXTURES_AT_ONCE..(part + 1) * FIXTURES_AT_ONCE;
            games.into_par_iter().map(fixture).collect::<Vec<_>>()
        });
        let harvest = &mut Harvest {
            samples: &mut self.history.samples,
            lambda: self.refinements.lambda,
            glimpse_chance: if self.best.lookout.is_some() { GLIMPSE_CHANCE } else { 0.0 },
        };
        while Instant::now() < if harvest.samples.made == 0 { last_moment } else { end } {
            let reports = self.hall.play_slice(&mut fixtures, nodes, Some(harvest))?;
            games += reports.iter().flatten().filter(|game| !game.was_given_up()).count() as u64;
            on_tick();
        }
        Ok(games)
    }

    /// On the later part of the run, until `end` or the recipe's epochs. The rate falls to nothing
    /// by whichever comes first.
    fn train(&mut self, end: Instant, on_tick: &dyn Fn()) -> Result<()> {
        let window = self.history.window();
        let (count, batch) = (window.end - window.start, self.learner.batch_size());
        let stride = Order::new(count, &mut self.random).stride;
        let walk = Walk { samples: &self.history.samples, window, stride };
        let most_steps = (count * u64::from(self.plan.recipe.epochs)).div_ceil(batch);
        let cooling = 1.0 - (1.0 - FINAL_RATE_SHARE) * self.progress();
        let (begun, rate) = (Instant::now(), self.plan.recipe.rate * cooling as f32);
        let (mut step, mut steps) = (0, most_steps);
        while step < steps {
            let places = step * batch..(step + 1) * batch;
            self.learner.step(&walk, places, Some(scheduled(rate, step, steps)))?;
            step += 1;
            if step % STEPS_BETWEEN_WAITS == 0 {
                self.learner.round_outputs()?;
                let share_done =
                    begun.elapsed().div_duration_f64(end.saturating_duration_since(begun));
                steps = most_steps.min((step as f64 / share_done) as u64);
                on_tick();
            }
        }
        Ok(())
    }

    /// `None` if the run's time ends first.
    fn test(&mut self, candidate: &NetworkFile, on_tick: &dyn Fn()) -> Result<Option<Vec<u8>>> {
        let (Plan { test_pairs, test_nodes, .. }, seed) = (&self.plan, self.random.u64(..));
        duel::play(&self.kernel, [candidate, &self.best], *test_pairs, *test_nodes, seed, &|_| {
            on_tick();
            if self.progress() < 1.0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })
    }
}
