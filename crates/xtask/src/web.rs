//! Building and testing what runs in a browser.

use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, bail};

use crate::{run, target_folder, workspace};

const TARGET: &str = "wasm32-unknown-unknown";
const NEEDED_RUST: &str = env!("CARGO_PKG_RUST_VERSION");
const FLAGS: &str = "-Ctarget-feature=+simd128 -Clink-arg=-zstack-size=8388608";

/// Builds all of `dist/`.
pub fn dist() -> Result<()> {
    let mut cargo = cargo_for_wasm("build")?;
    cargo.args(["--locked", "--profile", "wasm", "--package", "gerenuk-wasm", "--target", TARGET]);
    run(cargo
        .env("RUSTFLAGS", FLAGS)
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .current_dir(workspace()))?;
    let module = target_folder().join(TARGET).join("wasm/gerenuk_wasm.wasm");
    run(npm()?.args(["run", "--silent", "build", "--"]).arg(module))
}

/// Runs one of the scripts in `web/package.json`.
pub fn script(name: &str) -> Result<()> {
    run(npm()?.args(["run", "--silent", name]))
}

pub fn lint_module() -> Result<()> {
    let mut cargo = cargo_for_wasm("clippy")?;
    cargo.args([
        "--locked",
        "--package",
        "gerenuk-wasm",
        "--target",
        TARGET,
        "--",
        "-D",
        "warnings",
    ]);
    run(cargo.env("RUSTFLAGS", FLAGS).current_dir(workspace()))
}

/// npm in `web/`, with the packages installed if the lock file has changed since they were.
fn npm() -> Result<Command> {
    let folder = workspace().join("web");
    let npm = || {
        let mut npm = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
        npm.current_dir(&folder);
        npm
    };
    let changed = |file: &str| folder.join(file).metadata().and_then(|file| file.modified()).ok();
    if changed("node_modules/.package-lock.json") < changed("package-lock.json") {
        run(npm().args(["ci", "--no-audit", "--no-fund"]))
            .context("the page needs Node.js 26 or later")?;
    }
    Ok(npm())
}

fn has_target(rustc: &Path) -> bool {
    let output =
        Command::new(rustc).args(["--print", "target-libdir", "--target", TARGET]).output();
    output.is_ok_and(|output| Path::new(String::from_utf8_lossy(&output.stdout).trim()).is_dir())
}

/// A subcommand of the usual cargo if it has the target or rustup can add it, and otherwise of
/// conda-forge's newest.
fn cargo_for_wasm(subcommand: &str) -> Result<Command> {
    let cache = env::var_os("XDG_CACHE_HOME")
        .map(PathBuf::from)
        .or(env::home_dir().map(|home| home.join(".cache")));
    let prefix =
        cache.unwrap_or_else(target_folder).join(format!("gerenuk/rust-for-{NEEDED_RUST}"));
    let (own, spare) = (Path::new("rustc"), prefix.join("bin/rustc"));
    if !has_target(own) && !has_target(&spare) {
        let _ = Command::new("rustup").args(["target", "add", TARGET]).output();
    }
    if has_target(own) {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.arg(subcommand);
        return Ok(cargo);
    }
    if !has_target(&spare) {
        eprintln!(
            "rustup cannot add {TARGET}; installing Rust from conda-forge in {}",
            prefix.display()
        );
        let packages = ["rust", &format!("rust-std-{TARGET}")];
        let mut micromamba = Command::new("micromamba");
        micromamba
            .args(["create", "--yes", "--quiet", "-c", "conda-forge", "--prefix"])
            .arg(&prefix);
        if let Err(cause) = run(micromamba.args(packages)) {
            bail!(
                "{cause:#}. Add the target with `rustup target add {TARGET}`, or install micromamba"
            );
        }
    }
    let path = env::var_os("PATH").unwrap_or_default();
    let mut cargo = Command::new(prefix.join("bin/cargo"));
    // A mirror of conda-forge may lag behind, and the module needs less than the whole workspace.
    cargo.args([subcommand, "--ignore-rust-version"]);
    cargo.env(
        "PATH",
        env::join_paths([prefix.join("bin")].into_iter().chain(env::split_paths(&path)))?,
    );
    // Its build scripts would otherwise replace those of the usual compiler, and the other way round.
    cargo
        .env("CARGO_BUILD_BUILD_DIR", target_folder().join("conda"))
        .env_remove("CARGO")
        .env_remove("RUSTC");
    Ok(cargo)
}
