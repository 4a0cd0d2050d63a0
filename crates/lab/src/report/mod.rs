//! `gerenuk-lab report`.

pub mod chart;
mod of_games;
mod of_training;

use std::path::{Path, PathBuf};

use anyhow::Result;
use gerenuk_arena::Sprt;
use html_escape::encode_text;

use self::chart::Chart;
use crate::{
    games::{matches::parse_sprt, ratings::Anchor},
    progress,
};

const STYLE: &str = "body{font:16px/1.5 sans-serif;max-width:780px;margin:2em auto;padding:0 1em}\
h2{overflow-wrap:anywhere}svg{max-width:100%;height:auto}pre{overflow-x:auto;font-size:14px}";

/// Draw runs in one file that needs no other: SPRT progress, ratings, losses, Elo against core-hours.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  gerenuk-lab report run test.journal games.pgn --out report.html"
)]
pub struct Arguments {
    /// Journals of games, PGN files, folders of evolve or giraffe, or .losses files of train
    #[arg(required = true)]
    runs: Vec<PathBuf>,
    /// The test to draw for a match [default: that of its journal]
    #[arg(long, value_name = "ELO0,ELO1", value_parser = parse_sprt, allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    #[command(flatten)]
    anchor: Anchor,
    /// The file to write: only the charts if it ends in .svg, and else HTML
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

/// What is shown of one run.
pub struct Section {
    pub title: String,
    pub lines: Vec<String>,
    pub charts: Vec<Chart>,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let section = |path: &PathBuf| match path.extension() {
            _ if path.is_dir() => of_training::folder(path),
            Some(ending) if ending == "losses" => of_training::losses(path),
            _ => of_games::file(path, self.sprt, &self.anchor),
        };
        write(self.runs.iter().map(section).collect::<Result<_>>()?, &self.out)
    }
}

pub fn write(sections: Vec<Section>, out: &Path) -> Result<()> {
    let text = if out.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("svg")) {
        chart::svg(&sections.into_iter().flat_map(|section| section.charts).collect::<Vec<_>>())?
    } else {
        page(&sections)?
    };
    gerenuk_files::write(out, text)?;
    progress::say(format_args!("the report is {}", out.display()));
    Ok(())
}

fn page(sections: &[Section]) -> Result<String> {
    let mut page = format!(
        "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">\
         <meta name=\"viewport\" content=\"width=device-width\">\
         <title>Gerenuk lab report</title><style>{STYLE}</style>\n<h1>Gerenuk lab report</h1>\n"
    );
    for Section { title, lines, charts } in sections {
        let (title, lines) = (encode_text(title), lines.join("\n"));
        page += &format!(
            "<h2>{title}</h2>\n<pre>{}</pre>\n{}",
            encode_text(&lines),
            chart::svg(charts)?
        );
    }
    Ok(page + "</html>\n")
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into()
}
