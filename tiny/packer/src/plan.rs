//! The choices that change only a program's size: each name's letter, and the order of the items.

use anyhow::{Context, Result};

use crate::symbols::Program;

/// Those that Rust's own words use most come first, since they cost the fewest bits.
pub const LETTERS: &str = "etilnrsfuaomzhpcdbwgvyxkqjSIVOEMTABCDFGHJKLNPQRUWXYZ";

#[derive(Clone)]
pub struct Plan {
    pub letters: Vec<char>,
    pub order: Vec<usize>,
}

impl Plan {
    /// Follows a saved plan as far as it fits the program, so that an edit never makes it wrong.
    pub fn read(text: &str, program: &Program) -> Result<Self> {
        let saved = |key: &str| text.lines().position(|line| line.split(' ').next() == Some(key));
        let mut letters = vec![' '; program.symbols.len()];
        let is_free = |letters: &[char], symbol: usize, letter| {
            program.rivals[symbol].iter().all(|&rival| letters[rival] != letter)
        };
        for (symbol, name) in program.symbols.iter().enumerate() {
            let letter = saved(name).and_then(|line| text.lines().nth(line)?.chars().last());
            letters[symbol] =
                letter.filter(|&letter| is_free(&letters, symbol, letter)).unwrap_or(' ');
        }
        for (symbol, name) in program.symbols.iter().enumerate() {
            if letters[symbol] == ' ' {
                let letter = LETTERS.chars().find(|&letter| is_free(&letters, symbol, letter));
                letters[symbol] =
                    letter.with_context(|| format!("no letter is left for {name}"))?;
            }
        }
        let names = program.item_names();
        let mut order: Vec<_> = (0..names.len()).collect();
        order.sort_by_key(|&item| saved(names[item]));
        Ok(Self { letters, order })
    }

    pub fn write(&self, program: &Program) -> String {
        let items = self.order.iter().map(|&item| format!("{}\n", program.item_names()[item]));
        let letters = program
            .symbols
            .iter()
            .zip(&self.letters)
            .map(|(name, letter)| format!("{name} {letter}\n"));
        let heading = "# Written by `cargo xtask pack --search`: the order of the items, and each name's letter.\n";
        [heading.into()].into_iter().chain(items).chain(letters).collect()
    }
}
