//! Backpropagation through the value network.

use std::ops::Range;

use gerenuk_eval::{
    dispatch,
    giraffe::internals::{
        Features, PIECES, POSITION, SQUARES, UNIT, ValueWeights, add_scaled, dot,
    },
    simd::Simd,
};

use super::optimiser::Example;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    Absolute,
    Squared,
}

/// A position, and the result that its side to move should expect, from −1 to 1.
pub struct Lesson {
    pub features: Features,
    pub target: f32,
    pub loss: Loss,
    pub simd: Simd,
}

impl Example<ValueWeights> for Lesson {
    fn add_gradient(&self, weights: &ValueWeights, gradient: &mut ValueWeights) -> f32 {
        dispatch!(self.simd, |cpu| self.backpropagate(weights, gradient))
    }
}

impl Lesson {
    #[inline(always)]
    fn backpropagate(&self, weights: &ValueWeights, gradient: &mut ValueWeights) -> f32 {
        let pass = weights.pass(&self.features);
        let value = pass.output.tanh();
        let error = value - self.target;
        let (loss, slope) = match self.loss {
            Loss::Absolute => (error.abs(), if error == 0.0 { 0.0 } else { error.signum() }),
            Loss::Squared => (error * error, 2.0 * error),
        };
        let slope = slope * (1.0 - value * value);
        gradient.output_bias[0] += slope;
        add_scaled(&mut gradient.output, slope, &pass.joint);

        let mut joint = weights.output;
        for (joint, &activation) in joint.iter_mut().zip(&pass.joint) {
            *joint = if activation > 0.0 { slope * *joint } else { 0.0 };
        }
        add_scaled(&mut gradient.joint_biases, 1.0, &joint);

        let mut first = pass.first;
        for (neuron, first) in first.iter_mut().enumerate().filter(|(_, first)| **first > 0.0) {
            add_scaled(&mut gradient.joint[neuron], *first, &joint);
            *first = dot(&weights.joint[neuron], &joint);
        }
        add_scaled(&mut gradient.first_biases, 1.0, &first);

        let rest = self.spread(&first, POSITION, &mut gradient.position);
        let rest = self.spread(rest, PIECES, &mut gradient.pieces);
        self.spread(rest, SQUARES, &mut gradient.squares);
        loss
    }

    /// Gives one group its share of the first layer's slopes, and returns the rest.
    #[inline(always)]
    fn spread<'a, const N: usize>(
        &self,
        slopes: &'a [f32],
        group: Range<usize>,
        rows: &mut [[f32; N]],
    ) -> &'a [f32] {
        let (own, rest) = slopes.split_first_chunk().expect("the groups make up the layer");
        self.features.for_each_change(
            &bytemuck::Zeroable::zeroed(),
            group,
            #[inline(always)]
            |index, value| add_scaled(&mut rows[index], UNIT * value, own),
        );
        rest
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::giraffe::optimiser::{check_gradient, numbers_mut, randomise};

    #[test]
    fn slopes_agree_with_differences() {
        let position = "r3k3/1q3pp1/2n5/8/3R2p1/2P2B2/2P5/6K1 b q".parse().unwrap();
        let mut weights = bytemuck::zeroed_box::<ValueWeights>();
        randomise(numbers_mut(&mut *weights), 0.15, &mut fastrand::Rng::with_seed(1));
        for loss in [Loss::Absolute, Loss::Squared] {
            let features = Features::of(&position);
            check_gradient(
                &mut *weights,
                &Lesson { features, target: 0.9, loss, simd: Simd::best() },
            );
        }
    }
}
