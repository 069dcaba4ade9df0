//! Plugs poker into the rooms runtime, and does a table's outside work.

use std::time::Duration;

use bytes::Bytes;
use croupier_api::tables::v1 as pb;
use croupier_bots::BotTable;
use croupier_game::{Game, PlayerId, Step, Timestamp};
use croupier_holdem::table::{Command, Event, RENEW_PRESENCE_EVERY, Shipment};
use croupier_hosting::stream::Streamed;
use croupier_rooms::{Host, RoomId, WorkError};
use prometheus::IntCounter;
use prost::Message;
use tracing::warn;

use crate::archive::Archive;
use crate::ledger::Ledger;
use crate::metrics::METRICS;
use crate::{directory, people, wire};

pub(crate) struct TableHost {
    pub ledger: Ledger,
    pub archive: Archive,
}

impl Host for TableHost {
    type Game = BotTable;
    const FORMAT: u16 = 1;

    /// A batch of one. Batches are joined by joining their bytes.
    fn encode(&self, event: Event) -> Bytes {
        let note = people::note(&event);
        let events = vec![wire::event(event)];
        let mut bytes = pb::Events { events }.encode_to_vec();
        bytes.extend(note);
        bytes.into()
    }

    fn tally(&self, event: &Event) -> Option<(&'static IntCounter, u64)> {
        METRICS.tally(event)
    }

    fn listing(&self, id: &RoomId, game: &BotTable) -> Vec<u8> {
        directory::listing(id, &game.table)
    }

    fn is_over(&self, game: &BotTable) -> bool {
        game.table.is_over()
    }

    fn interrupt(&self, game: &mut BotTable, step: &mut Step<'_, Event>) {
        let epoch = game.table.books().head().epoch;
        // The server's own commands are never refused.
        let _ = game.apply(Command::Diverged { epoch }, step);
    }

    fn work_due(&self, game: &BotTable) -> Option<Timestamp> {
        game.table.work_due()
    }

    async fn work(&self, id: &RoomId, game: &BotTable) -> Result<Option<Command>, WorkError> {
        let books = game.table.books();
        let epoch = books.head().epoch;
        if books.is_recovering() {
            // What the ledger will still take is not void. One at a time, as it may refuse the next.
            if let Some(first @ [entry]) = books.entries().get(..1)
                && let Some(head) = self.ledger.settle(id, books.head(), first).await?
            {
                return Ok(Some(Command::Shipped(Shipment::of_entry(
                    entry.clone(),
                    head,
                ))));
            }
            let (head, stakes) = self.ledger.recover(id, epoch).await?;
            return Ok(Some(Command::Restore {
                epoch,
                head,
                stakes,
            }));
        }
        if let Some(funding) = game.table.fundings().min_by_key(|funding| funding.asked_at) {
            return Ok(Some(self.ledger.fund(id, funding).await?.report(funding)));
        }

        // Settled first, so that the archive never holds a hand that is later voided.
        let Some(head) = self
            .ledger
            .settle(id, books.head(), books.entries())
            .await?
        else {
            warn!(table = %id, epoch, "the ledger disagrees with the room; recovering");
            return Ok(Some(Command::Diverged { epoch }));
        };
        self.archive.store(id, books.hands()).await?;
        Ok(Some(Command::Shipped(books.shipment(head))))
    }
}

impl Streamed for TableHost {
    const RENEW_PRESENCE_EVERY: Duration = RENEW_PRESENCE_EVERY;

    fn admits(game: &BotTable, viewer: PlayerId, code: Option<&str>) -> bool {
        game.table.admits(viewer, code)
    }

    fn snapshot(id: &RoomId, game: &BotTable, viewer: PlayerId) -> Vec<u8> {
        wire::table(id, game.view(Some(viewer))).encode_to_vec()
    }

    fn presence(viewer: PlayerId, stream: u32, is_open: bool) -> Command {
        if is_open {
            Command::Attend { viewer, stream }
        } else {
            Command::Depart { viewer, stream }
        }
    }
}
