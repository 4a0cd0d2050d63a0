//! The evaluation taken apart: by topic for people, and by weight for the tuner.

use gerenuk_chess::{Color, Position};

use super::{
    OPENING_PHASE, Weights, count_all, phase, taper,
    terms::{Tally, Term, WEIGHT_COUNT},
};
use crate::{Score, endgame};

/// A position whose score is a weighted sum, and that sum's coefficients.
#[derive(Clone, Debug)]
pub struct Features {
    /// An index into [`Weights::values`], and how much oftener it applies to the side to move.
    pub counts: Vec<(u16, i16)>,
    /// The middlegame values' share of the blend.
    pub middlegame: f32,
}

impl Features {
    /// `None` for the endings whose score is scaled or has a hand-set part.
    pub fn of(position: &Position) -> Option<Self> {
        let is_full = |side| endgame::winning_chances(position, side) == endgame::FULL_SCALE;
        let lead = position.turn().sign() * Weights::material_only().evaluate(position).value();
        let contenders = [(Color::White, lead >= 0), (Color::Black, lead <= 0)];
        if endgame::king_hunt(position) != 0
            || contenders.into_iter().any(|(side, may_lead)| may_lead && !is_full(side))
        {
            return None;
        }
        let mut counts = [0; WEIGHT_COUNT];
        count_all(position, &mut |color: Color, term: Term, index: usize, count: u32| {
            let sign = color.sign() * position.turn().sign();
            counts[term.offset() + index] += (sign * count as i32) as i16;
        });
        Some(Self {
            counts: (0..).zip(counts).filter(|&(_, count)| count != 0).collect(),
            middlegame: phase(position) as f32 / OPENING_PHASE as f32,
        })
    }
}

impl Weights {
    /// White's lead under each topic. The leads add up to the evaluation from White's side.
    pub fn explain(&self, position: &Position) -> Vec<(&'static str, Score)> {
        let mut topics = Vec::new();
        // Each topic is the growth of a running total, so that rounding loses nothing.
        let (mut lead, mut total) = ([0; 2], 0);
        for &topic in Term::TOPICS {
            {
                let mut sum = self.adding_to(&mut lead);
                count_all(position, &mut |color: Color, term: Term, index: usize, count: u32| {
                    sum.add(color, term, index, if term.topic() == topic { count } else { 0 });
                });
            }
            let before = std::mem::replace(&mut total, taper(position, lead));
            topics.push((topic, Score::estimate(total - before)));
        }
        let hunt = endgame::king_hunt(position);
        let for_white = position.turn().sign() * self.evaluate(position).value();
        topics.push(("Bare king", Score::estimate(hunt)));
        topics.push(("Drawish ending", Score::estimate(for_white - hunt - total)));
        topics
    }
}
