//! Hand histories through the crate's public interface.

mod concealed;
mod exports;
mod pokerkit;
#[path = "../../../holdem/tests/holdem/random_hand.rs"]
mod random_hand;
mod reading;
mod rules;
mod streaming;
mod verifying;

use std::env;
use std::path::Path;
use std::process::Command;

use croupier_phh::{Error, Record, sections};

/// Reads a text that holds exactly one hand.
fn read(text: &str) -> Result<Record, Error> {
    let hands: Vec<_> = sections(text).collect();
    assert_eq!(hands.len(), 1, "{text}");
    hands[0].read()
}

/// The finishing stacks with spaces between, or the error.
fn payout(record: Result<Record, Error>) -> String {
    match record.and_then(|record| record.replay()) {
        Ok(outcome) => {
            let stacks = outcome.finishing_stacks.iter().map(ToString::to_string);
            stacks.collect::<Vec<_>>().join(" ")
        }
        Err(error) => error.to_string(),
    }
}

/// Runs a script, named from the root of this crate.
fn python(script: &str) -> Command {
    let mut command =
        Command::new(env::var_os("CROUPIER_TEST_PYTHON").expect("CROUPIER_TEST_PYTHON"));
    command.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join(script));
    command
}
