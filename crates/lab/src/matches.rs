//! `gerenuk-lab match`.

use std::{
    fs::File,
    io::Write,
    ops::ControlFlow,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use gerenuk_arena::{Contestant, Match, Pairs, PlayedGame, Sprt, TimeControl};
use gerenuk_chess::{Color, Game, Position};
use gerenuk_files::InFile;

use crate::progress;

const RANDOM_OPENING_PLIES: usize = 4;
const MAX_RANDOM_OPENINGS: usize = 100_000;

/// Play two UCI engines against each other, each opening with both colours.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  gerenuk-lab match ./new ./old --tc 2+0.02 --openings book.pgn --games 20000 --sprt 0,10"
)]
pub struct Arguments {
    /// The engine under test: a program, or a quoted command line
    first: String,
    /// Its opponent
    second: String,
    /// A UCI option for both engines; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_option)]
    option: Vec<(String, String)>,
    /// A UCI option for the first engine
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_option)]
    first_option: Vec<(String, String)>,
    /// A UCI option for the second engine
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_option)]
    second_option: Vec<(String, String)>,
    /// The clock, in seconds
    #[arg(long, value_name = "BASE+INCREMENT", default_value = "2+0.02")]
    tc: TimeControl,
    /// How far a move may overstep the clock, for a machine that stalls
    #[arg(long, value_name = "MILLISECONDS", default_value_t = 0, conflicts_with = "nodes")]
    time_margin: u32,
    /// Nodes for each move, in place of a clock
    #[arg(long, conflicts_with = "tc", value_parser = value_parser!(u64).range(1..1 << 40))]
    nodes: Option<u64>,
    /// The most games to play, rounded up to whole pairs
    #[arg(long, default_value_t = 400, value_parser = value_parser!(u32).range(1..))]
    games: u32,
    /// A PGN or EPD book [default: four random plies]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Chooses the order of the openings
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Stop when it is clear which of these two leads is nearer the truth
    #[arg(long, value_name = "ELO0,ELO1", value_parser = parse_sprt, allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// End a game when both engines agree on its result
    #[arg(long)]
    adjudicate: bool,
    /// Add the games to this file
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
}

fn parse_option(text: &str) -> Result<(String, String)> {
    let (name, value) = text.split_once('=').context("expected NAME=VALUE, such as Hash=16")?;
    ensure!(!text.contains(char::is_control), "expected one line");
    Ok((name.trim().into(), value.trim().into()))
}

