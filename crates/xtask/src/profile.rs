//! A profile-guided build: the compiler lays the engine out by what `bench` was seen to do.

use std::{
    env::consts::EXE_SUFFIX,
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};

use crate::{run, target_folder};

#[derive(clap::Args)]
pub struct Arguments {
    /// An llvm-profdata as new as rustc's LLVM [default: that of `rustup component add llvm-tools`]
    #[arg(long, value_name = "FILE")]
    profdata: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let host = rustc_says("host-tuple")?;
        let profdata = self.profdata.map_or_else(|| toolchains_profdata(&host), Ok)?;
        let folder = target_folder().join("profiled");
        let (counts, profile) = (folder.join("bench.profraw"), folder.join("bench.profdata"));
        let engine = build(&folder, &host, "-Cprofile-generate")?;
        // New counts would be added to the old.
        let _ = fs::remove_file(&counts);
        run(Command::new(engine)
            .arg("bench")
            .env("LLVM_PROFILE_FILE", &counts)
            .stdout(Stdio::null()))?;
        run(Command::new(profdata).args(["merge", "-o"]).args([&profile, &counts]))?;
        let engine = build(&folder, &host, &format!("-Cprofile-use={}", profile.display()))?;
        println!("{}", engine.display());
        Ok(())
    }
}

fn toolchains_profdata(host: &str) -> Result<PathBuf> {
    let tools = Path::new(&rustc_says("sysroot")?).join("lib/rustlib").join(host).join("bin");
    let path = tools.join(format!("llvm-profdata{EXE_SUFFIX}"));
    ensure!(
        path.exists(),
        "no llvm-profdata: run `rustup component add llvm-tools`, or give --profdata"
    );
    Ok(path)
}

fn rustc_says(question: &str) -> Result<String> {
    let output = Command::new("rustc").args(["--print", question]).output();
    Ok(String::from_utf8(output.context("cannot run rustc")?.stdout)?.trim().into())
}

/// Naming the target keeps the flag from build scripts, which would write profiles of their own.
fn build(folder: &Path, host: &str, flag: &str) -> Result<PathBuf> {
    run(Command::new(env!("CARGO"))
        .args(["build", "--release", "--locked", "--package", "gerenuk", "--target", host])
        .current_dir(crate::workspace())
        .env("CARGO_TARGET_DIR", folder)
        .env("CARGO_ENCODED_RUSTFLAGS", flag))?;
    Ok(folder.join(host).join(format!("release/gerenuk{EXE_SUFFIX}")))
}
