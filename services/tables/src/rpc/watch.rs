//! One stream that carries tables, the lobby, notices and heartbeats.

use croupier_api::Encoded;
use croupier_api::tables::v1::watch_tables_response::Kind;
use croupier_api::tables::v1::*;
use croupier_hosting::invite;
use croupier_hosting::stream::{self, Part, Wanted};
use croupier_rooms::RoomId;
use croupier_server::clock;
use futures::stream::{Stream, StreamExt};
use tokio::sync::mpsc;
use tokio::time::sleep;
use tokio_stream::wrappers::ReceiverStream;
use tonic::Status;

use super::Call;
use crate::directory::LOBBY_REFRESH;
use crate::error::{room_status, table_not_found};
use crate::{Tables, wire};

/// The output of a task that ends with the stream. Work that takes shared locks must run like
/// this, since a stream is not polled while its reader stalls.
fn task<F: Future + Send + 'static>(work: impl FnOnce(mpsc::Sender<Encoded>) -> F) -> Part {
    let (sender, receiver) = mpsc::channel(1);
    let work = work(sender.clone());
    tokio::spawn(async move {
        tokio::select! {
            _ = work => {}
            () = sender.closed() => {}
        }
    });
    ReceiverStream::new(receiver).boxed()
}

impl Tables {
    pub(super) fn message(&self, id: Option<&RoomId>, kind: Kind) -> Encoded {
        Encoded::new(&WatchTablesResponse {
            table_id: id.map(RoomId::to_string).unwrap_or_default(),
            cursor: String::new(),
            server_time: Some(clock::to_proto(self.rooms.now())),
            kind: Some(kind),
        })
    }

    pub(crate) async fn watch(
        &self,
        Call {
            caller,
            mut message,
        }: Call<WatchTablesRequest>,
    ) -> Result<impl Stream<Item = Result<Encoded, Status>> + use<>, Status> {
        let named = message
            .tables
            .iter_mut()
            .map(|each| (&mut each.table_id, &*each.invite_code));
        invite::fill_in_ids(self.rooms.store(), named.collect(), table_not_found).await?;
        let entries = message.tables.iter();
        let entries = entries.map(|each| {
            (
                wire::table_id(&each.table_id),
                &*each.cursor,
                &*each.invite_code,
            )
        });
        let (wanted, player, mut parts) =
            (Wanted::new("tables", entries)?, caller.player, Vec::new());
        if let Some(filter) = message.lobby {
            let first = self.recent_lobby(filter).await?;
            parts.push(task(|out| self.clone().follow_lobby(filter, first, out)));
        }
        if message.notices {
            parts.push(task(|out| self.clone().send_notices(player, out)));
        }
        let messages = stream::watch(&self.rooms, player, wanted, parts, &self.attendance);
        messages.await.map_err(room_status)
    }

    async fn follow_lobby(self, filter: TableFilter, mut lobby: Lobby, out: mpsc::Sender<Encoded>) {
        while out
            .send(self.message(None, Kind::Lobby(lobby.clone())))
            .await
            .is_ok()
        {
            lobby = loop {
                sleep(LOBBY_REFRESH).await;
                match self.recent_lobby(filter).await {
                    Ok(latest) if latest != lobby => break latest,
                    _ => {}
                }
            };
        }
    }
}
