//! `cargo xtask`: the tasks of development.

mod bench;
mod engine;
mod perft;
mod profile;
mod tiny;
mod web;

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use clap::Parser;

/// The tasks of development.
#[derive(Parser)]
enum Task {
    /// Build the web page, the extension, gerenuk-uci.js and the tiny editions, into dist/
    Dist,
    /// Pack the tiny editions alone, or look for a smaller packing
    Pack(tiny::Arguments),
    /// Run every test: those of the workspace, and then those of dist/ in browsers
    Test,
    /// Check the format, and run clippy, rustdoc, ESLint and tsc with no warning allowed
    Lint,
    /// Check the release engine's `go perft` against EPD files with `;D1 20` counts
    Perft {
        #[arg(required = true)]
        suites: Vec<PathBuf>,
        /// Skip the counts above this
        #[arg(long, default_value_t = u64::MAX, hide_default_value = true)]
        most: u64,
        /// Check this program in its place
        #[arg(long, value_name = "FILE")]
        engine: Option<PathBuf>,
    },
    /// Measure the release engine beside Stockfish and Ethereal, on a quiet machine
    Bench(bench::Arguments),
    /// Build the engine with a profile of its own bench, which makes it faster
    Pgo(profile::Arguments),
}

fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .expect("this crate lies two folders down")
}

fn cargo(arguments: &str) -> Result<()> {
    let mut command = Command::new(env!("CARGO"));
    command.args(arguments.split(' ')).current_dir(workspace()).env("RUSTDOCFLAGS", "-D warnings");
    run(&mut command).with_context(|| format!("cargo {arguments}"))
}

fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = command.status().with_context(|| format!("cannot run {program}"))?;
    ensure!(status.success(), "{program} failed");
    Ok(())
}

/// Builds the release engine, and returns its path.
fn release_engine() -> Result<PathBuf> {
    cargo("build --release --locked --package gerenuk")?;
    Ok(target_folder().join("release").join(format!("gerenuk{}", std::env::consts::EXE_SUFFIX)))
}

fn target_folder() -> PathBuf {
    workspace().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Dist => web::dist().and_then(|()| tiny::dist()),
        Task::Pack(arguments) => arguments.run(),
        Task::Test => {
            cargo("test --workspace --locked --no-fail-fast")?;
            web::dist()?;
            tiny::dist()?;
            web::script("test")
        }
        Task::Lint => [
            "fmt --all --check",
            "clippy --workspace --all-targets --locked -- -D warnings",
            "clippy --package gerenuk --features tuning --locked -- -D warnings",
            "fmt --manifest-path fuzz/Cargo.toml --check",
            "clippy --manifest-path fuzz/Cargo.toml --target-dir target -- -D warnings",
            "doc --workspace --lib --no-deps --locked",
        ]
        .into_iter()
        .try_for_each(cargo)
        .and_then(|()| web::lint_module())
        .and_then(|()| web::script("lint")),
        Task::Perft { suites, most, engine } => {
            perft::check(&engine.map_or_else(release_engine, Ok)?, &suites, most)
        }
        Task::Pgo(arguments) => arguments.run(),
        Task::Bench(arguments) => arguments.run(&release_engine()?),
    }
}
