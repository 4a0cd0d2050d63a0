//! One conversation with an interface.

use std::ops::ControlFlow;

use gerenuk_chess::{Game, Position};
use gerenuk_coach::{Book, Level, Opening, Player, StandardBook};
use gerenuk_eval::Model;
use gerenuk_search::{Choice, Engine};

use crate::{
    Command, Frontend, bench,
    brain::Brain,
    command::{first_word, split_at_word},
    genfens,
    go::Go,
    inspect,
    options::{self, Preferences, Setting},
    output::Reporter,
};

/// An error repeats the text that caused it, which may be of any length.
const MAX_ERROR_CHARACTERS: usize = 500;

const HELP: &str = "\
Gerenuk is a chess engine. It speaks UCI, so give its path to any chess interface. By hand:
  position startpos moves e2e4 e7e5    or: position fen FEN
  go movetime 1000                     or: go depth 20, go infinite (and then stop), go perft 5
  setoption name Threads value 4       uci lists the options
  d                                    shows the board
  eval                                 explains the static evaluation
  bench                                measures the speed
  quit";

/// An engine, its options, and the game that it has been given.
pub struct Session {
    engine: Engine,
    game: Game,
    preferences: Preferences,
    brain: Brain,
    book: Box<dyn Book + Send>,
    player: Player,
}

impl Default for Session {
    fn default() -> Self {
        Self {
            engine: Engine::new(Model::nnue()),
            game: Game::default(),
            preferences: Preferences::default(),
            brain: Brain::default(),
            book: Box::new(StandardBook),
            player: Player::default(),
        }
    }
}

impl Session {
    /// Runs one line to its end, and breaks on `quit`. A command that is refused changes nothing.
    pub fn execute(&mut self, line: &str, frontend: &dyn Frontend) -> ControlFlow<()> {
        let outcome = match (Command::find(line), first_word(line)) {
            (Some((Command::Quit, _)), _) => return ControlFlow::Break(()),
            (Some((command, arguments)), _) => self.run(command, arguments, frontend),
            (None, Some((word, _))) => Err(format!("unknown command {word:?}; try help")),
            (None, None) => Ok(()),
        };
        if let Err(cause) = outcome {
            complain(&cause, frontend);
        }
        ControlFlow::Continue(())
    }

    fn run(
        &mut self,
        command: Command,
        arguments: &str,
        frontend: &dyn Frontend,
    ) -> Result<(), String> {
        match command {
            Command::Uci => introduce(frontend),
            Command::IsReady => frontend.send("readyok"),
            Command::SetOption => self.set_option(arguments, frontend)?,
            Command::UciNewGame => self.engine.clear(),
            Command::Position => self.game = self.read_game(arguments)?,
            Command::Go => self.go(arguments, frontend),
            Command::Bench => {
                let depth = (!arguments.is_empty()).then(|| arguments.parse()).transpose();
                let depth = depth.map_err(|_| format!("invalid bench depth {arguments:?}"))?;
                bench::run(&self.brain, depth, frontend);
            }
            Command::GenFens => genfens::run(arguments, &mut self.engine, frontend)?,
            Command::Eval => inspect::evaluation(self.game.position(), &self.brain, frontend),
            Command::Display => inspect::board(self.game.position(), frontend),
            Command::Help => HELP.lines().for_each(|line| frontend.send(line)),
            Command::Debug
            | Command::Register
            | Command::Stop
            | Command::PonderHit
            | Command::Quit => {}
        }
        Ok(())
    }

    fn read_game(&self, arguments: &str) -> Result<Game, String> {
        let (start, moves) = split_at_word(arguments, "moves");
        let mut game = Game::new(match first_word(start) {
            Some(("startpos", "")) => Position::default(),
            Some(("fen", fen)) => Position::from_composed_fen(fen, self.preferences.variant)
                .map_err(|cause| format!("invalid FEN: {cause}"))?,
            _ => return Err("invalid position: expected startpos or fen FEN, then moves".into()),
        });
        for (number, text) in (1..).zip(moves.split_whitespace()) {
            let mv = game.position().parse_uci(text);
            game.play(mv.map_err(|cause| {
                format!("{cause} at ply {number}, in {}", game.position().fen())
            })?);
        }
        Ok(game)
    }

