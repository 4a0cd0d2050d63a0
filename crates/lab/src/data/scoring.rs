//! `gerenuk-lab data relabel` and `data glimpse`, which search each shard into a new file.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::value_parser;
use gerenuk_files::InFile;
use gerenuk_learn::{
    Relabelling, ShardBuilder,
    glimpse::{self, Glimpsing},
};

use super::Shards;
use crate::{models, progress};

#[derive(clap::Args)]
pub struct Scoring {
    #[command(flatten)]
    shards: Shards,
    /// nnue, classical, material, a network file, or a .txt file of classical weights
    #[arg(long, default_value = "nnue")]
    evaluator: PathBuf,
    /// A position's search starts no new pass after this many nodes
    #[arg(long, default_value_t = 500, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// The folder for the new files
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Scoring {
    pub fn relabel(&self) -> Result<()> {
        let (model, mut games) = (models::load(&self.evaluator)?, 0);
        self.shards.visit(|path, records| {
            let relabelling = Relabelling { records: &records, model: &model, nodes: self.nodes };
            let new = self.path_for(path, relabelling.fingerprint(), "shard");
            if !new.exists() && !records.is_empty() {
                let mut shard = ShardBuilder::default();
                shard.add(&relabelling.run()).in_file(&new)?;
                gerenuk_files::write(&new, shard.finish())?;
            }
            games += records.len();
            Ok(())
        })?;
        progress::say(format_args!("{games} games in {}", self.out.display()));
        Ok(())
    }

    pub fn glimpse(&self) -> Result<()> {
        let (model, mut games) = (models::load(&self.evaluator)?, 0);
        self.shards.visit(|path, records| {
            let glimpsing = Glimpsing { records: &records, model: &model, nodes: self.nodes };
            let new = self.path_for(path, glimpsing.fingerprint(), glimpse::EXTENSION);
            if !new.exists() && !records.is_empty() {
                gerenuk_files::write(&new, glimpsing.run())?;
            }
            games += records.len();
            Ok(())
        })?;
        progress::say(format_args!("glimpses of {games} games in {}", self.out.display()));
        Ok(())
    }

    /// A new file is named for the shard's games and for their search, so one that is there is done.
    fn path_for(&self, shard: &Path, fingerprint: u32, extension: &str) -> PathBuf {
        let stem = shard.file_stem().unwrap_or_default().to_string_lossy();
        self.out.join(format!("{stem}-{fingerprint:08x}.{extension}"))
    }
}
