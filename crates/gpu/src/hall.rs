//! A hall of seats on a device, each with a game in progress. A free seat takes the next fixture.

use std::collections::{HashMap, VecDeque};

use bytemuck::{Pod, Zeroable};
use fastrand::Rng;
use gerenuk_chess::Position;
use gerenuk_eval::internals::NetworkFile;
use gerenuk_learn::internals::{self, HARD_LIMIT_FACTOR, MAX_GAME_PLIES};

use crate::{
    device::{Address, Buffer, Device, Program},
    error::{Error, Result},
    layout::{self, Placement, Shape},
    report::{Ply, Report, ReportHeader},
    ring::{Ring, Samples},
    source::{Build, Source, same_sizes},
};

/// More games than a seat can finish in one slice, but for the very shortest searches.
const FIXTURES_PER_SEAT: usize = 8;
/// A launch waits for the last move of its slowest seat, so a slice stretches towards this many.
const SLICE_MOVES: u32 = 100;
const HEADER_WORDS: usize = size_of::<ReportHeader>() / size_of::<u32>();
/// The kernels count a move's nodes in 32 bits.
const MAX_SOFT_LIMIT: u64 = u32::MAX as u64 / (2 * HARD_LIMIT_FACTOR);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Start {
    placement: Placement,
    number: u32,
    networks: [u8; 2],
    may_adjudicate: u8,
    must_be_level: u8,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Counters {
    nodes: u64,
    samples_made: u64,
    starts_claimed: u32,
    report_words: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct PlayJob {
    seats: Address,
    networks: [Address; 2],
    starts: Address,
    counters: Address,
    reports: Address,
    ring: Ring,
    seat_count: u32,
    starts_offered: u32,
    soft_limit: u32,
    slice_nodes: u32,
    lambda: f32,
    glimpse_chance: f32,
}

/// A game to be played. It depends on nothing but this, the networks and the node limit.
pub struct Fixture<Tag> {
    pub tag: Tag,
    pub start: Position,
    /// Of White and of Black: 0 or 1.
    pub networks: [u8; 2],
    pub may_adjudicate: bool,
    /// Whether a harvest gives it up if the first search finds it lopsided.
    pub must_be_level: bool,
}

/// Where the positions of games go, and how they are scored.
pub struct Harvest<'a> {
    pub samples: &'a mut Samples,
    pub lambda: f32,
    /// That of a glimpse from each move.
    pub glimpse_chance: f32,
}

impl<Tag> Fixture<Tag> {
    /// Network 0 against itself, from a start to learn from.
    pub fn of_self_play(tag: Tag, random: &mut Rng) -> Self {
        let unusual = internals::unusual(random);
        let is_opening = unusual.is_none();
        let start = unusual.unwrap_or_else(|| internals::opening(random));
        let may_adjudicate = internals::may_adjudicate(random);
        let must_be_level = is_opening && may_adjudicate;
        Self { tag, start, networks: [0, 0], may_adjudicate, must_be_level }
    }
}

/// The kernel that plays, for networks up to one width.
#[derive(Clone)]
pub struct GameKernel {
    program: Program,
    build: Build,
}

impl GameKernel {
    pub fn source(build: Build) -> Result<Source> {
        let checks =
            same_sizes!(Placement, Shape, Start, Counters, PlayJob, Ring, ReportHeader, Ply);
        Source::new("game.cu", build, &checks)
    }

    pub fn new(device: &Device, build: Build) -> Result<Self> {
        Ok(Self { program: device.compile(&Self::source(build)?)?, build })
    }

    fn seat_bytes(&self) -> Result<usize> {
        let answer = self.program.device.zeros::<u64>(1, "a counter")?;
        self.program.launch("measure_seat", 1, &answer.address())?;
        Ok(answer.read_all()?[0] as usize)
    }
}

pub struct Hall<Tag> {
    kernel: GameKernel,
    seat_count: u32,
    seats: Buffer<u8>,
    networks: Vec<Buffer<i32>>,
    starts: Buffer<Start>,
    counters: Buffer<Counters>,
    reports: Buffer<u32>,
    waiting: VecDeque<Fixture<Tag>>,
    playing: HashMap<u32, Fixture<Tag>>,
    next_number: u32,
    /// Searched so far.
    pub nodes: u64,
}

impl<Tag> Hall<Tag> {
    /// It has a seat for each warp that the device runs at once, or for each game if that is less.
    pub fn new(kernel: &GameKernel, networks: &[&NetworkFile], most_games: u64) -> Result<Self> {
        const PURPOSE: &str = "the games";
        let device = &kernel.program.device;
        let seats = most_games.clamp(1, kernel.program.resident_warps("play")?.into()) as usize;
        let most_reports = seats * (FIXTURES_PER_SEAT + 1);
        let mut hall = Self {
            kernel: kernel.clone(),
            seat_count: seats as u32,
            seats: device.zeros(seats * kernel.seat_bytes()?, PURPOSE)?,
            networks: Vec::new(),
            starts: device.zeros(seats * FIXTURES_PER_SEAT, PURPOSE)?,
            counters: device.zeros(1, PURPOSE)?,
            reports: device.zeros(most_reports * (HEADER_WORDS + MAX_GAME_PLIES), PURPOSE)?,
            waiting: VecDeque::new(),
            playing: HashMap::new(),
            next_number: 0,
            nodes: 0,
        };
        hall.set_networks(networks)?;
        Ok(hall)
    }

    /// One or two. Games in progress carry on with them.
    pub fn set_networks(&mut self, networks: &[&NetworkFile]) -> Result<()> {
        let GameKernel { program, build: Build { width, plays_lookouts } } = &self.kernel;
        let upload = |network: &&NetworkFile| {
            assert!(network.parameters.shape.width <= *width);
            assert!(network.lookout.is_none() || *plays_lookouts);
            program.device.copy_of(&layout::network_words(network, *width), "the network")
        };
        self.networks = networks.iter().map(upload).collect::<Result<_>>()?;
        Ok(())
    }

    /// Plays for a moment, and returns the games that ended, or `None` if none was left to play.
    pub fn play_slice(
        &mut self,
        fixtures: &mut impl Iterator<Item = Fixture<Tag>>,
        soft_limit: u64,
        harvest: Option<&mut Harvest>,
    ) -> Result<Option<Vec<Report<Tag>>>> {
        let room = self.starts.len();
        self.waiting.extend(fixtures.take(room.saturating_sub(self.waiting.len())));
        if self.waiting.is_empty() && self.playing.is_empty() {
            return Ok(None);
        }
        let offered = self.launch(soft_limit, harvest.as_deref())?;
        // The next fixtures are made while the device plays.
        self.waiting.extend(fixtures.take(2 * room - self.waiting.len()));

        let counters = self.counters.read_all()?[0];
        self.nodes += counters.nodes;
        if let Some(harvest) = harvest {
            harvest.samples.made = counters.samples_made;
        }
        for fixture in self.waiting.drain(..offered.min(counters.starts_claimed) as usize) {
            self.playing.insert(self.next_number, fixture);
            self.next_number = self.next_number.wrapping_add(1);
        }
        self.collect(&self.reports.read(0, counters.report_words as usize)?).map(Some)
    }

    /// Returns the number of fixtures offered.
    fn launch(&self, soft_limit: u64, harvest: Option<&Harvest>) -> Result<u32> {
        let start = |(place, fixture): (u32, &Fixture<Tag>)| Start {
            placement: Placement::of(&fixture.start),
            number: self.next_number.wrapping_add(place),
            networks: fixture.networks,
            may_adjudicate: fixture.may_adjudicate.into(),
            must_be_level: (fixture.must_be_level && harvest.is_some()).into(),
        };
        let starts: Vec<_> = (0..).zip(&self.waiting).take(self.starts.len()).map(start).collect();
        self.starts.write(0, &starts)?;
        let samples_made = harvest.map_or(0, |harvest| harvest.samples.made);
        self.counters.write(0, &[Counters { samples_made, ..Counters::zeroed() }])?;

        let program = &self.kernel.program;
        let soft_limit = soft_limit.clamp(1, MAX_SOFT_LIMIT) as u32;
        let least = program.device.scale().slice_nodes;
        let job = PlayJob {
            seats: self.seats.address(),
            networks: [0, self.networks.len() - 1].map(|index| self.networks[index].address()),
            starts: self.starts.address(),
            counters: self.counters.address(),
            reports: self.reports.address(),
            ring: harvest.map(|harvest| harvest.samples.ring()).unwrap_or_default(),
            seat_count: self.seat_count,
            starts_offered: starts.len() as u32,
            soft_limit,
            slice_nodes: soft_limit.saturating_mul(SLICE_MOVES).clamp(least, 4 * least),
            lambda: harvest.map_or(0.0, |harvest| harvest.lambda),
            glimpse_chance: harvest.map_or(0.0, |harvest| harvest.glimpse_chance),
        };
        program.launch("play", self.seat_count, &job)?;
        Ok(job.starts_offered)
    }

    fn collect(&mut self, mut words: &[u32]) -> Result<Vec<Report<Tag>>> {
        let mut reports = Vec::new();
        while let Some((header, rest)) = words.split_first_chunk::<HEADER_WORDS>() {
            let header: ReportHeader = bytemuck::cast(*header);
            let fixture = self.playing.remove(&header.number);
            let (Some(Fixture { tag, start, .. }), Some((plies, rest))) =
                (fixture, rest.split_at_checked(header.plies.into()))
            else {
                return Err(Error::Device("a kernel reported a game that it was not given".into()));
            };
            reports.push(Report {
                tag,
                start,
                header,
                plies: bytemuck::cast_slice(plies).to_vec(),
            });
            words = rest;
        }
        Ok(reports)
    }
}
