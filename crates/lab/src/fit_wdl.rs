//! `gerenuk-lab fit-wdl`.

use std::path::PathBuf;

use anyhow::Result;

use crate::{models, progress};

/// Fit the curve behind UCI_ShowWDL to the results of self-play games.
#[derive(clap::Args)]
pub struct Arguments {
    /// Shards, or folders of them
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The evaluator that played them
    #[arg(long, default_value = "nnue")]
    evaluator: PathBuf,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let shards = gerenuk_learn::find_shards(&self.data)?;
        let fitted = gerenuk_learn::fit_wdl(&models::load(&self.evaluator)?, &shards)?;
        progress::say(format_args!("{fitted:?}"));
        Ok(())
    }
}
