//! Numbered work on several threads, whose results are taken in order.

use std::{
    collections::BTreeMap,
    ops::{ControlFlow, Range},
    sync::{Mutex, mpsc},
    thread,
};

/// Each thread keeps one `State` for all its work. Taking results in order means that stopping early
/// favours no work that is quick. The first error ends it.
pub fn run_in_order<State: Default, T: Send, E: Send>(
    numbers: Range<usize>,
    threads: usize,
    work: &(dyn Fn(&mut State, usize) -> Result<T, E> + Sync),
    on_result: &mut dyn FnMut(T) -> ControlFlow<()>,
) -> Result<(), E> {
    let (mut due, threads) = (numbers.start, threads.clamp(1, numbers.len().max(1)));
    let numbers = &Mutex::new(numbers);
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for sender in vec![sender; threads] {
            scope.spawn(move || {
                let mut state = State::default();
                std::iter::from_fn(|| numbers.lock().ok()?.next())
                    .try_for_each(|number| sender.send((number, work(&mut state, number))).ok())
            });
        }
        let mut early = BTreeMap::new();
        for (number, result) in results {
            early.insert(number, result?);
            while let Some(result) = early.remove(&due) {
                due += 1;
                if on_result(result).is_break() {
                    return Ok(());
                }
            }
        }
        Ok(())
    })
}
