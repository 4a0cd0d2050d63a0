//! The kernels against the Rust code. They run in emulation, or with `GERENUK_TEST_DEVICE=cuda`
//! on a GPU.

mod compiler;
mod games;
mod history;
mod probes;
mod training;

use gerenuk_chess::Position;
use gerenuk_eval::{
    internals::NetworkFile,
    lookout::{self, Lookout},
    nnue::{Parameters, Shape},
};
use gerenuk_learn::{
    Recipe,
    internals::{finished_network, first_values, opening, unusual},
};

use crate::Device;

fn is_on_a_gpu() -> bool {
    std::env::var("GERENUK_TEST_DEVICE").is_ok_and(|name| name == "cuda")
}

fn device() -> Device {
    if is_on_a_gpu() { Device::cuda().unwrap() } else { Device::emulated() }
}

/// Positions from all stages of random games.
fn random_positions(count: usize, seed: u64) -> Vec<Position> {
    let random = &mut fastrand::Rng::with_seed(seed);
    let position = |_| {
        let mut position = unusual(random).unwrap_or_else(|| opening(random));
        for _ in 0..random.u32(..16).pow(2) {
            let Some(&mv) = random.choice(position.legal_moves().as_slice()) else { break };
            position = position.after(mv);
        }
        position
    };
    (0..count).map(position).collect()
}

fn recipe(shape: &Shape) -> Recipe {
    Recipe { shape: shape.clone(), epochs: 1, rate: 0.01, seed: 1 }
}

/// With every bucket unlike the others, and some neurons clipped at either end.
fn random_values(shape: &Shape) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(2);
    let values = first_values(&recipe(shape), None).unwrap();
    values.into_iter().map(|value| value + 0.3 * (random.f32() - 0.5)).collect()
}

fn random_network(shape: &Shape) -> Parameters {
    finished_network(shape, &random_values(shape), &[])
}

/// Any wrong row would change its corrections.
fn with_random_lookout(parameters: Parameters) -> NetworkFile {
    let mut random = fastrand::Rng::with_seed(4);
    let weight = |index| match index / lookout::WIDTH {
        lookout::OUTPUT_ROW => random.i16(-100..=100),
        lookout::BIAS_ROW => 100,
        _ => random.i16(-20..=20),
    };
    let weights = (0..lookout::ROWS * lookout::WIDTH).map(weight);
    NetworkFile { parameters, lookout: Some(Lookout::from_weights(weights)) }
}

/// One for each size of load, and for each kind of input.
fn shapes() -> [Shape; 3] {
    [
        Shape::plain(64),
        Shape { output_buckets: 3, ..Shape::mirrored(128, 16).unwrap() },
        Shape { output_buckets: 8, ..Shape::mirrored(512, 4).unwrap() },
    ]
}
