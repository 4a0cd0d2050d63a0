//! Teaching the coach's move model to predict the moves of people.

use std::{ops::RangeInclusive, path::PathBuf};

use gerenuk_chess::{Color, Game, pgn::Pgn};
use gerenuk_coach::{
    MoveModel,
    internals::{Layers, Observer, PARAMETERS, Situation, WIDTH},
};
use gerenuk_eval::{dispatch, simd::Simd};
use gerenuk_files::{Entries, Entry, FileError};
use rayon::prelude::*;

use crate::{
    adam::{Adam, scheduled},
    loss,
    slopes::{self, Slopes, add},
};

/// One game in this many is never trained on: the first of each file, the eleventh, and so on.
const HELD_OUT_EVERY: usize = 10;
const BAND_WIDTH: u16 = 200;
/// Ratings beyond these bands count with the nearest.
const BANDS: RangeInclusive<u16> = 4..=12;
/// The held-out moves are those of this many plies into a game or more, by players of these ratings.
const FIRST_TESTED_PLY: usize = 10;
const TESTED_RATINGS: RangeInclusive<u16> = 1000..=2200;
const TESTED_MOVES: usize = 20_000;
/// Lichess calls a game bullet if its base time and forty increments are under this many seconds.
const BULLET_SECONDS: u32 = 180;
/// One position in this many is shown without its history, as a bare FEN would be.
const WITHOUT_HISTORY_EVERY: u32 = 16;

const BATCH: usize = 512;
const RATE: f32 = 0.004;
const DECAY: f32 = 0.05;
const MAX_WEIGHT: f32 = 8.0;

/// The rated games of people, less bullet.
pub struct HumanGames {
    games: Vec<HumanGame>,
}

struct HumanGame {
    game: Game,
    ratings: [u16; 2],
    is_held_out: bool,
}

/// A move that a person played, as the model sees it.
struct Example {
    situation: Situation,
    rating: u16,
    played: usize,
}

/// How the model stands after a pass over its examples.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Imitation {
    /// From 1.
    pub epoch: u32,
    /// The mean of −ln(the chance given to the move played), in training.
    pub loss: f64,
    /// The share of held-out moves that are the model's likeliest, if there are any.
    pub matched: Option<f64>,
}

impl HumanGames {
    /// Reads PGN files with `WhiteElo` and `BlackElo` tags. A broken game is passed to `complain`.
    pub fn read(paths: &[PathBuf], complain: &mut dyn FnMut(FileError)) -> Result<Self, FileError> {
        let mut games = Vec::new();
        for path in paths {
            for (index, entry) in Entries::open(path)?.enumerate() {
                match entry {
                    Ok(Entry::Game(pgn)) => {
                        games.extend(HumanGame::new(&pgn, index % HELD_OUT_EVERY == 0))
                    }
                    Ok(Entry::Position(_)) => {}
                    Err(error) => complain(error),
                }
            }
        }
        Ok(Self { games })
    }

    /// Trains a model on at most `positions` moves, shared among the ratings as evenly as the games
    /// allow. `observed` is called for each position looked at. `None` if there is nothing to learn.
    pub fn imitate(
        &self,
        positions: usize,
        epochs: u32,
        seed: u64,
        observed: &(dyn Fn() + Sync),
        watch: &mut dyn FnMut(Imitation),
    ) -> Option<MoveModel> {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut held_out, mut bands) =
            (Vec::new(), vec![Vec::new(); usize::from(*BANDS.end()) + 1]);
        for game in &self.games {
            for ply in 0..game.game.moves().len() {
                let (rating, spot) = (game.rating(ply), (game, ply));
                if !game.is_held_out {
                    bands[usize::from((rating / BAND_WIDTH).clamp(*BANDS.start(), *BANDS.end()))]
                        .push(spot);
                } else if ply >= FIRST_TESTED_PLY && TESTED_RATINGS.contains(&rating) {
                    held_out.push(spot);
                }
            }
        }
        bands.iter_mut().chain([&mut held_out]).for_each(|spots| random.shuffle(spots));
        let longest = bands.iter().map(Vec::len).max().unwrap_or(0);
        let in_turn =
            (0..longest).flat_map(|index| bands.iter().filter_map(move |band| band.get(index)));
        let spots: Vec<_> = (in_turn.take(positions))
            .map(|&(game, ply)| (game, ply, random.u32(..WITHOUT_HISTORY_EVERY) > 0))
            .collect();
        let tested: Vec<_> = held_out
            .iter()
            .take(TESTED_MOVES.min(positions))
            .map(|&(game, ply)| (game, ply, true))
            .collect();
        let (examples, tests) = (observe(&spots, observed), observe(&tested, &|| ()));
        (!examples.is_empty()).then(|| train(examples, &tests, epochs, &mut random, watch))
    }
}

impl HumanGame {
    fn new(pgn: &Pgn, is_held_out: bool) -> Option<Self> {
        let rating = |tag| pgn.tag(tag)?.trim().parse().ok();
        let seconds = pgn.tag("TimeControl").and_then(|text| {
            let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
            Some(
                base.parse::<u32>()
                    .ok()?
                    .saturating_add(increment.parse::<u32>().ok()?.saturating_mul(40)),
            )
        });
        let is_bullet = pgn.tag("Event").is_some_and(|event| event.contains("Bullet"))
            || seconds.is_some_and(|seconds| seconds < BULLET_SECONDS);
        let ratings = [rating("WhiteElo")?, rating("BlackElo")?];
        (!is_bullet).then(|| Self { game: pgn.replay(|_| ()), ratings, is_held_out })
    }

