//! `genfens N seed S book FILE`: openings for OpenBench's data generation.

use fastrand::Rng;
use gerenuk_chess::{Epd, Game, Position};
use gerenuk_search::{Engine, Limits, Unattended};

use crate::{
    Frontend,
    command::{first_word, split_at_word},
};

const MAX_BOOK_BYTES: u64 = 1 << 30;
/// Random plies from the start, and from a book's position; half of the openings get one more.
const RANDOM_PLIES: [usize; 2] = [8, 2];
/// An opening that a short search scores beyond this is decided already.
const MAX_SCORE: i32 = 500;
const CHECK_NODES: u64 = 1000;
/// After this many tries in a row any opening will do, and after twice as many there is none.
const PATIENCE: usize = 100;

pub fn run(arguments: &str, engine: &mut Engine, frontend: &dyn Frontend) -> Result<(), String> {
    const USAGE: &str = "invalid genfens: expected genfens N seed S book None or FILE";
    let (numbers, book) = split_at_word(arguments, "book");
    let (count, seed) = split_at_word(numbers, "seed");
    let count: u64 = count.parse().map_err(|_| USAGE)?;
    let seed = first_word(seed).map_or(Ok(0), |(seed, _)| seed.parse()).map_err(|_| USAGE)?;
    // A test's author may add words after the book's name.
    let whole_name = book.find(".epd").map(|end| &book[..end + ".epd".len()]);
    let book = first_word(book).filter(|(word, _)| *word != "None");
    let book = book.map(|(word, _)| whole_name.unwrap_or(word));
    let starts = book.map_or(Ok(vec![Position::default()]), |path| read_book(path, frontend))?;

    let (mut random, plies) = (Rng::with_seed(seed), RANDOM_PLIES[usize::from(book.is_some())]);
    engine.clear();
    for _ in 0..count {
        let attempt = |tries: usize| {
            let start = starts[random.usize(..starts.len())].clone();
            let game = after_random_moves(start, plies + random.usize(..2), &mut random)?;
            let limits = Limits::default().nodes(CHECK_NODES);
            let score = engine.search(&game, &limits, &Unattended).line.score;
            (score.value().abs() <= MAX_SCORE || tries >= PATIENCE).then_some(game)
        };
        let game = (0..2 * PATIENCE).find_map(attempt).ok_or("the book's games are all over")?;
        frontend.send(&format!("info string genfens {}", game.position().fen()));
    }
    Ok(())
}

fn after_random_moves(start: Position, plies: usize, random: &mut Rng) -> Option<Game> {
    let mut game = Game::new(start);
    for _ in 0..plies {
        game.play(random.choice(game.position().legal_moves().as_slice()).copied()?);
    }
    game.ending().is_none().then_some(game)
}

fn read_book(path: &str, frontend: &dyn Frontend) -> Result<Vec<Position>, String> {
    let bytes = frontend.read_file(path, MAX_BOOK_BYTES)?;
    let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n").replace('\r', "\n");
    let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines());
    let position = |(number, line): (u64, &str)| {
        line.parse()
            .map(|epd: Epd| epd.position)
            .map_err(|cause| format!("{path}: line {number}: {cause}"))
    };
    let starts: Vec<_> =
        lines.filter(|line| !line.1.trim().is_empty()).map(position).collect::<Result<_, _>>()?;
    if starts.is_empty() { Err(format!("{path}: holds no positions")) } else { Ok(starts) }
}
