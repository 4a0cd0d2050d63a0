//! `gerenuk`: the chess engine that users install.

mod console;

use std::{process::ExitCode, thread};

use clap::{Parser, Subcommand, value_parser};
use gerenuk_search::Engine;

/// A chess engine that teaches itself. With no command it speaks UCI, for any chess interface.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Search some fixed positions, and print the number of nodes and the speed
    Bench {
        /// Plies to search each position [default: that of the signature]
        #[arg(value_parser = value_parser!(u32).range(1..100))]
        depth: Option<u32>,
    },
}

fn run(command: Option<Command>) {
    match command {
        None => console::converse(),
        Some(Command::Bench { depth }) => {
            console::run_alone(&depth.map_or("bench".into(), |depth| format!("bench {depth}")));
        }
    }
}

fn main() -> ExitCode {
    let command = Arguments::parse().command;
    // The main thread's stack is too small for a deep search on some systems.
    match thread::Builder::new().stack_size(Engine::STACK_BYTES).spawn(|| run(command)) {
        Ok(worker) => worker.join().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS),
        Err(cause) => {
            eprintln!("error: cannot start a thread: {cause}");
            ExitCode::FAILURE
        }
    }
}
