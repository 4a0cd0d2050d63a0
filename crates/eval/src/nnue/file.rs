//! The network file, which `docs/formats.md` describes.

use super::Shape;
use crate::lookout::{self, Lookout};

const MAGIC: &[u8; 8] = b"GRNKNNUE";
/// A network with no lookout is written in the first format, which every release reads.
const PLAIN_VERSION: u16 = 1;
/// Its lookout has fewer inputs. The others are read as having no say.
const EARLY_LOOKOUT_VERSION: u16 = 2;
const VERSION: u16 = 3;
const HEADER_BYTES: usize = 84;

/// Why some bytes are not a network.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NetworkError {
    /// They do not begin as a network does.
    #[error("not a Gerenuk network file")]
    NotANetwork,
    /// They are in a later format.
    #[error("network format {0} is unknown to this program, which reads up to format {VERSION}")]
    Version(u16),
    /// There are too few or too many for the shape.
    #[error("the network has {found} bytes, but its shape needs {expected}")]
    #[expect(missing_docs)]
    Length { found: usize, expected: usize },
    /// They were changed after they were written.
    #[error("the network is damaged: its checksum does not match")]
    Checksum,
    /// The named part has a value or a size that the engine cannot use.
    #[error("the network's {0} is out of range")]
    OutOfRange(&'static str),
}

/// The layers that every network has: all that its file holds, but for any lookout.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameters {
    /// The dimensions of the rest.
    pub shape: Shape,
    /// What 1.0 is among the output weights.
    pub output_scale: u16,
    /// The score of a clean extra pawn in a middlegame.
    pub pawn_value: u16,
    /// A row of `width` for each input, in units of 1/[`ONE`](super::ONE).
    pub input_weights: Vec<i16>,
    /// One row, in the same units.
    pub input_biases: Vec<i16>,
    /// For each output bucket, a row for the side to move and a row for the other.
    pub output_weights: Vec<i16>,
    /// One for each output bucket, in units of 1/([`ONE`](super::ONE) × `output_scale`).
    pub output_biases: Vec<i32>,
}

impl Parameters {
    /// The greatest output weight whose product with an activation fits in 16 bits.
    pub const MAX_OUTPUT_WEIGHT: i16 = i16::MAX / super::ONE;
    /// No network file is larger.
    pub const MAX_FILE_BYTES: u64 = 128 << 20;

    /// Reads and checks a network file. Any lookout is left out, since it fits only those very
    /// weights; [`Network::from_bytes`](super::Network::from_bytes) keeps it.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        NetworkFile::from_bytes(bytes).map(|file| file.parameters)
    }

    /// The contents of a network file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.to_bytes_with(None)
    }

    fn to_bytes_with(&self, lookout: Option<&Lookout>) -> Vec<u8> {
        let Shape { width, mirrored, king_buckets, output_buckets } = self.shape;
        let dimensions = [width as u16, mirrored.into(), output_buckets as u16];
        let version = if lookout.is_some() { VERSION } else { PLAIN_VERSION };
        let header = [&[version], &dimensions[..], &[self.output_scale, self.pawn_value]].concat();
        let mut bytes = MAGIC.to_vec();
        bytes.extend(header.into_iter().flat_map(u16::to_le_bytes));
        bytes.extend(king_buckets);
        for layer in [&self.input_weights, &self.input_biases, &self.output_weights] {
            bytes.extend(layer.iter().flat_map(|number| number.to_le_bytes()));
        }
        bytes.extend(self.output_biases.iter().flat_map(|bias| bias.to_le_bytes()));
        let weights = lookout.into_iter().flat_map(Lookout::weights);
        bytes.extend(weights.flat_map(|weight| weight.to_le_bytes()));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    pub(super) fn check(&self) -> Result<(), NetworkError> {
        self.shape.check()?;
        let Shape { width, output_buckets, .. } = self.shape;
        let allowed = -Self::MAX_OUTPUT_WEIGHT..=Self::MAX_OUTPUT_WEIGHT;
        require(self.output_scale > 0, "output scale")?;
        require(self.pawn_value > 0, "pawn value")?;
        require(self.input_weights.len() == self.shape.inputs() * width, "input layer")?;
        require(self.input_biases.len() == width, "input layer")?;
        require(self.output_weights.len() == 2 * output_buckets * width, "output layer")?;
        require(self.output_biases.len() == output_buckets, "output layer")?;
        require(self.output_weights.iter().all(|w| allowed.contains(w)), "largest output weight")
    }
}

