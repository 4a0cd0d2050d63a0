//! The lookout in floating point, forwards and backwards.

use std::array;

use gerenuk_eval::{
    Score,
    lookout::{BIAS_ROW, Lookout, OUTPUT_ROW, OUTPUT_SCALE, ROWS, WIDTH, for_each_row},
    nnue::ONE,
    simd::Portable,
};

use super::example::Example;
use crate::{
    loss,
    slopes::{Slopes, add},
};

/// Within this, neither a sum nor a product overflows once the weights are rounded.
pub const MAX_WEIGHT: f32 = 1.0;

type Row = [f32; WIDTH];

/// After the lookout's rows comes one for training alone. In a tree the last move is often a poor
/// one, so glimpses favour the side to move, and temper a lead. This row takes up both, since a
/// search that expected them of every position would misjudge its best lines.
const ALLOWANCE_ROW: usize = ROWS;
const TRAINED_ROWS: usize = ROWS + 1;

impl Example {
    /// What the first weights of the allowance multiply.
    #[inline(always)]
    fn allowance_inputs(&self) -> [f32; 2] {
        if self.is_glimpse { [1.0, self.log_odds()] } else { [0.0; 2] }
    }

    #[inline(always)]
    fn log_odds(&self) -> f32 {
        self.score as f32 / Score::LOG_ODDS_UNIT as f32
    }
}

/// They correct nothing.
pub fn silent_weights() -> Vec<f32> {
    vec![0.0; TRAINED_ROWS * WIDTH]
}

/// Every neuron starts awake, and half of them speak against the side to move.
pub fn first_weights(random: &mut fastrand::Rng) -> Vec<f32> {
    let mut rows: Vec<Row> =
        (0..TRAINED_ROWS).map(|_| array::from_fn(|_| 0.004 * (random.f32() - 0.5))).collect();
    rows[BIAS_ROW] = [0.2; WIDTH];
    rows[OUTPUT_ROW] = array::from_fn(|neuron| [0.2, -0.2][neuron % 2]);
    rows.into_flattened()
}

pub fn weights_of(lookout: &Lookout) -> Vec<f32> {
    let mut weights = silent_weights();
    for (index, (weight, &rounded)) in weights.iter_mut().zip(lookout.weights()).enumerate() {
        *weight = f32::from(rounded) / scale_of(index / WIDTH);
    }
    weights
}

/// What 1.0 is in that row of a [`Lookout`].
fn scale_of(row: usize) -> f32 {
    f32::from(if row == OUTPUT_ROW { OUTPUT_SCALE } else { ONE })
}

#[derive(Clone, Copy)]
pub struct Weights<'a>(&'a [Row]);

impl<'a> Weights<'a> {
    pub fn of(values: &'a [f32]) -> Self {
        Self(values.as_chunks().0)
    }

    pub fn rounded(self) -> Lookout {
        let round = |(index, row): (usize, &Row)| {
            row.map(|weight| (weight * scale_of(index)).round() as i16)
        };
        Lookout::from_weights(self.0[..ROWS].iter().enumerate().flat_map(round))
    }

    /// Pulls the inputs' weights towards zero. Unlike a decay, it holds the rare ones hardest.
    #[inline(always)]
    pub fn penalise(self, slopes: &mut [f32], strength: f32) {
        let inputs = BIAS_ROW + 1..ROWS;
        let slopes = slopes.as_chunks_mut::<WIDTH>().0[inputs.clone()].as_flattened_mut();
        add(slopes, self.0[inputs].as_flattened(), strength);
    }

    /// The mean squared error. Outliers count in full: they are what a lookout is for.
    pub fn loss(self, examples: &[Example]) -> f64 {
        self.slopes(examples).0 / examples.len() as f64
    }

