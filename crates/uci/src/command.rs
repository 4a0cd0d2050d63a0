//! Telling the commands apart.

/// The kind of a line from the interface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is named for its word in the protocol")]
pub enum Command {
    Uci,
    Debug,
    IsReady,
    SetOption,
    Register,
    UciNewGame,
    Position,
    Go,
    Stop,
    PonderHit,
    Quit,
    Bench,
    Eval,
    Display,
    Help,
    GenFens,
}

impl Command {
    /// The first known word of a line, and the text after it. The protocol skips unknown words.
    pub fn find(mut line: &str) -> Option<(Self, &str)> {
        loop {
            let (word, rest) = first_word(line)?;
            if let Some(command) = Self::named(word) {
                return Some((command, rest));
            }
            line = rest;
        }
    }

    fn named(word: &str) -> Option<Self> {
        Some(match word {
            "uci" => Self::Uci,
            "debug" => Self::Debug,
            "isready" => Self::IsReady,
            "setoption" => Self::SetOption,
            "register" => Self::Register,
            "ucinewgame" => Self::UciNewGame,
            "position" => Self::Position,
            "go" => Self::Go,
            "stop" => Self::Stop,
            "ponderhit" => Self::PonderHit,
            "quit" => Self::Quit,
            "bench" => Self::Bench,
            "genfens" => Self::GenFens,
            "eval" => Self::Eval,
            "d" => Self::Display,
            "help" => Self::Help,
            _ => return None,
        })
    }
}

/// The first word and the trimmed rest, or `None` if the text is blank.
pub fn first_word(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (!word.is_empty()).then(|| (word, rest.trim_start()))
}

/// The trimmed text before and after a keyword. Without the keyword, all of it comes before.
pub fn split_at_word<'a>(text: &'a str, keyword: &str) -> (&'a str, &'a str) {
    let text = text.trim();
    let mut unread = text;
    while let Some((word, rest)) = first_word(unread) {
        if word == keyword {
            return (text[..text.len() - unread.len()].trim_end(), rest);
        }
        unread = rest;
    }
    (text, "")
}
