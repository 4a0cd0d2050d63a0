//! All that a training run needs to carry on, in the file that `docs/formats.md` describes.

use super::Trainer;

const MAGIC: &[u8; 8] = b"GRNKCKPT";
const VERSION: u16 = 1;

impl Trainer<'_> {
    /// No checkpoint is larger.
    pub const MAX_CHECKPOINT_BYTES: u64 = 1 << 30;

    /// The state between two epochs.
    pub fn checkpoint(&self) -> Vec<u8> {
        let mut bytes = self.header();
        bytes.extend(self.epochs_done.to_le_bytes());
        for numbers in [&self.adam.values, &self.adam.means, &self.adam.variances] {
            bytes.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Carries on from a checkpoint of the same recipe and data, or says why it cannot.
    pub fn resume(&mut self, bytes: &[u8]) -> Result<(), &'static str> {
        const OTHER_RUN: &str = "the checkpoint is from another recipe, data set or version";
        let bytes = match bytes.split_last_chunk() {
            _ if !bytes.starts_with(MAGIC) => Err("not a Gerenuk checkpoint"),
            Some((body, sum)) if crc32fast::hash(body) == u32::from_le_bytes(*sum) => Ok(body),
            _ => Err("the checkpoint is damaged"),
        }?;
        let words = bytes.strip_prefix(&self.header()[..]).ok_or(OTHER_RUN)?.as_chunks().0;
        let (&epochs_done, numbers) = words.split_first().ok_or(OTHER_RUN)?;
        let (adam, epochs_done) = (&mut self.adam, u32::from_le_bytes(epochs_done));
        if numbers.len() != 3 * adam.values.len() || epochs_done > self.recipe.epochs {
            return Err(OTHER_RUN);
        }
        let places = adam.values.iter_mut().chain(&mut adam.means).chain(&mut adam.variances);
        places.zip(numbers).for_each(|(place, &number)| *place = f32::from_le_bytes(number));
        self.epochs_done = epochs_done;
        Ok(())
    }

    fn header(&self) -> Vec<u8> {
        let (recipe, shape) = (&self.recipe, &self.recipe.shape);
        let [width, buckets, positions] =
            [shape.width, shape.output_buckets, self.data.positions()];
        let run = [
            width as u64,
            shape.mirrored.into(),
            buckets as u64,
            recipe.epochs.into(),
            recipe.rate.to_bits().into(),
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
