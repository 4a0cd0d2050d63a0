//! Emulated warps. Each lane is a coroutine, which runs until it needs the others.
#![expect(unsafe_code, reason = "C++ calls back into it")]

use corosensei::{Coroutine, Yielder};
use half::f16;

pub type Kernel = unsafe extern "C" fn(job: *const u8, lane: &Lane);

/// This and [`Lane`] have twins in `kernels/emulation.h`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u32)]
#[expect(dead_code, reason = "the kernels make most of them")]
enum Operation {
    Sync,
    Or,
    Xor,
    Sum,
    Max,
    Shuffle,
    Exit,
}

#[repr(C)]
pub struct Lane<'a> {
    lane: u32,
    warp: u32,
    warps: u32,
    coroutine: &'a Yielder<u32, Call>,
    meet: extern "C" fn(&Yielder<u32, Call>, Operation, u32, u32) -> u32,
    to_half: extern "C" fn(f32) -> u16,
    from_half: extern "C" fn(u16) -> f32,
}

#[derive(Clone, Copy)]
struct Call {
    operation: Operation,
    value: u32,
    source: u32,
}

const EXIT: Call = Call { operation: Operation::Exit, value: 0, source: 0 };

extern "C" fn meet(
    coroutine: &Yielder<u32, Call>,
    operation: Operation,
    value: u32,
    source: u32,
) -> u32 {
    coroutine.suspend(Call { operation, value, source })
}

extern "C" fn to_half(value: f32) -> u16 {
    f16::from_f32(value).to_bits()
}

extern "C" fn from_half(bits: u16) -> f32 {
    f16::from_bits(bits).to_f32()
}

/// Runs the warps one after another.
pub fn run(kernel: Kernel, warps: u32, job: &[u8]) -> Result<(), String> {
    let job = job.as_ptr();
    let start = |lane| {
        Coroutine::new(move |coroutine: &Yielder<u32, Call>, _| {
            for warp in 0..warps {
                // SAFETY: the job is the struct that the kernel takes, and outlives the lanes.
                unsafe {
                    kernel(job, &Lane { lane, warp, warps, coroutine, meet, to_half, from_half })
                };
                coroutine.suspend(EXIT);
            }
        })
    };
    let mut lanes: Vec<_> = (0..32).map(start).collect();
    let (mut calls, mut answers) = ([EXIT; 32], [0; 32]);
    // The order turns round each time, so that a race between lanes tends to show.
    for reversal in [0, 31].into_iter().cycle() {
        let mut is_done = false;
        for lane in (0..32).map(|lane| lane ^ reversal) {
            match lanes[lane].resume(answers[lane]).as_yield() {
                Some(call) => calls[lane] = call,
                None => is_done = true,
            }
        }
        if is_done {
            break;
        }
        if let Some(lane) = calls.iter().position(|call| call.operation != calls[0].operation) {
            // Dropping a coroutine would unwind through C++.
            std::mem::forget(lanes);
            let (first, other) = (calls[0].operation, calls[lane].operation);
            return Err(format!("lane 0 is at {first:?} while lane {lane} is at {other:?}"));
        }
        answers = answer(&calls);
    }
    Ok(())
}

fn answer(calls: &[Call; 32]) -> [u32; 32] {
    let reduce =
        |combine: fn(u32, u32) -> u32| [calls.iter().map(|call| call.value).fold(0, combine); 32];
    match calls[0].operation {
        Operation::Sync | Operation::Exit => [0; 32],
        Operation::Or => reduce(|a, b| a | b),
        Operation::Xor => reduce(|a, b| a ^ b),
        Operation::Sum => reduce(u32::wrapping_add),
        Operation::Max => reduce(u32::max),
        Operation::Shuffle => calls.map(|call| calls[call.source as usize % 32].value),
    }
}
