//! From bytes to the tokens of PGN.

use std::{borrow::Cow, io::Read};

use super::{
    MAX_GAME_BYTES, MAX_TOKEN_BYTES, glyphs,
    source::{LOOKAHEAD, Source},
};
use crate::Outcome;

/// No comment holds this, so one that reaches it was never closed.
const NEXT_GAME: &[u8] = b"[Event \"";
const QUOTES: [char; 6] = ['"', '“', '”', '„', '«', '»'];

#[derive(Debug)]
pub enum Token {
    Tag(String, String),
    Comment(String),
    Nag(u8),
    Open,
    Close,
    MoveNumber(u32),
    /// `None` for `*`.
    Result(Option<Outcome>),
    /// Anything else, of this length. [`Lexer::word`] has its text.
    Word(usize),
    /// Text that was skipped, and why.
    Fault(String),
    /// A long stretch with nothing in it, given so that the caller can keep to its limits.
    Gap,
    End,
}

pub struct Lexer<R> {
    pub source: Source<R>,
    /// The line that has been reached.
    pub line: u64,
    /// The line on which the last token began.
    pub token_line: u64,
}

impl<R: Read> Lexer<R> {
    pub fn new(stream: R) -> Self {
        Self { source: Source::new(stream), line: 1, token_line: 1 }
    }

    #[inline]
    pub fn word(&self, length: usize) -> Cow<'_, str> {
        text_of(self.source.behind(length))
    }

    #[inline]
    pub fn next(&mut self) -> Token {
        let window = self.source.window();
        let mut blank = 0;
        while let Some(length) =
            window.get(blank..).filter(|_| blank < LOOKAHEAD).and_then(blank_length)
        {
            self.line += u64::from(window[blank] == b'\n');
            blank += length;
        }
        self.token_line = self.line;
        let window = &window[blank..];
        let (token, length) = match window.first() {
            None => (Token::End, 0),
            Some(_) if blank >= LOOKAHEAD => (Token::Gap, 0),
            Some(&opening @ (b'{' | b';' | b'%')) => {
                self.source.advance(blank + 1);
                return self.read_comment(opening);
            }
            Some(b'[') => read_tag(window),
            Some(b'(') => (Token::Open, 1),
            Some(b')') => (Token::Close, 1),
            Some(b'*') => (Token::Result(None), 1),
            Some(b'}') => (Token::Fault("} closes no comment".into()), 1),
            Some(b'$') => read_nag(window),
            Some(b'0'..=b'9' | 0xc2) => read_number_or_result(window),
            Some(_) => read_word(window),
        };
        self.source.advance(blank + length);
        token
    }

    /// `{` runs to `}`, and `;` to the end of its line. So does `%`, whose line is not for us.
    fn read_comment(&mut self, opening: u8) -> Token {
        let mut text = Vec::new();
        loop {
            let window = self.source.window();
            let is_end = |&byte: &u8| byte == b'\n' || opening == b'{' && byte == b'}';
            let searched = &window[..window.len().min(MAX_TOKEN_BYTES)];
            let length = searched.iter().position(is_end).unwrap_or(searched.len());
            text.extend_from_slice(&window[..length]);
            let end = searched.get(length).copied();
            let is_cut_off = window.is_empty()
                || end == Some(b'\n') && window[length + 1..].starts_with(NEXT_GAME);
            self.line += u64::from(end == Some(b'\n'));
            self.source.advance(length + usize::from(end.is_some()));
            match (opening, end) {
                _ if text.len() as u64 > MAX_GAME_BYTES => return Token::Gap,
                (b'{', Some(b'}')) => break,
                (b'{', _) if is_cut_off => {
                    return Token::Fault("a comment is never closed with }".into());
                }
                (b'{', _) => text.extend(end),
                _ if end.is_some() || is_cut_off => break,
                _ => {}
            }
        }
        if opening == b'%' { Token::Gap } else { Token::Comment(text_of(&text).trim().into()) }
    }
}

#[inline]
fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}

/// The whole characters among the first few bytes.
fn start_of(bytes: &[u8], length: usize) -> &str {
    bytes[..bytes.len().min(length)].utf8_chunks().next().map_or("", |chunk| chunk.valid())
}

