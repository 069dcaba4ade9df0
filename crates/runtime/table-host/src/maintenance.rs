//! Brings every table into line with the maintenance switch.

use std::sync::Arc;
use std::time::Duration;

use croupier_hosting::Controls;
use croupier_rooms::{ApplyError, Error};
use croupier_server::clock;
use croupier_table::{AtTable, Command, Maintenance};
use futures::{StreamExt, TryStreamExt, stream};
use parking_lot::Mutex;
use tokio::time::Instant;
use tonic::Status;

use crate::error::{room_status, store_status};
use crate::game::Hosted;
use crate::rooms::TableRooms;
use crate::{directory, wire};

const SYNC_INTERVAL: Duration = Duration::from_secs(5);
/// A sync lists every table, so while the switch stays off a large casino makes fewer.
const REST_PER_TABLE: Duration = Duration::from_millis(1);
const CONCURRENT_ROOMS: usize = 32;

/// Where the maintenance switch is kept.
#[tonic::async_trait]
pub trait MaintenanceSwitch: Send + Sync {
    /// Its position now, and never one from before the call.
    async fn read(&self) -> Result<Option<Maintenance>, Status>;
}

/// The switch as the accounts service relays it, for every game but the one that keeps it.
#[tonic::async_trait]
impl MaintenanceSwitch for Controls {
    async fn read(&self) -> Result<Option<Maintenance>, Status> {
        self.refresh().await?;
        Ok(self.maintenance().map(|notice| Maintenance {
            message: notice.message,
            ends_at: notice.end_time.map(clock::from_proto),
        }))
    }
}

/// Tells each table when maintenance starts and ends.
pub struct Maintainer<G: Hosted> {
    rooms: TableRooms<G>,
    switch: Arc<dyn MaintenanceSwitch>,
    last_read: Mutex<Option<Maintenance>>,
}

impl<G: Hosted> Maintainer<G> {
    pub(crate) fn new(rooms: TableRooms<G>, switch: Arc<dyn MaintenanceSwitch>) -> Self {
        Self {
            rooms,
            switch,
            last_read: Mutex::default(),
        }
    }

    /// The switch, as last read.
    pub fn last_read(&self) -> Option<Maintenance> {
        self.last_read.lock().clone()
    }

    /// Reads the switch.
    pub async fn read(&self) -> Result<Option<Maintenance>, Status> {
        let switch = self.switch.read().await?;
        self.last_read.lock().clone_from(&switch);
        Ok(switch)
    }

    /// Finishes what a switch that was cut short began, and catches tables opened since.
    pub(crate) async fn sync_loop(self: Arc<Self>) {
        let mut rest_until = Instant::now();
        loop {
            let was_on = self.last_read().is_some();
            if was_on || Instant::now() >= rest_until || !matches!(self.read().await, Ok(None)) {
                // An outage of Redis or of the database is logged where it is found.
                rest_until = Instant::now() + self.sync().await.unwrap_or_default();
            }
            tokio::time::sleep(SYNC_INTERVAL).await;
        }
    }

    /// Counts the tables, and tells those that differ from the switch. Gives how long the next sync
    /// can wait. A shard that does not answer makes it fail, but holds up no other.
    pub async fn sync(&self) -> Result<Duration, Status> {
        // The tables are listed first: then any that a newer switch has reached agrees with it.
        let (tables, listed) = directory::reachable(self.rooms.runtime().store()).await;
        if listed.is_ok() {
            G::count(&tables);
        }
        let switch = self.read().await?;
        let rest = match switch {
            None => REST_PER_TABLE * tables.len() as u32,
            Some(_) => Duration::ZERO,
        };
        let wanted = switch.as_ref().map(wire::maintenance);
        let ids = directory::ids(tables.iter().filter(|table| table.maintenance != wanted));

        let command = &Command::Maintain(switch.map(Box::new));
        let told = stream::iter(ids).map(|id| async move {
            match self.rooms.try_apply(&id, None, command.clone()).await {
                Err(ApplyError::Failed(Error::Store(error))) => return Err(error),
                Ok(_) | Err(ApplyError::Failed(Error::NotFound)) => {}
                Err(error) => tracing::warn!(table = %id, %error, "cannot switch maintenance"),
            }
            Ok(())
        });
        let outcomes: Vec<_> = told.buffer_unordered(CONCURRENT_ROOMS).collect().await;
        let outcome = outcomes.into_iter().fold(listed, Result::and);
        outcome.map(|()| rest).map_err(store_status)
    }

    /// How many tables may yet deal, or have a round or chips in flight.
    pub async fn busy_tables(&self) -> Result<i32, Status> {
        let tables = directory::all(self.rooms.runtime().store()).await;
        let ids = directory::ids(tables.map_err(store_status)?.iter());
        let busy = stream::iter(ids).map(|id| async move {
            let room = self.rooms.find(&id).await.map_err(room_status)?;
            Ok(room.is_some_and(|room| {
                let table = room.game.table();
                table.door().maintenance().is_none() || !table.is_still()
            }))
        });
        let count = |count, busy| std::future::ready(Ok(count + i32::from(busy)));
        busy.buffer_unordered(CONCURRENT_ROOMS)
            .try_fold(0, count)
            .await
    }
}
