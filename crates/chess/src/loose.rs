//! Moves as people type them and magazines print them.

use crate::{Move, MoveError, Position, notation::excerpt};

/// Word processors turn a hyphen into any of these.
pub(crate) fn is_dash(character: char) -> bool {
    matches!(character, '-' | '‐'..='―' | '−')
}

impl Position {
    /// Reads a move in algebraic notation or in coordinates, with letters of either case or with
    /// figurines. As in the standard, `bxc3` is a pawn's move if a pawn can make it.
    pub fn parse_loose(&self, text: &str) -> Result<Move, MoveError> {
        let plain = plain_spelling(text);
        let lower = plain.to_ascii_lowercase();
        let (first, rest) = lower.split_at_checked(1).unwrap_or(("", ""));
        // Only a writer who also uses small letters means a bishop by a capital B.
        let names_a_bishop = plain.starts_with('B') && plain.contains(char::is_lowercase);
        let readings = match &*lower.replace('0', "o").replace('-', "") {
            "oo" => vec![self.parse_san("O-O")],
            "ooo" => vec![self.parse_san("O-O-O")],
            _ if names_a_bishop => vec![self.parse_san(&format!("B{rest}"))],
            _ => vec![
                self.parse_uci(&lower.replace(['-', 'x', '='], "")),
                self.parse_san(&with_capital_promotion(&lower)),
                self.parse_san(&with_capital_promotion(&(first.to_ascii_uppercase() + rest))),
            ],
        };
        let text = excerpt(text);
        let has =
            |kind: fn(&MoveError) -> bool| readings.iter().any(|r| r.as_ref().is_err_and(kind));
        match readings.iter().flatten().collect::<Vec<_>>()[..] {
            [first, .., last] if first != last && plain.starts_with('B') => {
                Err(MoveError::Ambiguous(text))
            }
            [&mv, ..] => Ok(mv),
            [] if has(|error| matches!(error, MoveError::Ambiguous(_))) => {
                Err(MoveError::Ambiguous(text))
            }
            [] if has(|error| matches!(error, MoveError::Illegal(_))) => {
                Err(MoveError::Illegal(text))
            }
            [] => Err(MoveError::Malformed(text)),
        }
    }

    /// Whether a text that starts with a small `b` would be a legal move with a capital.
    pub(crate) fn could_be_a_bishops(&self, text: &str) -> bool {
        text.strip_prefix('b').is_some_and(|rest| self.parse_loose(&format!("B{rest}")).is_ok())
    }
}

/// The move in ASCII, less all that does not tell it from another.
fn plain_spelling(text: &str) -> String {
    let letter = |character| match character {
        '♔' | '♚' => Some('K'),
        '♕' | '♛' => Some('Q'),
        '♖' | '♜' => Some('R'),
        '♗' | '♝' => Some('B'),
        '♘' | '♞' => Some('N'),
        '×' | ':' => Some('x'),
        '♙' | '♟' | '\u{fe0e}' | '\u{fe0f}' | '(' | ')' | '/' | '.' | ' ' => None,
        _ if is_dash(character) => Some('-'),
        _ => Some(character),
    };
    let text: String = text.chars().filter_map(letter).collect();
    let is_mark = |character| "+#!?x†‡".contains(character);
    let text = text.trim_end_matches(is_mark);
    text.strip_suffix("ep").unwrap_or(text).trim_end_matches(is_mark).into()
}

fn with_capital_promotion(text: &str) -> String {
    match text.strip_suffix(['q', 'r', 'b', 'n']) {
        Some(rest) => rest.to_string() + &text[rest.len()..].to_ascii_uppercase(),
        None => text.into(),
    }
}
