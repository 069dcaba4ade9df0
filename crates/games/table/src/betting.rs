//! The betting window of a game that is played against the house.

use std::time::Duration;

use croupier_fair::{Entropy, EntropyError, MAX_ENTROPY_BYTES, RoundSeed};
use croupier_game::{Chips, ClockState, Timestamp, TurnClock};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::{Context, Refusal, RefusalOf, RoundId, Rules, Seat, SeatNumber, Terms};

/// What is bought when no amount is given, in smallest bets.
const USUAL_BUY_IN: i64 = 100;

/// The settings that every such table has, already checked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct BettingTerms {
    pub name: String,
    pub seat_count: u8,
    pub min_bet: Chips,
    pub min_buy_in: Chips,
    pub max_buy_in: Chips,
    /// How long betting stays open after the first bet.
    pub window: Duration,
    /// How long a finished round stays on show.
    pub round_pause: Duration,
    pub max_absence: Duration,
}

impl From<&BettingTerms> for Terms {
    fn from(terms: &BettingTerms) -> Self {
        Self {
            seat_count: terms.seat_count,
            min_players: 1,
            min_buy_in: terms.min_buy_in,
            max_buy_in: terms.max_buy_in,
            usual_buy_in: (terms.min_bet * USUAL_BUY_IN).clamp(terms.min_buy_in, terms.max_buy_in),
            min_bot_stack: Chips::ZERO,
            time_bank: Duration::ZERO,
            round_pause: terms.round_pause,
            max_absence: terms.max_absence,
            return_window: Duration::ZERO,
        }
    }
}

/// Why a window turns a bet down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum BetRefusal {
    #[error("that round takes no bets now")]
    Closed,
    #[error("you have only {0} chips at the table")]
    StackTooSmall(Chips),
    #[error(transparent)]
    Entropy(EntropyError),
}

/// A round that takes bets. It has the round's secret.
///
/// The rules [open](Self::open) it in `start`, and tell it each player's whole bet with
/// [`stake`](Self::stake). It has no clock until someone bets, so an idle table does no work. In
/// `wake` the rules call [`check_clock`](Self::check_clock), and in `advance` they do what
/// [`state`](Self::state) says.
#[derive(Clone, Serialize, Deserialize)]
pub struct Betting {
    id: RoundId,
    seed: RoundSeed,
    /// Runs while anyone has a bet.
    clock: Option<TurnClock>,
    is_expired: bool,
}

/// What the rules are to do with a [`Betting`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BettingState {
    /// Wait for bets.
    Open,
    /// [Close](Betting::close) it, and play.
    Complete,
    /// Drop it, and [call the round off](Context::call_off).
    Unwanted,
}

impl Betting {
    /// A round with a new id and a new secret.
    pub fn open<R: Rules>(table: &mut Context<'_, '_, R>) -> Self {
        Self {
            id: RoundId::from(table.rng().random::<[u8; 16]>()),
            seed: RoundSeed::new(table.rng().random(), Entropy::default()),
            clock: None,
            is_expired: false,
        }
    }

    /// The round.
    pub fn id(&self) -> RoundId {
        self.id
    }

    /// Its secret, and the entropy so far.
    pub fn seed(&self) -> &RoundSeed {
        &self.seed
    }

    /// When it closes at the latest, if anyone has a bet.
    pub fn closes_at(&self) -> Option<Timestamp> {
        self.clock.map(|clock| clock.deadline)
    }

    /// Whether it takes a bet that names `round`.
    pub fn accepts<R: Rules>(&self, round: RoundId, table: &Context<'_, '_, R>) -> bool {
        round == self.id && (self.clock.is_some() || table.is_in_service)
    }

    /// Makes `total` a seat's whole bet, and takes its entropy unless that is empty. The table holds
    /// the player from then on, unless the total is zero. A refusal changes nothing.
    pub fn stake<R: Rules<Refusal: From<BetRefusal>>>(
        &mut self,
        (seat, total): (SeatNumber, Chips),
        entropy: &[u8],
        window: Duration,
        table: &mut Context<'_, '_, R>,
    ) -> Result<(), RefusalOf<R>> {
        let refuse = |refusal: BetRefusal| Refusal::Game(refusal.into());
        let stack = table.seats().get(seat).ok_or(Refusal::NotSeated)?.stack;
        if total > stack {
            return Err(refuse(BetRefusal::StackTooSmall(stack)));
        } else if entropy.len() > MAX_ENTROPY_BYTES {
            let problem = EntropyError::Length(entropy.len());
            return Err(refuse(BetRefusal::Entropy(problem)));
        }
        table.sit_in(seat)?;
        let _none_is_fine = self.seed.set_entropy(seat.0, entropy);
        match total.is_positive() {
            true => table.deal_in(seat, total),
            false => table.deal_out(seat),
        }
        let has_bets = table.seats().iter().any(|(_, seat)| seat.behind.is_some());
        let started = || TurnClock::start(table.now(), window, Duration::ZERO);
        self.clock = has_bets.then(|| self.clock.unwrap_or_else(started));
        Ok(())
    }

    /// Notes that the time is up, if it is. Gives `true` if an outage has moved the closing time
    /// instead, which everyone must be told.
    pub fn check_clock<R: Rules>(&mut self, table: &Context<'_, '_, R>) -> bool {
        match self.clock.map(|clock| clock.check(table.step())) {
            Some(ClockState::Restarted(clock)) => return self.clock.replace(clock).is_some(),
            Some(ClockState::Expired) => self.is_expired = true,
            Some(ClockState::Running) | None => {}
        }
        false
    }

    /// The round waits for each connected player who could bet `min_bet`, and has not finished.
    pub fn state<R: Rules>(
        &self,
        min_bet: Chips,
        has_finished: impl Fn(SeatNumber) -> bool,
        table: &Context<'_, '_, R>,
    ) -> BettingState {
        let is_awaited = |(number, seat): (SeatNumber, &Seat<R>)| {
            // A bettor who drops out for a moment keeps the time that they were promised.
            let is_here = seat.presence.lost_at().is_none() || seat.behind.is_some();
            is_here && seat.stack >= min_bet && !has_finished(number)
        };
        let mut ready = table.seats().ready();
        match self.clock {
            None if table.is_in_service && ready.next().is_some() => BettingState::Open,
            None => BettingState::Unwanted,
            Some(_) if !self.is_expired && ready.any(is_awaited) => BettingState::Open,
            Some(_) => BettingState::Complete,
        }
    }

    /// Ends the betting. Whoever lets two rounds in a row go by is sat out, and so not waited for.
    pub fn close<R: Rules>(self, table: &mut Context<'_, '_, R>) -> (RoundId, RoundSeed) {
        let let_it_go = |seat: &Seat<R>| seat.is_ready() && seat.behind.is_none();
        for seat in table.seats().numbers(let_it_go) {
            table.timed_out(seat);
        }
        (self.id, self.seed)
    }

    /// For a sandbox: moves the start of the clock into the past.
    pub fn rewind(&mut self, by: Duration) {
        self.clock = self.clock.map(|clock| clock.rewound(by));
    }
}
