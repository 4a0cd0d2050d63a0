//! What is kept of a pair of games.

use gerenuk_arena::{Contestant, Hall, PlayedGame, Results};
use gerenuk_chess::Color;
use serde::{Deserialize, Serialize};

/// Each array has the game in which the first player had White, and then the other.
#[derive(Clone, Serialize, Deserialize)]
pub struct Pair {
    pub players: [String; 2],
    /// The first player's.
    pub half_points: [u8; 2],
    /// The player who forfeited, 0 or 1, and how.
    pub forfeits: [Option<(usize, String)>; 2],
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub pgn: String,
}

impl Pair {
    /// Pairs are numbered from 0.
    pub fn new(
        hall: &Hall,
        number: usize,
        players: &[Contestant; 2],
        games: &[PlayedGame; 2],
    ) -> Self {
        let mut pair = Self {
            players: players.each_ref().map(|player| player.name.clone()),
            half_points: [0; 2],
            forfeits: [None, None],
            pgn: String::new(),
        };
        for (index, (game, side)) in games.iter().zip(Color::ALL).enumerate() {
            pair.half_points[index] = game.outcome.half_points(side);
            pair.forfeits[index] = (game.termination.culprit())
                .map(|culprit| (usize::from(culprit != side), game.termination.to_string()));
            let pgn = game.to_pgn(pair.colours(index), number as u64 + 1, hall.time_control);
            pair.pgn += &format!("{pgn}\n");
        }
        pair
    }

    /// White and Black in the first game, or in the second.
    pub fn colours(&self, game: usize) -> [&str; 2] {
        [&self.players[game], &self.players[1 - game]]
    }

    /// The first player's half-points in both games.
    pub fn total(&self) -> u8 {
        self.half_points.iter().sum()
    }

    /// Whether it could have come from real games.
    pub fn is_sound(&self) -> bool {
        self.half_points.iter().all(|&points| points <= 2)
            && self.forfeits.iter().flatten().all(|forfeit| forfeit.0 < 2)
    }

    pub fn add_to(&self, results: &mut Results) {
        let [first, second] = self.colours(0);
        results.add(first, second, self.half_points[0]);
        results.add(second, first, 2 - self.half_points[1]);
    }
}
