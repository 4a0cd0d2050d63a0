//! The engine's move generator against published counts.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::engine::Engine;

pub fn check(engine: &Path, suites: &[PathBuf], most: u64) -> Result<()> {
    let mut engine = Engine::start(engine)?;
    engine.set("UCI_Chess960", true)?;
    for suite in suites {
        let text = std::fs::read_to_string(suite).with_context(|| suite.display().to_string())?;
        let mut counts = 0;
        for (number, line) in (1..).zip(text.lines()) {
            let checked = check_line(&mut engine, line, most);
            counts += checked.with_context(|| format!("{}, line {number}", suite.display()))?;
        }
        ensure!(counts > 0, "{} has no counts to check", suite.display());
        println!("perft {}: {counts} counts, all exact", suite.display());
    }
    Ok(())
}

/// Returns how many counts were checked.
fn check_line(engine: &mut Engine, line: &str, most: u64) -> Result<usize> {
    let mut fields = line.split(';').map(str::trim);
    let (fen, mut checked) = (fields.next().unwrap_or(""), 0);
    for field in fields.filter(|field| !field.is_empty()) {
        let parts = field.strip_prefix('D').and_then(|rest| rest.split_once(' '));
        let (depth, expected) =
            parts.with_context(|| format!("{field:?} is not like \"D1 20\""))?;
        let expected: u64 = expected.trim().parse()?;
        if expected <= most {
            let found = engine.perft(fen, depth.parse()?)?;
            ensure!(
                found == expected,
                "depth {depth} has {expected} leaves, and the engine counts {found}"
            );
            checked += 1;
        }
    }
    Ok(checked)
}
