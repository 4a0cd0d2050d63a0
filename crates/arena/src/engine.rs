//! Talking UCI to an engine that is trusted with nothing.

use std::{
    io::ErrorKind,
    path::Path,
    time::{Duration, Instant},
};

use gerenuk_chess::{Game, Move, Position, Variant};

use crate::{
    TimeControl,
    process::{Message, Process, Silence},
    time_control::Clocks,
};

/// Enough to clear a very large hash table.
const SETUP_TIME: Duration = Duration::from_secs(60);
const QUIT_TIME: Duration = Duration::from_millis(500);

/// How to start an engine.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Contestant {
    /// Its name in results.
    pub name: String,
    /// The program and its arguments.
    pub command: Vec<String>,
    /// The UCI options to set, as names and values.
    pub options: Vec<(String, String)>,
}

impl Contestant {
    /// From a program's path or a quoted command line, and named for it. `None` if it is neither.
    pub fn of_command(line: &str) -> Option<Self> {
        let command =
            if Path::new(line).is_file() { Some(vec![line.into()]) } else { shlex::split(line) };
        let command: Vec<String> = command.filter(|words| !words.is_empty())?;
        let name = command.iter().map(|word| last_part(word)).collect::<Vec<_>>().join(" ");
        Some(Self { name, command, options: Vec::new() })
    }

    /// Adds options that set it apart from others, and so belong in its name.
    #[must_use]
    pub fn distinguished_by(mut self, options: &[(String, String)]) -> Self {
        for (name, value) in options {
            self.name += &format!(" {name}={}", last_part(value));
        }
        self.options.extend_from_slice(options);
        self
    }
}

fn last_part(path: &str) -> String {
    Path::new(path).file_name().unwrap_or_default().to_string_lossy().into()
}

/// Why an engine cannot take part.
#[derive(Debug, thiserror::Error)]
#[error("{name}: {cause}")]
pub struct EngineError {
    name: String,
    cause: String,
}

/// An option that takes a whole number.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Spin {
    /// As the engine spells it.
    pub name: String,
    /// Its value until it is set.
    pub default: i64,
    /// The least value.
    pub min: i64,
    /// The greatest.
    pub max: i64,
}

/// An engine's answer to `go`.
pub struct Answer {
    pub mv: String,
    /// The last `info` line with a score.
    pub info: String,
    pub time: Duration,
}

/// A running engine. Dropping it ends the process.
pub struct Engine {
    process: Process,
    contestant: Contestant,
    variant: Variant,
    /// Each option's name, and the rest of its line.
    offered: Vec<(String, String)>,
}

impl Engine {
    /// Starts it and sets its options.
    pub fn start(contestant: &Contestant, variant: Variant) -> Result<Self, EngineError> {
        let error = |cause: String| EngineError { name: contestant.name.clone(), cause };
        let (program, arguments) =
            contestant.command.split_first().ok_or_else(|| error("no command".into()))?;
        let process = Process::start(program, arguments)
            .or_else(|cause| match Path::new(".").join(program) {
                // A bare name that is not on the path may be a file here.
                here if cause.kind() == ErrorKind::NotFound && here.is_file() => {
                    Process::start(here, arguments)
                }
                _ => Err(cause),
            })
            .map_err(|cause| error(format!("cannot start {program}: {cause}")))?;
        let (contestant, mut offered) = (contestant.clone(), Vec::new());
        let options = contestant.options.clone();
        let mut engine = Self { process, contestant, variant, offered: Vec::new() };
        let mut note_option = |message: Message| {
            let option = message.line.strip_prefix("option name ");
            let option = option.and_then(|rest| rest.split_once(" type "));
            offered.extend(option.map(|(name, kind)| (name.into(), kind.into())));
        };
        (engine.ask("uci", "uciok", SETUP_TIME, &mut note_option))
            .map_err(|cause| error(format!("{cause} after uci")))?;
        engine.offered = offered;
        let chess960 =
            (variant == Variant::Chess960).then(|| ("UCI_Chess960".into(), "true".into()));
        chess960.iter().chain(&options).try_for_each(|option| engine.set(option)).map_err(error)?;
        Ok(engine)
    }

    /// The options that take a whole number.
    pub fn spins(&self) -> Vec<Spin> {
        let spin = |(name, kind): &(String, String)| {
            let after = |key| kind.split_whitespace().skip_while(|&word| word != key).nth(1);
            let [default, min, max] = ["default", "min", "max"].map(|key| after(key)?.parse().ok());
            let spin = Spin { name: name.clone(), default: default?, min: min?, max: max? };
            kind.starts_with("spin").then_some(spin)
        };
        self.offered.iter().filter_map(spin).collect()
    }

