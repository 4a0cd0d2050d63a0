//! The folder of a Giraffe run: for each network a checkpoint, a log and some snapshots.

use std::path::{Path, PathBuf};

use anyhow::Result;
use cpu_time::ProcessTime;
use gerenuk_files::InFile;
use gerenuk_learn::giraffe::Course;
use serde::{Deserialize, Serialize};

use crate::{progress, records};

const MAX_CHECKPOINT_BYTES: u64 = 4 << 20;
/// Snapshots are taken at each power of two, and this often in the whole run.
const EVEN_SNAPSHOTS: u32 = 4;

/// One entry for each finished round.
#[derive(Default, Serialize, Deserialize)]
pub struct Log {
    pub rounds: Vec<Round>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Round {
    pub loss: f32,
    pub core_seconds: f32,
}

impl Log {
    /// `kind` is `value` or `moves`.
    pub fn path(folder: &Path, kind: &str) -> PathBuf {
        folder.join(format!("{kind}.json"))
    }

    /// The time that the first `rounds` took.
    pub fn core_minutes(&self, rounds: usize) -> f64 {
        self.rounds
            .iter()
            .take(rounds)
            .fold(0.0, |sum, round| sum + f64::from(round.core_seconds) / 60.0)
    }
}

pub fn snapshot(folder: &Path, kind: &str, round: u32) -> PathBuf {
    folder.join(format!("round-{round:05}.{kind}"))
}

/// Runs the rounds that are left, and writes `giraffe.KIND`.
pub fn complete(course: &mut impl Course, rounds: u32, folder: &Path, kind: &str) -> Result<()> {
    let (checkpoint, log_path) =
        (folder.join(format!("{kind}.checkpoint")), Log::path(folder, kind));
    if checkpoint.exists() {
        let resumed = course.resume(&gerenuk_files::read(&checkpoint, MAX_CHECKPOINT_BYTES)?);
        resumed.map_err(|cause| format!("{cause}; use another folder")).in_file(&checkpoint)?;
    } else {
        gerenuk_files::write(&snapshot(folder, kind, 0), course.network_file())?;
    }
    let mut log: Log = records::read_if_there(&log_path)?.unwrap_or_default();
    log.rounds.truncate(course.rounds_done() as usize);
    let bar = progress::bar("Training", "rounds", rounds.into());
    while course.rounds_done() < rounds {
        bar.set_position(course.rounds_done().into());
        let begun = ProcessTime::now();
        let (loss, round) = (course.run_round(), course.rounds_done());
        log.rounds.push(Round { loss, core_seconds: begun.elapsed().as_secs_f32() });
        if round.is_power_of_two() || round.is_multiple_of(rounds.div_ceil(EVEN_SNAPSHOTS)) {
            gerenuk_files::write(&snapshot(folder, kind, round), course.network_file())?;
            bar.suspend(|| progress::say(format_args!("round {round}: loss {loss:.5}")));
        }
        records::write(&log_path, &log)?;
        gerenuk_files::write(&checkpoint, course.checkpoint())?;
    }
    bar.finish_and_clear();
    let (path, minutes) = (folder.join(format!("giraffe.{kind}")), log.core_minutes(usize::MAX));
    gerenuk_files::write(&path, course.network_file())?;
    progress::say(format_args!("{rounds} rounds in {minutes:.1} core-minutes: {}", path.display()));
    Ok(())
}
