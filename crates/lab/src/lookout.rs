//! `gerenuk-lab lookout`.

use std::{io::Write, path::PathBuf};

use anyhow::{Context, Result};
use clap::value_parser;
use gerenuk_files::Draft;
use gerenuk_learn::{glimpse, lookout::Lesson};

use crate::{models, progress, recipe::parse_share};

pub const EPOCHS: u32 = 6;

/// Give a network a lookout, which corrects its scores by what the men attack.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gerenuk-lab lookout games --from my.nnue --out better.nnue")]
pub struct Arguments {
    /// Shards, or folders of them, best of games that the network has not learned from
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// Files of `data glimpse`, or folders of them, to learn from as well
    #[arg(long, value_name = "PATH")]
    glimpses: Vec<PathBuf>,
    /// nnue or a network file; any lookout that it has is taken to have played the games
    #[arg(long, value_name = "FILE", default_value = "nnue")]
    from: PathBuf,
    /// The share of a game's target that comes from that lookout; less suits more games
    #[arg(long, value_name = "SHARE", default_value_t = 0.5, value_parser = parse_share)]
    inheritance: f32,
    /// Passes over the data
    #[arg(long, default_value_t = EPOCHS, value_parser = value_parser!(u32).range(1..))]
    epochs: u32,
    /// What a later change of the score adds to a target, for each ply that it lies ahead
    #[arg(long, default_value_t = 0.9, value_parser = parse_share)]
    lambda: f32,
    /// Chooses the first weights and the order of the data
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The network file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let (file, draft) = (models::load_file(&self.from)?, Draft::new(&self.out)?);
        let glimpses = glimpse::read(&self.glimpses)?;
        let data = models::load_data(&self.data, self.lambda)?;
        teach(Lesson::new(file, &data, &glimpses, self.inheritance)?, self.epochs, self.seed, draft)
    }
}

pub fn teach(lesson: Lesson, epochs: u32, seed: u64, mut draft: Draft) -> Result<()> {
    let loss = lesson.first_loss().context("too few games to learn from")?;
    progress::say(format_args!("with no lookout: validation loss {loss:.6}"));
    let mut report = |epoch| progress::say(models::describe(epoch));
    draft.write_all(&lesson.run(epochs, seed, &mut report).to_bytes())?;
    Ok(draft.save()?)
}
