//! The statistics, against published results and on simulated games.

use fastrand::Rng;
use gerenuk_arena::{Pairs, RatingError, Results, Sprt};

/// The half-points of a pair. Its opening favours one colour, and a third of the games are drawn.
fn simulated_games(elo: f64, random: &mut Rng) -> [u8; 2] {
    let score = 1.0 / (1.0 + 10_f64.powf(-elo / 400.0));
    let bias = if random.bool() { 0.12 } else { -0.12 };
    [bias, -bias].map(|bias| {
        let (wins, luck) = (score + bias - 0.17, random.f64());
        u8::from(luck < wins) + u8::from(luck < wins + 0.34)
    })
}

fn simulated_pair(elo: f64, random: &mut Rng) -> u8 {
    simulated_games(elo, random).iter().sum()
}

/// Fishtest's figures for Stockfish's network cb26f10b1fd9, in November 2020, when its bounds were
/// logistic; and a match that a user of fastchess reported in February 2025.
#[test]
fn published_results_are_reproduced() {
    for (pairs, [elo0, elo1], expected) in [
        ([253, 4282, 17604, 4431, 286], [-0.25, 1.25], 2.94),
        ([58, 3302, 33130, 3518, 84], [0.25, 1.25], 2.97),
    ] {
        let found = Sprt { elo0, elo1 }.log_likelihood_ratio(&Pairs(pairs));
        assert!((found - expected).abs() < 0.01, "{found}");
    }
    let elo = Pairs([30, 6, 18, 0, 6]).elo().unwrap();
    assert!((elo.estimate + 168.40).abs() < 0.01 && (elo.high - elo.low - 2.0 * 73.37).abs() < 0.1);
}

#[test]
fn the_sprt_errs_one_time_in_twenty_at_each_bound() {
    let (sprt, mut random) = (Sprt { elo0: 0.0, elo1: 25.0 }, Rng::with_seed(4));
    for (elo, truth) in [(sprt.elo0, false), (sprt.elo1, true)] {
        let mut run = || {
            let mut pairs = Pairs::default();
            loop {
                pairs.add(simulated_pair(elo, &mut random));
                if let Some(verdict) = sprt.verdict(&pairs) {
                    return verdict;
                }
            }
        };
        let errors = (0..2000).filter(|_| run() != truth).count();
        println!("at {elo} Elo, {errors} wrong verdicts in 2000");
        assert!((65..=125).contains(&errors));
    }
}

#[test]
fn a_matchs_interval_covers_the_truth() {
    let mut random = Rng::with_seed(5);
    let mut covers = || {
        let elo = (0..200).map(|_| simulated_pair(40.0, &mut random)).collect::<Pairs>().elo();
        elo.is_some_and(|elo| (elo.low..elo.high).contains(&40.0))
    };
    let covered = (0..2000).filter(|_| covers()).count();
    println!("{covered} of 2000 intervals cover the truth");
    assert!((1870..=1930).contains(&covered));
}

#[test]
fn a_lists_intervals_cover_the_truth() {
    let (truth, mut random) = ([("a", 0.0), ("b", 50.0), ("c", 120.0)], Rng::with_seed(6));
    let mut covered = 0;
    for _ in 0..1000 {
        let mut results = Results::default();
        for (first, second) in [(0, 1), (1, 2), (0, 2)].repeat(60) {
            let ((first, own), (second, other)) = (truth[first], truth[second]);
            let [as_white, as_black] = simulated_games(own - other, &mut random);
            results.add(first, second, as_white);
            results.add(second, first, 2 - as_black);
        }
        for rating in results.ratings(Some(("a", 2000.0))).unwrap().0 {
            let (name, lead) = truth.into_iter().find(|player| player.0 == rating.name).unwrap();
            let (elo, truth) = (rating.elo, 2000.0 + lead);
            assert!(name != "a" || (elo.low, elo.high) == (truth, truth));
            covered += usize::from(name != "a" && (elo.low..elo.high).contains(&truth));
        }
    }
    println!("{covered} of 2000 ratings' intervals cover the truth");
    assert!((1865..=1935).contains(&covered));
}

#[test]
fn a_sweep_is_finite_and_strangers_are_set_apart() {
    let mut results = Results::default();
    assert_eq!(results.ratings(None), Err(RatingError::NoGames));
    for (white, black) in [("x", "y"), ("a", "b"), ("a", "b"), ("b", "c"), ("a", "a")] {
        results.add(white, black, 2);
    }
    let (list, strangers) = results.ratings(None).unwrap();
    assert_eq!(
        list.iter().map(|one| (&*one.name, one.games)).collect::<Vec<_>>(),
        [("a", 2), ("b", 3), ("c", 1)]
    );
    assert!(list.iter().map(|one| one.elo.estimate).sum::<f64>().abs() < 1e-6);
    assert!(list[0].elo.high < 2000.0 && list[0].elo.low < list[0].elo.estimate - 100.0);
    assert_eq!(strangers, ["x", "y"]);
    assert_eq!(results.ratings(Some(("y", 0.0))).unwrap().1, ["a", "b", "c"]);
    assert_eq!(results.ratings(Some(("z", 0.0))), Err(RatingError::NoSuchAnchor("z".into())));
}