/// All that a network file holds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "public only as internals")]
pub struct NetworkFile {
    pub parameters: Parameters,
    pub lookout: Option<Lookout>,
}

impl From<Parameters> for NetworkFile {
    fn from(parameters: Parameters) -> Self {
        Self { parameters, lookout: None }
    }
}

#[expect(missing_docs, reason = "public only as internals")]
impl NetworkFile {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        if !bytes.starts_with(MAGIC) || bytes.len() < HEADER_BYTES {
            return Err(NetworkError::NotANetwork);
        }
        let mut reader = Reader(&bytes[MAGIC.len()..]);
        let mut number = || u16::from_le_bytes(reader.take());
        let version = number();
        if !(PLAIN_VERSION..=VERSION).contains(&version) {
            return Err(NetworkError::Version(version));
        }
        let (width, mirrored, output_buckets) = (number().into(), number() != 0, number().into());
        let (output_scale, pawn_value) = (number(), number());
        let shape = Shape { width, mirrored, output_buckets, king_buckets: reader.take() };
        shape.check()?;

        let rows = shape.inputs() + 1 + 2 * output_buckets;
        let is_stored = |row| match version {
            PLAIN_VERSION => false,
            EARLY_LOOKOUT_VERSION => lookout::is_early_row(row),
            _ => true,
        };
        let lookout_rows = (0..lookout::ROWS).filter(|&row| is_stored(row)).count();
        let weights = rows * width + lookout_rows * lookout::WIDTH;
        let expected = HEADER_BYTES + 2 * weights + 4 * output_buckets + 4;
        if bytes.len() != expected {
            return Err(NetworkError::Length { found: bytes.len(), expected });
        }
        let parameters = Parameters {
            output_scale,
            pawn_value,
            input_weights: reader.take_many(shape.inputs() * width, i16::from_le_bytes),
            input_biases: reader.take_many(width, i16::from_le_bytes),
            output_weights: reader.take_many(2 * output_buckets * width, i16::from_le_bytes),
            output_biases: reader.take_many(output_buckets, i32::from_le_bytes),
            shape,
        };
        let weight = |index| {
            if is_stored(index / lookout::WIDTH) { i16::from_le_bytes(reader.take()) } else { 0 }
        };
        let weights = (0..lookout::ROWS * lookout::WIDTH).map(weight);
        let lookout = (version != PLAIN_VERSION).then(|| Lookout::from_weights(weights));
        if u32::from_le_bytes(reader.take()) != crc32fast::hash(&bytes[..expected - 4]) {
            return Err(NetworkError::Checksum);
        }
        parameters.check()?;
        Ok(Self { parameters, lookout })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.parameters.to_bytes_with(self.lookout.as_ref())
    }
}

impl Shape {
    /// Whether the engine can use a network of this shape.
    pub fn check(&self) -> Result<(), NetworkError> {
        require((1..=Self::MAX_WIDTH).contains(&self.width), "width")?;
        require(self.king_bucket_count() <= Self::MAX_BUCKETS, "number of king buckets")?;
        require((1..=Self::MAX_BUCKETS).contains(&self.output_buckets), "number of output buckets")
    }
}

fn require(holds: bool, part: &'static str) -> Result<(), NetworkError> {
    if holds { Ok(()) } else { Err(NetworkError::OutOfRange(part)) }
}

/// Bytes whose length has been checked already.
struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn take<const N: usize>(&mut self) -> [u8; N] {
        let (first, rest) = self.0.split_first_chunk().expect("the length was checked");
        self.0 = rest;
        *first
    }

    fn take_many<T, const N: usize>(
        &mut self,
        count: usize,
        read: impl Fn([u8; N]) -> T,
    ) -> Vec<T> {
        (0..count).map(|_| read(self.take())).collect()
    }
}
