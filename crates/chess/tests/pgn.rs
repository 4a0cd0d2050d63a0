//! PGN and EPD: loose text, broken games, limits, and writing what was read.

use std::{io::Read, time::Duration};

use gerenuk_chess::{
    Epd, Position,
    pgn::{Line, MAX_TOKEN_BYTES, MAX_VARIATION_DEPTH, Pgn, Ply, Reader},
};

/// Each game as clean PGN on one line, or its error.
fn read(text: &str) -> Vec<String> {
    let describe = |pgn: Pgn| {
        assert_eq!(Vec::from_iter(Reader::new(pgn.to_string().as_bytes())), [Ok(pgn.clone())]);
        pgn.to_string().split_whitespace().collect::<Vec<_>>().join(" ")
    };
    Reader::new(text.as_bytes())
        .map(|game| game.map_or_else(|error| error.to_string(), describe))
        .collect()
}

#[test]
fn every_spelling_of_a_game_reads_alike() {
    for text in [
        "1.e4 d5 2.e5 f5 3.exf6 Nc6 4.fxg7 Be6 5.gxh8=Q Qd6 6.Bb5 O-O-O 0-1",
        "e4 d5 e5 f5 exf6 e.p. Nc6 fxg7 Be6 gxh8Q Qd6 Bb5 0-0-0 0-1",
        "1. e2-e4 1... d7–d5 2. e4-e5 f7-f5 3. e5xf6ep Nb8-c6 4. f6:g7 Bc8-e6 5. g7×h8(Q) Qd8-d6 6. Bf1-b5 O–O–O 0–1",
        "e2e4 d7d5 e4e5 f7f5 e5f6 b8c6 f6g7 c8e6 g7h8q d8d6 f1b5 e8c8 0:1",
        "1\u{a0}e4, d5 2 e5, f5 3 ef6 ♞c6 4…fg7 ♝e6 5 gh8=♕ ♛d6 6 ♗b5 OOO 0 - 1",
        "1. e4 d5 2. e5 f5 3. exf6e.p. nc6 4. fxg7 be6 5. gxh8=q qd6 6. bb5 o-o-o\r0-1",
        "1. E4 D5 2. E5 F5 3. EXF6 NC6 4. FXG7 BE6 5. GXH8/Q QD6 6. BB5 O-O-O 0-1",
        "\u{feff}[pgn]1.e4 d5\n% private\n2.e5\tf5 3.exf6 Nc6\u{200b}4.fxg7 Be6 5.gxh8=Q Qd6 6.Bb5 O-O-O 0-1[/pgn]",
    ] {
        assert_eq!(
            read(text),
            ["1. e4 d5 2. e5 f5 3. exf6 Nc6 4. fxg7 Be6 5. gxh8=Q Qd6 6. Bb5 O-O-O 0-1"],
            "{text}"
        );
    }
}

#[test]
fn annotations_are_kept() {
    for (text, clean) in [
        (
            "{a}1.e4!?{b}{c}e5?? += 2.Qh5± $200 ½-½ {d}",
            "{a} 1. e4 $5 {b} {c} 1... e5 $4 $14 2. Qh5 $16 $200 {d} 1/2-1/2",
        ),
        ("1.e4 f6 2.Qh5+!+- g6 3.Qh4+= *", "1. e4 f6 2. Qh5+ $1 $18 g6 3. Qh4 $14 *"),
        (
            "1.e4(1.d4 d5({x}1...f5)()2.c4 1-0)(1.c4)e5 ;a } b\n2.-- Z0",
            "1. e4 (1. d4 d5 ({x} 1... f5) () 2. c4) (1. c4) 1... e5 ; a } b 2. -- -- *",
        ),
        ("1.f3 e6 2.g4 Qh4#0-1", "1. f3 e6 2. g4 Qh4# 0-1"),
    ] {
        assert_eq!(read(text), [clean]);
    }
    let pgn =
        Reader::new(&b"1. e4 {two\r\nlines [%clk 1:02:03.5]} e5"[..]).next().unwrap().unwrap();
    assert_eq!(pgn.main_line.plies[0].comments, ["two\nlines [%clk 1:02:03.5]"]);
    assert_eq!(
        Vec::from_iter(pgn.main_line.plies.iter().map(Ply::clock)),
        [Some(Duration::from_millis(3_723_500)), None]
    );
}

