//! The positions of a run, by the age that it had when they were played, and their file.

use std::{
    fs::{self, File},
    io::{Read, Write},
    ops::Range,
    path::Path,
    time::Duration,
};

use gerenuk_files::{FileError, InFile};
use gerenuk_learn::internals::Sample;
use rayon::prelude::*;

use crate::{
    error::Result,
    ring::{SampleBytes, Samples},
};

const MAGIC: &[u8; 8] = b"GRNKPOSN";
const VERSION: u16 = 1;
const BLOCK_SAMPLES: usize = 1 << 20;
/// Positions are learned from until the run is this many times as old as when they were played.
const LIFETIME: u32 = 3;
const DAMAGED: &str = "is damaged or cut short; delete it to go on with new positions alone";

/// The positions that were played by some age.
#[derive(Clone, Copy)]
struct Mark {
    age: Duration,
    made: u64,
}

pub struct History {
    pub samples: Samples,
    marks: Vec<Mark>,
}

impl History {
    pub fn new(samples: Samples) -> Self {
        Self { samples, marks: Vec::new() }
    }

    /// That of the last mark.
    pub fn age(&self) -> Option<Duration> {
        self.marks.last().map(|mark| mark.age)
    }

    /// Says that the samples since the last mark were played by now.
    pub fn mark(&mut self, age: Duration) {
        self.marks.push(Mark { age, made: self.samples.made });
    }

    /// The numbers of those that are still learned from.
    pub fn window(&self) -> Range<u64> {
        let oldest = self.age().unwrap_or_default() / LIFETIME;
        let outdated = self.marks.iter().rfind(|mark| mark.age < oldest);
        self.samples.latest(self.samples.made - outdated.map_or(0, |mark| mark.made))
    }

    /// Writes the window. It is too large to be held twice, or to wait for the disk.
    pub fn save(&self, path: &Path) -> Result<()> {
        let unfinished = path.with_extension("unfinished");
        let mut file = File::create(&unfinished).in_file(&unfinished)?;
        let mut write = |bytes: &[u8]| file.write_all(bytes).in_file(&unfinished);
        write(&[&MAGIC[..], &VERSION.to_le_bytes()].concat())?;
        let (mut next, mut buffer) = (self.window().start, vec![[0; 32]; BLOCK_SAMPLES]);
        for mark in &self.marks {
            while next < mark.made {
                let block = &mut buffer[..BLOCK_SAMPLES.min((mark.made - next) as usize)];
                self.samples.read_into(next, block)?;
                let count = block.len() as u32;
                let milliseconds = mark.age.as_millis().try_into().unwrap_or(u32::MAX);
                let sum = checksum(milliseconds, block);
                write([count, milliseconds, sum].map(u32::to_le_bytes).as_flattened())?;
                write(block.as_flattened())?;
                next += u64::from(count);
            }
        }
        write(&[0; 12])?;
        Ok(fs::rename(&unfinished, path).in_file(path)?)
    }

    /// Adds what [`History::save`] wrote.
    pub fn load(&mut self, path: &Path) -> Result<()> {
        let mut file = File::open(path).in_file(path)?;
        let fault = |cause: &str| FileError::new(path, cause);
        let mut read = |bytes: &mut [u8]| file.read_exact(bytes).map_err(|_| fault(DAMAGED));
        let (mut magic, mut version) = ([0; 8], [0; 2]);
        if read(&mut magic).is_err() || magic != *MAGIC {
            return Err(fault("not a Gerenuk file of positions").into());
        }
        read(&mut version)?;
        let version = u16::from_le_bytes(version);
        if version != VERSION {
            let cause = format!(
                "position format {version} is unknown to this program, which reads format {VERSION}"
            );
            return Err(fault(&cause).into());
        }
        let (mut header, mut buffer) = ([[0; 4]; 3], vec![[0; 32]; BLOCK_SAMPLES]);
        loop {
            read(header.as_flattened_mut())?;
            let [count, milliseconds, sum] = header.map(u32::from_le_bytes);
            if [count, milliseconds, sum] == [0; 3] {
                return Ok(());
            }
            let block = buffer.get_mut(..count as usize).ok_or_else(|| fault(DAMAGED))?;
            read(block.as_flattened_mut())?;
            if checksum(milliseconds, block) != sum || !block.par_iter().all(is_sound) {
                return Err(fault(DAMAGED).into());
            }
            self.samples.add(block)?;
            self.mark(Duration::from_millis(milliseconds.into()));
        }
    }
}

fn checksum(milliseconds: u32, block: &[SampleBytes]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&milliseconds.to_le_bytes());
    hasher.update(block.as_flattened());
    hasher.finalize()
}

/// The kernels use these bytes as indices.
fn is_sound(bytes: &SampleBytes) -> bool {
    let [.., white_king, black_king, turn, is_glimpse] = *bytes;
    white_king.max(black_king) < 64
        && turn.max(is_glimpse) <= 1
        && Sample::from_bytes(*bytes).is_sound()
}
