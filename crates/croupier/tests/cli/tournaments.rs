//! `croupier icm` and `croupier arena tournament`.

use serde_json::Value;

use crate::command::{Run, run};

fn croupier(words: &str) -> Run {
    run(&words.split(' ').collect::<Vec<_>>(), "")
}

fn report(words: &str) -> Value {
    let done = croupier(&format!("{words} --json"));
    assert!(done.ok, "{}", done.stderr);
    done.objects().remove(0)
}

fn list(value: &Value) -> &[Value] {
    value.as_array().expect("a list")
}

#[test]
fn icm_gives_each_stack_its_equity_in_order() {
    let printed = report("icm --stacks 20,50,30 --prizes 70,30");
    let equities = list(&printed["equities"]);
    assert_eq!(equities.len(), 3);
    for (equity, expected) in equities.iter().zip([22.5714, 45.1786, 32.25]) {
        assert!((equity.as_f64().expect("a number") - expected).abs() < 0.0001);
    }
    let spaced = ["icm", "--stacks", "50, 30 ,20", "--prizes", "70.0, 30"];
    let table = run(&spaced, "").stdout;
    assert!(table.contains("50.00%           45.18"), "{table}");
}

#[test]
fn icm_takes_a_large_field_and_says_when_prizes_are_left_out() {
    let stacks = vec!["7"; 100].join(",");
    let printed = report(&format!("icm --stacks {stacks} --prizes 50,30,20"));
    assert_eq!(printed["exact"], false);
    assert!((printed["equities"][99].as_f64().expect("a number") - 1.0).abs() < 1e-6);
    let extra = croupier("icm --stacks 1,1 --prizes 50,30,20");
    assert!(extra.ok && extra.stderr.contains("already paid"));
}

#[test]
fn a_tournament_places_everyone_and_pays_its_pool() {
    let printed = report("arena tournament --entrants 47 --level-minutes 2 --seed 1");
    let standings = list(&printed["standings"]);
    let column = |name: &str| -> Vec<_> {
        let cell = |row: &Value| row[name].as_i64().expect("a number");
        standings.iter().map(cell).collect()
    };
    let places = column("place");
    assert_eq!(places.len(), 47);
    for &place in &places {
        let better = places.iter().filter(|&&other| other < place).count();
        assert_eq!(place, better as i64 + 1);
    }
    assert!(places.is_sorted());
    assert_eq!(printed["prize_pool"], 47_000);
    assert_eq!(column("prize").iter().sum::<i64>(), 47_000);
    assert!(printed["hands"].as_u64() > Some(47));
}

#[test]
fn a_seed_fixes_a_tournament() {
    let words = "arena tournament --entrants 10 --seats 6 --players Regular:tight,shover --seed";
    let [first, again, other] = [1, 1, 2].map(|seed| report(&format!("{words} {seed}")));
    assert_eq!(first, again);
    assert_ne!(first["standings"], other["standings"]);
    let table = croupier(&format!("{words} 1")).stdout;
    assert!(table.contains("Prize pool: 10,000"), "{table}");
    assert!(table.contains("\nregular:tight"), "{table}");
}

#[test]
fn masters_play_a_tournament() {
    let table = croupier("arena tournament --entrants 6 --players master,shover --seed 1").stdout;
    assert!(table.contains("\nmaster"), "{table}");
}

#[test]
fn mistakes_are_named() {
    for (words, cause) in [
        ("icm --stacks 5,3", "--prizes"),
        ("icm --stacks 5,lots --prizes 1", "'lots'"),
        ("icm --stacks -5,3 --prizes 1", "stack 1 is -5"),
        ("icm --stacks 5,3 --prizes 1,NaN", "prize 2 is NaN"),
        ("icm --stacks 0,0 --prizes 1", "every stack is 0"),
        ("arena tournament --entrants 1", "2..=1000000"),
        ("arena tournament --entrants 9 --players ace", "no bot"),
        (
            "arena tournament --entrants 9 --players expert:team",
            "cash tables",
        ),
        (
            "arena tournament --entrants 2 --players caller,raiser,random",
            "3 bots for 2 entrants",
        ),
    ] {
        let done = croupier(words);
        assert!(!done.ok && done.stderr.contains(cause), "{}", done.stderr);
    }
}
