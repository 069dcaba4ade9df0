//! Takes the bets, runs the clocks and pays.

use std::time::Duration;

use croupier_cards::Card;
use croupier_game::{Chips, ClockState, PlayerId, Timestamp, TurnClock};
use croupier_table::{
    BetRefusal, Betting, BettingState, Context, Outcome, PlayerResult, RefusalOf, Reply, RoundId,
    Rules, SeatNumber, Terms,
};
use rand::CryptoRng;
use serde::{Deserialize, Serialize};

use super::{Bet, Choice, Decision, Move, Record, Settings, StackShoe, Turn, View, Violation};
use crate::{Action, Next, Round};

type Table<'a, 's> = Context<'a, 's, Blackjack>;

/// The game at one table. It has the round's seed: send clients a [`View`].
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Blackjack {
    stage: Stage,
    /// For the next deal.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    script: Vec<Card>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
enum Stage {
    #[default]
    Empty,
    /// The bets are in order of their seats.
    Betting(Betting, Vec<Bet>),
    Playing(Record, Awaited),
    Ended(Record),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Awaited {
    bet: Bet,
    hand: u8,
    /// What the table chooses for a player who does not.
    fallback: Choice,
    clock: TurnClock,
}

impl Blackjack {
    /// The round in play, and the decision that it waits for.
    pub fn turn(&self) -> Option<(&Record, Turn)> {
        let Stage::Playing(record, awaited) = &self.stage else {
            return None;
        };
        let turn = Turn {
            id: record.decisions.len() as u32 + 1,
            seat: awaited.bet.seat,
            player: awaited.bet.player,
            deadline: awaited.clock.deadline,
        };
        Some((record, turn))
    }

    fn announce(&self, table: &mut Table) {
        table.announce(self.view(None));
    }

    fn bet(
        &mut self,
        (seat, amount): (SeatNumber, Chips),
        (round, entropy): (RoundId, &[u8]),
        table: &mut Table,
    ) -> Result<(), RefusalOf<Self>> {
        let (betting, bets) = match &mut self.stage {
            Stage::Betting(betting, bets) if betting.accepts(round, table) => (betting, bets),
            _ => return Err(Violation::Bet(BetRefusal::Closed).into()),
        };
        let (terms, max) = (&table.settings().terms, table.settings().max_bet);
        let (min, window) = (terms.min_bet, terms.window);
        if amount != Chips::ZERO && !(min..=max).contains(&amount) {
            return Err(Violation::OutOfRange { min, max }.into());
        }
        betting.stake((seat, amount), entropy, window, table)?;
        bets.retain(|bet| bet.seat != seat);
        let bettor = table.seats().get(seat).filter(|_| amount.is_positive());
        bets.extend(bettor.map(|bettor| Bet {
            seat,
            player: bettor.player,
            amount,
            behind: bettor.chips_behind(),
        }));
        bets.sort_by_key(|bet| bet.seat);
        self.announce(table);
        Ok(())
    }

    /// Answers the open turn. With no `choice`, the table does.
    fn decide(&mut self, choice: Option<Choice>, table: &mut Table) -> Result<(), Violation> {
        let Stage::Playing(record, awaited) = &self.stage else {
            return Err(Violation::TurnPassed);
        };
        let mut record = record.clone();
        record.decisions.push(Decision {
            seat: awaited.bet.seat,
            hand: awaited.hand,
            choice: choice.unwrap_or(awaited.fallback),
            is_automatic: choice.is_none(),
        });
        let round = record.round().map_err(|_| Violation::NotAllowed)?;
        self.play_on(record, &round, table);
        Ok(())
    }

    /// Starts the next turn of `round`, which is where `record` has come to, or else pays.
    fn play_on(&mut self, record: Record, round: &Round, table: &mut Table) {
        let players = || record.bets.iter().zip(round.players());
        for (bet, player) in players() {
            table.deal_in(bet.seat, player.staked());
        }
        let (position, hand, fallback) = match round.next() {
            Next::Insurance { player, .. } => (player, 0, Choice::Insure(false)),
            Next::Action { player, hand, .. } => (player, hand, Choice::Play(Action::Stand)),
            Next::Over => {
                let nets = round.nets().unwrap_or_default();
                let result =
                    |((bet, player), net): ((&Bet, &crate::Player), &Chips)| PlayerResult {
                        player: bet.player,
                        net: *net,
                        staked: player.staked(),
                    };
                let results = players().zip(&nets).map(result).collect();
                self.stage = Stage::Ended(record.clone());
                self.announce(table);
                let house = -nets.into_iter().sum::<Chips>();
                return table.finish(Outcome {
                    results,
                    house,
                    record,
                });
            }
        };
        let awaited = Awaited {
            bet: record.bets[position],
            hand: hand as u8,
            fallback,
            clock: TurnClock::start(table.now(), record.settings.turn_timeout, Duration::ZERO),
        };
        self.stage = Stage::Playing(record, awaited);
        self.announce(table);
    }

    fn deal(&mut self, table: &mut Table) {
        let Stage::Betting(betting, bets) = std::mem::take(&mut self.stage) else {
            return;
        };
        let (id, seed) = betting.close(table);
        let record = Record {
            id,
            started_at: table.now(),
            settings: table.settings().clone(),
            seed,
            script: std::mem::take(&mut self.script),
            bets,
            decisions: Vec::new(),
        };
        if let Ok(round) = record.round() {
            self.play_on(record, &round, table);
        }
    }

    fn awaits_a_leaver(&self, table: &Table) -> bool {
        let seat = (self.turn()).and_then(|(_, turn)| table.seats().get(turn.seat));
        seat.is_some_and(|seat| seat.leaving.is_some_and(|leaving| leaving.fold))
    }
}

impl Rules for Blackjack {
    type Settings = Settings;
    type Standing = ();
    type Choices = ();
    type Action = Move;
    type Order = StackShoe;
    type Refusal = Violation;
    /// The whole round, or that there is none.
    type Event = Option<View>;
    type View = Option<View>;
    type Record = Record;

    const STARTS_AT_ONCE: bool = true;

    fn terms(settings: &Settings) -> Terms {
        (&settings.terms).into()
    }

    fn new(_: &mut dyn CryptoRng) -> Self {
        Self::default()
    }

    fn start(&mut self, table: &mut Table) -> bool {
        self.stage = Stage::Betting(Betting::open(table), Vec::new());
        self.announce(table);
        true
    }

    fn act(
        &mut self,
        seat: SeatNumber,
        what: Move,
        table: &mut Table,
    ) -> Result<(), RefusalOf<Self>> {
        match what {
            Move::Bet {
                round,
                amount,
                entropy,
            } => self.bet((seat, amount), (round, &entropy), table),
            Move::Decide {
                round,
                turn,
                choice,
            } => {
                let named = (self.turn()).filter(|(it, open)| (it.id, open.id) == (round, turn));
                let (_, open) = named.ok_or(Violation::TurnPassed)?;
                if open.seat != seat {
                    return Err(Violation::NotYourTurn(open.seat).into());
                }
                self.decide(Some(choice), table)?;
                table.answered(seat, Duration::ZERO);
                Ok(())
            }
        }
    }

    fn obey(
        &mut self,
        StackShoe(cards): StackShoe,
        _: &mut Table,
    ) -> Result<Reply, RefusalOf<Self>> {
        self.script = cards;
        Ok(Reply::Done)
    }

    fn advance(&mut self, table: &mut Table) {
        if let Stage::Betting(betting, bets) = &self.stage {
            let has_bet = |seat| bets.iter().any(|bet| bet.seat == seat);
            match betting.state(table.settings().terms.min_bet, has_bet, table) {
                BettingState::Open => {}
                BettingState::Complete => self.deal(table),
                BettingState::Unwanted => {
                    self.clear(table);
                    table.call_off();
                }
            }
        }
        while self.awaits_a_leaver(table) && self.decide(None, table).is_ok() {}
    }

    fn next_wake(&self, _: &Settings) -> Option<Timestamp> {
        match &self.stage {
            Stage::Betting(betting, _) => betting.closes_at(),
            Stage::Playing(_, awaited) => Some(awaited.clock.deadline),
            Stage::Empty | Stage::Ended(_) => None,
        }
    }

    fn wake(&mut self, table: &mut Table) {
        let has_moved = match &mut self.stage {
            Stage::Betting(betting, _) => betting.check_clock(table),
            Stage::Playing(_, awaited) => match awaited.clock.check(table.step()) {
                ClockState::Running => false,
                ClockState::Restarted(clock) => {
                    awaited.clock = clock;
                    true
                }
                ClockState::Expired => {
                    table.timed_out(awaited.bet.seat);
                    let _always_allowed = self.decide(None, table);
                    false
                }
            },
            Stage::Empty | Stage::Ended(_) => false,
        };
        if has_moved {
            self.announce(table);
        }
    }

    fn clear(&mut self, table: &mut Table) {
        if !matches!(std::mem::take(&mut self.stage), Stage::Empty) {
            table.announce(None);
        }
    }

    fn void(&mut self, _: &mut Table) -> Option<RoundId> {
        match std::mem::take(&mut self.stage) {
            Stage::Betting(betting, bets) => (!bets.is_empty()).then(|| betting.id()),
            Stage::Playing(record, _) => Some(record.id),
            Stage::Empty | Stage::Ended(_) => None,
        }
    }

    fn view(&self, _: Option<PlayerId>) -> Option<View> {
        match &self.stage {
            Stage::Empty => None,
            Stage::Betting(betting, bets) => Some(View {
                id: betting.id(),
                commitment: betting.seed().commitment(),
                closes_at: betting.closes_at(),
                bets: bets.clone(),
                cards: None,
                turn: None,
                decisions: Vec::new(),
                proof: None,
                is_scripted: false,
            }),
            Stage::Playing(record, _) | Stage::Ended(record) => {
                Some(record.view(self.turn().map(|(_, turn)| turn)))
            }
        }
    }

    fn rewind(&mut self, by: Duration) {
        match &mut self.stage {
            Stage::Betting(betting, _) => betting.rewind(by),
            Stage::Playing(_, awaited) => awaited.clock = awaited.clock.rewound(by),
            Stage::Empty | Stage::Ended(_) => {}
        }
    }

    fn announce_clocks(&self, table: &mut Table) {
        if self.next_wake(table.settings()).is_some() {
            self.announce(table);
        }
    }
}
