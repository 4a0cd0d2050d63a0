//! Reviews of whole games.

use std::ops::ControlFlow;

use gerenuk_chess::{
    Color,
    pgn::{Pgn, Reader},
};
use gerenuk_coach::{Coach, Habits, Label, Motif, Phase, Review};
use gerenuk_search::Unattended;

const GAME: &str = "1. e4 {mine} e5 (1... c5) 2. Bc4 Nc6 3. Qh5 Nf6 $5 4. Qxf7# 1-0";

fn read(text: &str) -> Pgn {
    Reader::new(text.as_bytes()).next().unwrap().unwrap()
}

fn review(coach: &mut Coach, pgn: &Pgn) -> Review {
    coach.review(pgn, &Unattended, &mut |_, _| ControlFlow::Continue(())).unwrap()
}

#[test]
fn a_review_finds_the_blunder_and_is_the_same_every_time() {
    let (mut coach, pgn) = (Coach::default(), read(GAME));
    let first = review(&mut coach, &pgn);
    assert_eq!(first, review(&mut coach, &pgn));
    let labels: Vec<_> = first.moves().map(|(_, verdict)| verdict.label).collect();
    assert_eq!((labels[0], labels[5], labels[6]), (Label::Book, Label::Blunder, Label::Great));
    assert_eq!(first.turning_points(), [5]);
    assert!(first.opening.unwrap().name.starts_with("Bishop's Opening"));
    let accuracy = first.accuracy();
    assert!(
        accuracy.of(Color::White, None) > Some(80.0)
            && accuracy.of(Color::Black, None) < Some(50.0)
    );
    assert_eq!(accuracy.of(Color::White, Some(Phase::Endgame)), None);

    let mut habits = Habits::default();
    habits.add(&first, Color::Black);
    let [(motif, habit)] = habits.ranked()[..] else { panic!("{habits:?}") };
    assert_eq!((motif, habit.missed, habit.allowed), (Motif::Mate, 0, 1));
}

#[test]
fn the_only_move_is_forced_a_recapture_is_not_great_and_a_pass_has_no_verdict() {
    let pgn =
        read("1. a3 e5 2. d3 d6 3. d4 exd4 4. h3 -- 5. Qxd4 Qf6 6. Qxf6 Nxf6 7. f3 g6 8. g4 Nd5 *");
    let verdicts = review(&mut Coach::default(), &pgn).verdicts;
    assert_eq!((&verdicts[7], verdicts[11].as_ref().unwrap().label), (&None, Label::Best));
    let forced = review(&mut Coach::default(), &read("1. e4 f5 2. Qh5+ g6 *"));
    assert_eq!(forced.verdicts[3].as_ref().unwrap().label, Label::Forced);
}

#[test]
fn annotating_keeps_the_authors_notes_and_adds_nothing_the_second_time() {
    let mut pgn = read(GAME);
    let review = review(&mut Coach::default(), &pgn);
    review.annotate(&mut pgn);
    let text = pgn.to_string().replace('\n', " ");
    for part in
        ["{mine}", "(1... c5)", "Nf6 $5", "{[%eval #1]}", "blunder. Allows Qxf7#", "better, "]
    {
        assert!(text.contains(part), "{part} in {text}");
    }
    let mut again = read(&pgn.to_string());
    review.annotate(&mut again);
    assert_eq!(again, pgn);
}

#[test]
fn a_mistake_is_an_exercise_only_if_one_move_is_clearly_best() {
    let mut coach = Coach::default();
    let review = review(&mut coach, &read("1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qe2 *"));
    let exercises: Vec<_> =
        review.moves().filter_map(|(_, verdict)| coach.exercise(verdict, &Unattended)).collect();
    let [exercise] = &exercises[..] else { panic!("{exercises:?}") };
    assert_eq!(exercise.position.san(exercise.solution), "Qxf7#");
}
