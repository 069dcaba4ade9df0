//! One stream that carries tables, the lobby, notices and heartbeats.

use std::collections::BTreeMap;
use std::future::ready;
use std::time::Duration;

use bytes::Bytes;
use croupier_api::Encoded;
use croupier_api::tables::v1::watch_tables_response::Kind;
use croupier_api::tables::v1::*;
use croupier_game::{Game, PlayerId, Timestamp};
use croupier_holdem::table::{Command, RENEW_PRESENCE_EVERY};
use croupier_rooms::{Error, RoomId, Seen, Update, Version};
use croupier_server::{clock, error};
use futures::stream::{self, BoxStream, Stream, StreamExt};
use prost::Message;
use prost::encoding::{WireType, encode_key, encode_varint};
use tokio::sync::{mpsc, oneshot};
use tokio::time::sleep;
use tokio_stream::wrappers::ReceiverStream;
use tonic::Status;

use super::Call;
use crate::directory::{self, LOBBY_REFRESH};
use crate::error::room_status;
use crate::{Tables, wire};

const MAX_TABLES: usize = 32;
const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(15);
/// The number of `WatchTablesResponse.events`.
const EVENTS_FIELD: u32 = 5;

type Part = BoxStream<'static, Encoded>;

fn envelope(
    id: Option<&RoomId>,
    cursor: Option<Version>,
    at: Timestamp,
    kind: Option<Kind>,
) -> WatchTablesResponse {
    WatchTablesResponse {
        table_id: id.map(RoomId::to_string).unwrap_or_default(),
        cursor: cursor.as_ref().map(Version::to_string).unwrap_or_default(),
        server_time: Some(clock::to_proto(at)),
        kind,
    }
}

/// Wraps a commit's events, which are encoded already, without decoding them.
fn frame(id: &RoomId, update: &Update, viewer: Option<PlayerId>) -> Bytes {
    let mut bytes = envelope(Some(id), Some(update.version()), update.at(), None).encode_to_vec();
    encode_key(EVENTS_FIELD, WireType::LengthDelimited, &mut bytes);
    encode_varint(
        update.events(viewer).map(|event| event.len() as u64).sum(),
        &mut bytes,
    );
    update
        .events(viewer)
        .for_each(|event| bytes.extend_from_slice(event));
    bytes.into()
}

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
    pub(super) fn message(
        &self,
        id: Option<&RoomId>,
        cursor: Option<Version>,
        kind: Kind,
    ) -> Encoded {
        Encoded::new(&envelope(id, cursor, self.rooms.now(), Some(kind)))
    }

    pub(crate) async fn watch(
        &self,
        Call { caller, message }: Call<WatchTablesRequest>,
    ) -> Result<impl Stream<Item = Result<Encoded, Status>> + use<>, Status> {
        if message.tables.len() > MAX_TABLES {
            return Err(error::invalid_field(
                "tables",
                format_args!("must be at most {MAX_TABLES}"),
            ));
        }
        let mut wanted = BTreeMap::new();
        for table in &message.tables {
            let how = (
                table.cursor.parse().ok(),
                directory::invite_code(&table.invite_code)?,
            );
            if wanted
                .insert(wire::table_id(&table.table_id)?, how)
                .is_some()
            {
                return Err(error::invalid_field(
                    "tables",
                    "must not name a table twice",
                ));
            }
        }

        let (player, mut parts, mut attended) =
            (caller.player, vec![self.heartbeats()], Vec::new());
        for (id, (cursor, code)) in wanted {
            let admitted = match self.rooms.read(&id).await {
                Ok(room) if room.game.table.admits(player, code.as_deref()) => true,
                Err(Error::NotFound) => false,
                Err(failure) => return Err(room_status(failure)),
                Ok(_) => {
                    parts.push(
                        stream::iter([self.message(Some(&id), None, Kind::Gone(TableGone {}))])
                            .boxed(),
                    );
                    continue;
                }
            };
            parts.push(
                self.follow_table(&id, player, cursor.filter(|_| admitted), code, admitted)
                    .await?,
            );
            attended.push(id);
        }
        if let Some(filter) = message.lobby {
            let first = self.recent_lobby(filter).await?;
            parts.push(task(|out| self.clone().follow_lobby(filter, first, out)));
        }
        if message.notices {
            parts.push(task(|out| self.clone().send_notices(player, out)));
        }

        let (open, closed) = oneshot::channel::<()>();
        tokio::spawn(self.clone().attend(player, attended, closed));
        Ok(stream::select_all(parts).map(move |message| {
            let _until_dropped = &open;
            Ok(message)
        }))
    }

    fn heartbeats(&self) -> Part {
        let beats = stream::unfold(self.clone(), async |tables| {
            sleep(HEARTBEAT_INTERVAL).await;
            Some((
                tables.message(None, None, Kind::Heartbeat(Heartbeat {})),
                tables,
            ))
        });
        beats.boxed()
    }

    async fn follow_table(
        &self,
        id: &RoomId,
        player: PlayerId,
        cursor: Option<Version>,
        code: Option<String>,
        mut admitted: bool,
    ) -> Result<Part, Status> {
        let seen = self.rooms.watch(id, cursor).await.map_err(room_status)?;
        let (tables, id, viewer) = (self.clone(), id.clone(), Some(player));
        let mut render = move |seen: Seen<croupier_bots::BotTable>| {
            let (cursor, kind) = match seen {
                Seen::Gone => {
                    // Another table may take the id, so the next snapshot is checked afresh.
                    admitted = false;
                    (None, Kind::Gone(TableGone {}))
                }
                Seen::Snapshot(room)
                    if admitted || room.game.table.admits(player, code.as_deref()) =>
                {
                    admitted = true;
                    (
                        Some(room.version),
                        Kind::Snapshot(wire::table(&id, room.game.view(viewer))),
                    )
                }
                Seen::CaughtUp(version) if admitted => (Some(version), Kind::CaughtUp(CaughtUp {})),
                Seen::Update(update) if admitted => {
                    return update
                        .message(viewer, |viewer| frame(&id, &update, viewer))
                        .map(Encoded);
                }
                _ => return None,
            };
            Some(tables.message(Some(&id), cursor, kind))
        };
        Ok(seen.filter_map(move |seen| ready(render(seen))).boxed())
    }

    async fn follow_lobby(self, filter: TableFilter, mut lobby: Lobby, out: mpsc::Sender<Encoded>) {
        while out
            .send(self.message(None, None, Kind::Lobby(lobby.clone())))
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

    /// Tells the tables that the viewer is there, until the stream closes. A missed renewal only
    /// shortens a lease, so failures are ignored.
    async fn attend(self, viewer: PlayerId, ids: Vec<RoomId>, mut closed: oneshot::Receiver<()>) {
        let stream = self.rooms.random() as u32;
        let mut is_open = true;
        loop {
            for id in &ids {
                let command = if is_open {
                    Command::Attend { viewer, stream }
                } else {
                    Command::Depart { viewer, stream }
                };
                let _ = Box::pin(self.rooms.apply(id, None, command)).await;
            }
            if !is_open {
                return;
            }
            is_open = tokio::time::timeout(RENEW_PRESENCE_EVERY, &mut closed)
                .await
                .is_err();
        }
    }
}
