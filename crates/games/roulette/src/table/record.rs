//! A finished round.

use croupier_fair::RoundSeed;
use croupier_game::{Chips, PlayerId, Timestamp};
use croupier_table::{PlayerResult, RoundId, RoundRecord};
use serde::{Deserialize, Serialize};

use super::{Bettor, Settings, View};
use crate::Pocket;

/// A finished round. Nothing in it is secret.
#[derive(Clone, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Record {
    pub id: RoundId,
    pub started_at: Timestamp,
    pub settings: Settings,
    pub seed: RoundSeed,
    pub result: Pocket,
    /// Whether a sandbox chose the result.
    pub is_scripted: bool,
    /// In order of their seats.
    pub bettors: Vec<Bettor>,
}

impl Record {
    /// What one of its bettors put up and won.
    pub fn result_of(&self, bettor: &Bettor) -> PlayerResult {
        let (wheel, bets) = (self.settings.wheel, || bettor.bets.iter());
        PlayerResult {
            player: bettor.player,
            net: (bets().map(|&(bet, chips)| wheel.net(bet, chips, self.result))).sum(),
            staked: bets().map(|(_, chips)| *chips).sum::<Chips>(),
        }
    }

    /// What the house's edge costs those bets, on average.
    pub fn odds_cost(&self, bettor: &Bettor) -> f64 {
        let cost = |&(bet, chips)| -self.settings.wheel.expected_net(bet, chips);
        bettor.bets.iter().map(cost).sum()
    }

    /// What everyone sees of it.
    pub fn view(&self) -> View {
        View {
            id: self.id,
            commitment: self.seed.commitment(),
            closes_at: None,
            bettors: self.bettors.clone(),
            result: Some((self.result, self.settings.wheel)),
            proof: (!self.is_scripted).then(|| self.seed.clone()),
            is_scripted: self.is_scripted,
            earlier_results: Vec::new(),
        }
    }
}

impl RoundRecord for Record {
    fn id(&self) -> RoundId {
        self.id
    }

    fn started_at(&self) -> Timestamp {
        self.started_at
    }

    fn players(&self) -> Vec<PlayerId> {
        self.bettors.iter().map(|bettor| bettor.player).collect()
    }
}
