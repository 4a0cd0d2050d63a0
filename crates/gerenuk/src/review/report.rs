//! One game's review, for a terminal.

use console::style;
use gerenuk_chess::{Color, pgn::Pgn};
use gerenuk_coach::{Label, Phase, Review};

use super::summary;
use crate::display;

const GRAPH_ROWS: usize = 7;
const GRAPH_COLUMNS: usize = 72;
const EIGHTHS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const COUNTED: [(Label, &str); 4] = [
    (Label::Great, "Great moves"),
    (Label::Inaccuracy, "Inaccuracies"),
    (Label::Mistake, "Mistakes"),
    (Label::Blunder, "Blunders"),
];

pub fn game(pgn: &Pgn, review: &Review) -> String {
    let [white, black] = Color::ALL.map(|side| display::harmless(summary::name(pgn, side)));
    let result = pgn.outcome.map_or("*".into(), |outcome| outcome.to_string());
    let mut lines = vec![style(format!("{white} - {black}  {result}")).bold().to_string()];
    lines.extend(review.opening.map(|opening| opening.to_string()));
    if review.moves().next().is_none() {
        lines.push("There are no moves to review.".into());
    } else {
        for part in [graph(review), table(review), remarks(review)] {
            lines.extend([String::new()].into_iter().chain(part));
        }
    }
    lines.join("\n") + "\n"
}

/// White's chances from left to right, and under them a sign at each mistake.
fn graph(review: &Review) -> Vec<String> {
    let verdicts: Vec<_> = review.moves().map(|(_, verdict)| verdict).collect();
    let columns = verdicts.chunks(verdicts.len().div_ceil(GRAPH_COLUMNS));
    let row = |row: usize| {
        let bars = columns.clone().filter_map(|column| column.last()).map(|last| {
            let chances = last.worth.for_white(last.position().turn()).win_percent();
            let eighths = (chances / 100.0 * (8 * GRAPH_ROWS) as f64).round() as usize;
            EIGHTHS[eighths.saturating_sub(8 * row).min(8)]
        });
        let label = [(GRAPH_ROWS - 1, "White"), (GRAPH_ROWS / 2, "even"), (0, "Black")];
        let label = label.into_iter().find(|label| label.0 == row).map_or("", |label| label.1);
        format!("{label:>5} │{}", bars.collect::<String>()).trim_end().into()
    };
    let signs = columns.clone().map(|column| {
        if column.iter().any(|verdict| verdict.label >= Label::Mistake) { '?' } else { '─' }
    });
    (0..GRAPH_ROWS)
        .rev()
        .map(row)
        .chain([format!("      └{}", signs.collect::<String>())])
        .collect()
}

fn table(review: &Review) -> Vec<String> {
    let row = |name: &str, [white, black]: [String; 2]| format!("{name:<14}{white:>7}{black:>7}");
    let accuracy = review.accuracy();
    let percentages = |phase| {
        Color::ALL.map(|side| accuracy.of(side, phase).map_or("-".into(), |it| format!("{it:.0}%")))
    };
    let count = |label, side| {
        let all = review.moves().map(|(_, verdict)| (verdict.label, verdict.position().turn()));
        all.filter(|&found| found == (label, side)).count().to_string()
    };
    let mut rows =
        vec![row("", Color::ALL.map(|side| side.to_string())), row("Accuracy", percentages(None))];
    rows.extend(Phase::ALL.map(|phase| row(&format!("  {phase}"), percentages(Some(phase)))));
    rows.extend(COUNTED.map(|(label, name)| row(name, Color::ALL.map(|side| count(label, side)))));
    rows
}

fn remarks(review: &Review) -> Vec<String> {
    let (turning_points, mut lines) = (review.turning_points(), Vec::new());
    for (ply, verdict) in review.moves().filter(|(_, verdict)| verdict.label.glyph().is_some()) {
        lines.push(display::verdict(verdict));
        if let Some(better) = verdict.explanation.better_line() {
            let turn = if turning_points.contains(&ply) { "A turning point. " } else { "" };
            lines.push(
                style(format!("    {turn}Better: {}", verdict.position().san_line(better)))
                    .dim()
                    .to_string(),
            );
        }
    }
    lines
}
