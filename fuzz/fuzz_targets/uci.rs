//! Any lines are survived, and every search gets exactly one move.
#![no_main]

use std::{
    sync::atomic::{AtomicU32, Ordering::Relaxed},
    time::Duration,
};

use gerenuk_uci::{Frontend, Session, Signals};

/// Stops each search after a few thousand nodes.
#[derive(Default)]
struct Impatient {
    looks: AtomicU32,
    searches: AtomicU32,
    moves: AtomicU32,
}

impl Frontend for Impatient {
    fn send(&self, line: &str) {
        assert!(!line.contains(['\n', '\r']));
        self.moves.fetch_add(line.starts_with("bestmove").into(), Relaxed);
    }

    fn read_file(&self, path: &str, _: u64) -> Result<Vec<u8>, String> {
        Ok(path.into())
    }

    fn elapsed(&self) -> Duration {
        Duration::from_millis(self.looks.load(Relaxed).into())
    }

    fn begin_search(&self) {
        self.searches.fetch_add(1, Relaxed);
    }

    fn signals(&self) -> Signals {
        let mut signals = Signals::default();
        signals.stop = self.looks.fetch_add(1, Relaxed) > 1;
        signals
    }

    fn wait_until(&self, _: &dyn Fn(Signals) -> bool) {}
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    // These rightly take as much time or memory as they ask for.
    let squeezed: String = text.to_lowercase().split_whitespace().collect();
    if ["bench", "perft", "hash", "threads"].iter().any(|word| squeezed.contains(word)) {
        return;
    }
    let mut session = Session::default();
    for line in text.lines() {
        let frontend = Impatient::default();
        let _ = session.execute(line, &frontend);
        assert_eq!(frontend.moves.into_inner(), frontend.searches.into_inner());
    }
});
