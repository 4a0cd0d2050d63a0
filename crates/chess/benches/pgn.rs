//! Reads and replays a PGN file beside the `pgn-reader` crate with shakmaty:
//! `cargo bench -p gerenuk-chess --bench pgn -- /full/path/games.pgn`.

use std::{ops::ControlFlow, time::Instant};

use pgn_reader::{SanPlus, Visitor};
use shakmaty::{Chess, Position};

const ROUNDS: usize = 5;

/// The peer replays main lines and keeps nothing, while our reader keeps tags and comments too.
struct Replay;

impl Visitor for Replay {
    type Tags = ();
    type Movetext = (Chess, usize);
    type Output = usize;

    fn begin_tags(&mut self) -> ControlFlow<usize> {
        ControlFlow::Continue(())
    }

    fn begin_movetext(&mut self, (): ()) -> ControlFlow<usize, Self::Movetext> {
        ControlFlow::Continue((Chess::default(), 0))
    }

    fn san(&mut self, (position, plies): &mut Self::Movetext, san: SanPlus) -> ControlFlow<usize> {
        let Ok(mv) = san.san.to_move(position) else { return ControlFlow::Break(0) };
        position.play_unchecked(mv);
        *plies += 1;
        ControlFlow::Continue(())
    }

    fn end_game(&mut self, (position, plies): Self::Movetext) -> usize {
        std::hint::black_box(position);
        plies
    }
}

fn peers_plies(bytes: &[u8]) -> usize {
    let mut reader = pgn_reader::Reader::new(bytes);
    std::iter::from_fn(|| reader.read_game(&mut Replay).ok()?).sum()
}

fn our_plies(bytes: &[u8]) -> usize {
    gerenuk_chess::pgn::Reader::new(bytes).flatten().map(|pgn| pgn.main_line.plies.len()).sum()
}

fn main() {
    let Some(path) = std::env::args().skip(1).find(|argument| !argument.starts_with('-')) else {
        return eprintln!("name a PGN file of standard games to measure with");
    };
    let bytes = std::fs::read(&path).unwrap_or_else(|cause| panic!("{path}: {cause}"));
    let timed = |read: fn(&[u8]) -> usize| {
        let start = Instant::now();
        (read(&bytes), start.elapsed().as_secs_f64())
    };
    let mut ratios = [(); ROUNDS].map(|()| {
        let ((ours, our_time), (theirs, their_time)) = (timed(our_plies), timed(peers_plies));
        assert_eq!(ours, theirs, "the two readers count different plies");
        their_time / our_time
    });
    ratios.sort_by(f64::total_cmp);
    let [least, .., most] = ratios;
    println!("speed, times pgn-reader's: {:.2} ({least:.2} to {most:.2})", ratios[ROUNDS / 2]);
}
