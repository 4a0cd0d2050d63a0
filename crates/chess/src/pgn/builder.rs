//! Growing one game's tree from its tokens.

use super::{Line, MAX_VARIATION_DEPTH, Pgn, Ply, glyphs};
use crate::{Move, MoveError, Position, Variant, loose::is_dash};

/// A line that is still being read.
struct OpenLine {
    line: Line,
    position: Position,
}

/// Whether the writer of a game uses capitals for pieces, as far as its moves have shown.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Capitals {
    #[default]
    Unknown,
    Used,
    Unused,
}

/// The moves of one game.
pub struct Builder {
    current: OpenLine,
    /// The position before the current line's last move.
    previous: Position,
    /// The lines that the current one branches from.
    outer: Vec<(OpenLine, Position)>,
    capitals: Capitals,
    /// A move such as `bxc3` that was taken for a pawn's, though a bishop could make it too.
    doubtful: Option<String>,
}

/// The position that a game's tags set up.
pub fn start_of(pgn: &Pgn) -> Result<Position, String> {
    let name = pgn.tag("Variant").unwrap_or("");
    let key: String = name.chars().filter(char::is_ascii_alphanumeric).collect();
    let variant = match &*key.to_ascii_lowercase() {
        "" | "standard" | "chess" | "normal" | "classical" | "fromposition" => Variant::Standard,
        "chess960" | "960" | "frc" | "fischerandom" | "fischerrandom" | "freestyle" => {
            Variant::Chess960
        }
        _ => {
            return Err(format!(
                "the variant {name:?} is not supported: only chess and Chess960 are"
            ));
        }
    };
    match pgn.tag("FEN").filter(|fen| !fen.trim().is_empty()) {
        Some(fen) => {
            Position::from_fen(fen, variant).map_err(|cause| format!("invalid FEN tag: {cause}"))
        }
        None => Ok(Position::default()),
    }
}

impl Builder {
    pub fn new(start: &Position, comments: Vec<String>) -> Self {
        let line = Line { comments, plies: Vec::with_capacity(128) };
        Self {
            current: OpenLine { line, position: start.clone() },
            previous: start.clone(),
            outer: Vec::new(),
            capitals: Capitals::Unknown,
            doubtful: None,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.current.line.plies.is_empty() && self.outer.is_empty()
    }

    pub fn position(&self) -> &Position {
        &self.current.position
    }

    pub fn comment(&mut self, text: String) {
        let line = &mut self.current.line;
        line.plies.last_mut().map_or(&mut line.comments, |ply| &mut ply.comments).push(text);
    }

    /// A glyph with no move before it is kept as a comment.
    pub fn nag(&mut self, nag: u8) {
        match self.current.line.plies.last_mut() {
            Some(ply) => ply.nags.push(nag),
            None => self.comment(format!("${nag}")),
        }
    }

    pub fn open_variation(&mut self) -> Result<(), String> {
        if self.current.line.plies.is_empty() {
            return Err("a variation has no move before it to replace".into());
        }
        if self.outer.len() == MAX_VARIATION_DEPTH {
            return Err(format!("variations are nested past the limit of {MAX_VARIATION_DEPTH}"));
        }
        let branch = OpenLine { line: Line::default(), position: self.previous.clone() };
        self.outer.push((std::mem::replace(&mut self.current, branch), self.previous.clone()));
        Ok(())
    }

    pub fn close_variation(&mut self) -> Result<(), String> {
        let (outer, previous) = self.outer.pop().ok_or(") closes no variation")?;
        let variation = std::mem::replace(&mut self.current, outer).line;
        self.previous = previous;
        let ply = self.current.line.plies.last_mut().expect("a variation opens only after a move");
        ply.variations.push(variation);
        Ok(())
    }

    /// A move with any signs after it, or a sign alone.
    #[inline]
    pub fn word(&mut self, word: &str) -> Result<(), MoveError> {
        match self.position().parse_san(word) {
            Ok(mv) if !word.ends_with(['!', '?']) => self.play(mv, word),
            _ => self.unusual_word(word)?,
        }
        Ok(())
    }

    #[cold]
    fn unusual_word(&mut self, word: &str) -> Result<(), MoveError> {
        if let Some(nag) = glyphs::nag(word) {
            self.nag(nag);
            return Ok(());
        }
        let is_pass =
            ["--", "Z0", "0000", "@@@@", "null", "pass"].contains(&&*word.replace(is_dash, "-"));
        if is_pass && self.position().in_check() {
            return Err(MoveError::Illegal(word.into()));
        }
        if is_pass {
            self.push(None);
            return Ok(());
        }
        if matches!(word.trim_end_matches(['+', '#']), "" | "e.p" | "ep") {
            return Ok(());
        }

        let is_sign = |c: char| !c.is_alphanumeric() && !matches!(c, ')' | '♔'..='♟');
        let (text, signs) = word.split_at(word.trim_end_matches(is_sign).len());
        let mv = self.position().parse_loose(if text.is_empty() { word } else { text })?;
        self.play(mv, text);
        // A sign for the move comes first, and then one for the position.
        let signs =
            if glyphs::nag(signs).is_some() { signs } else { signs.trim_start_matches(['+', '#']) };
        let (for_move, for_position) =
            signs.split_at(signs.len() - signs.trim_start_matches(['!', '?']).len());
        [for_move, for_position].into_iter().filter_map(glyphs::nag).for_each(|nag| self.nag(nag));
        Ok(())
    }

    #[inline]
    fn play(&mut self, mv: Move, text: &str) {
        if self.capitals != Capitals::Used {
            self.watch_capitals(mv, text);
        }
        self.push(Some(mv));
    }

    #[inline]
    fn push(&mut self, mv: Option<Move>) {
        let ply = Ply { mv, ..Ply::default() };
        let next = ply.after(&self.current.position);
        self.previous = std::mem::replace(&mut self.current.position, next);
        self.current.line.plies.push(ply);
    }

    fn watch_capitals(&mut self, mv: Move, text: &str) {
        let letter = self.position().mover(mv).role().letter();
        let is_coordinates = text.starts_with(mv.from().file_letter())
            && text[1..].starts_with(|c: char| c.is_ascii_digit());
        if text.starts_with(letter) {
            self.capitals = Capitals::Used;
        } else if text.starts_with(letter.to_ascii_lowercase()) && !is_coordinates {
            self.capitals = Capitals::Unused;
        } else if self.doubtful.is_none()
            && !is_coordinates
            && self.position().could_be_a_bishops(text)
        {
            self.doubtful = Some(self.blame(&MoveError::Ambiguous(text.into())));
        }
    }

    /// The error with the number of its move.
    pub fn blame(&self, error: &MoveError) -> String {
        let (number, side) = (self.position().move_number(), self.position().turn());
        format!("{error} at move {number} for {side}")
    }

    pub fn finish(self) -> Result<Line, String> {
        match self.doubtful {
            _ if !self.outer.is_empty() => Err("a variation is never closed with )".into()),
            Some(doubt) if self.capitals == Capitals::Unused => {
                Err(format!("{doubt}: a pawn's or a bishop's"))
            }
            _ => Ok(self.current.line),
        }
    }
}
