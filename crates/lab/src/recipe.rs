//! The flags that say what network to train, and how.

use anyhow::{Context, Result};
use clap::value_parser;
use gerenuk_eval::nnue::{Parameters, Shape};
use gerenuk_learn::Recipe;

const DEFAULT_WIDTH: usize = 256;
const DEFAULT_OUTPUT_BUCKETS: usize = 8;

#[derive(clap::Args)]
pub struct RecipeFlags {
    /// Neurons for each side: a multiple of 64 [default: as --from, or 256]
    #[arg(long, value_parser = parse_width)]
    width: Option<usize>,
    /// Sets of mirrored inputs, chosen by the king's square: 1, 2, 4, 8 or 16; or 0 for plain
    /// inputs [default: as --from, or 1]
    #[arg(long, value_name = "N", value_parser = parse_inputs)]
    king_buckets: Option<Shape>,
    /// Output layers, chosen by the number of pieces [default: as --from, or 8]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=Shape::MAX_BUCKETS as i64))]
    output_buckets: Option<u8>,
    /// Passes over the data
    #[arg(long, default_value_t = 10, value_parser = value_parser!(u32).range(1..))]
    epochs: u32,
    /// The greatest learning rate
    #[arg(long, default_value_t = 0.002, value_parser = parse_rate)]
    rate: f32,
}

pub fn parse_width(text: &str) -> Result<usize> {
    let width = Some(text.parse::<usize>()?)
        .filter(|w| w.is_multiple_of(64) && (64..=Shape::MAX_WIDTH).contains(w));
    width.with_context(|| format!("expected a multiple of 64 up to {}", Shape::MAX_WIDTH))
}

pub fn parse_rate(text: &str) -> Result<f32> {
    Some(text.parse()?)
        .filter(|&rate| rate > 0.0 && rate <= 1.0)
        .context("expected more than 0, and at most 1")
}

pub fn parse_share(text: &str) -> Result<f32> {
    Some(text.parse()?).filter(|share| (0.0..=1.0).contains(share)).context("expected 0 to 1")
}

/// A shape of which only the inputs count.
pub fn parse_inputs(text: &str) -> Result<Shape> {
    match text.parse()? {
        0 => Ok(Shape::plain(DEFAULT_WIDTH)),
        buckets => Shape::mirrored(DEFAULT_WIDTH, buckets).context("expected 0, 1, 2, 4, 8 or 16"),
    }
}

impl RecipeFlags {
    /// What no flag gives is as in the network to start from.
    pub fn recipe(&self, start: Option<&Parameters>, seed: u64) -> Recipe {
        let (mirrored, output_buckets) = (true, DEFAULT_OUTPUT_BUCKETS);
        let default = Shape { mirrored, output_buckets, ..Shape::plain(DEFAULT_WIDTH) };
        let base = start.map_or(&default, |start| &start.shape);
        let shape = Shape {
            width: self.width.unwrap_or(base.width.next_multiple_of(64)),
            output_buckets: self.output_buckets.map_or(base.output_buckets, usize::from),
            ..self.king_buckets.as_ref().unwrap_or(base).clone()
        };
        Recipe { shape, epochs: self.epochs, rate: self.rate, seed }
    }
}
