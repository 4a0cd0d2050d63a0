//! The files of both networks, which `docs/formats.md` describes.

use bytemuck::Pod;

const VERSION: u16 = 1;
const HEADER_BYTES: usize = 12;
const CHECKSUM_BYTES: usize = 4;
/// No trainer comes near this, and within it no sum can overflow.
const MAX_WEIGHT: f32 = 1000.0;

/// No file of either network is larger.
pub const MAX_FILE_BYTES: u64 = 1 << 20;

/// Why some bytes are not one of Giraffe's networks.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct GiraffeFileError(String);

pub(super) struct Format {
    pub magic: &'static [u8; 8],
    pub name: &'static str,
}

impl Format {
    /// The weights are all `f32`.
    pub fn write<W: Pod>(&self, pawn_value: u16, weights: &W) -> Vec<u8> {
        let mut bytes =
            [&self.magic[..], &VERSION.to_le_bytes(), &pawn_value.to_le_bytes()].concat();
        let numbers: &[f32] = bytemuck::cast_slice(std::slice::from_ref(weights));
        bytes.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    pub fn read<W: Pod>(&self, bytes: &[u8]) -> Result<(u16, Box<W>), GiraffeFileError> {
        let (name, found) = (self.name, bytes.len());
        let require =
            |holds: bool, fault| if holds { Ok(()) } else { Err(GiraffeFileError(fault)) };
        let is_ours = bytes.starts_with(self.magic) && found >= HEADER_BYTES;
        require(is_ours, format!("not a Giraffe {name}"))?;
        let [version, pawn_value] =
            [8, 10].map(|at| u16::from_le_bytes([bytes[at], bytes[at + 1]]));
        require(
            version == VERSION,
            format!(
                "{name} format {version} is unknown to this program, which reads format {VERSION}"
            ),
        )?;
        let expected = HEADER_BYTES + size_of::<W>() + CHECKSUM_BYTES;
        require(found == expected, format!("the {name} has {found} bytes, but needs {expected}"))?;
        let (body, checksum) = bytes.split_at(expected - CHECKSUM_BYTES);
        require(
            crc32fast::hash(body).to_le_bytes() == checksum,
            format!("the {name} is damaged: its checksum does not match"),
        )?;

        let mut weights = bytemuck::zeroed_box::<W>();
        let numbers: &mut [f32] = bytemuck::cast_slice_mut(std::slice::from_mut(&mut *weights));
        for (number, &bytes) in numbers.iter_mut().zip(body[HEADER_BYTES..].as_chunks().0) {
            *number = f32::from_le_bytes(bytes);
        }
        let is_in_range = numbers.iter().all(|number| number.abs() <= MAX_WEIGHT);
        require(is_in_range, format!("a weight of the {name} is out of range"))?;
        Ok((pawn_value, weights))
    }
}
