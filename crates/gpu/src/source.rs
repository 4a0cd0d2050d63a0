//! The kernels' source, which is compiled for one width when it is needed.

use std::path::PathBuf;

use gerenuk_chess::MAX_MOVES;
use gerenuk_eval::{
    Score,
    internals::*,
    nnue::{ONE, Shape},
};
use gerenuk_files::InFile;
use gerenuk_learn::internals::*;
use tempfile::TempDir;

use crate::{
    device::{PLAYING_WARPS, WARPS_PER_BLOCK},
    error::Result,
    learner::MAGNIFICATION,
};

macro_rules! kernel_files {
    ($($name:literal)*) => { [$(($name, include_str!(concat!("../kernels/", $name)))),*] };
}

const FILES: [(&str, &str); 19] = kernel_files!(
    "bitboard.cuh" "board.cuh" "cuda.cuh" "emulation.h" "endgame.cuh" "exchange.cuh" "game.cu"
    "moves.cuh" "network.cuh" "picker.cuh" "probes.cu" "record.cuh" "row.cuh" "sample.cuh"
    "search.cuh" "shape.cuh" "table.cuh" "trainer.cu" "warp.cuh"
);

/// The files of a program, in a temporary folder.
pub struct Source {
    pub folder: TempDir,
    pub main: PathBuf,
}

impl Source {
    /// `checks` is C++ that follows the named file.
    pub fn new(file: &str, width: usize, checks: &str) -> Result<Self> {
        let folder = tempfile::tempdir().in_file(&std::env::temp_dir())?;
        let (settings, main) = (settings(width), format!("#include \"{file}\"\n{checks}"));
        for (name, text) in
            [("settings.h", &*settings), ("main.cu", &*main)].into_iter().chain(FILES)
        {
            let path = folder.path().join(name);
            std::fs::write(&path, text).in_file(&path)?;
        }
        Ok(Self { main: folder.path().join("main.cu"), folder })
    }
}

/// The constants that both languages use, so that each is written once.
fn settings(width: usize) -> String {
    macro_rules! constants {
        ($kind:literal: $($name:ident $(= $value:expr)?),*) => {
            [$(format!(
                "constexpr {} {} = {:?};\n", $kind, stringify!($name), constants!($name $($value)?)
            )),*].concat()
        };
        ($name:ident) => { $name };
        ($name:ident $value:expr) => { $value };
    }
    let integers = constants!("int":
        WIDTH = width, WARPS_PER_BLOCK, PLAYING_WARPS, MAX_MOVES, ONE,
        MAX_BUCKETS = Shape::MAX_BUCKETS, LOG_ODDS_UNIT = Score::LOG_ODDS_UNIT,
        MATE = Score::mate_in(0).value(), MAX_ESTIMATE = Score::estimate(i32::MAX).value(),
        APPROACH_BONUS, DEAD_LEAD_DIVISOR, EDGE_BONUS, RIGHT_CORNER_BONUS, HARD_LIMIT_FACTOR,
        MAX_GAME_PLIES, RESIGN_SCORE, RESIGN_PLIES, DRAW_SCORE, DRAW_PLIES, FIRST_DRAW_PLY
    );
    let reals = constants!("float":
        LAMBDA, LEAST_CHANGE, LEVEL_CHANGE, MOMENTUM, VARIANCE_MOMENTUM, EPSILON, WEIGHT_DECAY, MAX_WEIGHT,
        MAGNIFICATION, OUTLIER_ERROR, SHARED_SLOPE
    );
    integers + &reals
}

/// C++ which asserts that the structs of the same names are as large as these.
macro_rules! same_sizes {
    ($($name:ident),*) => {
        [$(format!("static_assert(sizeof({}) == {});\n", stringify!($name), size_of::<$name>())),*]
            .concat()
    };
}
pub(crate) use same_sizes;
