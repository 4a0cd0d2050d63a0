//! Opening books in Polyglot's format: entries of 16 bytes, sorted by their position's key.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::Path,
};

use gerenuk_chess::{Move, Position, Square};
use gerenuk_coach::Book;
use gerenuk_files::{FileError, InFile};
use shakmaty::{EnPassantMode, Position as _, zobrist::Zobrist64};

use crate::foreign::to_shakmaty;

const ENTRY_BYTES: u64 = 16;
/// The format has no signature, so this many entries are checked to be in order.
const SAMPLES: u64 = 64;

/// A book that stays on disk, whatever its size.
pub struct Polyglot {
    file: File,
    entries: u64,
}

struct Entry {
    key: u64,
    mv: u16,
    weight: u16,
}

impl Polyglot {
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let file = File::open(path).in_file(path)?;
        let length = file.metadata().in_file(path)?.len();
        let book = Self { file, entries: length / ENTRY_BYTES };
        if length == 0 || !length.is_multiple_of(ENTRY_BYTES) {
            return Err(FileError::new(
                path,
                "not a Polyglot book, or cut short: it is not whole entries of 16 bytes",
            ));
        }
        let keys = (0..SAMPLES).map(|sample| Ok(book.entry(book.entries * sample / SAMPLES)?.key));
        if !keys.collect::<io::Result<Vec<_>>>().in_file(path)?.is_sorted() {
            return Err(FileError::new(path, "not a Polyglot book: its entries are not in order"));
        }
        Ok(book)
    }

    fn entry(&self, index: u64) -> io::Result<Entry> {
        let (mut file, mut bytes) = (&self.file, [0; ENTRY_BYTES as usize]);
        file.seek(SeekFrom::Start(index * ENTRY_BYTES))?;
        file.read_exact(&mut bytes)?;
        let bits = u128::from_be_bytes(bytes);
        Ok(Entry { key: (bits >> 64) as u64, mv: (bits >> 48) as u16, weight: (bits >> 32) as u16 })
    }

    /// The index of the first entry whose key is not below `key`.
    fn find(&self, key: u64) -> io::Result<u64> {
        let (mut low, mut high) = (0, self.entries);
        while low < high {
            let middle = low.midpoint(high);
            (low, high) =
                if self.entry(middle)?.key < key { (middle + 1, high) } else { (low, middle) };
        }
        Ok(low)
    }
}

impl Entry {
    /// The target is in the low six bits, then the origin, then the promotion from 1 for a knight.
    fn legal_move(&self, position: &Position) -> Option<Move> {
        let [to, from] = [0, 6].map(|shift| Square::from_index(usize::from(self.mv >> shift & 63)));
        let promotion = ["", "n", "b", "r", "q"].get(usize::from(self.mv >> 12))?;
        position.parse_uci(&format!("{from}{to}{promotion}")).ok()
    }
}

impl Book for Polyglot {
    /// A book that can no longer be read has no moves, and the search takes over.
    fn moves(&self, position: &Position) -> Vec<(Move, u32)> {
        let Some(foreign) = to_shakmaty(position) else { return Vec::new() };
        let Zobrist64(key) = foreign.zobrist_hash(EnPassantMode::Legal);
        let indices = self.find(key).unwrap_or(self.entries)..self.entries;
        let entries =
            indices.map_while(|index| self.entry(index).ok()).take_while(|entry| entry.key == key);
        entries
            .filter_map(|entry| Some((entry.legal_move(position)?, entry.weight.into())))
            .collect()
    }
}
