//! The positions of many shards, in memory and shuffled.

use std::path::{Path, PathBuf};

use gerenuk_files::{FileError, InFile};
use rayon::prelude::*;

use crate::{
    Shard,
    sample::{LAMBDA, Sample},
};

/// One game in this many is held out whole, since the positions of a game resemble each other.
const VALIDATION_ODDS: usize = 128;

/// The shards that the paths name, in order. A folder stands for all the shards in it and below.
pub fn find_shards(paths: &[PathBuf]) -> Result<Vec<PathBuf>, FileError> {
    find_files(paths, &["shard", "partial"])
}

/// The same for files with any of some extensions, of which the first is the usual one.
pub fn find_files(paths: &[PathBuf], extensions: &[&str]) -> Result<Vec<PathBuf>, FileError> {
    let mut files = Vec::new();
    for path in paths {
        let before = files.len();
        if path.metadata().in_file(path)?.is_dir() {
            collect_files(path, extensions, &mut files)?;
        } else {
            files.push(path.clone());
        }
        if files.len() == before {
            return Err(FileError::new(path, format!("holds no .{} files", extensions[0])));
        }
    }
    Ok(files)
}

fn collect_files(
    folder: &Path,
    extensions: &[&str],
    files: &mut Vec<PathBuf>,
) -> Result<(), FileError> {
    let entries = folder.read_dir().and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries = entries.in_file(folder)?;
    entries.sort_by_key(|entry| entry.file_name());
    for entry in entries {
        let path = entry.path();
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        if entry.file_type().in_file(&path)?.is_dir() {
            collect_files(&path, extensions, files)?;
        } else if !is_hidden && extensions.iter().any(|end| path.extension() == Some(end.as_ref()))
        {
            files.push(path);
        }
    }
    Ok(())
}

/// Positions with their targets.
pub struct Dataset {
    #[doc(hidden)]
    pub training: Vec<Sample>,
    #[doc(hidden)]
    pub validation: Vec<Sample>,
    #[doc(hidden)]
    pub lambda: f32,
    #[doc(hidden)]
    pub tutor_epochs: u32,
    #[doc(hidden)]
    pub allows_for_lookout: bool,
    /// The shards that were read only up to a fault.
    pub damage: Vec<FileError>,
}

impl Default for Dataset {
    fn default() -> Self {
        Self {
            training: Vec::new(),
            validation: Vec::new(),
            lambda: LAMBDA,
            tutor_epochs: 0,
            allows_for_lookout: false,
            damage: Vec::new(),
        }
    }
}

impl Dataset {
    /// The λ of [`Dataset::load`].
    pub const USUAL_LAMBDA: f32 = LAMBDA;

    /// Reads the shards. `on_shard` is called after each.
    pub fn load(shards: &[PathBuf], on_shard: &(dyn Fn() + Sync)) -> Result<Self, FileError> {
        Self::load_with_lambda(shards, LAMBDA, on_shard)
    }

    /// The same, with targets that count a later change of the score `lambda` times as much with
    /// each ply that it lies ahead. From 0 to 1, more sees further and is noisier.
    pub fn load_with_lambda(
        shards: &[PathBuf],
        lambda: f32,
        on_shard: &(dyn Fn() + Sync),
    ) -> Result<Self, FileError> {
        let mut all = Self { lambda, ..Self::default() };
        // A few at a time, so that the samples are never in memory twice.
        for group in shards.chunks(2 * rayon::current_num_threads()) {
            let parts =
                group.par_iter().map(|path| Self::of_shard(path, lambda).inspect(|_| on_shard()));
            for mut part in parts.collect::<Result<Vec<_>, _>>()? {
                all.training.append(&mut part.training);
                all.validation.append(&mut part.validation);
                all.damage.append(&mut part.damage);
            }
        }
        if all.training.is_empty() || all.validation.is_empty() {
            let path = shards.first().map_or(Path::new("."), PathBuf::as_path);
            return Err(FileError::new(path, "too few games to learn from"));
        }
        fastrand::Rng::with_seed(0).shuffle(&mut all.training);
        Ok(all)
    }

    fn of_shard(path: &Path, lambda: f32) -> Result<Self, FileError> {
        let shard = Shard::read(path)?;
        let mut part = Self { damage: shard.damage.into_iter().collect(), ..Self::default() };
        for (index, record) in shard.records.iter().enumerate() {
            let is_held_out = index % VALIDATION_ODDS == 1;
            let set = if is_held_out { &mut part.validation } else { &mut part.training };
            set.extend(Sample::all_of(record, lambda));
        }
        Ok(part)
    }

    /// The number of positions to train on.
    pub fn positions(&self) -> usize {
        self.training.len()
    }
}
