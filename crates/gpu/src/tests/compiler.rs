//! The kernels as NVIDIA's compiler sees them.

use crate::{
    device::nvrtc,
    hall::GameKernel,
    learner::Learner,
    source::{Build, Source},
};

/// A few registers may spill. More means that a struct has fallen out of them, which is very slow.
const MAX_STACK_BYTES: u32 = 128;

#[test]
#[ignore = "needs NVRTC, though no GPU"]
fn nvrtc_compiles_every_kernel_with_no_warning_and_little_stack() {
    let compile = |source: Source, architecture| {
        let compiled = nvrtc::compile(&source, architecture).unwrap();
        assert!(compiled.binary.starts_with(b"\x7fELF"));
        assert!(!compiled.log.contains("warning"), "{}", compiled.log);
        compiled.log
    };
    compile(Source::new("probes.cu", Build { width: 64, plays_lookouts: true }, "").unwrap(), 80);
    for (architecture, width) in [(80, 192), (90, 512), (120, 512)] {
        let games = |plays_lookouts| GameKernel::source(Build { width, plays_lookouts });
        for source in [games(false), games(true), Learner::source(width)] {
            let log = compile(source.unwrap(), architecture);
            let stack = |line: &str| {
                line.split_once(" bytes stack frame")?.0.rsplit(' ').next()?.parse().ok()
            };
            let most: u32 = log.lines().filter_map(stack).max().unwrap();
            assert!(most <= MAX_STACK_BYTES, "{log}");
        }
    }
}
