//! The options: how each is announced, and how its value is read.

use std::{ops::RangeInclusive, time::Duration};

use gerenuk_chess::{MAX_MOVES, Variant};
use gerenuk_coach::Level;
use gerenuk_search::Engine;

#[cfg(feature = "giraffe")]
use crate::brain::Guidance;
use crate::brain::{Change, Evaluator, Search};

const HASH_MEGABYTES: Spin =
    Spin { default: Engine::DEFAULT_HASH_MEGABYTES as i64, range: 1..=1 << 20 };
const THREADS: Spin = Spin { default: 1, range: 1..=1024 };
const LINES: Spin = Spin { default: 1, range: 1..=MAX_MOVES as i64 };
const MOVE_OVERHEAD_MILLISECONDS: Spin = Spin { default: 30, range: 0..=5000 };
const RATING: Spin =
    Spin { default: 1500, range: *Level::RATINGS.start() as i64..=*Level::RATINGS.end() as i64 };
const VARIETY: Spin = Spin { default: Level::DEFAULT_VARIETY as i64, range: 0..=100 };
const EVALUATORS: Combo<Evaluator> = Combo(&[
    ("nnue", Evaluator::Nnue),
    ("classical", Evaluator::Classical),
    #[cfg(feature = "giraffe")]
    ("giraffe", Evaluator::Giraffe),
]);
const SEARCHES: Combo<Search> = Combo(&[
    ("depth", Search::Depth),
    ("probability", Search::Probability),
    ("naive", Search::Naive),
]);
#[cfg(feature = "giraffe")]
const GUIDANCES: Combo<Guidance> =
    Combo(&[("large", Guidance::Large), ("always", Guidance::Always), ("never", Guidance::Never)]);
const CHECK: Combo<bool> = Combo(&[("true", true), ("false", false)]);
const EMPTY: &str = "<empty>";

/// An option with a valid value.
pub enum Setting {
    Hash(usize),
    ClearHash,
    Threads(usize),
    Lines(usize),
    MoveOverhead(Duration),
    Variant(Variant),
    ShowWdl(bool),
    Brain(Change),
    SyzygyPath(Option<String>),
    OwnBook(bool),
    /// `None` for the built-in book.
    BookFile(Option<String>),
    LimitStrength(bool),
    Rating(u16),
    Variety(u8),
    /// The session has nothing to do about it.
    Nothing,
}

/// The settings that a session reads when it needs them.
pub struct Preferences {
    pub lines: usize,
    pub move_overhead: Duration,
    pub variant: Variant,
    pub shows_wdl: bool,
    pub uses_book: bool,
    pub limits_strength: bool,
    pub rating: u16,
    pub variety: u8,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            lines: LINES.default as usize,
            move_overhead: Duration::from_millis(MOVE_OVERHEAD_MILLISECONDS.default as u64),
            variant: Variant::Standard,
            shows_wdl: false,
            uses_book: false,
            limits_strength: false,
            rating: RATING.default as u16,
            variety: Level::DEFAULT_VARIETY,
        }
    }
}

struct Spin {
    default: i64,
    range: RangeInclusive<i64>,
}

impl Spin {
    fn describe(&self) -> String {
        format!("spin default {} min {} max {}", self.default, self.range.start(), self.range.end())
    }

    fn read(&self, value: &str) -> Result<i64, String> {
        let expected =
            || format!("a whole number from {} to {}", self.range.start(), self.range.end());
        value.parse().ok().filter(|number| self.range.contains(number)).ok_or_else(expected)
    }
}

