//! A round from the deal on, kept as the little that it follows from.

use croupier_cards::Card;
use croupier_fair::RoundSeed;
use croupier_game::{Chips, PlayerId, Timestamp};
use croupier_table::{RoundId, RoundRecord, SeatNumber};
use serde::{Deserialize, Serialize};

use super::{Bet, Choice, Decision, Settings, Turn, View};
use crate::{Action, Next, Odds, Refusal, Round, Shoe};

/// A round that has been dealt. The cards follow from the seed, and the hands from the decisions.
/// Until the round is over it is secret.
#[derive(Clone, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Record {
    pub id: RoundId,
    pub started_at: Timestamp,
    pub settings: Settings,
    pub seed: RoundSeed,
    /// Cards that a sandbox has put on top of the shoe.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub script: Vec<Card>,
    /// In order of their seats.
    pub bets: Vec<Bet>,
    pub decisions: Vec<Decision>,
}

/// What the choices at one turn are worth.
#[derive(Clone, Debug, PartialEq)]
pub struct Advice {
    /// The turn's id.
    pub turn: u32,
    /// The chips that each legal choice wins on average, best first.
    pub values: Vec<(Choice, f64)>,
}

/// One player's decisions in a round, beside the best ones.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Review {
    /// For each of their turns.
    pub advice: Vec<Advice>,
    /// How many more chips the best decisions win on average.
    pub mistakes_cost: f64,
}

impl Advice {
    /// For the decision that `round` waits for. `odds` must be of its rules.
    pub fn new(round: &Round, turn: u32, odds: &Odds) -> Option<Self> {
        let mut values: Vec<_> = match round.next() {
            Next::Over => return None,
            Next::Insurance { cost, .. } => {
                let worth = odds.insurance(round.face_up()) * cost.0 as f64;
                vec![(Choice::Insure(false), 0.0), (Choice::Insure(true), worth)]
            }
            Next::Action { player, hand, .. } => {
                let bet = round.players()[player].hands[hand].bet.0;
                let in_chips = |(action, value): (Action, f64)| {
                    // Half of an odd bet comes back rounded down.
                    let rounding = i64::from(action == Action::Surrender) * (bet % 2);
                    (
                        Choice::Play(action),
                        value * bet as f64 - rounding as f64 / 2.0,
                    )
                };
                let values = odds.values(&round.situation()?);
                values.into_iter().map(in_chips).collect()
            }
        };
        values.sort_by(|a, b| b.1.total_cmp(&a.1));
        Some(Self { turn, values })
    }

    fn cost_of(&self, choice: Choice) -> Option<f64> {
        let (_, chosen) = self.values.iter().find(|(each, _)| *each == choice)?;
        Some(self.values.first()?.1 - chosen)
    }
}

impl Record {
    /// Deals, and makes each decision in turn, after showing the round and the turn's id to `before`.
    pub fn replay(&self, mut before: impl FnMut(&Round, u32, Decision)) -> Result<Round, Refusal> {
        self.seed.draw(|below| {
            let (mut script, mut shoe) =
                (self.script.iter(), Shoe::new(&self.settings.rules, below));
            let draw = &mut || script.next().copied().unwrap_or_else(|| shoe.draw());
            let bets: Vec<_> = self.bets.iter().map(|it| (it.amount, it.behind)).collect();
            let mut round = Round::deal(self.settings.rules, &bets, draw);
            for (turn, decision) in (1..).zip(&self.decisions) {
                before(&round, turn, *decision);
                let position = self.bets.iter().position(|bet| bet.seat == decision.seat);
                let position = position.ok_or(Refusal::OutOfTurn)?;
                match decision.choice {
                    Choice::Play(action) => round.act(position, action, draw)?,
                    Choice::Insure(is_taken) => round.insure(position, is_taken, draw)?,
                }
            }
            Ok(round)
        })
    }

    /// The round after every decision. Only a record that no table wrote can fail.
    pub fn round(&self) -> Result<Round, Refusal> {
        self.replay(|_, _, _| {})
    }

    /// What everyone sees of it, while it waits for `turn`, or once it is over.
    pub fn view(&self, turn: Option<Turn>) -> View {
        let cards = self.round().ok();
        let is_over = cards.as_ref().is_some_and(|it| it.next() == Next::Over);
        View {
            id: self.id,
            commitment: self.seed.commitment(),
            closes_at: None,
            bets: self.bets.clone(),
            cards,
            turn,
            decisions: self.decisions.clone(),
            proof: (is_over && self.script.is_empty()).then(|| self.seed.clone()),
            is_scripted: !self.script.is_empty(),
        }
    }

    /// What the house's edge costs a first bet, on average.
    pub fn odds_cost(&self, bet: Chips) -> f64 {
        bet.0 as f64 * f64::from(self.settings.edge_millionths) / 1e6
    }

    /// Weighs each of a seat's decisions. `odds` must be of the round's rules.
    pub fn review(&self, seat: SeatNumber, odds: &Odds) -> Review {
        let mut review = Review::default();
        let _as_far_as_it_goes = self.replay(|round, turn, decision| {
            if decision.seat == seat
                && let Some(advice) = Advice::new(round, turn, odds)
            {
                review.mistakes_cost += advice.cost_of(decision.choice).unwrap_or_default();
                review.advice.push(advice);
            }
        });
        review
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
        self.bets.iter().map(|bet| bet.player).collect()
    }
}
