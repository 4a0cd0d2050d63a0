//! An engine in a process of its own, which is trusted with nothing.

use std::{
    io::{BufRead, BufReader, Read, Write},
    process::{Child, ChildStdin, ChildStdout, Command, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender},
    thread,
    time::{Duration, Instant},
};

use gerenuk_chess::Variant;

/// Enough to clear a very large hash table.
const SETUP_TIME: Duration = Duration::from_secs(60);
const QUIT_TIME: Duration = Duration::from_millis(500);
const MAX_LINE_BYTES: u64 = 1 << 16;
const MAX_UNREAD_LINES: usize = 1024;

/// How to start an engine.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Contestant {
    /// Its name in results.
    pub name: String,
    /// The program and its arguments.
    pub command: Vec<String>,
    /// The UCI options to set, as names and values.
    pub options: Vec<(String, String)>,
}

/// Why an engine cannot take part.
#[derive(Debug, thiserror::Error)]
#[error("{name}: {cause}")]
pub struct EngineError {
    name: String,
    cause: String,
}

/// Why an answer did not come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Silence {
    #[error("did not answer in time")]
    TimedOut,
    #[error("exited")]
    Exited,
}

/// An engine's answer to `go`.
pub struct Answer {
    pub mv: String,
    /// The last `info` line with a score.
    pub info: String,
    pub time: Duration,
}

/// A running engine. Dropping it ends the process.
pub struct Engine {
    process: Child,
    input: ChildStdin,
    output: Receiver<(Instant, String)>,
}

impl Engine {
    pub fn start(contestant: &Contestant, variant: Variant) -> Result<Self, EngineError> {
        let error = |cause: String| EngineError { name: contestant.name.clone(), cause };
        let (program, arguments) =
            contestant.command.split_first().ok_or_else(|| error("no command".into()))?;
        let mut command = Command::new(program);
        let process = command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut process =
            process.map_err(|cause| error(format!("cannot start {program}: {cause}")))?;
        let (input, stdout) =
            process.stdin.take().zip(process.stdout.take()).expect("both are piped");
        let (sender, output) = mpsc::sync_channel(MAX_UNREAD_LINES);
        thread::spawn(move || forward_lines(stdout, &sender));

        let mut engine = Self { process, input, output };
        let chess960 =
            (variant == Variant::Chess960).then(|| ("UCI_Chess960".into(), "true".into()));
        engine.configure(chess960.iter().chain(&contestant.options)).map_err(error)?;
        Ok(engine)
    }

    /// An option that does not take hold would silently spoil a whole match, so it is an error.
    fn configure<'a>(
        &mut self,
        options: impl Iterator<Item = &'a (String, String)>,
    ) -> Result<(), String> {
        let mut offered = Vec::new();
        let mut note_option = |line: String| {
            let name =
                line.strip_prefix("option name ").and_then(|rest| rest.split(" type ").next());
            offered.extend(name.map(str::to_lowercase));
        };
        self.ask("uci", "uciok", SETUP_TIME, &mut note_option)
            .map_err(|cause| format!("{cause} after uci"))?;
        for (name, value) in options {
            if !offered.contains(&name.to_lowercase()) {
                return Err(format!("has no option named {name:?}"));
            }
            let mut complaint = None;
            let request = format!("setoption name {name} value {value}\nisready");
            let mut note_error = |line: String| {
                if line.to_lowercase().starts_with("info string error") {
                    complaint = Some(line);
                }
            };
            let answer = self.ask(&request, "readyok", SETUP_TIME, &mut note_error);
            answer.map_err(|cause| format!("{cause} after {name} was set"))?;
            complaint.map_or(Ok(()), |line| Err(format!("refused {name}: {line}")))?;
        }
        Ok(())
    }

    pub fn new_game(&mut self) -> Result<(), Silence> {
        self.ask("ucinewgame\nisready", "readyok", SETUP_TIME, &mut drop).map(drop)
    }

    pub fn think(
        &mut self,
        position: &str,
        go: &str,
        patience: Duration,
    ) -> Result<Answer, Silence> {
        let mut info = String::new();
        let mut note_score = |line: String| {
            if line.starts_with("info") && line.contains(" score ") {
                info = line;
            }
        };
        let (line, time) =
            self.ask(&format!("{position}\n{go}"), "bestmove", patience, &mut note_score)?;
        Ok(Answer { mv: line.split_whitespace().nth(1).unwrap_or("").into(), info, time })
    }

    /// Returns the line that starts with `reply`, and how long it took. `listen` gets the others.
    fn ask(
        &mut self,
        request: &str,
        reply: &str,
        patience: Duration,
        listen: &mut dyn FnMut(String),
    ) -> Result<(String, Duration), Silence> {
        let start = Instant::now();
        self.input.write_all(format!("{request}\n").as_bytes()).map_err(|_| Silence::Exited)?;
        loop {
            let (arrival, line) =
                match self.output.recv_timeout(patience.saturating_sub(start.elapsed())) {
                    Ok(message) => message,
                    Err(RecvTimeoutError::Timeout) => return Err(Silence::TimedOut),
                    Err(RecvTimeoutError::Disconnected) => return Err(Silence::Exited),
                };
            let time = arrival.saturating_duration_since(start);
            if time > patience {
                return Err(Silence::TimedOut);
            }
            if line.split_whitespace().next() == Some(reply) {
                return Ok((line, time));
            }
            listen(line);
        }
    }
}

/// Stamps each line as it arrives, so that the referee's own delays are not charged to an engine.
fn forward_lines(output: ChildStdout, sender: &SyncSender<(Instant, String)>) {
    let (mut output, mut bytes) = (BufReader::new(output), Vec::new());
    while let Ok(1..) = (&mut output).take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes) {
        if sender.send((Instant::now(), String::from_utf8_lossy(&bytes).trim().into())).is_err() {
            return;
        }
        bytes.clear();
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        // No line is an empty word, so this waits until the engine closes its output.
        let _ = self.ask("quit", "", QUIT_TIME, &mut drop);
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
