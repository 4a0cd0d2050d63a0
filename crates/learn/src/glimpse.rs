//! Glimpses: positions from inside the trees of searches, each scored by a search of its own.
//!
//! In a game, a piece is left open to a fork only where that is harmless. In a tree, where the
//! evaluation is used, nobody has checked.

use std::{path::PathBuf, sync::Mutex, time::Duration};

use fastrand::Rng;
use gerenuk_chess::{Game, Move, Position};
use gerenuk_eval::Score;
use gerenuk_files::{FileError, InFile};
use gerenuk_search::Host;
use rayon::prelude::*;

use crate::{
    Record, Relabelling,
    dataset::find_files,
    play::{Player, random_for},
    sample::{Sample, is_calm},
};

pub const EXTENSION: &str = "glimpses";
const MAGIC: &[u8; 8] = b"GRNKGLMP";
const VERSION: u16 = 1;
const MAX_FILE_BYTES: u64 = 4 << 30;

/// Each game has this many tries at a root among its first plies, so long endings get no more.
const ROOTS_PER_GAME: usize = 4;
pub const ROOT_PLIES: usize = 100;
pub const DECIDED_SCORE: i32 = 700;
const TREE_NODES: u64 = 2000;
const NODES_BETWEEN_GLIMPSES: u64 = 32;
/// An error further than this from the root's score would seldom change the search.
pub const NEAR: i32 = 300;

impl Relabelling<'_> {
    /// The contents of a file of glimpses of the games, whatever the number of threads.
    #[doc(hidden)]
    pub fn glimpses(&self) -> Vec<u8> {
        let seed = self.fingerprint().into();
        let of_game = |player: &mut Player, (index, record): (usize, &Record)| {
            self.glimpses_of(player, record, &mut random_for(&[seed, index as u64]))
        };
        let games = self.records.par_iter().enumerate();
        let samples: Vec<_> = games
            .map_init(|| Player::new(self.model, self.nodes), of_game)
            .flatten_iter()
            .collect();
        to_bytes(&samples)
    }

    fn glimpses_of(&self, player: &mut Player, record: &Record, random: &mut Rng) -> Vec<Sample> {
        player.forget();
        let roots =
            (0..ROOTS_PER_GAME).filter_map(|_| record.plies().nth(random.usize(..ROOT_PLIES)));
        let mut samples = Vec::new();
        for (root, ..) in roots.filter(|(.., score)| score.value().abs() < DECIDED_SCORE) {
            let (turn, watcher) = (root.turn(), Watcher::default());
            let verdict = player.think_watched(&Game::new(root), TREE_NODES, &watcher).line.score;
            for position in watcher.0.into_inner().expect("no thread panics") {
                let expected = if position.turn() == turn { verdict } else { -verdict };
                samples.extend(self.judge(player, position, expected));
            }
        }
        samples
    }

    fn judge(&self, player: &mut Player, position: Position, expected: Score) -> Option<Sample> {
        if position.in_check() || (self.model.evaluate(&position) - expected).abs() >= NEAR {
            return None;
        }
        let choice = player.think(&Game::new(position.clone()));
        let score = choice.line.score;
        is_calm(&position, choice.best_move()?, score)
            .then(|| Sample::new(&position, score.expected_points()))
    }
}

/// Keeps the positions that a search is about to enter when it looks up.
#[derive(Default)]
struct Watcher(Mutex<Vec<Position>>);

impl Host for Watcher {
    fn elapsed(&self) -> Duration {
        Duration::ZERO
    }

    fn nodes_between_checks(&self) -> u64 {
        NODES_BETWEEN_GLIMPSES
    }

    fn glimpse(&self, position: &Position, mv: Move) {
        self.0.lock().expect("no thread panics").push(position.after(mv));
    }
}

