//! Plugs a staked game into the rooms runtime, and does a table's outside work.

use std::sync::{Arc, OnceLock, Weak};
use std::time::Duration;

use bytes::Bytes;
use croupier_api::features::PLAYER_TABLE_BOTS;
use croupier_game::{Game, PlayerId, Step, Timestamp};
use croupier_hosting::stream::Streamed;
use croupier_hosting::{Controls, TurnRelay};
use croupier_rooms::{Host, RoomId, WorkError};
use croupier_table::{
    AtTable, Command, Event, EventOf, RENEW_PRESENCE_EVERY, Report, RoundRecord, Shipment,
};
use prometheus::IntCounter;
use prost::Message;
use tracing::warn;

use crate::director::Director;
use crate::game::{Hosted, RecordOf, TableOf};
use crate::ledger::Ledger;
use crate::shipper::{self, Outbox, Shipper};
use crate::storage::Storage;
use crate::wire::{self, Converted, EncodedEvents};
use crate::{directory, people, settlement};

/// The [`Host`] of a staked game's rooms.
pub struct RoomHost<G: Hosted> {
    pub(crate) ledger: Ledger,
    pub(crate) storage: Arc<dyn Storage<RecordOf<G>>>,
    pub(crate) controls: Controls,
    pub(crate) turns: TurnRelay,
    pub(crate) shipper: Arc<Shipper<RecordOf<G>>>,
    /// Whether finished rounds wait to be shipped with other tables'.
    pub(crate) ships_together: bool,
    /// It is weak because the director holds the rooms.
    pub(crate) director: OnceLock<Weak<dyn Director<G>>>,
}

impl<G: Hosted> RoomHost<G> {
    /// Whether tables must keep to what the first release can store.
    pub(crate) fn is_restricted(&self) -> bool {
        G::IS_IN_FIRST_RELEASE && !self.controls.is_upgrade_finished()
    }

    /// Whether whoever buys chips at this table may come to play them against bots.
    pub(crate) fn may_have_bots(&self, table: &TableOf<G>) -> bool {
        let host_may_add = G::HOST_SEATS_BOTS && table.door().is_private();
        table.seats().bots() > 0
            || G::wants_bots(table.settings())
            || (host_may_add && !self.controls.is_disabled(PLAYER_TABLE_BOTS))
    }

    /// Takes the outbox to the ledger and the archive.
    async fn ship(&self, id: &RoomId, game: &G::Game) -> Result<Command<G::Rules>, WorkError> {
        let (table, books) = (game.table(), game.table().books());
        let (epoch, is_restricted) = (books.head().epoch, self.is_restricted());
        let outbox = Outbox {
            table: id.clone(),
            settlement: settlement::request::<G>(id, table, books.entries().len()),
            records: books.records().to_vec(),
        };
        let shipped = match self.work_interval(game) {
            Some(_) => self.shipper.ship_with_others(outbox, is_restricted).await,
            None => self.shipper.ship(&outbox, is_restricted).await,
        };
        let Some(settled) = shipped? else {
            warn!(table = %id, epoch, "the ledger disagrees with the room; recovering");
            return Ok(Command::Diverged { epoch });
        };
        let shipment = (books.shipment(settled.head)).with_over_bot_limit(settled.over_bot_limit);
        Ok(Command::Shipped(shipment))
    }

    /// Takes the report of a tournament's table to its director.
    async fn report(
        &self,
        id: &RoomId,
        table: &TableOf<G>,
        report: Report,
    ) -> Result<Command<G::Rules>, WorkError> {
        let director = self.director.get().and_then(Weak::upgrade);
        let director = director.ok_or("this replica runs no tournaments")?;
        let (books, ticket) = (table.books(), report.ticket);
        let orders = director.hear(id, report, books.records().to_vec()).await?;
        let archived = books.shipment(books.head().clone());
        Ok(Command::Reported(ticket, Box::new((orders, archived))))
    }

    /// The next step towards the ledger's books.
    async fn recover(
        &self,
        id: &RoomId,
        table: &TableOf<G>,
    ) -> Result<Command<G::Rules>, WorkError> {
        let books = table.books();
        // What the ledger will still take is not void. One at a time, as it may refuse the next.
        if let Some(entry) = books.entries().first()
            && let Some(settled) =
                (self.ledger.settle(settlement::request::<G>(id, table, 1))).await?
        {
            let shipment = Shipment::of_entry(entry.clone(), settled.head);
            return Ok(Command::Shipped(
                shipment.with_over_bot_limit(settled.over_bot_limit),
            ));
        }
        // The room commits to the epoch that it ends. Otherwise a replica that repeated this work
        // late would end the epoch in which the table had gone back to playing.
        let epoch = books.head().epoch;
        let ledger_epoch = self.ledger.books(id).await?.chain.unwrap_or_default().epoch;
        if ledger_epoch != epoch {
            return Ok(Command::CatchUp {
                epoch,
                ledger_epoch,
            });
        }
        let (head, stakes) = self.ledger.recover(id, epoch).await?;
        Ok(Command::Restore {
            epoch,
            head,
            stakes,
        })
    }
}

