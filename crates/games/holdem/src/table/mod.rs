//! A card room's table: seats, the button, clocks and the books, around one [`Hand`](crate::hand::Hand)
//! at a time.
//!
//! A command changes what it names and no more. Whatever follows from it, such as dealing, paying
//! out a leaver or seating a bot, happens in [`Table::advance`], which also runs on every wake.

mod books;
mod bots;
mod chat;
mod command;
mod deal;
mod event;
mod maintenance;
mod play;
mod presence;
mod record;
mod recovery;
mod refusal;
mod roster;
mod rotation;
mod script;
mod seat;
mod seating;
mod settings;
mod turn;
mod view;

use std::collections::BTreeMap;

use croupier_fair::{Digest, Entropy, SealedDeck};
use croupier_game::{Game, PlayerId, Timestamp};
use rand::CryptoRng;
use serde::{Deserialize, Serialize};

pub use books::{Books, Chain, Entry, Funding, Holding, MAX_OUTBOX, Shipment, StakeId};
pub use chat::{Appearance, Line};
pub use command::{Command, Join, Move, Reply, Request};
pub use event::{Event, LeaveReason, Wager};
pub use maintenance::Maintenance;
pub use presence::{EMPTY_TABLE_LIFETIME, RENEW_PRESENCE_EVERY};
pub use record::{Dealt, HandId, HandRecord};
pub use recovery::LedgerStake;
pub use refusal::Refusal;
pub use roster::{Bot, BotLevel, BotStyle, Persona, Roster, Temper};
pub use script::{Direction, StackedCards, fast_forward};
pub use seat::{AdvanceAction, Choices, SeatNumber, SeatStatus};
pub use settings::{Draft, Limit, Pacing, PacingDraft, Settings, SettingsError};
pub use turn::Turn;
pub use view::{HandView, PlayerView, PotView, SeatView, View};

use deal::Deal;
use rotation::Rotation;
use script::Script;
use seat::Seat;

type Step<'a> = croupier_game::Step<'a, Event>;

/// A table's whole state. It knows everybody's cards: send clients a [`View`].
#[derive(Clone, Serialize, Deserialize)]
pub struct Table {
    settings: Settings,
    /// Replaces `settings` once no hand is being played.
    new_settings: Option<Box<Settings>>,
    /// `None` at a house table.
    host: Option<PlayerId>,
    invite_code: Option<String>,
    seats: BTreeMap<SeatNumber, Seat>,
    rotation: Option<Rotation>,
    deal: Option<Deal>,
    hands_dealt: u64,
    /// The end of the pause before the next hand.
    pause_until: Option<Timestamp>,
    next_deck: NextDeck,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    next_script: Option<Box<Script>>,
    books: Books,
    /// When hands were last voided.
    restored_at: Option<Timestamp>,
    watched_until: Timestamp,
    /// When the last person left.
    empty_since: Option<Timestamp>,
    closed: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    maintenance: Option<Box<Maintenance>>,
}

#[derive(Clone, Serialize, Deserialize)]
struct NextDeck {
    deck: SealedDeck,
    commitment: Digest,
    entropy: Entropy,
}

impl NextDeck {
    fn seal(rng: &mut dyn CryptoRng) -> Self {
        let deck = SealedDeck::new(rng);
        Self {
            commitment: deck.commitment(),
            deck,
            entropy: Entropy::default(),
        }
    }
}

impl Table {
    /// A player's table, with its bots seated. An invite-only one needs an `invite_code`.
    pub fn hosted(
        settings: Settings,
        host: PlayerId,
        invite_code: Option<String>,
        now: Timestamp,
        rng: &mut dyn CryptoRng,
    ) -> Self {
        Self {
            host: Some(host),
            invite_code,
            ..Self::house(settings, now, rng)
        }
    }

    /// The operator's table. Like any, it starts by reading the ledger: its id may have a past.
    pub fn house(settings: Settings, now: Timestamp, rng: &mut dyn CryptoRng) -> Self {
        let mut table = Self {
            settings,
            new_settings: None,
            host: None,
            invite_code: None,
            seats: BTreeMap::new(),
            rotation: None,
            deal: None,
            hands_dealt: 0,
            pause_until: None,
            next_deck: NextDeck::seal(rng),
            next_script: None,
            books: Books::unknown(),
            restored_at: None,
            watched_until: Timestamp::default(),
            empty_since: Some(now),
            closed: false,
            maintenance: None,
        };
        table.seat_bots(&mut Step::new(now, rng));
        table
    }

