//! A played game as PGN.

use gerenuk_chess::pgn::Pgn;

use crate::{
    PlayedGame, Termination, TimeControl,
    referee::{Claim, Remark},
};

impl PlayedGame {
    /// The game with its tags, and with each move's score, depth and time.
    pub fn to_pgn(&self, [white, black]: [&str; 2], round: u64, time_control: TimeControl) -> Pgn {
        let has_clock = time_control.has_clock();
        let mut pgn = Pgn::new(&self.game, Some(self.outcome));
        pgn.set_tag("Event", "gerenuk-lab match");
        pgn.set_tag("Round", round.to_string());
        pgn.set_tag("White", white);
        pgn.set_tag("Black", black);
        pgn.set_tag("TimeControl", if has_clock { time_control.to_string() } else { "-".into() });
        pgn.set_tag("Termination", self.termination_tag());
        let line = &mut pgn.main_line;
        for (ply, &remark) in line.plies.iter_mut().rev().zip(self.remarks.iter().rev()) {
            ply.comments.push(comment(remark));
        }
        let last_comments =
            line.plies.last_mut().map_or(&mut line.comments, |ply| &mut ply.comments);
        last_comments.push(self.termination.to_string());
        pgn
    }

    fn termination_tag(&self) -> &'static str {
        match self.termination {
            Termination::Rule(_) => "normal",
            Termination::Adjudication => "adjudication",
            Termination::Time(_) => "time forfeit",
            Termination::Failure(_) | Termination::Flood(_) => "abandoned",
            Termination::IllegalMove(..) => "rules infraction",
        }
    }
}

/// In the form that other tools read: `{+0.31/12 0.084s}`.
fn comment(remark: Remark) -> String {
    let score = match remark.score {
        Some(Claim::Centipawns(centipawns)) => format!("{:+.2}", f64::from(centipawns) / 100.0),
        Some(Claim::Mate(moves)) => {
            format!("{}M{}", if moves > 0 { '+' } else { '-' }, moves.unsigned_abs())
        }
        None => return format!("{:.3}s", remark.time.as_secs_f64()),
    };
    format!("{score}/{} {:.3}s", remark.depth.unwrap_or(0), remark.time.as_secs_f64())
}
