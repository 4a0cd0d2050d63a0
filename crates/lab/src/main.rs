//! `gerenuk-lab`: makes Gerenuk's evaluations, and measures any UCI engine.

mod device;
mod duel;
mod evolve;
mod fit_wdl;
mod imitate;
mod matches;
mod models;
mod progress;
mod recipe;
mod selfplay;
mod train;
mod tune;

use std::{num::NonZeroU16, process::ExitCode};

use clap::{Parser, Subcommand};
use gerenuk_search::Engine;

/// Makes Gerenuk's evaluations from its own games, and measures any UCI engine.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Threads to work with, or games to play at once [default: one for each core]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroU16>,
}

#[derive(Subcommand)]
enum Command {
    Match(matches::Arguments),
    Duel(duel::Arguments),
    Selfplay(selfplay::Arguments),
    Tune(tune::Arguments),
    Train(train::Arguments),
    Evolve(evolve::Arguments),
    FitWdl(fit_wdl::Arguments),
    Imitate(imitate::Arguments),
}

fn run(arguments: Arguments) -> anyhow::Result<()> {
    let threads = arguments.threads.map_or(0, |threads| threads.get().into());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(Engine::STACK_BYTES);
    pool.build()?.install(|| match arguments.command {
        Command::Match(command) => command.run(),
        Command::Duel(command) => command.run(),
        Command::Selfplay(command) => command.run(),
        Command::Tune(command) => command.run(),
        Command::Train(command) => command.run(),
        Command::Evolve(command) => command.run(),
        Command::FitWdl(command) => command.run(),
        Command::Imitate(command) => command.run(),
    })
}

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
