//! All that a training run needs to carry on, in the file that `docs/formats.md` describes.

use super::Trainer;

const MAGIC: &[u8; 8] = b"GRNKCKPT";
const VERSION: u16 = 1;
/// A λ is stored as the bits in which it differs from this one.
const BLANK_LAMBDA: f32 = 0.85;

impl Trainer<'_> {
    /// No checkpoint is larger.
    pub const MAX_CHECKPOINT_BYTES: u64 = 1 << 30;

    /// The state between two epochs.
    pub fn checkpoint(&self) -> Vec<u8> {
        self.adam.checkpoint(self.header(0), self.epochs_done)
    }

    /// Carries on from a checkpoint of the same recipe and data, or says why it cannot.
    pub fn resume(&mut self, bytes: &[u8]) -> Result<(), &'static str> {
        self.epochs_done = self.adam.resume(bytes, &self.header(0), self.recipe.epochs)?;
        Ok(())
    }

    /// Whether it could carry on from there, once a tutor of that many epochs has been at the data.
    #[doc(hidden)]
    pub fn try_checkpoint(mut self, bytes: &[u8], tutor_epochs: u32) -> Result<(), &'static str> {
        self.adam.resume(bytes, &self.header(tutor_epochs), self.recipe.epochs).map(drop)
    }

    fn header(&self, tutor_epochs_to_come: u32) -> Vec<u8> {
        let (recipe, shape) = (&self.recipe, &self.recipe.shape);
        let [width, buckets, positions] =
            [shape.width, shape.output_buckets, self.data.positions()];
        let unusual_lambda = self.data.lambda.to_bits() ^ BLANK_LAMBDA.to_bits();
        let run = [
            width as u64,
            shape.mirrored.into(),
            buckets as u64,
            u64::from(self.data.tutor_epochs + tutor_epochs_to_come) << 32
                | u64::from(recipe.epochs),
            u64::from(unusual_lambda) << 32 | u64::from(recipe.rate.to_bits()),
            recipe.seed,
            positions as u64,
        ];
        [
            &MAGIC[..],
            &VERSION.to_le_bytes(),
            run.map(u64::to_le_bytes).as_flattened(),
            &shape.king_buckets,
        ]
        .concat()
    }
}
