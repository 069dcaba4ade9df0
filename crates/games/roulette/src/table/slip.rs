//! One player's bets while the window is open.

use std::collections::BTreeMap;

use croupier_game::{Chips, PlayerId};
use croupier_table::SeatNumber;
use serde::{Deserialize, Serialize};

use super::{Bettor, MAX_BETS, Settings, Violation};
use crate::Bet;

/// Each addition is kept apart, to be undone. The bets are within the limits after every one.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Slip {
    player: PlayerId,
    additions: Vec<Vec<(Bet, Chips)>>,
    pub is_finished: bool,
}

impl Slip {
    pub fn new(player: PlayerId) -> Self {
        Self {
            player,
            additions: Vec::new(),
            is_finished: false,
        }
    }

    pub fn total(&self) -> Chips {
        self.placed().map(|(_, chips)| chips).sum()
    }

    pub fn bettor(&self, seat: SeatNumber) -> Bettor {
        Bettor {
            seat,
            player: self.player,
            bets: self.by_spot().into_iter().collect(),
            is_finished: self.is_finished,
        }
    }

    /// Adds all of these, or none.
    pub fn add(&mut self, named: &[(String, Chips)], settings: &Settings) -> Result<(), Violation> {
        if named.is_empty() {
            return Err(Violation::NoBets);
        } else if self.placed().count() + named.len() > MAX_BETS {
            return Err(Violation::TooManyBets);
        }
        let check = |spot, least, chips| {
            let (min, max) = (settings.terms.min_bet, settings.max_bet(spot));
            let is_within = (least..=max).contains(&chips);
            (is_within.then_some(())).ok_or(Violation::OutOfRange { spot, min, max })
        };
        let (mut addition, mut totals) = (Vec::new(), self.by_spot());
        for (index, (name, chips)) in named.iter().enumerate() {
            let spot = (settings.wheel.bet_named(name)).ok_or(Violation::NoSuchSpot(index))?;
            check(spot, Chips(1), *chips)?;
            *totals.entry(spot).or_default() += *chips;
            addition.push((spot, *chips));
        }
        for (spot, total) in totals {
            check(spot, settings.terms.min_bet, total)?;
        }
        self.additions.push(addition);
        Ok(())
    }

    pub fn undo(&mut self) {
        self.additions.pop();
    }

    pub fn clear(&mut self) {
        self.additions.clear();
    }

    fn placed(&self) -> impl Iterator<Item = (Bet, Chips)> {
        self.additions.iter().flatten().copied()
    }

    fn by_spot(&self) -> BTreeMap<Bet, Chips> {
        let mut totals = BTreeMap::new();
        for (spot, chips) in self.placed() {
            *totals.entry(spot).or_default() += chips;
        }
        totals
    }
}
