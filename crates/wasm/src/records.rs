//! Users' text as games.

use gerenuk_chess::{
    Epd, Game,
    pgn::{Pgn, Reader},
};
use gerenuk_coach::Opening;
use gerenuk_uci::Frontend;
use serde_json::{Value, json};

use crate::{
    request::{Answer, send_progress},
    rules::read_fen,
    tree::Tree,
};

const GAMES_PER_MESSAGE: usize = 200;
/// No opening's name lies deeper in a game.
const NAMED_PLIES: usize = 40;
/// With the moves, these tell one game from another.
const IDENTIFYING_TAGS: [&str; 6] = ["White", "Black", "Date", "Round", "UTCTime", "Time"];

/// A FEN, a line of EPD, or the first game of some PGN, and whether more games follow.
pub fn read(text: &str) -> Answer {
    let first_line = text.trim().lines().next().unwrap_or("");
    let is_board = |word: &str| word.matches('/').count() >= 3 && !word.contains("//");
    let is_position =
        !first_line.starts_with(['[', '{']) && first_line.split_whitespace().take(3).any(is_board);
    let pgn = if is_position {
        let position = read_fen(first_line)
            .or_else(|cause| first_line.parse().map(|epd: Epd| epd.position).or(Err(cause)));
        Pgn::new(&Game::new(position?), None)
    } else {
        first_game(text)?
    };
    Ok(
        json!({ "tree": Tree::new(&pgn), "hasMore": !is_position && Reader::new(text.as_bytes()).nth(1).is_some() }),
    )
}

/// Sends every game as a library keeps it, in batches, each with the errors met on the way.
pub fn catalogue(text: &str, frontend: &dyn Frontend) -> Value {
    let mut reader = Reader::new(text.as_bytes());
    while !frontend.signals().stop {
        let (mut games, mut errors) = (Vec::new(), Vec::new());
        for game in reader.by_ref().take(GAMES_PER_MESSAGE) {
            match game {
                Ok(pgn) => games.push(record(&pgn)),
                Err(cause) => errors.push(cause.to_string()),
            }
        }
        if games.is_empty() && errors.is_empty() {
            break;
        }
        send_progress(frontend, json!({ "games": games, "errors": errors }));
    }
    Value::Null
}

pub fn first_game(text: &str) -> Result<Pgn, String> {
    let first =
        Reader::new(text.as_bytes()).next().ok_or("there is no game or position in this text")?;
    first.map_err(|cause| cause.to_string())
}

pub fn record(pgn: &Pgn) -> Value {
    let tag = |name| pgn.tag(name).filter(|value| !value.chars().all(|c| "?. ".contains(c)));
    let named = || {
        let positions = pgn.main_line.plies.iter().take(NAMED_PLIES).scan(
            pgn.start.clone(),
            |position, ply| {
                *position = ply.after(position);
                Some(position.clone())
            },
        );
        positions.collect::<Vec<_>>().iter().rev().find_map(Opening::of).map(|opening| opening.name)
    };
    let summary = json!({
        "id": identity(pgn),
        "white": tag("White").unwrap_or(""),
        "black": tag("Black").unwrap_or(""),
        "event": tag("Event").unwrap_or(""),
        "date": tag("Date").or(tag("UTCDate")).unwrap_or(""),
        "opening": tag("Opening").or_else(named).unwrap_or(""),
        "result": pgn.outcome.map_or("*".into(), |outcome| outcome.to_string()),
        "plies": pgn.main_line.plies.len(),
    });
    json!({ "summary": summary, "pgn": pgn.to_string() })
}

/// Libraries store this, so it must never change: FNV-1a, in 128 bits.
fn identity(pgn: &Pgn) -> String {
    let known = |name| pgn.tag(name).filter(|value| !value.starts_with('?')).unwrap_or("");
    let mut bytes = (IDENTIFYING_TAGS.map(known).join("\n") + "\n" + &pgn.start.fen()).into_bytes();
    bytes.extend(
        pgn.main_line.plies.iter().flat_map(|ply| ply.mv.map_or(0, |mv| mv.bits()).to_le_bytes()),
    );
    let hash = bytes.into_iter().fold(0x6c62272e07bb014262b821756295c58d, |hash: u128, byte| {
        (hash ^ u128::from(byte)).wrapping_mul(1 << 88 | 0x13b)
    });
    format!("{hash:032x}")
}
