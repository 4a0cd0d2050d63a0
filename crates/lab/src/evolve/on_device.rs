//! Generations against the clock, whose games are not kept.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use anyhow::Result;
use gerenuk_arena::Pairs;
use gerenuk_files::InFile;
use gerenuk_gpu::{Device, Evolution, Plan, Refinements};
use indicatif::HumanCount;

use super::{
    Arguments,
    run::{Effort, Generation, Run},
};
use crate::{models, progress};

const NODES: u64 = 500;
const TEST_PAIRS: u64 = 1500;
const TEST_NODES: u64 = 200;
const POSITIONS_FILE: &str = "latest.positions";

pub fn evolve(flags: &Arguments, device: &Device, time: Duration) -> Result<()> {
    let mut run = Run::open(&flags.out, flags.from.as_deref().unwrap_or(Path::new("material")))?;
    let teacher = Some(run.teacher()).filter(|name| name != "material");
    let start = teacher.as_deref().map(models::load_for_device).transpose()?;
    let mut refinements = Refinements::default();
    refinements.lookout = start.as_ref().and_then(|file| file.lookout.clone());
    refinements.adds_lookout = flags.lookout;
    refinements.lambda = flags.lambda;
    refinements.training_share = flags.training_share.map_or(refinements.training_share, f64::from);
    let start = start.map(|file| file.parameters);
    let plan = Plan {
        recipe: flags.recipe.recipe(start.as_ref(), flags.seed_of(run.current())),
        start,
        time,
        nodes: flags.nodes.unwrap_or(NODES),
        test_pairs: flags.test_pairs.unwrap_or(TEST_PAIRS),
        test_nodes: flags.test_nodes.unwrap_or(TEST_NODES),
    };
    let (begun, bar) = (Instant::now(), progress::bar("Evolving", "seconds", time.as_secs()));
    let mut evolution = Evolution::refined(device, plan, refinements)?;
    let positions_file = flags.out.join(POSITIONS_FILE);
    if positions_file.exists() {
        evolution.load_positions(&positions_file)?;
    }
    let (mut positions, mut last_end) = (0, begun);
    while let Some(next) =
        evolution.next_generation(&|| bar.set_position(begun.elapsed().as_secs()))?
    {
        let folder = run.folder_of(run.current());
        std::fs::create_dir_all(&folder).in_file(&folder)?;
        gerenuk_files::write(&run.candidate(run.current()), next.candidate)?;
        let Pairs(pairs) = next.half_points.into_iter().collect();
        let promoted = next.promoted.is_some();
        let seconds = std::mem::replace(&mut last_end, Instant::now()).elapsed().as_secs_f64();
        let effort = Effort { seconds, is_on_gpu: true };
        bar.suspend(|| {
            run.finish(Generation { games: next.games, nodes: next.nodes, pairs, promoted }, effort)
        })?;
        positions = next.positions;
        bar.set_message(format!("with {} positions", HumanCount(positions)));
    }
    bar.finish_and_clear();
    progress::say_speed(positions, "positions", begun.elapsed());
    run.name_the_best();
    if flags.keep_positions {
        evolution.save_positions(&positions_file)?;
    }
    Ok(())
}
