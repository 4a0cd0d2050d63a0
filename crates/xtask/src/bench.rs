//! Speed as ratios to peers. Each round runs both sides in turn, and the median round is given.

use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use anyhow::Result;

use crate::engine::{Engine, number_after};

const POSITIONS: &str = include_str!("../../uci/src/bench.epd");
const SEARCH: &str = "go movetime 300";
const PERFT_DEPTH: u32 = 5;

#[derive(clap::Args)]
pub struct Arguments {
    /// The peer for perft
    #[arg(long, default_value = "/usr/games/stockfish")]
    stockfish: PathBuf,
    /// The peer for search speed
    #[arg(long, default_value = "/usr/games/ethereal-chess")]
    ethereal: PathBuf,
    /// A network in place of the built-in one
    #[arg(long)]
    eval_file: Option<PathBuf>,
    /// Times to repeat each measurement
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
}

impl Arguments {
    pub fn run(&self, gerenuk: &Path) -> Result<()> {
        let (mut stockfish, mut ethereal) =
            (Engine::start(&self.stockfish)?, Engine::start(&self.ethereal)?);
        let (mut one, mut two) = (Engine::start(gerenuk)?, Engine::start(gerenuk)?);
        two.set("Threads", 2)?;
        if let Some(path) = &self.eval_file {
            one.set("EvalFile", path.display())?;
            two.set("EvalFile", path.display())?;
        }
        self.report("perft speed, times Stockfish's", &mut || {
            Ok(perft_speed(&mut one)? / perft_speed(&mut stockfish)?)
        })?;
        self.report("search speed, times Ethereal's", &mut || {
            Ok(search_speed(&mut one)? / search_speed(&mut ethereal)?)
        })?;
        self.report("two threads' speed, times one's", &mut || {
            Ok(search_speed(&mut two)? / search_speed(&mut one)?)
        })?;
        self.report("milliseconds to uciok", &mut || milliseconds(|| Engine::start(gerenuk)))?;
        if let Some(megabytes) = one.peak_megabytes() {
            println!("peak megabytes with a hash of 16: {megabytes}");
        }
        two.set("Threads", 16)?;
        self.report("milliseconds to stop 16 threads", &mut || {
            two.ask("ucinewgame\nposition startpos\ngo infinite", "info depth 12")?;
            milliseconds(|| two.ask("stop", "bestmove"))
        })
    }

    fn report(&self, name: &str, measure: &mut dyn FnMut() -> Result<f64>) -> Result<()> {
        let mut figures = (0..self.rounds).map(|_| measure()).collect::<Result<Vec<_>>>()?;
        figures.sort_by(f64::total_cmp);
        let [least, median, most] =
            [0, figures.len() / 2, figures.len() - 1].map(|index| figures[index]);
        println!("{name}: {median:.2} ({least:.2} to {most:.2})");
        Ok(())
    }
}

fn milliseconds<T>(work: impl FnOnce() -> Result<T>) -> Result<f64> {
    let start = Instant::now();
    let _kept_until_measured = work()?;
    Ok(1000.0 * start.elapsed().as_secs_f64())
}

fn perft_speed(engine: &mut Engine) -> Result<f64> {
    let start = Instant::now();
    let leaves =
        POSITIONS.lines().map(|fen| engine.perft(fen, PERFT_DEPTH)).sum::<Result<u64>>()?;
    Ok(leaves as f64 / start.elapsed().as_secs_f64())
}

/// By the engine's own last report on each position.
fn search_speed(engine: &mut Engine) -> Result<f64> {
    let (mut nodes, mut time) = (0, 0);
    for fen in POSITIONS.lines() {
        engine.ask("ucinewgame\nisready", "readyok")?;
        let answer = engine.ask(&format!("position fen {fen}\n{SEARCH}"), "bestmove")?;
        nodes += number_after(&answer, "nodes")?;
        time += number_after(&answer, "time")?;
    }
    Ok(nodes as f64 / time as f64)
}
