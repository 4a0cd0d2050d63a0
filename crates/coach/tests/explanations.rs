//! Captions, for given lines and for searched ones.

use gerenuk_chess::{Game, Move};
use gerenuk_coach::{Coach, Explanation, Motif};
use gerenuk_search::Unattended;

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

/// The moves before a `|` are history, and those after it are the line.
fn read(fen: &str, text: &str) -> (Game, Vec<Move>) {
    let (history, line) = text.split_once('|').unwrap_or(("", text));
    let play = |game: &mut Game, text: &str| {
        text.split_whitespace().for_each(|san| game.play(game.position().parse_san(san).unwrap()))
    };
    let mut game = Game::new(fen.parse().unwrap());
    play(&mut game, history);
    let mut end = game.clone();
    play(&mut end, line);
    let line = end.moves()[game.moves().len()..].to_vec();
    (game, line)
}

fn explain(fen: &str, text: &str) -> Explanation {
    let (game, line) = read(fen, text);
    Explanation::of_line(&game, &line)
}

#[test]
fn each_motif_is_found_and_named() {
    for (fen, line, motif, caption) in [
        (
            "r3k3/8/8/3N4/8/8/7P/4K3 w",
            "Nc7+ Kd7 Nxa8",
            Motif::Fork,
            "Forks the king and the rook on a8, and wins the rook.",
        ),
        ("6k1/5ppp/8/8/8/8/8/R3K3 w", "Ra8#", Motif::BackRankMate, "Mates on the back rank."),
        ("k7/8/1K6/8/8/8/8/6Q1 w", "Qg8#", Motif::Mate, "Gives checkmate."),
        (
            "4k3/8/8/4q3/8/8/3P1K2/R7 w",
            "Re1 Qxe1+ Kxe1",
            Motif::Pin,
            "Pins the queen on e5 to the king, and wins the queen for a rook.",
        ),
        (
            "8/8/2k3r1/8/8/8/8/R3K3 w",
            "Ra6+ Kd5 Rxg6",
            Motif::Skewer,
            "Skewers the king and the rook on g6, and wins the rook.",
        ),
        (
            "3q2k1/8/8/8/8/3B4/8/3RK3 w",
            "Bc4+ Kg7 Rxd8",
            Motif::DiscoveredAttack,
            "Opens a discovered attack on the queen on d8, and wins the queen.",
        ),
        (
            "4k3/8/8/3n4/8/8/8/3RK3 w",
            "Rxd5",
            Motif::HangingPiece,
            "Wins the undefended knight on d5.",
        ),
        (
            "4k3/7p/8/8/8/1P6/b1P5/2K5 w",
            "Kb2 Bxb3 cxb3",
            Motif::TrappedPiece,
            "Traps the bishop on a2, and wins the bishop for a pawn.",
        ),
        ("8/P6k/8/8/8/8/8/4K3 w", "a8=Q", Motif::Promotion, "Promotes to a queen."),
        (
            "5r1k/6pp/7N/8/8/1Q6/8/4K3 w",
            "Qg8+ Rxg8 Nf7#",
            Motif::Sacrifice,
            "Sacrifices the queen on g8, and leads to mate in 2 with Nf7#.",
        ),
        (START, "Nf3", Motif::Development, "Develops the knight to f3."),
        (
            START,
            "e4 e5 Nf3 Nc6 Bc4 Bc5 | O-O",
            Motif::Castling,
            "Castles kingside, and brings the rook to f1.",
        ),
        ("7k/8/8/P7/8/8/8/4K3 w", "a6", Motif::PassedPawn, "Pushes the passed pawn to a6."),
        (
            "r1r3k1/ppp2ppp/8/8/8/8/PPP2PPP/R1R3K1 w",
            "Rd1",
            Motif::OpenFile,
            "Puts the rook on the open d-file.",
        ),
        (
            START,
            "e4 e5 Nf3 Nc6 Bb5 a6 | Bxc6 dxc6",
            Motif::GoodTrade,
            "Trades the bishop for the knight on c6, and doubles the pawns on the c-file.",
        ),
        (START, "e4 e5 Nf3 | Nc6", Motif::MeetingThreat, "Defends the pawn on e5."),
        (START, "e4 e5 Bc4 Nc6 Qf3 | Nf6", Motif::MeetingThreat, "Stops the threat of mate on f7."),
    ] {
        let explanation = explain(fen, line);
        assert_eq!(explanation.caption(), caption);
        assert!(explanation.motifs().contains(&motif), "{line}: {:?}", explanation.motifs());
    }
}

#[test]
fn a_recapture_wins_nothing_and_nor_does_a_capture_that_can_be_answered() {
    assert_eq!(explain(START, "e4 d5 exd5 | Qxd5").caption(), "Recaptures on d5.");
    let without_history = "rnbqkbnr/ppp1pppp/8/3P4/8/8/PPPP1PPP/RNBQKBNR b KQkq - 0 2";
    assert_eq!(explain(without_history, "Qxd5").caption(), "Takes the pawn on d5.");
    assert_eq!(explain(START, "e4 d5 | exd5").caption(), "Takes the pawn on d5.");
    assert_eq!(explain(START, "a3").caption(), "Improves the position.");
}

#[test]
fn a_bad_move_is_told_by_what_it_allows_or_misses() {
    for (fen, text, caption) in [
        (START, "e4 e5 Nf3 | Qh4", "Allows Nxh4, which wins the undefended queen on h4."),
        (START, "e4 e5 Bc4 Nc6 Qh5 Nf6 | Qe2", "Misses Qxf7#, which gives checkmate."),
        ("k7/8/8/8/8/8/8/1Q5K w", "Qb6", "Allows a draw by stalemate."),
    ] {
        let (game, line) = read(fen, text);
        let verdict = Coach::default().judge(&game, line[0], &Unattended);
        assert!(verdict.label.is_criticism() && !verdict.is_solution(), "{text}");
        assert_eq!(verdict.explanation.caption(), caption);
        assert!(!verdict.without_spoiler().contains(&game.position().san(verdict.best)));
    }
}

#[test]
fn a_given_line_that_hides_a_blunder_is_not_praised() {
    let (game, line) = read(START, "e4 e5 Nf3 | Qh4");
    assert!(Coach::default().explain(&game, &line, &Unattended).caption().starts_with("Misses"));
}

#[test]
fn any_line_gets_a_sentence() {
    let mut random = fastrand::Rng::with_seed(1);
    for number in 0..12 {
        let mut game = Game::new(gerenuk_chess::Position::chess960(80 * number));
        while game.ending().is_none() && game.moves().len() < 250 {
            let mut end = game.clone();
            for _ in 0..random.usize(1..9) {
                random.choice(end.position().legal_moves()).into_iter().for_each(|mv| end.play(mv));
            }
            let line = &end.moves()[game.moves().len()..];
            for explanation in
                [Explanation::of_line(&game, line), Explanation::of_best_line(&game, line)]
            {
                let caption = explanation.caption();
                assert!(
                    caption.starts_with(char::is_uppercase) && caption.ends_with('.'),
                    "{caption}"
                );
                assert_eq!(explanation.to_json()["caption"], caption);
                assert!(line.starts_with(explanation.line()));
            }
            game.play(line[0]);
        }
    }
}
