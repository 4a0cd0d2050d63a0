//! Filling shards with games.

use std::{
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
};

use gerenuk_chess::Position;
use gerenuk_eval::Model;
use gerenuk_files::{FileError, InFile};
use rayon::prelude::*;

use crate::{
    Shard,
    play::{Player, play, random_for},
    shard::{self, Origin},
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
        fs::create_dir_all(folder).in_file(folder)?;
        (0..self.shards).par_bridge().try_for_each(|index| self.fill_shard(folder, index, on_games))
    }

    fn fill_shard(
        &self,
        folder: &Path,
        index: u64,
        on_games: &dyn Fn(u64),
    ) -> Result<(), FileError> {
        let path = folder.join(format!("{}-{index:05}.shard", self.seed));
        let partial: PathBuf = path.with_extension("partial");
        let origin = [self.seed, index, self.games, self.nodes, fingerprint(&self.model)];
        let unfinished = if path.exists() { &path } else { &partial };
        if !unfinished.exists() {
            gerenuk_files::write(unfinished, shard::header(origin))?;
        }
        let (mut file, done) = resume(unfinished, origin)?;
        on_games(done);
        let mut players = [Player::new(&self.model, self.nodes)];
        for game in done..self.games {
            let mut random = random_for(&[self.seed, index, game]);
            let start = players[0].random_start(&mut random);
            file.write_all(&play(&mut players, start, &mut random).to_bytes())
                .in_file(unfinished)?;
            on_games(1);
        }
        fs::rename(unfinished, &path).in_file(&path)
    }
}

/// Opens a shard after its last whole game, and counts its games.
fn resume(path: &Path, origin: Origin) -> Result<(File, u64), FileError> {
    let shard = Shard::read(path)?;
    if shard.origin != origin {
        let cause = "was played with other games, nodes or evaluator; use another seed or folder";
        return Err(FileError::new(path, cause));
    }
    // Appending alone does not give the right to shorten a file on every system.
    let shorten =
        File::options().write(true).open(path).and_then(|file| file.set_len(shard.sound_bytes));
    let file = shorten.and_then(|()| File::options().append(true).open(path)).in_file(path)?;
    Ok((file, shard.records.len() as u64))
}

/// Tells models apart by what they say of some fixed positions.
fn fingerprint(model: &Model) -> u64 {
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
