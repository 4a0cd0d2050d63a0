//! The hash table that all threads share, without locks.
//!
//! Two threads that write one cluster at once can pair a key with another position's entry. That
//! is no worse than two positions sharing a key, and far rarer; so a stored move is always checked
//! for legality.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytemuck::{Pod, Zeroable};
use gerenuk_chess::Move;
use gerenuk_eval::{Score, internals::request_huge_pages, simd::Cpu};

const WAYS: usize = 3;
const AGES: u8 = 32;
/// An entry loses this much of its depth, as a claim to its place, with each later search.
const DEPTH_PER_AGE: i32 = 4;
/// A result replaces one for the same position unless it is shallower by this much.
const REPLACEMENT_SLACK: i32 = 4;
const NO_EVALUATION: i16 = i16::MIN;

/// How a score relates to the true value of its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// The value is at least the score.
    Lower = 1,
    /// The value is at most the score.
    Upper = 2,
    /// The value is the score.
    Exact = 3,
}

/// What is known about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub mv: Option<Move>,
    /// The static evaluation, before any correction.
    pub evaluation: Option<Score>,
    /// Meaningless without a `bound`.
    pub score: Score,
    pub bound: Option<Bound>,
    /// 0 for quiescence.
    pub depth: i32,
    /// Whether the position has been on a principal variation.
    pub was_pv: bool,
}

impl Entry {
    pub const NONE: Self = Self {
        mv: None,
        evaluation: None,
        score: Score::DRAW,
        bound: None,
        depth: 0,
        was_pv: false,
    };

    #[inline(always)]
    pub fn is_lower_bound(&self) -> bool {
        self.bound_bits() & Bound::Lower as u8 != 0
    }

    /// Whether the true value is known to lie on the same side of `threshold` as the score.
    #[inline(always)]
    pub fn decides(&self, threshold: Score) -> bool {
        let needed = if self.score >= threshold { Bound::Lower } else { Bound::Upper };
        self.bound_bits() & needed as u8 != 0
    }

    /// An exact score has the bits of both bounds.
    #[inline(always)]
    fn bound_bits(&self) -> u8 {
        self.bound.map_or(0, |bound| bound as u8)
    }
}

/// An [`Entry`] in one word. No stored entry is all zeros.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Packed {
    mv: u16,
    score: i16,
    evaluation: i16,
    depth_plus_one: u8,
    /// The bound in two bits, `was_pv` in one, and the age in five.
    flags: u8,
}

impl Packed {
    #[inline(always)]
    fn load(word: &AtomicU64) -> Self {
        bytemuck::cast(word.load(Relaxed))
    }

    #[inline(always)]
    fn searches_ago(self, age: u8) -> u8 {
        age.wrapping_sub(self.flags >> 3) % AGES
    }
}

/// Half a cache line: a word with 16 bits of each key, then the entries.
type Cluster = [AtomicU64; 1 + WAYS];

/// The way whose key matches, found for all of them at once.
#[inline(always)]
fn find(keys: u64, key: u64) -> Option<usize> {
    const LOW_BITS: u64 = 0x0001_0001_0001;
    let differences = keys ^ (key as u16 as u64 * LOW_BITS);
    let matches = differences.wrapping_sub(LOW_BITS) & !differences & (LOW_BITS << 15);
    let way = matches.trailing_zeros() as usize / 16;
    (way < WAYS).then_some(way)
}

pub struct Table {
    /// Words, not clusters: the allocator hands out untouched memory only at their alignment.
    words: Box<[AtomicU64]>,
    first_aligned_word: usize,
    clusters: usize,
    age: u8,
    is_blank: bool,
}

