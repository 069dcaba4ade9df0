//! `croupier blackjack` and `croupier roulette`.

use crate::command::run;

fn edge(arguments: &[&str]) -> f64 {
    let printed = run(&[arguments, &["--json"]].concat(), "").objects();
    printed[0]["house_edge"].as_f64().expect("a number")
}

#[test]
fn blackjack_odds_follow_the_flags() {
    let flags = [
        "blackjack",
        "odds",
        "--decks",
        "8",
        "--dealer",
        "H17",
        "--no-surrender",
    ];
    assert!((edge(&flags) - 0.00645).abs() < 0.00005);
    let usual = run(&["blackjack", "odds"], "").stdout;
    assert!(
        usual.contains("soft 18     S   Ds  Ds  Ds  Ds  S   S   H   H   H\n"),
        "{usual}"
    );
    assert!(usual.contains("edge is 0.33"), "{usual}");
    let refused = run(&["blackjack", "odds", "--decks", "9"], "");
    assert!(!refused.ok && refused.stderr.contains("1..=8"));
}

#[test]
fn roulette_odds_follow_the_wheel() {
    assert!((edge(&["roulette", "odds"]) - 1.0 / 37.0).abs() < 1e-12);
    assert!((edge(&["roulette", "odds", "--wheel", "double-zero"]) - 2.0 / 38.0).abs() < 1e-12);
    let partage = run(&["roulette", "odds", "--wheel", "la-partage"], "").stdout;
    assert!(
        partage
            .lines()
            .any(|line| line.starts_with("even money") && line.ends_with(" 1.35%"))
    );
}

#[test]
fn every_system_loses_the_same_share() {
    let arguments = [
        "roulette",
        "simulate",
        "--players",
        "200",
        "--max-bet",
        "160",
        "--seed",
        "1",
        "--json",
    ];
    let printed = run(&arguments, "").objects();
    let systems = printed[0]["systems"].as_array().expect("a list");
    assert_eq!(systems.len(), 5);
    for system in systems {
        assert!(
            (system["share_lost"].as_f64().expect("a number") - 1.0 / 37.0).abs() < 0.007,
            "{system}"
        );
    }
    assert!(systems[1]["staked"].as_i64() > Some(2 * 200 * 2000 * 10));
    let plotted = run(
        &["roulette", "simulate", "--players", "1", "--spins", "1"],
        "",
    );
    assert!(plotted.ok && plotted.stdout.contains("martingale"));
}
