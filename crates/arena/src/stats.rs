//! Elo and the sequential probability ratio test, over pairs of games.
//!
//! The two games of an opening are not independent, so a pair counts as one result with five
//! possible scores (the pentanomial model).

use std::fmt;

/// Standard deviations to either side that hold 95% of a normal distribution.
pub(crate) const Z_95: f64 = 1.959_964;
/// A result that has not happened yet counts as this share of one, so that variance is never zero.
const PRIOR_PAIRS: f64 = 0.01;

/// How many pairs the first player finished with 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pairs(pub [u64; 5]);

/// A difference in strength, with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Elo {
    /// The likeliest value; infinite after a clean sweep.
    pub estimate: f64,
    /// The interval's lower end.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

impl fmt::Display for Elo {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:+.1} (95%: {:+.1} to {:+.1})", self.estimate, self.low, self.high)
    }
}

fn elo_of(score: f64) -> f64 {
    let score = score.clamp(0.0, 1.0);
    400.0 * (score / (1.0 - score)).log10()
}

fn score_of(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

impl FromIterator<u8> for Pairs {
    /// From the half-points of each pair.
    fn from_iter<I: IntoIterator<Item = u8>>(half_points: I) -> Self {
        let mut pairs = Self::default();
        half_points.into_iter().for_each(|half_points| pairs.add(half_points));
        pairs
    }
}

impl Pairs {
    /// Counts one more, in which the first player made from 0 to 4 half-points.
    pub fn add(&mut self, half_points: u8) {
        self.0[usize::from(half_points)] += 1;
    }

    /// How many there are.
    pub fn count(&self) -> u64 {
        self.0.iter().sum()
    }

    /// The first player's lead, or `None` before any pair.
    pub fn elo(&self) -> Option<Elo> {
        let count = Some(self.count() as f64).filter(|&count| count > 0.0)?;
        let mean = (0..).zip(self.0).map(|(points, pairs)| points * pairs).sum::<u64>() as f64
            / (4.0 * count);
        let squares: f64 =
            self.outcomes().iter().map(|(score, pairs)| pairs * (score - mean).powi(2)).sum();
        let margin = Z_95 * squares.sqrt() / count;
        Some(Elo {
            estimate: elo_of(mean),
            low: elo_of(mean - margin),
            high: elo_of(mean + margin),
        })
    }

    /// Each score that a pair can have, out of 1, and how often it came.
    fn outcomes(&self) -> [(f64, f64); 5] {
        std::array::from_fn(|points| {
            (points as f64 / 4.0, (self.0[points] as f64).max(PRIOR_PAIRS))
        })
    }

    /// The log-likelihood, up to a constant, of the likeliest distribution with that mean score.
    /// It has the probabilities `share / (1 + tilt × (score − mean))`, for the tilt found here.
    fn log_likelihood(&self, mean: f64) -> f64 {
        let outcomes = self.outcomes();
        let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
        for _ in 0..60 {
            let tilt = (low + high) / 2.0;
            let pull = |(score, pairs): &(f64, f64)| {
                pairs * (score - mean) / (1.0 + tilt * (score - mean))
            };
            *if outcomes.iter().map(pull).sum::<f64>() > 0.0 { &mut low } else { &mut high } = tilt;
        }
        let tilt = (low + high) / 2.0;
        -outcomes
            .iter()
            .map(|(score, pairs)| pairs * (1.0 + tilt * (score - mean)).ln())
            .sum::<f64>()
    }
}

/// A test between two hypotheses on the first player's lead, wrong at most 5% of the time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    /// The lead under the null hypothesis, in logistic Elo.
    pub elo0: f64,
    /// The lead under the alternative.
    pub elo1: f64,
}

impl Sprt {
    /// The test ends when the log-likelihood ratio passes this, either way: ln(0.95 / 0.05).
    pub const BOUND: f64 = 2.944_439;

    /// The evidence for `elo1` over `elo0`.
    pub fn log_likelihood_ratio(&self, pairs: &Pairs) -> f64 {
        pairs.log_likelihood(score_of(self.elo1)) - pairs.log_likelihood(score_of(self.elo0))
    }

    /// Whether `elo1` is accepted, once there is enough evidence.
    pub fn verdict(&self, pairs: &Pairs) -> Option<bool> {
        let ratio = self.log_likelihood_ratio(pairs);
        (ratio.abs() >= Self::BOUND).then_some(ratio > 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn elo_follows_the_logistic_curve() {
        // A mean of 0.6 and a deviation of 0.255 a pair, so the mean is within 0.05.
        let elo = Pairs([5, 10, 40, 30, 15]).elo().unwrap();
        assert_eq!(elo.to_string(), "+70.4 (95%: +34.9 to +107.5)");
        assert_eq!(Pairs::default().elo(), None);
        assert_eq!(Pairs([0, 0, 0, 0, 9]).elo().unwrap().estimate, f64::INFINITY);
    }
}
