//! The folder of a run: its journal, its generations and its best network.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::Result;
use gerenuk_arena::Pairs;
use gerenuk_eval::nnue::Parameters;
use gerenuk_files::InFile;
use serde::{Deserialize, Serialize};

use crate::{duel, progress, records};

/// The finished generations. An unfinished one is known by its files.
#[derive(Default, Serialize, Deserialize)]
struct Journal {
    generations: Vec<Generation>,
}

#[derive(Serialize, Deserialize)]
pub struct Generation {
    pub games: u64,
    pub nodes: u64,
    /// The test against the best before it.
    pub pairs: [u64; 5],
    pub promoted: bool,
}

/// What a generation cost. It is kept apart, since the journal is the same on every machine.
#[derive(Serialize, Deserialize)]
pub struct Effort {
    /// Of all cores together, or of the GPU.
    pub seconds: f64,
    pub is_on_gpu: bool,
}

pub struct Run {
    folder: PathBuf,
    first_teacher: PathBuf,
    journal: Journal,
}

impl Run {
    pub fn open(folder: &Path, first_teacher: &Path) -> Result<Self> {
        fs::create_dir_all(folder).in_file(folder)?;
        let journal = records::read_if_there(&folder.join("journal.json"))?.unwrap_or_default();
        Ok(Self { folder: folder.into(), first_teacher: first_teacher.into(), journal })
    }

    /// The number of the unfinished generation, from 1.
    pub fn current(&self) -> usize {
        self.journal.generations.len() + 1
    }

    pub fn folder_of(&self, generation: usize) -> PathBuf {
        self.folder.join(format!("generation-{generation:03}"))
    }

    pub fn candidate(&self, generation: usize) -> PathBuf {
        self.folder_of(generation).join("candidate.nnue")
    }

    pub fn generations(&self) -> &[Generation] {
        &self.journal.generations
    }

    fn effort_path(&self, generation: usize) -> PathBuf {
        self.folder_of(generation).join("effort.json")
    }

    pub fn effort_of(&self, generation: usize) -> Result<Option<Effort>> {
        records::read_if_there(&self.effort_path(generation))
    }

    fn best_generation(&self) -> Option<usize> {
        self.journal
            .generations
            .iter()
            .rposition(|generation| generation.promoted)
            .map(|index| index + 1)
    }

    /// The best evaluator so far.
    pub fn teacher(&self) -> PathBuf {
        self.best_generation().map_or(self.first_teacher.clone(), |best| self.candidate(best))
    }

    /// Ends the current generation, whose candidate is in its place if it is promoted.
    pub fn finish(&mut self, generation: Generation, effort: Effort) -> Result<()> {
        let (number, elo) = (self.current(), duel::elo(&Pairs(generation.pairs)));
        let opponent = self.best_generation().map(|best| format!("generation {best}"));
        let opponent = opponent.unwrap_or(self.first_teacher.display().to_string());
        let verdict = if generation.promoted { "promoted" } else { "not promoted" };
        if generation.promoted {
            let network = gerenuk_files::read(&self.candidate(number), Parameters::MAX_FILE_BYTES)?;
            gerenuk_files::write(&self.folder.join("best.nnue"), network)?;
        }
        records::write(&self.effort_path(number), &effort)?;
        self.journal.generations.push(generation);
        records::write(&self.folder.join("journal.json"), &self.journal)?;
        progress::say(format_args!("generation {number}: Elo {elo} over {opponent}: {verdict}"));
        Ok(())
    }

    pub fn name_the_best(&self) {
        progress::say(match self.best_generation() {
            Some(best) => {
                format!(
                    "generation {best} is the best: {}",
                    self.folder.join("best.nnue").display()
                )
            }
            None => format!("no network has beaten {} yet", self.first_teacher.display()),
        });
    }
}
