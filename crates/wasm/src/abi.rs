//! The module's imports and exports. They are bare functions, with no generated glue, because the
//! browser has to wrap exactly these in order to suspend a search while it reads its messages.

#![expect(unsafe_code, reason = "imports and exports")]

use std::{
    cell::RefCell,
    sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use gerenuk_uci::{Frontend, Session, Signals};

use crate::Server;

/// Asking for signals may suspend the module, so it is not done more often than this.
const POLL_MILLISECONDS: u64 = 5;

// SAFETY: `web/shared/src/module.ts` supplies these with the same types, and they only read memory.
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn send(text: *const u8, length: usize);
    safe fn begin_search();
    safe fn milliseconds() -> f64;
    safe fn random() -> f64;
    /// Bit 0 is `stop`, bit 1 `ponderhit`, and bit 2 says that nobody is waiting any more.
    safe fn signals(may_sleep: bool) -> u32;
}

thread_local! {
    static INPUT: RefCell<Vec<u8>> = RefCell::default();
    static SESSION: RefCell<Session> = RefCell::default();
    static SERVER: RefCell<Server> = RefCell::default();
}

/// Room for the text of the next call.
#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) -> *mut u8 {
    INPUT.with_borrow_mut(|input| {
        *input = vec![0; length];
        input.as_mut_ptr()
    })
}

/// Runs one line of UCI.
#[unsafe(no_mangle)]
extern "C" fn uci() {
    let _ = SESSION.with_borrow_mut(|session| session.execute(&input(), &Call::new()));
}

/// Answers one request.
#[unsafe(no_mangle)]
extern "C" fn request() {
    SERVER.with_borrow_mut(|server| server.answer(&input(), &Call::new()));
}

fn input() -> String {
    String::from_utf8(INPUT.take()).unwrap_or_default()
}

struct Call {
    start: f64,
    next_poll: AtomicU64,
    bits: AtomicU32,
}

impl Call {
    fn new() -> Self {
        Self { start: milliseconds(), next_poll: 0.into(), bits: 0.into() }
    }
}

impl Frontend for Call {
    fn send(&self, line: &str) {
        send(line.as_ptr(), line.len());
    }

    fn read_file(&self, path: &str, _limit: u64) -> Result<Vec<u8>, String> {
        Err(format!("{path}: this program cannot read files"))
    }

    fn random(&self) -> u64 {
        random().to_bits()
    }

    fn elapsed(&self) -> Duration {
        Duration::from_micros((1000.0 * (milliseconds() - self.start)) as u64)
    }

    fn begin_search(&self) {
        begin_search();
    }

    fn signals(&self) -> Signals {
        let now = (milliseconds() - self.start) as u64;
        if now >= self.next_poll.load(Relaxed) {
            self.bits.store(signals(false), Relaxed);
            self.next_poll.store(now + POLL_MILLISECONDS, Relaxed);
        }
        let (mut signals, bits) = (Signals::default(), self.bits.load(Relaxed));
        [signals.stop, signals.ponder_hit, signals.abandoned] =
            [1, 2, 4].map(|bit| bits & bit != 0);
        signals
    }

    fn wait_until(&self, condition: &dyn Fn(Signals) -> bool) {
        while !condition(self.signals()) {
            self.bits.store(signals(true), Relaxed);
        }
    }
}
