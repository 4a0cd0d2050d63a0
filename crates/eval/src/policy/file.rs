//! The policy's file, which `docs/formats.md` describes.

use super::{Policy, ROWS, Row};

const MAGIC: &[u8; 8] = b"GRNKPLCY";
const VERSION: u16 = 1;

impl Policy {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, &'static str> {
        let body = bytes.strip_prefix(MAGIC).ok_or("not a Gerenuk policy")?;
        let body = body.strip_prefix(&VERSION.to_le_bytes()).ok_or("of an unknown format")?;
        let (weights, checksum) =
            body.split_at_checked(ROWS * size_of::<Row>()).ok_or("damaged")?;
        if checksum != crc32fast::hash(&bytes[..bytes.len() - checksum.len()]).to_le_bytes() {
            return Err("damaged");
        }
        Ok(Self::from_weights(weights.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair))))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let weights: &[i16] = bytemuck::cast_slice(&self.rows[..]);
        let mut bytes = [&MAGIC[..], &VERSION.to_le_bytes()].concat();
        bytes.extend(weights.iter().flat_map(|weight| weight.to_le_bytes()));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_file_of_this_format_is_read() {
        let bytes = Policy::built_in().to_bytes();
        let fault = |bytes: &[u8]| Policy::from_bytes(bytes).err();
        assert_eq!(fault(&bytes), None);
        assert_eq!(fault(&bytes[..bytes.len() - 1]), Some("damaged"));
        assert_eq!(fault(&[&bytes[..], &[0, 0]].concat()), Some("damaged"));
        for (at, expected) in
            [(0, "not a Gerenuk policy"), (8, "of an unknown format"), (5000, "damaged")]
        {
            let mut changed = bytes.clone();
            changed[at] ^= 2;
            assert_eq!(fault(&changed), Some(expected));
        }
    }
}
