//! The checks for a game that shows a round whole at each change, and its seed at the end.

use std::collections::{BTreeMap, BTreeSet};

/// What one event says of a round.
pub struct Shown {
    pub round: String,
    pub commitment: Vec<u8>,
    /// Given by the event that ends it.
    pub seed: Option<Vec<u8>>,
}

/// Every round that was ever shown, in lost commits too.
#[derive(Default)]
pub struct Rounds {
    by_commitment: BTreeMap<Vec<u8>, String>,
    ended: BTreeSet<String>,
}

impl Rounds {
    /// Takes in an event, which came after the `earlier` ones. Gives what is wrong with it.
    pub fn show<'a>(
        &mut self,
        shown: &Shown,
        mut earlier: impl Iterator<Item = &'a Vec<u8>>,
    ) -> Result<(), &'static str> {
        let first = self.by_commitment.entry(shown.commitment.clone());
        if *first.or_insert_with(|| shown.round.clone()) != shown.round {
            return Err("two rounds had one seed");
        } else if self.ended.contains(&shown.round) {
            return Err("a round went on after its seed was shown");
        }
        let Some(seed) = &shown.seed else {
            return Ok(());
        };
        self.ended.insert(shown.round.clone());
        match earlier.any(|event| event.windows(seed.len()).any(|bytes| bytes == seed)) {
            true => Err("a seed was sent before its round ended"),
            false => Ok(()),
        }
    }

    pub fn ended(&self) -> impl Iterator<Item = &String> {
        self.ended.iter()
    }
}