/// The length of the first character, if it only separates tokens.
#[inline]
fn blank_length(bytes: &[u8]) -> Option<usize> {
    match bytes.first()? {
        0..=b' ' | b'.' | b',' => Some(1),
        ..0x80 => None,
        _ => {
            let is_blank = |c: &char| {
                c.is_whitespace()
                    || matches!(c, '…' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
            };
            start_of(bytes, 4).chars().next().filter(is_blank).map(char::len_utf8)
        }
    }
}

fn too_long(what: &str) -> Token {
    Token::Fault(format!("a {what} is longer than the limit of {MAX_TOKEN_BYTES} bytes"))
}

#[inline]
fn read_word(window: &[u8]) -> (Token, usize) {
    let mut length = 1;
    while let Some(&byte) = window.get(length) {
        let ends = match byte {
            b'a'..=b'z' | b'A'..=b'Z' => false,
            // A result may follow a check with no space.
            b'0'..=b'9' => matches!(window[length - 1], b'#' | b'+'),
            // The dots of `e.p.`, and the brackets of `e8(Q)`.
            b'.' => !matches!(window[length - 1..], [b'e', _, b'p', ..]),
            b'(' if matches!(
                window[length - 1..],
                [b'1' | b'8', _, b'Q' | b'R' | b'B' | b'N', b')', ..]
            ) =>
            {
                length += 2;
                false
            }
            b'{' | b'}' | b'(' | b')' | b'[' | b';' | b'$' | b'*' => true,
            _ => blank_length(&window[length..]).is_some(),
        };
        if length > MAX_TOKEN_BYTES {
            return (too_long("word"), length);
        }
        if ends {
            break;
        }
        length += 1;
    }
    (Token::Word(length), length)
}

#[inline]
fn leading_number(bytes: &[u8]) -> (u32, usize) {
    let digits = bytes.iter().take(9).take_while(|byte| byte.is_ascii_digit());
    digits
        .fold((0, 0), |(number, length), digit| (10 * number + u32::from(digit - b'0'), length + 1))
}

#[inline]
fn read_number_or_result(window: &[u8]) -> (Token, usize) {
    let (number, digits) = leading_number(window);
    if number > 0 && window.get(digits) == Some(&b'.') {
        return (Token::MoveNumber(number), digits + 1);
    }
    match glyphs::result(start_of(window, LOOKAHEAD / 2)) {
        Some((outcome, length)) => (Token::Result(Some(outcome)), length),
        None if number > 0 && !window.get(digits).is_some_and(u8::is_ascii_digit) => {
            (Token::MoveNumber(number), digits)
        }
        None => read_word(window),
    }
}

fn read_nag(window: &[u8]) -> (Token, usize) {
    let (number, digits) = leading_number(&window[1..]);
    let nag = u8::try_from(number).ok().filter(|_| digits > 0);
    (nag.map_or_else(|| Token::Fault("$ needs a number up to 255".into()), Token::Nag), 1 + digits)
}

/// A tag ends at the first `]` after a closing quote, or failing that at the last on its line, so
/// that a value may hold brackets, and quotes that nobody escaped.
fn read_tag(window: &[u8]) -> (Token, usize) {
    let (mut last_bracket, mut quotes, mut after_quote, mut is_escaped) = (None, 0, false, false);
    for (index, &byte) in window.iter().enumerate() {
        match byte {
            b'\n' => return close_tag(window, last_bracket, index),
            _ if index >= MAX_TOKEN_BYTES => return (too_long("tag"), index),
            b']' if quotes == 0 || quotes > 1 && after_quote => {
                return close_tag(window, Some(index), index);
            }
            b']' => last_bracket = Some(index),
            _ => {}
        }
        let is_quote = byte == b'"' && !is_escaped;
        quotes += usize::from(is_quote);
        after_quote = is_quote || after_quote && byte == b' ';
        is_escaped = byte == b'\\' && !is_escaped;
    }
    close_tag(window, last_bracket, window.len())
}

fn close_tag(window: &[u8], bracket: Option<usize>, line_end: usize) -> (Token, usize) {
    let Some(bracket) = bracket else {
        return (Token::Fault("a tag is never closed with ]".into()), line_end);
    };
    let text = text_of(&window[1..bracket]);
    let text = text.trim();
    let name_end = text.find(|c: char| !c.is_alphanumeric() && !"_-+#=:".contains(c));
    let (name, value) = text.split_at(name_end.unwrap_or(text.len()));
    let value = value.trim_start();
    let unquote = |quotes: &[char]| value.strip_prefix(quotes)?.strip_suffix(quotes);
    let token = match unquote(&QUOTES).or_else(|| unquote(&['\'', '‘', '’'])) {
        Some(value) if !name.is_empty() => Token::Tag(name.into(), unescape(value)),
        _ if name.starts_with(char::is_uppercase) && !value.is_empty() => {
            Token::Tag(name.into(), value.into())
        }
        // A command such as `[%clk 0:01:00]` that has lost its braces.
        _ if text.starts_with('%') => Token::Comment(format!("[{text}]")),
        // A forum's `[pgn]`, or `[#]` for a diagram.
        _ => Token::Gap,
    };
    (token, bracket + 1)
}

/// A backslash before anything but a quote or a backslash is just a backslash.
fn unescape(value: &str) -> String {
    if !value.contains('\\') {
        return value.into();
    }
    value.split("\\\\").map(|part| part.replace("\\\"", "\"")).collect::<Vec<_>>().join("\\")
}
