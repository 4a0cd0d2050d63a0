//! The trainer, and whole runs.

use std::{sync::Arc, time::Duration};

use gerenuk_eval::{Model, Score, nnue::Network};
use gerenuk_learn::{
    Dataset, SelfPlay, Trainer, find_shards,
    internals::{Adam, MAX_WEIGHT, Sample, WEIGHT_DECAY, gradient_of, robust, share_slopes},
    lookout::{
        example::Example,
        gradient::{Weights, weights_of},
    },
};

use super::*;
use crate::{
    Error, Evolution, Plan, Refinements, Training,
    learner::{Learner, OWN_SHARE, Walk},
    ring::Samples,
};

/// Within that share of the whole's length, and of its largest part.
fn assert_close(slopes: &[f32], expected: &[f32], share: f32) {
    let steepest = expected.iter().fold(0f32, |most, slope| most.max(slope.abs()));
    let errors: Vec<_> = slopes.iter().zip(expected).map(|(a, b)| a - b).collect();
    let length = |vector: &[f32]| vector.iter().map(|x| x * x).sum::<f32>().sqrt();
    assert!(errors.iter().all(|error| error.abs() < share * steepest));
    assert!(length(&errors) < share * length(expected));
}

#[test]
fn a_step_equals_one_on_the_processor() {
    const RATE: f32 = 0.01;
    let (device, mut random) = (device(), fastrand::Rng::with_seed(3));
    let samples: Vec<_> = random_positions(150, 3)
        .iter()
        .map(|position| Sample::new(position, random.f32()))
        .collect();
    let on_device = Samples::copy_of(&device, &samples).unwrap();
    for shape in shapes() {
        let mut adam = Adam::new(random_values(&shape));
        let learner = Learner::new(&device, &shape).unwrap();
        learner.load(&adam).unwrap();
        let walk = Walk { samples: &on_device, window: 10..150, stride: 33 };
        learner.step(&walk, 140..280, Some(RATE)).unwrap();

        let (loss, mut expected) = gradient_of(&shape, &adam.values, &samples[10..]);
        share_slopes(&shape, &mut expected);
        assert!((learner.take_loss().unwrap() / 140.0 / loss - 1.0).abs() < 1e-4);
        let slopes = learner.slopes.read(0, learner.length()).unwrap();
        assert_close(&slopes, &expected, 1e-3);

        adam.step(&slopes, RATE, WEIGHT_DECAY, MAX_WEIGHT);
        let values = learner.save().unwrap().values;
        assert!(values.iter().zip(&adam.values).all(|(a, b)| (a - b).abs() < 1e-5));
    }
}

#[test]
fn a_lookouts_slopes_equal_those_on_the_processor() {
    let (device, mut random) = (device(), fastrand::Rng::with_seed(3));
    let file = with_random_lookout(random_network(&Shape::mirrored(64, 2).unwrap()));
    let engine = Network::from_file(&file).unwrap();
    // Near the scores, where both trainers have the squared error.
    let sample = |position: &Position| {
        let points = engine.evaluate(position).expected_points();
        Sample::new(position, points + 0.05 * (random.f32() - 0.3))
    };
    let samples: Vec<_> = random_positions(200, 5).iter().map(sample).collect();
    let plain = Arc::new(Network::new(&file.parameters).unwrap());
    let mut examples = Example::all_of(&plain, &samples, false);
    // A score that is half-way between two rows could be rounded to either.
    examples.retain(|example| !(48..=51).contains(&example.score.rem_euclid(100)));
    examples.iter_mut().step_by(3).for_each(|example| example.is_glimpse = true);
    let mut on_device = Samples::empty(&device, 1 << 20).unwrap();
    for example in &examples {
        let mut bytes = example.sample.to_bytes();
        bytes[31] = example.is_glimpse.into();
        on_device.add(&[bytes]).unwrap();
    }

    let (shape, count) = (&file.parameters.shape, on_device.made);
    let mut weights = weights_of(file.lookout.as_ref().unwrap());
    let mut learner = Learner::new(&device, shape).unwrap();
    learner
        .load(&Adam::new(first_values(&recipe(shape), Some(&file.parameters)).unwrap()))
        .unwrap();
    learner.add_lookout(&weights).unwrap();
    assert!(learner.network(&[]).unwrap().lookout == file.lookout);
    let walk = Walk { samples: &on_device, window: 0..count, stride: 1 };
    learner.step(&walk, 0..count, Some(0.01)).unwrap();
    let slopes = learner.slopes.read(learner.length(), weights.len()).unwrap();

    // The processor's trainer knows no emphasis, so it is given output weights that have it.
    let emphasis = lookout::EMPHASIS_SIXTEENTHS as f32 / 16.0;
    weights[..lookout::WIDTH].iter_mut().for_each(|weight| *weight *= emphasis);
    let (_, mut expected) = Weights::of(&weights).slopes(&examples);
    expected[..lookout::WIDTH].iter_mut().for_each(|slope| *slope *= emphasis);
    expected.iter_mut().for_each(|slope| *slope /= count as f32);
    // That trainer rounds the network's score to a whole number.
    assert_close(&slopes, &expected, 0.05);
    assert!(learner.network(&[]).unwrap().lookout != file.lookout);

    // The network answers for the error of both, and in part for its own.
    let slope_of = |example: &Example| {
        let slope = |score: Score| {
            robust(score.value() as f32 / Score::LOG_ODDS_UNIT as f32, example.sample.target).1
        };
        let joint = slope(engine.evaluate(&example.sample.position()));
        joint + OWN_SHARE * (slope(Score::estimate(example.score)) - joint)
    };
    let expected = examples.iter().map(slope_of).sum::<f32>() / count as f32;
    assert_close(&learner.slopes.read(learner.length() - 1, 1).unwrap(), &[expected], 0.05);
}