fn to_bytes(samples: &[Sample]) -> Vec<u8> {
    let mut bytes = [&MAGIC[..], &VERSION.to_le_bytes()].concat();
    bytes.extend(samples.iter().flat_map(|sample| sample.to_bytes()));
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

fn from_bytes(bytes: &[u8]) -> Result<Vec<Sample>, String> {
    let rest = bytes.strip_prefix(MAGIC).ok_or("not a Gerenuk file of glimpses")?;
    let (&version, rest) = rest.split_first_chunk().ok_or("the header is cut short")?;
    let version = u16::from_le_bytes(version);
    if version != VERSION {
        return Err(format!(
            "glimpse format {version} is unknown to this program, which reads format {VERSION}"
        ));
    }
    let is_whole = |(_, sum): &(_, &[u8; 4])| {
        crc32fast::hash(&bytes[..bytes.len() - sum.len()]) == u32::from_le_bytes(**sum)
    };
    let (body, _) = (rest.split_last_chunk().filter(is_whole))
        .ok_or("is damaged or cut short; delete it, and run `data glimpse` again")?;
    let (samples, []) = body.as_chunks() else { return Err("ends within a glimpse".into()) };
    let read = |(index, &bytes): (usize, _)| {
        let sample = Some(Sample::from_bytes(bytes)).filter(Sample::is_sound);
        sample.ok_or_else(|| format!("glimpse {} is not a scored position", index + 1))
    };
    samples.iter().enumerate().map(read).collect()
}

/// The glimpses of some files, or folders of them.
pub fn read(paths: &[PathBuf]) -> Result<Vec<Sample>, FileError> {
    let mut samples = Vec::new();
    for path in find_files(paths, &[EXTENSION])? {
        samples.extend(from_bytes(&gerenuk_files::read(&path, MAX_FILE_BYTES)?).in_file(&path)?);
    }
    Ok(samples)
}

#[cfg(test)]
mod tests {
    use gerenuk_eval::Model;

    use super::*;
    use crate::play::play;

    #[test]
    fn glimpses_favour_the_side_to_move_far_more_than_games_do() {
        let (model, random) = (Model::nnue(), &mut Rng::with_seed(1));
        let players = &mut [Player::new(&model, 100)];
        let mut game = |_| {
            let start = players[0].level_opening(random);
            play(players, start, random)
        };
        let records: Vec<_> = (0..4).map(&mut game).collect();
        let surprise = |samples: &[Sample]| {
            let points = |sample: &Sample| model.evaluate(&sample.position()).expected_points();
            let total: f32 = samples.iter().map(|sample| sample.target - points(sample)).sum();
            total / samples.len() as f32
        };
        let bytes = Relabelling { records: &records, model: &model, nodes: 100 }.glimpses();
        let in_games: Vec<_> = records.iter().flat_map(|game| Sample::all_of(game, 0.0)).collect();
        let (in_trees, in_games) = (surprise(&from_bytes(&bytes).unwrap()), surprise(&in_games));
        assert!(in_trees > in_games + 0.02, "{in_trees} and {in_games}");
    }

    #[test]
    fn a_search_is_glimpsed_evenly_from_its_first_pass_on() {
        let (mut player, watcher) = (Player::new(&Model::nnue(), 1), Watcher::default());
        let nodes = player.think_watched(&Game::default(), TREE_NODES, &watcher).nodes;
        let glimpses = watcher.0.into_inner().unwrap().len() as u64;
        assert_eq!(glimpses, nodes.div_ceil(NODES_BETWEEN_GLIMPSES));
    }

    #[test]
    fn a_file_reads_back_and_no_damage_passes() {
        let sample = Sample::new(&Position::default(), 0.25);
        let bytes = to_bytes(&[sample; 2]);
        assert_eq!(from_bytes(&bytes), Ok(vec![sample; 2]));
        for index in 0..bytes.len() {
            let mut damaged = bytes.clone();
            damaged[index] ^= 0x10;
            assert!(from_bytes(&damaged).is_err() && from_bytes(&bytes[..index]).is_err());
        }
        // An empty board, a man of no kind, and a target that is no share of a point.
        for (place, value) in [(0..8, 0), (8..9, 0xff), (24..28, 0xff)] {
            let mut odd = sample.to_bytes();
            odd[place].fill(value);
            let error = from_bytes(&to_bytes(&[sample, Sample::from_bytes(odd)])).unwrap_err();
            assert_eq!(error, "glimpse 2 is not a scored position");
        }
    }
}
