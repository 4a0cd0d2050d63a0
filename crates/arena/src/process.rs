//! An engine's process, with all that it starts, and the lines that it prints.

use std::{
    ffi::OsStr,
    io::{self, BufRead, BufReader, Read, Write},
    process::{Child, ChildStdin, ChildStdout, Command, Stdio},
    sync::{
        Mutex, MutexGuard, PoisonError,
        mpsc::{self, Receiver, RecvTimeoutError, SyncSender},
    },
    thread,
    time::{Duration, Instant},
};

const MAX_LINE_BYTES: u64 = 1 << 16;
const MAX_UNREAD_LINES: usize = 1024;
/// An engine that prints more than either of these in one answer is flooding.
const MAX_ANSWER_LINES: usize = 200_000;
const MAX_ANSWER_BYTES: usize = 64 << 20;

/// The processes that are running.
static RUNNING: Mutex<Vec<u32>> = Mutex::new(Vec::new());

fn running() -> MutexGuard<'static, Vec<u32>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Engines do not hear a terminal's Ctrl-C. After this, it or a request to terminate ends them and
/// the program. Signals that are already handled or ignored, as under `nohup`, are left so.
pub fn end_engines_on_signals() {
    const INTERRUPTED: i32 = 130;
    let _ = ctrlc::try_set_handler(|| end_engines_and_exit(INTERRUPTED));
}

/// Ends every engine, and then this program with that status.
pub fn end_engines_and_exit(status: i32) -> ! {
    // The lock is kept, so that no game can note its engine's death as a result.
    let running = running();
    running.iter().copied().for_each(end_group);
    std::process::exit(status)
}

#[cfg(unix)]
fn end_group(leader: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};
    if let Some(leader) = Pid::from_raw(leader as i32) {
        let _ = kill_process_group(leader, Signal::KILL);
    }
}

#[cfg(not(unix))]
fn end_group(_leader: u32) {}

/// Why an answer did not come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Silence {
    #[error("did not answer in time")]
    TimedOut,
    #[error("exited")]
    Exited,
    #[error("flooded its output")]
    Flooded,
}

pub struct Message {
    pub arrival: Instant,
    pub line: String,
    /// The last `info` line with a score, since the message before.
    pub info: Option<String>,
}

/// Dropping it ends the process and its descendants.
pub struct Process {
    child: Child,
    input: ChildStdin,
    output: Receiver<Result<Message, Silence>>,
}

impl Process {
    pub fn start(program: impl AsRef<OsStr>, arguments: &[String]) -> io::Result<Self> {
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut running = running();
        let mut child = command.spawn()?;
        running.push(child.id());
        let (input, stdout) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let (sender, output) = mpsc::sync_channel(MAX_UNREAD_LINES);
        thread::spawn(move || forward_lines(stdout, &sender));
        Ok(Self { child, input, output })
    }

    pub fn send(&mut self, lines: &str) -> Result<(), Silence> {
        self.input.write_all(format!("{lines}\n").as_bytes()).map_err(|_| exited())
    }

    pub fn receive(&self, patience: Duration) -> Result<Message, Silence> {
        match self.output.recv_timeout(patience) {
            Ok(message) => message,
            Err(RecvTimeoutError::Timeout) => Err(Silence::TimedOut),
            Err(RecvTimeoutError::Disconnected) => Err(exited()),
        }
    }
}

/// It never returns if the exit was [`end_engines_and_exit`]'s doing.
fn exited() -> Silence {
    drop(running());
    Silence::Exited
}

/// Stamps each line as it arrives, so that the referee's own delays are not charged to an engine.
/// News of a search wakes nobody, which keeps the referee's share of the processor small.
fn forward_lines(output: ChildStdout, sender: &SyncSender<Result<Message, Silence>>) {
    let (mut output, mut bytes, mut info) = (BufReader::new(output), Vec::new(), None);
    let (mut lines, mut size) = (0, 0);
    while let Ok(1..) = (&mut output).take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes) {
        let line = String::from_utf8_lossy(&bytes).trim().to_owned();
        (lines, size) = (lines + 1, size + bytes.len());
        bytes.clear();
        if lines > MAX_ANSWER_LINES || size > MAX_ANSWER_BYTES {
            let _ = sender.send(Err(Silence::Flooded));
            return;
        }
        if line.starts_with("bestmove") {
            (lines, size) = (0, 0);
        }
        if line.starts_with("info") && line.contains(" score ") {
            info = Some(line);
        } else if !line.starts_with("info") || line.starts_with("info string") {
            let message = Message { arrival: Instant::now(), line, info: info.take() };
            if sender.send(Ok(message)).is_err() {
                return;
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Until it is waited for, its number cannot pass to another process.
        let id = self.child.id();
        running().retain(|&other| other != id);
        end_group(id);
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
