//! The rulebook as hand histories: our own cases, and recorded hands kept outside the repository.

use std::io::Write;
use std::path::PathBuf;
use std::{env, fs, io};

use croupier_phh::{Error, sections};
use toml::Table;

use crate::{payout, read};

/// Checks every hand of a `.phhs` text against what it records, and counts them.
fn check_all(text: &str) -> usize {
    let hands: Table = text.parse().expect("valid TOML");
    for section in sections(text) {
        let name = section.name.as_deref().expect("a table name");
        let hand = &hands[name];
        let result = section.read().and_then(|record| record.replay());
        let reason = hand.get("_refused").and_then(|reason| reason.as_str());
        if reason.is_some() || hand.get("_last_action_is_illegal").is_some() {
            let Err(Error::Action {
                number, problem, ..
            }) = &result
            else {
                panic!("{name}: {result:?}");
            };
            assert_eq!(
                Some(*number),
                hand["actions"].as_array().map(Vec::len),
                "{name}: {problem}"
            );
            assert!(problem.contains(reason.unwrap_or("")), "{name}: {problem}");
        } else {
            let matches = result.as_ref().map(|outcome| outcome.matches_record);
            assert_eq!(
                matches,
                Ok(Some(true)),
                "{name}: {}",
                payout(section.read())
            );
        }
    }
    assert_eq!(sections(text).count(), hands.len());
    hands.len()
}

#[test]
fn every_rule_holds() {
    assert!(check_all(include_str!("../data/rules.phhs")) > 0);
}

/// A path in `../shared/hands`, or in the folder that `CROUPIER_TEST_HANDS` names.
fn outside(name: &str) -> Option<PathBuf> {
    let default = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../../shared/hands");
    let path =
        PathBuf::from(env::var_os("CROUPIER_TEST_HANDS").unwrap_or(default.into())).join(name);
    if !path.exists() {
        // Unlike `eprintln!`, this gets past the test runner's capture.
        writeln!(io::stderr(), "SKIPPED: {} is absent", path.display()).expect("stderr");
        return None;
    }
    Some(path)
}

#[test]
fn the_outside_rule_cases_hold() {
    let Some(path) = outside("rules.phhs") else {
        return;
    };
    assert_eq!(check_all(&fs::read_to_string(path).unwrap()), 33);
}

#[test]
fn pluribus_hands_pay_as_recorded() {
    let Some(path) = outside("pluribus.phhs") else {
        return;
    };
    let (mut hands, mut half_chips) = (0, 0);
    for section in sections(&fs::read_to_string(path).unwrap()) {
        let record = section.read().unwrap();
        let outcome = record.replay().unwrap();
        assert_eq!(outcome.matches_record, Some(true), "{:?}", section.name);
        hands += 1;
        half_chips += usize::from(record.recorded_stacks() != Some(&outcome.finishing_stacks));
    }
    assert_eq!((hands, half_chips), (8122, 7));
}

#[test]
fn televised_hands_pay_as_recorded() {
    let Some(folder) = outside("televised") else {
        return;
    };
    let mut hands = 0;
    for file in fs::read_dir(folder).unwrap() {
        let path = file.unwrap().path();
        let record = read(&fs::read_to_string(&path).unwrap()).unwrap();
        match record.replay().unwrap().matches_record {
            Some(matches) => assert!(matches, "{path:?}"),
            // The one hand without a record: Dwan doubles through Ivey.
            None => assert_eq!(payout(Ok(record)), "572100 1997500 1109500"),
        }
        hands += 1;
    }
    assert_eq!(hands, 19);
}
