//! Packs the readable source of a tiny edition into one executable file: a shell line that compiles
//! and runs it, and then the source, minified and gzipped.

mod anneal;
mod inline;
mod load;
mod plan;
mod prune;
mod symbols;
mod text;
mod walk;

use std::{
    fs,
    num::NonZeroU64,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, ensure};

use crate::{plan::Plan, symbols::Program};

const ZOPFLI_ITERATIONS: u64 = 200;

/// One of the tiny engines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edition {
    /// Such as `4k`.
    pub name: &'static str,
    /// The most bytes that its file may have.
    pub limit: usize,
    folder: &'static str,
    compiler_flags: &'static str,
}

impl Edition {
    /// From the largest.
    pub const ALL: [Self; 3] = [
        Self { name: "4k", limit: 4096, folder: "four", compiler_flags: "-Ctarget-cpu=native " },
        Self { name: "2k", limit: 2048, folder: "two", compiler_flags: "" },
        Self { name: "1k", limit: 1024, folder: "one", compiler_flags: "" },
    ];

    fn tiny_folder() -> &'static Path {
        Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the packer lies in tiny/")
    }

    fn plan_path(self) -> PathBuf {
        Self::tiny_folder().join(format!("plans/{}.txt", self.name))
    }

    /// The program is opened before its folder is removed, and is run through that descriptor. So
    /// nothing is left behind, however it ends. Warnings about its names are not wanted.
    fn launcher(self) -> String {
        format!(
            "#!/bin/sh\nT=`mktemp -d`;sed 1,2d \"$0\"|zcat|rustc {}-Oo$T/e - 2>&-;exec 3<$T/e;rm -r $T;exec /dev/fd/3\n",
            self.compiler_flags
        )
    }

    /// `without` names `bool` constants to make false.
    fn program(self, without: &[String]) -> Result<(Program, Plan)> {
        let mut items =
            load::items(&Self::tiny_folder().join("src").join(self.folder).join("main.rs"))?;
        inline::constants(&mut items, without)?;
        inline::functions(&mut items)?;
        prune::simplify(&mut items);
        inline::types(&mut items);
        inline::fields(&mut items);
        let program = Program::new(items)?;
        let plan = Plan::read(&fs::read_to_string(self.plan_path()).unwrap_or_default(), &program)?;
        Ok((program, plan))
    }

    /// The minified source.
    pub fn source(self, without: &[String]) -> Result<String> {
        let (program, plan) = self.program(without)?;
        Ok(program.text(&plan))
    }

    /// The whole file, of whatever size.
    pub fn pack(self, without: &[String]) -> Result<Vec<u8>> {
        Ok([self.launcher().into_bytes(), gzip(&self.source(without)?, ZOPFLI_ITERATIONS)].concat())
    }

    /// Writes the file as a program, and returns its size. With nothing left out, it must fit.
    pub fn write(self, without: &[String], path: &Path) -> Result<usize> {
        let (bytes, Self { name, limit, .. }) = (self.pack(without)?, self);
        let write = || {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::write(path, &bytes)?;
            #[cfg(unix)]
            fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
            std::io::Result::Ok(())
        };
        write().with_context(|| path.display().to_string())?;
        let size = bytes.len();
        ensure!(
            size <= limit || !without.is_empty(),
            "the {name} edition has {size} bytes, over its limit of {limit}"
        );
        Ok(size)
    }

    /// Looks for names and an order of items that compress better, and saves them if it finds any.
    pub fn improve_plan(self, time: Duration, seed: u64) -> Result<()> {
        let (program, old) = self.program(&[])?;
        let new = anneal::improve(&program, old.clone(), time, seed);
        let size = |plan: &&Plan| gzip(&program.text(plan), ZOPFLI_ITERATIONS).len();
        let best = [&old, &new].into_iter().min_by_key(size).unwrap_or(&old);
        fs::write(self.plan_path(), best.write(&program))
            .with_context(|| self.plan_path().display().to_string())
    }
}

fn gzip(text: &str, iterations: u64) -> Vec<u8> {
    let iteration_count = NonZeroU64::new(iterations).unwrap_or(NonZeroU64::MIN);
    let (options, mut bytes) =
        (zopfli::Options { iteration_count, ..Default::default() }, Vec::new());
    zopfli::compress(options, zopfli::Format::Gzip, text.as_bytes(), &mut bytes)
        .expect("a Vec takes any write");
    bytes
}
