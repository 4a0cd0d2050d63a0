//! Boards, scores and errors for a person to read. Colour appears only on a terminal.

use std::{
    fmt::Display,
    io::{self, Write},
};

use console::{Style, style};
use gerenuk_chess::{Color, Move, Piece, Position, Square};
use gerenuk_coach::{Label, Verdict};
use gerenuk_eval::{Model, Score};

/// The width of every line of a [`board`].
pub const BOARD_WIDTH: usize = 26;

// Places in the palette of 256 colours.
const LIGHT_SQUARE: u8 = 180;
const DARK_SQUARE: u8 = 137;
const MARKED_SQUARE: u8 = 107;
const INKS: [u8; 2] = [231, 16];

/// Nine lines, seen from one side, with a move's squares marked.
pub fn board(position: &Position, seen_from: Color, marked: Option<Move>) -> Vec<String> {
    let turned = |index: u8| if seen_from == Color::White { index } else { 7 - index };
    let rank = |row: u8| {
        let squares =
            (0..8).map(|column| square(position, Square::new(turned(column), turned(row)), marked));
        format!("{} {}", turned(row) + 1, squares.collect::<String>())
    };
    let files: String =
        (0..8).map(|column| format!(" {} ", char::from(b'a' + turned(column)))).collect();
    (0..8).rev().map(rank).chain([format!("  {files}")]).collect()
}

fn square(position: &Position, square: Square, marked: Option<Move>) -> String {
    let piece = position.piece_at(square);
    if !console::colors_enabled() {
        return format!(" {} ", piece.map_or('.', Piece::letter));
    }
    let ground = match marked {
        Some(mv) if square == mv.from() || square == mv.to() => MARKED_SQUARE,
        _ if (square.file() + square.rank()).is_multiple_of(2) => DARK_SQUARE,
        _ => LIGHT_SQUARE,
    };
    // Letters, since many terminals draw the chess symbols tiny, or the pawn as an emoji.
    let letter = piece.map_or(' ', Piece::letter);
    let ink = INKS[piece.map_or(0, |piece| piece.color().index())];
    Style::new()
        .bold()
        .color256(ink)
        .on_color256(ground)
        .apply_to(format!(" {letter} "))
        .to_string()
}

/// A score for the side to move, from White's side: `+0.31`, `#-3`, or a known result.
pub fn score(model: &Model, score: Score, turn: Color) -> String {
    let score = if turn == Color::White { score } else { -score };
    match score.moves_to_mate() {
        Some(moves) => format!("#{moves}"),
        None if score.is_decisive() => if score.is_win() { "1-0" } else { "0-1" }.into(),
        None => format!("{:+.2}", f64::from(model.centipawns(score)) / 100.0),
    }
}

/// A move with its sign, the score before and after it, and its caption.
pub fn verdict(verdict: &Verdict) -> String {
    let (position, label) = (verdict.position(), verdict.label);
    let ink = match label {
        Label::Blunder => Style::new().red(),
        Label::Mistake => Style::new().magenta(),
        Label::Inaccuracy => Style::new().yellow(),
        _ => Style::new().green(),
    };
    let mv = position.san_line(&[verdict.mv]) + label.glyph().map_or("", |(sign, _)| sign);
    let [best, worth] = [verdict.best_worth, verdict.worth].map(|it| it.for_white(position.turn()));
    let scores = if best == worth { worth.to_string() } else { format!("{best} to {worth}") };
    format!("{} ({label}, {scores})  {}", ink.bold().apply_to(mv), verdict.explanation.caption())
}

/// Text from a file, less the codes that would command a terminal.
pub fn harmless(text: &str) -> String {
    text.replace(
        |character: char| character.is_control() && !"\n\t".contains(character),
        "\u{fffd}",
    )
}

pub fn complain(cause: &dyn Display) {
    let label = style("error:").for_stderr().red().bold();
    let _ = writeln!(io::stderr(), "{label} {}", harmless(&cause.to_string()));
}

/// Reports one broken entry among many. In JSON it keeps its place, as `{"error"}`.
pub fn refuse(error: &dyn Display, cause: &str, as_json: bool) -> io::Result<()> {
    complain(error);
    if as_json {
        writeln!(io::stdout(), "{}", serde_json::json!({ "error": cause }))
    } else {
        Ok(())
    }
}
