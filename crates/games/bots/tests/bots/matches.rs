//! Who beats whom, in short matches. `tests/run bench bots` plays long ones.

use croupier_bots::Strategy;
use croupier_bots::arena::{Arena, BIG_BLIND, Score, Seat};
use croupier_holdem::hand::Structure;

pub fn arena(names: &[&str], seats: usize, hands: u64) -> Arena {
    let seat = |(score, name): (usize, &&str)| Seat {
        player: name.parse::<Strategy>().expect("a bot").into(),
        colludes: false,
        score,
    };
    Arena {
        seats: names
            .iter()
            .enumerate()
            .cycle()
            .take(seats)
            .map(seat)
            .collect(),
        structure: Structure::NoLimit { min_bet: BIG_BLIND },
        stack: BIG_BLIND * 100,
        deals: hands / seats as u64,
        seed: 1,
    }
}

fn first_score(arena: &Arena) -> Score {
    let mut total = Score::default();
    for session in 0..arena.sessions() {
        total.merge(&arena.play(session, |_, _| {}).expect("a legal match")[0]);
    }
    total
}

fn assert_wins(names: [&str; 2], seats: usize, hands: u64) {
    let score = first_score(&arena(&names, seats, hands));
    let (rate, half) = (score.bb_per_100(), score.ci95().expect("an interval"));
    assert!(
        rate > half,
        "{names:?} at {seats} seats: {rate:.0} ± {half:.0}"
    );
}

#[test]
fn the_master_beats_every_baseline() {
    for baseline in Strategy::all().filter(|strategy| strategy.is_baseline()) {
        assert_wins(["master", &baseline.to_string()], 2, 1_000);
        assert_wins(["master", &baseline.to_string()], 6, 1_800);
    }
}

#[test]
fn the_expert_beats_every_baseline() {
    for baseline in [
        "random",
        "caller",
        "raiser",
        "shover",
        "min-raiser",
        "stabber",
    ] {
        assert_wins(["expert", baseline], 2, 2_000);
        assert_wins(["expert", baseline], 6, 2_400);
    }
}

#[test]
fn each_level_beats_the_one_below() {
    assert_wins(["master", "expert"], 2, 8_000);
    assert_wins(["expert", "regular"], 2, 20_000);
    assert_wins(["regular", "beginner"], 2, 20_000);
}

#[test]
fn six_experts_play_about_as_many_hands_as_pluribus() {
    let score = first_score(&arena(&["expert"], 6, 12_000));
    assert!((score.vpip() - 0.26).abs() < 0.04, "{}", score.vpip());
    assert!((score.pfr() - 0.18).abs() < 0.04, "{}", score.pfr());
}

#[test]
fn in_duplicate_equals_break_exactly_even() {
    let score = first_score(&arena(&["expert", "expert"], 2, 400));
    assert_eq!((score.bb_per_100(), score.ci95()), (0.0, Some(0.0)));
}

#[test]
fn the_interval_covers_the_long_run_about_95_times_in_100() {
    let covers = |seed| {
        let score = first_score(&Arena {
            seed,
            ..arena(&["random", "caller"], 2, 200)
        });
        (score.bb_per_100(), score.ci95().unwrap())
    };
    let runs: Vec<_> = (0..300).map(covers).collect();
    let truth = runs.iter().map(|run| run.0).sum::<f64>() / runs.len() as f64;
    let covered = runs
        .iter()
        .filter(|(rate, half)| (rate - truth).abs() < *half)
        .count();
    assert!((270..=297).contains(&covered), "{covered} of 300");
}

fn assert_tempers_matter(name: &str) {
    let play = |looseness, aggression| {
        let mut arena = arena(&[name, name], 6, 3_000);
        for seat in arena.seats.iter_mut().step_by(2) {
            seat.player.temper = croupier_holdem::table::Temper {
                looseness,
                aggression,
            };
        }
        first_score(&arena)
    };
    let (plain, tight, loose, timid) =
        (play(100, 100), play(70, 100), play(145, 100), play(100, 50));
    assert!(tight.vpip() + 0.04 < plain.vpip() && plain.vpip() + 0.04 < loose.vpip());
    assert!(timid.pfr() + 0.04 < plain.pfr());
}

#[test]
fn a_temper_moves_the_hands_played_and_raised() {
    assert_tempers_matter("regular");
    assert_tempers_matter("master");
}
