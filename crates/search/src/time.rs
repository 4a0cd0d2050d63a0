//! How much of the clock one move deserves.

use std::time::Duration;

use gerenuk_chess::Position;
use gerenuk_eval::WdlModel;

use crate::{Clock, Limits, constants::*};

/// The time allowed for one search.
#[derive(Clone, Copy, Debug, Default)]
pub struct Budget {
    /// No new pass starts after this, stretched or shrunk by the [`Confidence`] so far.
    soft: Option<Duration>,
    /// The search is cut off here.
    hard: Option<Duration>,
}

/// The signs of whether more thought would change the move.
#[derive(Clone, Copy, Debug, Default)]
pub struct Confidence {
    /// Passes in a row that have kept the best move.
    pub stable_passes: i32,
    /// The percentage of nodes spent on the best move. It is high when the others fail quickly.
    pub effort: i32,
    /// How far the score lies below its recent average.
    pub score_drop: i32,
    /// Whether there is nothing to choose: only one move, or a mate proven to its end.
    pub is_settled: bool,
}

impl Budget {
    pub fn new(limits: &Limits, root: &Position) -> Self {
        let material = (100.0 * WdlModel::material(root)) as i32;
        let shares = limits.clock.map(|clock| shares_of(clock, material));
        Self {
            soft: shares.map(|(soft, _)| soft),
            hard: shares.map(|(_, hard)| hard).into_iter().chain(limits.move_time).min(),
        }
    }

    pub fn is_spent(&self, elapsed: Duration) -> bool {
        self.hard.is_some_and(|hard| elapsed >= hard)
    }

    pub fn allows_another_pass(&self, elapsed: Duration, confidence: Confidence) -> bool {
        !self.is_spent(elapsed) && self.soft.is_none_or(|soft| elapsed < confidence.stretch(soft))
    }
}

/// The soft and the hard limit, with that percentage of the first material left.
fn shares_of(clock: Clock, material: i32) -> (Duration, Duration) {
    let horizon = time_horizon_moves() as u32;
    // One move more than is due leaves something for a hard one just before the control.
    let moves = clock.moves_to_go.map_or(horizon, |moves| moves.saturating_add(1).min(horizon));
    let earned = percent(clock.increment, time_increment_percent());
    let mut soft = (clock.remaining / moves).saturating_add(earned);
    // Where no control is in sight, the more material is left, the more moves are to come.
    if moves == horizon {
        soft = percent(soft, time_material_base() - time_material_slope() * material / 100);
    }
    let most = percent(clock.remaining, time_most_of_clock_percent());
    (soft.min(most), percent(soft, time_hard_percent()).min(most))
}

impl Confidence {
    fn stretch(self, time: Duration) -> Duration {
        if self.is_settled {
            return Duration::ZERO;
        }
        let by_effort = time_effort_base() - time_effort_slope() * self.effort / 100;
        let stability = time_stability_step() * self.stable_passes.min(time_stability_cap());
        let by_drop = 100 + self.score_drop * time_drop_permille() / 10;
        let by_drop = by_drop.clamp(time_drop_floor(), time_drop_ceiling());
        let factors = [by_effort, time_unstable_percent() - stability, by_drop];
        factors.into_iter().fold(time, percent)
    }
}

fn percent(time: Duration, share: i32) -> Duration {
    (time / 100).saturating_mul(share.max(0) as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_clock_is_ever_used_up() {
        let times = [1, 7, 500, 60_000, u64::MAX].map(Duration::from_millis);
        for (remaining, increment) in times.iter().flat_map(|&a| times.map(|b| (a, b))) {
            for moves_to_go in [None, Some(0), Some(1), Some(40), Some(u32::MAX)] {
                for material in [0, 100] {
                    let clock = Clock { remaining, increment, moves_to_go };
                    let (soft, hard) = shares_of(clock, material);
                    assert!(Duration::ZERO < soft && soft <= hard && hard < remaining);
                }
            }
        }
    }

    #[test]
    fn an_ending_earns_more_time_unless_a_control_is_near() {
        let soft = |moves_to_go, material| {
            let (remaining, increment) = (Duration::from_secs(60), Duration::ZERO);
            shares_of(Clock { remaining, increment, moves_to_go }, material).0
        };
        assert!(soft(None, 20) > soft(None, 90) && soft(Some(40), 20) > soft(Some(40), 90));
        assert_eq!(soft(Some(5), 20), soft(Some(5), 90));
    }

    #[test]
    fn a_new_best_move_a_falling_score_or_a_close_choice_earns_more_time() {
        let second = Duration::from_secs(1);
        let calm = Confidence { stable_passes: 8, effort: 80, ..Confidence::default() };
        assert!(Confidence { stable_passes: 0, ..calm }.stretch(second) > calm.stretch(second));
        assert!(Confidence { score_drop: 50, ..calm }.stretch(second) > calm.stretch(second));
        assert!(Confidence { effort: 30, ..calm }.stretch(second) > calm.stretch(second));
    }
}
