//! `gerenuk-lab policy`.

use std::{io::Write, path::PathBuf};

use anyhow::{Context, Result};
use clap::value_parser;
use gerenuk_files::Draft;
use gerenuk_learn::policy::{self, Pass};

use crate::{data::Shards, progress};

/// Train the policy, which guides the search among quiet moves, on self-play games.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gerenuk-lab policy games --out gerenuk.policy")]
pub struct Arguments {
    #[command(flatten)]
    shards: Shards,
    /// Passes over the games
    #[arg(long, default_value_t = 6, value_parser = value_parser!(u32).range(1..))]
    epochs: u32,
    /// Chooses the first weights and the order of the data
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The policy file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let (mut draft, mut games) = (Draft::new(&self.out)?, Vec::new());
        self.shards.visit(|_, records| {
            games.extend(records);
            Ok(())
        })?;
        let mut report = |Pass { epoch, loss, matched }| {
            let percent = 100.0 * matched;
            progress::say(format_args!(
                "epoch {epoch}: loss {loss:.4}, {percent:.1}% of held-out quiet moves"
            ));
        };
        let policy = policy::train(&games, self.epochs, self.seed, &mut report)
            .context("too few games to learn from")?;
        draft.write_all(&policy.to_bytes())?;
        Ok(draft.save()?)
    }
}
