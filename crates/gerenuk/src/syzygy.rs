//! Syzygy tablebases, through shakmaty-syzygy.

use std::{
    collections::BTreeSet,
    ffi::OsStr,
    io::ErrorKind,
    path::Path,
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use gerenuk_chess::Position;
use gerenuk_search::Tablebases;
use shakmaty::Chess;
use shakmaty_syzygy::{SyzygyError, Tablebase};

use crate::foreign::to_shakmaty;

/// More than this would only hide the search's own output.
const MAX_COMPLAINTS: usize = 20;

#[derive(Default)]
pub struct Syzygy {
    tables: Tablebase<Chess>,
    /// The files of results, and of distances.
    counts: [usize; 2],
    has_missed_a_table: AtomicBool,
    complaints: Mutex<Complaints>,
}

#[derive(Default)]
struct Complaints {
    made: BTreeSet<String>,
    untold: Vec<String>,
}

impl Syzygy {
    /// Opens the folders of a list like `PATH`. It fails only if none of them holds a table.
    pub fn open(folders: &OsStr) -> Result<Self, String> {
        let mut syzygy = Self::default();
        for folder in std::env::split_paths(folders).filter(|folder| !folder.as_os_str().is_empty())
        {
            if let Err(cause) = syzygy.add_folder(&folder) {
                syzygy.complain(format!("{}: {cause}", folder.display()));
            }
        }
        if syzygy.counts == [0, 0] {
            let causes = syzygy.take_complaints();
            return Err(if causes.is_empty() {
                "no folder of Syzygy tables is named".into()
            } else {
                causes.join("; ")
            });
        }
        Ok(syzygy)
    }

    pub fn summary(&self) -> String {
        let [results, distances] = self.counts;
        format!("found {results} WDL and {distances} DTZ tables of up to {} men", self.max_men())
    }

    /// File by file, so that one bad table costs no other.
    fn add_folder(&mut self, folder: &Path) -> std::io::Result<()> {
        let before = self.counts;
        for entry in folder.read_dir()? {
            let path = entry?.path();
            match self.tables.add_file(&path) {
                Ok(()) => self.counts[usize::from(path.extension() == Some("rtbz".as_ref()))] += 1,
                Err(cause) if cause.kind() == ErrorKind::InvalidInput => {}
                Err(cause) => {
                    self.complain(format!("{} is damaged or incomplete ({cause})", path.display()))
                }
            }
        }
        if self.counts == before {
            Err(std::io::Error::other("holds no Syzygy tables"))
        } else {
            Ok(())
        }
    }

    fn complain(&self, complaint: String) {
        if let Ok(mut complaints) = self.complaints.lock()
            && complaints.made.len() < MAX_COMPLAINTS
            && complaints.made.insert(complaint.clone())
        {
            complaints.untold.push(complaint);
        }
    }

    /// Many people keep only some tables of the largest size, so only the first gap is named.
    fn note_failure(&self, error: &SyzygyError) {
        let is_news = match error {
            SyzygyError::MissingTable { .. } => {
                !self.has_missed_a_table.load(Relaxed)
                    && !self.has_missed_a_table.swap(true, Relaxed)
            }
            SyzygyError::ProbeFailed { .. } => true,
            SyzygyError::Castling | SyzygyError::TooManyPieces => false,
        };
        if is_news {
            self.complain(format!("{error}; the search goes on without it"));
        }
    }
}

impl Tablebases for Syzygy {
    fn max_men(&self) -> u32 {
        self.tables.max_pieces() as u32
    }

    fn result(&self, position: &Position) -> Option<i32> {
        let result = self.tables.probe_wdl_after_zeroing(&to_shakmaty(position)?);
        result.inspect_err(|error| self.note_failure(error)).ok().map(|result| result as i32)
    }

    fn distance_to_zeroing(&self, position: &Position) -> Option<i32> {
        let distance = self.tables.probe_dtz(&to_shakmaty(position)?);
        distance
            .inspect_err(|error| self.note_failure(error))
            .ok()
            .map(|plies| plies.ignore_rounding().0)
    }

    fn take_complaints(&self) -> Vec<String> {
        self.complaints
            .lock()
            .map(|mut complaints| std::mem::take(&mut complaints.untold))
            .unwrap_or_default()
    }
}
