//! The parts of a table, and the order in which they act.
//!
//! A command changes what it names and no more. Whatever follows from it, such as starting a
//! round, paying out a leaver or seating a bot, happens in `advance`, which also runs on every wake.

mod advance;
mod buying;
mod commands;
mod directed;
mod recovery;

use croupier_game::{Game, PlayerId, Timestamp};
use rand::CryptoRng;
use serde::{Deserialize, Serialize};

use crate::departures::Departures;
use crate::waiting::WaitingList;
use crate::{
    Bank, Books, Choices, Command, Context, Door, EventOf, Funding, Holding, Maintenance, Phase,
    Refusal, RefusalOf, Reply, Rules, SeatNumber, SeatView, Seats, Spectators, Step, Terms, Waiter,
};

/// A table's whole state. It knows every secret: send clients a [`View`].
///
/// Whoever runs it must, besides passing on commands and waking it:
///
/// 1. While its [books](Self::books) are recovering, as a new table's are, end the ledger's epoch
///    and send [`Command::Restore`]. Until then nobody can sit down.
/// 2. Take each [funding](Self::fundings) to the ledger, and send [`Command::Funded`].
/// 3. Settle the books' entries, then archive their records, and send [`Command::Shipped`]. A table
///    whose outbox is full stops dealing.
/// 4. Send [`Command::Diverged`] when the ledger disagrees, or the stored state may be stale.
///
/// [`Self::work_due`] says when any of the first three is needed. Each is safe to repeat.
///
/// A [tournament's table](Self::open_directed) never meets the ledger. In place of the first three,
/// take its [report](Self::report) to the director, archive its records but that of a round which did
/// not count, and send [`Command::Reported`].
#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Table<R: Rules> {
    rules: R,
    #[serde(rename = "kept_by", default, skip_serializing_if = "Bank::is_cash")]
    bank: Bank,
    settings: R::Settings,
    /// Replaces `settings` once no round is being played.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    new_settings: Option<Box<R::Settings>>,
    door: Door,
    seats: Seats<R>,
    #[serde(default, skip_serializing_if = "WaitingList::is_empty")]
    waiting: WaitingList,
    #[serde(default, skip_serializing_if = "Departures::is_empty")]
    departures: Departures,
    spectators: Spectators,
    phase: Phase,
    books: Books<R::Record>,
    /// When rounds were last voided.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    restored_at: Option<Timestamp>,
    #[serde(skip)]
    is_restricted: bool,
    #[serde(skip)]
    is_disabled: bool,
}

/// All that a [restricted](Table::restricted) table holds, for a game that has an older stored form
/// to read and write.
#[allow(missing_docs)]
pub struct Parts<R: Rules> {
    pub rules: R,
    pub settings: R::Settings,
    pub new_settings: Option<Box<R::Settings>>,
    pub door: Door,
    pub seats: Seats<R>,
    pub spectators: Spectators,
    pub phase: Phase,
    pub books: Books<R::Record>,
    pub restored_at: Option<Timestamp>,
}

/// What one viewer may see. `proto/croupier/tables/v1/table.proto` explains each field.
#[allow(missing_docs)]
pub struct View<R: Rules> {
    pub settings: R::Settings,
    pub host: Option<PlayerId>,
    pub seats: Vec<SeatView<R::Standing>>,
    pub waiting_list: Vec<Waiter>,
    pub choices: Option<Choices<R::Choices>>,
    pub restored_at: Option<Timestamp>,
    pub maintenance: Option<Maintenance>,
    pub game: R::View,
}

impl<R: Rules> View<R> {
    /// The seat with this number, if it is taken.
    pub fn seat(&self, number: SeatNumber) -> Option<&SeatView<R::Standing>> {
        self.seats.iter().find(|seat| seat.number == number)
    }
}

