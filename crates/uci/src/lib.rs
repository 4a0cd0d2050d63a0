//! The Universal Chess Interface, as lines in and lines out.
//!
//! A [`Session`] runs one command at a time, to its end. All that happens meanwhile, and all input
//! and output, is the business of a [`Frontend`].

mod bench;
mod brain;
mod command;
mod genfens;
mod go;
mod inspect;
mod options;
mod output;
mod session;

use std::{sync::Arc, time::Duration};

use gerenuk_coach::Book;
use gerenuk_search::Tablebases;

pub use command::Command;
pub use session::Session;

/// The program around a [`Session`].
pub trait Frontend: Sync {
    /// Sends one line to the interface.
    fn send(&self, line: &str);

    /// A file of at most `limit` bytes, or a message that names it and says what is wrong.
    fn read_file(&self, path: &str, limit: u64) -> Result<Vec<u8>, String>;

    /// The Polyglot book in a file, or a message that names it and says what is wrong.
    fn open_book(&self, path: &str) -> Result<Box<dyn Book + Send>, String> {
        Err(format!("{path}: this program cannot read books"))
    }

    /// The Syzygy tables in a list of folders, and a line on what was found.
    fn open_tablebases(&self, folders: &str) -> Result<(Arc<dyn Tablebases>, String), String> {
        Err(format!("{folders}: this program cannot read tablebases"))
    }

    /// A message if a hash table of that size is known not to fit, though it might be granted.
    fn check_hash(&self, _megabytes: usize) -> Result<(), String> {
        Ok(())
    }

    /// A random number, for the choice among book moves and a level's moves.
    fn random(&self) -> u64 {
        0
    }

    /// The time since the current command began.
    fn elapsed(&self) -> Duration;

    /// The current command has become a search. Until it returns, `isready` is the frontend's to
    /// answer.
    fn begin_search(&self);

    /// What has arrived since the current search was asked for.
    fn signals(&self) -> Signals;

    /// Blocks until the signals satisfy `condition`.
    fn wait_until(&self, condition: &dyn Fn(Signals) -> bool);
}

/// What the interface has said during a search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Signals {
    /// It sent `stop` or `quit`.
    pub stop: bool,
    /// It sent `ponderhit`.
    pub ponder_hit: bool,
    /// It has gone, or has asked for another search, so a search with no limit would never end.
    pub abandoned: bool,
}
