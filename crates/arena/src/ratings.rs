//! Ratings from any games: those that make the results likeliest, if a lead of `d` Elo expects
//! `1 / (1 + 10^(−d / 400))` points (the Bradley–Terry model).

use std::{collections::HashMap, f64::consts::LN_10};

use crate::{Elo, stats::Z_95};

const ELO_PER_LOG_ODDS: f64 = 400.0 / LN_10;
/// Each player is given this much of a draw, so that a clean sweep has a finite rating.
const PRIOR_DRAWS: f64 = 0.5;
const NEWTON_STEPS: usize = 50;

/// One line of a rating list.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rating {
    /// The player.
    pub name: String,
    /// Its interval is that of its lead over the anchor, or with none over the mean.
    pub elo: Elo,
    /// The games that it played.
    pub games: u64,
    /// The points that it scored.
    pub points: f64,
}

/// Why there is no rating list.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RatingError {
    /// There is nothing to rate.
    #[error("there is no finished game between two named players")]
    NoGames,
    /// The anchor is none of the players.
    #[error("the anchor {0:?} has played no game")]
    NoSuchAnchor(String),
    /// The work grows with the cube of their number.
    #[error("there are {0} players, and the limit is {limit}", limit = Results::MAX_PLAYERS)]
    TooManyPlayers(usize),
}

/// One game, or two in a row with reversed colours, which may share an opening and so its luck.
#[derive(Clone, Copy)]
struct Bout {
    players: [usize; 2],
    games: f64,
    /// The first player's.
    points: f64,
}

/// The results of some games.
#[derive(Clone, Default)]
pub struct Results {
    names: Vec<String>,
    numbers: HashMap<String, usize>,
    bouts: Vec<Bout>,
}

type Matrix = Vec<Vec<f64>>;

impl Results {
    /// The most players in one list.
    pub const MAX_PLAYERS: usize = 500;

    /// Adds a game, with White's half-points. A game against oneself says nothing.
    pub fn add(&mut self, white: &str, black: &str, half_points: u8) {
        if white == black {
            return;
        }
        let (players, points) =
            ([white, black].map(|name| self.number(name)), f64::from(half_points) / 2.0);
        match self.bouts.last_mut() {
            Some(last) if last.games == 1.0 && last.players == [players[1], players[0]] => {
                (last.games, last.points) = (2.0, last.points + 1.0 - points);
            }
            _ => self.bouts.push(Bout { players, games: 1.0, points }),
        }
    }

    fn number(&mut self, name: &str) -> usize {
        *self.numbers.entry(name.into()).or_insert_with(|| {
            self.names.push(name.into());
            self.names.len() - 1
        })
    }

    /// The list, best first, and the players whom no chain of games links to it. It is that of the
    /// anchor, who has the rating given; or else that of the largest group, whose mean is 0.
    pub fn ratings(
        &self,
        anchor: Option<(&str, f64)>,
    ) -> Result<(Vec<Rating>, Vec<String>), RatingError> {
        let groups = self.groups();
        let group = match anchor {
            _ if self.bouts.is_empty() => return Err(RatingError::NoGames),
            Some((name, _)) => {
                groups[*self.numbers.get(name).ok_or(RatingError::NoSuchAnchor(name.into()))?]
            }
            None => {
                let mut sizes = vec![0; groups.len()];
                groups.iter().for_each(|&group| sizes[group] += 1);
                (0..sizes.len()).rev().max_by_key(|&group| sizes[group]).unwrap_or(0)
            }
        };
        let mut linked = Self::default();
        for bout in self.bouts.iter().filter(|bout| groups[bout.players[0]] == group) {
            let players = bout.players.map(|player| linked.number(&self.names[player]));
            linked.bouts.push(Bout { players, ..*bout });
        }
        if linked.names.len() > Self::MAX_PLAYERS {
            return Err(RatingError::TooManyPlayers(linked.names.len()));
        }
        let others = self.names.iter().filter(|&name| !linked.numbers.contains_key(name));
        Ok((linked.list(anchor), others.cloned().collect()))
    }

    /// For each player, one member of its group.
    fn groups(&self) -> Vec<usize> {
        fn root(parents: &mut [usize], mut player: usize) -> usize {
            while parents[player] != player {
                parents[player] = parents[parents[player]];
                player = parents[player];
            }
            player
        }
        let mut parents: Vec<_> = (0..self.names.len()).collect();
        for bout in &self.bouts {
            let [first, second] = bout.players.map(|player| root(&mut parents, player));
            parents[first.max(second)] = first.min(second);
        }
        (0..parents.len()).map(|player| root(&mut parents, player)).collect()
    }