impl<R: Rules> Table<R> {
    /// A new table, with any bots seated. It starts by reading the ledger: its id may have a past.
    pub fn open(
        settings: R::Settings,
        door: Door,
        now: Timestamp,
        rng: &mut dyn CryptoRng,
    ) -> Self {
        let mut table = Self::from_parts(Parts {
            rules: R::new(rng),
            settings,
            new_settings: None,
            door,
            seats: Seats::from_iter([]),
            spectators: Spectators::default(),
            phase: Phase::Idle,
            books: Books::unknown(),
            restored_at: None,
        });
        table.lift_restriction();
        table.advance(&mut croupier_game::Step::new(now, rng));
        table
    }

    /// A restricted table of these parts.
    pub fn from_parts(parts: Parts<R>) -> Self {
        Self {
            rules: parts.rules,
            bank: Bank::Cash,
            settings: parts.settings,
            new_settings: parts.new_settings,
            door: parts.door,
            seats: parts.seats,
            waiting: WaitingList::default(),
            departures: Departures::default(),
            spectators: parts.spectators,
            phase: parts.phase,
            books: parts.books,
            restored_at: parts.restored_at,
            is_restricted: true,
            is_disabled: false,
        }
    }

    /// The inverse of [`Self::from_parts`].
    pub fn into_parts(self) -> Parts<R> {
        Parts {
            rules: self.rules,
            settings: self.settings,
            new_settings: self.new_settings,
            door: self.door,
            seats: self.seats,
            spectators: self.spectators,
            phase: self.phase,
            books: self.books,
            restored_at: self.restored_at,
        }
    }

    /// The same new table, kept to what the first release can store. It refuses the waiting list,
    /// automatic top-ups, emotes and removing a guest, and [restricts](Rules::restrict) its settings.
    /// Bots that are seated stay as they are, so restrict the settings before opening the table too.
    #[must_use]
    pub fn restricted(mut self) -> Self {
        R::restrict(&mut self.settings);
        Self::from_parts(self.into_parts())
    }

    /// Whether it is [restricted](Self::restricted).
    pub fn is_restricted(&self) -> bool {
        self.is_restricted
    }

    /// Ends that for good.
    pub fn lift_restriction(&mut self) {
        self.is_restricted = false;
    }

    /// Says whether the operator has switched the game off. The round in progress then finishes, no
    /// other starts, and nobody sits down, waits or buys chips. It is not stored, so whoever runs the
    /// table sets it before every step.
    pub fn set_disabled(&mut self, is_disabled: bool) {
        self.is_disabled = is_disabled;
    }

    /// The game, secrets included.
    pub fn rules(&self) -> &R {
        &self.rules
    }

    /// The settings in force.
    pub fn settings(&self) -> &R::Settings {
        &self.settings
    }

    /// The settings that the table itself goes by.
    pub fn terms(&self) -> Terms {
        R::terms(&self.settings)
    }

    /// Whose table it is, and whether it is open.
    pub fn door(&self) -> &Door {
        &self.door
    }

    /// Who keeps the chips.
    pub fn bank(&self) -> &Bank {
        &self.bank
    }

    /// Who sits where.
    pub fn seats(&self) -> &Seats<R> {
        &self.seats
    }

    /// Who waits for a seat, the next one first.
    pub fn waiting_list(&self) -> &[Waiter] {
        self.waiting.waiters()
    }

    /// The outbox.
    pub fn books(&self) -> &Books<R::Record> {
        &self.books
    }

    /// Where `player` sits.
    pub fn seat_of(&self, player: PlayerId) -> Option<SeatNumber> {
        self.seats.of(player).map(|(number, _)| number)
    }

    /// Whether `player`, who may hold an invite code, may see the table.
    pub fn admits(&self, player: PlayerId, invite_code: Option<&str>) -> bool {
        self.door.admits(player, invite_code)
            || self.seats.of(player).is_some()
            || self.waiting.find(player).is_some()
    }

    /// How many more people could sit down, apart from those for whom a seat is held.
    pub fn free_seats(&self) -> usize {
        self.room_for_people()
            .saturating_sub(self.waiting.holds().count())
    }

    /// Whether the table has closed and owes its bank nothing. A tournament's table first shows its
    /// last round for the usual pause.
    pub fn is_over(&self) -> bool {
        self.door.is_closed()
            && self.seats.iter().next().is_none()
            && self.outbox_due().is_none()
            && (self.bank.is_cash() || self.phase == Phase::Idle)
    }

