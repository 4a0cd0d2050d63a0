//! Writing a file whole or not at all.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Seek, Write},
    path::{Path, PathBuf},
};

use crate::{FileError, InFile};

/// Replaces a file's contents, making its folder if need be. If that fails, the old contents stay.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), FileError> {
    replace(path, &mut contents.as_ref()).in_file(path)
}

/// The future contents of a file. They have no name until they are saved, so a program that is
/// killed before then leaves nothing behind.
pub struct Draft {
    path: PathBuf,
    contents: BufWriter<File>,
}

impl Draft {
    /// Fails at once if the file could not be saved there.
    pub fn new(path: &Path) -> Result<Self, FileError> {
        let contents = if is_device(path) {
            tempfile::tempfile()
        } else {
            folder_for(path).and_then(tempfile::tempfile_in)
        };
        Ok(Self { path: path.into(), contents: BufWriter::new(contents.in_file(path)?) })
    }

    /// Replaces the file with all that has been written.
    pub fn save(mut self) -> Result<(), FileError> {
        self.contents
            .rewind()
            .and_then(|()| replace(&self.path, self.contents.get_mut()))
            .in_file(&self.path)
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.contents
            .write(bytes)
            .map_err(|cause| io::Error::other(FileError::new(&self.path, cause)))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.contents.flush()
    }
}

/// A device or a pipe is written to, and must never be replaced.
fn is_device(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

fn folder_for(path: &Path) -> io::Result<&Path> {
    match path.metadata() {
        Ok(old) if old.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        Ok(old) if old.permissions().readonly() => {
            return Err(io::Error::other("the file is read-only"));
        }
        _ => {}
    }
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder).map(|()| folder)
}

fn replace(path: &Path, contents: &mut impl io::Read) -> io::Result<()> {
    if is_device(path) {
        return io::copy(contents, &mut File::create(path)?).map(drop);
    }
    // A link stays a link, and what it points to is replaced.
    let path = &path.canonicalize().unwrap_or(path.into());
    // Opened as any new file is, so that it gets the user's usual permissions.
    let mut copy =
        tempfile::Builder::new().make_in(folder_for(path)?, |path| File::create_new(path))?;
    if let Ok(old) = path.metadata() {
        copy.as_file().set_permissions(old.permissions())?;
    }
    io::copy(contents, copy.as_file_mut())?;
    copy.as_file().sync_all()?;
    copy.persist(path).map(drop).map_err(io::Error::from)
}
