//! The training of one network from its data to its file, which can be interrupted.

use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use anyhow::Result;
use gerenuk_eval::{lookout::Lookout, nnue::Parameters};
use gerenuk_files::{FileError, InFile};
use gerenuk_gpu::{Device, Training};
use gerenuk_learn::{Dataset, Recipe, Trainer, lookout};
use serde::{Deserialize, Serialize};

use crate::{models, progress, records};

pub struct Course {
    pub recipe: Recipe,
    /// Without one, it starts from random weights and has no tutor.
    pub start: Option<Parameters>,
    pub tutor_epochs: Option<u32>,
    /// That of the start, if the data allows for it.
    pub lookout: Option<Lookout>,
}

impl Course {
    /// Writes `out` when the last epoch is done, and until then a checkpoint beside it.
    pub fn run(self, mut data: Dataset, device: Option<&Device>, out: &Path) -> Result<()> {
        let mut checkpoint = Checkpoint::beside(out)?;
        self.tutor(&mut data, &checkpoint)?;
        let shape = &self.recipe.shape;
        let on_device = device.map(|device| Training::new(device, shape, &data)).transpose()?;
        let mut trainer = Trainer::new(self.recipe, &data, self.start.as_ref())?;
        let mut losses = Losses::default();
        if let Some(bytes) = checkpoint.found.take() {
            trainer.resume(&bytes).map_err(|cause| checkpoint.refusal(cause))?;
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
            gerenuk_files::write(&checkpoint.path, trainer.checkpoint())?;
            bar.suspend(|| progress::say(models::describe(epoch)));
        }
        bar.finish_and_clear();
        progress::say_speed(positions, "positions", begun.elapsed());
        let bytes = match self.lookout {
            Some(kept) => lookout::finished(trainer.network(), kept, &data.training).to_bytes(),
            None => trainer.network().to_bytes(),
        };
        gerenuk_files::write(out, bytes)?;
        Ok(std::fs::remove_file(&checkpoint.path).in_file(&checkpoint.path)?)
    }

    /// A tutor takes long, so a wrong checkpoint is refused first.
    fn tutor(&self, data: &mut Dataset, checkpoint: &Checkpoint) -> Result<()> {
        let Some((epochs, start)) = self.tutor_epochs.zip(self.start.as_ref()) else {
            return Ok(());
        };
        if let Some(bytes) = &checkpoint.found {
            let verdict = self.recipe.check_checkpoint(bytes, data, epochs);
            verdict.map_err(|cause| checkpoint.refusal(cause))?;
        }
        let positions = u64::from(epochs) * data.positions() as u64;
        let bar = progress::bar("Training the tutor", "positions", positions);
        data.tutor(start, epochs, &|positions| bar.inc(positions))?;
        bar.finish_and_clear();
        Ok(())
    }
}

struct Checkpoint {
    path: PathBuf,
    /// What an interrupted run has left there.
    found: Option<Vec<u8>>,
}

impl Checkpoint {
    fn beside(network: &Path) -> Result<Self> {
        let path = network.with_added_extension("checkpoint");
        let read = || gerenuk_files::read(&path, Trainer::MAX_CHECKPOINT_BYTES);
        Ok(Self { found: path.exists().then(read).transpose()?, path })
    }

    fn refusal(&self, cause: &str) -> FileError {
        FileError::new(&self.path, format!("{cause}; delete it to start afresh"))
    }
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
