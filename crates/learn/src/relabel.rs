//! New scores for old games.

use gerenuk_chess::Game;
use gerenuk_eval::Model;
use rayon::prelude::*;

use crate::{Record, play::Player, selfplay::fingerprint};

/// Some games, and the search that is to score them again. Their moves and results stay.
pub struct Relabelling<'a> {
    /// The games.
    pub records: &'a [Record],
    /// The new evaluation.
    pub model: &'a Model,
    /// The soft limit for a position.
    pub nodes: u64,
}

impl Relabelling<'_> {
    /// The same for the same fields.
    pub fn fingerprint(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        self.records.iter().for_each(|record| hasher.update(&record.to_bytes()));
        hasher.update([fingerprint(self.model), self.nodes].map(u64::to_le_bytes).as_flattened());
        hasher.finalize()
    }

    /// The games with their new scores, whatever the number of threads.
    pub fn run(&self) -> Vec<Record> {
        let relabelled = |player: &mut Player, record: &Record| {
            let (mut game, mut scores) = (Game::new(record.game.start().clone()), Vec::new());
            player.forget();
            for &mv in record.game.moves() {
                scores.push(player.think(&game).line.score);
                game.play(mv);
            }
            Record::new(game, scores, record.outcome)
        };
        self.records
            .par_iter()
            .map_init(|| Player::new(self.model, self.nodes), relabelled)
            .collect()
    }
}