    /// The rules in force.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Who made the table; `None` for the house.
    pub fn host(&self) -> Option<PlayerId> {
        self.host
    }

    /// The code of an invite-only table.
    pub fn invite_code(&self) -> Option<&str> {
        self.invite_code.as_deref()
    }

    /// Whether `player`, who may hold an invite code, may see and join the table.
    pub fn admits(&self, player: PlayerId, invite_code: Option<&str>) -> bool {
        self.invite_code.is_none()
            || self.invite_code() == invite_code
            || self.host == Some(player)
            || self.seat_of(player).is_some()
    }

    /// Whether the table takes no more players.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// Whether the table has closed and owes the ledger nothing.
    pub fn is_over(&self) -> bool {
        self.closed && self.seats.is_empty() && self.work_due().is_none()
    }

    /// Where `player` sits.
    pub fn seat_of(&self, player: PlayerId) -> Option<SeatNumber> {
        let mut seats = self.seats.iter();
        seats.find_map(|(number, seat)| (seat.player == player).then_some(*number))
    }

    /// How many people are seated.
    pub fn people(&self) -> usize {
        self.seats
            .values()
            .filter(|seat| !seat.player.is_bot())
            .count()
    }

    /// How many bots are seated.
    pub fn bots(&self) -> usize {
        self.seats.len() - self.people()
    }

    /// How many more people could sit down.
    pub fn free_seats(&self) -> usize {
        let taken = if self.settings.invite_only {
            self.seats.len()
        } else {
            self.people()
        };
        usize::from(self.settings.seat_count).saturating_sub(taken)
    }

    /// Does everything that is due, given the state and the time.
    fn advance(&mut self, step: &mut Step<'_>) {
        self.notice_absences(step);
        self.play_on(step);
        self.adopt_new_settings(step);
        self.release_leavers(step);
        self.close_if_abandoned(step);
        self.seat_bots(step);
        self.deal_when_ready(step);
    }

    /// Changes a seat, and tells whoever can see the difference.
    fn edit_seat(&mut self, number: SeatNumber, step: &mut Step<'_>, edit: impl FnOnce(&mut Seat)) {
        let Some(seat) = self.seats.get_mut(&number) else {
            return;
        };
        let (before, choices) = (seat.view(number), seat.choices);
        edit(seat);
        let after = seat.view(number);
        if after != before {
            step.announce(Event::SeatChanged(after));
        }
        if seat.choices != choices {
            step.whisper(seat.player, Event::ChoicesChanged(seat.choices));
        }
    }

    fn seats_where(&self, test: impl Fn(SeatNumber, &Seat) -> bool) -> Vec<SeatNumber> {
        let matching = self
            .seats
            .iter()
            .filter(|(number, seat)| test(**number, seat));
        matching.map(|(number, _)| *number).collect()
    }
}

impl Game for Table {
    type Command = Command;
    type Reply = Reply;
    type Refusal = Refusal;
    type Event = Event;
    type View = View;

    fn apply(&mut self, command: Command, step: &mut Step<'_>) -> Result<Reply, Refusal> {
        let reply = self.carry_out(command, step)?;
        self.advance(step);
        Ok(reply)
    }

    fn next_wake(&self) -> Option<Timestamp> {
        let hand = self.deal.as_ref().and_then(Deal::next_wake);
        let scripted = self.scripted_move().map(|(_, at)| at);
        let deadlines = [hand, scripted, self.pause_until, self.closing_time()];
        deadlines
            .into_iter()
            .flatten()
            .chain(self.absence_deadlines())
            .min()
    }

    fn wake(&mut self, step: &mut Step<'_>) {
        self.follow_script(step);
        self.enforce_clock(step);
        self.advance(step);
    }

    fn view(&self, viewer: Option<PlayerId>) -> View {
        let own_seat = self.seats.values().find(|seat| Some(seat.player) == viewer);
        View {
            settings: self.settings.clone(),
            host: self.host,
            seats: self
                .seats
                .iter()
                .map(|(number, seat)| seat.view(*number))
                .collect(),
            hand: self.deal.as_ref().map(|deal| deal.view(viewer)),
            next_commitment: self.next_deck.commitment,
            choices: own_seat.map(|seat| seat.choices),
            restored_at: self.restored_at,
            maintenance: self.maintenance.clone(),
        }
    }
}
