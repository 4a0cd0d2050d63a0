//! The search for a plan that compresses well.

use std::time::{Duration, Instant};

use fastrand::Rng;

use crate::{
    gzip,
    plan::{LETTERS, Plan},
    symbols::Program,
};

/// At first, a plan that is this many bytes worse is taken one time in e.
const FIRST_TEMPERATURE: f64 = 0.9;

/// Anneals with a quick compressor, and then climbs with the slow one that makes the file.
pub fn improve(program: &Program, plan: Plan, time: Duration, seed: u64) -> Plan {
    let mut random = Rng::with_seed(seed);
    let quick = |text: &str| miniz_oxide::deflate::compress_to_vec(text.as_bytes(), 9).len();
    let plan = anneal(program, plan, &quick, FIRST_TEMPERATURE, time * 2 / 3, &mut random);
    anneal(program, plan, &|text| gzip(text, 2).len(), 0.0, time / 3, &mut random)
}

fn anneal(
    program: &Program,
    mut plan: Plan,
    size_of: &dyn Fn(&str) -> usize,
    temperature: f64,
    time: Duration,
    random: &mut Rng,
) -> Plan {
    let (begun, mut size) = (Instant::now(), size_of(&program.text(&plan)));
    while let Some(left) = time.checked_sub(begun.elapsed()) {
        let other = neighbour(program, plan.clone(), random);
        let other_size = size_of(&program.text(&other));
        let tolerance = -temperature * left.div_duration_f64(time) * (1.0 - random.f64()).ln();
        if other_size as f64 <= size as f64 + tolerance {
            (plan, size) = (other, other_size);
        }
    }
    plan
}

fn neighbour(program: &Program, mut plan: Plan, random: &mut Rng) -> Plan {
    if random.u8(..12) == 0 {
        let item = plan.order.remove(random.usize(..plan.order.len()));
        plan.order.insert(random.usize(..=plan.order.len()), item);
        return plan;
    }
    let symbol = random.usize(..plan.letters.len());
    let (old, new) = match random.u8(..4) {
        0 => (plan.letters[symbol], char::from(LETTERS.as_bytes()[random.usize(..LETTERS.len())])),
        _ => (plan.letters[symbol], plan.letters[random.usize(..plan.letters.len())]),
    };
    // The two letters change places along the chain of rivals, so the plan stays valid.
    let (mut chain, mut waiting) = (vec![symbol], vec![symbol]);
    while let Some(symbol) = waiting.pop() {
        for &rival in &program.rivals[symbol] {
            if [old, new].contains(&plan.letters[rival]) && !chain.contains(&rival) {
                chain.push(rival);
                waiting.push(rival);
            }
        }
    }
    for symbol in chain {
        plan.letters[symbol] = if plan.letters[symbol] == old { new } else { old };
    }
    plan
}
