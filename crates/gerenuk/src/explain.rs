//! `gerenuk explain`.

use std::{
    io::{self, BufRead, Read, Write},
    path::Path,
    process::ExitCode,
};

use anyhow::{Context, Result, ensure};
use console::style;
use gerenuk_chess::{Game, Move, Position, Variant};
use gerenuk_coach::{Coach, Explanation};
use gerenuk_search::Unattended;
use serde_json::{Value, json};

use crate::display;

const MAX_LINE_BYTES: u64 = 64 << 10;
const MAX_PLIES: usize = 1000;

/// Say in one sentence what the best move, or a given line, achieves
///
/// With no position, it reads one from each line of standard input.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gerenuk explain 'r3k3/8/8/3N4/8/8/7P/4K3 w'
  gerenuk explain 'r3k3/8/8/3N4/8/8/7P/4K3 w' --why-not Nf6
  echo 'startpos moves e2e4 e7e5' | gerenuk explain --json")]
pub struct Arguments {
    /// A FEN or startpos, and then perhaps `moves` and a line to explain
    #[arg(value_name = "POSITION")]
    words: Vec<String>,
    /// Judge this move, made after any given moves: what it allows or misses, and its refutation
    #[arg(long, value_name = "MOVE")]
    why_not: Option<String>,
    /// Print one object a position
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn run(self) -> Result<ExitCode> {
        let mut coach = Coach::default();
        if !self.words.is_empty() && self.words != ["-"] {
            writeln!(io::stdout(), "{}", self.answer(&mut coach, &self.words.join(" "))?)?;
            return Ok(ExitCode::SUCCESS);
        }
        let (mut input, mut status) =
            (gerenuk_files::open_text(Path::new("-"))?, ExitCode::SUCCESS);
        for number in 1.. {
            let mut line = String::new();
            let length = input.by_ref().take(MAX_LINE_BYTES + 1).read_line(&mut line)? as u64;
            ensure!(
                length <= MAX_LINE_BYTES,
                "line {number}: longer than the limit of {MAX_LINE_BYTES} bytes"
            );
            if length == 0 {
                break;
            } else if line.trim().is_empty() {
                continue;
            }
            match self.answer(&mut coach, &line).with_context(|| format!("line {number}")) {
                Ok(answer) => writeln!(io::stdout(), "{answer}")?,
                Err(error) => {
                    status = ExitCode::FAILURE;
                    display::refuse(&format!("{error:#}"), &format!("{error:#}"), self.json)?;
                }
            }
        }
        Ok(status)
    }

    fn answer(&self, coach: &mut Coach, question: &str) -> Result<String> {
        let (mut game, moves) = read_question(question)?;
        coach.forget();
        if let Some(text) = &self.why_not {
            moves.iter().for_each(|&mv| game.play(mv));
            let verdict = coach.examine(&game, game.position().parse_loose(text)?, &Unattended);
            return Ok(if self.json {
                verdict.to_json().to_string()
            } else {
                format!("{}{}", display::verdict(&verdict), lines(&verdict.explanation))
            });
        }
        let explanation = if moves.is_empty() {
            coach.suggest(&game, &Unattended)
        } else {
            Some(coach.explain(&game, &moves, &Unattended))
        };
        let Some(explanation) = explanation else { return Ok(self.game_over(&game)) };
        Ok(if self.json {
            explanation.to_json().to_string()
        } else {
            let mv = game.position().san_line(&explanation.line()[..1]);
            format!("{}  {}{}", style(mv).bold(), explanation.caption(), lines(&explanation))
        })
    }

    fn game_over(&self, game: &Game) -> String {
        let ending = game.ending().expect("a game with no move is over");
        let (caption, none) = (format!("The game is over by {ending}."), Value::Array(Vec::new()));
        let object = json!({
            "move": null, "line": none, "motifs": none, "marks": none, "claims": none, "caption": caption,
        });
        if self.json { object.to_string() } else { caption }
    }
}

fn read_question(question: &str) -> Result<(Game, Vec<Move>)> {
    let mut words = question.split_whitespace();
    let start =
        match &*words.by_ref().take_while(|&word| word != "moves").collect::<Vec<_>>().join(" ") {
            "startpos" => Position::default(),
            fen => Position::from_composed_fen(fen, Variant::Standard).context("invalid FEN")?,
        };
    let mut game = Game::new(start.clone());
    for (ply, text) in (1..).zip(words) {
        ensure!(ply <= MAX_PLIES, "the line is longer than the limit of {MAX_PLIES} plies");
        game.play(game.position().parse_loose(text).with_context(|| format!("ply {ply}"))?);
    }
    Ok((Game::new(start), game.moves().to_vec()))
}

fn lines(explanation: &Explanation) -> String {
    let named = [("Line", Some(explanation.line())), ("Better", explanation.better_line())];
    let shown = named.into_iter().filter_map(|(name, moves)| {
        Some(format!("\n  {name}: {}", explanation.position().san_line(moves?)))
    });
    shown.collect()
}
