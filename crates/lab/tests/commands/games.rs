//! Tournaments, ratings and reports, between scripts whose games are known.
#![cfg(unix)]

use std::{fs, os::unix::fs::PermissionsExt, path::Path};

use super::{lab, succeed};

/// It runs `on_go` for each move, with the last word of the position in `$last`.
fn script(folder: &Path, name: &str, on_go: &str) {
    let text = format!(
        "#!/bin/sh\nwhile read -r line; do case $line in \
         uci) echo option name luck type spin default 50 min 0 max 100; echo uciok;; \
         isready) echo readyok;; setoption*) luck=${{line##* }};; position*) last=${{line##* }};; \
         go*) {on_go};; quit) exit;; esac; done"
    );
    fs::write(folder.join(name), text).unwrap();
    fs::set_permissions(folder.join(name), fs::Permissions::from_mode(0o755)).unwrap();
}

/// Black mates in two.
const FOOLS_MATE: &str = "case $last in f2f3) echo bestmove e7e5;; e7e5) echo bestmove g2g4;; \
                          g2g4) echo bestmove d8h4;; *) echo bestmove f2f3;; esac";

/// All in one test, since a script cannot be run while another thread's child may hold it open.
#[test]
fn games_between_scripts() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("start"), gerenuk_chess::Position::default().fen()).unwrap();
    let fussy = format!("[ $luck -lt 50 ] && echo bestmove a1a1 || {FOOLS_MATE}");
    for (name, on_go) in [
        ("fool", FOOLS_MATE),
        ("crash", "exit"),
        ("hang", "sleep 600"),
        ("flood", "yes info"),
        ("cheat", "echo bestmove e2e5"),
        ("fussy", &fussy),
    ] {
        script(folder, name, on_go);
    }
    a_gauntlet_survives_every_misbehaviour(folder);
    a_match_carries_on_from_its_journal(folder);
    let tuned = succeed(
        folder,
        "spsa ./fussy --openings start --games 40 --batch 2 --rate 0.2 --out tuned",
    );
    let value = fs::read_to_string(folder.join("tuned")).unwrap();
    assert!(value.trim().strip_prefix("luck=").unwrap().parse::<u8>().unwrap() > 53, "{tuned}");
    assert!(tuned.contains("the steepest first:\nluck +"), "{tuned}");
}

fn a_gauntlet_survives_every_misbehaviour(folder: &Path) {
    let output = succeed(
        folder,
        "tournament ./fool ./crash ./hang ./flood ./cheat --gauntlet --games 2 --tc 40/2 \
         --openings start --name 1:<fool> --anchor <fool>=2000 --pgn all.pgn",
    );
    assert!(output.contains("1  <fool>   2000.0    0.0        8  100.0%"), "{output}");
    let pgn = fs::read_to_string(folder.join("all.pgn")).unwrap().replace('\n', " ");
    for cause in ["exited or hung", "ran out of time", "flooded its output", "played the illegal"] {
        assert_eq!([output.matches(cause).count(), pgn.matches(cause).count()], [2, 2], "{cause}");
    }
    let list = succeed(folder, "ratings all.pgn --anchor <fool>=2000");
    assert!(output.contains(&list), "{list}");
    succeed(folder, "report all.pgn --out all.html");
    let page = fs::read_to_string(folder.join("all.html")).unwrap();
    assert!(page.matches("&lt;fool&gt;").count() == 2 && !page.contains("<fool"));
}

fn a_match_carries_on_from_its_journal(folder: &Path) {
    let play = |games: u32, more: &str| {
        lab(
            folder,
            &format!(
                "match ./fool ./fool --openings start --sprt 0,1 --games {games} --journal j {more}"
            ),
        )
    };
    let read = |name: &str| fs::read_to_string(folder.join(name)).unwrap();
    play(4, "--pgn two.pgn");
    // As if it had been killed while it wrote the second pair's line.
    fs::write(folder.join("j"), &read("j")[..read("j").len() - 9]).unwrap();
    let (status, output) = play(6, "--pgn two.pgn");
    assert!(status == 0 && output.contains("6 games: +3 =0 -3, pairs [0, 0, 3, 0, 0]"), "{output}");
    assert_eq!((read("two.pgn").matches("[Event ").count(), read("j").lines().count()), (6, 4));
    let (status, output) = play(8, "--depth 3");
    assert!(status == 1 && output.contains("j: it is of other engines"), "{output}");
    succeed(folder, "report j --out j.svg");
    assert!(read("j.svg").starts_with("<svg") && read("j.svg").contains("SPRT [0, 1]"));
}
