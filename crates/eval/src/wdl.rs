//! From a score to the chances of a win, a draw and a loss.

use gerenuk_chess::{Position, Role};

/// The chance of winning is a logistic curve in the score. Its midpoint and its spread, in
/// centipawns, each move in a straight line from an empty board to a full one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WdlModel {
    /// The score that wins half of the time, with no material and with all of it.
    pub midpoint: [f64; 2],
    /// The rise in score that multiplies the odds of winning by e, likewise.
    pub spread: [f64; 2],
}

impl WdlModel {
    /// Fitted to the built-in network's games by `gerenuk-lab fit-wdl`.
    pub const FITTED: Self = Self { midpoint: [110.0, 68.0], spread: [18.0, 53.0] };

    /// The share of the starting material that is on the board, at most 1.
    pub fn material(position: &Position) -> f64 {
        let points = Role::ALL.into_iter().zip([1, 3, 3, 5, 9]);
        let total: u32 = points.map(|(role, points)| points * position.role(role).count()).sum();
        (f64::from(total) / 78.0).min(1.0)
    }

    /// The chances of a win, a draw and a loss for the side with that score.
    pub fn chances(&self, centipawns: i32, material: f64) -> [f64; 3] {
        let blend = |[empty, full]: [f64; 2]| empty + (full - empty) * material;
        let win = |score: i32| {
            1.0 / (1.0 + ((blend(self.midpoint) - f64::from(score)) / blend(self.spread)).exp())
        };
        let (win, loss) = (win(centipawns), win(-centipawns));
        [win, 1.0 - win - loss, loss]
    }
}
