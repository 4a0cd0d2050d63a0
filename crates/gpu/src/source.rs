//! The kernels' source, which is compiled for one width when it is needed.

use std::path::PathBuf;

use gerenuk_chess::MAX_MOVES;
use gerenuk_eval::{
    Score,
    internals::*,
    lookout::{self, inputs::*},
    nnue::{ONE, Parameters, Shape},
};
use gerenuk_files::InFile;
use gerenuk_learn::{glimpse, internals::*, lookout::gradient};
use tempfile::TempDir;

use crate::{
    device::WARPS_PER_BLOCK,
    error::Result,
    learner::{LOOKOUT_COPIES, MAGNIFICATION, OWN_SHARE},
};

macro_rules! kernel_files {
    ($($name:literal)*) => { [$(($name, include_str!(concat!("../kernels/", $name)))),*] };
}

const FILES: [(&str, &str); 27] = kernel_files!(
    "batch.cuh" "bitboard.cuh" "board.cuh" "contest.cuh" "cuda.cuh" "description.cuh" "emulation.h"
    "endgame.cuh" "exchange.cuh" "game.cu" "geometry.cuh" "lookout.cuh" "lookout_layer.cuh" "moves.cuh"
    "network.cuh" "output_layer.cuh" "picker.cuh" "probes.cu" "record.cuh" "row.cuh" "sample.cuh"
    "search.cuh" "shape.cuh" "step.cuh" "table.cuh" "trainer.cu" "warp.cuh"
);

/// The networks that a program is compiled for.
#[derive(Clone, Copy)]
pub struct Build {
    pub width: usize,
    /// Whether one may have a lookout, whose code takes registers even where it does not run.
    pub plays_lookouts: bool,
}

/// The files of a program, in a temporary folder.
pub struct Source {
    pub folder: TempDir,
    pub main: PathBuf,
}

impl Source {
    /// `checks` is C++ that follows the named file.
    pub fn new(file: &str, build: Build, checks: &str) -> Result<Self> {
        let folder = tempfile::tempdir().in_file(&std::env::temp_dir())?;
        let (settings, main) = (settings(build), format!("#include \"{file}\"\n{checks}"));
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
fn settings(Build { width, plays_lookouts }: Build) -> String {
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
        WIDTH = width, WARPS_PER_BLOCK, MAX_MOVES, ONE,
        MAX_BUCKETS = Shape::MAX_BUCKETS, LOG_ODDS_UNIT = Score::LOG_ODDS_UNIT,
        MATE = Score::mate_in(0).value(), MAX_ESTIMATE = Score::estimate(i32::MAX).value(),
        APPROACH_BONUS, DEAD_LEAD_DIVISOR, EDGE_BONUS, RIGHT_CORNER_BONUS, HARD_LIMIT_FACTOR,
        MAX_GAME_PLIES, RESIGN_SCORE, RESIGN_PLIES, DRAW_SCORE, DRAW_PLIES, FIRST_DRAW_PLY,
        MAX_START_SCORE, MAX_OUTPUT_WEIGHT = Parameters::MAX_OUTPUT_WEIGHT,
        GLIMPSE_PLIES = glimpse::ROOT_PLIES, GLIMPSE_DECIDED_SCORE = glimpse::DECIDED_SCORE,
        GLIMPSE_NEAR = glimpse::NEAR, LOOKOUT_COPIES, LOOKOUT_ROWS = ROWS,
        LOOKOUT_WIDTH = lookout::WIDTH, LOOKOUT_OUTPUT_SCALE = lookout::OUTPUT_SCALE,
        FEWEST_MEN = lookout::FEWEST_MEN, EMPHASIS_SIXTEENTHS = lookout::EMPHASIS_SIXTEENTHS,
        OUTPUT_ROW, BIAS_ROW, SCORES, SCORE_STEP, SCORE_STEPS, LEADS, GREATEST_LEAD, SIDES,
        ROWS_PER_SIDE
    );
    let reals = constants!("float":
        LEAST_CHANGE, LEVEL_CHANGE, MOMENTUM, VARIANCE_MOMENTUM, EPSILON, WEIGHT_DECAY, MAX_WEIGHT,
        MAGNIFICATION, OUTLIER_ERROR, SHARED_SLOPE, OWN_SHARE, MAX_LOOKOUT_WEIGHT = gradient::MAX_WEIGHT
    );
    integers + &reals + &constants!("bool": PLAYS_LOOKOUTS = plays_lookouts) + &lookout_inputs()
}

/// A type for each kind, which `kernels/description.cuh` asks for rows.
fn lookout_inputs() -> String {
    let declare = |((name, cases), first): ((_, &&[usize]), _)| {
        let cases: String = cases.iter().map(|cases| format!(", {cases}")).collect();
        format!("using {name} = InputKind<{first}{cases}>;\n")
    };
    let kinds: String = NAMES.iter().zip(CASES).zip(OFFSETS).map(declare).collect();
    format!("namespace input {{\n{kinds}}}\n")
}

/// C++ which asserts that the structs of the same names are as large as these.
macro_rules! same_sizes {
    ($($name:ident),*) => {
        [$(format!("static_assert(sizeof({}) == {});\n", stringify!($name), size_of::<$name>())),*]
            .concat()
    };
}
pub(crate) use same_sizes;
