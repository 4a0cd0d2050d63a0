//! Filling shards with games.

use std::{
    fs::{self, File},
    io::Write,
    ops::Range,
    path::{Path, PathBuf},
};

use fastrand::Rng;
use gerenuk_chess::Position;
use gerenuk_eval::Model;
use gerenuk_files::{FileError, InFile};
use rayon::prelude::*;

use crate::{
    Record, Shard,
    assault::Assaults,
    play::{Player, play, random_for},
    shard,
};

/// A batch of self-play. The same fields always give the same files.
pub struct SelfPlay {
    /// The evaluation of both sides.
    pub model: Model,
    /// Chooses the starting positions.
    pub seed: u64,
    /// The number of files.
    pub shards: u64,
    /// Games in each.
    pub games: u64,
    /// The soft limit for a move.
    pub nodes: u64,
}

impl SelfPlay {
    /// Writes the shards into a folder, and carries on from whatever an earlier run left there.
    /// `on_games` hears how many more games are done.
    pub fn run(&self, folder: &Path, on_games: &(dyn Fn(u64) + Sync)) -> Result<(), FileError> {
        (0..self.shards).par_bridge().try_for_each(|index| self.run_shard(index, folder, on_games))
    }

    /// The same with games that begin in an attack on a king. `nodes` is the limit while an attack
    /// lasts, and other moves get a tenth of it.
    #[doc(hidden)]
    pub fn run_assaults(
        &self,
        folder: &Path,
        on_games: &(dyn Fn(u64) + Sync),
    ) -> Result<(), FileError> {
        (0..self.shards).par_bridge().try_for_each(|index| {
            let mut assaults = Assaults::new(&self.model, self.nodes);
            self.fill(Searcher::Assault, index, folder, on_games, |random| assaults.play(random))
        })
    }

    /// [`SelfPlay::run`] for one of the shards.
    pub fn run_shard(
        &self,
        index: u64,
        folder: &Path,
        on_games: &dyn Fn(u64),
    ) -> Result<(), FileError> {
        let mut players = [Player::new(&self.model, self.nodes)];
        self.fill(Searcher::Engine, index, folder, on_games, |random| {
            let start = players[0].varied_start(random);
            play(&mut players, start, random)
        })
    }

    fn fill(
        &self,
        searcher: Searcher,
        index: u64,
        folder: &Path,
        on_games: &dyn Fn(u64),
        mut play: impl FnMut(&mut Rng) -> Record,
    ) -> Result<(), FileError> {
        let mut shard = OpenShard::new(self, searcher, folder, index)?;
        on_games(self.games - shard.games_left().count() as u64);
        for game in shard.games_left() {
            shard.add(&[play(&mut random_for(&[self.seed, index, game]))])?;
            on_games(1);
        }
        Ok(())
    }

    /// Where a shard is, once it is full.
    pub fn path_of(&self, index: u64, folder: &Path) -> PathBuf {
        folder.join(format!("{}-{index:05}.shard", self.seed))
    }

    /// Whether a shard is in the folder with all its games, whichever device played them.
    pub fn has_shard(&self, index: u64, folder: &Path) -> Result<bool, FileError> {
        let whole = self.path_of(index, folder);
        let partial = whole.with_extension("partial");
        let Some(path) = [&whole, &partial].into_iter().find(|path| path.exists()) else {
            return Ok(false);
        };
        Ok(self.is_full(index, path)? && *path == whole)
    }

    /// Checks and stores a shard that was played elsewhere.
    pub fn accept_shard(&self, index: u64, folder: &Path, bytes: &[u8]) -> Result<(), FileError> {
        let whole = self.path_of(index, folder);
        let partial = whole.with_extension("partial");
        gerenuk_files::write(&partial, bytes)?;
        if !self.is_full(index, &partial)? {
            return Err(FileError::new(&partial, "was damaged on its way here"));
        }
        fs::rename(&partial, &whole).in_file(&whole)
    }

    fn is_full(&self, index: u64, path: &Path) -> Result<bool, FileError> {
        let (origin, is_full) = shard::glance(path)?;
        let mut players = [Searcher::Engine, Searcher::Kernel]
            .map(|searcher| self.origin(index, searcher))
            .into_iter();
        if players.any(|own| own == origin) { Ok(is_full) } else { Err(foreign(path)) }
    }

    fn origin(&self, index: u64, searcher: Searcher) -> shard::Origin {
        let player = (searcher as u64) << 32 | fingerprint(&self.model);
        [self.seed, index, self.games, self.nodes, player]
    }
}

fn foreign(path: &Path) -> FileError {
    FileError::new(
        path,
        "was played with other games, nodes, starts, evaluator or device; use another seed or folder",
    )
}

/// Which search plays the games.
#[derive(Clone, Copy)]
pub enum Searcher {
    Engine,
    Kernel,
    /// The engine's, from attacks on a king.
    Assault,
}

/// A shard that is being filled. It has its name once it has all its games.
pub struct OpenShard {
    path: PathBuf,
    games_left: Range<u64>,
}

impl OpenShard {
    /// Begins the file, or carries on after the last whole game in it.
    pub fn new(
        batch: &SelfPlay,
        searcher: Searcher,
        folder: &Path,
        index: u64,
    ) -> Result<Self, FileError> {
        fs::create_dir_all(folder).in_file(folder)?;
        let whole = batch.path_of(index, folder);
        let path = if whole.exists() { whole } else { whole.with_extension("partial") };
        if !path.exists() {
            gerenuk_files::write(&path, shard::header(batch.origin(index, searcher)))?;
        }
        let found = Shard::read(&path)?;
        if found.origin != batch.origin(index, searcher) {
            return Err(foreign(&path));
        }
        let file = File::options().write(true).open(&path);
        file.and_then(|file| file.set_len(found.sound_bytes)).in_file(&path)?;
        let mut shard = Self { path, games_left: found.records.len() as u64..batch.games };
        shard.add(&[])?;
        Ok(shard)
    }

    /// The numbers of the games that it lacks.
    pub fn games_left(&self) -> Range<u64> {
        self.games_left.clone()
    }

    /// Writes the next games.
    pub fn add(&mut self, records: &[Record]) -> Result<(), FileError> {
        let (path, bytes) = (&self.path, records.iter().flat_map(Record::to_bytes));
        let file = File::options().append(true).open(path);
        file.and_then(|mut file| file.write_all(&bytes.collect::<Vec<_>>())).in_file(path)?;
        self.games_left.start += records.len() as u64;
        if self.games_left.is_empty() {
            fs::rename(path, path.with_extension("shard")).in_file(path)?;
        }
        Ok(())
    }
}

/// Tells models apart by what they say of some fixed positions.
pub(crate) fn fingerprint(model: &Model) -> u64 {
    let (mut hasher, mut position) = (crc32fast::Hasher::new(), Position::default());
    for step in 0..100 {
        let moves = position.legal_moves();
        if let Some(&mv) = moves.get(step * step % moves.len().max(1)) {
            position = position.after(mv);
        }
        hasher.update(&model.evaluate(&position).value().to_le_bytes());
    }
    hasher.finalize().into()
}
