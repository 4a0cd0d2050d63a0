//! A game as text, which reads back as the same game.

use std::fmt;

use super::{Line, Pgn};
use crate::{Outcome, Position};

const LINE_WIDTH: usize = 79;

pub fn result(outcome: Option<Outcome>) -> String {
    outcome.map_or("*".into(), |outcome| outcome.to_string())
}

impl fmt::Display for Pgn {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (name, value) in &self.tags {
            let value = value.replace('\\', "\\\\").replace('"', "\\\"").replace(['\n', '\r'], " ");
            writeln!(out, "[{name} \"{value}\"]")?;
        }
        if !self.tags.is_empty() {
            writeln!(out)?;
        }
        let mut text = Movetext::default();
        text.line(&self.main_line, self.start.clone());
        text.word(&result(self.outcome));
        writeln!(out, "{}", text.text)
    }
}

#[derive(Default)]
struct Movetext {
    text: String,
    line_start: usize,
    /// The brackets of variations that have no word in them yet.
    opening: String,
}

impl Movetext {
    fn line(&mut self, line: &Line, mut position: Position) {
        line.comments.iter().for_each(|comment| self.comment(comment));
        let mut is_interrupted = true;
        for ply in &line.plies {
            let san = ply.mv.map_or("--".into(), |mv| position.san(mv));
            self.word(&(position.move_number_text(is_interrupted) + &san));
            ply.nags.iter().for_each(|nag| self.word(&format!("${nag}")));
            ply.comments.iter().for_each(|comment| self.comment(comment));
            for variation in &ply.variations {
                self.opening.push('(');
                self.line(variation, position.clone());
                self.close_variation();
            }
            is_interrupted = !ply.comments.is_empty() || !ply.variations.is_empty();
            position = ply.after(&position);
        }
    }

    fn close_variation(&mut self) {
        if self.opening.is_empty() && self.text.len() - self.line_start < LINE_WIDTH {
            self.text.push(')');
        } else {
            self.word(")");
        }
    }

    /// A comment is never wrapped, since its line ends are part of it.
    fn comment(&mut self, comment: &str) {
        if comment.contains('}') {
            self.word(&format!("; {}\n", comment.replace(['\n', '\r'], " ")));
        } else {
            self.word(&format!("{{{}}}", comment.replace("\n[Event \"", "\n [Event \"")));
        }
    }

    fn word(&mut self, word: &str) {
        let (opening, used) =
            (std::mem::take(&mut self.opening), self.text.len() - self.line_start);
        let start = self.text.len();
        if used > 0 {
            self.text.push(if used + 1 + opening.len() + word.len() > LINE_WIDTH {
                '\n'
            } else {
                ' '
            });
        }
        self.text.extend([&opening, word]);
        if let Some(last_break) = self.text[start..].rfind('\n') {
            self.line_start = start + last_break + 1;
        }
    }
}
