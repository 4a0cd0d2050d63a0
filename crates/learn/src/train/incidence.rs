//! Which rows of the first layer some samples switch on, listed both ways.

use gerenuk_chess::Color;
use gerenuk_eval::{
    internals::{FACTS, list_facts},
    nnue::Shape,
};

use crate::sample::Sample;

/// What a network has as inputs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sight {
    Men,
    /// The rows of a view's own facts, and then of the other side's, follow that of the biases.
    MenAndFacts,
}

impl Sight {
    /// The first layer has a row for each input, the biases and any facts.
    #[inline(always)]
    pub fn rows(self, shape: &Shape) -> usize {
        shape.inputs() + 1 + if self == Self::MenAndFacts { 2 * FACTS } else { 0 }
    }
}

/// Lists of small numbers, end to end.
#[derive(Clone, Default)]
pub struct Lists {
    items: Vec<u16>,
    /// Where each list begins, and where the last one ends.
    bounds: Vec<usize>,
}

impl Lists {
    #[inline(always)]
    pub fn get(&self, list: usize) -> &[u16] {
        &self.items[self.bounds[list]..self.bounds[list + 1]]
    }

    /// Lists, for each of `count` items, the lists of `other` that have it.
    #[inline(always)]
    fn invert(&mut self, other: &Self, count: usize) {
        self.items.resize(other.items.len(), 0);
        self.bounds.clear();
        self.bounds.resize(count + 1, 0);
        for &item in &other.items {
            self.bounds[usize::from(item)] += 1;
        }
        for item in 0..count {
            self.bounds[item + 1] += self.bounds[item];
        }
        // Each list fills from its end, which leaves its bound at its beginning.
        for list in (0..other.bounds.len() - 1).rev() {
            for &item in other.get(list) {
                let bound = &mut self.bounds[usize::from(item)];
                *bound -= 1;
                self.items[*bound] = list as u16;
            }
        }
    }
}

/// Sample `n` has two views: `2n` of the side to move, and `2n + 1` of the other.
#[derive(Clone, Default)]
pub struct Incidence {
    /// The biases' row is in every view.
    pub rows_of_view: Lists,
    pub views_of_row: Lists,
    /// Those that some view has.
    pub used_rows: Vec<usize>,
}

impl Incidence {
    #[inline(always)]
    pub fn fill(&mut self, shape: &Shape, sight: Sight, samples: &[Sample]) {
        let (Lists { items, bounds }, biases) = (&mut self.rows_of_view, shape.inputs());
        items.clear();
        bounds.clear();
        bounds.push(0);
        let mut facts = Vec::new();
        for sample in samples {
            if sight == Sight::MenAndFacts {
                facts.clear();
                list_facts(&sample.position(), |side, fact| {
                    facts.push((side == sample.turn, fact))
                });
            }
            let (start, rows) = (items.len(), sample.men_count() as usize + 1 + facts.len());
            items.resize(start + 2 * rows, biases as u16);
            bounds.extend([start + rows, start + 2 * rows]);
            let (ours, theirs) = items[start..].split_at_mut(rows);
            let our_view = shape.view(sample.turn, sample.kings[sample.turn.index()]);
            let their_view = shape.view(!sample.turn, sample.kings[(!sample.turn).index()]);
            for ((piece, square), (ours, theirs)) in
                sample.men().zip(ours.iter_mut().zip(&mut *theirs))
            {
                *ours = our_view.input(piece, square) as u16;
                *theirs = their_view.input(piece, square) as u16;
            }
            for (place, &(is_ours, fact)) in (rows - facts.len()..).zip(&facts) {
                let row = |is_own: bool| (biases + 1 + usize::from(!is_own) * FACTS + fact) as u16;
                (ours[place], theirs[place]) = (row(is_ours), row(!is_ours));
            }
        }
        let rows = sight.rows(shape);
        self.views_of_row.invert(&self.rows_of_view, rows);
        self.used_rows.clear();
        self.used_rows.extend((0..rows).filter(|&row| !self.views_of_row.get(row).is_empty()));
    }
}

/// In this order, neighbours have many rows in common, and loops of one length.
pub fn likeness(shape: &Shape, sample: &Sample) -> u32 {
    let [white, black] = Color::ALL.map(|side| {
        let king = sample.kings[side.index()].relative_to(side);
        u32::from(shape.king_buckets[king.index()])
    });
    white.max(black) << 16 | white.min(black) << 8 | sample.men_count()
}
