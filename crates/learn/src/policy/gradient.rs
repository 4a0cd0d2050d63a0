//! The policy in floating point, forwards and backwards.

use std::{array, f32::consts::LN_2};

use gerenuk_chess::MoveList;
use gerenuk_eval::{
    nnue::ONE,
    policy::{
        BIAS_ROW, OUTPUT_ROW, OUTPUT_SCALE, Policy, ROWS, ROWS_PER_MOVE, WIDTH, board_rows,
        move_rows,
    },
    simd::Portable,
};

use super::Choice;
use crate::{
    loss,
    slopes::{Slopes, add},
};

/// Within this, neither a sum nor a product overflows once the weights are rounded.
pub const MAX_WEIGHT: f32 = 2.75;

type Row = [f32; WIDTH];

/// Every neuron starts awake, and half of them speak against a move.
pub fn first_weights(random: &mut fastrand::Rng) -> Vec<f32> {
    let mut rows: Vec<Row> =
        (0..ROWS).map(|_| array::from_fn(|_| 0.05 * (random.f32() - 0.5))).collect();
    rows[BIAS_ROW] = [0.4; WIDTH];
    rows[OUTPUT_ROW] = array::from_fn(|neuron| [1.0, -1.0][neuron % 2]);
    rows.into_flattened()
}

#[derive(Clone, Copy)]
pub struct Weights<'a>(&'a [Row]);

/// What the way forwards leaves for the way back.
#[derive(Default)]
struct Trace {
    board_rows: Vec<u16>,
    /// For each quiet move: its rows, its clipped layer and its logit.
    move_rows: Vec<[u16; ROWS_PER_MOVE]>,
    layers: Vec<Row>,
    logits: Vec<f32>,
    played: usize,
}

impl<'a> Weights<'a> {
    pub fn of(values: &'a [f32]) -> Self {
        Self(values.as_chunks().0)
    }

    /// The engine's logits are to the base 2.
    pub fn rounded(self) -> Policy {
        Policy::from_weights(self.0.iter().enumerate().flat_map(|(index, row)| {
            let scale =
                if index == OUTPUT_ROW { f32::from(OUTPUT_SCALE) / LN_2 } else { ONE.into() };
            row.map(|weight| (weight * scale).round() as i16)
        }))
    }

    /// The mean loss, and the share of the moves played that have the greatest logit.
    pub fn judge(self, choices: &[Choice]) -> (f64, f64) {
        let (mut trace, mut total, mut matches) = (Trace::default(), 0.0, 0.0);
        for choice in choices {
            self.forward(choice, &mut trace);
            let Trace { logits, played, .. } = &mut trace;
            matches += f64::from(logits.iter().all(|&logit| logit <= logits[*played]));
            total += f64::from(loss::of_choice(logits, *played));
        }
        (total / choices.len() as f64, matches / choices.len() as f64)
    }

    #[inline(always)]
    pub fn slopes(self, choices: &[&Choice]) -> Slopes {
        let (mut trace, mut slopes) = (Trace::default(), vec![[0.0; WIDTH]; ROWS]);
        let (output, mut total) = (self.0[OUTPUT_ROW], 0.0);
        for choice in choices {
            self.forward(choice, &mut trace);
            total += f64::from(loss::of_choice(&mut trace.logits, trace.played));
            let (mut of_board, mut of_output) = ([0.0; WIDTH], [0.0; WIDTH]);
            for ((rows, layer), error) in
                trace.move_rows.iter().zip(&trace.layers).zip(&trace.logits)
            {
                let mut of_move = [0.0; WIDTH];
                for (neuron, &value) in layer.iter().enumerate() {
                    let unless_clipped = if value < 1.0 { value } else { 0.0 };
                    of_move[neuron] = 2.0 * error * output[neuron] * unless_clipped;
                    of_output[neuron] += error * value * value;
                }
                add(&mut of_board, &of_move, 1.0);
                for &row in rows {
                    add(&mut slopes[usize::from(row)], &of_move, 1.0);
                }
            }
            add(&mut slopes[OUTPUT_ROW], &of_output, 1.0);
            for &row in &trace.board_rows {
                add(&mut slopes[usize::from(row)], &of_board, 1.0);
            }
        }
        (total, slopes.into_flattened())
    }

