//! `gerenuk-lab data relabel` and `data glimpse`, which search each shard into a new file.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::value_parser;
use gerenuk_files::InFile;
use gerenuk_learn::{Relabelling, ShardBuilder, glimpse};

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
        let games = self.score_each("shard", |relabelling, path| {
            let mut shard = ShardBuilder::default();
            shard.add(&relabelling.run()).in_file(path)?;
            Ok(shard.finish())
        })?;
        progress::say(format_args!("{games} games in {}", self.out.display()));
        Ok(())
    }

    pub fn glimpse(&self) -> Result<()> {
        let games =
            self.score_each(glimpse::EXTENSION, |relabelling, _| Ok(relabelling.glimpses()))?;
        progress::say(format_args!("glimpses of {games} games in {}", self.out.display()));
        Ok(())
    }

    /// Writes a file for each shard, and counts the games. A file is named for its games and for
    /// their search, so one that is there is done.
    fn score_each(
        &self,
        extension: &str,
        contents: impl Fn(&Relabelling, &Path) -> Result<Vec<u8>>,
    ) -> Result<usize> {
        let (model, mut games) = (models::load(&self.evaluator)?, 0);
        self.shards.visit(|shard, records| {
            let relabelling = Relabelling { records: &records, model: &model, nodes: self.nodes };
            let stem = shard.file_stem().unwrap_or_default().to_string_lossy();
            let new =
                self.out.join(format!("{stem}-{:08x}.{extension}", relabelling.fingerprint()));
            if !new.exists() && !records.is_empty() {
                gerenuk_files::write(&new, contents(&relabelling, &new)?)?;
            }
            games += records.len();
            Ok(())
        })?;
        Ok(games)
    }
}