    fn set_option(&mut self, arguments: &str, frontend: &dyn Frontend) -> Result<(), String> {
        let Some(("name", rest)) = first_word(arguments) else {
            return Err("invalid option: expected setoption name NAME value VALUE".into());
        };
        let (name, value) = split_at_word(rest, "value");
        match Setting::read(name, value)? {
            Setting::Hash(megabytes) => (frontend.check_hash(megabytes))
                .and_then(|()| {
                    self.engine.set_hash_size(megabytes).map_err(|cause| cause.to_string())
                })
                .map_err(|cause| format!("{cause}; the old table is kept"))?,
            Setting::ClearHash => self.engine.clear(),
            Setting::Threads(threads) => self.engine.set_threads(threads),
            Setting::Lines(lines) => self.preferences.lines = lines,
            Setting::MoveOverhead(overhead) => self.preferences.move_overhead = overhead,
            Setting::Variant(variant) => self.preferences.variant = variant,
            Setting::ShowWdl(shows) => self.preferences.shows_wdl = shows,
            Setting::Brain(change) => self.brain.change(change, &mut self.engine, frontend)?,
            Setting::SyzygyPath(folders) => self.set_tablebases(folders, frontend)?,
            Setting::OwnBook(uses) => self.preferences.uses_book = uses,
            Setting::BookFile(None) => self.book = Box::new(StandardBook),
            Setting::BookFile(Some(path)) => {
                self.book = frontend
                    .open_book(&path)
                    .map_err(|cause| format!("{cause}; the old book is kept"))?;
                if !self.preferences.uses_book {
                    frontend
                        .send("info string the book is loaded, and is used while OwnBook is true");
                }
            }
            Setting::LimitStrength(limits) => self.preferences.limits_strength = limits,
            Setting::Rating(rating) => self.preferences.rating = rating,
            Setting::Variety(variety) => self.preferences.variety = variety,
            Setting::Nothing => {}
        }
        Ok(())
    }

    fn set_tablebases(
        &mut self,
        folders: Option<String>,
        frontend: &dyn Frontend,
    ) -> Result<(), String> {
        let opened = folders.map(|folders| frontend.open_tablebases(&folders)).transpose()?;
        self.engine.set_tablebases(opened.map(|(tables, summary)| {
            frontend.send(&format!("info string {summary}"));
            tables
        }));
        pass_on_complaints(&self.engine, frontend);
        Ok(())
    }

    fn go(&mut self, arguments: &str, frontend: &dyn Frontend) {
        let (position, preferences) = (self.game.position(), &self.preferences);
        let go = Go::parse(arguments, position, preferences.move_overhead);
        go.errors.iter().for_each(|cause| complain(cause, frontend));
        if let Some(depth) = go.perft {
            if go.errors.is_empty() {
                inspect::perft(position, depth, preferences.variant, frontend);
            }
            return;
        }
        frontend.begin_search();
        let pawn_value = self.engine.pawn_value();
        let reporter = Reporter { frontend, go: &go, preferences, position, pawn_value };
        let is_play = preferences.lines == 1 && !go.is_analysis;
        let wants_book = preferences.uses_book && is_play;
        let choice = match wants_book.then(|| self.book.pick(position, frontend.random())).flatten()
        {
            Some(mv) => {
                let name = Opening::of(&position.after(mv)).map(|opening| format!(": {opening}"));
                frontend.send(&format!("info string book move{}", name.unwrap_or_default()));
                Choice::unsearched(mv)
            }
            None if preferences.limits_strength && is_play => {
                let level = Level::new(preferences.rating).with_variety(preferences.variety);
                let (engine, seed) = (&mut self.engine, frontend.random());
                self.player.choose(level, seed, engine, &self.game, &go.limits, &reporter)
            }
            None => self.engine.search(
                &self.game,
                &go.limits.clone().lines(preferences.lines),
                &reporter,
            ),
        };
        pass_on_complaints(&self.engine, frontend);
        reporter.answer(&choice);
    }
}

fn introduce(frontend: &dyn Frontend) {
    frontend.send(concat!("id name Gerenuk ", env!("CARGO_PKG_VERSION")));
    frontend.send("id author the Gerenuk developers");
    options::announcements().iter().for_each(|line| frontend.send(line));
    frontend.send("uciok");
}

fn pass_on_complaints(engine: &Engine, frontend: &dyn Frontend) {
    for complaint in engine.tablebases().iter().flat_map(|tables| tables.take_complaints()) {
        complain(&complaint, frontend);
    }
}

fn complain(cause: &str, frontend: &dyn Frontend) {
    let cause: String =
        cause.chars().filter(|c| !c.is_control()).take(MAX_ERROR_CHARACTERS).collect();
    frontend.send(&format!("info string error: {cause}"));
}
