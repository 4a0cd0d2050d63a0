//! `gerenuk practise`.

use std::{io, path::PathBuf, process::ExitCode};

use anyhow::{Result, bail};
use gerenuk_chess::Game;
use gerenuk_coach::Coach;
use gerenuk_files::{Entries, Entry};
use gerenuk_search::Unattended;

use crate::{
    display,
    prompt::{self, ask, say},
};

const HELP: &str = "Type your move, or one of: show, skip, quit.";

/// Find the best move in each position of a file. Any equally good move is accepted
#[derive(clap::Args)]
#[command(after_help = "Example:
  gerenuk review mine.pgn --exercises mistakes.epd
  gerenuk practise mistakes.epd")]
pub struct Arguments {
    /// An EPD file, such as `review --exercises` writes
    file: PathBuf,
}

enum Attempt {
    Solved { at_once: bool },
    GivenUp,
    Left,
}

impl Arguments {
    pub fn run(self) -> Result<ExitCode> {
        if self.file.as_os_str() == "-" {
            bail!("practise needs the name of a file, since the answers come from standard input");
        }
        let (mut coach, mut status) = (Coach::default(), ExitCode::SUCCESS);
        let (mut tried, mut solved) = (0, 0);
        for entry in Entries::open(&self.file)? {
            let game = match entry {
                Ok(Entry::Position(epd)) if epd.position.legal_move_count() == 0 => continue,
                Ok(Entry::Position(epd)) => Game::new(epd.position),
                Ok(Entry::Game(_)) => bail!(
                    "{}: these are games; make exercises of them with review --exercises",
                    self.file.display()
                ),
                Err(error) => {
                    display::complain(&error);
                    status = ExitCode::FAILURE;
                    continue;
                }
            };
            let side = game.position().turn();
            let board = display::board(game.position(), side, None).join("\n");
            say(&format!("\nExercise {}: {side} to move. {HELP}\n\n{board}\n", tried + 1))?;
            match attempt(&mut coach, &game)? {
                Attempt::Solved { at_once } => solved += u32::from(at_once),
                Attempt::GivenUp => {}
                Attempt::Left => break,
            }
            tried += 1;
        }
        say(&format!("You solved {solved} of {tried} at the first try."))?;
        Ok(status)
    }
}

fn attempt(coach: &mut Coach, game: &Game) -> io::Result<Attempt> {
    let mut at_once = true;
    loop {
        let Some(line) = ask("Your move: ")? else { return Ok(Attempt::Left) };
        coach.forget();
        match (&*line.to_lowercase(), game.position().parse_loose(&line)) {
            ("quit" | "exit", _) => return Ok(Attempt::Left),
            ("skip", _) => return Ok(Attempt::GivenUp),
            ("show", _) => {
                let best = coach.suggest(game, &Unattended).expect("an exercise has a move");
                say(&format!("{}  {}", game.position().san_line(best.line()), best.caption()))?;
                return Ok(Attempt::GivenUp);
            }
            (_, Err(error)) => prompt::correct(&error, HELP)?,
            (_, Ok(mv)) => {
                let verdict = coach.examine(game, mv, &Unattended);
                if verdict.is_solution() {
                    say(&format!("Right. {}", verdict.explanation.caption()))?;
                    return Ok(Attempt::Solved { at_once });
                }
                at_once = false;
                say(&verdict.without_spoiler())?;
            }
        }
    }
}