impl<G: Hosted> Host for RoomHost<G> {
    type Game = G::Game;
    const FORMAT: u16 = G::FORMAT;

    fn format(game: &G::Game) -> u16 {
        match game.table().is_restricted() {
            true => 1,
            false => G::FORMAT,
        }
    }

    fn prepare(&self, game: &mut G::Game) {
        if game.table().is_restricted() && !self.is_restricted() {
            game.table_mut().lift_restriction();
        }
        // Until this replica has heard, rounds finish and none starts.
        let may_be_off = !self.controls.is_known() || self.controls.is_disabled(G::NAME);
        game.table_mut().set_disabled(may_be_off);
    }

    fn committed(&self, id: &RoomId, before: &G::Game, after: &G::Game) {
        self.turns.note(id, (before, after), |game| {
            let turn = G::open_turn(game.table().rules())?;
            let (_, seat) = game.table().seats().of(turn.player)?;
            seat.presence.lost_at().map(|_| turn)
        });
    }

    /// A batch of one. Batches are joined by joining their bytes.
    fn encode(&self, event: EventOf<G::Rules>) -> Bytes {
        let note = match &event {
            Event::Chat {
                player,
                hidden_from,
                ..
            } => people::note(*player, hidden_from),
            _ => Vec::new(),
        };
        let events = vec![match wire::event::<G>(event) {
            Converted::Common(event) => event.encode_to_vec(),
            Converted::Own(event) => G::encode_event(event),
        }];
        let mut bytes = EncodedEvents { events }.encode_to_vec();
        bytes.extend(note);
        bytes.into()
    }

    fn tally(&self, event: &EventOf<G::Rules>) -> Option<(&'static IntCounter, u64)> {
        G::tally(event)
    }

    fn listing(&self, id: &RoomId, game: &G::Game) -> Vec<u8> {
        directory::listing::<G>(id, game.table())
    }

    fn is_over(&self, game: &G::Game) -> bool {
        game.table().is_over()
    }

    fn interrupt(&self, game: &mut G::Game, step: &mut Step<'_, EventOf<G::Rules>>) {
        let epoch = game.table().books().head().epoch;
        // The server's own commands are never refused.
        let _ = game.apply(Command::Diverged { epoch }, step);
    }

    fn work_due(&self, game: &G::Game) -> Option<Timestamp> {
        game.table().work_due()
    }

    fn work_interval(&self, game: &G::Game) -> Option<Duration> {
        let table = game.table();
        (self.ships_together && shipper::can_wait(table.books())).then_some(shipper::INTERVAL)
    }

    async fn work(
        &self,
        id: &RoomId,
        game: &G::Game,
    ) -> Result<Option<Command<G::Rules>>, WorkError> {
        let (table, books) = (game.table(), game.table().books());
        if let Some(report) = table.report() {
            return Box::pin(self.report(id, table, report)).await.map(Some);
        } else if books.is_recovering() {
            return self.recover(id, table).await.map(Some);
        }
        // The older goes first, so that a run of buy-ins cannot keep a round from the ledger.
        let Some(funding) = table.fundings().min_by_key(|funding| funding.asked_at) else {
            return self.ship(id, game).await.map(Some);
        };
        let is_outbox_older = match books.records().first() {
            Some(record) => record.started_at() < funding.asked_at,
            None => !books.entries().is_empty(),
        };
        if is_outbox_older && let Ok(shipped) = Box::pin(self.ship(id, game)).await {
            return Ok(Some(shipped));
        }
        let answer = self.ledger.fund(id, funding, self.may_have_bots(table));
        Ok(Some(answer.await?.report(funding)))
    }
}

impl<G: Hosted> Streamed for RoomHost<G> {
    const RENEW_PRESENCE_EVERY: Duration = RENEW_PRESENCE_EVERY;

    fn admits(game: &G::Game, viewer: PlayerId, code: Option<&str>) -> bool {
        game.table().admits(viewer, code)
    }

    fn snapshot(id: &RoomId, game: &G::Game, viewer: PlayerId) -> Vec<u8> {
        let (common, view) = wire::table::<G>(id, game.view(Some(viewer)));
        G::encode_table(common, view)
    }

    fn presence(viewer: PlayerId, stream: u32, is_open: bool) -> Command<G::Rules> {
        match is_open {
            true => Command::Attend { viewer, stream },
            false => Command::Depart { viewer, stream },
        }
    }
}