impl Table {
    /// `None` if there is not that much memory. Its pages are not touched until it is cleared.
    pub fn reserve(bytes: usize) -> Option<Self> {
        let clusters = (bytes / size_of::<Cluster>()).max(1);
        let mut words = bytemuck::try_zeroed_slice_box((clusters + 1) * (1 + WAYS)).ok()?;
        request_huge_pages::<AtomicU64>(&mut words);
        let first_aligned_word = words.as_ptr().align_offset(size_of::<Cluster>());
        Some(Self { words, first_aligned_word, clusters, age: 0, is_blank: false })
    }

    /// Forgets everything. The first call also maps the pages, which a search has no time for.
    pub fn clear(&mut self) {
        if !std::mem::replace(&mut self.is_blank, true) {
            self.words.fill_with(AtomicU64::default);
            self.age = 0;
        }
    }

    pub fn begin_search(&mut self) {
        self.age = (self.age + 1) % AGES;
        self.is_blank = false;
    }

    #[inline(always)]
    pub fn view(&self) -> View<'_> {
        let clusters = &self.words[self.first_aligned_word..].as_chunks().0[..self.clusters];
        View { clusters, age: self.age, drops_old_estimates: false }
    }
}

/// A [`Table`] during one search.
#[derive(Clone, Copy)]
pub struct View<'a> {
    clusters: &'a [Cluster],
    age: u8,
    drops_old_estimates: bool,
}

