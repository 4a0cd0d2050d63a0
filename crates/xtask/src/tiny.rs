//! Packing the tiny editions.

use std::{path::PathBuf, time::Duration};

use anyhow::{Context, Result};
use gerenuk_packer::Edition;

use crate::workspace;

#[derive(clap::Args)]
pub struct Arguments {
    /// 4k, 2k or 1k [default: all]
    #[arg(value_parser = parse_edition)]
    edition: Option<Edition>,
    /// First spend this long looking for names and an order that compress better
    #[arg(long, value_name = "SECONDS")]
    search: Option<u32>,
    /// Chooses that search's steps
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Switch off this `bool` constant of the source; may be repeated
    #[arg(long, value_name = "FEATURE", requires = "out")]
    without: Vec<String>,
    /// The file to write [default: dist/gerenuk-EDITION]
    #[arg(long, value_name = "FILE", requires = "edition")]
    out: Option<PathBuf>,
}

fn parse_edition(name: &str) -> Result<Edition> {
    Edition::ALL.into_iter().find(|edition| edition.name == name).context("expected 4k, 2k or 1k")
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        for edition in self.edition.map_or(Edition::ALL.to_vec(), |edition| vec![edition]) {
            if let Some(seconds) = self.search {
                edition.improve_plan(Duration::from_secs(seconds.into()), self.seed)?;
            }
            write(edition, &self.without, self.out.clone())?;
        }
        Ok(())
    }
}

pub fn dist() -> Result<()> {
    Edition::ALL.into_iter().try_for_each(|edition| write(edition, &[], None))
}

fn write(edition: Edition, without: &[String], out: Option<PathBuf>) -> Result<()> {
    let name = PathBuf::from(format!("dist/gerenuk-{}", edition.name));
    let size = edition.write(without, &out.clone().unwrap_or(workspace().join(&name)))?;
    println!("{}: {size} bytes", out.unwrap_or(name).display());
    Ok(())
}
