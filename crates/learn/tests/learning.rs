//! From games to evaluations, at a very small scale.

use std::{fs, path::Path, sync::Arc};

use gerenuk_eval::{Model, classical::Weights, nnue::Shape};
use gerenuk_learn::{
    Dataset, Recipe, SelfPlay, Shard, Trainer, duel, find_shards,
    internals::{first_values, gradient_of},
    tune,
};

fn material() -> Model {
    Model::Classical(Arc::new(Weights::material_only()))
}

fn batch(games: u64) -> SelfPlay {
    SelfPlay { model: Model::classical(), seed: 5, shards: 2, games, nodes: 20 }
}

fn data(games: u64) -> Dataset {
    let folder = tempfile::tempdir().unwrap();
    batch(games).run(folder.path(), &drop).unwrap();
    Dataset::load(&find_shards(&[folder.path().into()]).unwrap(), &|| ()).unwrap()
}

#[test]
fn a_run_that_is_killed_anywhere_resumes_to_the_same_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("5-00001.shard");
    batch(4).run(folder.path(), &drop).unwrap();
    let whole = fs::read(&path).unwrap();
    for length in [50, 53, whole.len() / 2, whole.len() - 1, whole.len()] {
        fs::remove_file(&path).unwrap();
        fs::write(path.with_extension("partial"), &whole[..length]).unwrap();
        batch(4).run(folder.path(), &drop).unwrap();
        assert!(fs::read(&path).unwrap() == whole, "cut at {length}");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);

    let other = SelfPlay { model: material(), ..batch(4) };
    assert!(
        other.run(folder.path(), &drop).unwrap_err().to_string().contains("another seed or folder")
    );
    assert!(fs::read(&path).unwrap() == whole);
}

#[test]
fn a_damaged_shard_keeps_its_whole_games_and_says_where_it_ends() {
    let folder = tempfile::tempdir().unwrap();
    batch(3).run(folder.path(), &drop).unwrap();
    let path = folder.path().join("5-00000.shard");
    let (sound, mut bytes) = (Shard::read(&path).unwrap(), fs::read(&path).unwrap());
    assert!(sound.damage.is_none() && sound.records.len() == 3);
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(&path, &bytes).unwrap();
    let damaged = Shard::read(&path).unwrap();
    assert_eq!(damaged.records, sound.records[..2]);
    assert!(damaged.damage.unwrap().to_string().contains("game 3, at byte"));
}

#[test]
fn a_shard_of_format_1_opens_whole() {
    let shard =
        Shard::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/format-1.shard")).unwrap();
    assert!(shard.damage.is_none());
    let games: Vec<_> = shard
        .records
        .iter()
        .map(|record| (record.scores.len(), record.outcome.to_string()))
        .collect();
    assert_eq!(games, [(153, "1/2-1/2".into()), (206, "1-0".into())]);
}

#[test]
fn weights_tuned_on_a_few_games_beat_material_alone() {
    let mut losses = Vec::new();
    let weights = tune(&Weights::material_only(), &data(200), 12, &mut |epoch| {
        losses.push(epoch.validation_loss)
    });
    assert!(losses[11] < losses[0], "{losses:?}");
    let half_points = duel([&Model::Classical(Arc::new(weights)), &material()], 20, 100, 1, &|| ());
    assert!(half_points.iter().sum::<u8>() > 55, "{half_points:?}");
}

#[test]
fn training_lowers_the_loss_and_resumes_exactly() {
    let data = data(30);
    let recipe = Recipe {
        shape: Shape { mirrored: true, ..Shape::plain(64) },
        epochs: 30,
        rate: 0.02,
        seed: 1,
    };
    let mut whole = Trainer::new(recipe.clone(), &data, None).unwrap();
    let first = whole.run_epoch(&drop).unwrap();
    let checkpoint = whole.checkpoint();
    let last = std::iter::from_fn(|| whole.run_epoch(&drop)).last().unwrap();
    assert!(
        last.number == 30 && last.training_loss < 0.7 * first.training_loss,
        "{first:?} {last:?}"
    );

    let mut resumed = Trainer::new(recipe.clone(), &data, None).unwrap();
    assert!(resumed.resume(&checkpoint[..checkpoint.len() - 1]).is_err());
    resumed.resume(&checkpoint).unwrap();
    while resumed.run_epoch(&drop).is_some() {}
    assert!(resumed.network() == whole.network());
    assert!(
        Trainer::new(Recipe { seed: 2, ..recipe }, &data, None)
            .unwrap()
            .resume(&checkpoint)
            .is_err()
    );
}

