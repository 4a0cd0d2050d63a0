//! The file of self-play games, which `docs/formats.md` describes.

use std::path::Path;

use gerenuk_chess::{Color, Game, Move, Outcome, Position, Variant};
use gerenuk_eval::Score;
use gerenuk_files::{FileError, InFile};

const MAGIC: &[u8; 8] = b"GRNKSHRD";
const VERSION: u16 = 1;
const MAX_FILE_BYTES: u64 = 4 << 30;
const OUTCOMES: [Outcome; 3] =
    [Outcome::Win(Color::Black), Outcome::Draw, Outcome::Win(Color::White)];

/// A game with the scores that its players gave.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The start and the moves. If no rule ends it, it was adjudicated.
    pub game: Game,
    /// For each move, the score of the side that made it.
    pub scores: Vec<Score>,
    /// Who won.
    pub outcome: Outcome,
}

impl Record {
    /// # Panics
    /// Unless there is a score for each move.
    pub fn new(game: Game, scores: Vec<Score>, outcome: Outcome) -> Self {
        assert_eq!(game.moves().len(), scores.len());
        Self { game, scores, outcome }
    }

    /// Each position in which a move was made, with that move and its score.
    pub fn plies(&self) -> impl Iterator<Item = (Position, Move, Score)> {
        let scored_moves = self.game.moves().iter().zip(&self.scores);
        scored_moves.scan(self.game.start().clone(), |position, (&mv, &score)| {
            let next = position.after(mv);
            Some((std::mem::replace(position, next), mv, score))
        })
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let fen = self.game.start().fen();
        let mut body = vec![self.outcome.half_points(Color::White), fen.len() as u8];
        body.extend(fen.bytes());
        for (mv, score) in self.game.moves().iter().zip(&self.scores) {
            body.extend(mv.bits().to_le_bytes());
            body.extend(score.pack(0).to_le_bytes());
        }
        let (length, checksum) = (body.len() as u32, crc32fast::hash(&body));
        [&length.to_le_bytes(), &checksum.to_le_bytes(), &body[..]].concat()
    }

    /// Reads one record from the front of `bytes`, and returns the rest with it.
    fn from_bytes(bytes: &[u8]) -> Result<(Self, &[u8]), &'static str> {
        let (body, rest) = split_off_game(bytes)?;
        Ok((Self::from_body(body).ok_or("is not a legal game")?, rest))
    }

    fn from_body(body: &[u8]) -> Option<Self> {
        let (&[outcome, fen_length], body) = body.split_first_chunk()?;
        let (fen, plies) = body.split_at_checked(fen_length.into())?;
        let start = Position::from_fen(std::str::from_utf8(fen).ok()?, Variant::Chess960).ok()?;
        let (plies, []) = plies.as_chunks() else { return None };
        let (mut game, mut scores) = (Game::new(start), Vec::with_capacity(plies.len()));
        for &[a, b, c, d] in plies {
            let mv = Move::from_bits(u16::from_le_bytes([a, b]))?;
            game.position().is_legal(mv).then(|| game.play(mv))?;
            scores.push(Score::unpack(i16::from_le_bytes([c, d]), 0));
        }
        Some(Self { game, scores, outcome: *OUTCOMES.get(usize::from(outcome))? })
    }
}

/// The first game's bytes, once they have passed their checksum, and all after them.
fn split_off_game(bytes: &[u8]) -> Result<(&[u8], &[u8]), &'static str> {
    let (length, bytes) = bytes.split_first_chunk().ok_or("is cut short")?;
    let (checksum, bytes) = bytes.split_first_chunk().ok_or("is cut short")?;
    let length = u32::from_le_bytes(*length) as usize;
    let (body, rest) = bytes.split_at_checked(length).ok_or("is cut short")?;
    if crc32fast::hash(body) != u32::from_le_bytes(*checksum) {
        return Err("does not match its checksum");
    }
    Ok((body, rest))
}

