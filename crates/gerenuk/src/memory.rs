//! How much memory there really is. Linux promises more than it has, and then kills the program
//! that uses it, so there a large allocation has to be refused beforehand.

use std::fs::read_to_string;

/// The most that a hash table can have, where the system says: its memory or its container's, less
/// a sixteenth for everything else.
fn most_hash_megabytes() -> Option<u64> {
    let first_number =
        |text: &str| text.split_whitespace().find_map(|word| word.parse::<u64>().ok());
    let machine =
        first_number(read_to_string("/proc/meminfo").ok()?.strip_prefix("MemTotal:")?)? >> 10;
    let containers = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"]
        .into_iter()
        .filter_map(|path| Some(first_number(&read_to_string(path).ok()?)? >> 20));
    Some(containers.fold(machine, u64::min) * 15 / 16)
}

/// An error if a hash table of that size cannot fit.
pub fn check_hash(megabytes: usize) -> Result<(), String> {
    match most_hash_megabytes() {
        Some(most) if megabytes as u64 > most => Err(format!(
            "there is not enough memory for a hash table of {megabytes} MB: the most is {most}"
        )),
        _ => Ok(()),
    }
}
