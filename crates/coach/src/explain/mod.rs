//! Why a move is good or bad: facts found in its line, chosen for a caption, and put into words.

pub mod fact;
pub mod play;
mod quiet;
pub mod story;
mod tactics;
pub mod wording;

use gerenuk_chess::{Ending, Game, Move, Position};

pub use fact::Motif;
use fact::{Claim, Fact};
use play::Play;
use story::{Story, Weight};

/// What a move does, allows or misses, with the lines that show it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    pub(crate) line: Play,
    /// The line of the better move, if the move is criticised.
    pub(crate) better: Option<Play>,
    pub(crate) stance: Stance,
    pub(crate) story: Story,
}

/// Whose story a caption tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stance {
    /// The move's own.
    Does,
    /// That of the reply to a bad move.
    Allows,
    /// That of the better move.
    Misses,
    /// That of the reply to a move that could do no better.
    Endures,
}

impl Explanation {
    /// What a line shows about its first move, with no search. If the line ends in the mover's mate
    /// or loss of material, the caption says what the move allows.
    ///
    /// # Panics
    /// If there is no move, or one is illegal.
    pub fn of_line(game: &Game, moves: &[Move]) -> Self {
        let line = Play::new(game, moves);
        let (own, reply) = (Story::of(&line, 0), reply_story(&line));
        if reply.weight > own.weight && (reply.weight == Weight::Mate || line.gain(0) < 0) {
            return Self { line, better: None, stance: Stance::Allows, story: reply };
        }
        Self { line, better: None, stance: Stance::Does, story: own }
    }

    /// What the engine's best line achieves. It is cut where its point is made.
    ///
    /// # Panics
    /// If there is no move, or one is illegal.
    pub fn of_best_line(game: &Game, moves: &[Move]) -> Self {
        Self::praise(Play::to_the_point(game, moves))
    }

    pub(crate) fn praise(line: Play) -> Self {
        let reply = reply_story(&line);
        let mut own = Story::of(&line, 0);
        if own.weight == Weight::Quiet && line.before(0).legal_move_count() == 1 {
            own.claims = vec![Fact::IsOnlyMove.at(0)];
        } else if reply.weight == Weight::Mate {
            return Self { line, better: None, stance: Stance::Endures, story: reply };
        }
        Self { line, better: None, stance: Stance::Does, story: own }
    }

    /// Tells the weightier of the two stories, but only what the better move would have changed.
    pub(crate) fn criticism(line: Play, better: Play) -> Self {
        let costs_material = line.gain(0) < better.gain(0);
        let counts = |story: &Story| match story.weight {
            Weight::Mate => true,
            Weight::Points(_) => costs_material,
            Weight::Quiet => false,
        };
        let (allowed, missed) = (reply_story(&line), Story::of(&better, 0));
        let is_drawn = line.ending.is_some_and(|ending| ending != Ending::Checkmate);
        let is_quietly_bad =
            allowed.weight == Weight::Quiet && (is_drawn || allowed.hurts() && !missed.is_urgent());
        let blames_the_reply = match (counts(&allowed), counts(&missed)) {
            _ if is_drawn && line.moves.len() == 1 => true,
            (true, true) => allowed.weight >= missed.weight,
            (false, false) => is_quietly_bad,
            (allowed_counts, _) => allowed_counts,
        };
        // What both moves do, such as getting out of check, does not tell them apart.
        let own = Story::of(&line, 0);
        let is_shared = line.before(0).in_check()
            || missed.claims.iter().any(|claim| own.claims.contains(claim));
        let (stance, story) = if blames_the_reply {
            (Stance::Allows, allowed)
        } else if counts(&missed) || missed.weight == Weight::Quiet && !is_shared {
            (Stance::Misses, missed)
        } else {
            (Stance::Misses, Story::bare(0))
        };
        Self { line, better: Some(better), stance, story }
    }

    /// Where the move is made.
    pub fn position(&self) -> &Position {
        self.line.before(0)
    }

    /// The move and what follows. For a bad move, that is its refutation.
    pub fn line(&self) -> &[Move] {
        &self.line.moves
    }

    /// What should have been played, if a search has criticised the move.
    pub fn better_line(&self) -> Option<&[Move]> {
        self.better.as_ref().map(|better| &*better.moves)
    }

    /// One sentence in English.
    pub fn caption(&self) -> String {
        wording::caption(self.stance, &self.story, self.told())
    }

    /// The mover's motifs, anywhere in the line.
    pub fn motifs(&self) -> Vec<Motif> {
        let mut motifs: Vec<_> = self.marks().iter().filter_map(|mark| mark.fact.motif()).collect();
        motifs.sort();
        motifs.dedup();
        motifs
    }

    /// The facts behind [`Explanation::motifs`].
    pub(crate) fn marks(&self) -> Vec<Claim> {
        let mut marks = tactics::find(&self.line, 0);
        if self.stance == Stance::Does {
            marks.extend(
                quiet::find(&self.line, 0).into_iter().filter(|idea| idea.fact.motif().is_some()),
            );
        }
        marks
    }

    /// The caption for what the move allows, if that is mate or a loss of material.
    pub(crate) fn refutation(&self) -> Option<String> {
        let reply = reply_story(&self.line);
        let is_refuted = reply.weight > Weight::Quiet || self.stance == Stance::Allows;
        is_refuted.then(|| wording::caption(Stance::Allows, &reply, &self.line))
    }

    /// The line that the caption is about.
    pub(crate) fn told(&self) -> &Play {
        self.better.as_ref().filter(|_| self.stance == Stance::Misses).unwrap_or(&self.line)
    }
}

fn reply_story(line: &Play) -> Story {
    match line.ending {
        _ if line.moves.len() > 1 => Story::of(line, 1),
        Some(by) if by != Ending::Checkmate => {
            Story { claims: vec![Fact::Draws { by }.at(0)], ..Story::bare(1) }
        }
        _ => Story::bare(1),
    }
}