#[test]
fn epochs_lower_the_loss() {
    let folder = tempfile::tempdir().unwrap();
    let batch = SelfPlay { model: Model::classical(), seed: 1, shards: 1, games: 20, nodes: 20 };
    batch.run(folder.path(), &drop).unwrap();
    let data = Dataset::load(&find_shards(&[folder.path().into()]).unwrap(), &|| ()).unwrap();
    let shape = Shape::mirrored(64, 2).unwrap();
    let recipe =
        Recipe { epochs: if is_on_a_gpu() { 40 } else { 6 }, rate: 0.02, ..recipe(&shape) };
    let mut trainer = Trainer::new(recipe, &data, None).unwrap();
    let training = Training::new(&device(), &shape, &data).unwrap();
    let epochs: Vec<_> =
        std::iter::from_fn(|| training.run_epoch(&mut trainer, &drop).unwrap()).collect();
    let (first, last) = (epochs[0], epochs[epochs.len() - 1]);
    assert!(last.training_loss < 0.5 * first.training_loss, "{epochs:?}");

    let values = first_values(&super::recipe(&shape), Some(&trainer.network())).unwrap();
    let (expected, _) = gradient_of(&shape, &values, &data.validation);
    assert!((last.validation_loss / expected - 1.0).abs() < 0.05, "{last:?} {expected}");
}

fn plan(seconds: u64) -> Plan {
    Plan {
        start: None,
        recipe: recipe(&Shape::mirrored(64, 1).unwrap()),
        time: Duration::from_secs(seconds),
        nodes: 20,
        test_pairs: 2,
        test_nodes: 1,
    }
}

#[test]
fn a_generation_plays_trains_and_tests_and_another_run_carries_on() {
    let mut evolution = Evolution::new(&device(), plan(300)).unwrap();
    let generation = evolution.next_generation(&|| ()).unwrap().unwrap();
    assert!(generation.games > 0 && generation.positions > 0 && generation.half_points.len() == 2);
    assert_eq!(generation.promoted.is_some(), generation.half_points.iter().sum::<u8>() > 4);
    assert!(NetworkFile::from_bytes(&generation.candidate).unwrap().lookout.is_none());
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("latest.positions");
    evolution.save_positions(&path).unwrap();
    drop(evolution);

    // Another run gives the network a lookout, from those positions alone.
    let start = Parameters::from_bytes(&generation.candidate).ok();
    let refinements = Refinements { adds_lookout: true, training_share: 1.0, ..Default::default() };
    let mut evolution =
        Evolution::refined(&device(), Plan { start, ..plan(300) }, refinements).unwrap();
    evolution.load_positions(&path).unwrap();
    let next = evolution.next_generation(&|| ()).unwrap().unwrap();
    assert_eq!((next.games, next.positions), (0, generation.positions));
    assert!(NetworkFile::from_bytes(&next.candidate).unwrap().lookout.is_some());
    drop(evolution);

    let mut no_time = Evolution::new(&device(), plan(0)).unwrap();
    assert!(no_time.next_generation(&|| ()).unwrap().is_none());
}

#[test]
fn too_little_memory_is_reported_with_its_sizes() {
    let error = device().zeros::<u8>(1 << 40, "the positions").err().unwrap();
    assert!(matches!(error, Error::Memory { .. }));
    assert!(error.to_string().starts_with("the positions would take 1048576 MB"), "{error}");
}