    /// Its move where the game stands, in a search of its own.
    pub fn best_move(&mut self, game: &Game, limit: TimeControl) -> Result<Move, EngineError> {
        let clocks = Clocks::new(limit);
        let answer = self.new_game().and_then(|()| {
            self.think(
                game,
                &clocks.go(game.position().turn()),
                clocks.allowance(game.position().turn()),
            )
        });
        let mv = answer.map_err(|silence| silence.to_string()).and_then(|Answer { mv, .. }| {
            game.position().parse_uci(&mv).map_err(|_| format!("played the illegal move {mv:?}"))
        });
        mv.map_err(|cause| EngineError { name: self.contestant.name.clone(), cause })
    }

    /// Turns into a contestant that differs only in the values of its options, if it can.
    pub(crate) fn take_role(mut self, role: &Contestant) -> Option<Self> {
        let old = std::mem::replace(&mut self.contestant, role.clone());
        let mut changes = role.options.iter().zip(&old.options).filter(|(new, old)| new != old);
        changes.all(|(new, _)| self.set(new).is_ok()).then_some(self)
    }

    pub(crate) fn can_take_role(&self, role: &Contestant) -> bool {
        let names = |contestant: &'_ Contestant| -> Vec<String> {
            contestant.options.iter().map(|option| option.0.clone()).collect()
        };
        let own = &self.contestant;
        (&own.name, &own.command, names(own)) == (&role.name, &role.command, names(role))
    }

    /// An option that does not take hold would silently spoil a whole match, so it is an error.
    fn set(&mut self, (name, value): &(String, String)) -> Result<(), String> {
        if !self.offered.iter().any(|option| option.0.to_lowercase() == name.to_lowercase()) {
            return Err(format!("has no option named {name:?}"));
        }
        let mut complaint = None;
        let request = format!("setoption name {name} value {value}\nisready");
        let mut note_error = |Message { line, .. }| {
            if line.to_lowercase().starts_with("info string error") {
                complaint = Some(line);
            }
        };
        let answer = self.ask(&request, "readyok", SETUP_TIME, &mut note_error);
        answer.map_err(|cause| format!("{cause} after {name} was set"))?;
        complaint.map_or(Ok(()), |line| Err(format!("refused {name}: {line}")))
    }

    pub(crate) fn new_game(&mut self) -> Result<(), Silence> {
        self.ask("ucinewgame\nisready", "readyok", SETUP_TIME, &mut drop).map(drop)
    }

    pub(crate) fn think(
        &mut self,
        game: &Game,
        go: &str,
        patience: Duration,
    ) -> Result<Answer, Silence> {
        let (request, mut info) = (format!("{}\n{go}", self.position_command(game)), None);
        let mut note_score = |message: Message| info = message.info.or(info.take());
        let (message, time) = self.ask(&request, "bestmove", patience, &mut note_score)?;
        let mv = message.line.split_whitespace().nth(1).unwrap_or("").into();
        Ok(Answer { mv, info: message.info.or(info).unwrap_or_default(), time })
    }

    /// Not every engine reads FEN, so it is used only where it must be.
    fn position_command(&self, game: &Game) -> String {
        let mut command = match game.start() {
            start if *start == Position::default() => "position startpos".into(),
            start => format!("position fen {}", start.fen()),
        };
        if !game.moves().is_empty() {
            command += " moves";
        }
        for mv in game.moves() {
            command.extend([" ", &mv.uci(self.variant)]);
        }
        command
    }

    /// Returns the line that starts with `reply`, and how long it took. `listen` gets the others.
    fn ask(
        &mut self,
        request: &str,
        reply: &str,
        patience: Duration,
        listen: &mut dyn FnMut(Message),
    ) -> Result<(Message, Duration), Silence> {
        let start = Instant::now();
        self.process.send(request)?;
        loop {
            let message = self.process.receive(patience.saturating_sub(start.elapsed()))?;
            let time = message.arrival.saturating_duration_since(start);
            if time > patience {
                return Err(Silence::TimedOut);
            }
            if message.line.split_whitespace().next() == Some(reply) {
                return Ok((message, time));
            }
            listen(message);
        }
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        // No line is an empty word, so this waits until the engine closes its output.
        let _ = self.ask("quit", "", QUIT_TIME, &mut drop);
    }
}
