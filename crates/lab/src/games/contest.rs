//! Numbered pairs of games, here or on a cluster. Each is recorded, and counted once and in order.

use std::{
    collections::{BTreeMap, VecDeque},
    fs::{self, File},
    io::{Read, Seek, SeekFrom, Write},
    ops::{ControlFlow, Range},
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use gerenuk_arena::{Fixture, Hall};
use gerenuk_files::InFile;
use indicatif::ProgressBar;

use super::{
    Pair,
    flags::Conditions,
    journal::{Entry, Heading, Journal},
};
use crate::{
    cluster::{Dispatcher, Games, Job},
    progress,
};

type Fixtures<'a> = &'a (dyn Fn(usize) -> Fixture + Sync);
/// Hears each pair, and may end the contest.
type Listener<'a> = &'a mut dyn FnMut(&Pair) -> ControlFlow<()>;

pub struct Contest<'a> {
    pub bar: ProgressBar,
    hall: Hall,
    cluster: Option<&'a Dispatcher>,
    shard_pairs: usize,
    pgn: Option<(PathBuf, File)>,
    journal: Option<Journal>,
    /// Whether the journal is there only in case of an interruption.
    is_journal_temporary: bool,
    /// The pairs of the journal that have not been counted yet.
    recorded: VecDeque<Entry>,
    file_checksums: BTreeMap<String, u32>,
}

impl<'a> Contest<'a> {
    /// A cluster's work is dear, so there it keeps a journal even if none is asked for.
    pub fn open(
        conditions: &Conditions,
        hall: Hall,
        heading: &Heading,
        pairs: usize,
        cluster: Option<&'a Dispatcher>,
    ) -> Result<Self> {
        let temporary =
            cluster.map(|_| temporary_journal()).filter(|_| conditions.journal.is_none());
        let path = conditions.journal.as_ref().or(temporary.as_ref());
        let (journal, recorded) =
            path.map(|path| Journal::open(path, heading)).transpose()?.unzip();
        let recorded = recorded.unwrap_or_default();
        let open = |path: &PathBuf| open_pgn(path, &recorded).map(|file| (path.clone(), file));
        Ok(Self {
            bar: progress::bar("Playing", "games", 2 * pairs as u64),
            hall,
            cluster,
            shard_pairs: conditions.shard_pairs.into(),
            pgn: conditions.pgn.as_ref().map(open).transpose()?,
            journal,
            is_journal_temporary: temporary.is_some(),
            recorded: recorded.into(),
            file_checksums: BTreeMap::new(),
        })
    }

