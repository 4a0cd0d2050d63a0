//! TD-Leaf(λ): a search's score is the evaluation of the leaf of its best line, so that leaf is what
//! should move towards the scores of the searches after it.

use gerenuk_chess::{Game, Position};
use gerenuk_eval::{Score, giraffe::ValueNetwork};
use gerenuk_search::{Engine, Limits, Line, Unattended};

/// A leaf whose evaluation is further than this from the search's score did not give that score:
/// the line was cut short by the hash table.
const LEAF_TOLERANCE: i32 = 150;

/// What one search came to.
struct Step {
    /// For the side that searched, from −1 to 1.
    value: f32,
    /// With 1 if that side is to move in it, and else −1. There is none if a rule gave the score.
    leaf: Option<(Position, f32)>,
}

fn value_of(score: Score) -> f32 {
    2.0 * score.expected_points() - 1.0
}

impl Step {
    fn of(root: &Position, line: &Line, network: &ValueNetwork) -> Self {
        let leaf = line.moves.iter().fold(root.clone(), |position, &mv| position.after(mv));
        let sign = leaf.turn().sign() * root.turn().sign();
        let evaluation = Score::estimate(sign * network.evaluate(&leaf).value());
        let is_estimate = !line.score.is_decisive() && line.score != Score::DRAW;
        // The bare evaluation, since the search's adjustments would pile up from round to round.
        if is_estimate && !leaf.in_check() && (evaluation - line.score).abs() <= LEAF_TOLERANCE {
            Self { value: value_of(evaluation), leaf: Some((leaf, sign as f32)) }
        } else {
            Self { value: value_of(line.score), leaf: None }
        }
    }
}

/// A short game against itself.
pub struct Episode<'a> {
    pub network: &'a ValueNetwork,
    pub limits: &'a Limits,
    pub plies: u32,
    pub lambda: f32,
}

impl Episode<'_> {
    /// For each ply but the last: its leaf, if it has one, and that leaf's target.
    pub fn play(&self, engine: &mut Engine, mut game: Game) -> Vec<Option<(Position, f32)>> {
        let mut steps = Vec::new();
        while steps.len() < self.plies as usize {
            if let Some(outcome) = game.outcome() {
                let value = f32::from(outcome.half_points(game.position().turn())) - 1.0;
                steps.push(Step { value, leaf: None });
                break;
            }
            let line = engine.search(&game, self.limits, &Unattended).line;
            steps.push(Step::of(game.position(), &line, self.network));
            game.play(line.moves[0]);
        }
        let values: Vec<_> = steps.iter().map(|step| step.value).collect();
        let leaves = steps.into_iter().zip(targets(&values, self.lambda));
        leaves.map(|(step, target)| step.leaf.map(|(leaf, sign)| (leaf, sign * target))).collect()
    }
}

/// Each value but the last, plus the changes after it, discounted by λ a ply. The sides take turns.
fn targets(values: &[f32], lambda: f32) -> Vec<f32> {
    let mut later_error = 0.0;
    let mut targets: Vec<_> = (values.windows(2).rev())
        .map(|pair| {
            later_error = -pair[1] - pair[0] - lambda * later_error;
            pair[0] + later_error
        })
        .collect();
    targets.reverse();
    targets
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn later_changes_count_for_less() {
        // For White the values are 0, 0.25, 0.25 and 0.75.
        let found = targets(&[0.0, -0.25, 0.25, -0.75], 0.5);
        assert_eq!(found, [0.25 + 0.25 * 0.5, -(0.25 + 0.5 * 0.5), 0.75]);
    }
}
