//! A review written into its game.

use gerenuk_chess::{
    Move,
    pgn::{Line, Pgn, Ply},
};

use super::{Label, Review, Verdict};
use crate::Worth;

/// Begins each of the coach's comments, so that a second review can replace them.
const SIGNATURE: &str = "Gerenuk:";
/// The glyphs from `!` to `?!`.
const MOVE_GLYPHS: std::ops::RangeInclusive<u8> = 1..=6;

impl Review {
    /// Adds scores, glyphs, captions and better lines to the game that was reviewed. All that its
    /// author wrote stays, and only the comments and lines of an earlier review are replaced.
    pub fn annotate(&self, pgn: &mut Pgn) {
        if let Some(opening) = self.opening {
            for (name, value) in [("ECO", opening.eco), ("Opening", opening.name)] {
                if pgn.tag(name).is_none_or(|old| old == "?") {
                    pgn.set_tag(name, value);
                }
            }
        }
        if pgn.tag("Annotator").is_none() {
            pgn.set_tag("Annotator", "Gerenuk");
        }
        for (ply, verdict) in pgn.main_line.plies.iter_mut().zip(&self.verdicts) {
            verdict.iter().for_each(|verdict| annotate(ply, verdict));
        }
    }
}

fn annotate(ply: &mut Ply, verdict: &Verdict) {
    let is_ours = |comment: &String| comment.starts_with(SIGNATURE);
    ply.comments.retain(|comment| !is_ours(comment));
    ply.variations.retain(|line| !line.comments.first().is_some_and(is_ours) || has_notes(line));

    if let Some((_, glyph)) = verdict.label.glyph() {
        if !ply.nags.iter().any(|nag| MOVE_GLYPHS.contains(nag)) {
            ply.nags.insert(0, glyph);
        }
        let (label, caption) = (verdict.label, verdict.explanation.caption());
        let kind = if label == Label::Great { "great move".into() } else { label.to_string() };
        ply.comments.push(format!("{SIGNATURE} {kind}. {caption}"));
    }
    let after = verdict.position().after(verdict.mv);
    if !after.is_checkmate() && !ply.comments.iter().any(|comment| comment.contains("[%eval")) {
        let score = score_after(verdict).to_string();
        ply.comments.insert(0, format!("[%eval {}]", score.trim_start_matches('+')));
    }
    if let Some(better) = verdict.explanation.better_line() {
        let worth = verdict.best_worth.for_white(verdict.position().turn());
        ply.variations.push(variation(format!("{SIGNATURE} better, {worth}"), better));
    }
}

/// From White's side, and with the move itself no longer counted towards a mate.
fn score_after(verdict: &Verdict) -> Worth {
    let worth = if let Worth::Mate(moves @ 1..) = verdict.worth {
        Worth::Mate(moves - 1)
    } else {
        verdict.worth
    };
    worth.for_white(verdict.position().turn())
}

/// Whether somebody has written in one of the coach's lines.
fn has_notes(line: &Line) -> bool {
    let is_noted =
        |ply: &Ply| !(ply.comments.is_empty() && ply.variations.is_empty() && ply.nags.is_empty());
    line.comments.len() > 1 || line.plies.iter().any(is_noted)
}

fn variation(comment: String, moves: &[Move]) -> Line {
    let mut line = Line::default();
    line.comments.push(comment);
    line.plies.resize_with(moves.len(), Ply::default);
    line.plies.iter_mut().zip(moves).for_each(|(ply, &mv)| ply.mv = Some(mv));
    line
}
