//! Exact odds against enumeration, and against seeded spins.

use std::collections::HashMap;

use croupier_fair::ServerSeed;
use croupier_reels::{BUILT_IN, CLASSIC, Machine, Outcome};

/// What each line of the classic machine pays, and for how many of the 1,000 outcomes.
const CLASSIC_TABLE: [(&str, i64, i64); 12] = [
    ("three_sevens", 7777, 1),
    ("three_hats", 5000, 1),
    ("three_pistols", 2500, 1),
    ("three_of_one_fruit", 1000, 6),
    ("two_sevens", 777, 24),
    ("two_hats", 500, 24),
    ("two_pistols", 250, 24),
    ("two_of_one_fruit", 100, 144),
    ("one_cactus", -5, 243),
    ("two_cacti", -2500, 27),
    ("three_cacti", -5000, 1),
    ("", 0, 504),
];

fn line_id<'a>(outcome: &Outcome<'a>) -> &'a str {
    outcome.line().map_or("", |line| &line.id)
}

/// Every row of symbols that the reels can show, with the number of ways in which they can.
fn enumerate(machine: &Machine) -> Vec<(Outcome<'_>, i64)> {
    let rows = machine
        .reels()
        .iter()
        .fold(vec![(Vec::new(), 1)], |rows, reel| {
            let extend = |(row, ways): &(Vec<u8>, i64), (symbol, &weight): (u8, &u32)| {
                ([row, &[symbol][..]].concat(), ways * i64::from(weight))
            };
            rows.iter()
                .flat_map(|row| (0..).zip(&reel.weights).map(move |next| extend(row, next)))
                .collect()
        });
    rows.iter()
        .filter(|(_, ways)| *ways > 0)
        .map(|(row, ways)| (machine.showing(row).unwrap(), *ways))
        .collect()
}

/// Pearson's statistic for these observed and expected counts.
fn chi_squared(counts: impl Iterator<Item = (u64, f64)>) -> f64 {
    counts
        .map(|(seen, expected)| (seen as f64 - expected).powi(2) / expected)
        .sum()
}

#[test]
fn the_classic_machine_has_the_published_table() {
    let machine = Machine::parse(CLASSIC).unwrap();
    let outcomes = enumerate(&machine);
    assert_eq!(outcomes.len(), 1000);
    for (id, pays, ways) in CLASSIC_TABLE {
        let nets: Vec<_> = outcomes
            .iter()
            .filter(|(outcome, _)| line_id(outcome) == id)
            .map(|(outcome, _)| outcome.net())
            .collect();
        assert_eq!(nets, vec![pays - 5; ways as usize], "{id}");
    }
    let odds = machine.odds();
    assert_eq!(
        [
            odds.expected_win(),
            odds.expected_loss(),
            odds.expected_net()
        ],
        [72.325, 78.715, -6.39]
    );
    assert_eq!((odds.max_loss, odds.win_probability()), (5005, 0.225));
    assert!(
        machine
            .reels()
            .iter()
            .map(|reel| reel.stop_after.as_millis())
            .eq([1200, 2300, 3400])
    );
}

#[test]
fn a_pair_is_any_two_reels_and_a_cactus_overrides_it() {
    let machine = Machine::parse(CLASSIC).unwrap();
    let judge = |row: [u8; 3]| {
        let outcome = machine.showing(&row).unwrap();
        (
            line_id(&outcome),
            outcome.staked(),
            outcome
                .symbols()
                .map(|(_, matched)| matched)
                .collect::<Vec<_>>(),
        )
    };
    assert_eq!(judge([0, 4, 0]), ("two_sevens", 5, vec![true, false, true]));
    assert_eq!(
        judge([4, 5, 5]),
        ("two_of_one_fruit", 5, vec![false, true, true])
    );
    assert_eq!(
        judge([0, 0, 3]),
        ("one_cactus", 10, vec![false, false, true])
    );
    assert_eq!(judge([4, 5, 6]), ("", 5, vec![false; 3]));
    assert!(machine.showing(&[0, 0]).is_none() && machine.showing(&[0, 0, 10]).is_none());
}

