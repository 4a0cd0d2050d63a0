//! `gerenuk-lab data`.

mod inspect;
mod scoring;

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use clap::value_parser;
use gerenuk_eval::nnue::{Parameters, Shape};
use gerenuk_files::{Draft, InFile};
use gerenuk_learn::{Record, Shard, bullet, find_shards};

use self::scoring::Scoring;
use crate::{
    progress,
    recipe::{parse_inputs, parse_width},
};

/// Look into training data, mend it, or exchange it with the bullet trainer.
///
/// A damaged shard is reported, and its whole games are kept.
#[derive(clap::Subcommand)]
pub enum Command {
    /// Count the games, positions, results and scores
    Inspect(Shards),
    /// Replay every game, and fail if any shard is damaged or cut short
    Check(Shards),
    /// Put the whole games of many shards into one
    Merge {
        #[command(flatten)]
        shards: Shards,
        /// The shard to write
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Score the same games again, as a better evaluator or a longer search sees them
    ///
    /// Run it again to finish an interrupted run.
    Relabel(Scoring),
    /// Score positions from inside searches of these games, for `--glimpses`
    ///
    /// Run it again to finish an interrupted run.
    Glimpse(Scoring),
    /// Write the positions that are learned from in bulletformat, unshuffled
    Export {
        #[command(flatten)]
        shards: Shards,
        /// The file to write
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Turn bullet's quantised.bin into a network file
    Import {
        /// Its layers, with the first quantised by 255 and the second by 64
        file: PathBuf,
        /// Neurons for each side
        #[arg(long, value_parser = parse_width)]
        width: usize,
        /// Sets of mirrored inputs, laid out as train's: 1, 2, 4, 8 or 16; or 0 for Chess768
        #[arg(long, value_name = "N", default_value = "0", value_parser = parse_inputs)]
        king_buckets: Shape,
        /// The N of its MaterialCount<N>
        #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u8).range(1..=32))]
        output_buckets: u8,
        /// The network file to write
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
}

#[derive(clap::Args)]
pub struct Shards {
    /// Shards, or folders of them
    #[arg(required = true)]
    data: Vec<PathBuf>,
}

impl Shards {
    /// Visits the whole games of each. Returns the number of shards, and of those with a fault.
    pub fn visit(
        &self,
        mut visit: impl FnMut(&Path, Vec<Record>) -> Result<()>,
    ) -> Result<[usize; 2]> {
        let (paths, mut faults) = (find_shards(&self.data)?, 0);
        let bar = progress::bar("Reading", "shards", paths.len() as u64);
        for path in &paths {
            let (records, damage) = match Shard::read(path) {
                Ok(shard) => (shard.records, shard.damage),
                Err(cause) if paths.len() == 1 => return Err(cause.into()),
                Err(cause) => (Vec::new(), Some(cause)),
            };
            if let Some(damage) = damage {
                bar.suspend(|| {
                    eprintln!("warning: {damage}; {} whole games are kept", records.len())
                });
                faults += 1;
            }
            visit(path, records)?;
            bar.inc(1);
        }
        Ok([paths.len(), faults])
    }
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Inspect(shards) => inspect::report(&shards).map(drop),
            Self::Check(shards) => {
                let faults = inspect::report(&shards)?;
                ensure!(
                    faults == 0,
                    "{faults} shards are damaged; data merge keeps their whole games"
                );
                Ok(())
            }
            Self::Merge { shards, out } => {
                let mut merged = gerenuk_learn::ShardBuilder::default();
                shards.visit(|_, records| Ok(merged.add(&records).in_file(&out)?))?;
                progress::say(format_args!("{} games in {}", merged.games(), out.display()));
                Ok(gerenuk_files::write(&out, merged.finish())?)
            }
            Self::Relabel(scoring) => scoring.relabel(),
            Self::Glimpse(scoring) => scoring.glimpse(),
            Self::Export { shards, out } => export(&shards, &out),
            Self::Import { file, width, king_buckets, output_buckets, out } => {
                let shape = Shape { width, output_buckets: output_buckets.into(), ..king_buckets };
                let bytes = gerenuk_files::read(&file, Parameters::MAX_FILE_BYTES)?;
                gerenuk_files::write(
                    &out,
                    bullet::import(&bytes, &shape).in_file(&file)?.to_bytes(),
                )?;
                progress::say(format_args!("the network is {}", out.display()));
                Ok(())
            }
        }
    }
}

fn export(shards: &Shards, out: &Path) -> Result<()> {
    let (mut draft, mut positions) = (Draft::new(out)?, 0_u64);
    shards.visit(|_, records| {
        for position in records.iter().flat_map(bullet::export) {
            draft.write_all(&position)?;
            positions += 1;
        }
        Ok(())
    })?;
    draft.save()?;
    progress::say(format_args!("{positions} positions in {}", out.display()));
    Ok(())
}
