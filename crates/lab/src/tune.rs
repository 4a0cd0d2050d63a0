//! `gerenuk-lab tune`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::value_parser;
use gerenuk_eval::Model;
use gerenuk_learn::Dataset;
use gerenuk_tiny::Edition;

use crate::{models, progress};

/// Fit the classical evaluation's weights to self-play games.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gerenuk-lab tune games --out weights.txt")]
pub struct Arguments {
    /// Shards, or folders of them
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The weights to start from: material, classical, or a .txt file
    #[arg(long, default_value = "material")]
    from: PathBuf,
    /// Fit this tiny edition's evaluation from nothing, and write its weights.rs: 4k or 2k
    #[arg(long, value_name = "EDITION", value_parser = parse_edition, conflicts_with = "from")]
    tiny: Option<Edition>,
    /// Passes over the data
    #[arg(long, default_value_t = 12, value_parser = value_parser!(u32).range(1..))]
    epochs: u32,
    /// The weights file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

fn parse_edition(name: &str) -> Result<Edition> {
    match name {
        "4k" => Ok(Edition::Four),
        "2k" => Ok(Edition::Two),
        _ => bail!("expected 4k or 2k"),
    }
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let Model::Classical(start) = models::load(&self.from)? else {
            bail!("{}: --from needs classical weights, and this is a network", self.from.display());
        };
        let data = models::load_data(&self.data, Dataset::USUAL_LAMBDA)?;
        let bar = progress::bar("Tuning", "epochs", self.epochs.into());
        let on_epoch = &mut |epoch| {
            bar.inc(1);
            bar.suspend(|| progress::say(models::describe(epoch)));
        };
        let text = match self.tiny {
            Some(edition) => gerenuk_learn::tune_tiny(edition, &data, self.epochs, on_epoch),
            None => gerenuk_learn::tune(&start, &data, self.epochs, on_epoch).to_string(),
        };
        Ok(gerenuk_files::write(&self.out, text)?)
    }
}