#[test]
fn tags_are_read_however_they_are_quoted() {
    for (tag, value) in [
        (r#"[Event "a \"b\" \\ c"]"#, r#"a "b" \ c"#),
        (r#"[ Event  "the "Open" [A]" ][Site "x"]"#, r#"the "Open" [A]"#),
        (r#"[Event "C:\games\"]"#, r"C:\games\"),
        ("[Event “Café”]", "Café"),
        ("[Event Club night]", "Club night"),
        ("[Event \"\"]", ""),
    ] {
        let text = format!("{tag}\n1. e4 *");
        assert_eq!(Reader::new(text.as_bytes()).next().unwrap().unwrap().tag("event"), Some(value));
        assert_eq!(read(&text).len(), 1);
    }
}

#[test]
fn games_are_told_apart_without_results_or_tags_and_among_talk() {
    assert_eq!(
        read("1. e4 e5\n\n1. d4 d5\n[Result \"1-0\"]\n1. c4"),
        ["1. e4 e5 *", "1. d4 d5 *", "[Result \"1-0\"] 1. c4 1-0"]
    );
    assert_eq!(read("[Event \"a\"]\n[Event \"b\"]\n*"), ["[Event \"a\"] *", "[Event \"b\"] *"]);
    assert_eq!(
        read(
            "Hi (again), I lost 0-1 with e4; see\n3. March: 1. d4 f5 1-0\nThanks :)\n[Site \"x\"] 1. c4"
        ),
        ["1. d4 f5 1-0", "[Site \"x\"] 1. c4 *"]
    );
    assert!(read(" \n*\nno game here").is_empty());
}

#[test]
fn a_broken_game_says_where_and_spares_its_neighbours() {
    for (broken, error) in [
        ("1. e4\ne5 2. Ke3 (2. d4 1-0) Nc6 *", "line 4: illegal move Ke3 at move 2 for White"),
        ("1. Nf3 a6 2. d3 a5 3. Nd2", "line 3: ambiguous move Nd2 at move 3 for White"),
        ("1. e4 what 1-0", "line 3: invalid move \"what\" at move 1 for Black"),
        ("1. e4 f6 2. Qh5+ --", "line 3: illegal move -- at move 2 for Black"),
        (
            "1. e4 e6 2. d4 bb4+ 3. bd2 a6 4. a3 bc3 5. bxc3",
            "ambiguous move bxc3 at move 5 for White: a pawn's or a bishop's",
        ),
        ("1. e4 {never closed 1-0\n", "line 3: a comment is never closed with }"),
        ("1. e4 (1. d4 e5 1-0", "a variation is never closed with )"),
        ("1. e4 ) e5 *", "line 3: ) closes no variation"),
        ("[Site \"x\n1. e4 *", "line 3: a tag is never closed with ]"),
        (
            "[Variant \"Atomic\"]\n1. e4 *",
            "the variant \"Atomic\" is not supported: only chess and Chess960 are",
        ),
        (
            "[FEN \"8/8/8/8/8/8/8/K7 w\"]\n*",
            "invalid FEN tag: Black has 0 kings and needs exactly one",
        ),
    ] {
        let text = format!("1. a3 *\n[Event \"b\"]\n{broken}\n[Event \"c\"]\n1. c3 *");
        let games = read(&text);
        for line_end in ["\r", "\r\n"] {
            assert_eq!(read(&text.replace('\n', line_end)), games);
        }
        assert_eq!([&games[0], &games[2]], ["1. a3 *", "[Event \"c\"] 1. c3 *"], "{games:?}");
        assert!(
            games.len() == 3 && games[1].starts_with("game 2, line ") && games[1].ends_with(error),
            "{games:?}"
        );
    }
    assert!(
        read("12. Nf3 Nf6")[0].ends_with("the moves begin at 12, but no FEN tag says from where")
    );
}

#[test]
fn each_limit_is_reached_and_then_refused() {
    let nested = |depth: usize| format!("1. e4 {}{}", "(1. d4 ".repeat(depth), ")".repeat(depth));
    let tagged = |length: usize| format!("[A \"{}\"] 1. e4", "x".repeat(length));
    assert!(read(&nested(MAX_VARIATION_DEPTH))[0].starts_with("1. e4 (1. d4"));
    assert!(read(&tagged(MAX_TOKEN_BYTES - 10))[0].starts_with("[A \"xx"));
    for (text, limit) in [
        (nested(MAX_VARIATION_DEPTH + 1), "nested past the limit"),
        (tagged(MAX_TOKEN_BYTES), "a tag is longer than the limit"),
        (format!("1. e4 {}", "x".repeat(MAX_TOKEN_BYTES + 1)), "a word is longer than the limit"),
        ("Nf3 Nf6 Ng1 Ng8 ".repeat(50_001), "more than the limit of 200000"),
        (format!("1. e4 {{{}}}", "x".repeat(9 << 20)), "larger than the limit"),
    ] {
        let games = read(&format!("{text} *\n[Event \"c\"]\n1. c3 *"));
        assert!(
            games.len() == 2 && games[0].contains(limit) && games[1].ends_with("c3 *"),
            "{limit}: {}",
            games.len()
        );
    }
    for endless in *b" (x{[" {
        let games: Vec<_> = Reader::new(b"1. e4 ".chain(std::io::repeat(endless))).collect();
        assert!(
            matches!(&games[..], [Err(error)] if error.cause.ends_with("is not read")),
            "{games:?}"
        );
    }
}

fn random_line(mut position: Position, depth: u32, random: &mut fastrand::Rng) -> Line {
    let comments = |random: &mut fastrand::Rng| {
        let texts = ["", "é (x) 1-0", "a\n\n%b [c]", "; {", "closes }", &"long ".repeat(30)]
            .map(|text| text.trim().to_string());
        texts.into_iter().filter(|_| random.u8(..20) == 0).collect()
    };
    let mut line = Line::default();
    line.comments = comments(random);
    for _ in 0..random.u32(1..40 >> depth) {
        let mut ply = Ply::default();
        ply.mv = random
            .choice(position.legal_moves())
            .filter(|_| position.in_check() || random.u8(..30) > 0);
        if ply.mv.is_none() && position.in_check() {
            break;
        }
        ply.nags = (0..random.u8(..8) / 6).map(|_| random.u8(..)).collect();
        ply.comments = comments(random);
        while depth < 3 && random.u8(..8) == 0 {
            ply.variations.push(random_line(position.clone(), depth + 1, random));
        }
        position = ply.after(&position);
        line.plies.push(ply);
    }
    line
}

#[test]
fn random_trees_read_back_from_one_long_file() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut game = |_| {
        let mut pgn =
            Pgn::new(&gerenuk_chess::Game::new(Position::chess960(random.u16(..960))), None);
        pgn.main_line = random_line(pgn.start.clone(), 0, &mut random);
        pgn
    };
    let games: Vec<_> = (0..400).map(&mut game).collect();
    let text: String = games.iter().map(|pgn| format!("{pgn}\n")).collect();
    assert!(text.len() > 400_000);
    assert!(Reader::new(text.as_bytes()).map(Result::unwrap).eq(games));
}

#[test]
fn epd_has_operations_and_counters() {
    let epd: Epd =
        "4k3/8/8/8/8/8/8/R3K3 w Q - bm Ra8+ O-O-O;id \"a; b\" ; hmvc 7; fmvn 30".parse().unwrap();
    assert_eq!(
        epd.to_string(),
        "4k3/8/8/8/8/8/8/R3K3 w Q - 7 30 bm Ra8+ O-O-O; id \"a; b\"; hmvc 7; fmvn 30;"
    );
    assert_eq!(epd.to_string().parse().as_ref(), Ok(&epd));
    assert_eq!(epd.moves("bm").unwrap().len(), 2);
    let counts: Epd = "4k3/8/8/8/8/8/8/R3K3 b - - 3 9 ;D1 5 ;D2 70".parse().unwrap();
    assert_eq!(
        (counts.position.move_number(), counts.operands("D2")),
        (9, Some(&["70".into()][..]))
    );
    assert!("4k3/8/8/8/8/8/8/R3K3 w - - id \"open".parse::<Epd>().is_err());
}
