//! The AdamW optimiser, and its schedule.

pub const MOMENTUM: f32 = 0.9;
pub const VARIANCE_MOMENTUM: f32 = 0.999;
pub const EPSILON: f32 = 1e-8;
const WARM_UP_STEPS: f32 = 200.0;
/// The last step's rate, as a share of the greatest.
const FINAL_SHARE: f32 = 0.005;
const OTHER_RUN: &str = "the checkpoint is from another recipe, data set or version";

/// Numbers being learned, with the running moments of their gradients.
#[derive(Clone, Debug, PartialEq)]
pub struct Adam {
    pub values: Vec<f32>,
    pub means: Vec<f32>,
    pub variances: Vec<f32>,
}

/// The rate for one step of a run: it warms up, and then falls in a straight line.
pub fn scheduled(rate: f32, step: u64, steps: u64) -> f32 {
    let warmth = ((step + 1) as f32 / WARM_UP_STEPS.min(steps as f32 / 10.0)).min(1.0);
    let left = 1.0 - step as f32 / steps as f32;
    // The variances start at zero, and would make the first steps too large.
    let maturity = (1.0 - VARIANCE_MOMENTUM.powf((step + 1) as f32)).sqrt();
    rate * warmth * maturity * left.max(FINAL_SHARE)
}

impl Adam {
    pub fn new(values: Vec<f32>) -> Self {
        Self { means: vec![0.0; values.len()], variances: vec![0.0; values.len()], values }
    }

    /// Steps against the gradient, keeping every value within ±`limit`.
    #[inline(always)]
    pub fn step(&mut self, gradient: &[f32], rate: f32, decay: f32, limit: f32) {
        // Moments that have faded this far would soon be subnormal, which is very slow.
        let flush = |moment: f32| if moment.abs() < 1e-30 { 0.0 } else { moment };
        let moments = self.means.iter_mut().zip(&mut self.variances);
        for ((value, (mean, variance)), &slope) in self.values.iter_mut().zip(moments).zip(gradient)
        {
            *mean = flush(MOMENTUM * *mean + (1.0 - MOMENTUM) * slope);
            *variance =
                flush(VARIANCE_MOMENTUM * *variance + (1.0 - VARIANCE_MOMENTUM) * slope * slope);
            let change = *mean / (variance.sqrt() + EPSILON) + decay * *value;
            *value = flush((*value - rate * change).max(-limit).min(limit));
        }
    }

    /// The header, a count of what is done, all the numbers, and a checksum.
    pub(crate) fn checkpoint(&self, header: Vec<u8>, done: u32) -> Vec<u8> {
        let mut bytes = header;
        bytes.extend(done.to_le_bytes());
        for numbers in [&self.values, &self.means, &self.variances] {
            bytes.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Takes the numbers of a checkpoint with that header, and returns its count.
    pub(crate) fn resume(
        &mut self,
        bytes: &[u8],
        header: &[u8],
        most_done: u32,
    ) -> Result<u32, &'static str> {
        let (done, numbers) = contents(bytes, header, self.values.len(), most_done)?;
        let places = self.values.iter_mut().chain(&mut self.means).chain(&mut self.variances);
        places.zip(numbers).for_each(|(place, &number)| *place = f32::from_le_bytes(number));
        Ok(done)
    }
}

/// The count and the numbers of a whole checkpoint with that header, for that many values.
pub(crate) fn contents<'a>(
    checkpoint: &'a [u8],
    header: &[u8],
    values: usize,
    most_done: u32,
) -> Result<(u32, &'a [[u8; 4]]), &'static str> {
    const MAGIC_BYTES: usize = 8;
    let body = match checkpoint.split_last_chunk() {
        _ if !checkpoint.starts_with(&header[..MAGIC_BYTES]) => Err("not a Gerenuk checkpoint"),
        Some((body, sum)) if crc32fast::hash(body) == u32::from_le_bytes(*sum) => Ok(body),
        _ => Err("the checkpoint is damaged"),
    }?;
    let words = body.strip_prefix(header).ok_or(OTHER_RUN)?.as_chunks().0;
    let (&done, numbers) = words.split_first().ok_or(OTHER_RUN)?;
    let done = u32::from_le_bytes(done);
    (numbers.len() == 3 * values && done <= most_done).then_some((done, numbers)).ok_or(OTHER_RUN)
}
