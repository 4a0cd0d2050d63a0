//! `gerenuk-lab evolve`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::value_parser;
use gerenuk_arena::Pairs;
use gerenuk_eval::nnue::Parameters;
use gerenuk_files::InFile;
use gerenuk_learn::SelfPlay;
use serde::{Deserialize, Serialize};

use crate::{models, progress, selfplay, train};

const FORMAT: u32 = 1;
const MAX_JOURNAL_BYTES: u64 = 16 << 20;
const MAX_SHARD_GAMES: u64 = 2000;
/// A network from random weights needs this many times the epochs of one that carries on.
const FRESH_EPOCHS_FACTOR: u32 = 3;

/// Play, train, test against the best so far, promote the winner, and repeat.
///
/// The best network is DIR/best.nnue. Stop it at any time: the same command carries on. Settings
/// may change between generations.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  gerenuk-lab evolve --from classical --generations 5 --width 128 --out run"
)]
pub struct Arguments {
    /// The first teacher: nnue, classical, material, a network file, or a .txt file of weights
    #[arg(long, default_value = "classical")]
    from: PathBuf,
    /// Stop when the run has this many generations
    #[arg(long, default_value_t = 10)]
    generations: usize,
    /// New games in each generation
    #[arg(long, default_value_t = 20_000, value_parser = value_parser!(u64).range(2..=1 << 32))]
    games: u64,
    /// A move's search starts no new pass after this many nodes
    #[arg(long, default_value_t = 100, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// Train on the games of this many of the latest generations
    #[arg(long, default_value_t = 4, value_parser = value_parser!(u16).range(1..))]
    window: u16,
    #[command(flatten)]
    training: train::Training,
    /// Pairs of games in each test
    #[arg(long, default_value_t = 300, value_parser = value_parser!(u64).range(1..=1 << 32))]
    test_pairs: u64,
    /// The soft node limit in those games
    #[arg(long, default_value_t = 1000, value_parser = value_parser!(u64).range(1..))]
    test_nodes: u64,
    /// Chooses all that is random
    #[arg(long, default_value_t = 1)]
    seed: u32,
    /// The folder of the run
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

/// The finished generations of a run. An unfinished one is known by its files.
#[derive(Serialize, Deserialize)]
struct Journal {
    format: u32,
    generations: Vec<Generation>,
}

#[derive(Serialize, Deserialize)]
struct Generation {
    games: u64,
    nodes: u64,
    /// The test against the best before it.
    pairs: [u64; 5],
    promoted: bool,
}

impl Journal {
    fn open(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Ok(Self { format: FORMAT, generations: Vec::new() });
        }
        let text = gerenuk_files::read_text(path, MAX_JOURNAL_BYTES)?;
        let journal: Self = serde_json::from_str(&text).in_file(path)?;
        ensure!(
            journal.format == FORMAT,
            "{}: format {} is unknown to this program",
            path.display(),
            journal.format
        );
        Ok(journal)
    }

    fn best(&self) -> Option<usize> {
        self.generations.iter().rposition(|generation| generation.promoted).map(|index| index + 1)
    }
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let path = self.out.join("journal.json");
        let mut journal = Journal::open(&path)?;
        for number in journal.generations.len() + 1..=self.generations {
            let best = journal.best().map_or(self.from.clone(), |best| self.network(best));
            journal.generations.push(self.run_generation(number, &best)?);
            if journal.best() == Some(number) {
                let network =
                    gerenuk_files::read(&self.network(number), Parameters::MAX_FILE_BYTES)?;
                gerenuk_files::write(&self.out.join("best.nnue"), network)?;
            }
            gerenuk_files::write(&path, serde_json::to_string_pretty(&journal)?)?;
        }
        progress::say(match journal.best() {
            Some(best) => {
                format!("generation {best} is the best: {}", self.out.join("best.nnue").display())
            }
            None => format!("no network has beaten {} yet", self.from.display()),
        });
        Ok(())
    }

    fn folder(&self, generation: usize) -> PathBuf {
        self.out.join(format!("generation-{generation:03}"))
    }

    fn network(&self, generation: usize) -> PathBuf {
        self.folder(generation).join("candidate.nnue")
    }

    fn run_generation(&self, number: usize, best: &Path) -> Result<Generation> {
        let (teacher, seed) = (models::load(best)?, u64::from(self.seed) << 32 | number as u64);
        let shards = self.games.div_ceil(MAX_SHARD_GAMES);
        let games = self.games.div_ceil(shards);
        let batch = SelfPlay { model: teacher.clone(), seed, shards, games, nodes: self.nodes };
        selfplay::play(&batch, &self.folder(number))?;
        if !self.network(number).exists() {
            self.train(number, seed)?;
        }

        let candidate = models::load(&self.network(number))?;
        let bar = progress::bar("Testing", "pairs", self.test_pairs);
        let results = gerenuk_learn::duel(
            [&candidate, &teacher],
            self.test_pairs,
            self.test_nodes,
            seed,
            &|| bar.inc(1),
        );
        bar.finish_and_clear();
        let pairs: Pairs = results.into_iter().collect();
        let elo = pairs.elo().expect("at least one pair was played");
        let promoted = elo.estimate > 0.0;
        let verdict = if promoted { "promoted" } else { "not promoted" };
        progress::say(format_args!(
            "generation {number}: Elo {elo} over {}: {verdict}",
            best.display()
        ));
        Ok(Generation { games: shards * games, nodes: self.nodes, pairs: pairs.0, promoted })
    }

    /// Carries on from the last candidate, promoted or not, if it has the shape that is asked for.
    fn train(&self, number: usize, seed: u64) -> Result<()> {
        let mut recipe = self.training.recipe(seed);
        let previous = if number > 1 { self.network(number - 1) } else { self.from.clone() };
        let start =
            models::load_parameters(&previous).ok().filter(|start| start.shape == recipe.shape);
        if start.is_none() {
            recipe.epochs = recipe.epochs.saturating_mul(FRESH_EPOCHS_FACTOR);
        }
        let oldest = number.saturating_sub(self.window.into()) + 1;
        let data: Vec<_> = (oldest..=number).map(|generation| self.folder(generation)).collect();
        train::train(recipe, &data, start.as_ref(), &self.network(number))
    }
}
