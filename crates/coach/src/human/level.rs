//! What each rating means for the way that the engine plays.

use std::ops::RangeInclusive;

/// How one level chooses its moves.
#[derive(Clone, Copy, Debug)]
pub(super) struct Manner {
    /// Divides the model's logits: 1 picks each move as often as people do, and less is steadier.
    pub temperature: f64,
    /// A move that loses more winning chances than this is passed over.
    pub allowed_loss: f64,
    /// The search that decides that, as a power of ten.
    pub log_nodes: f64,
}

/// Between two of these ratings, the manner is a blend of theirs.
const MANNERS: [(u16, Manner); 9] = [
    (600, manner(1.05, 100.0, 2.0)),
    (900, manner(0.93, 85.0, 2.3)),
    (1200, manner(0.84, 65.0, 2.5)),
    (1500, manner(0.75, 45.0, 2.7)),
    (1800, manner(0.68, 31.0, 3.0)),
    (2100, manner(0.62, 20.0, 3.2)),
    (2400, manner(0.58, 13.0, 3.45)),
    (2700, manner(0.55, 8.0, 3.8)),
    (3000, manner(0.50, 2.0, 4.6)),
];

/// The human games thin out above this rating, so higher levels differ in their search alone.
const HIGHEST_IMITATED: u16 = 2500;

const fn manner(temperature: f64, allowed_loss: f64, log_nodes: f64) -> Manner {
    Manner { temperature, allowed_loss, log_nodes }
}

/// An opponent, by the rating of the people whose moves it imitates. That is not a measured strength.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level {
    rating: u16,
    variety: u8,
}

impl Level {
    /// The highest is the plain engine.
    pub const RATINGS: RangeInclusive<u16> = 600..=3000;
    /// The ratings of levels 1 to 9.
    pub const PRESETS: [u16; 9] = [600, 900, 1200, 1500, 1800, 2100, 2400, 2700, 3000];
    /// See [`Level::with_variety`].
    pub const DEFAULT_VARIETY: u8 = 50;

    /// A rating outside [`Level::RATINGS`] becomes the nearest inside.
    pub fn new(rating: u16) -> Self {
        let rating = rating.clamp(*Self::RATINGS.start(), *Self::RATINGS.end());
        Self { rating, variety: Self::DEFAULT_VARIETY }
    }

    /// From 0, which always plays the likeliest move, to 100.
    #[must_use]
    pub fn with_variety(self, variety: u8) -> Self {
        Self { variety: variety.min(100), ..self }
    }

    /// Whether it is the plain engine.
    pub fn is_top(self) -> bool {
        self.rating == *Self::RATINGS.end()
    }

    pub(super) fn imitated_rating(self) -> u16 {
        self.rating.min(HIGHEST_IMITATED)
    }

    pub(super) fn manner(self) -> Manner {
        let above = MANNERS.partition_point(|&(rating, _)| rating < self.rating).max(1);
        let ((low_rating, low), (high_rating, high)) = (MANNERS[above - 1], MANNERS[above]);
        let share = f64::from(self.rating - low_rating) / f64::from(high_rating - low_rating);
        let blend = |low: f64, high: f64| low + share * (high - low);
        let variety = f64::from(self.variety) / f64::from(Self::DEFAULT_VARIETY);
        Manner {
            temperature: variety * blend(low.temperature, high.temperature),
            allowed_loss: blend(low.allowed_loss, high.allowed_loss),
            log_nodes: blend(low.log_nodes, high.log_nodes),
        }
    }
}
