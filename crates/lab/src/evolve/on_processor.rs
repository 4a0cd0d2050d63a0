//! Generations of a fixed number of games, which are kept as shards.

use std::path::Path;

use anyhow::Result;
use cpu_time::ProcessTime;
use gerenuk_eval::{internals::NetworkFile, lookout::Lookout};
use gerenuk_files::{Draft, InFile};
use gerenuk_learn::{SelfPlay, lookout::Lesson};

use super::{
    Arguments,
    run::{Effort, Generation, Run},
};
use crate::{
    cluster::Dispatcher,
    course::{Course, Losses},
    duel, lookout, models, selfplay,
};

const NODES: u64 = 100;
const TEST_PAIRS: u64 = 300;
const TEST_NODES: u64 = 1000;
const MAX_SHARD_GAMES: u64 = 2000;
/// A network from random weights needs this many times the epochs of one that carries on.
const FRESH_EPOCHS_FACTOR: u32 = 3;

pub fn evolve(flags: &Arguments, cluster: Option<&Dispatcher>) -> Result<()> {
    let mut run = Run::open(&flags.out, flags.from.as_deref().unwrap_or(Path::new("classical")))?;
    let core_seconds = || {
        ProcessTime::now().as_duration().as_secs_f64()
            + cluster.map_or(0.0, Dispatcher::core_seconds)
    };
    while run.current() <= flags.generations {
        let before = core_seconds();
        let generation = play_train_and_test(flags, &run, cluster)?;
        run.finish(generation, Effort { seconds: core_seconds() - before, is_on_gpu: false })?;
    }
    run.name_the_best();
    Ok(())
}

fn play_train_and_test(
    flags: &Arguments,
    run: &Run,
    cluster: Option<&Dispatcher>,
) -> Result<Generation> {
    let (number, teacher) = (run.current(), run.teacher());
    let (seed, nodes) = (flags.seed_of(number), flags.nodes.unwrap_or(NODES));
    let shards = flags.games.div_ceil(MAX_SHARD_GAMES);
    let games = flags.games.div_ceil(shards);
    let batch = SelfPlay { model: models::load(&teacher)?, seed, shards, games, nodes };
    selfplay::play(&batch, &teacher, &run.folder_of(number), cluster, flags.device.device)?;
    if !run.candidate(number).exists() {
        // Without a lookout of its own, it could not beat a teacher that has one.
        train_candidate(flags, run, models::lookout_of(&teacher)?)?;
    }
    let pairs = duel::on_processor(
        [&run.candidate(number), &teacher],
        flags.test_pairs.unwrap_or(TEST_PAIRS),
        flags.test_nodes.unwrap_or(TEST_NODES),
        seed,
        cluster,
    )?;
    let promoted = duel::elo(&pairs).estimate > 0.0;
    Ok(Generation { games: shards * games, nodes, pairs: pairs.0, promoted })
}

/// Carries on from the last candidate, promoted or not, if it fits the shape that is asked for.
fn train_candidate(flags: &Arguments, run: &Run, lookout: Option<Lookout>) -> Result<()> {
    let number = run.current();
    let previous = Some(run.candidate(number - 1)).filter(|path| path.exists());
    let previous = Some(previous.unwrap_or(run.teacher())).filter(|name| models::is_network(name));
    let previous =
        previous.as_deref().map(models::load_file).transpose()?.map(|file| file.parameters);
    let mut recipe = flags.recipe.recipe(previous.as_ref(), flags.seed_of(number));
    let start = previous.filter(|previous| recipe.can_start_from(previous));
    if start.is_none() {
        recipe.epochs = recipe.epochs.saturating_mul(FRESH_EPOCHS_FACTOR);
    }
    let oldest = number.saturating_sub(flags.window.into()) + 1;
    // A generation on a GPU leaves no games.
    let folders = (oldest..=number).map(|generation| run.folder_of(generation));
    let has_games = |folder: &_| gerenuk_learn::find_shards(std::slice::from_ref(folder)).is_ok();
    let folders: Vec<_> = folders.filter(has_games).collect();
    let (data, candidate) = (|| models::load_data(&folders, flags.lambda), run.candidate(number));
    let course = Course { recipe, start, tutor_epochs: flags.tutor_epochs, lookout: None };
    if lookout.is_none() {
        return course.run(data()?, None, &candidate);
    }
    let plain = candidate.with_file_name("plain.nnue");
    if !plain.exists() {
        course.run(data()?, None, &plain)?;
        let losses = Losses::path(&candidate);
        std::fs::rename(Losses::path(&plain), &losses).in_file(&losses)?;
    }
    let file = NetworkFile { lookout, ..models::load_file(&plain)? };
    let (draft, seed) = (Draft::new(&candidate)?, flags.seed_of(number));
    // The teacher's lookout was fitted to the errors of another network, so none of it is inherited.
    lookout::teach(Lesson::new(file, &data()?, &[], 0.0)?, lookout::EPOCHS, seed, draft)
}
