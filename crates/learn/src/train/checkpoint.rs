//! All that a training run needs to carry on, in the file that `docs/formats.md` describes.

use super::{Recipe, Trainer, layers};
use crate::{Dataset, adam};

const MAGIC: &[u8; 8] = b"GRNKCKPT";
const VERSION: u16 = 1;
/// A λ is stored as the bits in which it differs from this one.
const BLANK_LAMBDA: f32 = 0.85;

impl Trainer<'_> {
    /// No checkpoint is larger.
    pub const MAX_CHECKPOINT_BYTES: u64 = 1 << 30;

    /// The state between two epochs.
    pub fn checkpoint(&self) -> Vec<u8> {
        self.adam.checkpoint(self.header(), self.epochs_done)
    }

    /// Carries on from a checkpoint of the same recipe and data, or says why it cannot.
    pub fn resume(&mut self, bytes: &[u8]) -> Result<(), &'static str> {
        self.epochs_done = self.adam.resume(bytes, &self.header(), self.recipe.epochs)?;
        Ok(())
    }

    fn header(&self) -> Vec<u8> {
        self.recipe.header(self.data, self.data.tutor_epochs)
    }
}

impl Recipe {
    /// Whether a checkpoint is whole and of this run, before its tutor has been at the data.
    #[doc(hidden)]
    pub fn check_checkpoint(
        &self,
        bytes: &[u8],
        data: &Dataset,
        tutor_epochs: u32,
    ) -> Result<(), &'static str> {
        let header = self.header(data, data.tutor_epochs + tutor_epochs);
        adam::contents(bytes, &header, layers::length(&self.shape), self.epochs).map(drop)
    }

    fn header(&self, data: &Dataset, tutor_epochs: u32) -> Vec<u8> {
        let unusual_lambda = data.lambda.to_bits() ^ BLANK_LAMBDA.to_bits();
        let run = [
            self.shape.width as u64,
            u64::from(data.allows_for_lookout) << 32 | u64::from(self.shape.mirrored),
            self.shape.output_buckets as u64,
            u64::from(tutor_epochs) << 32 | u64::from(self.epochs),
            u64::from(unusual_lambda) << 32 | u64::from(self.rate.to_bits()),
            self.seed,
            data.positions() as u64,
        ];
        [
            &MAGIC[..],
            &VERSION.to_le_bytes(),
            run.map(u64::to_le_bytes).as_flattened(),
            &self.shape.king_buckets,
        ]
        .concat()
    }
}
