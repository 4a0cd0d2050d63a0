//! The move model: one hidden layer over a move's inputs and its maker's rating.

use std::sync::LazyLock;

use super::features::{INPUTS, Situation};

pub const WIDTH: usize = 48;
/// A row for each input, one for the rating and one for the output.
pub const PARAMETERS: usize = (INPUTS + 2) * WIDTH;

const MAGIC: &[u8; 8] = b"GRNKMOVE";
const VERSION: u16 = 1;
/// A weight is stored as a whole number of these.
const GRAIN: f32 = 1.0 / 128.0;
const MIDDLE_RATING: f32 = 1600.0;
const RATING_SPREAD: f32 = 400.0;

static BUILT_IN: LazyLock<MoveModel> = LazyLock::new(|| {
    MoveModel::from_bytes(include_bytes!("../../models/human.moves"))
        .expect("the built-in model loads")
});

/// The arithmetic of the model, over weights that may be in training.
#[derive(Clone, Copy)]
pub struct Layers<'a>(pub &'a [f32]);

impl Layers<'_> {
    pub const RATING_ROW: usize = INPUTS;
    pub const OUTPUT_ROW: usize = INPUTS + 1;

    pub fn rating_input(rating: u16) -> f32 {
        (f32::from(rating) - MIDDLE_RATING) / RATING_SPREAD
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[f32; WIDTH] {
        &self.0.as_chunks().0[row]
    }

    /// The hidden layer for each move.
    #[inline(always)]
    pub fn hidden(&self, situation: &Situation, rating: u16) -> Vec<[f32; WIDTH]> {
        let rated = self.row(Self::RATING_ROW).map(|weight| weight * Self::rating_input(rating));
        let base = self.add_rows(rated, &situation.shared);
        situation
            .inputs_by_move()
            .map(|inputs| self.add_rows(base, inputs).map(|sum| sum.max(0.0)))
            .collect()
    }

    /// Each move's log-probability, up to a constant.
    #[inline(always)]
    pub fn logits(&self, hidden: &[[f32; WIDTH]]) -> Vec<f32> {
        let weights = self.row(Self::OUTPUT_ROW);
        hidden
            .iter()
            .map(|units| units.iter().zip(weights).map(|(unit, weight)| unit * weight).sum())
            .collect()
    }

    #[inline(always)]
    fn add_rows(&self, mut sums: [f32; WIDTH], rows: &[u16]) -> [f32; WIDTH] {
        for &row in rows {
            sums.iter_mut().zip(self.row(row.into())).for_each(|(sum, weight)| *sum += weight);
        }
        sums
    }
}

/// Predicts the move that a person of some rating plays.
#[derive(Clone, Debug, PartialEq)]
pub struct MoveModel {
    weights: Vec<f32>,
}

/// Why some bytes are not a [`MoveModel`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveModelError {
    /// It is some other kind of file.
    #[error("this is not a Gerenuk move model")]
    Foreign,
    /// Its version is not known.
    #[error("this move model has version {0}, and only {VERSION} is known")]
    Version(u16),
    /// Its length or its checksum is wrong.
    #[error("this move model is damaged or cut short")]
    Damaged,
}

impl MoveModel {
    /// The size of every model's file.
    pub const FILE_BYTES: usize = MAGIC.len() + 2 + 2 * PARAMETERS + 4;

    /// The one that the levels use.
    pub fn built_in() -> &'static Self {
        &BUILT_IN
    }

    /// Rounds trained weights as the file does.
    #[doc(hidden)]
    pub fn from_layers(layers: Layers) -> Self {
        assert_eq!(layers.0.len(), PARAMETERS);
        Self { weights: layers.0.iter().map(|weight| (weight / GRAIN).round() * GRAIN).collect() }
    }

    /// Reads what [`MoveModel::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, MoveModelError> {
        let body = bytes.strip_prefix(MAGIC).ok_or(MoveModelError::Foreign)?;
        let (version, body) = body.split_first_chunk().ok_or(MoveModelError::Damaged)?;
        if u16::from_le_bytes(*version) != VERSION {
            return Err(MoveModelError::Version(u16::from_le_bytes(*version)));
        }
        let (weights, checksum) = body.split_last_chunk().ok_or(MoveModelError::Damaged)?;
        if bytes.len() != Self::FILE_BYTES
            || crc32fast::hash(&bytes[..bytes.len() - 4]) != u32::from_le_bytes(*checksum)
        {
            return Err(MoveModelError::Damaged);
        }
        let weight = |&pair| f32::from(i16::from_le_bytes(pair)) * GRAIN;
        Ok(Self { weights: weights.as_chunks().0.iter().map(weight).collect() })
    }

    /// Its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = [&MAGIC[..], &VERSION.to_le_bytes()].concat();
        bytes
            .extend(self.weights.iter().flat_map(|weight| ((weight / GRAIN) as i16).to_le_bytes()));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    pub(super) fn logits(&self, situation: &Situation, rating: u16) -> Vec<f32> {
        let layers = Layers(&self.weights);
        layers.logits(&layers.hidden(situation, rating))
    }
}
