use croupier_cards::{EquityError, Holding, Method, Options, hand_equity};

use crate::{by, calculate, cards, ranges};

fn samples(max_samples: u64, seed: u64) -> Options {
    Options {
        method: Method::MonteCarlo,
        target_error: 0.0,
        max_samples,
        seed,
    }
}

#[test]
fn samples_converge_on_the_exact_answer() {
    let spots: [(&[&str], _, _); 4] = [
        (&["AhKh", "random"], "Jh9h2c", "Qh"),
        (&["AA:0.1,72o", "KK,AKs:0.25,76s"], "", ""),
        // The ranges fight over the aces, which a careless sampler gives to whoever is first.
        (&["AA,32s", "AA,KK", "AK,QQ"], "Ad7c7h", ""),
        (&["random", "TT+", "9c8c"], "Tc7c2d5s", ""),
    ];
    for (players, board, dead) in spots {
        let exact = calculate(players, board, dead, by(Method::Exact));
        let sampled = calculate(players, board, dead, samples(400_000, 1));
        for (truth, estimate) in exact.players.iter().zip(&sampled.players) {
            let miss = (estimate.equity - truth.equity).abs();
            assert!(
                miss < 4.0 * estimate.standard_error,
                "{players:?}: {estimate:?}, {truth:?}"
            );
        }
    }
}

#[test]
fn the_truth_is_within_two_standard_errors_about_95_times_in_100() {
    let players = ["AhKd", "AQ+,99"];
    let truth = calculate(&players, "Ts7c2d", "", by(Method::Exact)).players[0].equity;
    let covered = (0..1000).filter(|&seed| {
        let estimate = calculate(&players, "Ts7c2d", "", samples(1000, seed)).players[0];
        (estimate.equity - truth).abs() <= 2.0 * estimate.standard_error
    });
    let covered = covered.count();
    assert!((930..=975).contains(&covered), "{covered}");
}

#[test]
fn sampling_stops_soon_after_the_target_error() {
    let options = Options {
        target_error: 0.0005,
        ..Options::default()
    };
    let equity = calculate(&["random"; 9], "", "", options);
    let worst = equity
        .players
        .iter()
        .map(|p| p.standard_error)
        .fold(0.0, f64::max);
    assert!((0.0004..=0.0005).contains(&worst), "{worst}");
    assert!(
        equity
            .players
            .iter()
            .all(|p| (p.equity - 1.0 / 9.0).abs() < 0.002)
    );
}

#[test]
fn a_seed_fixes_the_samples() {
    let run = |seed| calculate(&["AK", "22+"], "", "", samples(5000, seed));
    assert_eq!(run(1), run(1));
    assert_ne!(run(1), run(2));
}

#[test]
fn a_quick_estimate_takes_the_samples_asked_for() {
    let (hand, board) = (Holding::from_set(cards("AhKh")).unwrap(), cards("Jh9h2c"));
    let estimate = |samples| hand_equity(hand, &ranges(&["QsQd"]), board, samples, 1);
    let found = estimate(10_000).unwrap();
    assert!((found.equity - 530.0 / 990.0).abs() < 0.02);
    assert!((found.wins as f64 / found.win_probability - 10_000.0).abs() < 1e-6);
    assert_eq!(estimate(0), Err(EquityError::SampleCount(0)));
}