/// A shard's origin, and whether it has all its games. It replays none, so that one driver can keep
/// up with thousands of workers.
pub(crate) fn glance(path: &Path) -> Result<(Origin, bool), FileError> {
    let bytes = gerenuk_files::read(path, MAX_FILE_BYTES)?;
    let ((origin, mut rest), mut games) = (read_header(&bytes).in_file(path)?, 0);
    while let Ok((_, after)) = split_off_game(rest) {
        (rest, games) = (after, games + 1);
    }
    Ok((origin, rest.is_empty() && games == origin[2]))
}

/// What decides a shard's games: seed, index, number of games, nodes, and the player's fingerprint.
pub(crate) type Origin = [u64; 5];

pub(crate) fn header(origin: Origin) -> Vec<u8> {
    [&MAGIC[..], &VERSION.to_le_bytes(), origin.map(u64::to_le_bytes).as_flattened()].concat()
}

/// A shard of any games, which no batch of self-play will take for its own.
#[derive(Default)]
pub struct ShardBuilder {
    games: u64,
    bytes: Vec<u8>,
}

impl ShardBuilder {
    /// Adds some games, unless the shard would grow too large to be read.
    pub fn add(&mut self, records: &[Record]) -> Result<(), &'static str> {
        let bytes: Vec<_> = records.iter().flat_map(Record::to_bytes).collect();
        if (header([0; 5]).len() + self.bytes.len() + bytes.len()) as u64 > MAX_FILE_BYTES {
            return Err("a shard may have at most 4 GiB");
        }
        self.bytes.extend(bytes);
        self.games += records.len() as u64;
        Ok(())
    }

    /// The games so far.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// The contents of its file.
    pub fn finish(mut self) -> Vec<u8> {
        self.bytes.splice(..0, header([0, 0, self.games, 0, 0]));
        self.bytes
    }
}

/// The games of one file.
#[derive(Debug)]
pub struct Shard {
    /// Every game before the first fault.
    pub records: Vec<Record>,
    /// That fault, if the file is damaged or cut short.
    pub damage: Option<FileError>,
    pub(crate) origin: Origin,
    /// The length of the part before the fault.
    pub(crate) sound_bytes: u64,
}

impl Shard {
    /// Fails only if the file cannot be read, or is no shard of a known version.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let is_partial = path.extension().is_some_and(|ending| ending == "partial");
        let bytes = match gerenuk_files::read(path, MAX_FILE_BYTES) {
            // Self-play that is still running may have filled it, and renamed it, since it was found.
            Err(_) if is_partial && path.with_extension("shard").exists() => {
                return Self::read(&path.with_extension("shard"));
            }
            bytes => bytes?,
        };
        let (origin, mut rest) = read_header(&bytes).in_file(path)?;
        let (mut records, mut damage) = (Vec::new(), None);
        while !rest.is_empty() && damage.is_none() {
            match Record::from_bytes(rest) {
                Ok((record, after)) => {
                    records.push(record);
                    rest = after;
                }
                Err(fault) => {
                    let (game, offset) = (records.len() + 1, bytes.len() - rest.len());
                    damage = Some(FileError::new(
                        path,
                        format!("game {game}, at byte {offset}, {fault}"),
                    ));
                }
            }
        }
        let (found, expected) = (records.len(), origin[2]);
        if (found as u64) < expected && !is_partial {
            let cause = format!("is cut short, after {found} of its {expected} games");
            damage.get_or_insert_with(|| FileError::new(path, cause));
        }
        Ok(Self { records, damage, origin, sound_bytes: (bytes.len() - rest.len()) as u64 })
    }
}

fn read_header(bytes: &[u8]) -> Result<(Origin, &[u8]), String> {
    let bytes = bytes.strip_prefix(MAGIC).ok_or("not a Gerenuk shard")?;
    let (version, bytes) = bytes.split_first_chunk().ok_or("the header is cut short")?;
    let version = u16::from_le_bytes(*version);
    if version != VERSION {
        return Err(format!(
            "shard format {version} is unknown to this program, which reads format {VERSION}"
        ));
    }
    let (origin, rest) =
        bytes.split_at_checked(size_of::<Origin>()).ok_or("the header is cut short")?;
    Ok((std::array::from_fn(|index| u64::from_le_bytes(origin.as_chunks().0[index])), rest))
}