#[test]
fn computed_odds_match_enumeration() {
    let lopsided = "[[reels]]\nstop_after_ms = 1\nweights = { cactus = 7, hat = 2 }\n[[reels]]\nstop_after_ms = 2\n";
    let five_reels = format!("{CLASSIC}{lopsided}");
    for file in [BUILT_IN[0].1, CLASSIC, &five_reels] {
        let machine = Machine::parse(file).unwrap();
        let (odds, outcomes) = (machine.odds(), enumerate(&machine));
        let sum = |of: &dyn Fn(&Outcome) -> i64| {
            outcomes
                .iter()
                .map(|(outcome, ways)| of(outcome) * ways)
                .sum::<i64>()
        };
        let mean = |of: &dyn Fn(&Outcome) -> i64| sum(of) as f64 / sum(&|_| 1) as f64;
        assert_eq!(odds.outcomes, sum(&|_| 1));
        for (line, &ways) in machine.lines().iter().zip(&odds.ways) {
            assert_eq!(ways, sum(&|outcome| (line_id(outcome) == line.id).into()));
        }
        assert_eq!(
            (odds.expected_net(), odds.expected_loss()),
            (mean(&|o| o.net()), mean(&|o| o.staked()))
        );
        assert_eq!(
            Some(-odds.max_loss),
            outcomes.iter().map(|(outcome, _)| outcome.net()).min()
        );
    }
}

#[test]
fn the_conventional_machine_returns_about_95_percent() {
    let machine = Machine::parse(BUILT_IN[0].1).unwrap();
    assert_eq!(machine.odds().return_to_player(), 156_145.0 / 163_840.0);
    assert_eq!(machine.odds().max_loss, machine.price());
}

/// The bounds are the points of the chi-squared distribution that chance passes once in 1,000 runs.
#[test]
fn ten_million_seeded_spins_fit_the_table() {
    let (machine, seed) = (Machine::parse(CLASSIC).unwrap(), ServerSeed::new([1; 32]));
    let mut counts = [[[0; 10]; 10]; 10];
    for counter in 0..10_000_000 {
        let outcome = machine.spin(&seed, b"seed", counter);
        let row = outcome.indices();
        counts[row[0] as usize][row[1] as usize][row[2] as usize] += 1;
    }
    let counts = counts.as_flattened().as_flattened();
    let by_row = chi_squared(counts.iter().map(|&seen| (seen, 10_000.0)));
    assert!(
        (866.5..1142.9).contains(&by_row),
        "{by_row} with 999 degrees of freedom"
    );

    let mut lines = HashMap::<_, u64>::new();
    for ((outcome, _), seen) in enumerate(&machine).iter().zip(counts) {
        *lines.entry(line_id(outcome)).or_default() += seen;
    }
    let by_line = chi_squared(
        CLASSIC_TABLE
            .iter()
            .map(|(id, _, ways)| (lines[id], *ways as f64 * 10_000.0)),
    );
    assert!(by_line < 31.3, "{by_line} with 11 degrees of freedom");
}

#[test]
fn seeded_spins_follow_a_reels_weights() {
    let machine = Machine::parse(BUILT_IN[0].1).unwrap();
    let (seed, mut counts) = (ServerSeed::new([2; 32]), [0; 7]);
    for counter in 0..320_000 {
        counts[usize::from(machine.spin(&seed, b"", counter).indices()[2])] += 1;
    }
    let expected = [1, 2, 3, 5, 6, 3, 12].map(|weight| f64::from(weight) * 10_000.0);
    let statistic = chi_squared(counts.into_iter().zip(expected));
    assert!(statistic < 22.5, "{statistic} with 6 degrees of freedom");
}
