//! Files, for the native programs: every error names its file, every read has a limit, text is
//! decoded however it was saved, and a write happens whole or not at all. The path `-` is standard
//! input.

mod entries;
mod text;
mod write;

use std::{
    fmt::Display,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

pub use entries::{Entries, Entry};
pub use text::{open_text, read_text};
pub use write::{Draft, write};

/// What is wrong with a file.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct FileError {
    path: PathBuf,
    cause: String,
}

impl FileError {
    /// Blames a file.
    pub fn new(path: &Path, cause: impl Display) -> Self {
        let path = if is_standard_input(path) { Path::new("standard input") } else { path };
        Self { path: path.into(), cause: cause.to_string() }
    }

    /// The message without the file's name.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

/// Adds a file's name to any error.
pub trait InFile<T> {
    /// Blames the file if this is an error.
    fn in_file(self, path: &Path) -> Result<T, FileError>;
}

impl<T, E: Display> InFile<T> for Result<T, E> {
    fn in_file(self, path: &Path) -> Result<T, FileError> {
        self.map_err(|cause| FileError::new(path, cause))
    }
}

fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(if is_standard_input(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

fn read_at_most(source: impl Read, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limit.saturating_add(1)).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit { Err(too_large(limit)) } else { Ok(bytes) }
}

fn too_large(limit: u64) -> io::Error {
    io::Error::other(format!("larger than the limit of {limit} bytes"))
}

/// The bytes of a file. More than `limit` are refused.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    if path.metadata().is_ok_and(|metadata| metadata.len() > limit) {
        return Err(too_large(limit)).in_file(path);
    }
    open(path).and_then(|source| read_at_most(source, limit)).in_file(path)
}
