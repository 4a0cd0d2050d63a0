//! Opening books for matches: the main lines of a PGN file, or one position a line.

use std::path::Path;

use gerenuk_chess::{Game, Position, Variant};
use gerenuk_files::{FileError, InFile};

const MAX_BOOK_BYTES: u64 = 512 << 20;

/// Reads a book, telling PGN from EPD by its contents. It has at least one opening.
pub fn read_openings(path: &Path) -> Result<Vec<Game>, FileError> {
    let text = gerenuk_files::read_text(path, MAX_BOOK_BYTES)?;
    let lines = (1..).zip(text.lines().map(str::trim));
    let lines: Vec<_> =
        lines.filter(|(_, line)| !line.is_empty() && !line.starts_with(['#', '%'])).collect();
    let first_word = lines.first().and_then(|(_, line)| line.split_whitespace().next());
    let is_epd = first_word.is_some_and(|word| word.matches('/').count() > 2);

    let mut book = Book::default();
    for (number, line) in lines {
        let read = if is_epd { book.read_position(line) } else { book.read_pgn(line) };
        read.map_err(|cause| format!("line {number}: {cause}")).in_file(path)?;
    }
    if book.in_comment || book.variation_depth > 0 {
        return Err(FileError::new(path, "ends inside a comment or a variation"));
    }
    book.end_game();
    if book.openings.is_empty() {
        Err(FileError::new(path, "holds no openings"))
    } else {
        Ok(book.openings)
    }
}

#[derive(Default)]
struct Book {
    openings: Vec<Game>,
    current: Option<Game>,
    in_comment: bool,
    variation_depth: u32,
}

/// Books of Chess960 starts often write their castling rights as in standard chess.
fn read_fen(text: &str) -> Result<Game, String> {
    Position::from_fen(text, Variant::Chess960).map(Game::new).map_err(|cause| cause.to_string())
}

impl Book {
    fn end_game(&mut self) {
        self.openings.extend(self.current.take());
    }

    fn read_position(&mut self, line: &str) -> Result<(), String> {
        self.openings.push(read_fen(line)?);
        Ok(())
    }

    fn read_pgn(&mut self, line: &str) -> Result<(), String> {
        if line.starts_with('[') && !self.in_comment {
            if self.current.as_ref().is_some_and(|game| !game.moves().is_empty()) {
                self.end_game();
            }
            if let Some(rest) = line.strip_prefix("[FEN ") {
                self.end_game();
                self.current = Some(read_fen(rest.split('"').nth(1).unwrap_or(""))?);
            }
            return Ok(());
        }
        for word in self.main_line(line).split_whitespace() {
            if ["1-0", "0-1", "1/2-1/2", "*"].contains(&word) {
                self.end_game();
                continue;
            }
            let san = word.rsplit('.').next().unwrap_or(word);
            if !san.is_empty() && !san.starts_with('$') {
                let game = self.current.get_or_insert_default();
                game.play(game.position().parse_san(san).map_err(|cause| cause.to_string())?);
            }
        }
        Ok(())
    }

    /// The line with its comments and variations blanked out.
    fn main_line(&mut self, line: &str) -> String {
        let mut kept = String::new();
        for character in line.chars() {
            match character {
                _ if self.in_comment => self.in_comment = character != '}',
                '{' => self.in_comment = true,
                ';' => break,
                '(' => self.variation_depth = self.variation_depth.saturating_add(1),
                ')' if self.variation_depth > 0 => self.variation_depth -= 1,
                _ if self.variation_depth == 0 => {
                    kept.push(character);
                    continue;
                }
                _ => {}
            }
            kept.push(' ');
        }
        kept
    }
}
