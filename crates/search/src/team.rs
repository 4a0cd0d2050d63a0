//! What the threads of one search share. They search the same tree, and help each other only
//! through the hash table (lazy SMP).

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use gerenuk_chess::{Move, Position};

use crate::{
    Cutoffs, Host, Limits, Line, Method, Progress,
    searcher::{Searched, Stopped},
    table,
    tablebases::Guide,
    time::{Budget, Confidence},
};

/// The leader's first nodes are free, so that even with no time it has a sensible move.
const FREE_NODES: u64 = 1024;

/// On a cache line of its own, so that no thread's count slows another.
#[derive(Default)]
#[repr(align(128))]
struct Counts {
    nodes: AtomicU64,
    tablebase_hits: AtomicU64,
}

pub struct Team<'a> {
    pub limits: &'a Limits,
    pub method: &'a Method,
    pub table: table::View<'a>,
    pub guide: Guide<'a>,
    host: &'a dyn Host,
    budget: Budget,
    is_dismissed: AtomicBool,
    counts: Vec<Counts>,
}

impl<'a> Team<'a> {
    pub fn new(
        root: &Position,
        limits: &'a Limits,
        method: &'a Method,
        table: table::View<'a>,
        guide: Guide<'a>,
        host: &'a dyn Host,
        threads: usize,
    ) -> Self {
        let counts = (0..threads).map(|_| Counts::default()).collect();
        Self {
            limits,
            method,
            table,
            guide,
            host,
            budget: Budget::new(limits, root),
            is_dismissed: false.into(),
            counts,
        }
    }

    /// Publishes a thread's count and checks the hard limits. Returns the count at which to check
    /// again. Every thread does so, since with more threads than cores the leader may be asleep.
    #[cold]
    pub fn check_in(&self, thread: usize, nodes: u64, pass_depth: i32) -> Searched<u64> {
        self.publish(thread, nodes);
        let left = self.limits.nodes.map_or(u64::MAX, |limit| limit.saturating_sub(self.nodes()));
        // No limit on nodes cuts the first pass short.
        let nodes_left = left.max((pass_depth <= 1).into());
        let must_stop = nodes_left == 0
            || self.is_dismissed.load(Relaxed)
            || self.host.should_stop()
            || !self.host.is_pondering() && self.budget.is_spent(self.host.elapsed());
        if must_stop && (thread > 0 || pass_depth > 1 || nodes >= FREE_NODES) {
            return Err(Stopped);
        }
        Ok(nodes + nodes_left.min(self.host.nodes_between_checks()))
    }

    pub fn has_time_for_another_pass(&self, confidence: Confidence) -> bool {
        self.host.is_pondering() || self.budget.allows_another_pass(self.host.elapsed(), confidence)
    }

    pub fn announce(&self, position: &Position) {
        self.host.expand(position);
    }

    #[cold]
    pub fn show(&self, position: &Position, mv: Move) {
        self.host.glimpse(position, mv);
    }

    /// Stops the helpers.
    pub fn dismiss(&self) {
        self.is_dismissed.store(true, Relaxed);
    }

    pub fn publish(&self, thread: usize, nodes: u64) {
        self.counts[thread].nodes.store(nodes, Relaxed);
    }

    pub fn count_tablebase_hit(&self, thread: usize) {
        self.counts[thread].tablebase_hits.fetch_add(1, Relaxed);
    }

    fn tablebase_hits(&self) -> u64 {
        let in_search: u64 =
            self.counts.iter().map(|counts| counts.tablebase_hits.load(Relaxed)).sum();
        self.guide.verdicts.len() as u64 + in_search
    }

    pub fn nodes(&self) -> u64 {
        self.counts.iter().map(|counts| counts.nodes.load(Relaxed)).sum()
    }

    pub fn report(&self, lines: &dyn Fn() -> Vec<Line>, cutoffs: Cutoffs) {
        self.host.report(&|| Progress {
            lines: lines(),
            nodes: self.nodes(),
            tablebase_hits: self.tablebase_hits(),
            hash_permille: self.table.permille_used(),
            cutoffs,
        });
    }
}
