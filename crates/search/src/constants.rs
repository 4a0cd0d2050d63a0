//! Every tunable number of the search: its name, its value and its range.
//!
//! Margins are in the units of [`Score`](gerenuk_eval::Score), reductions in [`PLY`]s, and hunches
//! in the 256ths of a doubling of their chance.

#[cfg(feature = "tuning")]
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

/// One ply of a reduction, so that many small reasons can add up before they are rounded.
pub const PLY: i32 = 1024;

/// A search constant that can be changed, for the whole process.
#[cfg(feature = "tuning")]
pub struct Tunable {
    /// Its name in the source.
    pub name: &'static str,
    /// Its value in a release.
    pub default: i32,
    /// The values that make sense.
    pub range: std::ops::RangeInclusive<i32>,
    value: &'static AtomicI32,
}

#[cfg(feature = "tuning")]
impl Tunable {
    /// Changes it.
    pub fn set(&self, value: i32) {
        self.value.store(value, Relaxed);
    }
}

macro_rules! tunables {
    ($($name:ident = $default:literal in $min:literal..=$max:literal;)*) => {
        $(
            const _: () = assert!(matches!($default, $min..=$max));

            #[inline(always)]
            pub fn $name() -> i32 {
                #[cfg(feature = "tuning")]
                return values::$name.load(Relaxed);
                #[cfg(not(feature = "tuning"))]
                $default
            }
        )*

        #[cfg(feature = "tuning")]
        #[expect(non_upper_case_globals)]
        mod values {
            $(pub static $name: super::AtomicI32 = super::AtomicI32::new($default);)*
        }

        /// All the search's constants.
        #[cfg(feature = "tuning")]
        pub static TUNABLES: &[Tunable] = &[$(Tunable {
            name: stringify!($name),
            default: $default,
            range: $min..=$max,
            value: &values::$name,
        }),*];
    };
}