    fn rating(&self, ply: usize) -> u16 {
        self.ratings[(ply + usize::from(self.game.start().turn() == Color::Black)) % 2]
    }
}

fn observe(spots: &[(&HumanGame, usize, bool)], observed: &(dyn Fn() + Sync)) -> Vec<Example> {
    let example = |observer: &mut Observer,
                   &(human, ply, has_history): &(&HumanGame, usize, bool)| {
        let mut game = Game::new(human.game.start().clone());
        human.game.moves()[..ply].iter().for_each(|&mv| game.play(mv));
        let mut situation =
            observer.observe(&if has_history { game } else { Game::new(game.position().clone()) });
        situation.inputs.shrink_to_fit();
        let played = situation.moves.iter().position(|&mv| mv == human.game.moves()[ply]);
        observed();
        Example {
            played: played.expect("a game's moves are legal"),
            situation,
            rating: human.rating(ply),
        }
    };
    spots.par_iter().with_min_len(256).map_init(Observer::default, example).collect()
}

fn train(
    mut examples: Vec<Example>,
    tests: &[Example],
    epochs: u32,
    random: &mut fastrand::Rng,
    watch: &mut dyn FnMut(Imitation),
) -> MoveModel {
    let mut adam = Adam::new((0..PARAMETERS).map(|_| 0.1 * (random.f32() - 0.5)).collect());
    let steps = u64::from(epochs) * examples.len().div_ceil(BATCH) as u64;
    let (mut step, simd) = (0, Simd::best());
    for epoch in 1..=epochs {
        random.shuffle(&mut examples);
        let mut loss = 0.0;
        for batch in examples.chunks(BATCH) {
            let layers = Layers(&adam.values);
            let (batch_loss, mut total) =
                slopes::of_batch(batch, |part| dispatch!(simd, |cpu| gradient(layers, part)));
            loss += batch_loss;
            total.iter_mut().for_each(|slope| *slope /= BATCH as f32);
            dispatch!(simd, |cpu| adam.step(
                &total,
                scheduled(RATE, step, steps),
                DECAY,
                MAX_WEIGHT
            ));
            step += 1;
        }
        let matches =
            tests.par_iter().filter(|test| is_matched(Layers(&adam.values), test)).count();
        let matched = (!tests.is_empty()).then(|| matches as f64 / tests.len() as f64);
        watch(Imitation { epoch, loss: loss / examples.len() as f64, matched });
    }
    MoveModel::from_layers(Layers(&adam.values))
}

fn is_matched(layers: Layers, example: &Example) -> bool {
    let logits = layers.logits(&layers.hidden(&example.situation, example.rating));
    (0..logits.len()).max_by(|&one, &other| logits[one].total_cmp(&logits[other]))
        == Some(example.played)
}

/// The loss is the cross-entropy.
#[inline(always)]
fn gradient(layers: Layers, examples: &[Example]) -> Slopes {
    let (mut loss, mut slopes) = (0.0, vec![[0.0; WIDTH]; PARAMETERS / WIDTH]);
    for Example { situation, rating, played } in examples {
        let hidden = layers.hidden(situation, *rating);
        let mut errors = layers.logits(&hidden);
        loss += f64::from(loss::of_choice(&mut errors, *played));

        let mut shared = [0.0; WIDTH];
        for (index, inputs) in situation.inputs_by_move().enumerate() {
            let error = errors[index];
            let (units, output) = (&hidden[index], layers.row(Layers::OUTPUT_ROW));
            let back: [_; WIDTH] =
                std::array::from_fn(
                    |unit| if units[unit] > 0.0 { error * output[unit] } else { 0.0 },
                );
            add(&mut slopes[Layers::OUTPUT_ROW], units, error);
            add(&mut shared, &back, 1.0);
            for &input in inputs {
                add(&mut slopes[usize::from(input)], &back, 1.0);
            }
        }
        add(&mut slopes[Layers::RATING_ROW], &shared, Layers::rating_input(*rating));
        for &input in &situation.shared {
            add(&mut slopes[usize::from(input)], &shared, 1.0);
        }
    }
    (loss, slopes.into_flattened())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gradient_is_the_slope_of_the_loss() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut weights: Vec<_> = (0..PARAMETERS).map(|_| 0.4 * (random.f32() - 0.5)).collect();
        let situation = Observer::default().observe(&Game::default());
        let rows = [
            Layers::OUTPUT_ROW,
            Layers::RATING_ROW,
            situation.shared[0].into(),
            situation.inputs[1].into(),
        ];
        let examples = [Example { situation, rating: 2000, played: 0 }];
        let (_, slopes) = gradient(Layers(&weights), &examples);
        for row in rows {
            let size = |&index: &usize| (1e6 * slopes[index].abs()) as u32;
            let index = (row * WIDTH..(row + 1) * WIDTH).max_by_key(size).unwrap();
            let [above, below] = [0.001, -0.002].map(|change| {
                weights[index] += change;
                gradient(Layers(&weights), &examples).0
            });
            weights[index] += 0.001;
            let (measured, slope) = ((above - below) / 0.002, f64::from(slopes[index]));
            assert!(slope != 0.0 && (measured / slope - 1.0).abs() < 0.1, "{measured} {slope}");
        }
    }
}
