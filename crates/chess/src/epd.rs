//! Extended Position Description: a position and some operations, on one line.

use std::{fmt, str::FromStr};

use crate::{FenError, Move, MoveError, Position};

/// One line of an EPD file, such as `… w - - bm Qg6; id "first";`. A plain FEN is one too.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Epd {
    /// With its counters from the FEN, or from `hmvc` and `fmvn`.
    pub position: Position,
    /// Each opcode with its operands, less their quotes.
    pub operations: Vec<(String, Vec<String>)>,
}

/// Why a line is not EPD.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EpdError {
    /// The position is wrong.
    #[error(transparent)]
    Fen(#[from] FenError),
    /// An operand's quote is never closed.
    #[error("a quote is never closed")]
    OpenQuote,
}

impl Epd {
    /// The operands of the first operation with that opcode.
    pub fn operands(&self, opcode: &str) -> Option<&[String]> {
        self.operations.iter().find(|(name, _)| name == opcode).map(|(_, operands)| &operands[..])
    }

    /// The operands of an opcode such as `bm` or `am`, each as a move in the position.
    pub fn moves(&self, opcode: &str) -> Result<Vec<Move>, MoveError> {
        self.operands(opcode)
            .unwrap_or(&[])
            .iter()
            .map(|text| self.position.parse_loose(text))
            .collect()
    }
}

impl FromStr for Epd {
    type Err = EpdError;

    fn from_str(line: &str) -> Result<Self, EpdError> {
        let (fen, rest) = split_after_position(line);
        let mut epd = Self { position: fen.parse()?, operations: read_operations(rest)? };
        let counter = |opcode| epd.operands(opcode)?.first()?.parse::<u16>().ok();
        let (clock, number) = (counter("hmvc"), counter("fmvn"));
        epd.position.halfmove_clock = clock.unwrap_or(epd.position.halfmove_clock);
        epd.position.move_number = number.unwrap_or(epd.position.move_number).max(1);
        Ok(epd)
    }
}

/// The position is four fields from the board on, and any counters after them.
fn split_after_position(line: &str) -> (&str, &str) {
    let head = line.split(';').next().unwrap_or(line);
    let (mut fields, mut end) = (0, 0);
    for piece in head.split_inclusive(char::is_whitespace) {
        if fields >= 4 && piece.starts_with(char::is_alphabetic) {
            break;
        }
        fields += usize::from(piece.contains('/') || fields > 0 && !piece.trim().is_empty());
        end += piece.len();
    }
    line.split_at(end)
}

fn read_operations(mut text: &str) -> Result<Vec<(String, Vec<String>)>, EpdError> {
    let (mut operations, mut words) = (Vec::new(), Vec::<String>::new());
    loop {
        text = text.trim_start();
        let (word, rest) = if let Some(quoted) = text.strip_prefix(['"', '“']) {
            quoted.split_once(['"', '”']).ok_or(EpdError::OpenQuote)?
        } else if text.is_empty() || text.starts_with(';') {
            if !words.is_empty() {
                operations.push((words.remove(0), std::mem::take(&mut words)));
            }
            let Some(rest) = text.strip_prefix(';') else { return Ok(operations) };
            text = rest;
            continue;
        } else {
            text.split_at(text.find(|c: char| c == ';' || c.is_whitespace()).unwrap_or(text.len()))
        };
        words.push(word.into());
        text = rest;
    }
}

impl fmt::Display for Epd {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let fen = self.position.fen();
        out.write_str(fen.strip_suffix(" 0 1").unwrap_or(&fen))?;
        for (opcode, operands) in &self.operations {
            let is_text = opcode == "id" || matches!(opcode.as_bytes(), [b'c' | b'v', b'0'..=b'9']);
            write!(out, " {opcode}")?;
            for operand in operands {
                let needs_quotes =
                    operand.is_empty() || operand.contains(|c: char| c == ';' || c.is_whitespace());
                let quote = if is_text || needs_quotes { "\"" } else { "" };
                write!(out, " {quote}{operand}{quote}")?;
            }
            out.write_str(";")?;
        }
        Ok(())
    }
}
