//! Talking with a person at a prompt.

use std::io::{self, BufRead, IsTerminal, Read, Write};

use gerenuk_chess::MoveError;

use crate::display;

const MAX_LINE_BYTES: u64 = 1024;

pub fn say(text: &str) -> io::Result<()> {
    writeln!(io::stdout(), "{text}")
}

/// Says why some text is no move, and what to try.
pub fn correct(error: &MoveError, advice: &str) -> io::Result<()> {
    say(&format!("That is an {}. {advice}", display::harmless(&error.to_string())))
}

/// `None` at the end of the input.
pub fn ask(prompt: &str) -> io::Result<Option<String>> {
    write!(io::stdout(), "{prompt}")?;
    io::stdout().flush()?;
    let mut bytes = Vec::new();
    io::stdin().lock().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes)?;
    // A terminal has ended the prompt's line already, by showing what was typed.
    if bytes.is_empty() || !io::stdin().is_terminal() {
        say("")?;
    }
    Ok((!bytes.is_empty()).then(|| String::from_utf8_lossy(&bytes).trim().into()))
}
