//! What operators do to the tables of any game.

use croupier_api::accounts::v1::AdminActionKind as Kind;
use croupier_api::tables::v1::TableSummary;
use croupier_game::PlayerId;
use croupier_hosting::{AdminEntry, AdminLog, directory};
use croupier_rooms::{ApplyError, Request};
use croupier_server::{Operator, Reason, error, paging, text};
use croupier_table::{Command, Refusal};
use futures::future::join;
use tonic::Status;
use tracing::info;

use crate::error::{apply_status, store_status};
use crate::game::Hosted;
use crate::rooms::TableRooms;
use crate::wire;

const PAGE_SIZE: usize = 100;
const MAX_PAGE_SIZE: usize = 1000;
/// Whose request ids a room takes an operator's to be.
const OPERATORS: PlayerId = PlayerId::bot(0);

/// Lists tables, removes players and closes tables, and keeps the admin log of that.
pub struct Admin<G: Hosted> {
    pub(crate) rooms: TableRooms<G>,
    /// For what only the game's own service does.
    pub log: AdminLog,
}

/// An operator's request about one table, with its fields as they were sent.
#[allow(missing_docs)]
pub struct AdminOrder<'a> {
    pub caller: &'a Operator,
    pub table_id: &'a str,
    pub operator: &'a str,
    pub reason: &'a str,
    pub request_id: &'a str,
}

impl<G: Hosted> Admin<G> {
    /// A page of every table, listed or not, and the token for the next.
    pub async fn all_tables(
        &self,
        size: i32,
        token: &str,
    ) -> Result<(Vec<TableSummary>, String), Status> {
        const SCOPE: &str = "all tables";
        let size = paging::size(size, PAGE_SIZE, MAX_PAGE_SIZE)?;
        let after: String = paging::position(SCOPE, token)?.unwrap_or_default();
        let listed = directory::scan(self.rooms.runtime().store(), &after, size + 1).await;
        let mut listed = listed.map_err(store_status)?;
        let next = paging::finish(SCOPE, &mut listed, size, |(key, _)| key.clone());
        Ok((listed.into_iter().map(|(_, table)| table).collect(), next))
    }

    /// Cashes a player out.
    pub async fn remove_player(
        &self,
        order: AdminOrder<'_>,
        player_id: &str,
    ) -> Result<(), Status> {
        self.carry_out(order, Some(wire::player_id(player_id)?))
            .await
    }

    /// Cashes everyone out, and closes the table.
    pub async fn close_table(&self, order: AdminOrder<'_>) -> Result<(), Status> {
        self.carry_out(order, None).await
    }

    /// Logs a look at a player's rounds, or at the one with this id, and gives whose they are.
    pub async fn log_look(
        &self,
        (caller, operator): (&Operator, &str),
        player: &str,
        round_id: &str,
    ) -> Result<PlayerId, Status> {
        let entry = AdminEntry {
            kind: Kind::ReadHands,
            caller,
            operator: &wire::note("operator", operator)?,
            subject: round_id,
            reason: "",
        };
        self.log.record_look(entry, player).await
    }

    async fn carry_out(
        &self,
        order: AdminOrder<'_>,
        player: Option<PlayerId>,
    ) -> Result<(), Status> {
        let id = wire::table_id(order.table_id)?;
        let operator = wire::note("operator", order.operator)?;
        let reason = wire::note("reason", order.reason)?;
        let (kind, command, contents) = match player {
            Some(player) => {
                let contents = player.to_i64().to_be_bytes().to_vec();
                (Kind::RemovePlayer, Command::Evict(player), contents)
            }
            None => (Kind::CloseTable, Command::Close, b"close".to_vec()),
        };
        let request_id = text::request_id(order.request_id)?;
        let identity = request_id.map(|request_id| Request::new(OPERATORS, request_id, &contents));
        match self.rooms.try_apply(&id, identity, command).await {
            Ok(_) => {}
            Err(ApplyError::Refused(Refusal::NotSeated)) => {
                let message = "that player does not sit at this table";
                return Err(error::status(Reason::NotSeated, message));
            }
            Err(failure) => return Err(apply_status::<G>(failure)),
        }
        let entry = AdminEntry {
            kind,
            caller: order.caller,
            operator: &operator,
            subject: id.as_str(),
            reason: &reason,
        };
        let logging = self.log.record(entry, player, request_id);
        join(logging, self.rooms.flush_outbox(&id)).await;
        let key = order.caller.key_name();
        match player {
            Some(player) => {
                info!(table = %id, %player, key, operator, reason, "an operator removed a player");
            }
            None => info!(table = %id, key, operator, reason, "an operator closed a table"),
        }
        Ok(())
    }
}
