//! Finding where each game begins and ends, also when it is broken or lies among other text.

use std::io::Read;

use super::{
    MAX_GAME_BYTES, MAX_GAME_ITEMS, Pgn, PgnError, ROSTER,
    builder::{self, Builder},
    glyphs,
    lexer::{Lexer, Token},
};
use crate::MoveError;

/// A game that runs on this far past its limit is no game, and nothing after it is read.
const GIVE_UP_BYTES: u64 = 2 * MAX_GAME_BYTES;

/// A standard tag that repeats one of the first so many begins a new game.
const TAGS_COMPARED: usize = 64;

/// The games of a stream of UTF-8, one at a time. After a broken game it goes on with the next.
pub struct Reader<R> {
    lexer: Lexer<R>,
    /// The token that showed that the last game had ended.
    held_back: Option<Token>,
    games: u64,
}

/// The game being read.
#[derive(Default)]
struct Draft {
    pgn: Pgn,
    /// `None` before the moves, and after a fault.
    builder: Option<Builder>,
    has_movetext: bool,
    /// Whether it has been only talk so far, in which nothing but a tag or a first move counts.
    is_prose: bool,
    /// Kept even after a fault, so that a result inside a variation ends nothing.
    depth: usize,
    items: usize,
    /// The number before the first move of a game with no tags.
    first_number: Option<u32>,
    /// The line of the result.
    ended_on: Option<u64>,
    /// The first fault, and its line.
    fault: Option<(u64, String)>,
}

impl<R: Read> Reader<R> {
    /// Reads the stream as it is needed, with its own buffer.
    pub fn new(stream: R) -> Self {
        Self { lexer: Lexer::new(stream), held_back: None, games: 0 }
    }

    fn read_draft(&mut self) -> Draft {
        let (mut draft, start) = (Draft::default(), self.lexer.source.offset());
        loop {
            let token = self.held_back.take().unwrap_or_else(|| self.lexer.next());
            let line = self.lexer.token_line;
            if draft.ends_before(&token, line) {
                self.held_back = Some(token);
                return draft;
            }
            let size = self.lexer.source.offset() - start;
            let taken = match token {
                Token::End => {
                    // Whatever else seems wrong with the game, this is the cause.
                    draft.fault =
                        self.lexer.source.failure.take().map(|cause| (line, cause)).or(draft.fault);
                    return draft;
                }
                _ if size > GIVE_UP_BYTES => {
                    self.lexer.source.abandon();
                    let (line, cause) = draft.fault.take().unwrap_or((line, too_large()));
                    return Draft {
                        fault: Some((line, cause + "; the rest of the file is not read")),
                        ..draft
                    };
                }
                _ if size > MAX_GAME_BYTES && draft.fault.is_none() => Err(too_large()),
                Token::Word(length) => draft.take_word(&self.lexer.word(length)),
                token => draft.take(token, line),
            };
            if let Err(cause) = taken {
                draft.fault.get_or_insert((line, cause));
                draft.builder = None;
            }
        }
    }
}

fn too_large() -> String {
    format!("the game is larger than the limit of {MAX_GAME_BYTES} bytes")
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Pgn, PgnError>;

    fn next(&mut self) -> Option<Self::Item> {
        let game = self.read_draft().finish(self.lexer.token_line)?;
        self.games += 1;
        Some(game.map_err(|(line, cause)| PgnError { game: self.games, line, cause }))
    }
}

impl Draft {
    #[inline]
    fn ends_before(&self, token: &Token, line: u64) -> bool {
        match (token, self.ended_on) {
            (Token::Comment(_), Some(last_line)) => line > last_line,
            (_, Some(_)) => true,
            (Token::Tag(name, _), None) => {
                let is_repeated =
                    || self.pgn.tags.iter().take(TAGS_COMPARED).any(|tag| tag.0 == *name);
                self.has_movetext && !self.is_blank() || ROSTER.contains(&&**name) && is_repeated()
            }
            (Token::MoveNumber(1), None) => {
                self.depth == 0
                    && self.pgn.start.move_number() == 1
                    && self
                        .builder
                        .as_ref()
                        .is_some_and(|builder| builder.position().move_number() > 1)
            }
            _ => false,
        }
    }

