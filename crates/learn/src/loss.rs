//! How far an output, in log-odds, is from its target; and the slope of that.

/// A network's error beyond this is mostly a tactic that it cannot see, or a later blunder.
pub const OUTLIER_ERROR: f32 = 0.08;

/// The points that an output expects.
#[inline(always)]
pub fn points(output: f32) -> f32 {
    1.0 / (1.0 + (-output.clamp(-20.0, 20.0)).exp())
}

/// The squared error.
#[inline(always)]
pub fn squared(output: f32, target: f32) -> (f32, f32) {
    huber(output, target, 1.0)
}

/// The same for a small error. An outlier pulls no harder than [`OUTLIER_ERROR`] does.
#[inline(always)]
pub fn robust(output: f32, target: f32) -> (f32, f32) {
    huber(output, target, OUTLIER_ERROR)
}

#[inline(always)]
fn huber(output: f32, target: f32, knee: f32) -> (f32, f32) {
    let prediction = points(output);
    let error = prediction - target;
    let pull = error.clamp(-knee, knee);
    (pull * (2.0 * error - pull), 2.0 * pull * prediction * (1.0 - prediction))
}

/// The cross-entropy of a choice among logits. Each of them is replaced by its slope.
#[inline(always)]
pub fn of_choice(logits: &mut [f32], chosen: usize) -> f32 {
    let greatest = logits.iter().copied().fold(f32::MIN, f32::max);
    let logit = logits[chosen];
    logits.iter_mut().for_each(|logit| *logit = (*logit - greatest).exp());
    let total: f32 = logits.iter().sum();
    logits.iter_mut().for_each(|odds| *odds /= total);
    logits[chosen] -= 1.0;
    total.ln() + greatest - logit
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_outliers_are_discounted() {
        assert_eq!(robust(0.0, 0.55), squared(0.0, 0.55));
        assert_eq!(squared(0.0, 1.0), (0.25, -0.25));
        let (far, farther) = (robust(0.0, 0.7), robust(0.0, 1.0));
        assert!(far.0 < farther.0 && far.1 == farther.1);
    }
}
