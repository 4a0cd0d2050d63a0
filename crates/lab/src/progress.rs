//! Progress bars, which show on standard error and only on a terminal.

use std::{fmt::Display, io::Write, time::Duration};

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

/// Says how fast some work went, if there was any.
pub fn say_speed(count: u64, unit: &str, time: Duration) {
    if count > 0 {
        let speed = count as f64 / time.as_secs_f64();
        say(format_args!("{count} {unit} in {time:.1?}: {speed:.0} a second"));
    }
}
