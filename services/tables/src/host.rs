//! Plugs poker into the rooms runtime, and does a table's outside work.

use bytes::Bytes;
use croupier_api::tables::v1 as pb;
use croupier_bots::BotTable;
use croupier_game::Timestamp;
use croupier_holdem::table::{Command, Event};
use croupier_rooms::{Host, RoomId, WorkError};
use prost::Message;
use tracing::warn;

use crate::archive::Archive;
use crate::ledger::Ledger;
use crate::{directory, wire};

pub(crate) struct TableHost {
    pub ledger: Ledger,
    pub archive: Archive,
}

impl Host for TableHost {
    type Game = BotTable;
    const FORMAT: u16 = 1;

    /// A batch of one. Batches are joined by joining their bytes.
    fn encode(&self, event: Event) -> Bytes {
        let events = vec![wire::event(event)];
        pb::Events { events }.encode_to_vec().into()
    }

    fn listing(&self, id: &RoomId, game: &BotTable) -> Vec<u8> {
        directory::listing(id, &game.table)
    }

    fn is_over(&self, game: &BotTable) -> bool {
        game.table.is_over()
    }

    fn work_due(&self, game: &BotTable) -> Option<Timestamp> {
        game.table.work_due()
    }

    async fn work(&self, id: &RoomId, game: &BotTable) -> Result<Option<Command>, WorkError> {
        let books = game.table.books();
        let epoch = books.head().epoch;
        if books.is_recovering() {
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
