//! `gerenuk play`.

use std::{
    io,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use clap::value_parser;
use gerenuk_chess::{Color, Game, Outcome, Position, pgn::Pgn};
use gerenuk_coach::{Book, Coach, Level, Opening, StandardBook};
use gerenuk_files::Draft;
use gerenuk_search::Unattended;

use crate::{
    display,
    opponent::Opponent,
    polyglot::Polyglot,
    prompt::{self, ask, say},
    thinking::Settings,
};

const MAX_RECORD_BYTES: u64 = 64 << 20;
const HELP: &str =
    "Type a move, such as Nf3, g1f3 or O-O, or one of: undo, hint, moves, board, resign, quit.";

/// Play a game against Gerenuk in the terminal
///
/// The game is saved after every move, so it is safe to leave at any time.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gerenuk play
  gerenuk play --colour black --level 2 --pgn mine.pgn
  gerenuk play --engine dist/gerenuk-2k")]
pub struct Arguments {
    /// Your side
    #[arg(long, alias = "color", value_enum, default_value_t = Side::White)]
    colour: Side,
    /// The opponent, from 1 for a beginner to 9 for the plain engine
    #[arg(long, default_value_t = 9, value_parser = value_parser!(u8).range(1..=9))]
    level: u8,
    /// In place of a level, the rating of the people to imitate, from 600 to 3000
    #[arg(long, conflicts_with = "level", value_parser = value_parser!(u16).range(600..=3000))]
    elo: Option<u16>,
    /// Play this UCI engine in Gerenuk's place: a program, or a quoted command line
    #[arg(long, value_name = "FILE", conflicts_with_all = ["level", "elo", "book", "no_book", "threads", "hash", "syzygy", "eval_file"])]
    engine: Option<String>,
    /// Begin from this position
    #[arg(long)]
    fen: Option<Position>,
    /// Begin from a random position of Chess960
    #[arg(long, conflicts_with = "fen")]
    chess960: bool,
    /// A Polyglot book in place of the built-in one
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// Think from the first move
    #[arg(long, conflicts_with = "book")]
    no_book: bool,
    /// Add the game to this file
    #[arg(long, value_name = "FILE", default_value = "gerenuk-games.pgn")]
    pgn: PathBuf,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Side {
    White,
    Black,
    Random,
}

impl Arguments {
    fn opponent(&self, game: &Game) -> Result<Opponent> {
        if let Some(command) = &self.engine {
            return Opponent::guest(command, self.settings.limit(), game);
        }
        let level = Level::new(self.elo.unwrap_or(Level::PRESETS[usize::from(self.level) - 1]));
        let book: Option<Box<dyn Book>> = match &self.book {
            Some(path) => Some(Box::new(Polyglot::open(path)?)),
            // A softer level opens as people of its rating do.
            None if self.no_book || !level.is_top() => None,
            None => Some(Box::new(StandardBook)),
        };
        Ok(Opponent::Gerenuk { thinker: Box::new(self.settings.thinker(1)?), level, book })
    }

    pub fn run(self) -> Result<()> {
        let shuffled = self.chess960.then(|| Position::chess960((crate::random() % 960) as u16));
        let game = Game::new(self.fen.clone().or(shuffled).unwrap_or_default());
        let mut table = Table {
            opponent: self.opponent(&game)?,
            game,
            human: match self.colour {
                Side::White => Color::White,
                Side::Black => Color::Black,
                Side::Random => Color::ALL[crate::random() as usize % 2],
            },
            has_resigned: false,
            opening: None,
            record: Record::open(&self.pgn)?,
        };
        say(&format!("You have {}. {HELP}", table.human))?;
        table.play()?;
        if table.record.last_saved.is_some() {
            say(&format!("The game is saved in {}.", self.pgn.display()))?;
        }
        Ok(())
    }
}

/// The file of games. The current one stands at its end, and is rewritten as it grows.
struct Record {
    path: PathBuf,
    last_saved: Option<String>,
}

impl Record {
    fn open(path: &Path) -> Result<Self> {
        ensure!(path.as_os_str() != "-", "--pgn needs the name of a file");
        let record = Self { path: path.into(), last_saved: None };
        Draft::new(path)?;
        record.other_games().map(|_| record)
    }

    /// Read afresh each time, since another program may have added to the file.
    fn other_games(&self) -> Result<Vec<u8>> {
        let mut bytes = if self.path.is_file() {
            gerenuk_files::read(&self.path, MAX_RECORD_BYTES)?
        } else {
            Vec::new()
        };
        ensure!(
            !bytes.contains(&0),
            "{}: a game can be added only to plain UTF-8 text; name another file with --pgn",
            self.path.display()
        );
        if let Some(own) = self.last_saved.as_ref().map(String::as_bytes)
            && let Some(start) = bytes.windows(own.len()).rposition(|window| window == own)
        {
            bytes.drain(start..start + own.len());
        }
        while !bytes.is_empty() && !bytes.ends_with(b"\n\n") && !bytes.ends_with(b"\n\r\n") {
            bytes.push(b'\n');
        }
        Ok(bytes)
    }

    fn save(&mut self, pgn: &Pgn) -> Result<()> {
        let text = format!("{pgn}\n");
        gerenuk_files::write(&self.path, [&self.other_games()?, text.as_bytes()].concat())?;
        self.last_saved = Some(text);
        Ok(())
    }
}

struct Table {
    game: Game,
    human: Color,
    opponent: Opponent,
    has_resigned: bool,
    /// The last one that was announced.
    opening: Option<Opening>,
    record: Record,
}

impl Table {
    fn outcome(&self) -> Option<Outcome> {
        if self.has_resigned { Some(Outcome::Win(!self.human)) } else { self.game.outcome() }
    }

    fn play(&mut self) -> Result<()> {
        while self.outcome().is_none() {
            if self.game.position().turn() != self.human {
                let mv = self.opponent.choose(&self.game)?;
                say(&format!(
                    "{} plays {}",
                    self.opponent.name(),
                    self.game.position().san_line(&[mv])
                ))?;
                self.game.play(mv);
            } else if !self.take_turn()? {
                return Ok(());
            }
            self.save()?;
        }
        self.show()?;
        let cause = self.game.ending().map_or("resignation".into(), |ending| ending.to_string());
        Ok(say(&match self.outcome() {
            Some(outcome @ Outcome::Win(side)) if side == self.human => {
                format!("{outcome}: you win by {cause}.")
            }
            Some(outcome @ Outcome::Win(_)) => {
                format!("{outcome}: {} wins by {cause}.", self.opponent.name())
            }
            _ => format!("{}: a draw by {cause}.", Outcome::Draw),
        })?)
    }

    /// Asks until the game has changed. Returns `false` if the player leaves.
    fn take_turn(&mut self) -> io::Result<bool> {
        self.show()?;
        loop {
            let Some(line) = ask(if self.game.position().in_check() {
                "Check. Your move: "
            } else {
                "Your move: "
            })?
            else {
                return Ok(false);
            };
            let position = self.game.position().clone();
            match &*line.to_lowercase() {
                "quit" | "exit" => return Ok(false),
                "resign" => self.has_resigned = true,
                "undo" | "back" | "takeback" if self.game.moves().len() >= 2 => {
                    self.game.take_back();
                    self.game.take_back();
                }
                command => match self.answer(command).ok_or_else(|| position.parse_loose(&line)) {
                    Err(Ok(mv)) => self.game.play(mv),
                    Ok(answer) => {
                        say(&answer)?;
                        continue;
                    }
                    Err(Err(error)) => {
                        prompt::correct(&error, "Type moves for the legal ones, or help.")?;
                        continue;
                    }
                },
            }
            return Ok(true);
        }
    }

    /// The answer to a command that leaves the game as it is.
    fn answer(&mut self, command: &str) -> Option<String> {
        let position = self.game.position().clone();
        Some(match command {
            "" | "help" | "?" => HELP.into(),
            "undo" | "back" | "takeback" => "You have no move to take back.".into(),
            "hint" => {
                let best = Coach::default().suggest(&self.game, &Unattended)?;
                format!("Gerenuk would play {}. {}", position.san(best.line()[0]), best.caption())
            }
            "board" => format!("{}\n{}", self.board(), position.fen()),
            "moves" => {
                let mut moves: Vec<_> =
                    position.legal_moves().iter().map(|&mv| position.san(mv)).collect();
                moves.sort();
                moves.join(" ")
            }
            _ => return None,
        })
    }

    fn board(&self) -> String {
        display::board(self.game.position(), self.human, self.game.moves().last().copied())
            .join("\n")
    }

    fn show(&mut self) -> io::Result<()> {
        say(&format!("\n{}\n", self.board()))?;
        let opening = last_opening(&self.game);
        let is_new = std::mem::replace(&mut self.opening, opening) != opening;
        opening.filter(|_| is_new).map_or(Ok(()), |opening| say(&opening.to_string()))
    }

    fn save(&mut self) -> Result<()> {
        let mut pgn = Pgn::new(&self.game, self.outcome());
        pgn.set_tag("Event", "Casual game");
        pgn.set_tag("Date", jiff::ZonedDateTime::now().strftime("%Y.%m.%d").to_string());
        pgn.set_tag(&self.human.to_string(), "Player");
        pgn.set_tag(&(!self.human).to_string(), self.opponent.full_name());
        if let Some(opening) = last_opening(&self.game) {
            pgn.set_tag("ECO", opening.eco);
            pgn.set_tag("Opening", opening.name);
        }
        self.record.save(&pgn)
    }
}

fn last_opening(game: &Game) -> Option<Opening> {
    let (mut position, mut opening) = (game.start().clone(), None);
    for &mv in game.moves() {
        position = position.after(mv);
        opening = Opening::of(&position).or(opening);
    }
    opening
}
