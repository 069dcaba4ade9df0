//! How operators watch the tables of any game, and find those that are stuck.

use std::time::Duration;

use bytes::Bytes;
use croupier_api::Encoded;
use croupier_api::accounts::v1::AdminActionKind;
use croupier_api::tables::v1::{StuckTable, TableCheck, TableProblem, TableSummary};
use croupier_game::Game;
use croupier_hosting::AdminEntry;
use croupier_hosting::stream::spectate;
use croupier_rooms::RoomId;
use croupier_server::{GuardedStream, Operator, clock};
use croupier_table::AtTable;
use futures::{StreamExt, stream};
use prost::Message;
use tonic::Status;

use crate::admin::Admin;
use crate::error::room_status;
use crate::game::Hosted;
use crate::{people, wire};

/// A table that is this late with something counts as stuck.
const STUCK_AFTER: Duration = Duration::from_secs(30);
const CONCURRENT_READS: usize = 16;

/// Any game's `SpectateTableResponse`, with its update left encoded.
#[derive(Message)]
struct Spectated {
    #[prost(bytes = "bytes", tag = "1")]
    update: Bytes,
}

fn public_snapshot<G: Hosted>(id: &RoomId, game: &G::Game) -> Vec<u8> {
    let (common, view) = wire::table::<G>(id, game.view(None));
    G::encode_table(common, view)
}

impl<G: Hosted> Admin<G> {
    /// The messages of `SpectateTable`. A look at an invite-only table is logged.
    pub async fn spectate(
        &self,
        (caller, operator): (&Operator, &str),
        table_id: &str,
        cursor: &str,
    ) -> Result<GuardedStream<Encoded>, Status> {
        let (id, operator) = (wire::table_id(table_id)?, wire::note("operator", operator)?);
        let room = self.rooms.read(&id).await?;
        let (door, bank) = (room.game.table().door(), room.game.table().bank());
        if door.is_private() || bank.is_hosted_tournament() {
            let entry = AdminEntry {
                kind: AdminActionKind::SpectateTable,
                caller,
                operator: &operator,
                subject: id.as_str(),
                reason: "",
            };
            self.log.record(entry, None, None).await;
        }
        let messages = spectate(self.rooms.runtime(), id, cursor, public_snapshot::<G>).await;
        let wrap = |message: Encoded| -> Result<Encoded, Status> {
            let Encoded(update) = people::without_note(message)?;
            Ok(Encoded::new(&Spectated { update }))
        };
        Ok(messages.map_err(room_status)?.map(wrap).boxed())
    }

    /// Checks a page of every table, and gives the token for the next.
    pub async fn check_tables(
        &self,
        size: i32,
        token: &str,
    ) -> Result<(TableCheck, String), Status> {
        let (tables, next) = self.all_tables(size, token).await?;
        let mut check = TableCheck {
            tables: tables.len() as i32,
            people: tables.iter().map(|table| table.people).sum(),
            bots: tables.iter().map(|table| table.bots).sum(),
            stuck_tables: Vec::new(),
        };
        let reads: Vec<_> = tables.into_iter().map(|it| self.if_stuck(it)).collect();
        let mut reads = stream::iter(reads).buffered(CONCURRENT_READS);
        while let Some(stuck) = reads.next().await {
            check.stuck_tables.extend(stuck);
        }
        Ok((check, next))
    }

    async fn if_stuck(&self, summary: TableSummary) -> Option<StuckTable> {
        let id: RoomId = summary.table_id.parse().ok()?;
        let Ok(room) = self.rooms.find(&id).await else {
            return Some(StuckTable {
                table: Some(summary),
                problem: TableProblem::Unreadable.into(),
                ..StuckTable::default()
            });
        };
        let (room, now) = (room?, self.rooms.now());
        let books = room.game.table().books();
        let work = match books.is_recovering() {
            true => TableProblem::Recovering,
            false => TableProblem::WaitingForLedger,
        };
        let deadlines = [
            (work, self.rooms.runtime().work_due_since(&room)),
            (TableProblem::TimerOverdue, room.game.next_wake()),
        ];
        deadlines.into_iter().find_map(|(problem, due)| {
            let due = due.filter(|due| now.since(*due) > STUCK_AFTER)?;
            Some(StuckTable {
                table: Some(summary.clone()),
                problem: problem.into(),
                due_time: Some(clock::to_proto(due)),
                outbox_length: books.entries().len() as i32,
            })
        })
    }
}
