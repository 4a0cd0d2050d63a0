//! A search whose passes are kept, and not shown to the host.

use std::{sync::Mutex, time::Duration};

use gerenuk_search::{Host, Progress};

/// Takes its clock and its signals from another host, and keeps the report of each pass.
pub struct Passes<'a> {
    host: &'a dyn Host,
    reports: Mutex<Vec<Progress>>,
}

impl<'a> Passes<'a> {
    pub fn new(host: &'a dyn Host) -> Self {
        Self { host, reports: Mutex::default() }
    }

    /// Shallowest first.
    pub fn into_reports(self) -> Vec<Progress> {
        self.reports.into_inner().expect("nothing panics while it holds the reports")
    }
}

impl Host for Passes<'_> {
    fn elapsed(&self) -> Duration {
        self.host.elapsed()
    }

    fn should_stop(&self) -> bool {
        self.host.should_stop()
    }

    fn is_pondering(&self) -> bool {
        self.host.is_pondering()
    }

    fn report(&self, progress: &dyn Fn() -> Progress) {
        self.reports.lock().expect("nothing panics while it holds the reports").push(progress());
    }
}
