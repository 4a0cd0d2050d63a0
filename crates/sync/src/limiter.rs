//! Limits on how often something may happen.

use std::{
    collections::HashMap,
    hash::Hash,
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

/// Lets each key have some number of turns at once, and gives them back evenly over a period.
pub struct Limiter<K> {
    period: Duration,
    turn: Duration,
    /// When each key will have all its turns again.
    rested: Mutex<HashMap<K, Instant>>,
}

impl<K: Eq + Hash> Limiter<K> {
    pub fn new(turns: u32, period: Duration) -> Self {
        Self { period, turn: period / turns, rested: Mutex::default() }
    }

    /// Takes a turn, or says how long it is until there is one.
    pub fn take(&self, key: K, now: Instant) -> Result<(), Duration> {
        let mut keys = self.keys();
        // Sweeping only when the table is about to grow keeps its cost constant on average.
        if keys.len() == keys.capacity() {
            keys.retain(|_, rested| *rested > now);
        }
        let rested = keys.entry(key).or_insert(now);
        let next = now.max(*rested) + self.turn;
        if next > now + self.period {
            return Err(next - (now + self.period));
        }
        *rested = next;
        Ok(())
    }

    pub fn give_back(&self, key: &K) {
        self.keys().get_mut(key).into_iter().for_each(|rested| *rested -= self.turn);
    }

    fn keys(&self) -> MutexGuard<'_, HashMap<K, Instant>> {
        self.rested.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn turns_run_out_for_one_key_and_come_back_in_time() {
        let (limiter, start, second) =
            (Limiter::new(2, Duration::from_secs(10)), Instant::now(), Duration::from_secs(1));
        assert_eq!(
            [1, 1, 2, 1].map(|key| limiter.take(key, start)),
            [Ok(()), Ok(()), Ok(()), Err(5 * second)]
        );
        assert_eq!(
            [4, 5, 5].map(|later| limiter.take(1, start + later * second)),
            [Err(second), Ok(()), Err(5 * second)]
        );
        limiter.give_back(&1);
        assert_eq!(limiter.take(1, start + 5 * second), Ok(()));
    }
}
