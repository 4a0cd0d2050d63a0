//! Games that begin in an attack on a king.
//!
//! Cheap self-play seldom mounts one, and cannot carry it through, so a network that learns from it
//! alone underrates the danger. Here a reckless evaluation builds the attack up, and the model then
//! plays both sides, with most of its nodes spent while the attack lasts.

use std::ops::RangeInclusive;

use fastrand::Rng;
use gerenuk_chess::{Color, Game, Position, Role, attacks};
use gerenuk_eval::{Model, Score, classical::Weights, internals::zone_around};

use crate::{
    Record,
    play::{Player, play_with},
    starts,
};

/// In the build-up, the weaker evaluation gets more nodes.
const ATTACKER_NODES: u64 = 250;
const DEFENDER_NODES: u64 = 40;
const BUILD_UP_PLIES: usize = 70;
/// The [`pressure`] at which it ends, if the score is still open.
const GOALS: RangeInclusive<u32> = 7..=13;
const OPEN_SCORE: i32 = 450;
/// A model that finds every attack hopeless must still get a start in the end.
const ATTEMPTS: usize = 200;
/// The game begins up to this many plies earlier, so that an attack is also seen coming.
const REWOUND_PLIES: usize = 4;

const DECIDED_SCORE: i32 = 850;
/// An attack lasts through these plies, and then while it has this much pressure.
const FIRST_PLIES: usize = 8;
const LASTING_PRESSURE: u32 = 5;
const LAST_PLY: usize = 60;
const CALM_NODES_DIVISOR: u64 = 10;

pub struct Assaults {
    player: Player,
    attacker: Player,
    nodes: u64,
}

impl Assaults {
    pub fn new(model: &Model, nodes: u64) -> Self {
        let attacker = Player::new(&Model::Classical(Weights::reckless().into()), ATTACKER_NODES);
        Self { player: Player::new(model, nodes), attacker, nodes }
    }

    pub fn play(&mut self, random: &mut Rng) -> Record {
        self.player.forget();
        self.attacker.forget();
        let goal = random.u32(GOALS);
        let start = (0..ATTEMPTS).find_map(|_| self.build_up(goal, random));
        play_with(start.unwrap_or_else(|| starts::opening(random)), true, |game, scores| {
            let divisor = if is_raging(game.position(), scores) { 1 } else { CALM_NODES_DIVISOR };
            self.player.think_for(game, self.nodes.div_ceil(divisor))
        })
    }

    fn build_up(&mut self, goal: u32, random: &mut Rng) -> Option<Position> {
        let (mut game, us) = (Game::new(starts::opening(random)), Color::ALL[random.usize(..2)]);
        let mut positions = Vec::new();
        while game.outcome().is_none()
            && game.moves().len() < BUILD_UP_PLIES
            && game.position().pieces(us, Role::Queen).any()
        {
            positions.push(game.position().clone());
            if game.position().turn() == us {
                game.play(self.attacker.think(&game).best_move()?);
                continue;
            }
            let defence = self.player.think_for(&game, DEFENDER_NODES);
            let lead = defence.line.score.value().abs();
            if lead >= DECIDED_SCORE {
                break;
            } else if lead < OPEN_SCORE && pressure(game.position(), us) >= goal {
                return positions.into_iter().nth_back(random.usize(..=REWOUND_PLIES));
            }
            game.play(defence.best_move()?);
        }
        None
    }
}

fn is_raging(position: &Position, scores: &[Score]) -> bool {
    let attacks = |side| {
        position.pieces(side, Role::Queen).any() && pressure(position, side) >= LASTING_PRESSURE
    };
    scores.len() < LAST_PLY
        && scores.last().is_none_or(|score| score.value().abs() < DECIDED_SCORE)
        && (scores.len() < FIRST_PLIES || Color::ALL.into_iter().any(attacks))
}

/// One for each man that attacks the squares around the enemy king, and one for each such attack.
fn pressure(position: &Position, us: Color) -> u32 {
    let zone = zone_around(position.king(!us));
    let blockers = position.occupied() ^ position.pieces(us, Role::Queen);
    let men = position.men().filter(|(piece, _)| piece.color() == us && piece.role() != Role::King);
    let attacked = men.map(|(piece, from)| attacks::of(us, piece.role(), from, blockers) & zone);
    attacked.map(|squares| u32::from(squares.any()) + squares.count()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kings_are_under_far_more_pressure_than_in_ordinary_games() {
        let (model, random) = (Model::nnue(), &mut Rng::with_seed(1));
        let early_peak = |record: Record| {
            let early = record.plies().take(FIRST_PLIES);
            early.flat_map(|(position, ..)| Color::ALL.map(|us| pressure(&position, us))).max()
        };
        let mut assaults = Assaults::new(&model, 100);
        let fierce: u32 = (0..10).filter_map(|_| early_peak(assaults.play(random))).sum();
        let mut player = Player::new(&model, 10);
        let mut ordinary =
            || play_with(starts::opening(random), true, |game, _| player.think(game));
        let calm: u32 = (0..10).filter_map(|_| early_peak(ordinary())).sum();
        assert!(fierce > 2 * calm, "{fierce} and {calm}");
    }
}
