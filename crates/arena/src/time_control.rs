//! What limits the engines' thinking.

use std::{fmt, str::FromStr, time::Duration};

use gerenuk_chess::Color;

/// With no clock, an engine that is slower than this has hung, or ignores the limit.
const PATIENCE: Duration = Duration::from_secs(20);
const SLOWEST_NODE: Duration = Duration::from_micros(20);
/// Each ply of a fixed depth multiplies that patience by this.
const PATIENCE_GROWTH: f64 = 1.25;
const MAX_SECONDS: f64 = 1e6;

/// What each engine gets. It reads and prints as in the examples.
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
    /// This many nodes for each move, and no clock: `5000 nodes`.
    Nodes(u64),
    /// A clock that is topped up, written as `40/60+0.5`.
    Periods {
        /// The moves in each period.
        moves: u32,
        /// The time for each period.
        base: Duration,
        /// The time added after each move.
        increment: Duration,
    },
    /// This many plies for each move: `8 plies`.
    Depth(u32),
    /// This time for each move: `0.1 s a move`.
    MoveTime(Duration),
}

impl TimeControl {
    /// Whether an engine can lose on time.
    pub fn has_clock(self) -> bool {
        matches!(self, Self::Clock { .. } | Self::Periods { .. })
    }

    fn parse(text: &str) -> Option<Self> {
        let seconds = |text: &str| {
            let seconds = text.trim().parse().ok();
            seconds
                .filter(|seconds| (0.0..=MAX_SECONDS).contains(seconds))
                .map(Duration::from_secs_f64)
        };
        let positive = |text: &str| seconds(text).filter(|time| !time.is_zero());
        let count =
            |text: &str| text.trim().parse().ok().filter(|count| (1..1 << 40).contains(count));
        if let Some(nodes) = text.strip_suffix("nodes") {
            return count(nodes).map(Self::Nodes);
        } else if let Some(plies) = text.strip_suffix("plies") {
            return count(plies)?.try_into().ok().map(Self::Depth);
        } else if let Some(time) = text.strip_suffix("s a move") {
            return positive(time).map(Self::MoveTime);
        }
        let (moves, clock) = text.split_once('/').map_or((None, text), |(a, b)| (Some(a), b));
        let (base, increment) = clock.split_once('+').unwrap_or((clock, "0"));
        let (base, increment) = (positive(base)?, seconds(increment)?);
        Some(match moves {
            Some(moves) => Self::Periods { moves: count(moves)?.try_into().ok()?, base, increment },
            None => Self::Clock { base, increment },
        })
    }
}

impl FromStr for TimeControl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::parse(text)
            .ok_or("expected seconds and an increment, such as 10+0.1, or with moves, 40/10+0.1")
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Clock { base, increment } => {
                write!(out, "{}+{}", base.as_secs_f64(), increment.as_secs_f64())
            }
            Self::Periods { moves, base, increment } => {
                write!(out, "{moves}/{}", Self::Clock { base, increment })
            }
            Self::Nodes(nodes) => write!(out, "{nodes} nodes"),
            Self::Depth(plies) => write!(out, "{plies} plies"),
            Self::MoveTime(time) => write!(out, "{} s a move", time.as_secs_f64()),
        }
    }
}

/// Both sides' time in one game.
pub(crate) struct Clocks {
    control: TimeControl,
    left: [Duration; 2],
    moves_made: [u32; 2],
}

impl Clocks {
    pub fn new(control: TimeControl) -> Self {
        let time = match control {
            TimeControl::Clock { base, .. } | TimeControl::Periods { base, .. } => base,
            TimeControl::Nodes(nodes) => PATIENCE + SLOWEST_NODE.mul_f64(nodes as f64),
            TimeControl::Depth(plies) => {
                PATIENCE.mul_f64(PATIENCE_GROWTH.powf(plies.into()).min(MAX_SECONDS))
            }
            TimeControl::MoveTime(time) => PATIENCE + 2 * time,
        };
        Self { control, left: [time; 2], moves_made: [0; 2] }
    }

    /// How long that side may take over its move.
    pub fn allowance(&self, side: Color) -> Duration {
        self.left[side.index()]
    }

    pub fn go(&self, side: Color) -> String {
        let clocks = |increment: Duration| {
            let [white, black, increment] =
                [self.left[0], self.left[1], increment].map(|time| time.as_millis());
            format!("go wtime {white} btime {black} winc {increment} binc {increment}")
        };
        match self.control {
            TimeControl::Clock { increment, .. } => clocks(increment),
            TimeControl::Periods { moves, increment, .. } => {
                let left = moves - self.moves_made[side.index()] % moves.max(1);
                format!("{} movestogo {left}", clocks(increment))
            }
            TimeControl::Nodes(nodes) => format!("go nodes {nodes}"),
            TimeControl::Depth(plies) => format!("go depth {plies}"),
            TimeControl::MoveTime(time) => format!("go movetime {}", time.as_millis().max(1)),
        }
    }

    /// That side has moved, after that time.
    pub fn press(&mut self, side: Color, time: Duration) {
        let (left, made) = (&mut self.left[side.index()], &mut self.moves_made[side.index()]);
        *made += 1;
        let earned = match self.control {
            TimeControl::Periods { moves, base, increment } if made.is_multiple_of(moves) => {
                base + increment
            }
            TimeControl::Clock { increment, .. } | TimeControl::Periods { increment, .. } => {
                increment
            }
            _ => return,
        };
        *left = left.saturating_sub(time) + earned;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_reads_as_it_prints() {
        for text in ["10+0.1", "40/60+0", "5000 nodes", "8 plies", "0.1 s a move"] {
            assert_eq!(text.parse::<TimeControl>().unwrap().to_string(), text);
        }
        for text in ["", "0+1", "0/10", "-1", "1e99", "0 nodes", "nan", "4/"] {
            assert!(text.parse::<TimeControl>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_new_period_adds_its_time_to_what_is_left() {
        let mut clocks = Clocks::new("2/10+1".parse().unwrap());
        clocks.press(Color::White, Duration::from_secs(4));
        assert_eq!(
            clocks.go(Color::White),
            "go wtime 7000 btime 10000 winc 1000 binc 1000 movestogo 1"
        );
        clocks.press(Color::White, Duration::from_secs(4));
        assert_eq!(
            clocks.go(Color::White),
            "go wtime 14000 btime 10000 winc 1000 binc 1000 movestogo 2"
        );
    }
}
