//! Chooses the network to build in: the file that `GERENUK_NETWORK` names, or else the usual one.

use std::{env, path::PathBuf};

fn main() {
    println!("cargo::rerun-if-env-changed=GERENUK_NETWORK");
    let named = env::var_os("GERENUK_NETWORK").filter(|path| !path.is_empty());
    let path = PathBuf::from(named.unwrap_or("models/gerenuk.nnue".into()));
    match std::fs::read(&path) {
        Ok(bytes) if bytes.starts_with(b"GRNKNNUE") => {
            let path = std::path::absolute(path).expect("a file that was read has a path");
            println!("cargo::rerun-if-changed={}", path.display());
            println!("cargo::rustc-env=BUILT_IN_NETWORK={}", path.display());
        }
        Ok(_) => println!("cargo::error={}: not a Gerenuk network file", path.display()),
        Err(cause) => println!("cargo::error={}: {cause}", path.display()),
    }
}
