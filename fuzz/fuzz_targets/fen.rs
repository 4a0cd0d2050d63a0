//! Any text is refused, or is a position that reads back, can be scored and has sound moves.
#![no_main]

use gerenuk_chess::{Epd, Position, Variant};
use gerenuk_eval::Model;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(epd) = text.parse::<Epd>() {
        let _ = epd.moves("bm");
    }
    for variant in [Variant::Standard, Variant::Chess960] {
        let Ok(position) = Position::from_composed_fen(text, variant) else { continue };
        let reread = |position: &Position| Position::from_composed_fen(&position.fen(), variant);
        assert_eq!(reread(&position).as_ref(), Ok(&position));
        for model in [Model::classical(), Model::nnue()] {
            assert!(!model.evaluate(&position).is_decisive());
        }
        for mv in position.legal_moves() {
            assert_eq!(position.parse_san(&position.san(mv)), Ok(mv));
            assert_eq!(reread(&position.after(mv)), Ok(position.after(mv)));
        }
    }
});
