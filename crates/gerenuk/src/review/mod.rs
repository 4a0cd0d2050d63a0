//! `gerenuk review`.

mod report;
mod summary;

use std::{
    io::{self, Write},
    num::NonZeroU16,
    ops::ControlFlow,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Result, bail};
use clap::value_parser;
use gerenuk_chess::{Color, Epd, pgn::Pgn};
use gerenuk_coach::{Coach, Exercise, Review};
use gerenuk_files::{Draft, Entries, FileError};
use gerenuk_search::{Engine, Unattended};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;
use serde_json::json;

use crate::{display, pgn};
use summary::Summary;

/// Games are read this many for each thread at a time, so that a file of any size fits in memory.
const GAMES_PER_THREAD: usize = 8;

/// Judge and explain every move of some games
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gerenuk review game.pgn
  gerenuk review mine.pgn --player Ada --exercises mistakes.epd
  gerenuk review game.pgn --pgn annotated.pgn")]
pub struct Arguments {
    /// PGN, plain, .gz or .zst; - for standard input
    file: PathBuf,
    /// Print one object a game
    #[arg(long)]
    json: bool,
    /// Write the games with the coach's notes added; - prints them in place of the report
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Write the mistakes that have one clear answer, for `gerenuk practise`
    #[arg(long, value_name = "FILE")]
    exercises: Option<PathBuf>,
    /// Whose habits and exercises to gather [default: the commonest name; everybody's exercises]
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// The nodes of the first look at each move
    #[arg(long, default_value_t = Coach::DEFAULT_NODES, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// Games to review at once [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroU16>,
}

struct Reviewed {
    pgn: Pgn,
    review: Review,
    exercises: Vec<Exercise>,
}

/// Where the results go.
struct Outputs {
    annotated: Option<Draft>,
    exercises: Option<Draft>,
    summary: Summary,
    broken: u64,
}

impl Arguments {
    pub fn run(self) -> Result<ExitCode> {
        let mut entries = Entries::open(&self.file)?;
        let draft = |path: &Option<PathBuf>| {
            path.as_deref().filter(|path| !is_dash(path)).map(Draft::new).transpose()
        };
        if self
            .exercises
            .as_deref()
            .is_some_and(|path| is_dash(path) || pgn::is_same_file(path, &self.file))
        {
            bail!("--exercises needs a file of its own");
        }
        let mut outputs = Outputs {
            annotated: draft(&self.pgn)?,
            exercises: draft(&self.exercises)?,
            summary: Summary::default(),
            broken: 0,
        };
        let threads = self.threads.map_or(0, |threads| threads.get().into());
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .stack_size(Engine::STACK_BYTES)
            .build()?;
        let style =
            ProgressStyle::with_template("{spinner} Reviewing: {human_pos} moves in {elapsed}")?;
        let bar =
            ProgressBar::new_spinner().with_style(style).with_finish(ProgressFinish::AndClear);
        loop {
            let batch = entries.by_ref().take(GAMES_PER_THREAD * pool.current_num_threads());
            let games: Vec<_> = batch.map(|entry| entry.map(pgn::as_game)).collect();
            if games.is_empty() {
                break;
            }
            let review = |coach: &mut Coach, game: Result<Pgn, FileError>| {
                game.map(|pgn| self.review(coach, pgn, &bar))
            };
            let results: Vec<_> = pool.install(|| {
                games
                    .into_par_iter()
                    .with_max_len(1)
                    .map_init(|| Coach::new(self.nodes), review)
                    .collect()
            });
            bar.suspend(|| {
                results.into_iter().try_for_each(|result| self.write(result, &mut outputs))
            })?;
        }
        drop(bar);
        self.finish(outputs)
    }

    fn review(&self, coach: &mut Coach, pgn: Pgn, bar: &ProgressBar) -> Reviewed {
        let review = coach.review(&pgn, &Unattended, &mut |_, _| {
            bar.inc(1);
            ControlFlow::Continue(())
        });
        let review = review.expect("nothing stops it");
        let is_wanted = |side: Color| {
            let name = summary::name(&pgn, side);
            self.exercises.is_some()
                && self.player.as_ref().is_none_or(|player| summary::is_same(player, name))
        };
        let own = review.moves().filter(|(_, verdict)| is_wanted(verdict.position().turn()));
        let exercises =
            own.filter_map(|(_, verdict)| coach.exercise(verdict, &Unattended)).collect();
        Reviewed { pgn, review, exercises }
    }

    fn prints_report(&self) -> bool {
        !self.json && !self.pgn.as_deref().is_some_and(is_dash)
    }

    fn write(&self, result: Result<Reviewed, FileError>, outputs: &mut Outputs) -> io::Result<()> {
        let Reviewed { mut pgn, review, exercises } = match result {
            Ok(reviewed) => reviewed,
            Err(error) => {
                outputs.broken += 1;
                return display::refuse(&error, error.cause(), self.json);
            }
        };
        outputs.summary.add(&pgn, &review);
        if let Some(draft) = &mut outputs.exercises {
            exercises.iter().try_for_each(|exercise| writeln!(draft, "{}", as_epd(exercise)))?;
        }
        let mut object = review.to_json();
        object["tags"] = json!(pgn::tags(&pgn));
        review.annotate(&mut pgn);
        if let Some(draft) = &mut outputs.annotated {
            writeln!(draft, "{pgn}")?;
        }
        let text = match (self.json, self.prints_report()) {
            (true, _) => object.to_string(),
            (_, true) => report::game(&pgn, &review),
            _ if console::user_attended() => display::harmless(&pgn.to_string()),
            _ => pgn.to_string(),
        };
        writeln!(io::stdout(), "{text}")
    }

    fn finish(&self, outputs: Outputs) -> Result<ExitCode> {
        let summary = outputs.summary.describe(self.player.as_deref())?;
        if let Some(text) = summary.filter(|_| self.prints_report()) {
            writeln!(io::stdout(), "{text}")?;
        }
        if outputs.summary.is_empty() {
            return Ok(ExitCode::FAILURE);
        }
        outputs.exercises.map(Draft::save).transpose()?;
        if let Some(path) = self
            .pgn
            .as_deref()
            .filter(|path| outputs.broken > 0 && pgn::is_same_file(path, &self.file))
        {
            bail!("{} is left as it was, so that nothing is lost", path.display());
        }
        outputs.annotated.map(Draft::save).transpose()?;
        Ok(ExitCode::from(u8::from(outputs.broken > 0)))
    }
}

fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn as_epd(exercise: &Exercise) -> Epd {
    let operation = |opcode: &str, mv| (opcode.into(), vec![exercise.position.san(mv)]);
    let mut epd: Epd = exercise.position.fen().parse().expect("a FEN is an EPD");
    epd.operations.extend([operation("bm", exercise.solution), operation("am", exercise.mistake)]);
    epd
}
