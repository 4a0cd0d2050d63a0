//! Files, for the native programs: every error names its file, every read has a limit, text is
//! decoded however it was saved, and a write happens whole or not at all.

use std::{
    fmt::Display,
    fs::File,
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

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
        Self { path: path.into(), cause: cause.to_string() }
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

/// The contents of a file, or of standard input for `-`. More than `limit` bytes are refused.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    let too_large = || FileError::new(path, format!("larger than the limit of {limit} bytes"));
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        let file = File::open(path).in_file(path)?;
        if file.metadata().is_ok_and(|metadata| metadata.len() > limit) {
            return Err(too_large());
        }
        Box::new(file)
    };
    let mut bytes = Vec::new();
    source.take(limit.saturating_add(1)).read_to_end(&mut bytes).in_file(path)?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

/// [`read`], decoded from UTF-8, UTF-16 or Windows-1252, with every line ending in `\n`.
pub fn read_text(path: &Path, limit: u64) -> Result<String, FileError> {
    read(path, limit).map(|bytes| decode(&bytes))
}

fn decode(bytes: &[u8]) -> String {
    // A byte order mark overrides this guess.
    let guess: &Encoding = match bytes {
        [1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, ..] => UTF_16BE,
        _ if std::str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    };
    // Joined files have a byte order mark at each seam, and DOS ends a file with Ctrl-Z.
    let text = guess.decode(bytes).0.replace(['\u{feff}', '\u{1a}'], "");
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Replaces a file's contents, making its folder if need be. If that fails, the old contents stay.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), FileError> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    let attempt = || -> io::Result<()> {
        std::fs::create_dir_all(folder)?;
        // Opened as any new file is, so that it gets the user's usual permissions.
        let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        draft.write_all(contents.as_ref())?;
        draft.as_file().sync_all()?;
        draft.persist(path)?;
        Ok(())
    };
    attempt().in_file(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_reads_the_same_however_it_was_saved() {
        let utf16 =
            |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
        for bytes in [
            "Réti\nNf3\n".into(),
            "\u{feff}Réti\r\nNf3\r\n\u{1a}".into(),
            b"R\xe9ti\rNf3\r".to_vec(),
            utf16("\u{feff}Réti\r\nNf3\r\n", u16::to_le_bytes),
            utf16("\u{feff}Réti\nNf3\n", u16::to_be_bytes),
            utf16("Réti\nNf3\n", u16::to_le_bytes),
        ] {
            assert_eq!(decode(&bytes), "Réti\nNf3\n");
        }
    }

    #[test]
    fn a_written_file_reads_back_within_its_limit() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new folder/file");
        write(&path, "old").unwrap();
        write(&path, "12345").unwrap();
        assert_eq!(read(&path, 5).unwrap(), b"12345");
        let message = read(&path, 4).unwrap_err().to_string();
        assert!(message.ends_with("file: larger than the limit of 4 bytes"), "{message}");
        assert_eq!(path.parent().unwrap().read_dir().unwrap().count(), 1);
    }
}
