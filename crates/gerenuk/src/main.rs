//! `gerenuk`: the chess engine that users install.

mod analyse;
mod display;
mod explain;
mod foreign;
mod memory;
mod opponent;
mod pgn;
mod play;
mod polyglot;
mod practise;
mod prompt;
mod review;
mod syzygy;
mod thinking;
mod uci;

use std::{
    hash::{BuildHasher, RandomState},
    io::{self, Write},
    path::Path,
    process::ExitCode,
    thread,
};

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser, Subcommand, value_parser};
use gerenuk_chess::{Position, Variant};
use gerenuk_search::Engine;

const MAX_FEN_BYTES: u64 = 4096;

/// A chess engine that teaches itself. With no command it speaks UCI, for any chess interface.
#[derive(Parser)]
#[command(
    version,
    after_help = "Examples:
  gerenuk play --level 3
  gerenuk review game.pgn
  gerenuk analyse games.pgn --time 0.5
  gerenuk help analyse"
)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    #[command(alias = "analyze")]
    Analyse(analyse::Arguments),
    Play(Box<play::Arguments>),
    Explain(explain::Arguments),
    Review(review::Arguments),
    #[command(alias = "practice")]
    Practise(practise::Arguments),
    Pgn(pgn::Arguments),
    /// Check a FEN, and print it in its normal form
    #[command(after_help = "Example:\n  gerenuk fen '4k3/8/8/8/8/8/8/R3K3 w KQ'")]
    Fen {
        /// The FEN, quoted or not; - alone reads it from standard input
        #[arg(required = true, num_args = 1..)]
        text: Vec<String>,
    },
    /// Count the legal lines of some length, under each first move
    #[command(after_help = "Example:\n  gerenuk perft 6")]
    Perft {
        /// The length in plies
        #[arg(value_parser = value_parser!(u32).range(..=64))]
        depth: u32,
        /// Where to begin [default: the starting position]
        fen: Vec<String>,
    },
    /// Search some fixed positions, and print the number of nodes and the speed
    #[command(after_help = "Example:\n  gerenuk bench")]
    Bench {
        /// Plies to search each position [default: that of the signature]
        #[arg(value_parser = value_parser!(u32).range(1..100))]
        depth: Option<u32>,
    },
    /// Print a script that completes these commands in a shell
    #[command(after_help = "Example:\n  source <(gerenuk completions bash)")]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// A FEN that the shell may have split into words.
fn read_fen(
    words: &[String],
    parse: fn(&str, Variant) -> Result<Position, gerenuk_chess::FenError>,
) -> Result<Position> {
    let text = match words {
        [] => return Ok(Position::default()),
        [word] if word == "-" => gerenuk_files::read_text(Path::new("-"), MAX_FEN_BYTES)?,
        _ => words.join(" "),
    };
    parse(&text, Variant::Standard).context("invalid FEN")
}

/// Different at each call and in each run.
fn random() -> u64 {
    RandomState::new().hash_one(())
}

fn run(command: Option<Command>) -> Result<ExitCode> {
    match command {
        None => uci::converse(),
        Some(Command::Analyse(command)) => return command.run(),
        Some(Command::Explain(command)) => return command.run(),
        Some(Command::Review(command)) => return command.run(),
        Some(Command::Practise(command)) => return command.run(),
        Some(Command::Pgn(command)) => return command.run(),
        Some(Command::Play(command)) => command.run()?,
        Some(Command::Fen { text }) => {
            writeln!(io::stdout(), "{}", read_fen(&text, Position::from_fen)?.fen())?
        }
        Some(Command::Perft { depth, fen }) => {
            let fen = read_fen(&fen, Position::from_composed_fen)?.fen();
            uci::run_alone(&format!("position fen {fen}\ngo perft {depth}"));
        }
        Some(Command::Bench { depth }) => {
            uci::run_alone(&depth.map_or("bench".into(), |depth| format!("bench {depth}")))
        }
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "gerenuk", &mut script);
            io::stdout().write_all(&script)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Testing frameworks give UCI commands as arguments: `gerenuk "genfens 8 seed 1 book None" quit`.
fn uci_script() -> Option<String> {
    let words = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let words: Vec<_> = words.collect();
    let first = words.first()?;
    let is_command = gerenuk_uci::Command::find(first.split_whitespace().next()?).is_some();
    if first == "genfens" {
        return Some(words.join(" "));
    }
    (is_command && (first.contains(' ') || words.last()? == "quit")).then(|| words.join("\n"))
}

fn main() -> ExitCode {
    let work = || match uci_script() {
        Some(script) => {
            uci::run_alone(&script);
            Ok(ExitCode::SUCCESS)
        }
        None => run(Arguments::parse().command),
    };
    // The main thread's stack is too small for a deep search on some systems.
    let worker = thread::Builder::new().stack_size(Engine::STACK_BYTES).spawn(work);
    let outcome = worker.context("cannot start a thread");
    outcome.and_then(|worker| worker.join().unwrap_or(Ok(ExitCode::FAILURE))).unwrap_or_else(
        |error| {
            // A reader that has seen enough, such as `head`, is no failure.
            if error
                .downcast_ref::<io::Error>()
                .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
            {
                return ExitCode::SUCCESS;
            }
            display::complain(&format_args!("{error:#}"));
            ExitCode::FAILURE
        },
    )
}
