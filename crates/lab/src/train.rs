//! `gerenuk-lab train`.

use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use anyhow::{Result, ensure};
use clap::value_parser;
use gerenuk_eval::nnue::Parameters;
use gerenuk_files::InFile;
use gerenuk_gpu::{Device, Training};
use gerenuk_learn::{Dataset, Recipe, Trainer};
use serde::{Deserialize, Serialize};

use crate::{
    device::DeviceChoice,
    models, progress,
    recipe::{RecipeFlags, parse_lambda},
    records,
};

/// Train a network on self-play games.
///
/// After each epoch it saves FILE.checkpoint. Run it again to finish an interrupted run.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gerenuk-lab train games --width 128 --epochs 10 --out my.nnue")]
pub struct Arguments {
    /// Shards, or folders of them
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// nnue or a network file to carry on from, which may grow [default: random weights]
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    #[command(flatten)]
    recipe: RecipeFlags,
    /// What a later change of the score adds to a target, for each ply that it lies ahead; less is
    /// less noisy, which suits few games
    #[arg(long, default_value_t = Dataset::USUAL_LAMBDA, value_parser = parse_lambda)]
    lambda: f32,
    /// First train a tutor for this many passes, and learn from its scores, which bear more
    /// epochs and a higher rate than those of few games
    #[arg(long, value_name = "N", requires = "from", value_parser = value_parser!(u32).range(1..))]
    tutor_epochs: Option<u32>,
    /// Chooses the first weights and the order of the data
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The network file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    device: DeviceChoice,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let mut start = self.from.as_deref().map(models::load_parameters).transpose()?;
        let recipe = self.recipe.recipe(start.as_ref(), self.seed);
        // The built-in network grows from release to release, and a script must outlive that.
        if self.from.as_deref() == Some(Path::new("nnue")) {
            start = start.map(|start| at_most_as_wide(start, recipe.shape.width));
        }
        ensure!(
            start.as_ref().is_none_or(|start| recipe.can_start_from(start)),
            "a network cannot become narrower, nor gain or lose its mirroring; leave out --from"
        );
        let buckets = recipe.shape.king_bucket_count();
        if let Some(old) = start.as_ref().map(|start| start.shape.king_bucket_count())
            && old > buckets
        {
            eprintln!("warning: only {buckets} of the network's {old} king buckets are kept");
        }
        let device = self.device.open()?;
        let mut data = models::load_data(&self.data, self.lambda)?;
        if let Some((epochs, start)) = self.tutor_epochs.zip(start.as_ref()) {
            tutor(&recipe, &mut data, start, epochs, &self.out)?;
        }
        train(recipe, &data, start.as_ref(), device.as_ref(), &self.out)
    }
}

/// Drops the last neurons, which were added last.
fn at_most_as_wide(mut network: Parameters, width: usize) -> Parameters {
    let old_width = network.shape.width;
    if width < old_width {
        eprintln!("warning: only {width} of the network's {old_width} neurons are kept");
        network.shape.width = width;
        let Parameters { input_weights, input_biases, output_weights, .. } = &mut network;
        for rows in [input_weights, input_biases, output_weights] {
            *rows = rows.chunks(old_width).flat_map(|row| &row[..width]).copied().collect();
        }
    }
    network
}

/// The training and the validation loss of each epoch.
#[derive(Default, Serialize, Deserialize)]
pub struct Losses {
    pub epochs: Vec<[f64; 2]>,
}

impl Losses {
    pub fn path(network: &Path) -> PathBuf {
        network.with_added_extension("losses")
    }
}

fn checkpoint_of(network: &Path) -> PathBuf {
    network.with_added_extension("checkpoint")
}

fn offer_checkpoint(path: &Path, take: impl FnOnce(&[u8]) -> Result<(), &str>) -> Result<()> {
    let bytes = gerenuk_files::read(path, Trainer::MAX_CHECKPOINT_BYTES)?;
    Ok(take(&bytes).map_err(|cause| format!("{cause}; delete it to start afresh")).in_file(path)?)
}

/// Prepares the data for [`train`]. That takes long, so a wrong checkpoint is refused first.
pub fn tutor(
    recipe: &Recipe,
    data: &mut Dataset,
    start: &Parameters,
    epochs: u32,
    out: &Path,
) -> Result<()> {
    if checkpoint_of(out).exists() {
        let trainer = Trainer::new(recipe.clone(), data, None)?;
        offer_checkpoint(&checkpoint_of(out), |bytes| trainer.try_checkpoint(bytes, epochs))?;
    }
    let positions = u64::from(epochs) * data.positions() as u64;
    let bar = progress::bar("Training the tutor", "positions", positions);
    data.tutor(start, epochs, &|positions| bar.inc(positions))?;
    bar.finish_and_clear();
    Ok(())
}

/// Writes `out` when the last epoch is done, and until then a checkpoint beside it.
pub fn train(
    recipe: Recipe,
    data: &Dataset,
    start: Option<&Parameters>,
    device: Option<&Device>,
    out: &Path,
) -> Result<()> {
    let on_device = device.map(|device| Training::new(device, &recipe.shape, data)).transpose()?;
    let mut trainer = Trainer::new(recipe, data, start)?;
    let (checkpoint, mut losses) = (checkpoint_of(out), Losses::default());
    if checkpoint.exists() {
        offer_checkpoint(&checkpoint, |bytes| trainer.resume(bytes))?;
        losses = records::read_if_there(&Losses::path(out))?.unwrap_or_default();
    }
    let (positions, begun) = (trainer.positions_left(), Instant::now());
    let bar = progress::bar("Training", "positions", positions);
    let on_batch = |positions| bar.inc(positions);
    while let Some(epoch) = match &on_device {
        Some(training) => training.run_epoch(&mut trainer, &on_batch)?,
        None => trainer.run_epoch(&on_batch),
    } {
        losses.epochs.truncate(epoch.number as usize - 1);
        losses.epochs.push([epoch.training_loss, epoch.validation_loss]);
        records::write(&Losses::path(out), &losses)?;
        gerenuk_files::write(&checkpoint, trainer.checkpoint())?;
        bar.suspend(|| progress::say(models::describe(epoch)));
    }
    bar.finish_and_clear();
    progress::say_speed(positions, "positions", begun.elapsed());
    gerenuk_files::write(out, trainer.network().to_bytes())?;
    Ok(std::fs::remove_file(&checkpoint).in_file(&checkpoint)?)
}
