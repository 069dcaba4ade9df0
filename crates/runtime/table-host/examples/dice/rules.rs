//! Dice: bet on one face while the window is open. The right face pays 4 to 1.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::time::Duration;

use croupier_game::{Chips, PlayerId, Timestamp};
use croupier_table::{
    Context, Outcome, PlayerResult, RefusalOf, Reply, RoundId, RoundRecord, Rules, SeatNumber,
    Terms,
};
use rand::{CryptoRng, RngExt};
use serde::{Deserialize, Serialize};

const PAYS: i64 = 4;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub seat_count: u8,
    /// How long betting stays open.
    pub window: Duration,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Bet {
    pub face: u8,
    pub chips: Chips,
}

/// Nothing in a round is secret, so it is also its own event, view and record.
#[derive(Clone, Serialize, Deserialize)]
pub struct Round {
    pub id: RoundId,
    pub started_at: Timestamp,
    pub bets: BTreeMap<PlayerId, Bet>,
    pub roll: Option<u8>,
}

#[derive(Debug, thiserror::Error)]
pub enum Mistake {
    #[error("you cannot bet now")]
    NotNow,
    #[error("bet from 1 chip to your whole stack, on a face from 1 to 6")]
    BadBet,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Dice(Option<Round>);

type Table<'a, 's> = Context<'a, 's, Dice>;

impl Rules for Dice {
    type Settings = Settings;
    type Standing = ();
    type Choices = ();
    type Action = Bet;
    type Order = Infallible;
    type Refusal = Mistake;
    type Event = Option<Round>;
    type View = Option<Round>;
    type Record = Round;

    fn terms(settings: &Settings) -> Terms {
        Terms {
            seat_count: settings.seat_count,
            min_players: 1,
            min_buy_in: Chips(20),
            max_buy_in: Chips(200),
            usual_buy_in: Chips(100),
            min_bot_stack: Chips::ZERO,
            time_bank: Duration::ZERO,
            round_pause: settings.window / 2,
            max_absence: Duration::from_secs(300),
            return_window: Duration::ZERO,
        }
    }

    fn new(_: &mut dyn CryptoRng) -> Self {
        Self(None)
    }

    fn start(&mut self, table: &mut Table) -> bool {
        self.0 = Some(Round {
            id: RoundId::from(table.rng().random::<[u8; 16]>()),
            started_at: table.now(),
            bets: BTreeMap::new(),
            roll: None,
        });
        table.announce(self.0.clone());
        true
    }

    fn act(
        &mut self,
        seat: SeatNumber,
        bet: Bet,
        table: &mut Table,
    ) -> Result<(), RefusalOf<Self>> {
        let open = self.0.as_mut().filter(|round| round.roll.is_none());
        let ready =
            (table.seats().get(seat)).filter(|seat| seat.is_ready() && seat.behind.is_none());
        let (round, bettor) = open.zip(ready).ok_or(Mistake::NotNow)?;
        if !(1..=6).contains(&bet.face) || !(Chips(1)..=bettor.stack).contains(&bet.chips) {
            return Err(Mistake::BadBet.into());
        }
        round.bets.insert(bettor.player, bet);
        table.deal_in(seat, bet.chips);
        table.announce(self.0.clone());
        Ok(())
    }

    fn obey(&mut self, order: Infallible, _: &mut Table) -> Result<Reply, RefusalOf<Self>> {
        match order {}
    }

    fn advance(&mut self, table: &mut Table) {
        let is_due = self
            .next_wake(table.settings())
            .is_some_and(|at| at <= table.now());
        let Some(round) = self.0.as_mut().filter(|_| is_due) else {
            return;
        };
        let roll = *round.roll.insert(table.rng().random_range(1..=6));
        let result = |(player, bet): (&PlayerId, &Bet)| PlayerResult {
            player: *player,
            net: bet.chips * if bet.face == roll { PAYS } else { -1 },
            staked: bet.chips,
        };
        let results: Vec<_> = round.bets.iter().map(result).collect();
        table.announce(Some(round.clone()));
        table.finish(Outcome {
            house: -results.iter().map(|result| result.net).sum::<Chips>(),
            results,
            record: round.clone(),
        });
    }

    fn next_wake(&self, settings: &Settings) -> Option<Timestamp> {
        let open = self.0.as_ref().filter(|round| round.roll.is_none())?;
        Some(open.started_at + settings.window)
    }

    fn clear(&mut self, table: &mut Table) {
        self.0 = None;
        table.announce(None);
    }

    fn void(&mut self, table: &mut Table) -> Option<RoundId> {
        table.announce(None);
        let open = self.0.take().filter(|round| round.roll.is_none());
        open.map(|round| round.id)
    }

    fn view(&self, _: Option<PlayerId>) -> Option<Round> {
        self.0.clone()
    }
}

impl RoundRecord for Round {
    fn id(&self) -> RoundId {
        self.id
    }

    fn started_at(&self) -> Timestamp {
        self.started_at
    }

    fn players(&self) -> Vec<PlayerId> {
        self.bets.keys().copied().collect()
    }
}
