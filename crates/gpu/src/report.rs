//! A finished game as a kernel reports it, and its check by the Rust rules.

use bytemuck::{Pod, Zeroable};
use gerenuk_chess::{Color, Game, Move, Outcome, Position};
use gerenuk_eval::Score;
use gerenuk_learn::Record;

use crate::error::{Error, Result};

const ENDED_BY_RULE: u8 = 1;
const LOPSIDED_START: u8 = 3;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ReportHeader {
    pub number: u32,
    pub plies: u16,
    cause: u8,
    white_half_points: u8,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Ply {
    mv: u16,
    score: i16,
}

pub struct Report<Tag> {
    /// What its fixture was given.
    pub tag: Tag,
    pub start: Position,
    pub header: ReportHeader,
    pub plies: Vec<Ply>,
}

impl<Tag> Report<Tag> {
    pub fn was_given_up(&self) -> bool {
        self.header.cause == LOPSIDED_START
    }

    pub fn outcome(&self) -> Outcome {
        match self.header.white_half_points {
            0 => Outcome::Win(Color::Black),
            1 => Outcome::Draw,
            _ => Outcome::Win(Color::White),
        }
    }

    /// Fails unless every move is legal, and the game ends just where and how the rules say.
    pub fn replay(&self) -> Result<Record> {
        let mut game = Game::new(self.start.clone());
        let fault = |game: &Game, what: &str| {
            Error::Device(format!("a kernel {what} in {}", game.position().fen()))
        };
        for ply in &self.plies {
            if game.ending().is_some() {
                return Err(fault(&game, "played on"));
            }
            let mv = Move::from_bits(ply.mv).filter(|&mv| game.position().is_legal(mv));
            game.play(mv.ok_or_else(|| fault(&game, "made an illegal move"))?);
        }
        if game.outcome() != (self.header.cause == ENDED_BY_RULE).then(|| self.outcome()) {
            return Err(fault(&game, "misjudged the game"));
        }
        let scores = self.plies.iter().map(|ply| Score::unpack(ply.score, 0)).collect();
        Ok(Record::new(game, scores, self.outcome()))
    }
}
