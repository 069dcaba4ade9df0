//! Finds, reads and changes the tables of one game.

use std::sync::Arc;
use std::time::Duration;

use croupier_game::{PlayerId, Timestamp};
use croupier_hosting::{Call, Controls, Mutation, invite};
use croupier_rooms::{Applied, ApplyError, Error, Request, Room, RoomId, Rooms};
use croupier_table::{AtTable, Command, Door, Refusal, RefusalOf, Reply, Rules, Table};
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;
use tonic::Status;

use crate::error::{apply_status, room_status, table_not_found};
use crate::game::{Hosted, SettingsOf};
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
        let words = [(); 4].map(|()| self.0.random().to_le_bytes());
        let seed = std::array::from_fn(|index| words[index / 8][index % 8]);
        let table = Table::open(
            settings,
            door,
            self.now(),
            &mut ChaCha20Rng::from_seed(seed),
        );
        let table = match is_restricted {
            true => table.restricted(),
            false => table,
        };
        self.0.create(id, table.into()).await.map(drop)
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
