//! Takes the bets, spins and pays.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use croupier_game::{Chips, PlayerId, Timestamp};
use croupier_table::{
    BetRefusal, Betting, BettingState, Context, Outcome, Refusal, RefusalOf, Reply, RoundId, Rules,
    SeatNumber, Terms,
};
use rand::CryptoRng;
use serde::{Deserialize, Serialize};

use super::slip::Slip;
use super::{Change, Event, Move, Record, SetNextNumber, Settings, View, Violation};
use crate::{Bet, Pocket};

const MAX_EARLIER_RESULTS: usize = 12;

type Table<'a, 's> = Context<'a, 's, Roulette>;

/// The game at one table. It has the round's seed: send clients a [`View`].
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Roulette {
    stage: Stage,
    /// Newest first.
    earlier_results: Vec<Pocket>,
    /// What each seated player last bet, to be repeated.
    last_bets: BTreeMap<PlayerId, Vec<(Bet, Chips)>>,
    /// For the next spin.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    script: Option<Pocket>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
enum Stage {
    #[default]
    Empty,
    /// No slip is empty.
    Betting(Betting, BTreeMap<SeatNumber, Slip>),
    Ended(Record),
}

impl Roulette {
    fn announce(&self, table: &mut Table) {
        table.announce(Event::Round(self.view(None)));
    }

    fn spin(&mut self, table: &mut Table) {
        let Stage::Betting(betting, slips) = std::mem::take(&mut self.stage) else {
            return;
        };
        let (id, seed) = betting.close(table);
        let settings = table.settings().clone();
        let scripted = (self.script.take()).filter(|pocket| settings.wheel.has(*pocket));
        let record = Record {
            id,
            started_at: table.now(),
            result: scripted.unwrap_or_else(|| seed.draw(|below| settings.wheel.spin(below))),
            is_scripted: scripted.is_some(),
            bettors: slips.iter().map(|(seat, it)| it.bettor(*seat)).collect(),
            settings,
            seed,
        };
        self.stage = Stage::Ended(record.clone());
        self.announce(table);
        let bettors = record.bettors.iter();
        let results: Vec<_> = bettors.map(|bettor| record.result_of(bettor)).collect();
        table.finish(Outcome {
            house: -results.iter().map(|result| result.net).sum::<Chips>(),
            results,
            record,
        });
    }

    fn remember(&mut self, record: Record, table: &Table) {
        self.earlier_results.insert(0, record.result);
        self.earlier_results.truncate(MAX_EARLIER_RESULTS);
        (self.last_bets).extend(record.bettors.into_iter().map(|it| (it.player, it.bets)));
        let seated: BTreeSet<_> = table.seats().iter().map(|(_, seat)| seat.player).collect();
        self.last_bets.retain(|player, _| seated.contains(player));
    }
}

impl Rules for Roulette {
    type Settings = Settings;
    type Standing = ();
    type Choices = ();
    type Action = Move;
    type Order = SetNextNumber;
    type Refusal = Violation;
    type Event = Event;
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
        self.stage = Stage::Betting(Betting::open(table), BTreeMap::new());
        self.announce(table);
        true
    }

    fn act(
        &mut self,
        seat: SeatNumber,
        what: Move,
        table: &mut Table,
    ) -> Result<(), RefusalOf<Self>> {
        let (betting, slips) = match &mut self.stage {
            Stage::Betting(betting, slips) if betting.accepts(what.round, table) => {
                (betting, slips)
            }
            _ => return Err(Violation::Bet(BetRefusal::Closed).into()),
        };
        let player = table.seats().get(seat).ok_or(Refusal::NotSeated)?.player;
        let mut slip = (slips.get(&seat).cloned()).unwrap_or_else(|| Slip::new(player));
        match what.change {
            Change::Place(bets) => slip.add(&bets, table.settings())?,
            // By name, as the wheel and the limits may have changed since.
            Change::Repeat => {
                let last = self.last_bets.get(&player).into_iter().flatten();
                let named: Vec<_> = last.map(|(bet, chips)| (bet.to_string(), *chips)).collect();
                slip.add(&named, table.settings())?;
            }
            _ if !slips.contains_key(&seat) => return Err(Violation::NoBets.into()),
            Change::Undo => slip.undo(),
            Change::Clear => slip.clear(),
            Change::Keep => {}
        }
        slip.is_finished = what.is_finished;
        let (total, window) = (slip.total(), table.settings().terms.window);
        betting.stake((seat, total), &what.entropy, window, table)?;
        table.announce(Event::Bets {
            bettor: slip.bettor(seat),
            closes_at: betting.closes_at(),
        });
        match total.is_positive() {
            true => slips.insert(seat, slip),
            false => slips.remove(&seat),
        };
        Ok(())
    }

    fn obey(&mut self, order: SetNextNumber, table: &mut Table) -> Result<Reply, RefusalOf<Self>> {
        if !table.settings().wheel.has(order.0) {
            return Err(Violation::NoSuchPocket.into());
        }
        self.script = Some(order.0);
        Ok(Reply::Done)
    }

    fn advance(&mut self, table: &mut Table) {
        let Stage::Betting(betting, slips) = &self.stage else {
            return;
        };
        let has_finished = |seat| slips.get(&seat).is_some_and(|slip| slip.is_finished);
        match betting.state(table.settings().terms.min_bet, has_finished, table) {
            BettingState::Open => {}
            BettingState::Complete => self.spin(table),
            BettingState::Unwanted => {
                self.clear(table);
                table.call_off();
            }
        }
    }

    fn next_wake(&self, _: &Settings) -> Option<Timestamp> {
        match &self.stage {
            Stage::Betting(betting, _) => betting.closes_at(),
            Stage::Empty | Stage::Ended(_) => None,
        }
    }

    fn wake(&mut self, table: &mut Table) {
        if let Stage::Betting(betting, _) = &mut self.stage
            && betting.check_clock(table)
        {
            self.announce(table);
        }
    }

    fn clear(&mut self, table: &mut Table) {
        match std::mem::take(&mut self.stage) {
            Stage::Empty => return,
            Stage::Betting(..) => {}
            Stage::Ended(record) => self.remember(record, table),
        }
        table.announce(Event::Round(None));
    }

    fn void(&mut self, _: &mut Table) -> Option<RoundId> {
        match std::mem::take(&mut self.stage) {
            Stage::Betting(betting, slips) => (!slips.is_empty()).then(|| betting.id()),
            Stage::Empty | Stage::Ended(_) => None,
        }
    }

    fn view(&self, _: Option<PlayerId>) -> Option<View> {
        let earlier_results = self.earlier_results.clone();
        match &self.stage {
            Stage::Empty => None,
            Stage::Betting(betting, slips) => Some(View {
                id: betting.id(),
                commitment: betting.seed().commitment(),
                closes_at: betting.closes_at(),
                bettors: slips.iter().map(|(seat, it)| it.bettor(*seat)).collect(),
                result: None,
                proof: None,
                is_scripted: false,
                earlier_results,
            }),
            Stage::Ended(record) => Some(View {
                earlier_results,
                ..record.view()
            }),
        }
    }

    fn rewind(&mut self, by: Duration) {
        if let Stage::Betting(betting, _) = &mut self.stage {
            betting.rewind(by);
        }
    }

    fn announce_clocks(&self, table: &mut Table) {
        if self.next_wake(table.settings()).is_some() {
            self.announce(table);
        }
    }
}