    /// Each player's games and points.
    fn totals(&self) -> Vec<(f64, f64)> {
        let mut totals = vec![(0.0, 0.0); self.names.len()];
        for &Bout { players, games, points } in &self.bouts {
            for (player, points) in players.into_iter().zip([points, games - points]) {
                totals[player] = (totals[player].0 + games, totals[player].1 + points);
            }
        }
        totals
    }

    /// At some strengths: each player's surplus of points, how fast that falls with the strengths,
    /// and how much it varies from bout to bout.
    fn moments(&self, strengths: &[f64], totals: &[(f64, f64)]) -> (Vec<f64>, Matrix, Matrix) {
        let count = strengths.len();
        let (mut surplus, mut spread) = (vec![0.0; count], vec![vec![0.0; count]; count]);
        // A constant in every place holds the mean strength at zero.
        let mut slopes = vec![vec![1.0; count]; count];
        for &Bout { players: [a, b], games, points } in &self.bouts {
            let prior = PRIOR_DRAWS * games / totals[a].0.min(totals[b].0);
            let expected = 1.0 / (1.0 + (strengths[b] - strengths[a]).exp());
            let (luck, doubt) = (points - games * expected, expected * (1.0 - expected));
            let pull = luck + prior * (0.5 - expected);
            (surplus[a], surplus[b]) = (surplus[a] + pull, surplus[b] - pull);
            for (row, column, sign) in [(a, a, 1.0), (b, b, 1.0), (a, b, -1.0), (b, a, -1.0)] {
                slopes[row][column] += sign * (games + prior) * doubt;
                spread[row][column] += sign * (luck * luck + prior / 4.0);
            }
        }
        (surplus, slopes, spread)
    }

    /// Newton's method finds the strengths. Their variance is taken from the results' own scatter,
    /// so that draws and paired openings narrow the intervals as they should.
    fn list(&self, anchor: Option<(&str, f64)>) -> Vec<Rating> {
        let (count, totals) = (self.names.len(), self.totals());
        let mut strengths = vec![0.0; count];
        let (mut inverse, mut spread) = (Matrix::new(), Matrix::new());
        for _ in 0..NEWTON_STEPS {
            let moments = self.moments(&strengths, &totals);
            (inverse, spread) = (inverted(moments.1), moments.2);
            let steps = times(&inverse, &moments.0);
            let longest = steps.iter().fold(0.0, |longest, step| step.abs().max(longest));
            strengths.iter_mut().zip(steps).for_each(|(own, step)| *own += step / longest.max(1.0));
            if longest < 1e-7 {
                break;
            }
        }
        let anchor = anchor.map(|(name, elo)| (self.numbers[name], elo));
        let rating = |player: usize| {
            let mut contrast =
                vec![if anchor.is_some() { 0.0 } else { -1.0 / count as f64 }; count];
            contrast[player] += 1.0;
            anchor.inspect(|&(anchor, _)| contrast[anchor] -= 1.0);
            let influence = times(&inverse, &contrast);
            let margin = Z_95
                * ELO_PER_LOG_ODDS
                * dot(&influence, &times(&spread, &influence)).max(0.0).sqrt();
            let estimate = anchor.map_or(0.0, |anchor| anchor.1)
                + ELO_PER_LOG_ODDS * dot(&contrast, &strengths);
            let elo = Elo { estimate, low: estimate - margin, high: estimate + margin };
            let (games, points) = totals[player];
            Rating { name: self.names[player].clone(), elo, games: games as u64, points }
        };
        let mut list: Vec<_> = (0..count).map(rating).collect();
        list.sort_by(|left, right| right.elo.estimate.total_cmp(&left.elo.estimate));
        list
    }
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

fn times(matrix: &Matrix, vector: &[f64]) -> Vec<f64> {
    matrix.iter().map(|row| dot(row, vector)).collect()
}

/// Gauss–Jordan in place. The matrix is positive definite, so it needs no pivoting.
fn inverted(mut matrix: Matrix) -> Matrix {
    for pivot in 0..matrix.len() {
        let mut pivots_row = std::mem::take(&mut matrix[pivot]);
        let divisor = std::mem::replace(&mut pivots_row[pivot], 1.0);
        pivots_row.iter_mut().for_each(|value| *value /= divisor);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[pivot]);
            row.iter_mut().zip(&pivots_row).for_each(|(value, other)| *value -= factor * other);
        }
        matrix[pivot] = pivots_row;
    }
    matrix
}