    #[inline(always)]
    fn forward(self, (position, played): &Choice, trace: &mut Trace) {
        let mut moves = MoveList::new();
        position.for_each_quiet_move(position.threats(), |mv| moves.push(mv));
        trace.played =
            moves.iter().position(|mv| mv == played).expect("the move is quiet and legal");
        trace.move_rows.resize(moves.len(), [0; ROWS_PER_MOVE]);
        move_rows(Portable, position, &moves, &mut trace.move_rows);
        trace.board_rows.clear();
        trace.board_rows.push(BIAS_ROW as u16);
        board_rows(position, |row| trace.board_rows.push(row));

        let board = self.plus([0.0; WIDTH], &trace.board_rows);
        trace.layers.clear();
        trace.logits.clear();
        for rows in &trace.move_rows {
            let mut layer = self.plus(board, rows);
            layer.iter_mut().for_each(|value| *value = value.clamp(0.0, 1.0));
            trace.logits.push(self.logit(&layer));
            trace.layers.push(layer);
        }
    }

    #[inline(always)]
    fn plus(self, mut sums: Row, rows: &[u16]) -> Row {
        for &row in rows {
            add(&mut sums, &self.0[usize::from(row)], 1.0);
        }
        sums
    }

    /// It sums in lanes, since the compiler may not reorder a sum of floats.
    #[inline(always)]
    fn logit(self, layer: &Row) -> f32 {
        let mut lanes = [0.0; 8];
        for (neuron, (value, weight)) in layer.iter().zip(&self.0[OUTPUT_ROW]).enumerate() {
            lanes[neuron % 8] += value * value * weight;
        }
        lanes.into_iter().sum()
    }
}

#[cfg(test)]
mod tests {
    use gerenuk_chess::Position;
    use gerenuk_eval::{policy::DOUBLING, simd::Portable};

    use super::*;

    fn example() -> (Vec<f32>, Choice) {
        let position: Position =
            "r3k2r/1bq2ppp/p3pn2/2b5/3N4/2N1B3/PP2QPPP/2R2RK1 b kq".parse().unwrap();
        let played = position.parse_san("O-O").unwrap();
        (first_weights(&mut fastrand::Rng::with_seed(1)), (position, played))
    }

    #[test]
    fn the_slopes_are_those_of_the_loss() {
        let (mut values, choice) = example();
        let (_, slopes) = Weights::of(&values).slopes(&[&choice]);
        let mut trace = Trace::default();
        Weights::of(&values).forward(&choice, &mut trace);
        let of_move = trace.move_rows[trace.played].map(usize::from);
        for row in [OUTPUT_ROW, BIAS_ROW, trace.board_rows[5].into(), of_move[0], of_move[4]] {
            let size = |&index: &usize| (1e6 * slopes[index].abs()) as u32;
            let index = (row * WIDTH..(row + 1) * WIDTH).max_by_key(size).unwrap();
            let [above, below, _] = [0.01, -0.02, 0.01].map(|change| {
                values[index] += change;
                Weights::of(&values).judge(std::slice::from_ref(&choice)).0
            });
            let ratio = (above - below) / 0.02 / f64::from(slopes[index]);
            assert!((ratio - 1.0).abs() < 0.05, "row {row}: {ratio}");
        }
    }

    #[test]
    fn the_engine_sees_what_was_trained() {
        let (mut values, choice) = example();
        // With nothing left to round, the two can differ only by their arithmetic.
        values.iter_mut().for_each(|value| *value = (*value * 255.0).round() / 255.0);
        let mut trace = Trace::default();
        Weights::of(&values).forward(&choice, &mut trace);
        let (position, mut moves) = (&choice.0, Vec::new());
        position.for_each_quiet_move(position.threats(), |mv| moves.push(mv));
        let logits = Weights::of(&values).rounded().logits(Portable, position, &moves);
        assert_eq!(moves.len(), trace.logits.len());
        for (&rounded, exact) in logits.iter().zip(trace.logits) {
            assert!(
                (rounded as f32 * LN_2 / DOUBLING as f32 - exact).abs() < 0.02,
                "{rounded} {exact}"
            );
        }
    }
}
