//! Takes tables' outboxes to the ledger and the archive, many in one transaction.

use std::sync::Arc;
use std::time::Duration;

use croupier_api::accounts::v1::SettleTableRequest;
use croupier_rooms::{RoomId, WorkError};
use croupier_table::{Books, Entry, MAX_OUTBOX, RoundRecord};
use futures::future::join_all;
use parking_lot::Mutex;
use tokio::sync::oneshot;
use tracing::Instrument;

use crate::ledger::{Ledger, Settled};
use crate::storage::Storage;

/// Finished rounds are shipped this often, all of a replica's at once.
pub(crate) const INTERVAL: Duration = Duration::from_millis(250);
/// The rooms that one tick wakes each make a call to the store before they get here.
const GATHERING: Duration = Duration::from_millis(10);
/// The most that `SettleTables` takes.
const MAX_TABLES: usize = 128;

/// `None` if the ledger disagrees with the table.
type Shipped = Result<Option<Settled>, WorkError>;
type Waiting<Record> = (
    Outbox<Record>,
    oneshot::Sender<Result<Option<Settled>, String>>,
);

/// What one table has for the ledger and the archive.
pub(crate) struct Outbox<Record> {
    pub table: RoomId,
    pub settlement: SettleTableRequest,
    pub records: Vec<Record>,
}

impl<Record> Outbox<Record> {
    fn rounds(&self) -> impl Iterator<Item = (&RoomId, &Record)> {
        self.records.iter().map(|record| (&self.table, record))
    }
}

pub(crate) struct Shipper<Record> {
    ledger: Ledger,
    storage: Arc<dyn Storage<Record>>,
    waiting: Mutex<Vec<Waiting<Record>>>,
}

/// Whether an outbox may wait for the next tick: no player is waiting for it, and it is far from
/// full, so that play never does.
pub(crate) fn can_wait<Record: RoundRecord>(books: &Books<Record>) -> bool {
    let entries = books.entries();
    !books.is_recovering()
        && (1..MAX_OUTBOX / 4).contains(&entries.len())
        && (entries.iter()).all(|entry| matches!(entry, Entry::Hand { .. }))
}

impl<Record: RoundRecord> Shipper<Record> {
    pub fn new(ledger: Ledger, storage: Arc<dyn Storage<Record>>) -> Arc<Self> {
        Arc::new(Self {
            ledger,
            storage,
            waiting: Mutex::default(),
        })
    }

    /// Settles first, so that the archive never holds a round that is later voided.
    pub async fn ship(&self, outbox: &Outbox<Record>, is_restricted: bool) -> Shipped {
        let settled = self.ledger.settle(outbox.settlement.clone()).await?;
        if settled.is_some() {
            let rounds: Vec<_> = outbox.rounds().collect();
            self.storage.archive(&rounds, is_restricted).await?;
        }
        Ok(settled)
    }

    /// The same, along with the other tables that ask at about this moment.
    pub async fn ship_with_others(
        self: &Arc<Self>,
        outbox: Outbox<Record>,
        is_restricted: bool,
    ) -> Shipped {
        let (answer, answered) = oneshot::channel();
        let is_first = {
            let mut waiting = self.waiting.lock();
            waiting.push((outbox, answer));
            waiting.len() == 1
        };
        if is_first {
            // In a task, so that a caller who gives up does not strand the others.
            tokio::spawn(Arc::clone(self).gather(is_restricted).in_current_span());
        }
        Ok(answered.await??)
    }

    async fn gather(self: Arc<Self>, is_restricted: bool) {
        tokio::time::sleep(GATHERING).await;
        let mut all = std::mem::take(&mut *self.waiting.lock()).into_iter();
        let batches = std::iter::from_fn(|| {
            let batch: Vec<_> = all.by_ref().take(MAX_TABLES).collect();
            (!batch.is_empty()).then(|| self.answer(batch, is_restricted))
        });
        join_all(batches).await;
    }

    async fn answer(&self, batch: Vec<Waiting<Record>>, is_restricted: bool) {
        let together = self.ship_together(&batch, is_restricted).await;
        let together = &together.map_err(|error| error.to_string());
        let answers = batch
            .into_iter()
            .enumerate()
            .map(|(index, (outbox, answer))| async move {
                let shipped = match together {
                    Ok(Some(heads)) => Ok(heads[index].clone()),
                    Ok(None) => {
                        (self.ship(&outbox, is_restricted).await).map_err(|error| error.to_string())
                    }
                    Err(error) => Err(error.clone()),
                };
                let _unless_the_caller_left = answer.send(shipped);
            });
        join_all(answers).await;
    }

    /// Gives `None` if each must be shipped alone.
    async fn ship_together(
        &self,
        batch: &[Waiting<Record>],
        is_restricted: bool,
    ) -> Result<Option<Vec<Option<Settled>>>, WorkError> {
        if batch.len() == 1 {
            return Ok(None);
        }
        let settlements = batch.iter().map(|(outbox, _)| outbox.settlement.clone());
        let Some(heads) = self.ledger.settle_together(settlements.collect()).await? else {
            return Ok(None);
        };
        let settled = batch.iter().zip(&heads).filter(|(_, head)| head.is_some());
        let rounds = settled.flat_map(|((outbox, _), _)| outbox.rounds());
        let rounds: Vec<_> = rounds.collect();
        self.storage.archive(&rounds, is_restricted).await?;
        Ok(Some(heads))
    }
}
