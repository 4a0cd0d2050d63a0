//! Any bytes are refused, or are a network that can score a position.
#![no_main]

use gerenuk_chess::Position;
use gerenuk_eval::nnue::{Network, NetworkError};

/// Enough for a few neurons, with any number of buckets.
const MOST_BYTES: usize = 1 << 18;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // No fuzzer would hit on the length and the checksum, so they are put right.
    let Err(NetworkError::Length { expected: length @ ..MOST_BYTES, .. }) =
        Network::from_bytes(bytes)
    else {
        return;
    };
    let mut file: Vec<u8> = bytes
        .iter()
        .copied()
        .chain(bytes.iter().copied().skip(84).chain([0]).cycle())
        .take(length - 4)
        .collect();
    file.extend(crc32fast::hash(&file).to_le_bytes());
    if let Ok(network) = Network::from_bytes(&file) {
        for position in [Position::default(), "7k/8/8/8/8/8/8/KQ6 b".parse().unwrap()] {
            assert!(!network.evaluate(&position).is_decisive());
        }
    }
});