    /// Whether losing the room now would void nothing.
    pub fn is_still(&self) -> bool {
        self.phase != Phase::Playing && self.outbox_due().is_none()
    }

    /// The transfers that the ledger has yet to answer.
    pub fn fundings(&self) -> impl Iterator<Item = Funding> {
        self.seats.iter().filter_map(|(_, seat)| seat.funding())
    }

    /// When the bank or the archive next needs a call.
    pub fn work_due(&self) -> Option<Timestamp> {
        let question = self.bank.next_question().filter(|_| !self.door.is_closed());
        self.outbox_due().or(question)
    }

    fn outbox_due(&self) -> Option<Timestamp> {
        if self.books.is_recovering() || self.books.backlog() > 0 {
            return Some(Timestamp::default());
        }
        self.fundings().map(|funding| funding.due_at()).min()
    }

    /// Every seated person's stake.
    pub fn holdings(&self) -> impl Iterator<Item = Holding> {
        self.seats.iter().filter_map(|(_, seat)| {
            let stake = seat.stake.as_ref()?;
            Some(stake.holding(seat.player, seat.stack + seat.pending_chips))
        })
    }

    fn check_enabled(&self) -> Result<(), RefusalOf<R>> {
        (!self.is_disabled).then_some(()).ok_or(Refusal::Disabled)
    }

    /// Refuses what would start play or add to it, if the operator has stopped that.
    fn check_in_service(&self) -> Result<(), RefusalOf<R>> {
        self.check_enabled()?;
        self.door.check_in_service()
    }

    fn room_for_people(&self) -> usize {
        if !self.bank.is_cash() {
            return 0;
        }
        let staying_bots = match self.door.is_private() {
            true => self.seats.bots(),
            false => 0,
        };
        usize::from(self.terms().seat_count).saturating_sub(self.seats.people() + staying_bots)
    }

    /// The rules, and their way to the rest of the table.
    fn lend<'a, 's>(&'a mut self, step: &'a mut Step<'s, R>) -> (&'a mut R, Context<'a, 's, R>) {
        let context = Context {
            is_in_service: self.check_in_service().is_ok() && self.new_settings.is_none(),
            settings: &mut self.settings,
            seats: &mut self.seats,
            books: &mut self.books,
            phase: &mut self.phase,
            door: &self.door,
            held_seats: self.waiting.holds().count(),
            habits: self.bank.habits(),
            is_restricted: self.is_restricted,
            step,
        };
        (&mut self.rules, context)
    }
}

impl<R: Rules> Game for Table<R> {
    type Command = Command<R>;
    type Reply = Reply;
    type Refusal = RefusalOf<R>;
    type Event = EventOf<R>;
    type View = View<R>;

    fn apply(
        &mut self,
        command: Command<R>,
        step: &mut Step<'_, R>,
    ) -> Result<Reply, RefusalOf<R>> {
        let reply = self.carry_out(command, step)?;
        self.advance(step);
        Ok(reply)
    }

    fn next_wake(&self) -> Option<Timestamp> {
        let deadlines = [
            self.rules.next_wake(&self.settings),
            self.phase.paused_until(),
            self.door.closing_time(),
            self.seats.next_deadline(self.max_absence()),
            self.waiting.holds().min(),
        ];
        deadlines.into_iter().flatten().min()
    }

    fn wake(&mut self, step: &mut Step<'_, R>) {
        let (rules, mut context) = self.lend(step);
        rules.wake(&mut context);
        self.advance(step);
    }

    fn view(&self, viewer: Option<PlayerId>) -> View<R> {
        let own = viewer.and_then(|viewer| self.seats.of(viewer));
        let seats = self.seats.iter().map(|(number, seat)| seat.view(number));
        View {
            settings: self.settings.clone(),
            host: self.door.host(),
            seats: seats.collect(),
            waiting_list: self.waiting.waiters().to_vec(),
            choices: own.map(|(_, seat)| seat.choices),
            restored_at: self.restored_at,
            maintenance: self.door.maintenance().cloned(),
            game: self.rules.view(viewer),
        }
    }
}