impl View<'_> {
    /// Of earlier searches, only the moves and the decisive scores will be given out.
    pub fn without_old_estimates(self) -> Self {
        Self { drops_old_estimates: true, ..self }
    }

    #[inline(always)]
    fn cluster(&self, key: u64) -> &Cluster {
        &self.clusters[((u128::from(key) * self.clusters.len() as u128) >> 64) as usize]
    }

    #[inline(always)]
    pub fn prefetch(&self, cpu: impl Cpu, key: u64) {
        cpu.prefetch(self.cluster(key));
    }

    /// [`Entry::NONE`] if nothing is known.
    #[inline(always)]
    pub fn probe(&self, key: u64, ply: usize) -> Entry {
        let [keys, entries @ ..] = self.cluster(key);
        let packed = find(keys.load(Relaxed), key).map(|way| Packed::load(&entries[way]));
        let Some(packed) = packed.filter(|packed| packed.depth_plus_one != 0) else {
            return Entry::NONE;
        };
        const BOUNDS: &[Option<Bound>; 4] =
            &[None, Some(Bound::Lower), Some(Bound::Upper), Some(Bound::Exact)];
        let score = Score::unpack(packed.score, ply);
        let is_dropped =
            self.drops_old_estimates && packed.searches_ago(self.age) > 0 && !score.is_decisive();
        Entry {
            mv: Move::from_bits(packed.mv),
            evaluation: (packed.evaluation != NO_EVALUATION)
                .then(|| Score::estimate(packed.evaluation.into())),
            score,
            bound: if is_dropped { None } else { BOUNDS[usize::from(packed.flags & 3)] },
            depth: i32::from(packed.depth_plus_one) - 1,
            was_pv: packed.flags & 4 != 0,
        }
    }

    #[inline(always)]
    pub fn store(&self, key: u64, ply: usize, entry: Entry) {
        let [keys, entries @ ..] = self.cluster(key);
        let mut new = Packed {
            mv: entry.mv.map_or(0, Move::bits),
            score: entry.score.pack(ply),
            evaluation: entry.evaluation.map_or(NO_EVALUATION, |score| score.value() as i16),
            depth_plus_one: entry.depth as u8 + 1,
            flags: entry.bound_bits() | u8::from(entry.was_pv) << 2 | self.age << 3,
        };
        let old_keys = keys.load(Relaxed);
        if let Some(way) = find(old_keys, key) {
            let old = Packed::load(&entries[way]);
            // A search that fails low finds no move, and the old one is still the best guess.
            new.mv = if new.mv == 0 { old.mv } else { new.mv };
            let claim = entry.depth + REPLACEMENT_SLACK + 2 * i32::from(entry.was_pv);
            let is_outranked = claim < i32::from(old.depth_plus_one)
                && entry.bound != Some(Bound::Exact)
                && old.searches_ago(self.age) == 0;
            let kept = if is_outranked { Packed { mv: new.mv, ..old } } else { new };
            entries[way].store(bytemuck::cast(kept), Relaxed);
        } else {
            let way = self.least_valuable(entries);
            entries[way].store(bytemuck::cast(new), Relaxed);
            let others = old_keys & !(0xffff << (16 * way));
            keys.store(others | (key & 0xffff) << (16 * way), Relaxed);
        }
    }

    #[inline(always)]
    fn least_valuable(&self, entries: &[AtomicU64; WAYS]) -> usize {
        let value = |way: usize| {
            let packed = Packed::load(&entries[way]);
            let staleness = DEPTH_PER_AGE * i32::from(packed.searches_ago(self.age));
            if packed.depth_plus_one == 0 {
                i16::MIN.into()
            } else {
                i32::from(packed.depth_plus_one) - staleness
            }
        };
        // The way rides in the low bits, so that the choice needs no branch.
        let [first, second, third] = [value(0) << 2, value(1) << 2 | 1, value(2) << 2 | 2];
        (first.min(second).min(third) & 3) as usize
    }

    /// Thousandths of a sample of entries that this search has written.
    pub fn permille_used(&self) -> u32 {
        let sample = &self.clusters[..self.clusters.len().min(1000)];
        let entries = sample.iter().flat_map(|[_, entries @ ..]| entries).map(Packed::load);
        let used = entries.filter(|e| e.depth_plus_one != 0 && e.searches_ago(self.age) == 0);
        (used.count() * 1000 / (WAYS * sample.len())) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(depth: i32) -> Entry {
        Entry { depth, bound: Some(Bound::Lower), score: Score::mate_in(9), ..Entry::NONE }
    }

    #[test]
    fn what_is_stored_is_found_until_it_is_cleared() {
        let mut table = Table::reserve(1 << 12).unwrap();
        let evaluation = Some(Score::estimate(-321));
        let stored = Entry { mv: Move::from_bits(0x1234), evaluation, was_pv: true, ..entry(7) };
        for key in [0, 1, u64::MAX] {
            table.begin_search();
            assert_eq!(table.view().probe(key, 3), Entry::NONE);
            table.view().store(key, 3, stored);
            assert_eq!(table.view().probe(key, 3), stored);
            table.clear();
            assert_eq!(table.view().probe(key, 3), Entry::NONE);
        }
    }

    #[test]
    fn old_estimates_can_be_dropped_while_mates_and_new_estimates_stay() {
        let mut table = Table::reserve(0).unwrap();
        let estimate = Entry { mv: Move::from_bits(0x1234), score: Score::estimate(9), ..entry(5) };
        table.view().store(1, 0, estimate);
        table.view().store(2, 0, entry(5));
        table.begin_search();
        let view = table.view().without_old_estimates();
        view.store(3, 0, estimate);
        let found = [1, 2, 3].map(|key| view.probe(key, 0));
        assert_eq!(found, [Entry { bound: None, ..estimate }, entry(5), estimate]);
        assert_eq!(table.view().probe(1, 0), estimate);
    }

    #[test]
    fn a_full_cluster_gives_up_its_shallowest_entry_and_in_time_its_deepest() {
        let mut table = Table::reserve(0).unwrap();
        let kept = |table: &Table| -> Vec<u64> {
            (1..9).filter(|&key| table.view().probe(key, 0) != Entry::NONE).collect()
        };
        for (key, depth) in [(1, 12), (2, 3), (3, 9), (4, 1)] {
            table.view().store(key, 0, entry(depth));
        }
        assert_eq!(kept(&table), [1, 3, 4]);
        (0..4).for_each(|_| table.begin_search());
        (5..8).for_each(|key| table.view().store(key, 0, entry(1)));
        assert_eq!(kept(&table), [5, 6, 7]);
    }
}
