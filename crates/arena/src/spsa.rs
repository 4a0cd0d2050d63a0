//! Tuning many numbers at once by games: simultaneous perturbation stochastic approximation.
//!
//! In each pair of games one engine has every number nudged up or down at random, and the other has
//! the opposite nudges. All the numbers then move a little towards the winner's.

use crate::{Pairs, Spin};

/// How fast the steps and the nudges shrink, as Spall advises.
const STEP_DECAY: f64 = 0.602;
const NUDGE_DECAY: f64 = 0.101;
/// The steps shrink as if this share of the run had gone before it.
const STABILITY: f64 = 0.1;
/// A nudge is never too small to change an option.
const LEAST_NUDGE: f64 = 0.5;

/// A run of SPSA.
#[derive(Clone, Debug)]
pub struct Spsa {
    spins: Vec<Spin>,
    values: Vec<f64>,
    records: Vec<Pairs>,
    pairs: usize,
    rate: f64,
    nudge_share: f64,
    seed: u64,
}

impl Spsa {
    /// The last nudges are this share of an option's range, unless [`Spsa::with_nudge`] says.
    pub const USUAL_NUDGE: f64 = 0.05;

    /// Starts from the defaults. At the end of the `pairs`, a won game moves each value by `rate`
    /// times its nudge.
    pub fn new(spins: Vec<Spin>, pairs: usize, rate: f64, seed: u64) -> Self {
        let values = spins.iter().map(|spin| spin.default as f64).collect();
        let records = vec![Pairs::default(); spins.len()];
        Self { spins, values, records, pairs, rate, nudge_share: Self::USUAL_NUDGE, seed }
    }

    /// Makes the last nudges that share of each range. Few games can only tell large ones apart.
    pub fn with_nudge(self, share: f64) -> Self {
        Self { nudge_share: share, ..self }
    }

    /// Each option, with its value so far.
    pub fn values(&self) -> impl Iterator<Item = (&Spin, f64)> {
        self.spins.iter().zip(self.values.iter().copied())
    }

    /// Each option, with the results of the side that had it nudged up.
    pub fn records(&self) -> impl Iterator<Item = (&Spin, Pairs)> {
        self.spins.iter().zip(self.records.iter().copied())
    }

    /// How much larger than its last nudges those of a pair are.
    fn widening(&self, pair: usize) -> f64 {
        (self.pairs as f64 / (pair + 1) as f64).powf(NUDGE_DECAY)
    }

    /// For each option, its last nudge with this pair's sign, and a random part of one.
    fn nudges(&self, pair: usize) -> Vec<(f64, f64)> {
        let mut random = fastrand::Rng::with_seed(self.seed);
        random = fastrand::Rng::with_seed(random.u64(..) ^ pair as u64);
        let nudge = |spin: &Spin| {
            let size = (self.nudge_share * (spin.max as f64 - spin.min as f64)).max(LEAST_NUDGE);
            (if random.bool() { size } else { -size }, random.f64())
        };
        self.spins.iter().map(nudge).collect()
    }

    /// The options of the two engines in a pair. Rounding at random keeps their mean right.
    pub fn trial(&self, pair: usize) -> [Vec<(String, String)>; 2] {
        [1.0, -1.0].map(|sign| {
            let option = |((spin, value), (nudge, dither)): ((&Spin, f64), (f64, f64))| {
                let value = (value + sign * nudge * self.widening(pair) + dither).floor() as i64;
                (spin.name.clone(), value.max(spin.min).min(spin.max).to_string())
            };
            self.values().zip(self.nudges(pair)).map(option).collect()
        })
    }

    /// Takes in the first engine's half-points in a pair, from 0 to 4.
    pub fn learn(&mut self, pair: usize, half_points: u8) {
        let (pairs, lead) = (self.pairs as f64, f64::from(half_points) - 2.0);
        let youth =
            ((STABILITY + 1.0) * pairs / (STABILITY * pairs + (pair + 1) as f64)).powf(STEP_DECAY);
        let (step, nudges) = (self.rate * lead * youth / self.widening(pair), self.nudges(pair));
        for (record, &(nudge, _)) in self.records.iter_mut().zip(&nudges) {
            record.add(if nudge > 0.0 { half_points } else { 4 - half_points });
        }
        for ((value, spin), (nudge, _)) in self.values.iter_mut().zip(&self.spins).zip(nudges) {
            *value = (*value + step * nudge).max(spin.min as f64).min(spin.max as f64);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_nudge_is_the_share_that_was_asked_for() {
        let spin = Spin { name: "margin".into(), default: 50, min: 0, max: 100 };
        let trial = Spsa::new(vec![spin], 10, 0.01, 1).with_nudge(0.25).trial(9);
        let mut values = trial.map(|options| options[0].1.clone());
        values.sort();
        assert_eq!(values, ["25", "75"]);
    }

    #[test]
    fn each_option_is_credited_with_its_own_effect() {
        let spin = |name: &str| Spin { name: name.into(), default: 50, min: 0, max: 100 };
        let mut spsa = Spsa::new(["good", "idle", "bad"].map(spin).into(), 2000, 0.0, 1);
        for pair in 0..2000 {
            let [first, _] = spsa.trial(pair);
            let is_up = |index: usize| u8::from(first[index].1.parse::<u8>().unwrap() > 50);
            spsa.learn(pair, 2 + is_up(0) - is_up(2));
        }
        // An option that matters is worth an eighth of the points.
        for ((_, record), expected) in spsa.records().zip([88.7, 0.0, -88.7]) {
            assert!((record.elo().unwrap().estimate - expected).abs() < 8.0, "{record:?}");
        }
    }

    #[test]
    fn it_finds_the_top_of_a_hill_through_the_noise_of_games() {
        let spin = |name: &str, default| Spin { name: name.into(), default, min: 0, max: 100 };
        let mut spsa = Spsa::new(vec![spin("low", 20), spin("high", 90)], 20_000, 0.01, 1);
        let mut random = fastrand::Rng::with_seed(1);
        for pair in 0..20_000 {
            let [first, second] = spsa.trial(pair).map(|options| {
                let miss = |(_, value): &(_, String)| value.parse::<f64>().unwrap() - 60.0;
                -options.iter().map(|option| miss(option).powi(2)).sum::<f64>() / 20.0
            });
            let chance = 1.0 / (1.0 + 10_f64.powf((second - first) / 400.0));
            spsa.learn(pair, (0..4).filter(|_| random.f64() < chance).count() as u8);
        }
        assert!(spsa.values().all(|(_, value)| (value - 60.0).abs() < 6.0), "{spsa:?}");
    }
}
