//! Seeded mutations of good input, for each parser that we wrote. None may panic.
//!
//! `CROUPIER_FUZZ_ROUNDS` sets how long to go on.

use std::panic::{RefUnwindSafe, catch_unwind};

use croupier_cards::{Range, parse_cards};
use croupier_rooms::Version;
use croupier_server::paging;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha20Rng;

const FRAGMENTS: &[&str] = &[
    "",
    " ",
    "+",
    "-",
    ":",
    ",",
    ".",
    "#",
    "?",
    "0",
    "10",
    "A",
    "s",
    "o",
    "p0",
    "p9",
    "é",
    "♠",
    "ß",
    "\0",
    "\u{feff}",
    "inf",
    "nan",
    "1e308",
    "0.000000001",
    "9223372036854775807",
    "ffffffffffffffffff",
];

fn mutate(text: &str, rng: &mut ChaCha20Rng) -> String {
    let mut chars: Vec<char> = text.chars().collect();
    for _ in 0..rng.random_range(1..4) {
        let mut span = || {
            let start = rng.random_range(0..=chars.len());
            start..chars.len().min(start + rng.random_range(0..4))
        };
        let (target, copied) = (span(), span());
        let copied = chars[copied].to_vec();
        let fragment = FRAGMENTS.choose(rng).filter(|_| rng.random());
        chars.splice(
            target,
            fragment.map_or(copied, |fragment| fragment.chars().collect()),
        );
    }
    chars.into_iter().collect()
}

/// `accepts` must take each sample, and then both take and refuse some mutations.
fn fuzz(samples: &[&str], accepts: impl Fn(&str) -> bool + RefUnwindSafe) {
    assert!(samples.iter().all(|sample| accepts(sample)));
    let rounds =
        std::env::var("CROUPIER_FUZZ_ROUNDS").map_or(5_000, |n| n.parse().expect("a number"));
    let (mut rng, mut accepted) = (ChaCha20Rng::seed_from_u64(0), 0);
    for sample in samples.iter().cycle().take(rounds) {
        let text = mutate(sample, &mut rng);
        let verdict = catch_unwind(|| accepts(&text));
        accepted += usize::from(verdict.unwrap_or_else(|_| panic!("the input was {text:?}")));
    }
    assert!((1..rounds).contains(&accepted));
}

#[test]
fn cards() {
    fuzz(&["AsKd", "10h, A♠ 2c"], |text| parse_cards(text).is_ok());
}

#[test]
fn ranges() {
    let samples = ["QQ+,AKs", "A5s-A2s, 22-99, KTo+", "AhKh,JJ:0.5", "random"];
    fuzz(&samples, |text| text.parse::<Range>().is_ok());
}

#[test]
fn hand_histories() {
    let samples = [
        "d dh p1 AsAd|d dh p2 ????|p2 cbr 6.5|p1 cbr 20|p2 f",
        "d dh p1 AsAd|d dh p2 KhKc|p2 cbr 100|p1 cc|p2 sm -|p1 sm AsAd # aces|d db 2c7d9h|d db Ts|d db 3c",
    ];
    fuzz(&samples, |actions| {
        let text = format!(
            "variant = 'NT'\nantes = [0, 0]\nblinds_or_straddles = [1, 2]\nmin_bet = 2\n\
             starting_stacks = [100, 300]\nactions = ['{}']",
            actions.replace('|', "', '")
        );
        croupier_phh::sections(&text)
            .all(|section| section.read().and_then(|hand| hand.replay()).is_ok())
    });
}

#[test]
fn cursors() {
    fuzz(&["1f.ce28466773247302"], |text| {
        let read = text.parse::<Version>();
        read.inspect(|version| assert_eq!(version.to_string().parse(), read))
            .is_ok()
    });
}

#[test]
fn page_tokens() {
    let token = paging::token("hands", &(17, "abc"));
    fuzz(&[&token], |text| {
        paging::position::<(i64, String)>("hands", text).is_ok()
    });
}
