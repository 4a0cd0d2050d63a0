//! One game between two engines.

use std::{fmt, time::Duration};

use gerenuk_chess::{Color, Ending, Game, Outcome};

use crate::{
    Hall,
    engine::{Answer, Engine},
    process::Silence,
    time_control::Clocks,
};

const RESIGN_CENTIPAWNS: i32 = 500;
const RESIGN_PLIES: usize = 6;
const DRAW_CENTIPAWNS: i32 = 10;
const DRAW_PLIES: usize = 16;
const FIRST_DRAW_PLY: usize = 60;

/// Why a game ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Termination {
    /// By the rules of chess.
    Rule(Ending),
    /// Both engines' scores agreed on the result.
    Adjudication,
    /// That side ran out of time.
    Time(Color),
    /// That side's engine exited or hung.
    Failure(Color),
    /// That side answered with this text, which is no legal move.
    IllegalMove(Color, String),
    /// That side's engine printed without end.
    Flood(Color),
}

impl Termination {
    /// The side that forfeited, if one did.
    pub fn culprit(&self) -> Option<Color> {
        match self {
            Self::Rule(_) | Self::Adjudication => None,
            Self::Time(side)
            | Self::Failure(side)
            | Self::Flood(side)
            | Self::IllegalMove(side, _) => Some(*side),
        }
    }
}

impl fmt::Display for Termination {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Rule(ending) => write!(out, "{ending}"),
            Self::Adjudication => write!(out, "adjudication"),
            Self::Time(side) => write!(out, "{side} ran out of time"),
            Self::Failure(side) => write!(out, "{side} exited or hung"),
            Self::Flood(side) => write!(out, "{side} flooded its output"),
            Self::IllegalMove(side, text) => write!(out, "{side} played the illegal move {text:?}"),
        }
    }
}

/// What an engine said of its move.
#[derive(Clone, Copy, Debug)]
pub struct Remark {
    pub score: Option<Claim>,
    pub depth: Option<i32>,
    pub time: Duration,
}

/// A score for the side that gave it.
#[derive(Clone, Copy, Debug)]
pub enum Claim {
    Centipawns(i32),
    Mate(i32),
}

impl Remark {
    fn of(answer: &Answer) -> Self {
        let after = |key| {
            answer.info.split_whitespace().skip_while(|&word| word != key).nth(1)?.parse().ok()
        };
        let score = after("cp").map(Claim::Centipawns).or(after("mate").map(Claim::Mate));
        Self { score, depth: after("depth"), time: answer.time }
    }

    fn centipawns(self) -> Option<i32> {
        self.score.map(|claim| match claim {
            Claim::Centipawns(centipawns) => centipawns,
            Claim::Mate(moves) => moves.signum() * RESIGN_CENTIPAWNS,
        })
    }
}

/// A finished game.
#[derive(Clone, Debug)]
pub struct PlayedGame {
    /// The opening's moves, and then the engines'.
    pub game: Game,
    /// The result.
    pub outcome: Outcome,
    /// Its cause.
    pub termination: Termination,
    /// One for each move after the opening.
    pub(crate) remarks: Vec<Remark>,
}

#[derive(Clone, Copy)]
pub struct Referee<'a>(pub &'a Hall);

impl Referee<'_> {
    /// The first engine has White. One that is missing forfeits.
    pub fn play(self, engines: &mut [Option<Engine>; 2], opening: &Game) -> PlayedGame {
        let (mut game, mut remarks) = (opening.clone(), Vec::new());
        let ended = self.play_out(engines, &mut game, &mut remarks);
        let (outcome, termination) = ended.unwrap_or_else(|(side, termination)| {
            // A bare king cannot win, even on time.
            let is_draw =
                termination == Termination::Time(side) && !game.position().side(!side).several();
            (if is_draw { Outcome::Draw } else { Outcome::Win(!side) }, termination)
        });
        PlayedGame { game, outcome, termination, remarks }
    }

    /// The error is a forfeit.
    fn play_out(
        self,
        engines: &mut [Option<Engine>; 2],
        game: &mut Game,
        remarks: &mut Vec<Remark>,
    ) -> Result<(Outcome, Termination), (Color, Termination)> {
        let Hall { time_control, time_margin, adjudicates, .. } = *self.0;
        let mut ready = Vec::new();
        for (side, engine) in Color::ALL.into_iter().zip(engines) {
            let engine = engine.as_mut().ok_or_else(|| forfeit(side, Silence::Exited, false))?;
            engine.new_game().map_err(|silence| forfeit(side, silence, false))?;
            ready.push(engine);
        }
        let mut clocks = Clocks::new(time_control);
        loop {
            if let Some((outcome, ending)) = game.outcome().zip(game.ending()) {
                return Ok((outcome, Termination::Rule(ending)));
            }
            let side = game.position().turn();
            if let Some(outcome) = agreed_outcome(remarks, !side).filter(|_| adjudicates) {
                return Ok((outcome, Termination::Adjudication));
            }
            let allowance = clocks.allowance(side) + time_margin;
            let answer = (ready[side.index()].think(game, &clocks.go(side), allowance))
                .map_err(|silence| forfeit(side, silence, time_control.has_clock()))?;
            let mv = game.position().parse_uci(&answer.mv);
            game.play(mv.map_err(|_| (side, Termination::IllegalMove(side, answer.mv.clone())))?);
            remarks.push(Remark::of(&answer));
            clocks.press(side, answer.time);
        }
    }
}

fn forfeit(side: Color, silence: Silence, is_on_the_clock: bool) -> (Color, Termination) {
    let termination = match silence {
        Silence::TimedOut if is_on_the_clock => Termination::Time(side),
        Silence::TimedOut | Silence::Exited => Termination::Failure(side),
        Silence::Flooded => Termination::Flood(side),
    };
    (side, termination)
}

fn agreed_outcome(remarks: &[Remark], last_mover: Color) -> Option<Outcome> {
    let lately = |plies: usize, holds: &dyn Fn(i64) -> bool| {
        let mut signed = remarks.iter().rev().zip([1, -1].into_iter().cycle()).take(plies);
        remarks.len() >= plies
            && signed.all(|(remark, sign)| {
                remark.centipawns().is_some_and(|cp| holds(sign * i64::from(cp)))
            })
    };
    if lately(RESIGN_PLIES, &|score| score >= RESIGN_CENTIPAWNS.into()) {
        return Some(Outcome::Win(last_mover));
    }
    let is_level = lately(DRAW_PLIES, &|score| score.abs() <= DRAW_CENTIPAWNS.into());
    (is_level && remarks.len() >= FIRST_DRAW_PLY).then_some(Outcome::Draw)
}
