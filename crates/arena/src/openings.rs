//! Opening books for matches: the main lines of a PGN file, or one position a line.

use std::path::Path;

use gerenuk_chess::Game;
use gerenuk_files::{Entries, Entry, FileError};

/// Reads a book, which has at least one opening and no fault.
pub fn read_openings(path: &Path) -> Result<Vec<Game>, FileError> {
    let opening = |entry| match entry {
        Entry::Game(pgn) => pgn.replay(|_| ()),
        Entry::Position(epd) => Game::new(epd.position),
    };
    Entries::open(path)?.map(|entry| entry.map(opening)).collect()
}
