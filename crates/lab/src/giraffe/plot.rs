//! `gerenuk-lab giraffe plot`.

use std::path::PathBuf;

use anyhow::Result;

use super::{Log, run::snapshot};
use crate::{
    progress, records,
    report::{
        self, Section,
        chart::{Chart, Lines},
    },
    suite::Examination,
};

/// Score each snapshot of the value network on a suite, and draw that against its training time.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  gerenuk-lab giraffe plot run gerenuk STS.epd --nodes 10000 --out sts.svg"
)]
pub struct Arguments {
    /// The folder of the run
    run: PathBuf,
    #[command(flatten)]
    examination: Examination,
    /// The file to write: SVG if it ends in .svg, and else HTML
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let log: Log = records::read(&Log::path(&self.run, "value"))?;
        let (mut points, mut lines) = (Vec::new(), Vec::new());
        for round in 0..=log.rounds.len() {
            let path = snapshot(&self.run, "value", round as u32);
            if path.exists() {
                let options = [("GiraffeFile", &*path.to_string_lossy()), ("Evaluator", "giraffe")]
                    .map(|(name, value)| (name.into(), value.into()));
                let engine = self.examination.contestant(&options)?;
                let (minutes, score) =
                    (log.core_minutes(round), self.examination.sit(&engine)?.total.points);
                progress::say(
                    lines.push_mut(format!("round {round}, {minutes:.1} core-minutes: {score}")),
                );
                points.push((minutes, score as f64));
            }
        }
        let title = format!("The suite at {}, as the network learns", self.examination.limit());
        let axes = ["Core-minutes of TD-Leaf", "Points"];
        let chart =
            Lines { title: title.clone(), axes, lines: vec![("", points)], guides: Vec::new() };
        report::write(vec![Section { title, lines, charts: vec![Chart::Lines(chart)] }], &self.out)
    }
}
