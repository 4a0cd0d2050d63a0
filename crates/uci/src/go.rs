//! The arguments of `go`.

use std::time::Duration;

use gerenuk_chess::{Color, Position};
use gerenuk_search::{Clock, Limits};

/// Deeper than any count that could finish, except down a line of forced moves.
const MAX_PERFT_DEPTH: u64 = 64;
const NUMERIC_LIMITS: [&str; 10] =
    ["wtime", "btime", "winc", "binc", "movestogo", "depth", "nodes", "mate", "movetime", "perft"];

#[derive(Debug, Default, PartialEq)]
pub struct Go {
    pub limits: Limits,
    pub is_infinite: bool,
    pub is_ponder: bool,
    /// Whether it asks a question that a book's or a level's move would not answer.
    pub is_analysis: bool,
    pub perft: Option<u32>,
    /// What was left out, and why. The search goes ahead, since the interface waits for a move.
    pub errors: Vec<String>,
}

impl Go {
    pub fn parse(text: &str, position: &Position, move_overhead: Duration) -> Self {
        let mut go = Self::default();
        let mut numbers = [None; NUMERIC_LIMITS.len()];
        let mut root_moves = Vec::new();
        let is_flag = |word: &str| ["infinite", "ponder", "searchmoves"].contains(&word);
        let is_argument = |word: &&str| !is_flag(word) && !NUMERIC_LIMITS.contains(word);
        let mut words = text.split_whitespace().peekable();
        while let Some(word) = words.next() {
            if let Some(index) = NUMERIC_LIMITS.iter().position(|&name| name == word) {
                let text = words.next_if(is_argument).unwrap_or("");
                let number = read_number(text);
                if number.is_none() {
                    go.errors.push(format!("invalid number {text:?} after {word}"));
                }
                // The least of a limit is safer than none, which would never answer.
                numbers[index] = number.or(Some(0));
            }
            while let Some(text) = words.next_if(|text| word == "searchmoves" && is_argument(text))
            {
                match position.parse_uci(text) {
                    Ok(mv) => root_moves.push(mv),
                    Err(error) => go.errors.push(format!("{error} in searchmoves")),
                }
            }
            go.is_infinite |= word == "infinite";
            go.is_ponder |= word == "ponder";
            go.is_analysis |= ["infinite", "searchmoves", "mate"].contains(&word);
        }

        let [wtime, btime, winc, binc, moves_to_go, depth, nodes, mate, move_time, perft] = numbers;
        if perft.is_some_and(|depth| depth > MAX_PERFT_DEPTH) {
            go.errors.push(format!("invalid perft depth: the most is {MAX_PERFT_DEPTH}"));
        }
        let small = |number: u64| u32::try_from(number).unwrap_or(u32::MAX);
        go.perft = perft.map(small);
        let (own, other, increment) = match position.turn() {
            Color::White => (wtime, btime, winc),
            Color::Black => (btime, wtime, binc),
        };
        let clock = own.or(other).map(|time| Clock {
            remaining: Duration::from_millis(time).saturating_sub(move_overhead),
            increment: Duration::from_millis(increment.unwrap_or(0)),
            moves_to_go: moves_to_go.filter(|&moves| moves > 0).map(small),
        });
        go.limits = Limits::default().root_moves(root_moves);
        if !go.is_infinite {
            go.limit(Limits::clock, clock);
            go.limit(Limits::move_time, move_time.map(Duration::from_millis));
        }
        go.limit(Limits::depth, depth.map(small));
        go.limit(Limits::nodes, nodes);
        go.limit(Limits::mate, mate.map(small));
        go
    }

    fn limit<T>(&mut self, with: fn(Limits, T) -> Limits, value: Option<T>) {
        if let Some(value) = value {
            self.limits = with(std::mem::take(&mut self.limits), value);
        }
    }
}

/// Interfaces send negative clocks, and some send fractions.
fn read_number(text: &str) -> Option<u64> {
    let rounded = || text.parse::<f64>().ok().filter(|number| number.is_finite()).map(|n| n as u64);
    text.parse().ok().or_else(rounded)
}