    #[inline(always)]
    pub fn slopes(self, examples: &[Example]) -> Slopes {
        let (mut rows, mut slopes, mut total) = (Vec::new(), vec![[0.0; WIDTH]; TRAINED_ROWS], 0.0);
        for example in examples {
            let (layer, output) = self.forward(example, &mut rows);
            let (loss, slope) = loss::squared(output, example.sample.target);
            total += f64::from(loss);
            let (mut of_row, mut of_output) = ([0.0; WIDTH], [0.0; WIDTH]);
            for (neuron, value) in layer.into_iter().enumerate() {
                let unless_clipped = if value < 1.0 { value } else { 0.0 };
                of_row[neuron] = 2.0 * self.0[OUTPUT_ROW][neuron] * unless_clipped;
                of_output[neuron] = value * value;
            }
            add(&mut slopes[OUTPUT_ROW], &of_output, slope);
            add(&mut slopes[ALLOWANCE_ROW], &example.allowance_inputs(), slope);
            for &row in &rows {
                add(&mut slopes[row], &of_row, slope);
            }
        }
        (total, slopes.into_flattened())
    }

    /// The clipped layer, and the corrected score in log-odds. It lists the rows that it used.
    #[inline(always)]
    fn forward(self, example: &Example, rows: &mut Vec<usize>) -> (Row, f32) {
        rows.clear();
        for_each_row(Portable, &example.sample.position(), example.score, |row| rows.push(row));
        let mut layer = [0.0; WIDTH];
        for &row in &*rows {
            add(&mut layer, &self.0[row], 1.0);
        }
        let allowances = example.allowance_inputs().into_iter().zip(self.0[ALLOWANCE_ROW]);
        let mut output =
            example.log_odds() + allowances.map(|(input, weight)| input * weight).sum::<f32>();
        for (value, weight) in layer.iter_mut().zip(self.0[OUTPUT_ROW]) {
            *value = value.clamp(0.0, 1.0);
            output += *value * *value * weight;
        }
        (layer, output)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sample::Sample;

    /// With nothing left to round, and with neurons that are asleep, awake and clipped.
    fn example(is_glimpse: bool) -> (Vec<f32>, Example) {
        let position = "r3k2r/1bq2ppp/p3pn2/2b5/3N4/2N1B3/PP2QPPP/2R2RK1 b kq".parse().unwrap();
        let mut random = fastrand::Rng::with_seed(1);
        let mut rows: Vec<Row> = (0..TRAINED_ROWS)
            .map(|_| array::from_fn(|_| f32::from(random.i16(-30..=30)) / f32::from(ONE)))
            .collect();
        rows[OUTPUT_ROW] = array::from_fn(|neuron| [0.25, -0.125][neuron % 2]);
        (
            rows.into_flattened(),
            Example { sample: Sample::new(&position, 0.1), score: 130, is_glimpse },
        )
    }

    #[test]
    fn the_slopes_are_those_of_the_loss() {
        let (mut values, example) = example(true);
        let (examples, mut rows) = (std::slice::from_ref(&example), Vec::new());
        let (_, slopes) = Weights::of(&values).slopes(examples);
        Weights::of(&values).forward(&example, &mut rows);
        for row in [OUTPUT_ROW, BIAS_ROW, ALLOWANCE_ROW, rows[0], rows[30]] {
            let size = |&index: &usize| (1e6 * slopes[index].abs()) as u32;
            let index = (row * WIDTH..(row + 1) * WIDTH).max_by_key(size).unwrap();
            let [above, below, _] = [0.002, -0.004, 0.002].map(|change| {
                values[index] += change;
                Weights::of(&values).loss(examples)
            });
            let ratio = (above - below) / 0.004 / f64::from(slopes[index]);
            assert!((ratio - 1.0).abs() < 0.05, "row {row}: {ratio}");
        }
    }

    #[test]
    fn training_carries_on_from_the_very_lookout() {
        let lookout = Weights::of(&example(false).0).rounded();
        assert_eq!(Weights::of(&weights_of(&lookout)).rounded(), lookout);
    }

    #[test]
    fn the_engine_sees_what_was_trained() {
        let (values, example) = example(false);
        let (_, output) = Weights::of(&values).forward(&example, &mut Vec::new());
        let exact = output * Score::LOG_ODDS_UNIT as f32 - example.score as f32;
        let lookout = Weights::of(&values).rounded();
        let rounded = lookout.correction(Portable, &example.sample.position(), example.score);
        assert!(exact.abs() > 20.0 && (rounded as f32 - exact).abs() <= 1.0, "{rounded} {exact}");
    }
}
