//! What some shards hold.

use anyhow::Result;
use gerenuk_chess::Color;
use gerenuk_learn::Record;

use super::Shards;
use crate::progress;

/// Scores are counted by the points that they expect of the side that leads, up to each of these.
const LEADS: [f32; 4] = [0.6, 0.75, 0.9, 1.0];
const MEN_PER_STAGE: u32 = 8;

#[derive(Default)]
struct Census {
    games: u64,
    /// By White's half-points.
    results: [u64; 3],
    adjudicated: u64,
    positions: u64,
    /// Those that are learned from, in all, by lead and by stage.
    calm: u64,
    leads: [u64; LEADS.len()],
    stages: [u64; 4],
}

impl Census {
    fn add(&mut self, record: &Record) {
        self.games += 1;
        self.results[usize::from(record.outcome.half_points(Color::White))] += 1;
        self.adjudicated += u64::from(record.game.ending().is_none());
        self.positions += record.scores.len() as u64;
        for (position, score) in record.calm_positions() {
            let lead = score.expected_points().max(1.0 - score.expected_points());
            self.calm += 1;
            self.leads[LEADS.iter().take(3).filter(|&&bound| lead > bound).count()] += 1;
            self.stages[((position.occupied().count() - 1) / MEN_PER_STAGE).min(3) as usize] += 1;
        }
    }
}

/// Prints it, and returns the number of damaged shards.
pub fn report(shards: &Shards) -> Result<usize> {
    let mut census = Census::default();
    let [count, faults] = shards.visit(|_, records| {
        records.iter().for_each(|record| census.add(record));
        Ok(())
    })?;
    let Census { games, results, adjudicated, positions, calm, leads, stages } = census;
    let share =
        |part: u64, whole: u64| format!("{:.1}%", 100.0 * part as f64 / whole.max(1) as f64);
    let [black, drawn, white] = results.map(|part| share(part, games));
    let [leads, stages] =
        [leads, stages].map(|parts| parts.map(|part| share(part, calm)).join(", "));
    progress::say(format_args!(
        "{count} shards, {faults} damaged\n\
         {games} games: White won {white}, {drawn} drawn, Black won {black}; {} adjudicated\n\
         {positions} positions, of which {calm} are learned from\n\
         of those, the leader expects up to {LEADS:?} points in {leads}\n\
         and there are up to [8, 16, 24, 32] men in {stages}",
        share(adjudicated, games)
    ));
    Ok(faults)
}
