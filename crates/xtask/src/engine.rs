//! A conversation with an engine that is trusted to answer.

use std::{
    io::{BufRead, BufReader, Write},
    path::Path,
    process::{Child, ChildStdin, ChildStdout, Command, Stdio},
};

use anyhow::{Context, Result, bail, ensure};

pub struct Engine {
    process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Engine {
    /// Returns once it has said `uciok`.
    pub fn start(path: &Path) -> Result<Self> {
        let process = Command::new(path).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut process = process.with_context(|| format!("cannot start {}", path.display()))?;
        let (input, output) =
            process.stdin.take().zip(process.stdout.take()).context("no pipes")?;
        let mut engine = Self { process, input, output: BufReader::new(output) };
        engine.ask("uci", "uciok")?;
        Ok(engine)
    }

    pub fn set(&mut self, name: &str, value: impl std::fmt::Display) -> Result<()> {
        self.ask(&format!("setoption name {name} value {value}\nisready"), "readyok").map(drop)
    }

    /// The output up to the end of the first line that contains `last`.
    pub fn ask(&mut self, request: &str, last: &str) -> Result<String> {
        writeln!(self.input, "{request}")?;
        let mut answer = String::new();
        loop {
            let start = answer.len();
            ensure!(self.output.read_line(&mut answer)? > 0, "the engine exited after {request:?}");
            match answer[start..].trim() {
                line if line.starts_with("info string error") => bail!("{request:?}: {line}"),
                line if line.contains(last) => return Ok(answer),
                _ => {}
            }
        }
    }

    pub fn perft(&mut self, fen: &str, depth: u32) -> Result<u64> {
        let answer =
            self.ask(&format!("position fen {fen}\ngo perft {depth}"), "Nodes searched")?;
        number_after(&answer, "searched:")
    }

    /// The most memory that it has held, where the system says.
    pub fn peak_megabytes(&self) -> Option<u64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id())).ok()?;
        Some(number_after(&status, "VmHWM:").ok()? / 1024)
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// The number that follows the last `key` among the words of a text.
pub fn number_after(text: &str, key: &str) -> Result<u64> {
    let words: Vec<_> = text.split_whitespace().collect();
    let pair = words.windows(2).rfind(|pair| pair[0] == key);
    Ok(pair.with_context(|| format!("no {key:?} in the engine's answer"))?[1].parse()?)
}
