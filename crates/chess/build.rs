//! Finds magic multipliers for bishops and rooks, and writes their attack table.

use std::{env, fs, io, iter, path::Path};

type Directions = [(i32, i32); 4];

const DIAGONAL: Directions = [(1, 1), (1, -1), (-1, 1), (-1, -1)];
const STRAIGHT: Directions = [(1, 0), (-1, 0), (0, 1), (0, -1)];

fn main() -> io::Result<()> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut table = Vec::new();
    let mut source = String::new();
    for (name, directions) in [("BISHOP", DIAGONAL), ("ROOK", STRAIGHT)] {
        source += &format!("static {name}_MAGICS: [Magic; 64] = [\n");
        for square in 0..64 {
            let mask = possible_blockers(square, directions);
            let cases: Vec<_> = subsets(mask)
                .map(|occupied| (occupied, reach(square, directions, occupied)))
                .collect();
            let shift = 64 - mask.count_ones();
            let (factor, attacks) = find_magic(mask, shift, &cases, &mut random);
            let offset = table.len();
            source += &format!(
                "Magic {{ mask: {mask}, factor: {factor}, shift: {shift}, offset: {offset} }},\n"
            );
            table.extend(attacks);
        }
        source += "];\n";
    }
    source += &format!("static SLIDER_ATTACKS: [u64; {}] = {table:?};\n", table.len());
    println!("cargo::rerun-if-changed=build.rs");
    let folder = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&folder).join("sliders.rs"), source)
}

/// The squares from `square` to the edge in one direction, nearest first.
fn ray(square: i32, (right, up): (i32, i32)) -> impl Iterator<Item = u64> {
    (1..)
        .map(move |steps| (square % 8 + steps * right, square / 8 + steps * up))
        .take_while(|(file, rank)| (0..8).contains(file) && (0..8).contains(rank))
        .map(|(file, rank)| 1 << (8 * rank + file))
}

fn reach(square: i32, directions: Directions, occupied: u64) -> u64 {
    let mut attacks = 0;
    for direction in directions {
        for target in ray(square, direction) {
            attacks |= target;
            if target & occupied != 0 {
                break;
            }
        }
    }
    attacks
}

/// A piece on the last square of a ray has nothing behind it to block.
fn possible_blockers(square: i32, directions: Directions) -> u64 {
    let edges: u64 = directions.iter().filter_map(|&way| ray(square, way).last()).sum();
    reach(square, directions, 0) & !edges
}

fn subsets(mask: u64) -> impl Iterator<Item = u64> {
    iter::successors(Some(mask), move |&subset| subset.checked_sub(1).map(|less| less & mask))
}

/// Tries sparse multipliers until one sends no two different attack sets to the same slot.
fn find_magic(
    mask: u64,
    shift: u32,
    cases: &[(u64, u64)],
    random: &mut fastrand::Rng,
) -> (u64, Vec<u64>) {
    let mut slots = vec![0; cases.len()];
    loop {
        let factor = random.u64(..) & random.u64(..) & random.u64(..);
        // A multiplier that moves few of the mask's bits to the top cannot spread the cases.
        if (mask.wrapping_mul(factor) >> 56).count_ones() < 6 {
            continue;
        }
        slots.fill(0);
        let fits = cases.iter().all(|&(occupied, attacks)| {
            let slot = &mut slots[(occupied.wrapping_mul(factor) >> shift) as usize];
            [0, attacks].contains(&std::mem::replace(slot, attacks))
        });
        if fits {
            return (factor, slots);
        }
    }
}
