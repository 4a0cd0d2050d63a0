//! Requests in JSON. Each gets any number of `{"progress"}`, and then `{"result"}` or `{"error"}`.

use gerenuk_uci::Frontend;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    records,
    rules::{self, Moves},
    thinking::{Search, Thinker},
    tree::Tree,
};

pub type Answer = Result<Value, String>;

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "camelCase")]
enum Request {
    Position { game: Moves },
    ParseMove { game: Moves, text: String },
    Chess960 { number: u16 },
    Terms { game: Moves },
    Read { text: String },
    Write { tree: Tree },
    Summarise { text: String },
    Catalogue { text: String },
    Search(Search),
    Judge { game: Moves, uci: String },
    Review { pgn: String },
}

/// Answers requests. It makes its engines only when one needs them, so the rules alone cost little.
#[derive(Default)]
pub struct Server {
    thinker: Thinker,
}

impl Server {
    /// Sends every message of the answer through the frontend.
    pub fn answer(&mut self, request: &str, frontend: &dyn Frontend) {
        let request =
            serde_json::from_str(request).map_err(|cause| format!("invalid request: {cause}"));
        let answer = match request.and_then(|request| self.run(request, frontend)) {
            Ok(result) => json!({ "result": result }),
            Err(error) => json!({ "error": error }),
        };
        frontend.send(&answer.to_string());
    }

    fn run(&mut self, request: Request, frontend: &dyn Frontend) -> Answer {
        match request {
            Request::Position { game } => Ok(rules::describe(&game.replay()?)),
            Request::ParseMove { game, text } => {
                rules::parse_move(game.replay()?.position(), &text)
            }
            Request::Chess960 { number } => {
                Ok(json!(gerenuk_chess::Position::chess960(number % 960).fen()))
            }
            Request::Terms { game } => Ok(rules::terms(game.replay()?.position())),
            Request::Read { text } => records::read(&text),
            Request::Write { tree } => Ok(json!(tree.to_pgn()?.to_string())),
            Request::Summarise { text } => Ok(records::record(&records::first_game(&text)?)),
            Request::Catalogue { text } => Ok(records::catalogue(&text, frontend)),
            Request::Search(search) => self.thinker.search(&search, frontend),
            Request::Judge { game, uci } => self.thinker.judge(&game.replay()?, &uci, frontend),
            Request::Review { pgn } => self.thinker.review(&pgn, frontend),
        }
    }
}

pub fn send_progress(frontend: &dyn Frontend, progress: Value) {
    frontend.send(&json!({ "progress": progress }).to_string());
}
