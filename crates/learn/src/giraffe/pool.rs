//! Games to take positions from. Their scores and results are not kept.

use std::path::PathBuf;

use fastrand::Rng;
use gerenuk_chess::{Game, Move, Position};
use gerenuk_files::FileError;

use crate::Shard;

/// Shards after the one that passes this many games are not read.
const ENOUGH_GAMES: usize = 200_000;

/// The moves of some games.
pub struct Pool {
    games: Vec<(Position, Vec<Move>)>,
}

impl Pool {
    /// Reads the whole games of these shards.
    pub fn load(shards: &[PathBuf]) -> Result<Self, FileError> {
        let mut games = Vec::new();
        for path in shards {
            let played = Shard::read(path)?.records.into_iter().map(|record| record.game);
            let played = played.filter(|game| !game.moves().is_empty());
            games.extend(played.map(|game| (game.start().clone(), game.moves().to_vec())));
            if games.len() >= ENOUGH_GAMES {
                break;
            }
        }
        if games.is_empty() {
            let path = shards.first().cloned().unwrap_or_default();
            return Err(FileError::new(&path, "too few games to learn from"));
        }
        Ok(Self { games })
    }

    /// Tells pools apart.
    pub(super) fn fingerprint(&self) -> u64 {
        let of_game = |(start, moves): &(Position, Vec<Move>)| start.key() ^ moves.len() as u64;
        self.games.iter().map(of_game).fold(0, |sum, game| sum.rotate_left(1) ^ game)
    }

    /// A position from a game, and then a random move. That brings in the lopsided positions which
    /// fill a search and which no sound game reaches.
    pub(super) fn draw(&self, random: &mut Rng) -> Game {
        let (start, moves) = &self.games[random.usize(..self.games.len())];
        let played = &moves[..random.usize(..moves.len())];
        let mut game = Game::new(played.iter().fold(start.clone(), |at, &mv| at.after(mv)));
        let legal = game.position().legal_moves();
        game.play(legal[random.usize(..legal.len())]);
        game
    }
}
