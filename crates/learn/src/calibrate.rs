//! Turning a model's scores into what people read: pawns, and the chances of each result.

use std::{collections::BTreeMap, path::PathBuf};

use gerenuk_chess::{Position, Role};
use gerenuk_eval::{Model, Score, WdlModel};
use gerenuk_files::FileError;

use crate::{Shard, sample::Sample};

const MIDDLEGAME_MEN: std::ops::RangeInclusive<u32> = 20..=28;
/// A position counts as level within this of half a point.
const LEVEL: f32 = 0.08;
const PAWN_VALUE_POSITIONS: usize = 4000;

/// What the side to move gains, on average, when one enemy pawn vanishes from a level middlegame.
pub fn pawn_value(evaluate: &dyn Fn(&Position) -> Score, samples: &[Sample]) -> u16 {
    let level =
        samples.iter().filter(|sample| (sample.target - 0.5).abs() < LEVEL).map(Sample::position);
    let middlegames =
        level.filter(|position| MIDDLEGAME_MEN.contains(&position.occupied().count()));
    let mut gains = Vec::new();
    for position in middlegames.take(PAWN_VALUE_POSITIONS) {
        let before = evaluate(&position);
        for pawn in position.pieces(!position.turn(), Role::Pawn) {
            let men = position.men().filter(|&(_, square)| square != pawn);
            if let Ok(without) = Position::from_men(men, position.turn()) {
                gains.push(f64::from(evaluate(&without) - before));
            }
        }
    }
    let mean = gains.iter().sum::<f64>() / gains.len() as f64;
    if mean >= 1.0 { mean.round() as u16 } else { 100 }
}

const MAX_FITTED_CENTIPAWNS: i32 = 500;
const MATERIAL_STEPS: f64 = 20.0;

/// How often each result followed, by centipawns and step of material: wins, draws and losses.
type Results = BTreeMap<(i32, u8), [f64; 3]>;

/// The curve that best predicts the results of the games that `model` played in these shards.
pub fn fit_wdl(model: &Model, shards: &[PathBuf]) -> Result<WdlModel, FileError> {
    let mut results = Results::new();
    for path in shards {
        for record in Shard::read(path)?.records {
            for (position, _, score) in record.plies() {
                let centipawns = model.centipawns(score);
                let material = (WdlModel::material(&position) * MATERIAL_STEPS).round() as u8;
                if centipawns.abs() <= MAX_FITTED_CENTIPAWNS {
                    let result = 2 - usize::from(record.outcome.half_points(position.turn()));
                    results.entry((centipawns, material)).or_default()[result] += 1.0;
                }
            }
        }
    }
    Ok(most_likely(&results))
}

/// A search along each of the four numbers in turn, with ever smaller steps.
fn most_likely(results: &Results) -> WdlModel {
    let model = |[a, b, c, d]: [f64; 4]| WdlModel { midpoint: [a, b], spread: [c, d] };
    let surprise = |numbers: [f64; 4]| -> f64 {
        let of_cell = |(&(centipawns, material), counts): (&(i32, u8), &[f64; 3])| -> f64 {
            let chances = model(numbers).chances(centipawns, f64::from(material) / MATERIAL_STEPS);
            chances.iter().zip(counts).map(|(chance, count)| -count * chance.max(1e-9).ln()).sum()
        };
        results.iter().map(of_cell).sum()
    };
    let mut best = [100.0_f64; 4];
    for step in [32.0, 16.0, 8.0, 4.0, 2.0, 1.0] {
        loop {
            let mut neighbours = (0..8).map(|index| {
                let mut numbers = best;
                numbers[index / 2] =
                    (numbers[index / 2] + [step, -step][index % 2]).clamp(1.0, 2000.0);
                numbers
            });
            let least = surprise(best);
            let Some(better) = neighbours.find(|&numbers| surprise(numbers) < least) else { break };
            best = better;
        }
    }
    model(best)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fit_recovers_the_curve_behind_the_results() {
        let truth = WdlModel { midpoint: [140.0, 110.0], spread: [45.0, 80.0] };
        let cells = (-8..=8).flat_map(|score| [0, 10, 20].map(|material| (50 * score, material)));
        let chances =
            |(score, material)| truth.chances(score, f64::from(material) / MATERIAL_STEPS);
        assert_eq!(most_likely(&cells.map(|cell| (cell, chances(cell))).collect()), truth);
    }
}
