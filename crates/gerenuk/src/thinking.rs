//! The engine's settings on the command line, and its searches there.

use std::{
    ffi::OsString,
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use clap::value_parser;
use gerenuk_arena::TimeControl;
use gerenuk_chess::{Game, Move};
use gerenuk_coach::{Level, Player};
use gerenuk_eval::{
    Model,
    nnue::{Network, Parameters},
};
use gerenuk_files::InFile;
use gerenuk_search::{Choice, Engine, Host, Limits, Progress};

use crate::{display, syzygy::Syzygy};

const DEFAULT_TIME: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
#[command(next_help_heading = "Engine")]
pub struct Settings {
    /// Seconds for each search [default: 1, unless another limit is given]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time: Option<Duration>,
    /// The most plies for each search
    #[arg(long, value_parser = value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// The most nodes for each search
    #[arg(long, value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Threads to search with
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    threads: u16,
    /// The size of the hash table
    #[arg(long, value_name = "MB", default_value_t = 64, value_parser = value_parser!(u32).range(1..))]
    hash: u32,
    /// Folders of Syzygy tablebases, separated as in PATH
    #[arg(long, value_name = "DIRS")]
    syzygy: Option<OsString>,
    /// A network in place of the built-in one
    #[arg(long, value_name = "FILE")]
    eval_file: Option<PathBuf>,
}

fn parse_seconds(text: &str) -> Result<Duration> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).context("expected seconds, such as 0.5")
}

/// An engine with its limits.
pub struct Thinker {
    engine: Engine,
    limits: Limits,
}

impl Settings {
    /// The one limit that another engine is given.
    pub fn limit(&self) -> TimeControl {
        let fixed = self.nodes.map(TimeControl::Nodes).or(self.depth.map(TimeControl::Depth));
        self.time
            .map(TimeControl::MoveTime)
            .or(fixed)
            .unwrap_or(TimeControl::MoveTime(DEFAULT_TIME))
    }

    pub fn thinker(&self, lines: usize) -> Result<Thinker> {
        let mut engine = Engine::new(match &self.eval_file {
            Some(path) => {
                let bytes = gerenuk_files::read(path, Parameters::MAX_FILE_BYTES)?;
                Model::Nnue(Arc::new(Network::from_bytes(&bytes).in_file(path)?))
            }
            None => Model::nnue(),
        });
        crate::memory::check_hash(self.hash as usize).map_err(anyhow::Error::msg)?;
        engine.set_hash_size(self.hash as usize)?;
        engine.set_threads(self.threads.into());
        if let Some(folders) = &self.syzygy {
            engine
                .set_tablebases(Some(Arc::new(Syzygy::open(folders).map_err(anyhow::Error::msg)?)));
        }
        let limits = Limits::default().lines(lines);
        let limits = self.depth.into_iter().fold(limits, Limits::depth);
        let limits = self.nodes.into_iter().fold(limits, Limits::nodes);
        let time = self.time.or((!limits.is_finite()).then_some(DEFAULT_TIME));
        Ok(Thinker { engine, limits: time.into_iter().fold(limits, Limits::move_time) })
    }
}

impl Thinker {
    pub fn model(&self) -> &Model {
        self.engine.model()
    }

    /// `watch` sees each pass, and the time that has gone.
    pub fn think(&mut self, game: &Game, watch: &(dyn Fn(Progress, Duration) + Sync)) -> Choice {
        let choice =
            self.engine.search(game, &self.limits, &Watched { start: Instant::now(), watch });
        self.pass_on_complaints();
        choice
    }

    pub fn choose(&mut self, game: &Game, level: Level) -> Option<Move> {
        let host = &Watched { start: Instant::now(), watch: &|_, _| () };
        let choice = Player::default().choose(
            level,
            crate::random(),
            &mut self.engine,
            game,
            &self.limits,
            host,
        );
        self.pass_on_complaints();
        choice.best_move()
    }

    fn pass_on_complaints(&self) {
        for complaint in self.engine.tablebases().iter().flat_map(|tables| tables.take_complaints())
        {
            display::complain(&complaint);
        }
    }
}

struct Watched<'a> {
    start: Instant,
    watch: &'a (dyn Fn(Progress, Duration) + Sync),
}

impl Host for Watched<'_> {
    fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    fn report(&self, progress: &dyn Fn() -> Progress) {
        (self.watch)(progress(), self.elapsed());
    }
}
