//! Progress bars, which show on standard error and only on a terminal.

use std::{fmt::Display, io::Write};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar that vanishes when it is dropped.
pub fn bar(task: &'static str, unit: &str, total: u64) -> ProgressBar {
    let template =
        format!("{{prefix}} {{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left {{msg}}");
    let style = ProgressStyle::with_template(&template).expect("the template is valid");
    ProgressBar::new(total)
        .with_style(style)
        .with_prefix(task)
        .with_finish(ProgressFinish::AndClear)
}

/// Prints a line of results. Hours of work must not be lost because its reader has gone away.
pub fn say(line: impl Display) {
    let _ = writeln!(std::io::stdout(), "{line}");
}
