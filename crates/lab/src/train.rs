//! `gerenuk-lab train`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::value_parser;
use gerenuk_eval::nnue::{Parameters, Shape};
use gerenuk_files::InFile;
use gerenuk_learn::{Recipe, Trainer};

use crate::{models, progress};

/// Train a network on self-play games.
///
/// After each epoch it saves FILE.checkpoint. Run it again to finish an interrupted run.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gerenuk-lab train games --width 128 --epochs 10 --out my.nnue")]
pub struct Arguments {
    /// Shards, or folders of them
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// A network to carry on from, whose shape is kept [default: random weights]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["width", "output_buckets"])]
    from: Option<PathBuf>,
    #[command(flatten)]
    training: Training,
    /// Chooses the first weights and the order of the data
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The network file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

#[derive(clap::Args)]
pub struct Training {
    /// Neurons for each side: a multiple of 64
    #[arg(long, default_value_t = 256, value_parser = parse_width)]
    width: usize,
    /// Output layers, chosen by the number of pieces
    #[arg(long, default_value_t = 8, value_parser = value_parser!(u8).range(1..=Shape::MAX_BUCKETS as i64))]
    output_buckets: u8,
    /// Passes over the data
    #[arg(long, default_value_t = 10, value_parser = value_parser!(u32).range(1..))]
    epochs: u32,
    /// The greatest learning rate
    #[arg(long, default_value_t = 0.002, value_parser = parse_rate)]
    rate: f32,
}

fn parse_width(text: &str) -> Result<usize> {
    let width = Some(text.parse::<usize>()?)
        .filter(|w| w.is_multiple_of(64) && (64..=Shape::MAX_WIDTH).contains(w));
    width.with_context(|| format!("expected a multiple of 64 up to {}", Shape::MAX_WIDTH))
}

fn parse_rate(text: &str) -> Result<f32> {
    Some(text.parse()?)
        .filter(|&rate| rate > 0.0 && rate <= 1.0)
        .context("expected more than 0, and at most 1")
}

impl Training {
    pub fn recipe(&self, seed: u64) -> Recipe {
        let output_buckets = self.output_buckets.into();
        let shape = Shape { mirrored: true, output_buckets, ..Shape::plain(self.width) };
        Recipe { shape, epochs: self.epochs, rate: self.rate, seed }
    }
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let start = self.from.as_deref().map(models::load_parameters).transpose()?;
        let mut recipe = self.training.recipe(self.seed);
        if let Some(start) = &start {
            recipe.shape = start.shape.clone();
        }
        train(recipe, &self.data, start.as_ref(), &self.out)
    }
}

/// Writes `out` when the last epoch is done, and until then a checkpoint beside it.
pub fn train(
    recipe: Recipe,
    data: &[PathBuf],
    start: Option<&Parameters>,
    out: &Path,
) -> Result<()> {
    let data = models::load_data(data)?;
    let mut trainer = Trainer::new(recipe, &data, start)?;
    let mut checkpoint = out.to_path_buf();
    checkpoint.as_mut_os_string().push(".checkpoint");
    if checkpoint.exists() {
        let bytes = gerenuk_files::read(&checkpoint, Trainer::MAX_CHECKPOINT_BYTES)?;
        let resumed =
            trainer.resume(&bytes).map_err(|cause| format!("{cause}; delete it to start afresh"));
        resumed.in_file(&checkpoint)?;
    }
    let bar = progress::bar("Training", "positions", trainer.positions_left());
    while let Some(epoch) = trainer.run_epoch(&|positions| bar.inc(positions)) {
        gerenuk_files::write(&checkpoint, trainer.checkpoint())?;
        bar.suspend(|| progress::say(models::describe(epoch)));
    }
    gerenuk_files::write(out, trainer.network().to_bytes())?;
    Ok(std::fs::remove_file(&checkpoint).in_file(&checkpoint)?)
}