/// Words and what they mean, the default first.
struct Combo<T: 'static>(&'static [(&'static str, T)]);

impl<T: Copy> Combo<T> {
    fn words(&self) -> Vec<&str> {
        self.0.iter().map(|choice| choice.0).collect()
    }

    fn describe(&self) -> String {
        format!("combo default {} var {}", self.0[0].0, self.words().join(" var "))
    }

    fn read(&self, value: &str) -> Result<T, String> {
        let found = self.0.iter().find(|choice| choice.0.eq_ignore_ascii_case(value));
        found.map(|choice| choice.1).ok_or_else(|| self.words().join(" or "))
    }
}

/// The `option` lines of the answer to `uci`.
pub fn announcements() -> Vec<String> {
    let options = [
        ("Hash", HASH_MEGABYTES.describe()),
        ("Clear Hash", "button".into()),
        ("Threads", THREADS.describe()),
        ("MultiPV", LINES.describe()),
        ("Ponder", "check default false".into()),
        ("Move Overhead", MOVE_OVERHEAD_MILLISECONDS.describe()),
        ("UCI_Chess960", "check default false".into()),
        ("UCI_ShowWDL", "check default false".into()),
        ("EvalFile", format!("string default {EMPTY}")),
        ("Evaluator", EVALUATORS.describe()),
        ("Search", SEARCHES.describe()),
        #[cfg(feature = "giraffe")]
        ("MoveNetwork", GUIDANCES.describe()),
        #[cfg(feature = "giraffe")]
        ("GiraffeFile", format!("string default {EMPTY}")),
        #[cfg(feature = "giraffe")]
        ("MoveNetworkFile", format!("string default {EMPTY}")),
        ("SyzygyPath", format!("string default {EMPTY}")),
        ("OwnBook", "check default false".into()),
        ("BookFile", format!("string default {EMPTY}")),
        ("UCI_LimitStrength", "check default false".into()),
        ("UCI_Elo", RATING.describe()),
        ("Variety", VARIETY.describe()),
    ];
    let options = options.into_iter();
    #[cfg(feature = "tuning")]
    let options =
        options.chain(gerenuk_search::TUNABLES.iter().map(|t| (t.name, Spin::of(t).describe())));
    options.map(|(name, kind)| format!("option name {name} type {kind}")).collect()
}

impl Setting {
    /// Names are read whatever their case and spacing.
    pub fn read(name: &str, value: &str) -> Result<Self, String> {
        let key = name.split_whitespace().collect::<String>().to_lowercase();
        let check = || CHECK.read(value);
        let setting = match key.as_str() {
            "hash" => HASH_MEGABYTES.read(value).map(|size| Self::Hash(size as usize)),
            "clearhash" => Ok(Self::ClearHash),
            "threads" => THREADS.read(value).map(|count| Self::Threads(count as usize)),
            "multipv" => LINES.read(value).map(|count| Self::Lines(count as usize)),
            "ponder" => check().map(|_| Self::Nothing),
            "moveoverhead" => (MOVE_OVERHEAD_MILLISECONDS.read(value))
                .map(|time| Self::MoveOverhead(Duration::from_millis(time as u64))),
            "uci_chess960" => check()
                .map(|on| Self::Variant(if on { Variant::Chess960 } else { Variant::Standard })),
            "uci_showwdl" => check().map(Self::ShowWdl),
            "evalfile" => Ok(Self::Brain(Change::Network(read_path(value)))),
            "search" => SEARCHES.read(value).map(Change::Search).map(Self::Brain),
            #[cfg(feature = "giraffe")]
            "movenetwork" => GUIDANCES.read(value).map(Change::Guidance).map(Self::Brain),
            #[cfg(feature = "giraffe")]
            "giraffefile" => Ok(Self::Brain(Change::ValueNetwork(read_path(value)))),
            #[cfg(feature = "giraffe")]
            "movenetworkfile" => Ok(Self::Brain(Change::MoveNetwork(read_path(value)))),
            "syzygypath" => Ok(Self::SyzygyPath(read_path(value))),
            "ownbook" => check().map(Self::OwnBook),
            "bookfile" => Ok(Self::BookFile(read_path(value))),
            "uci_limitstrength" => check().map(Self::LimitStrength),
            "uci_elo" => RATING.read(value).map(|rating| Self::Rating(rating as u16)),
            "variety" => VARIETY.read(value).map(|variety| Self::Variety(variety as u8)),
            "evaluator" => EVALUATORS.read(value).map(Change::Evaluator).map(Self::Brain),
            _ => tune(&key, value).ok_or_else(|| format!("there is no option named {name:?}"))?,
        };
        setting
            .map_err(|expected| format!("invalid value {value:?} for {name}: expected {expected}"))
    }
}

/// File managers put quotes round a path that is copied.
fn read_path(value: &str) -> Option<String> {
    let path = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(value);
    (!path.is_empty() && path != EMPTY).then(|| path.into())
}

#[cfg(feature = "tuning")]
impl Spin {
    fn of(tunable: &gerenuk_search::Tunable) -> Self {
        let (&min, &max) = (tunable.range.start(), tunable.range.end());
        Self { default: tunable.default.into(), range: min.into()..=max.into() }
    }
}

/// Sets the search constant of that name, if there is one.
#[cfg(feature = "tuning")]
fn tune(name: &str, value: &str) -> Option<Result<Setting, String>> {
    let tunable = gerenuk_search::TUNABLES.iter().find(|tunable| tunable.name == name)?;
    Some(
        Spin::of(tunable)
            .read(value)
            .map(|value| tunable.set(value as i32))
            .map(|()| Setting::Nothing),
    )
}

#[cfg(not(feature = "tuning"))]
fn tune(_name: &str, _value: &str) -> Option<Result<Setting, String>> {
    None
}
