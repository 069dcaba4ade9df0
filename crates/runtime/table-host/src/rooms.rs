//! Finds, reads and changes the tables of one game.

use std::sync::{Arc, Weak};
use std::time::Duration;

use croupier_game::{PlayerId, Timestamp};
use croupier_hosting::{Call, Controls, Mutation, invite};
use croupier_rooms::{Applied, ApplyError, Error, Request, Room, RoomId, Rooms, WorkError};
use croupier_table::{AtTable, Command, Door, Orders, Refusal, RefusalOf, Reply, Rules, Table};
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;
use tonic::Status;

use crate::director::Director;
use crate::error::{apply_status, room_status, table_not_found};
use crate::game::{Hosted, RecordOf, SettingsOf};
use crate::host::RoomHost;
use crate::ledger::Ledger;
use crate::wire;

/// How long a call waits for work that the table's timer would do anyway.
const FLUSH_PATIENCE: Duration = Duration::from_secs(2);

/// One replica's way into every table of a game. Clones share it.
pub struct TableRooms<G: Hosted>(Arc<Rooms<RoomHost<G>>>);

impl<G: Hosted> Clone for TableRooms<G> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<G: Hosted> TableRooms<G> {
    pub(crate) fn new(rooms: Arc<Rooms<RoomHost<G>>>) -> Self {
        Self(rooms)
    }

    /// The runtime underneath.
    pub fn runtime(&self) -> &Arc<Rooms<RoomHost<G>>> {
        &self.0
    }

    /// The time that the tables run on.
    pub fn now(&self) -> Timestamp {
        self.0.now()
    }

    /// The casino's switches and limits.
    pub fn controls(&self) -> &Controls {
        &self.0.host().controls
    }

    pub(crate) fn ledger(&self) -> &Ledger {
        &self.0.host().ledger
    }

    /// The tables where `player` has chips, in order.
    pub async fn of_player(&self, player: PlayerId) -> Result<Vec<RoomId>, Status> {
        self.ledger().tables_of(player).await
    }

    /// The table that a request names by id or by invite code, and that code in its plain form.
    pub async fn locate(
        &self,
        table_id: &str,
        invite_code: &str,
    ) -> Result<(RoomId, Option<String>), Status> {
        let code = invite::code(invite_code)?;
        let id = match &code {
            Some(code) if table_id.trim().is_empty() => {
                let found = invite::find(self.0.store(), code).await?;
                found.ok_or_else(table_not_found)?
            }
            _ => wire::table_id(table_id)?,
        };
        Ok((id, code))
    }

    /// A table's latest state, if there is such a table.
    pub async fn find(&self, id: &RoomId) -> Result<Option<Arc<Room<G::Game>>>, Error> {
        match self.0.read(id).await {
            Err(Error::NotFound) => Ok(None),
            other => other.map(Some),
        }
    }

    /// A table's latest state.
    pub async fn read(&self, id: &RoomId) -> Result<Arc<Room<G::Game>>, Status> {
        self.0.read(id).await.map_err(room_status)
    }

    /// The same, if `viewer` may see it.
    pub async fn read_as(
        &self,
        id: &RoomId,
        viewer: PlayerId,
        invite_code: Option<&str>,
    ) -> Result<Arc<Room<G::Game>>, Status> {
        let room = self.read(id).await?;
        let is_admitted = room.game.table().admits(viewer, invite_code);
        is_admitted.then_some(room).ok_or_else(table_not_found)
    }

    /// Stores a new table, unless the id is taken.
    pub(crate) async fn create(
        &self,
        id: &RoomId,
        mut settings: SettingsOf<G>,
        door: Door,
    ) -> Result<(), Error> {
        let is_restricted = self.0.host().is_restricted();
        if is_restricted {
            // Opening seats the bots, which must follow the restricted settings.
            G::Rules::restrict(&mut settings);
        }
        let table = Table::open(settings, door, self.now(), &mut self.new_rng());
        let table = match is_restricted {
            true => table.restricted(),
            false => table,
        };
        self.0.create(id, table.into()).await.map(drop)
    }

    /// Unpredictable numbers, from this replica's seed.
    pub fn new_rng(&self) -> ChaCha20Rng {
        let words = [(); 4].map(|()| self.0.random().to_le_bytes());
        ChaCha20Rng::from_seed(std::array::from_fn(|index| words[index / 8][index % 8]))
    }

    /// Has tournaments' tables report to `director`. Only the first call counts.
    pub fn report_to(&self, director: Weak<dyn Director<G>>) {
        let _unless_set = self.0.host().director.set(director);
    }

    /// Gives a tournament's table its orders, and first opens it behind `door` if it is not there.
    pub async fn direct(
        &self,
        id: &RoomId,
        (door, is_hosted): (Door, bool),
        orders: Orders<G::Rules>,
    ) -> Result<(), Error> {
        let command = Command::Direct(Box::new(orders.clone()));
        match (self.0.apply_each(id, vec![command]).await, &orders.settings) {
            (Err(Error::NotFound), Some(settings)) if orders.is_open => {
                let terms = (settings.clone(), door, is_hosted);
                let table = Table::open_directed(terms, orders, self.now(), &mut self.new_rng());
                // If another replica was first, its table asks for the latest orders.
                self.0.create(id, table.into()).await.map(drop)
            }
            (Err(Error::NotFound), _) => Ok(()),
            (outcome, _) => outcome,
        }
    }

    /// Archives rounds that a tournament has counted. It is safe to repeat.
    pub async fn archive(&self, rounds: &[(&RoomId, &RecordOf<G>)]) -> Result<(), WorkError> {
        self.0.host().storage.archive(rounds, false).await
    }

    /// Carries out a command. With a `request`, a repeat gets the first answer and does nothing.
    pub async fn try_apply(
        &self,
        id: &RoomId,
        request: Option<Request>,
        command: Command<G::Rules>,
    ) -> Result<Applied<Reply>, ApplyError<RefusalOf<G::Rules>>> {
        let mut is_retry = false;
        loop {
            match self.0.apply(id, request, command.clone()).await {
                // The switch may have been turned on since this replica last heard.
                Err(ApplyError::Refused(Refusal::Restricted)) if !is_retry => is_retry = true,
                outcome => return outcome,
            }
            let _refused_again_if_not = Box::pin(self.controls().require_upgrade()).await;
        }
    }

    /// The same, with any error as a status.
    pub async fn apply(
        &self,
        id: &RoomId,
        request: Option<Request>,
        command: Command<G::Rules>,
    ) -> Result<Applied<Reply>, Status> {
        let applied = self.try_apply(id, request, command).await;
        applied.map_err(apply_status::<G>)
    }

    /// Carries out a call's command at the table that it names, once however often it is retried.
    pub async fn call(
        &self,
        call: &Call<impl Mutation>,
        table_id: &str,
        command: Command<G::Rules>,
    ) -> Result<Applied<Reply>, Status> {
        let id = wire::table_id(table_id)?;
        self.apply(&id, call.identity()?, command).await
    }

    /// Does the table's outside work now, so that the caller sees its effect on their next call.
    pub async fn flush_outbox(&self, id: &RoomId) {
        let _or_left_to_the_timer = tokio::time::timeout(FLUSH_PATIENCE, self.0.flush(id)).await;
    }
}
