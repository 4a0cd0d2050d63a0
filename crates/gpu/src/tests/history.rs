//! The positions that a run keeps.

use std::{fs, time::Duration};

use gerenuk_learn::internals::Sample;

use super::*;
use crate::{history::History, ring::Samples};

fn empty_history() -> History {
    History::new(Samples::empty(&device(), 7 * 32).unwrap())
}

/// Nine samples, three from each of these ages, in a ring that has room for seven.
fn history_of(seconds: [u64; 3]) -> (History, Vec<Sample>) {
    let samples: Vec<_> =
        random_positions(9, 1).iter().map(|position| Sample::new(position, 0.25)).collect();
    let mut history = empty_history();
    for (part, seconds) in samples.chunks(3).zip(seconds) {
        let bytes: Vec<_> = part.iter().map(|sample| sample.to_bytes()).collect();
        history.samples.add(&bytes).unwrap();
        history.mark(Duration::from_secs(seconds));
    }
    (history, samples)
}

#[test]
fn the_window_drops_what_is_outdated_or_overwritten_and_reads_back_from_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("latest.positions");
    for (seconds, first) in [([7, 8, 9], 2), ([2, 8, 9], 3), ([1, 2, 9], 6)] {
        let (history, samples) = history_of(seconds);
        assert_eq!(history.window(), first as u64..9);
        history.save(&path).unwrap();
        let mut copy = empty_history();
        copy.load(&path).unwrap();
        assert_eq!(copy.samples.read(copy.window()).unwrap(), samples[first..]);
        assert_eq!(copy.age(), history.age());
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn no_damage_to_a_file_of_positions_passes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("latest.positions");
    let (mut history, samples) = history_of([1, 2, 9]);
    history.save(&path).unwrap();
    let whole = fs::read(&path).unwrap();
    let refusal = || empty_history().load(&path).unwrap_err().to_string();
    for index in 0..whole.len() {
        let mut damaged = whole.clone();
        damaged[index] ^= 0x10;
        for bytes in [&damaged, &whole[..index]] {
            fs::write(&path, bytes).unwrap();
            assert!(refusal().contains("latest.positions: "), "{index}");
        }
    }

    let mut king_off_the_board = samples[0].to_bytes();
    king_off_the_board[28] = 64;
    history.samples.add(&[king_off_the_board]).unwrap();
    history.mark(Duration::from_secs(10));
    history.save(&path).unwrap();
    assert!(refusal().contains("is damaged"));
}
