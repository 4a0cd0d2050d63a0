//! How likely the policy finds each quiet move of a node to be the best of them.

use bytemuck::Zeroable;
use gerenuk_chess::{Move, Position};
use gerenuk_eval::{
    compiled_for,
    policy::{DOUBLING, MOST_MOVES, Policy},
    simd::Cpu,
};

/// A hunch is the logarithm of a move's chance, in [`DOUBLING`]s, and is zero at one in sixteen.
const NEUTRAL_HALVINGS: i32 = 4;
/// It is kept in these steps, to fit in a byte.
const GRAIN: i32 = DOUBLING / 8;
/// Chances are summed in fixed point, with this many bits below the greatest.
const FRACTION_BITS: i32 = 15;
const SLOTS: usize = 1 << 13;

/// Those of one position, in the order in which its quiet moves are generated.
#[derive(Clone, Copy, Zeroable)]
#[repr(align(64))]
pub struct Hunches {
    check: u32,
    grains: [i8; MOST_MOVES],
}

impl Hunches {
    #[inline(always)]
    pub fn get(&self, index: usize) -> i32 {
        if index < MOST_MOVES { GRAIN * i32::from(self.grains[index]) } else { 0 }
    }

    /// Few nodes come here, so they all share one copy of the code.
    #[inline(never)]
    fn form(&mut self, cpu: impl Cpu, position: &Position, moves: &[Move]) {
        compiled_for!(cpu, {
            let logits = Policy::built_in().logits(cpu, position, moves);
            let neutral = logit_of_all(&logits) - NEUTRAL_HALVINGS * DOUBLING;
            for (grains, logit) in self.grains.iter_mut().zip(logits) {
                *grains = (logit - neutral + GRAIN / 2).div_euclid(GRAIN).max(i8::MIN.into()) as i8;
            }
        })
    }
}

/// Each pass comes back to most of the nodes of the last, so their hunches are kept.
#[derive(Clone, Copy, Zeroable)]
pub struct HunchTable([Hunches; SLOTS]);

impl HunchTable {
    #[inline(always)]
    pub fn prefetch(&self, cpu: impl Cpu, position: &Position) {
        cpu.prefetch(&self.0[position.key() as usize % SLOTS]);
    }

    #[inline(always)]
    pub fn get(&mut self, cpu: impl Cpu, position: &Position, quiet_moves: &[Move]) -> Hunches {
        let hunches = &mut self.0[position.key() as usize % SLOTS];
        let check = (position.key() >> 32) as u32;
        if hunches.check != check {
            hunches.check = check;
            hunches.form(cpu, position, quiet_moves);
        }
        *hunches
    }
}

/// The logarithm of the sum of the powers. Both curves are taken as straight between whole powers of
/// two, which is near enough, and the same on every machine.
#[inline(always)]
fn logit_of_all(logits: &[i32; MOST_MOVES]) -> i32 {
    let greatest = logits.iter().copied().fold(i32::MIN, i32::max);
    let mut sum = 0;
    for logit in logits {
        let (drop, unit) = ((greatest - logit) as u32, DOUBLING as u32);
        let mantissa = ((2 * unit - drop % unit) << FRACTION_BITS) / (2 * unit);
        sum += (mantissa >> (drop / unit).min(u32::BITS - 1)) as i32;
    }
    let bits = sum.ilog2() as i32;
    greatest + (bits - FRACTION_BITS - 1) * DOUBLING + ((sum * DOUBLING) >> bits)
}

#[cfg(test)]
mod tests {
    use gerenuk_eval::{policy::NO_LOGIT, simd::Portable};

    use super::*;

    #[test]
    fn the_chances_add_up_to_one() {
        let mut random = fastrand::Rng::with_seed(1);
        for (count, spread) in [(1, 0), (2, 300), (30, 1000), (MOST_MOVES, 0), (MOST_MOVES, 50_000)]
        {
            let mut logits = [NO_LOGIT; MOST_MOVES];
            logits[..count].fill_with(|| random.i32(-spread..=spread));
            let all = logit_of_all(&logits);
            let chance = |logit: &i32| (f64::from(logit - all) / f64::from(DOUBLING)).exp2();
            let total: f64 = logits.iter().map(chance).sum();
            assert!((total - 1.0).abs() < 0.07, "{total} for {count}");
        }
    }

    fn quiet_moves(position: &Position) -> Vec<Move> {
        position.legal_moves().into_iter().filter(|mv| mv.is_quiet()).collect()
    }

    #[test]
    fn kept_hunches_equal_fresh_ones() {
        let mut table = bytemuck::zeroed_box::<HunchTable>();
        for number in (0..960).chain(0..960) {
            let (position, mut fresh) = (Position::chess960(number), Hunches::zeroed());
            fresh.form(Portable, &position, &quiet_moves(&position));
            assert_eq!(
                table.get(Portable, &position, &quiet_moves(&position)).grains,
                fresh.grains
            );
        }
    }

    #[test]
    fn a_fork_is_likely_and_giving_the_queen_away_is_not() {
        let position: Position = "r3k3/pp3ppp/4b3/1N6/8/8/PP3PPP/3Q2K1 w".parse().unwrap();
        let (moves, mut hunches) = (quiet_moves(&position), Hunches::zeroed());
        hunches.form(Portable, &position, &moves);
        let of = |san| {
            hunches
                .get(moves.iter().position(|&mv| mv == position.parse_san(san).unwrap()).unwrap())
        };
        assert!(of("Nc7+") > 2 * DOUBLING, "{}", of("Nc7+"));
        assert!(of("Qg4") < -3 * DOUBLING, "{}", of("Qg4"));
    }
}
