//! A played game as PGN.

use gerenuk_chess::{Color, Position, Variant};

use crate::{
    PlayedGame, Termination, TimeControl,
    referee::{Claim, Remark},
};

const LINE_WIDTH: usize = 79;

impl PlayedGame {
    /// The game with its tags, and each move's score, depth and time, followed by a blank line.
    pub fn to_pgn(
        &self,
        [white, black]: [&str; 2],
        round: u64,
        time_control: TimeControl,
    ) -> String {
        let start = self.game.start();
        let has_clock = matches!(time_control, TimeControl::Clock { .. });
        let mut tags = vec![
            ("Event", "gerenuk-lab match".into()),
            ("Site", "?".into()),
            ("Date", "????.??.??".into()),
            ("Round", round.to_string()),
            ("White", white.into()),
            ("Black", black.into()),
            ("Result", self.outcome.to_string()),
            ("TimeControl", if has_clock { time_control.to_string() } else { "-".into() }),
            ("Termination", self.termination_tag().into()),
        ];
        if start.variant() == Variant::Chess960 {
            tags.push(("Variant", "Chess960".into()));
        }
        if *start != Position::default() {
            tags.extend([("SetUp", "1".into()), ("FEN", start.fen())]);
        }
        let escape = |value: String| {
            value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ")
        };
        let tags: String = tags
            .into_iter()
            .map(|(name, value)| format!("[{name} \"{}\"]\n", escape(value)))
            .collect();
        format!("{tags}\n{}\n\n", wrap(&self.movetext()))
    }

    fn termination_tag(&self) -> &'static str {
        match self.termination {
            Termination::Rule(_) => "normal",
            Termination::Adjudication => "adjudication",
            Termination::Time(_) => "time forfeit",
            Termination::Failure(_) => "abandoned",
            Termination::IllegalMove(..) => "rules infraction",
        }
    }

    fn movetext(&self) -> Vec<String> {
        let (mut position, mut words) = (self.game.start().clone(), Vec::new());
        let book_plies = self.game.moves().len() - self.remarks.len();
        for (ply, &mv) in self.game.moves().iter().enumerate() {
            let number = match position.turn() {
                Color::White => format!("{}. ", position.move_number()),
                Color::Black if ply == 0 => format!("{}... ", position.move_number()),
                Color::Black => String::new(),
            };
            words.push(number + &position.san(mv));
            words.extend(ply.checked_sub(book_plies).map(|index| comment(self.remarks[index])));
            position = position.after(mv);
        }
        words.push(format!("{{{}}}", self.termination.to_string().replace('}', ")")));
        words.push(self.outcome.to_string());
        words
    }
}

/// In the form that other tools read: `{+0.31/12 0.084s}`.
fn comment(remark: Remark) -> String {
    let score = match remark.score {
        Some(Claim::Centipawns(centipawns)) => format!("{:+.2}", f64::from(centipawns) / 100.0),
        Some(Claim::Mate(moves)) => {
            format!("{}M{}", if moves > 0 { '+' } else { '-' }, moves.unsigned_abs())
        }
        None => return format!("{{{:.3}s}}", remark.time.as_secs_f64()),
    };
    format!("{{{score}/{} {:.3}s}}", remark.depth.unwrap_or(0), remark.time.as_secs_f64())
}

fn wrap(words: &[String]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.len() + 1 + word.len() <= LINE_WIDTH => *line += &format!(" {word}"),
            _ => lines.push(word.clone()),
        }
    }
    lines.join("\n")
}