    /// Whether nothing so far says that this is a game.
    #[inline]
    fn is_blank(&self) -> bool {
        self.pgn.tags.is_empty()
            && self.fault.is_none()
            && self.builder.as_ref().is_none_or(Builder::is_empty)
    }

    #[inline]
    fn count_item(&mut self) -> Result<(), String> {
        self.items += 1;
        if self.items > MAX_GAME_ITEMS && self.fault.is_none() {
            return Err(format!(
                "the game has more than the limit of {MAX_GAME_ITEMS} moves and notes"
            ));
        }
        Ok(())
    }

    /// The tree to add to; none after a fault.
    #[inline]
    fn builder(&mut self) -> Result<Option<&mut Builder>, String> {
        if !std::mem::replace(&mut self.has_movetext, true) && self.fault.is_none() {
            self.pgn.start = builder::start_of(&self.pgn)?;
            let comments = std::mem::take(&mut self.pgn.main_line.comments);
            self.builder = Some(Builder::new(&self.pgn.start, comments));
        }
        self.count_item()?;
        Ok(self.builder.as_mut())
    }

    #[inline]
    fn take_word(&mut self, word: &str) -> Result<(), String> {
        if self.is_prose {
            return Ok(());
        }
        let Some(builder) = self.builder()? else { return Ok(()) };
        let Err(error) = builder.word(word) else {
            return match self.first_number.take() {
                Some(number @ 2..) => {
                    Err(format!("the moves begin at {number}, but no FEN tag says from where"))
                }
                _ => Ok(()),
            };
        };
        let cause = builder.blame(&error);
        if matches!(error, MoveError::Malformed(_)) && self.is_blank() {
            *self = Self { is_prose: true, ..Self::default() };
            return Ok(());
        }
        Err(cause)
    }

    fn take(&mut self, token: Token, line: u64) -> Result<(), String> {
        self.is_prose &= !matches!(token, Token::Tag(..) | Token::MoveNumber(1));
        match token {
            _ if self.is_prose => {}
            Token::Tag(name, value) => {
                (self.first_number, self.has_movetext, self.builder) = (None, false, None);
                self.count_item()?;
                // A broken game keeps a few, to tell where the next one begins.
                if self.fault.is_none() || self.pgn.tags.len() < TAGS_COMPARED {
                    self.pgn.tags.push((name, value));
                }
            }
            Token::Comment(text) => {
                self.count_item()?;
                match &mut self.builder {
                    Some(builder) => builder.comment(text),
                    None if self.fault.is_none() => self.pgn.main_line.comments.push(text),
                    None => {}
                }
            }
            Token::Fault(cause) => return Err(cause),
            Token::Nag(_) | Token::Open | Token::Close | Token::Result(_) if self.is_blank() => {
                *self = Self { is_prose: true, ..Self::default() };
            }
            Token::MoveNumber(number) if self.is_blank() => self.first_number = Some(number),
            Token::Nag(nag) => self.builder()?.into_iter().for_each(|builder| builder.nag(nag)),
            Token::Open => {
                self.depth += 1;
                self.builder()?.map_or(Ok(()), Builder::open_variation)?;
            }
            Token::Close => {
                self.depth = self.depth.saturating_sub(1);
                self.builder()?.map_or(Ok(()), Builder::close_variation)?;
            }
            Token::Result(outcome) if self.depth == 0 => {
                (self.pgn.outcome, self.ended_on) = (outcome, Some(line));
                self.builder()?;
            }
            Token::Result(_) | Token::MoveNumber(_) | Token::Word(_) | Token::Gap | Token::End => {}
        }
        Ok(())
    }

    /// `None` if there was no game.
    fn finish(mut self, line: u64) -> Option<Result<Pgn, (u64, String)>> {
        if self.is_blank() {
            return None;
        }
        self.items = 0;
        let started = self.builder().map(drop).map_err(|cause| (line, cause));
        if let Some(fault) = self.fault.or(started.err()) {
            return Some(Err(fault));
        }
        if self.ended_on.is_none() {
            self.pgn.outcome =
                self.pgn.tag("Result").and_then(glyphs::result).map(|(outcome, _)| outcome);
        }
        let main_line = self.builder?.finish().map_err(|cause| (line, cause));
        Some(main_line.map(|main_line| Pgn { main_line, ..self.pgn }))
    }
}