#[test]
fn the_network_that_is_written_has_the_last_validation_loss() {
    let (data, shape) = (data(10), Shape::plain(64));
    let recipe = Recipe { shape: shape.clone(), epochs: 10, rate: 0.02, seed: 1 };
    let mut trainer = Trainer::new(recipe.clone(), &data, None).unwrap();
    let last = std::iter::from_fn(|| trainer.run_epoch(&drop)).last().unwrap();
    let written = first_values(&recipe, Some(&trainer.network())).unwrap();
    let ratio = gradient_of(&shape, &written, &data.validation).0 / last.validation_loss;
    // Only the output bias is rounded afterwards, and very finely.
    assert!((ratio - 1.0).abs() < 5e-5, "{ratio}");
}

#[test]
fn another_lambda_gives_other_targets_and_refuses_the_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    batch(4).run(folder.path(), &drop).unwrap();
    let shards = find_shards(&[folder.path().into()]).unwrap();
    let usual = Dataset::load(&shards, &|| ()).unwrap();
    let recipe = Recipe { shape: Shape::plain(64), epochs: 1, rate: 0.02, seed: 1 };
    let checkpoint = Trainer::new(recipe.clone(), &usual, None).unwrap().checkpoint();
    for (lambda, is_usual) in [(0.85, true), (0.6, false), (0.0, false)] {
        let data = Dataset::load_with_lambda(&shards, lambda, &|| ()).unwrap();
        assert_eq!(data.training == usual.training, is_usual);
        let mut trainer = Trainer::new(recipe.clone(), &data, None).unwrap();
        assert_eq!(trainer.resume(&checkpoint).is_ok(), is_usual);
    }
}

#[test]
fn a_tutor_learns_more_than_the_same_network_without_its_facts() {
    let mut data = data(40);
    // Which men stand where says little of this to a network that has hardly been trained.
    for sample in &mut data.training {
        sample.target = if sample.position().legal_moves().len() > 25 { 0.9 } else { 0.1 };
    }
    // As a tutor is trained.
    let recipe = Recipe { shape: Shape::mirrored(64, 2).unwrap(), epochs: 60, rate: 3e-4, seed: 0 };
    let start = Trainer::new(recipe.clone(), &data, None).unwrap().network();
    let mut control = Trainer::new(recipe.clone(), &data, Some(&start)).unwrap();
    while control.run_epoch(&drop).is_some() {}
    let control = control.network();

    let (samples, held_out) = (data.training.clone(), data.validation.clone());
    let [without, with] = [(&control, 0), (&start, recipe.epochs)].map(|(network, epochs)| {
        data.training.clone_from(&samples);
        data.tutor(network, epochs, &drop).unwrap();
        let pairs = samples.iter().zip(&data.training);
        pairs.map(|(old, new)| (old.target - new.target).abs()).sum::<f32>()
    });
    assert!(0.0 < with && with < 0.8 * without, "{with}, {without}");
    assert!(data.validation == held_out);
}

#[test]
fn a_checkpoint_knows_its_tutor_even_before_that_is_trained() {
    let recipe = Recipe { shape: Shape::plain(64), epochs: 1, rate: 0.001, seed: 1 };
    let trainer = |data| Trainer::new(recipe.clone(), data, None).unwrap();
    let (plain, mut tutored) = (data(4), data(4));
    tutored.tutor(&trainer(&plain).network(), 2, &drop).unwrap();
    let checkpoint = trainer(&tutored).checkpoint();
    assert!(trainer(&tutored).resume(&checkpoint).is_ok());
    assert!(trainer(&plain).resume(&checkpoint).is_err());
    for epochs in 1..=3 {
        assert_eq!(recipe.check_checkpoint(&checkpoint, &plain, epochs).is_ok(), epochs == 2);
    }
    let cut_short = recipe.check_checkpoint(&checkpoint[..checkpoint.len() - 1], &plain, 2);
    assert_eq!(cut_short, Err("the checkpoint is damaged"));
    let mut lacks_a_number = checkpoint[..checkpoint.len() - 8].to_vec();
    lacks_a_number.extend(crc32fast::hash(&lacks_a_number).to_le_bytes());
    let refusal = recipe.check_checkpoint(&lacks_a_number, &plain, 2).unwrap_err();
    assert!(refusal.contains("another recipe"), "{refusal}");
}

#[test]
fn a_shard_that_is_filled_after_it_was_found_is_still_read() {
    let folder = tempfile::tempdir().unwrap();
    batch(4).run(folder.path(), &|_| ()).unwrap();
    let whole = find_shards(&[folder.path().into()]).unwrap();
    let found: Vec<_> = whole.iter().map(|path| path.with_extension("partial")).collect();
    let positions = |shards| Dataset::load(shards, &|| ()).unwrap().positions();
    assert_eq!(positions(&found), positions(&whole));
}
