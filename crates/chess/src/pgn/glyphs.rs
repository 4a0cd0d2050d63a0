//! The signs that annotators write, and the results of games.

use crate::{Color, Outcome, loose::is_dash};

/// The numeric annotation glyph for a sign such as `!?` or `±`.
pub fn nag(sign: &str) -> Option<u8> {
    Some(match &*sign.replace(is_dash, "-") {
        "!" => 1,
        "?" => 2,
        "!!" | "‼" | "!!!" => 3,
        "??" | "⁇" | "???" => 4,
        "!?" | "⁉" => 5,
        "?!" | "⁈" => 6,
        "□" => 7,
        "=" => 10,
        "∞" | "~" => 13,
        "+=" | "+/=" | "⩲" => 14,
        "=+" | "=/+" | "⩱" => 15,
        "+/-" | "±" => 16,
        "-/+" | "∓" => 17,
        "+-" => 18,
        "-+" => 19,
        "⨀" => 22,
        "⟳" => 32,
        "↑" => 36,
        "→" => 40,
        "=/∞" | "=∞" => 44,
        "⇆" => 132,
        "∆" | "Δ" => 140,
        "⌓" => 142,
        "N" | "TN" => 146,
        _ => return None,
    })
}

/// The result that a text begins with, in any usual spelling, and its length.
pub fn result(text: &str) -> Option<(Outcome, usize)> {
    fn half_points(text: &str) -> Option<(u8, &str)> {
        let spellings = [("1/2", 1), ("½", 1), ("0.5", 1), ("1", 2), ("0", 0)];
        spellings.into_iter().find_map(|(word, points)| Some((points, text.strip_prefix(word)?)))
    }
    let (white, after_white) = half_points(text)?;
    let after_dash = after_white.trim_start_matches(' ').strip_prefix(|c| is_dash(c) || c == ':');
    let (outcome, rest) =
        match (white, after_dash.and_then(|rest| half_points(rest.trim_start_matches(' ')))) {
            (2, Some((0, rest))) => (Outcome::Win(Color::White), rest),
            (0, Some((2, rest))) => (Outcome::Win(Color::Black), rest),
            (1, Some((1, rest))) => (Outcome::Draw, rest),
            (1, None) => (Outcome::Draw, after_white),
            _ => return None,
        };
    (!rest.starts_with(char::is_alphanumeric)).then_some((outcome, text.len() - rest.len()))
}
