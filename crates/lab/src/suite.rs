//! `gerenuk-lab suite`.

use std::{path::PathBuf, time::Duration};

use anyhow::Result;
use gerenuk_arena::{Contestant, Suite, TimeControl};

use crate::{
    games::{Limit, Setting, contestant, parse_option},
    progress,
};

/// A suite with more themes than this has none: its names just differ.
const MAX_THEMES: usize = 50;

/// Score a UCI engine on an EPD suite: by bm and am, or by the points of the Strategic Test Suite.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  gerenuk-lab suite gerenuk STS.epd --time 0.1 --option Evaluator=giraffe"
)]
pub struct Arguments {
    #[command(flatten)]
    examination: Examination,
    /// List the positions in which it found no best move
    #[arg(long)]
    misses: bool,
}

#[derive(clap::Args)]
pub struct Examination {
    /// A program, or a quoted command line
    engine: String,
    /// An EPD file; each position gets 0.1 seconds unless a flag says otherwise
    suite: PathBuf,
    #[command(flatten)]
    limit: Limit,
    /// A UCI option; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_option)]
    option: Vec<Setting>,
}

#[derive(Clone, Copy, Default)]
pub struct Marks {
    pub points: u64,
    most_points: u64,
    solved: u64,
    positions: u64,
}

impl Marks {
    fn add(&mut self, points: u32, most_points: u32) {
        self.points += u64::from(points);
        self.most_points += u64::from(most_points);
        self.solved += u64::from(points == most_points && points > 0);
        self.positions += 1;
    }

    fn line(self, name: &str) -> String {
        let Self { points, most_points, solved, positions } = self;
        let share = 100.0 * points as f64 / most_points.max(1) as f64;
        format!(
            "{name}: {points} of {most_points} points ({share:.1}%), best move in {solved} of {positions}"
        )
    }
}

/// The Strategic Test Suite numbers its themes, as in `STS(v3.0) Knight Outposts`, and is not always
/// consistent in what follows.
fn is_same_theme(left: &str, right: &str) -> bool {
    left.split(") ").next() == right.split(") ").next()
}

#[derive(Default)]
pub struct Outcome {
    pub total: Marks,
    themes: Vec<(String, Marks)>,
    misses: Vec<String>,
}

impl Examination {
    pub fn limit(&self) -> TimeControl {
        self.limit.or(TimeControl::MoveTime(Duration::from_millis(100)))
    }

    pub fn contestant(&self, more: &[Setting]) -> Result<Contestant> {
        contestant(&self.engine, more, &self.option)
    }

    pub fn sit(&self, engine: &Contestant) -> Result<Outcome> {
        let (suite, mut outcome) = (Suite::read(&self.suite)?, Outcome::default());
        let bar = progress::bar("Solving", "positions", suite.problems().len() as u64);
        suite.run(engine, self.limit(), rayon::current_num_threads(), &mut |problem, answer| {
            let name = problem.name.replace(char::is_control, " ");
            let mv = answer.inspect_err(|cause| bar.suspend(|| eprintln!("{name}: {cause}"))).ok();
            let (points, most) = (mv.map_or(0, |mv| problem.points(mv)), problem.most_points());
            let theme = problem.theme().replace(char::is_control, " ");
            match outcome
                .themes
                .iter_mut()
                .take(MAX_THEMES)
                .find(|known| is_same_theme(&known.0, &theme))
            {
                Some((_, marks)) => marks.add(points, most),
                None => outcome.themes.push_mut((theme, Marks::default())).1.add(points, most),
            }
            outcome.total.add(points, most);
            if points < most {
                let played = mv.map_or("nothing".into(), |mv| problem.position.san(mv));
                outcome.misses.push(format!("{name}: played {played}, for {points} of {most}"));
            }
            bar.inc(1);
        })?;
        Ok(outcome)
    }
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let (examination, engine) = (&self.examination, self.examination.contestant(&[])?);
        let Outcome { total, themes, misses } = examination.sit(&engine)?;
        progress::say(format_args!(
            "{} on {}, {}",
            engine.name,
            examination.suite.display(),
            examination.limit()
        ));
        misses.into_iter().filter(|_| self.misses).for_each(progress::say);
        if (2..=MAX_THEMES).contains(&themes.len()) {
            themes.iter().for_each(|(theme, marks)| progress::say(marks.line(theme)));
        }
        progress::say(total.line("Total"));
        Ok(())
    }
}
