//! `gerenuk-lab`: makes Gerenuk's evaluations, and measures any UCI engine.

mod cluster;
mod course;
mod data;
mod device;
mod duel;
mod evolve;
mod fit_wdl;
mod games;
mod giraffe;
mod imitate;
mod lookout;
mod models;
mod policy;
mod progress;
mod recipe;
mod records;
mod report;
mod selfplay;
mod suite;
mod train;
mod tune;

use std::{num::NonZeroU16, process::ExitCode};

use clap::{Parser, Subcommand};
use gerenuk_search::Engine;

use crate::cluster::Dispatcher;

/// Makes Gerenuk's evaluations from its own games, and measures any UCI engine.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Threads to work with, or games to play at once [default: one for each core]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroU16>,
    /// Hand the games to other machines through this command; gerenuk-cluster gives it
    #[arg(long, global = true, value_name = "COMMAND", hide = true)]
    dispatcher: Option<String>,
}

#[derive(Subcommand)]
enum Command {
    Match(games::matches::Arguments),
    Tournament(games::tournament::Arguments),
    Ratings(games::ratings::Arguments),
    Spsa(games::spsa::Arguments),
    Suite(suite::Arguments),
    Duel(duel::Arguments),
    Selfplay(selfplay::Arguments),
    Tune(tune::Arguments),
    Train(train::Arguments),
    Lookout(lookout::Arguments),
    Policy(policy::Arguments),
    Evolve(evolve::Arguments),
    FitWdl(fit_wdl::Arguments),
    Imitate(imitate::Arguments),
    #[command(subcommand)]
    Giraffe(giraffe::Command),
    #[command(subcommand)]
    Data(data::Command),
    Report(report::Arguments),
    #[command(hide = true)]
    Work(cluster::work::Arguments),
}

fn run(arguments: Arguments) -> anyhow::Result<()> {
    let threads = arguments.threads.map_or(0, |threads| threads.get().into());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(Engine::STACK_BYTES);
    gerenuk_arena::end_engines_on_signals();
    pool.build()?.install(|| {
        let cluster = arguments.dispatcher.as_deref().map(Dispatcher::new).transpose()?;
        arguments.command.run(cluster.as_ref())
    })
}

impl Command {
    fn run(self, cluster: Option<&Dispatcher>) -> anyhow::Result<()> {
        match self {
            Self::Match(command) => command.run(cluster),
            Self::Tournament(command) => command.run(cluster),
            Self::Spsa(command) => command.run(cluster),
            Self::Duel(command) => command.run(cluster),
            Self::Selfplay(command) => command.run(cluster),
            Self::Evolve(command) => command.run(cluster),
            Self::Ratings(command) => command.run(),
            Self::Suite(command) => command.run(),
            Self::Tune(command) => command.run(),
            Self::Train(command) => command.run(),
            Self::Lookout(command) => command.run(),
            Self::Policy(command) => command.run(),
            Self::FitWdl(command) => command.run(),
            Self::Imitate(command) => command.run(),
            Self::Giraffe(command) => command.run(),
            Self::Data(command) => command.run(),
            Self::Report(command) => command.run(),
            Self::Work(command) => command.run(),
        }
    }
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