    /// The numbers of each call follow those of the call before.
    pub fn play(
        &mut self,
        mut numbers: Range<usize>,
        fixture: Fixtures,
        on_pair: Listener,
    ) -> Result<()> {
        while !numbers.is_empty()
            && let Some(entry) = self.recorded.pop_front()
        {
            let is_ours = entry.fixture == self.checksum(fixture(numbers.start))?;
            let name = self.journal.as_ref().map_or(Path::new(""), |own| &own.path).display();
            ensure!(
                is_ours,
                "{name}: it is of other engines, openings or conditions; delete it to start afresh"
            );
            numbers.start += 1;
            self.bar.inc(2);
            if on_pair(&entry.pair).is_break() {
                return Ok(());
            }
        }
        let (hall, cluster, step) = (self.hall, self.cluster, self.shard_pairs);
        let mut number = numbers.start;
        let mut take = |pair: &dyn Fn(usize) -> Pair| {
            let pair = self.record(number, fixture(number), pair(number))?;
            number += 1;
            anyhow::Ok(on_pair(&pair))
        };
        let Some(cluster) = cluster else {
            let mut flow = Ok(ControlFlow::Continue(()));
            hall.play(numbers, fixture, &mut |games| {
                flow = take(&|number| Pair::new(&hall, number, &fixture(number).0, &games));
                *flow.as_ref().unwrap_or(&ControlFlow::Break(()))
            })?;
            return flow.map(drop);
        };
        let job = |first: usize| {
            Job::Games(Games::new(&hall, first, (first..numbers.end).take(step).map(fixture)))
        };
        cluster.run_in_order(numbers.clone().step_by(step).map(job), &mut |_, result| {
            for pair in serde_json::from_slice::<Vec<Pair>>(&result)? {
                if take(&|_| pair.clone())?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            Ok(ControlFlow::Continue(()))
        })
    }

    /// Ends a contest that has run its course.
    pub fn finish(self) -> Result<()> {
        self.bar.finish_and_clear();
        if let Some(Journal { path, .. }) = self.journal.filter(|_| self.is_journal_temporary) {
            fs::remove_file(&path).in_file(&path)?;
        }
        Ok(())
    }

    fn record(&mut self, number: usize, fixture: Fixture, mut pair: Pair) -> Result<Pair> {
        for (game, forfeit) in pair.forfeits.iter().enumerate() {
            if let (Some((_, cause)), [white, black]) = (forfeit, pair.colours(game)) {
                let round = number + 1;
                self.bar.suspend(|| eprintln!("round {round}, {white} against {black}: {cause}"));
            }
        }
        let (text, mut pgn_bytes) = (std::mem::take(&mut pair.pgn), None);
        if let Some((path, file)) = &mut self.pgn {
            file.write_all(text.as_bytes()).in_file(path)?;
            pgn_bytes = file.stream_position().ok();
        }
        self.bar.inc(2);
        let fixture = if self.journal.is_some() { self.checksum(fixture)? } else { 0 };
        let entry = Entry { fixture, pgn_bytes, pair };
        self.journal.iter_mut().try_for_each(|journal| journal.add(&entry))?;
        Ok(entry.pair)
    }

    /// A file counts by its contents, so an engine may be moved but not rebuilt.
    fn checksum(&mut self, fixture: Fixture) -> Result<u32> {
        let mut games = Games::new(&self.hall, 0, std::iter::once(fixture));
        for path in games.files() {
            if !self.file_checksums.contains_key(path) {
                let bytes = fs::read(&path).in_file(path.as_ref())?;
                self.file_checksums.insert(path.clone(), crc32fast::hash(&bytes));
            }
            *path = self.file_checksums[path].to_string();
        }
        Ok(crc32fast::hash(&serde_json::to_vec(&games)?))
    }
}

/// It is named for the command, but not for where that runs.
fn temporary_journal() -> PathBuf {
    let words = std::env::args_os().skip(1).map(|word| word.into_encoded_bytes());
    let is_local =
        |word: &Vec<u8>| word.starts_with(b"--dispatcher=") || word.starts_with(b"--threads=");
    let words: Vec<_> = words.filter(|word| !is_local(word)).collect();
    format!("gerenuk-{:08x}.journal", crc32fast::hash(&words.join(&0))).into()
}

/// A run that was killed between its two files has one pair in the PGN that the journal lacks, and
/// is about to play it again.
fn open_pgn(path: &Path, recorded: &[Entry]) -> Result<File> {
    const MAX_PAIR_BYTES: u64 = 1 << 20;
    let mut file = File::options().create(true).append(true).open(path).in_file(path)?;
    if let Some(length) = recorded.last().and_then(|entry| entry.pgn_bytes) {
        let (mut reader, mut rest) = (File::open(path).in_file(path)?, String::new());
        let read = (reader.seek(SeekFrom::Start(length)))
            .and_then(|_| reader.take(MAX_PAIR_BYTES).read_to_string(&mut rest));
        let own_rounds = rest.matches(&format!("[Round \"{}\"]", recorded.len() + 1)).count();
        let is_ours = rest.starts_with("[Event \"gerenuk-lab") && (1..=2).contains(&own_rounds);
        if read.is_ok() && is_ours && rest.matches("[Event ").count() == own_rounds {
            file.set_len(length).and_then(|()| file.flush()).in_file(path)?;
        }
    }
    Ok(file)
}
