//! `gerenuk analyse`.

use std::{
    io::{self, Write},
    path::Path,
    process::ExitCode,
    sync::Mutex,
    time::Duration,
};

use anyhow::Result;
use clap::value_parser;
use console::{Term, style};
use gerenuk_chess::{Color, Epd, Game, Position, pgn::Pgn};
use gerenuk_coach::Opening;
use gerenuk_eval::Model;
use gerenuk_files::{Entries, Entry};
use gerenuk_search::{Line, Progress};
use serde_json::{Map, Value, json};

use crate::{
    display::{self, BOARD_WIDTH},
    thinking::{Settings, Thinker},
};

const GAP: &str = "   ";
/// The first passes come faster than an eye can follow.
const FIRST_LIVE_FRAME: Duration = Duration::from_millis(50);

/// Find the best lines in a position, or in every position of a file
///
/// Scores are in pawns from White's side; #3 is a mate in three.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gerenuk analyse '6k1/5ppp/8/8/8/8/8/R3K3 w' --time 10
  gerenuk analyse games.pgn --depth 16 --lines 1
  gerenuk analyse suite.epd --json")]
pub struct Arguments {
    /// A FEN, or a PGN or EPD file; - for standard input [default: the starting position]
    #[arg(value_name = "FEN|FILE")]
    input: Vec<String>,
    /// Best moves to show, each with its line
    #[arg(long, default_value_t = 3, value_parser = value_parser!(u8).range(1..))]
    lines: u8,
    /// Print one object a position
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: Settings,
}

/// A position to analyse, and where it comes from.
struct Task<'a> {
    game: &'a Game,
    heading: Vec<String>,
    /// The same for `--json`.
    origin: Value,
}

impl Arguments {
    pub fn run(self) -> Result<ExitCode> {
        let mut analyst =
            Analyst { thinker: self.settings.thinker(self.lines.into())?, json: self.json };
        let Some(path) = self.file() else {
            let game = &Game::new(crate::read_fen(&self.input, Position::from_composed_fen)?);
            let heading = Opening::of(game.position()).iter().map(Opening::to_string).collect();
            analyst.analyse(Task { game, heading, origin: json!({}) })?;
            return Ok(ExitCode::SUCCESS);
        };
        let mut status = ExitCode::SUCCESS;
        for (number, entry) in (1..).zip(Entries::open(path)?) {
            match entry {
                Ok(Entry::Game(pgn)) => analyst.analyse_game(number, &pgn)?,
                Ok(Entry::Position(epd)) => analyst.analyse_position(number, epd)?,
                Err(error) => {
                    status = ExitCode::FAILURE;
                    display::refuse(&error, error.cause(), self.json)?;
                }
            }
        }
        Ok(status)
    }

    /// A text that names no file is a FEN if it has a board's slashes and no file's ending.
    fn file(&self) -> Option<&Path> {
        let [text] = &self.input[..] else { return None };
        let is_like_a_fen = text.matches('/').count() >= 4 && !text.contains('.');
        Some(Path::new(text))
            .filter(|path| path.exists() || !is_like_a_fen && text.parse::<Position>().is_err())
    }
}

struct Analyst {
    thinker: Thinker,
    json: bool,
}

impl Analyst {
    fn analyse_game(&mut self, number: u64, pgn: &Pgn) -> io::Result<()> {
        let [white, black] = ["White", "Black"].map(|side| pgn.tag(side).unwrap_or("?"));
        let (mut plies, mut opening, mut outcome) = (0.., None, Ok(()));
        pgn.replay(|game| {
            let (position, ply) = (game.position(), plies.next().unwrap_or(0));
            opening = Opening::of(position).or(opening);
            let played = pgn.main_line.plies.get(ply).and_then(|ply| ply.mv);
            let mut heading = vec![format!("Game {number}: {white} - {black}")];
            heading.extend(opening.map(|opening| opening.to_string()));
            heading.extend(played.map(|mv| format!("Played: {}", position.san_line(&[mv]))));
            let origin =
                json!({ "game": number, "ply": ply, "played": played.map(|mv| position.san(mv)) });
            if outcome.is_ok() {
                outcome = self.analyse(Task { game, heading, origin });
            }
        });
        outcome
    }

    fn analyse_position(&mut self, number: u64, epd: Epd) -> io::Result<()> {
        let mut heading = vec![format!("Position {number}")];
        for (opcode, label) in [("id", "Name"), ("bm", "Expected"), ("am", "To avoid")] {
            heading.extend(
                epd.operands(opcode).map(|operands| format!("{label}: {}", operands.join(" "))),
            );
        }
        let operations: Map<_, _> = epd
            .operations
            .into_iter()
            .map(|(opcode, operands)| (opcode, json!(operands)))
            .collect();
        let origin = json!({ "position": number, "operations": operations });
        self.analyse(Task { game: &Game::new(epd.position), heading, origin })
    }

