//! Evaluations and training data, as the command line names them.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Result, ensure};
use gerenuk_eval::{
    Model,
    classical::Weights,
    internals::NetworkFile,
    lookout::Lookout,
    nnue::{Network, Parameters},
};
use gerenuk_files::InFile;
use gerenuk_learn::{Dataset, Epoch, find_shards};

use crate::progress;

/// The evaluators that are no file.
pub const BUILT_IN: [&str; 3] = ["nnue", "classical", "material"];
const MAX_WEIGHTS_BYTES: u64 = 1 << 20;

/// `nnue`, `classical`, `material`, a `.txt` file of classical weights, or a network file.
pub fn load(name: &Path) -> Result<Model> {
    Ok(match name.to_str() {
        Some("nnue") => Model::nnue(),
        _ if is_network(name) => Model::Nnue(Arc::new(Network::from_file(&load_file(name)?)?)),
        Some("classical") => Model::classical(),
        Some("material") => Model::Classical(Arc::new(Weights::material_only())),
        _ => {
            let text = gerenuk_files::read_text(name, MAX_WEIGHTS_BYTES)?;
            Model::Classical(Arc::new(text.parse::<Weights>().in_file(name)?))
        }
    })
}

pub fn is_network(name: &Path) -> bool {
    let is_weights = name.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("txt"));
    !is_weights && !matches!(name.to_str(), Some("classical" | "material"))
}

pub fn lookout_of(name: &Path) -> Result<Option<Lookout>> {
    Ok(if is_network(name) { load_file(name)?.lookout } else { None })
}

/// An evaluator for a device, whose kernels know only networks.
pub fn load_for_device(name: &Path) -> Result<NetworkFile> {
    if name == "material" {
        return Ok(gerenuk_gpu::material_network().into());
    }
    ensure!(
        is_network(name),
        "{}: a GPU cannot use the classical evaluation; give nnue, material or a network file",
        name.display()
    );
    load_file(name)
}

/// For a command that has no use for a lookout, and says so.
pub fn without_lookout(file: NetworkFile, name: &Path) -> Parameters {
    if file.lookout.is_some() {
        let name = name.display();
        eprintln!(
            "warning: {name}: its lookout is left out; `gerenuk-lab lookout` makes a new one"
        );
    }
    file.parameters
}

/// `nnue`, or a network file.
pub fn load_file(path: &Path) -> Result<NetworkFile> {
    if path == "nnue" {
        return Ok(NetworkFile::built_in());
    }
    let bytes = gerenuk_files::read(path, Parameters::MAX_FILE_BYTES)?;
    Ok(NetworkFile::from_bytes(&bytes).in_file(path)?)
}

/// The positions of the shards and folders named.
pub fn load_data(paths: &[PathBuf], lambda: f32) -> Result<Dataset> {
    let shards = find_shards(paths)?;
    let bar = progress::bar("Reading", "shards", shards.len() as u64);
    let data = Dataset::load_with_lambda(&shards, lambda, &|| bar.inc(1))?;
    bar.finish_and_clear();
    for damage in &data.damage {
        eprintln!("warning: {damage}; the games before it are kept");
    }
    progress::say(format_args!("{} positions from {} shards", data.positions(), shards.len()));
    Ok(data)
}

pub fn describe(epoch: Epoch) -> String {
    let Epoch { number, training_loss, validation_loss, .. } = epoch;
    format!(
        "epoch {number}: training loss {training_loss:.6}, validation loss {validation_loss:.6}"
    )
}
