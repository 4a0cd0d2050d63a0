//! What the [prover](crate::prover) knows of each position.

use bytemuck::Zeroable;
use gerenuk_chess::{Color, Position};
use gerenuk_eval::{internals::HugeSlice, simd::Cpu};

const BUCKETS: usize = 1 << 15;
const WAYS: usize = 4;
const NO_MATE: u8 = u8::MAX;

/// How many positions would still have to be solved, by a guess, for the side to move to have its
/// way or to be denied it. The attacker's way is to mate, and the defender's is anything else.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Zeroable)]
pub struct Costs {
    pub success: u16,
    pub failure: u16,
}

impl Costs {
    pub const NEVER: u16 = u16::MAX;
    const SUCCEEDED: Self = Self { success: 0, failure: Self::NEVER };
    const FAILED: Self = Self { success: Self::NEVER, failure: 0 };
}

#[derive(Clone, Copy, Debug, Zeroable)]
pub struct Standing {
    pub costs: Costs,
    /// The most plies that a proven mate takes, or [`NO_MATE`].
    plies: u8,
}

impl Standing {
    pub const CHECKMATED: Self = Self { costs: Costs::FAILED, plies: 0 };

    #[inline(always)]
    pub fn open(costs: Costs) -> Self {
        Self { costs, plies: NO_MATE }
    }

    /// A mate too long to count is none.
    #[inline(always)]
    pub fn mate(costs: Costs, plies: usize) -> Self {
        Self { costs, plies: plies.try_into().unwrap_or(NO_MATE) }
    }

    /// The defender is safe.
    #[inline(always)]
    pub fn escaped(is_attackers_turn: bool) -> Self {
        Self::open(if is_attackers_turn { Costs::FAILED } else { Costs::SUCCEEDED })
    }

    #[inline(always)]
    pub fn is_mate(self) -> bool {
        self.plies != NO_MATE
    }

    #[inline(always)]
    pub fn plies_to_mate(self) -> Option<usize> {
        self.is_mate().then_some(self.plies.into())
    }

    pub fn is_solved(self) -> bool {
        self.costs.success == 0 || self.costs.failure == 0
    }
}

#[derive(Clone, Copy, Zeroable)]
struct Slot {
    /// All of it, since a mistaken position would make a false proof.
    key: u64,
    standing: Standing,
    /// The logarithm of the work behind it, as a claim to its place.
    claim: u8,
}

#[derive(Clone, Copy, Zeroable)]
#[repr(align(64))]
struct Bucket([Slot; WAYS]);

pub struct ProofTable(HugeSlice<Bucket>);

impl ProofTable {
    pub fn new() -> Self {
        Self(HugeSlice::zeroed(BUCKETS))
    }

    /// What is known of one side's attack says nothing of the other's.
    #[inline(always)]
    pub fn key(position: &Position, attacker: Color) -> u64 {
        position.key() ^ attacker.index() as u64
    }

    #[inline(always)]
    pub fn prefetch(&self, cpu: impl Cpu, key: u64) {
        cpu.prefetch(&self.0[key as usize % BUCKETS]);
    }

    #[inline(always)]
    pub fn get(&self, key: u64) -> Option<Standing> {
        let slots = &self.0[key as usize % BUCKETS].0;
        slots.iter().find(|slot| slot.key == key).map(|slot| slot.standing)
    }

    #[inline(always)]
    pub fn set(&mut self, key: u64, standing: Standing, work: u64) {
        let slots = &mut self.0[key as usize % BUCKETS].0;
        let slot = slots.iter_mut().min_by_key(|slot| (slot.key != key, slot.claim));
        let slot = slot.expect("a bucket has slots");
        let old_claim = if slot.key == key { slot.claim } else { 0 };
        *slot = Slot { key, standing, claim: old_claim.max(1 + work.max(1).ilog2() as u8) };
    }
}
