//! `gerenuk-lab imitate`.

use std::{io::Write, path::PathBuf};

use anyhow::{Context, Result};
use clap::value_parser;
use gerenuk_files::Draft;
use gerenuk_learn::HumanGames;

use crate::progress;

/// Train the move model of the coach's levels on rated games of people.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gerenuk-lab imitate lichess.pgn.zst --out human.moves")]
pub struct Arguments {
    /// PGN files with WhiteElo and BlackElo tags
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// The most moves to learn from; each takes about 2 kB
    #[arg(long, default_value_t = 600_000, value_parser = value_parser!(u32).range(1..))]
    positions: u32,
    /// Passes over them
    #[arg(long, default_value_t = 6, value_parser = value_parser!(u32).range(1..))]
    epochs: u32,
    /// Chooses the moves, their order and the first weights
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The model file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let mut draft = Draft::new(&self.out)?;
        let games = HumanGames::read(&self.games, &mut |error| eprintln!("skipped: {error}"))?;
        let bar = progress::bar("Looking", "positions", self.positions.into());
        let model = games.imitate(
            self.positions as usize,
            self.epochs,
            self.seed,
            &|| bar.inc(1),
            &mut |pass| {
                bar.finish_and_clear();
                let matched =
                    pass.matched.map(|share| format!(", {:.1}% of held-out moves", 100.0 * share));
                progress::say(format_args!(
                    "epoch {}: loss {:.4}{}",
                    pass.epoch,
                    pass.loss,
                    matched.unwrap_or_default()
                ));
            },
        );
        let model = model.context(
            "there is nothing to learn from: no two games have ratings and are slower than bullet",
        )?;
        draft.write_all(&model.to_bytes())?;
        Ok(draft.save()?)
    }
}