fn parse_sprt(text: &str) -> Result<Sprt> {
    let (elo0, elo1) = text.split_once(',').context("expected two numbers, such as 0,10")?;
    let (elo0, elo1) = (elo0.trim().parse()?, elo1.trim().parse()?);
    ensure!(-1000.0 < elo0 && elo0 < elo1 && elo1 < 1000.0, "expected -1000 < ELO0 < ELO1 < 1000");
    Ok(Sprt { elo0, elo1 })
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let plan = self.plan()?;
        let names = [&plan.contestants[0].name[..], &plan.contestants[1].name[..]];
        let open = |path| File::options().create(true).append(true).open(path).in_file(path);
        let mut pgn = self.pgn.as_deref().map(open).transpose()?;
        let bar = progress::bar("Playing", "games", 2 * plan.pairs as u64);
        let (mut standing, mut written) = (Standing::default(), Ok(()));
        plan.run(&mut |games| {
            standing.add(&games);
            let round = standing.pairs.count();
            for (game, [white, black]) in games.iter().zip([names, [names[1], names[0]]]) {
                if game.termination.culprit().is_some() {
                    bar.suspend(|| {
                        eprintln!("round {round}, {white} against {black}: {}", game.termination)
                    });
                }
                if let (Some(file), Ok(())) = (&mut pgn, &written) {
                    let text =
                        format!("{}\n", game.to_pgn([white, black], round, plan.time_control));
                    written = file.write_all(text.as_bytes());
                }
            }
            bar.inc(2);
            bar.set_message(
                standing.pairs.elo().map(|elo| format!("Elo {elo}")).unwrap_or_default(),
            );
            let is_decided = self.sprt.is_some_and(|sprt| sprt.verdict(&standing.pairs).is_some());
            if is_decided || written.is_err() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        bar.finish_and_clear();

        let book = self.openings.as_deref().map_or("random openings".into(), file_name);
        progress::say(format_args!(
            "{} against {}, {}, {book}",
            names[0], names[1], plan.time_control
        ));
        standing.report(self.sprt);
        Ok(self.pgn.as_deref().map_or(Ok(()), |path| written.in_file(path))?)
    }

    fn plan(&self) -> Result<Match> {
        let mut contestants = [
            contestant(&self.first, &self.option, &self.first_option)?,
            contestant(&self.second, &self.option, &self.second_option)?,
        ];
        if contestants[0].name == contestants[1].name {
            contestants[1].name += " (second)";
        }
        let pairs = self.games.div_ceil(2) as usize;
        let mut random = fastrand::Rng::with_seed(self.seed);
        let mut openings = match &self.openings {
            Some(path) => gerenuk_arena::read_openings(path)?,
            None => {
                (0..pairs.min(MAX_RANDOM_OPENINGS)).map(|_| random_opening(&mut random)).collect()
            }
        };
        if openings.len() < pairs && self.nodes.is_some() {
            eprintln!(
                "warning: with only {} openings, games at fixed nodes will repeat",
                openings.len()
            );
        }
        random.shuffle(&mut openings);
        let mut plan =
            Match::new(contestants, self.nodes.map_or(self.tc, TimeControl::Nodes), openings);
        (plan.pairs, plan.concurrency, plan.adjudicates) =
            (pairs, rayon::current_num_threads(), self.adjudicate);
        plan.time_margin = Duration::from_millis(self.time_margin.into());
        Ok(plan)
    }
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// It is named for its program, and for the options that only it has.
fn contestant(
    line: &str,
    shared: &[(String, String)],
    own: &[(String, String)],
) -> Result<Contestant> {
    let command =
        if Path::new(line).is_file() { Some(vec![line.into()]) } else { shlex::split(line) };
    let command: Vec<String> = command
        .filter(|words| !words.is_empty())
        .with_context(|| format!("{line:?} is not a command"))?;
    let words = command.iter().map(|word| file_name(Path::new(word)));
    let settings =
        own.iter().map(|(name, value)| format!("{name}={}", file_name(Path::new(value))));
    let name = words.chain(settings).collect::<Vec<_>>().join(" ");
    Ok(Contestant { name, command, options: [shared, own].concat() })
}

fn random_opening(random: &mut fastrand::Rng) -> Game {
    let mut game = Game::new(Position::default());
    for _ in 0..RANDOM_OPENING_PLIES {
        let moves = game.position().legal_moves();
        game.play(moves[random.usize(..moves.len())]);
    }
    game
}

/// The match so far, for the first engine.
#[derive(Default)]
struct Standing {
    pairs: Pairs,
    losses_draws_wins: [u64; 3],
    /// Its own, and its opponent's.
    forfeits: [u64; 2],
}

impl Standing {
    fn add(&mut self, games: &[PlayedGame; 2]) {
        let mut half_points = 0;
        for (game, side) in games.iter().zip(Color::ALL) {
            let earned = usize::from(game.outcome.half_points(side));
            self.losses_draws_wins[earned] += 1;
            half_points += earned;
            if let Some(culprit) = game.termination.culprit() {
                self.forfeits[usize::from(culprit != side)] += 1;
            }
        }
        self.pairs.0[half_points] += 1;
    }

    fn report(&self, sprt: Option<Sprt>) {
        let ([losses, draws, wins], [own, opponents]) = (self.losses_draws_wins, self.forfeits);
        let (games, pairs) = (2 * self.pairs.count(), self.pairs.0);
        progress::say(format_args!(
            "{games} games: +{wins} ={draws} -{losses}, pairs {pairs:?}, forfeits {own} and {opponents}"
        ));
        if let Some(elo) = self.pairs.elo() {
            progress::say(format_args!("Elo {elo}"));
        }
        if let Some(sprt @ Sprt { elo0, elo1 }) = sprt {
            let verdict = sprt
                .verdict(&self.pairs)
                .map_or("undecided", |passed| if passed { "passed" } else { "failed" });
            let ratio = sprt.log_likelihood_ratio(&self.pairs);
            progress::say(format_args!(
                "SPRT [{elo0}, {elo1}]: {verdict}, LLR {ratio:+.2} (bounds ±{:.2})",
                Sprt::BOUND
            ));
        }
    }
}
