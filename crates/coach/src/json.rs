//! The coach's findings as JSON, for the command line and the browser alike.

use gerenuk_chess::{Color, Move, Position, Role};
use serde_json::{Map, Value, json};

use crate::{
    Explanation, Opening, Phase, Review, Verdict, Worth,
    explain::{
        Stance,
        fact::{Claim, Fact},
        play::Play,
        wording,
    },
};

impl Worth {
    /// `{"cp": 31}` or `{"mate": -2}`.
    pub fn to_json(self) -> Value {
        match self {
            Self::Centipawns(lead) => json!({ "cp": lead }),
            Self::Mate(moves) => json!({ "mate": moves }),
        }
    }
}

impl Opening {
    /// `{"eco", "name"}`.
    pub fn to_json(self) -> Value {
        json!({ "eco": self.eco, "name": self.name })
    }
}

impl Explanation {
    /// As `gerenuk explain --json` prints it.
    pub fn to_json(&self) -> Value {
        let (position, marks) = (self.position(), self.marks());
        let mark = |mark: &Claim| json!({ "motif": motif(mark), "ply": mark.ply, "squares": texts(mark.fact.squares()) });
        let told = if self.stance == Stance::Misses { "better" } else { "line" };
        json!({
            "move": uci(position, &self.line()[..1])[0],
            "san": position.san(self.line()[0]),
            "line": uci(position, self.line()),
            "better": self.better_line().map(|better| uci(position, better)),
            "motifs": texts(self.motifs()),
            "marks": marks.iter().map(mark).collect::<Vec<_>>(),
            "stance": lower_camel(&self.stance),
            "claims": self.story.claims.iter().map(|it| claim(it, told, self.told())).collect::<Vec<_>>(),
            "caption": self.caption(),
        })
    }
}

impl Verdict {
    /// An entry of `moves` in `gerenuk review --json`.
    pub fn to_json(&self) -> Value {
        let (position, side) = (self.position(), self.position().turn());
        let mut object = self.explanation.to_json();
        extend(
            &mut object,
            json!({
                "label": self.label.to_string(),
                "best": self.best.uci(position.variant()),
                "best_san": position.san(self.best),
                "score": self.worth.for_white(side).to_json(),
                "best_score": self.best_worth.for_white(side).to_json(),
                "win_percent": tenths(self.worth.for_white(side).win_percent()),
                "loss": tenths(self.loss()),
                "lesson": self.lesson().map(|motif| motif.to_string()),
                "retry": (!self.is_solution()).then(|| self.without_spoiler()),
                "fen": position.fen(),
            }),
        );
        object
    }
}

impl Review {
    /// As `gerenuk review --json` prints it, less the game's tags.
    pub fn to_json(&self) -> Value {
        let accuracy = self.accuracy();
        let by_side = |phase| {
            let [white, black] = Color::ALL.map(|side| accuracy.of(side, phase).map(tenths));
            json!({ "white": white, "black": black })
        };
        let phases: Map<_, _> =
            Phase::ALL.into_iter().map(|phase| (phase.to_string(), by_side(Some(phase)))).collect();
        let pass = || json!({ "move": "0000", "best": null, "label": null, "caption": null });
        let entry =
            |verdict: &Option<Verdict>| verdict.as_ref().map_or_else(pass, Verdict::to_json);
        json!({
            "opening": self.opening.map(Opening::to_json),
            "accuracy": by_side(None),
            "phases": phases,
            "turning_points": self.turning_points(),
            "moves": self.verdicts.iter().map(entry).collect::<Vec<_>>(),
        })
    }
}

fn claim(claim: &Claim, line: &str, play: &Play) -> Value {
    let mut object = json!({
        "kind": lower_camel(&claim.fact),
        "motif": motif(claim),
        "line": line,
        "ply": claim.ply,
        "side": lower_camel(&play.before(claim.ply).turn()),
        "squares": texts(claim.fact.squares()),
        "pieces": names(claim.fact.men().iter().map(|man| man.role)),
    });
    extend(
        &mut object,
        match &claim.fact {
            Fact::Wins { taken, given } => {
                json!({ "taken": names(taken.iter().copied()), "given": names(given.iter().copied()) })
            }
            Fact::Draws { by } => json!({ "by": lower_camel(by) }),
            Fact::Saves { by, .. } => json!({ "by": lower_camel(by) }),
            Fact::Trades { benefit, .. } => json!({ "benefit": benefit.as_ref().map(lower_camel) }),
            Fact::PassesPawn { is_new, .. } => json!({ "is_new": is_new }),
            Fact::TakesFile { is_fully_open, .. } => json!({ "is_fully_open": is_fully_open }),
            _ => Value::Null,
        },
    );
    object
}

fn extend(object: &mut Value, more: Value) {
    if let (Value::Object(object), Value::Object(more)) = (object, more) {
        object.extend(more);
    }
}

/// The name of a variant, as `takesUndefended`.
fn lower_camel(variant: &impl std::fmt::Debug) -> String {
    let name: String =
        format!("{variant:?}").chars().take_while(char::is_ascii_alphabetic).collect();
    name[..1].to_lowercase() + &name[1..]
}

fn motif(claim: &Claim) -> Option<String> {
    claim.fact.motif().map(|motif| motif.to_string())
}

fn uci(root: &Position, moves: &[Move]) -> Vec<String> {
    moves.iter().map(|mv| mv.uci(root.variant())).collect()
}

fn texts(items: Vec<impl ToString>) -> Vec<String> {
    items.iter().map(ToString::to_string).collect()
}

fn names(roles: impl Iterator<Item = Role>) -> Vec<&'static str> {
    roles.map(wording::name).collect()
}

fn tenths(value: f64) -> f64 {
    (10.0 * value).round() / 10.0
}