    fn analyse(&mut self, task: Task) -> io::Result<()> {
        let (model, terminal) = (self.thinker.model().clone(), Term::stdout());
        let screen = terminal.size_checked().filter(|_| terminal.is_term() && !self.json);
        // The last report, and the rows that show on the terminal.
        let state = Mutex::new((None, 0));
        self.thinker.think(task.game, &|progress, elapsed| {
            let Ok(mut state) = state.lock() else { return };
            if let Some((height, width)) = screen.filter(|_| elapsed >= FIRST_LIVE_FRAME) {
                let rows = frame(&task, &model, &progress, elapsed);
                let fitted = rows.iter().take(usize::from(height).saturating_sub(1));
                let fitted: Vec<_> = fitted
                    .map(|row| console::truncate_str(row, usize::from(width) - 1, "…"))
                    .collect();
                let _ = terminal
                    .clear_last_lines(state.1)
                    .and_then(|()| terminal.write_line(&fitted.join("\n")));
                state.1 = fitted.len();
            }
            state.0 = Some((progress, elapsed));
        });

        let Ok((Some((progress, elapsed)), rows_shown)) = state.into_inner() else { return Ok(()) };
        if self.json {
            return writeln!(io::stdout(), "{}", as_json(task, &model, &progress));
        }
        if rows_shown > 0 {
            terminal.clear_last_lines(rows_shown)?;
        }
        let width = screen.map_or(usize::MAX, |(_, width)| usize::from(width).saturating_sub(1));
        let rows = frame(&task, &model, &progress, elapsed);
        rows.iter().try_for_each(|row| {
            writeln!(io::stdout(), "{}", console::truncate_str(row, width, "…"))
        })
    }
}

/// The board, with the heading and the lines beside it.
fn frame(task: &Task, model: &Model, progress: &Progress, elapsed: Duration) -> Vec<String> {
    let (position, best) = (task.game.position(), &progress.lines[0]);
    let mut notes: Vec<_> = task
        .heading
        .iter()
        .map(|line| display::harmless(line).replace(['\n', '\t'], " "))
        .collect();
    notes.push(match task.game.ending().filter(|_| best.moves.is_empty()) {
        Some(ending) => format!("The game is over: {ending}"),
        None => {
            let (turn, depth, seconds) = (position.turn(), best.depth, elapsed.as_secs_f64());
            format!("{turn} to move; depth {depth}, {} nodes, {seconds:.1} s", progress.nodes)
        }
    });
    notes.push(String::new());
    for line in progress.lines.iter().filter(|line| !line.moves.is_empty()) {
        let score =
            style(format!("{:>6}", display::score(model, line.score, position.turn()))).bold();
        notes.push(format!("{score}  {}", position.san_line(&line.moves)));
    }
    let board = display::board(position, Color::White, best.moves.first().copied());
    let row = |index: usize| {
        let left = board.get(index).cloned().unwrap_or(" ".repeat(BOARD_WIDTH));
        format!("{left}{GAP}{}", notes.get(index).map_or("", String::as_str)).trim_end().to_string()
    };
    (0..board.len().max(notes.len())).map(row).chain([String::new()]).collect()
}

fn as_json(task: Task, model: &Model, progress: &Progress) -> Value {
    let (position, mut object) = (task.game.position(), task.origin);
    let describe = |line: &Line| {
        let score = if position.turn() == Color::White { line.score } else { -line.score };
        let (mut at, mut san) = (position.clone(), Vec::new());
        for &mv in &line.moves {
            san.push(at.san(mv));
            at = at.after(mv);
        }
        let uci: Vec<_> = line.moves.iter().map(|mv| mv.uci(position.variant())).collect();
        let (unit, amount) =
            score.moves_to_mate().map_or(("cp", model.centipawns(score)), |moves| ("mate", moves));
        json!({ "score": { unit: amount }, "depth": line.depth, "san": san, "uci": uci })
    };
    object["fen"] = json!(position.fen());
    object["opening"] = json!(
        Opening::of(position).map(|opening| json!({ "eco": opening.eco, "name": opening.name }))
    );
    object["nodes"] = json!(progress.nodes);
    object["lines"] =
        progress.lines.iter().filter(|line| !line.moves.is_empty()).map(describe).collect();
    object
}
