//! The weights of the terms, and their text file, which `docs/formats.md` describes.

use std::{fmt, str::FromStr};

use super::terms::{Term, WEIGHT_COUNT};

const HEADER: &str = "gerenuk-weights 1";

/// A middlegame and an endgame value for every case of every term.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights {
    pub(super) values: [[i16; 2]; WEIGHT_COUNT],
    pawn_value: u16,
}

/// Why a text is not a weights file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct WeightsError {
    line: usize,
    cause: String,
}

impl Weights {
    /// The textbook values of the pieces and nothing else, which is where learning starts.
    pub fn material_only() -> Self {
        let mut weights = Self { values: [[0; 2]; WEIGHT_COUNT], pawn_value: 100 };
        let material = [100, 300, 300, 500, 900].map(|value| [value; 2]);
        weights.values[Term::Material.offset()..][..material.len()].copy_from_slice(&material);
        weights
    }

    /// The built-in weights, but with a taste for attacking the king.
    #[doc(hidden)]
    pub fn reckless() -> Self {
        const ZONE_ATTACKS: [[i16; 2]; 4] = [[45, 20], [35, 20], [35, 20], [35, 40]];
        let mut weights = Self::built_in().clone();
        weights.values[Term::KingZoneAttack.offset()..][..4].copy_from_slice(&ZONE_ATTACKS);
        weights
    }

    /// Every weight, in the order that [`Features`](super::Features) refers to.
    pub fn values(&self) -> &[[i16; 2]] {
        &self.values
    }

    /// The same, to change.
    pub fn values_mut(&mut self) -> &mut [[i16; 2]] {
        &mut self.values
    }

    /// Records the score of a clean extra pawn in a middlegame.
    pub fn set_pawn_value(&mut self, score: u16) {
        self.pawn_value = score.max(1);
    }

    pub(crate) fn pawn_value(&self) -> u16 {
        self.pawn_value
    }

    fn read_entry(&mut self, name: &str, words: &[&str]) -> Result<(), String> {
        if name == "PawnValue" {
            let value = words.join(" ").parse().map_err(|_| "PawnValue needs one number")?;
            self.set_pawn_value(value);
            return Ok(());
        }
        let term = Term::ALL.iter().find(|term| format!("{term:?}") == name);
        let term = term.ok_or_else(|| format!("there is no term named {name:?}"))?;
        if words.len() != term.length() {
            return Err(format!("{name} needs {} weights and has {}", term.length(), words.len()));
        }
        for (word, value) in words.iter().zip(&mut self.values[term.offset()..]) {
            let pair = word.split_once(',');
            let pair =
                pair.and_then(|(middle, end)| Some([middle.parse().ok()?, end.parse().ok()?]));
            *value =
                pair.ok_or_else(|| format!("{word:?} in {name} is not a pair such as 12,-5"))?;
        }
        Ok(())
    }
}

impl FromStr for Weights {
    type Err = WeightsError;

    /// Terms that the text leaves out keep their values of [`Weights::material_only`].
    fn from_str(text: &str) -> Result<Self, WeightsError> {
        let lines = (1..).zip(text.lines());
        let words = lines.flat_map(|(line, text)| text.split_whitespace().map(move |w| (line, w)));
        let words: Vec<(usize, &str)> = words.collect();
        if !words.iter().map(|&(_, word)| word).take(2).eq(HEADER.split(' ')) {
            return Err(WeightsError { line: 1, cause: format!("expected {HEADER:?}") });
        }
        let mut weights = Self::material_only();
        for entry in words[2..].chunk_by(|_, (_, next)| !next.starts_with(char::is_alphabetic)) {
            let (line, name) = entry[0];
            let values: Vec<_> = entry[1..].iter().map(|&(_, word)| word).collect();
            weights.read_entry(name, &values).map_err(|cause| WeightsError { line, cause })?;
        }
        Ok(weights)
    }
}

impl fmt::Display for Weights {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{HEADER}\n\nPawnValue {}", self.pawn_value)?;
        for term in Term::ALL {
            writeln!(out, "\n{term:?}")?;
            for row in self.values[term.offset()..][..term.length()].chunks(8) {
                for [middle, end] in row {
                    write!(out, " {:>10}", format!("{middle},{end}"))?;
                }
                writeln!(out)?;
            }
        }
        Ok(())
    }
}
