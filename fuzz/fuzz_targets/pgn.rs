//! Any bytes are read to their end, and every game found in them reads back as itself.
#![no_main]

use gerenuk_chess::pgn::Reader;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for pgn in Reader::new(bytes).flatten() {
        pgn.replay(|_| ());
        pgn.main_line.plies.iter().for_each(|ply| _ = ply.clock());
        let text = pgn.to_string();
        assert_eq!(Vec::from_iter(Reader::new(text.as_bytes())), [Ok(pgn)], "{text}");
    }
});
