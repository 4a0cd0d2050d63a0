//! The opponents that play like people.

use std::collections::HashSet;

use gerenuk_chess::{Color, Game, Move, Outcome};
use gerenuk_coach::{Level, MoveModel, MoveModelError, Player};
use gerenuk_eval::Model;
use gerenuk_search::{Engine, Limits, Unattended};

struct Opponent(Player, Engine);

impl Opponent {
    fn new() -> Self {
        Self(Player::default(), Engine::new(Model::nnue()))
    }

    fn choose(&mut self, level: Level, seed: u64, game: &Game) -> Move {
        let limits = Limits::default().nodes(5000);
        self.0.choose(level, seed, &mut self.1, game, &limits, &Unattended).best_move().unwrap()
    }
}

#[test]
fn variety_decides_whether_the_seed_matters() {
    let mut opponent = Opponent::new();
    let mut first_moves = |variety| {
        let level = Level::new(1200).with_variety(variety);
        (0..20).map(|seed| opponent.choose(level, seed, &Game::default())).collect::<HashSet<_>>()
    };
    assert_eq!(first_moves(0), [Game::default().position().parse_san("e4").unwrap()].into());
    assert!(first_moves(100).len() > 3);
}

#[test]
fn a_high_level_refuses_what_loses_however_much_variety_proposes_it() {
    let game = Game::new("rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w".parse().unwrap());
    let mut opponent = Opponent::new();
    for seed in 0..20 {
        let mv = opponent.choose(Level::new(2700).with_variety(100), seed, &game);
        assert_eq!(game.position().san(mv), "Nxh4");
    }
}

#[test]
fn a_middle_level_beats_the_lowest() {
    let (mut opponent, mut game) = (Opponent::new(), Game::default());
    while game.ending().is_none() {
        let rating = if game.position().turn() == Color::White { 600 } else { 2100 };
        game.play(opponent.choose(Level::new(rating), game.moves().len() as u64, &game));
    }
    assert_eq!(game.outcome(), Some(Outcome::Win(Color::Black)));
}

#[test]
fn a_model_file_reads_back_and_a_damaged_one_is_refused() {
    let mut bytes = MoveModel::built_in().to_bytes();
    assert_eq!(MoveModel::from_bytes(&bytes).as_ref(), Ok(MoveModel::built_in()));
    assert_eq!(MoveModel::from_bytes(&bytes[..99]), Err(MoveModelError::Damaged));
    for (index, error) in [
        (99, MoveModelError::Damaged),
        (8, MoveModelError::Version(2)),
        (0, MoveModelError::Foreign),
    ] {
        bytes[index] = bytes[index].wrapping_add(1);
        assert_eq!(MoveModel::from_bytes(&bytes), Err(error));
    }
}
