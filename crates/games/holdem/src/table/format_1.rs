//! A table in the stored form of the first release.
//!
//! Until the upgrade switch is on, replicas of that release serve the same rooms, so a table is
//! both read from this form and written in it. It cannot hold which streams are watching, and that
//! release drops the two fields of a seat that it does not know.

use std::collections::BTreeMap;
use std::time::Duration;

use croupier_game::{Chips, PlayerId, Timestamp};
use croupier_table::{ChatAllowance, Leaving, Parts, Phase, Presence, Rest, Spectators, Stake};
use serde::{Deserialize, Serialize};

use super::deal::Deal;
use super::rotation::Rotation;
use super::rules::NextDeck;
use super::script::Script;
use super::{
    Books, Bot, Choices, Door, HandChoices, Holdem, Maintenance, Owed, Seat, SeatNumber,
    SeatStatus, Settings, Standing, Table,
};

/// A [restricted](Table::restricted) table, as format 1 stores it.
#[derive(Serialize, Deserialize)]
pub struct Format1 {
    settings: Settings,
    new_settings: Option<Box<Settings>>,
    host: Option<PlayerId>,
    invite_code: Option<String>,
    seats: BTreeMap<SeatNumber, StoredSeat>,
    rotation: Option<Rotation>,
    deal: Option<Deal>,
    hands_dealt: u64,
    pause_until: Option<Timestamp>,
    next_deck: NextDeck,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    next_script: Option<Box<Script>>,
    books: Books,
    restored_at: Option<Timestamp>,
    watched_until: Timestamp,
    empty_since: Option<Timestamp>,
    closed: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    maintenance: Option<Box<Maintenance>>,
}

#[derive(Serialize, Deserialize)]
struct StoredSeat {
    player: PlayerId,
    name: String,
    #[serde(default, with = "serde_bytes", skip_serializing_if = "Vec::is_empty")]
    profile: Vec<u8>,
    bot: Option<Bot>,
    /// During a hand, the chips behind.
    stack: Chips,
    pending_chips: Chips,
    stake: Option<Stake>,
    owes_blind: bool,
    /// Why the player is dealt out, and since when.
    rest: Option<(SeatStatus, Timestamp)>,
    /// Why a player with no chips would be dealt out anyway. The first release drops this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    busted_rest: Option<Rest>,
    /// When a player who has sat in again began to be idle. The first release drops this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    idle_since: Option<Timestamp>,
    leaving: Option<Leaving>,
    choices: HandChoices,
    time_bank: Duration,
    timeouts: u8,
    presence: Presence,
    chat_rested_at: ChatAllowance,
}

impl StoredSeat {
    fn write(seat: Seat) -> Self {
        let is_busted = seat.status() == SeatStatus::Busted;
        let why = match seat.rest {
            Some(Rest::SittingOut) if !is_busted => Some(SeatStatus::SittingOut),
            _ => seat.is_idle().then(|| seat.status()),
        };
        Self {
            stack: seat.chips_behind(),
            rest: why.zip(seat.idle_since),
            busted_rest: seat.rest.filter(|_| is_busted),
            idle_since: seat.idle_since.filter(|_| why.is_none()),
            player: seat.player,
            name: seat.name,
            profile: seat.profile,
            bot: seat.standing.bot,
            pending_chips: seat.pending_chips,
            stake: seat.stake,
            owes_blind: seat.standing.owes != Owed::Nothing,
            leaving: seat.leaving,
            choices: seat.choices.game,
            time_bank: seat.time_bank,
            timeouts: seat.timeouts,
            presence: seat.presence,
            chat_rested_at: seat.chat,
        }
    }

    fn read(self, live: Option<&Deal>) -> Seat {
        let record = live.map(|deal| &deal.record);
        let starting_stack =
            record.and_then(|record| Some(record.starting_stack(record.position_of(self.player)?)));
        Seat {
            player: self.player,
            name: self.name,
            profile: self.profile,
            stack: starting_stack.unwrap_or(self.stack),
            behind: starting_stack.map(|_| self.stack),
            pending_chips: self.pending_chips,
            stake: self.stake,
            rest: match self.rest {
                Some((SeatStatus::SittingOut, _)) => Some(Rest::SittingOut),
                Some((SeatStatus::TimedOut, _)) => Some(Rest::TimedOut),
                _ => self.busted_rest,
            },
            idle_since: self.rest.map(|(_, since)| since).or(self.idle_since),
            leaving: self.leaving,
            time_bank: self.time_bank,
            timeouts: self.timeouts,
            presence: self.presence,
            chat: self.chat_rested_at,
            standing: Standing {
                bot: self.bot,
                owes: match self.owes_blind {
                    true => Owed::BigBlind,
                    false => Owed::Nothing,
                },
            },
            choices: Choices {
                auto_top_up: None,
                game: self.choices,
            },
        }
    }
}

impl From<Table> for Format1 {
    fn from(table: Table) -> Self {
        let parts = table.into_parts();
        let (door, rules, seats) = (parts.door, parts.rules, parts.seats.into_iter());
        Self {
            settings: parts.settings,
            new_settings: parts.new_settings,
            host: door.host(),
            invite_code: door.invite_code().map(str::to_owned),
            seats: (seats.map(|(number, seat)| (number, StoredSeat::write(seat)))).collect(),
            rotation: rules.rotation,
            deal: rules.deal,
            hands_dealt: rules.hands_dealt,
            pause_until: parts.phase.paused_until(),
            next_deck: rules.next_deck,
            next_script: rules.next_script,
            books: parts.books,
            restored_at: parts.restored_at,
            watched_until: parts.spectators.watched_until(),
            empty_since: door.empty_since(),
            closed: door.is_closed(),
            maintenance: door.maintenance().cloned().map(Box::new),
        }
    }
}

impl From<Format1> for Table {
    fn from(stored: Format1) -> Self {
        let live = stored.deal.as_ref().filter(|deal| !deal.hand.is_over());
        let seats = stored.seats.into_iter();
        Self::from_parts(Parts {
            seats: (seats.map(|(number, seat)| (number, seat.read(live)))).collect(),
            phase: match live {
                Some(_) => Phase::Playing,
                None => stored.pause_until.map_or(Phase::Idle, Phase::Paused),
            },
            rules: Holdem {
                assignment: None,
                rotation: stored.rotation,
                deal: stored.deal,
                hands_dealt: stored.hands_dealt,
                next_deck: stored.next_deck,
                next_script: stored.next_script,
            },
            settings: stored.settings,
            new_settings: stored.new_settings,
            door: (stored.host.map_or(Door::house(), Door::hosted))
                .with_invite_code(stored.invite_code)
                .with_maintenance(stored.maintenance)
                .with_state(stored.empty_since, stored.closed),
            spectators: Spectators::until(stored.watched_until),
            books: stored.books,
            restored_at: stored.restored_at,
        })
    }
}
