//! The conversation with a dispatcher, which `docs/cluster.md` describes.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    io::{BufRead, BufReader, Read, Write},
    ops::ControlFlow,
    process::{Child, ChildStdout, Command, Stdio},
};

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::json;

use super::Job;

/// Jobs are handed out this far ahead of the free slots, so that no worker waits for the next.
const JOBS_PER_SLOT: usize = 3;
const GONE: &str = "the dispatcher has stopped";

#[derive(Deserialize)]
#[serde(untagged)]
enum Reply {
    Slots {
        slots: usize,
    },
    /// That many bytes follow the line.
    Done {
        id: usize,
        bytes: u64,
        seconds: f64,
    },
    Failed {
        error: String,
    },
}

/// A dispatcher, which starts when it first has work.
pub struct Dispatcher {
    command: Vec<String>,
    link: RefCell<Option<Link>>,
}

struct Link {
    process: Child,
    replies: BufReader<ChildStdout>,
    slots: usize,
    sent: usize,
    seconds: f64,
}

/// Hears a result, with the number of its job, and may end the work.
type Listener<'a> = &'a mut dyn FnMut(usize, Vec<u8>) -> Result<ControlFlow<()>>;

impl Dispatcher {
    pub fn new(line: &str) -> Result<Self> {
        let command = shlex::split(line).filter(|words| !words.is_empty());
        let command = command.with_context(|| format!("{line:?} is not a command"))?;
        Ok(Self { command, link: RefCell::default() })
    }

    /// The time that workers have spent on finished jobs.
    pub fn core_seconds(&self) -> f64 {
        self.link.borrow().as_ref().map_or(0.0, |link| link.seconds)
    }

    /// Results come as they arrive, each once.
    pub fn run(&self, jobs: impl Iterator<Item = Job>, on_result: Listener) -> Result<()> {
        let mut jobs = jobs.peekable();
        if jobs.peek().is_none() {
            return Ok(());
        }
        let mut link = self.link.take().map_or_else(|| Link::start(&self.command), Ok)?;
        let (first, mut waiting) = (link.sent, 0);
        loop {
            while waiting < JOBS_PER_SLOT * link.slots.max(1)
                && let Some(job) = jobs.next()
            {
                link.send(job)?;
                waiting += 1;
            }
            if waiting == 0 {
                self.link.replace(Some(link));
                return Ok(());
            }
            if let Some((id, result)) = link.receive()? {
                waiting -= 1;
                if on_result(id - first, result)?.is_break() {
                    // The end of the link cancels all that is left.
                    return Ok(());
                }
            }
        }
    }

    /// Results come in the order of their jobs, so that stopping early favours no quick ones.
    pub fn run_in_order(&self, jobs: impl Iterator<Item = Job>, on_result: Listener) -> Result<()> {
        let (mut early, mut due) = (BTreeMap::new(), 0);
        self.run(jobs, &mut |number, result| {
            early.insert(number, result);
            while let Some(result) = early.remove(&due) {
                if on_result(due, result)?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
                due += 1;
            }
            Ok(ControlFlow::Continue(()))
        })
    }
}

impl Link {
    fn start(command: &[String]) -> Result<Self> {
        let mut process = (Command::new(&command[0]).args(&command[1..]))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot start {}", command[0]))?;
        let replies = BufReader::new(process.stdout.take().expect("it is piped"));
        Ok(Self { process, replies, slots: 0, sent: 0, seconds: 0.0 })
    }

    fn send(&mut self, mut job: Job) -> Result<()> {
        let (files, program) = (job.pack_files()?, std::env::current_exe()?);
        let job = serde_json::to_string(&job)?;
        let request = json!({ "id": self.sent, "program": program, "files": files, "job": job });
        self.sent += 1;
        let input = self.process.stdin.as_mut().expect("it is open until the end");
        // If it has gone, its replies say why.
        let _ = input.write_all(format!("{request}\n").as_bytes());
        Ok(())
    }

    /// `None` if the news is not a result.
    fn receive(&mut self) -> Result<Option<(usize, Vec<u8>)>> {
        let mut line = String::new();
        if self.replies.read_line(&mut line)? == 0 {
            bail!(GONE);
        }
        match serde_json::from_str(&line)
            .with_context(|| format!("the dispatcher said {line:?}"))?
        {
            Reply::Slots { slots } => self.slots = slots,
            Reply::Failed { error } => bail!(error),
            Reply::Done { id, bytes, seconds } => {
                let mut result = Vec::new();
                if (&mut self.replies).take(bytes).read_to_end(&mut result)? as u64 != bytes {
                    bail!(GONE);
                }
                self.seconds += seconds;
                return Ok(Some((id, result)));
            }
        }
        Ok(None)
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        let _ = std::io::copy(&mut self.replies, &mut std::io::sink());
        let _ = self.process.wait();
    }
}
