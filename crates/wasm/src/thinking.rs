//! The requests that search.

use std::{ops::ControlFlow, time::Duration};

use gerenuk_chess::{Game, Position};
use gerenuk_coach::{Book, Coach, Explanation, Level, Opening, Player, StandardBook, Worth};
use gerenuk_eval::Model;
use gerenuk_search::{Choice, Engine, Host, Limits, Line, Progress};
use gerenuk_uci::Frontend;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    records,
    request::{Answer, send_progress},
    rules::{Moves, describe_move},
};

const HASH_MEGABYTES: usize = 32;
/// Lines are shown to this many plies.
const SHOWN_PLIES: usize = 16;
/// A shallower pass is gone before it can be read, so it gets no caption.
const FIRST_EXPLAINED_DEPTH: u32 = 6;

#[derive(Deserialize)]
pub struct Search {
    game: Moves,
    lines: Option<usize>,
    milliseconds: Option<u64>,
    depth: Option<u32>,
    rating: Option<u16>,
    #[serde(default)]
    book: bool,
    /// Whether the caption of a softer level is wanted. Its move may be bad, so it has to be judged.
    #[serde(default)]
    judged: bool,
}

#[derive(Default)]
pub struct Thinker {
    engine: Option<Engine>,
    coach: Option<Coach>,
    player: Player,
}

impl Thinker {
    pub fn search(&mut self, search: &Search, frontend: &dyn Frontend) -> Answer {
        let game = &search.game.replay()?;
        let engine = self.engine.get_or_insert_with(|| {
            let mut engine = Engine::new(Model::nnue());
            // The table that it has already will serve, if this one is refused.
            let _ = engine.set_hash_size(HASH_MEGABYTES);
            engine
        });
        let limits = Limits::default().lines(search.lines.unwrap_or(1));
        let limits = search
            .milliseconds
            .map(Duration::from_millis)
            .into_iter()
            .fold(limits, Limits::move_time);
        let limits = search.depth.into_iter().fold(limits, Limits::depth);
        let level = Level::new(search.rating.unwrap_or(*Level::RATINGS.end()));
        let host = &Watch { frontend, reported: Some(game) };
        let from_book =
            StandardBook.pick(game.position(), frontend.random()).filter(|_| search.book);
        let choice = from_book.map(Choice::unsearched).unwrap_or_else(|| {
            self.player.choose(level, frontend.random(), engine, game, &limits, host)
        });
        let best = choice.best_move();
        let explanation = best.and_then(|mv| match (level.is_top(), search.judged) {
            (true, _) => Some(Explanation::of_best_line(game, &choice.line.moves)),
            (false, true) => {
                let unseen = &Watch { frontend, reported: None };
                Some(self.coach.get_or_insert_default().judge(game, mv, unseen).explanation)
            }
            (false, false) => None,
        });
        Ok(json!({
            "move": best.map(|mv| describe_move(game.position(), mv)),
            "explanation": explanation.as_ref().map(Explanation::to_json),
            "isFromBook": from_book.is_some(),
            "opening": best.and_then(|mv| Opening::of(&game.position().after(mv))).map(Opening::to_json),
        }))
    }

    pub fn judge(&mut self, game: &Game, uci: &str, frontend: &dyn Frontend) -> Answer {
        let mv = game.position().parse_uci(uci).map_err(|cause| cause.to_string())?;
        let (coach, host) =
            (self.coach.get_or_insert_default(), &Watch { frontend, reported: None });
        coach.forget();
        Ok(coach.examine(game, mv, host).to_json())
    }

    pub fn review(&mut self, text: &str, frontend: &dyn Frontend) -> Answer {
        let mut pgn = records::first_game(text)?;
        let host = &Watch { frontend, reported: None };
        let review = self.coach.get_or_insert_default().review(&pgn, host, &mut |ply, verdict| {
            send_progress(frontend, json!({ "ply": ply, "verdict": verdict.to_json() }));
            ControlFlow::Continue(())
        });
        let review = review.ok_or("the review was stopped")?;
        review.annotate(&mut pgn);
        let mut object = review.to_json();
        object["annotated"] = json!(pgn.to_string());
        Ok(object)
    }
}

struct Watch<'a> {
    frontend: &'a dyn Frontend,
    /// The game whose passes are sent, if any are.
    reported: Option<&'a Game>,
}

impl Host for Watch<'_> {
    fn elapsed(&self) -> Duration {
        self.frontend.elapsed()
    }

    fn should_stop(&self) -> bool {
        self.frontend.signals().stop
    }

    fn report(&self, progress: &dyn Fn() -> Progress) {
        let Some(game) = self.reported else { return };
        let progress = progress();
        let Some(best) = progress.lines.first().filter(|best| !best.moves.is_empty()) else {
            return;
        };
        let explain = || Explanation::of_best_line(game, &best.moves).to_json();
        send_progress(
            self.frontend,
            json!({
                "depth": best.depth,
                "selectiveDepth": best.selective_depth,
                "nodes": progress.nodes,
                "milliseconds": self.elapsed().as_secs_f64() * 1000.0,
                "hashPermille": progress.hash_permille,
                "firstMoveCutoffs": progress.cutoffs.first_move_share(),
                "lines": progress.lines.iter().map(|line| describe_line(game.position(), line)).collect::<Vec<_>>(),
                "explanation": (best.depth >= FIRST_EXPLAINED_DEPTH).then(explain),
            }),
        );
    }
}

fn describe_line(position: &Position, line: &Line) -> Value {
    let worth = Worth::new(&Model::nnue(), line.score).for_white(position.turn());
    json!({
        "score": worth.to_json(),
        "winPercent": worth.win_percent(),
        "move": describe_move(position, line.moves[0]),
        "text": position.san_line(&line.moves[..line.moves.len().min(SHOWN_PLIES)]),
    })
}
