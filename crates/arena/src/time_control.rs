//! What limits the engines' thinking.

use std::{fmt, str::FromStr, time::Duration};

/// What each engine gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TimeControl {
    /// A clock, written in seconds as `10+0.1`.
    Clock {
        /// The time at the start.
        base: Duration,
        /// The time added after each move.
        increment: Duration,
    },
    /// This many nodes for each move, and no clock.
    Nodes(u64),
}

impl FromStr for TimeControl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const MAX_SECONDS: f64 = 1e6;
        let seconds = |text: &str| {
            let seconds =
                text.trim().parse().ok().filter(|seconds| (0.0..=MAX_SECONDS).contains(seconds));
            seconds.map(Duration::from_secs_f64)
        };
        let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
        match (seconds(base), seconds(increment)) {
            (Some(base), Some(increment)) if !base.is_zero() => Ok(Self::Clock { base, increment }),
            _ => Err("expected seconds and an increment, such as 10+0.1"),
        }
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Clock { base, increment } => {
                write!(out, "{}+{}", base.as_secs_f64(), increment.as_secs_f64())
            }
            Self::Nodes(nodes) => write!(out, "{nodes} nodes"),
        }
    }
}
