//! UCI over standard input and output.
//!
//! One thread reads lines into a queue, and another runs them in order. A search's signals are
//! simply what waits behind it in the queue, so none is lost, and none reaches a later search.

use std::{
    collections::VecDeque,
    io::{self, BufRead, Read, Write},
    path::Path,
    sync::{
        Arc, Condvar, Mutex, MutexGuard,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
    time::{Duration, Instant},
};

use gerenuk_coach::Book;
use gerenuk_search::Tablebases;
use gerenuk_uci::{Command, Frontend, Session, Signals};

use crate::{polyglot::Polyglot, syzygy::Syzygy};

/// The longest possible game takes a tenth of this.
const MAX_LINE_BYTES: usize = 1 << 20;

/// Runs commands until `quit` or the end of the input.
pub fn converse() {
    let console = Arc::new(Console::default());
    let reader = console.clone();
    thread::spawn(move || reader.read_input());
    let mut session = Session::default();
    while let Some(line) = console.next_line() {
        if session.execute(&line, &Turn { console: &console, start: Instant::now() }).is_break() {
            break;
        }
    }
}

/// Runs some commands, and reads no input.
pub fn run_alone(lines: &str) {
    let (mut session, console) = (Session::default(), &Console::default());
    // Nobody can send stop, so a search with no limit must not wait for it.
    console.change(|inbox| inbox.is_closed = true);
    for line in lines.lines() {
        let _ = session.execute(line, &Turn { console, start: Instant::now() });
    }
}

#[derive(Default)]
struct Console {
    inbox: Mutex<Inbox>,
    has_changed: Condvar,
    /// The signals again, for threads that must not wait for a lock.
    stop: AtomicBool,
    ponder_hit: AtomicBool,
    abandoned: AtomicBool,
}

#[derive(Default)]
struct Inbox {
    lines: VecDeque<(Option<Command>, String)>,
    is_closed: bool,
    is_searching: bool,
}

impl Console {
    fn inbox(&self) -> MutexGuard<'_, Inbox> {
        self.inbox.lock().expect("nothing panics while it holds the inbox")
    }

    fn read_input(&self) {
        let mut input = io::stdin().lock();
        loop {
            let mut bytes = Vec::new();
            let Ok(1..) =
                (&mut input).take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut bytes)
            else {
                return self.change(|inbox| inbox.is_closed = true);
            };
            if bytes.len() > MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
                let _ = input.skip_until(b'\n');
                send(&format!(
                    "info string error: a line of over {MAX_LINE_BYTES} bytes was ignored"
                ));
                continue;
            }
            let line = String::from_utf8_lossy_owned(bytes);
            let command = Command::find(&line).map(|(command, _)| command);
            self.change(|inbox| inbox.lines.push_back((command, line)));
        }
    }

    fn change(&self, change: impl FnOnce(&mut Inbox)) {
        let mut inbox = self.inbox();
        change(&mut inbox);
        if inbox.is_searching {
            self.signal(&mut inbox);
        }
        self.has_changed.notify_all();
    }

    /// Acts on what has come since the running search was asked for.
    fn signal(&self, inbox: &mut Inbox) {
        let (mut stop, mut ponder_hit, mut has_next_search) = (false, false, false);
        inbox.lines.retain(|(command, _)| {
            match command {
                Some(Command::Stop | Command::Quit) => stop = true,
                Some(Command::PonderHit) => ponder_hit |= !has_next_search,
                Some(Command::Go) => has_next_search = true,
                // After a stop it asks whether the commands before it are done, so it keeps its turn.
                Some(Command::IsReady) if !stop => {
                    send("readyok");
                    return false;
                }
                _ => {}
            }
            true
        });
        self.stop.store(stop, Relaxed);
        self.ponder_hit.store(ponder_hit, Relaxed);
        self.abandoned.store(has_next_search || inbox.is_closed, Relaxed);
    }

    fn wait_while(&self, condition: impl FnMut(&mut Inbox) -> bool) -> MutexGuard<'_, Inbox> {
        self.has_changed
            .wait_while(self.inbox(), condition)
            .expect("nothing panics while it holds the inbox")
    }

    fn next_line(&self) -> Option<String> {
        let mut inbox = self.wait_while(|inbox| inbox.lines.is_empty() && !inbox.is_closed);
        inbox.lines.pop_front().map(|(_, line)| line)
    }
}

/// With nobody left to read the answers, there is nothing left to do.
fn send(line: &str) {
    if io::stdout().write_all(format!("{line}\n").as_bytes()).is_err() {
        std::process::exit(0);
    }
}

/// Standard input, a pipe or a device could block for ever.
fn plain_file(path: &str) -> Result<&Path, String> {
    let is_special =
        path == "-" || Path::new(path).metadata().is_ok_and(|metadata| !metadata.is_file());
    if is_special { Err(format!("{path}: not a file")) } else { Ok(Path::new(path)) }
}

/// The console during one command.
struct Turn<'a> {
    console: &'a Console,
    start: Instant,
}

impl Frontend for Turn<'_> {
    fn send(&self, line: &str) {
        // An `isready` in reply to the move belongs to whatever is sent along with it.
        if line.starts_with("bestmove") {
            self.console.inbox().is_searching = false;
        }
        send(line);
    }

    fn read_file(&self, path: &str, limit: u64) -> Result<Vec<u8>, String> {
        gerenuk_files::read(plain_file(path)?, limit).map_err(|error| error.to_string())
    }

    fn open_book(&self, path: &str) -> Result<Box<dyn Book + Send>, String> {
        Ok(Box::new(Polyglot::open(plain_file(path)?).map_err(|error| error.to_string())?))
    }

    fn open_tablebases(&self, folders: &str) -> Result<(Arc<dyn Tablebases>, String), String> {
        let tables = Syzygy::open(folders.as_ref())?;
        let summary = tables.summary();
        Ok((Arc::new(tables), summary))
    }

    fn check_hash(&self, megabytes: usize) -> Result<(), String> {
        crate::memory::check_hash(megabytes)
    }

    fn random(&self) -> u64 {
        crate::random()
    }

    fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    fn begin_search(&self) {
        self.console.change(|inbox| inbox.is_searching = true);
    }

    fn signals(&self) -> Signals {
        let mut signals = Signals::default();
        signals.stop = self.console.stop.load(Relaxed);
        signals.ponder_hit = self.console.ponder_hit.load(Relaxed);
        signals.abandoned = self.console.abandoned.load(Relaxed);
        signals
    }

    fn wait_until(&self, condition: &dyn Fn(Signals) -> bool) {
        drop(self.console.wait_while(|_| !condition(self.signals())));
    }
}
