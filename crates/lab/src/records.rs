//! The lab's own JSON files, each of which names its format.

use std::path::Path;

use anyhow::{Result, ensure};
use gerenuk_files::InFile;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

const FORMAT: u32 = 1;
const MAX_BYTES: u64 = 256 << 20;

#[derive(Serialize)]
struct Stamped<'a, T> {
    format: u32,
    #[serde(flatten)]
    contents: &'a T,
}

#[derive(Deserialize)]
struct Stamp {
    format: u32,
}

pub fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let text = gerenuk_files::read_text(path, MAX_BYTES)?;
    let Stamp { format } = serde_json::from_str(&text).in_file(path)?;
    ensure!(format == FORMAT, "{}: format {format} is unknown to this program", path.display());
    Ok(serde_json::from_str(&text).in_file(path)?)
}

pub fn read_if_there<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    path.exists().then(|| read(path)).transpose()
}

pub fn write(path: &Path, contents: &impl Serialize) -> Result<()> {
    let text = serde_json::to_string_pretty(&Stamped { format: FORMAT, contents })?;
    Ok(gerenuk_files::write(path, text)?)
}