tunables! {
    aspiration_depth = 4 in 2..=8;
    aspiration_window = 24 in 5..=50;
    aspiration_score_divisor = 48 in 10..=200;
    aspiration_growth_percent = 48 in 20..=120;

    mate_hunt_score = 800 in 400..=4000;
    mate_hunt_collapse_slack = 10 in 0..=16;
    mate_hunt_node_pruning_depth = 2 in 0..=6;
    mate_hunt_move_pruning_depth = 4 in 0..=10;
    mate_hunt_usual_reduction_percent = 60 in 0..=100;
    mate_hunt_reply_reduction = 1200 in 0..=3000;
    mate_hunt_flight_reduction = 900 in 0..=2000;
    mate_hunt_reduction_offset = 2800 in 0..=6000;
    prover_hunter_percent = 16 in 0..=50;
    prover_prey_percent = 4 in 0..=50;

    fifty_move_horizon = 230 in 150..=400;
    correction_pawn_weight = 23 in 0..=96;
    correction_piece_weight = 31 in 0..=96;
    correction_move_weight = 27 in 0..=96;
    correction_earlier_move_weight = 20 in 0..=96;
    correction_rate = 48 in 8..=96;

    improving_lead = 50 in 0..=200;

    hindsight_deeper_reduction = 3 in 1..=6;
    hindsight_shallower_reduction = 2 in 1..=6;
    hindsight_shallower_margin = 124 in 0..=400;

    razor_base = 363 in 100..=700;
    razor_slope = 252 in 100..=500;

    reverse_futility_depth = 10 in 4..=16;
    reverse_futility_slope = 83 in 30..=160;
    reverse_futility_curve = 10 in 0..=20;
    reverse_futility_improving = 48 in 0..=160;
    reverse_futility_doubt_percent = 73 in 0..=200;

    null_move_depth = 3 in 1..=5;
    null_move_base = 98 in 0..=400;
    null_move_slope = 20 in 0..=50;
    null_move_reduction = 4839 in 2500..=7000;
    null_move_depth_reduction = 330 in 150..=500;
    null_move_lead_reduction = 4 in 0..=12;
    null_move_lead_cap = 700 in 200..=1500;
    null_move_verification_depth = 14 in 8..=24;

    unguided_depth = 4 in 2..=8;
    contented_depth = 3 in 2..=8;

    probcut_depth = 5 in 3..=8;
    probcut_reduction = 4 in 3..=6;
    probcut_margin = 195 in 100..=450;
    probcut_improving = 60 in 0..=100;
    probcut_stored_margin = 420 in 200..=800;

    late_move_base = 349 in 100..=700;
    late_move_slope = 39 in 20..=120;
    late_move_improving_percent = 218 in 120..=300;
    futility_depth = 10 in 4..=16;
    futility_base = 85 in 0..=300;
    futility_slope = 104 in 40..=220;
    futility_history_divisor = 100 in 32..=512;
    capture_futility_depth = 6 in 0..=12;
    capture_futility_slope = 165 in 50..=300;
    history_pruning_depth = 4 in 0..=8;
    history_pruning_slope = 3068 in 1000..=8000;
    quiet_exchange_slope = 26 in 5..=60;
    quiet_exchange_history_divisor = 220 in 64..=1024;
    noisy_exchange_slope = 111 in 40..=180;
    noisy_exchange_history_divisor = 76 in 16..=256;
    good_capture_history_divisor = 57 in 16..=256;
    victim_order_weight = 17 in 4..=40;
    escape_order_bonus = 11886 in 0..=24000;
    check_order_bonus = 9611 in 0..=24000;

    policy_depth = 2 in 1..=8;
    hunch_order_weight = 13 in 0..=36;
    hunch_pruning_base = 481 in 0..=2000;
    hunch_pruning_slope = 144 in 50..=600;
    hunch_pruning_history_divisor = 53 in 16..=256;

    singular_depth = 6 in 4..=10;
    singular_depth_slack = 3 in 2..=5;
    singular_margin_percent = 121 in 40..=300;
    singular_former_pv_percent = 100 in 0..=200;
    shallow_singular_margin = 52 in 0..=150;
    double_extension_margin = 26 in 0..=60;
    double_extension_pv_margin = 220 in 50..=500;
    triple_extension_margin = 111 in 30..=250;
    negative_extension = 2 in 0..=3;
    check_extension_depth = 1 in 0..=8;

    reduction_quiet_base = 913 in 0..=2000;
    reduction_noisy_base = 118 in -1000..=1500;
    reduction_quiet_slope = 373 in 200..=700;
    reduction_noisy_slope = 324 in 150..=600;
    reduction_quiet_history_divisor = 14 in 3..=32;
    reduction_noisy_history_divisor = 7 in 3..=32;
    reduction_hunch_base = 128 in 0..=800;
    reduction_hunch_slope = 100 in 0..=400;
    reduction_non_pv = 865 in 0..=2000;
    reduction_former_pv = 1090 in 0..=2500;
    reduction_cut_node = 1716 in 0..=3000;
    reduction_not_improving = 793 in 0..=2000;
    reduction_noisy_hash_move = 689 in 0..=2000;
    reduction_check = 638 in 0..=2000;
    reduction_killer = 615 in 0..=2000;
    reduction_refuted_siblings = 844 in 0..=2000;
    reduction_unguided = 285 in -800..=1800;
    reduction_known = 288 in -800..=1500;
    reduction_shortfall = 4 in -4..=10;
    shortfall_cap = 120 in 30..=400;
    reduction_doubt = 9 in 0..=24;
    refuted_siblings = 3 in 1..=6;
    research_deeper_margin = 34 in 10..=150;
    research_shallower_margin = 11 in 0..=40;

    history_squares_weight = 51 in 0..=128;
    history_reply_weight = 56 in 0..=128;
    history_follow_up_weight = 46 in 0..=128;
    history_plan_weight = 13 in 0..=128;
    history_pawns_weight = 26 in 0..=128;
    history_surprise_margin = 73 in 10..=250;
    history_bonus_slope = 322 in 60..=500;
    history_bonus_offset = 88 in -200..=250;
    history_bonus_cap = 2912 in 800..=4000;
    history_malus_slope = 398 in 60..=600;
    history_malus_offset = 30 in -200..=250;
    history_malus_cap = 1504 in 600..=4000;
    history_malus_fade_percent = 6 in 0..=20;
    history_refutation_percent = 108 in 0..=200;
    history_ageing_percent = 25 in 0..=60;
    history_swing_weight = 7 in 0..=20;
    history_swing_cap = 699 in 100..=2000;

    quiescence_futility_margin = 173 in 50..=400;
    quiescence_exchange_floor = -47 in -150..=0;
    quiescence_history_divisor = 116 in 32..=512;
    quiescence_move_limit = 2 in 1..=6;

    time_horizon_moves = 23 in 10..=50;
    time_increment_percent = 69 in 30..=100;
    time_hard_percent = 390 in 200..=800;
    time_most_of_clock_percent = 55 in 30..=80;
    time_effort_base = 222 in 160..=320;
    time_effort_slope = 197 in 80..=260;
    time_unstable_percent = 135 in 100..=200;
    time_stability_step = 7 in 0..=10;
    time_stability_cap = 7 in 2..=9;
    time_material_base = 124 in 100..=160;
    time_material_slope = 39 in 0..=80;
    time_drop_permille = 10 in 0..=30;
    time_drop_floor = 88 in 60..=100;
    time_drop_ceiling = 152 in 100..=220;
}
