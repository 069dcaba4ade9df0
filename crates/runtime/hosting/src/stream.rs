//! One server stream that carries many rooms, and heartbeats.
//!
//! Every service's stream response has the same first eight fields, which are written here by
//! number: the room's id, the cursor, the server's time, and then each [`Kind`]. Field 15 is the
//! cursor's sequence number.

use std::collections::{BTreeMap, VecDeque};
use std::future::ready;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use bytes::Bytes;
use croupier_api::Encoded;
use croupier_game::{Game, PlayerId, Timestamp};
use croupier_rooms::{Error, Host, RoomId, Rooms, Seen, Update, Version};
use croupier_server::clock;
use croupier_server::error::{invalid_field, out_of_bounds};
use futures::stream::{self, BoxStream, Stream, StreamExt};
use prost::Message;
use prost::encoding::{WireType, encode_key, encode_varint};
use tokio::time::{Instant, sleep};
use tonic::Status;

use crate::{Attendance, invite};

pub(crate) const MAX_ROOMS: usize = 32;
const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(15);

/// Some of a stream's messages.
pub type Part = BoxStream<'static, Encoded>;

/// A host whose rooms can be streamed. Its [`Host::encode`] must give a batch of one event, so that
/// batches can be joined by joining their bytes.
pub trait Streamed: Host {
    /// How often a room must be told that a stream is still open.
    const RENEW_PRESENCE_EVERY: Duration;

    /// Whether `viewer`, who gave this invite code, may see the room.
    fn admits(game: &Self::Game, viewer: PlayerId, code: Option<&str>) -> bool;

    /// The room as `viewer` sees it, encoded.
    fn snapshot(id: &RoomId, game: &Self::Game, viewer: PlayerId) -> Vec<u8>;

    /// Tells a room that one of the viewer's streams is open, or has closed.
    fn presence(viewer: PlayerId, stream: u32, is_open: bool) -> <Self::Game as Game>::Command;
}

#[derive(Message)]
struct Envelope {
    #[prost(string, tag = "1")]
    id: String,
    #[prost(string, tag = "2")]
    cursor: String,
    #[prost(message, optional, tag = "3")]
    server_time: Option<prost_types::Timestamp>,
    #[prost(int64, tag = "15")]
    sequence: i64,
}

/// What a message says, as the number of the field that holds it.
enum Kind {
    Snapshot = 4,
    Events = 5,
    CaughtUp = 6,
    Gone = 7,
    Heartbeat = 8,
}

/// Wraps a body, which is encoded already, without decoding it.
fn frame(
    (id, cursor): (Option<&RoomId>, Option<Version>),
    at: Timestamp,
    kind: Kind,
    body: &[&[u8]],
) -> Bytes {
    let envelope = Envelope {
        id: id.map(RoomId::to_string).unwrap_or_default(),
        cursor: cursor.as_ref().map(Version::to_string).unwrap_or_default(),
        server_time: Some(clock::to_proto(at)),
        sequence: cursor.map_or(0, |cursor| cursor.sequence.cast_signed()),
    };
    let mut bytes = envelope.encode_to_vec();
    encode_key(kind as u32, WireType::LengthDelimited, &mut bytes);
    encode_varint(body.iter().map(|part| part.len() as u64).sum(), &mut bytes);
    body.iter().for_each(|part| bytes.extend_from_slice(part));
    bytes.into()
}

/// The rooms that a request asks for, each with its cursor and invite code.
pub struct Wanted(BTreeMap<RoomId, (Option<Version>, Option<String>)>);

impl Wanted {
    /// Checks the id, cursor and invite code of each entry in the request's `field`.
    pub fn new<'a>(
        field: &str,
        entries: impl ExactSizeIterator<Item = (Result<RoomId, Status>, &'a str, &'a str)>,
    ) -> Result<Self, Status> {
        if entries.len() > MAX_ROOMS {
            let problem = format_args!("must be at most {MAX_ROOMS}");
            return Err(out_of_bounds(field, (0, MAX_ROOMS), problem));
        }
        let mut wanted = BTreeMap::new();
        for (id, cursor, code) in entries {
            let how = (cursor.parse().ok(), invite::code(code)?);
            if wanted.insert(id?, how).is_some() {
                return Err(invalid_field(field, "must not name the same one twice"));
            }
        }
        Ok(Self(wanted))
    }
}

/// Streams the rooms and the service's own `parts`, and keeps the rooms told that `viewer` is there.
pub async fn watch<H: Streamed>(
    rooms: &Arc<Rooms<H>>,
    viewer: PlayerId,
    wanted: Wanted,
    mut parts: Vec<Part>,
    attendance: &Attendance,
) -> Result<impl Stream<Item = Result<Encoded, Status>> + use<H>, Error> {
    let mut attended = Vec::new();
    for (id, (cursor, code)) in wanted.0 {
        let admitted = match rooms.read(&id).await {
            Ok(room) if H::admits(&room.game, viewer, code.as_deref()) => true,
            Err(Error::NotFound) => false,
            Err(failure) => return Err(failure),
            Ok(_) => {
                let gone = frame((Some(&id), None), rooms.now(), Kind::Gone, &[]);
                parts.push(stream::iter([Encoded(gone)]).boxed());
                continue;
            }
        };
        let seen = rooms.watch(&id, cursor.filter(|_| admitted)).await?;
        let mut follower = Follower {
            rooms: Arc::clone(rooms),
            id: id.clone(),
            viewer,
            code,
            admitted,
        };
        let messages = seen.filter_map(move |seen| ready(follower.render(seen).map(Encoded)));
        parts.push(messages.boxed());
        attended.push(id);
    }

    let viewing = (viewer, rooms.random() as u32);
    let attend = |id| attendance.join(rooms, id, viewing);
    let attending: Vec<_> = attended.into_iter().map(attend).collect();
    let messages = with_heartbeats(Arc::clone(rooms), in_turn(parts));
    Ok(messages.map(move |message| {
        let _until_dropped = &attending;
        Ok(message)
    }))
}

/// Streams one room as someone with no seat sees it, whomever it admits, and does not tell the room.
/// `snapshot` encodes that view. Once the room is gone there are only heartbeats, as another room
/// may take its id.
pub async fn spectate<H: Host>(
    rooms: &Arc<Rooms<H>>,
    id: RoomId,
    cursor: &str,
    snapshot: fn(&RoomId, &H::Game) -> Vec<u8>,
) -> Result<Part, Error> {
    let seen = rooms.watch(&id, cursor.parse().ok()).await?;
    let (clock, mut is_gone) = (Arc::clone(rooms), false);
    let mut render = move |seen: Seen<H::Game>| {
        let (cursor, kind, body) = match seen {
            _ if is_gone => return None,
            Seen::Gone => {
                is_gone = true;
                (None, Kind::Gone, Vec::new())
            }
            Seen::Snapshot(room) => (
                Some(room.version),
                Kind::Snapshot,
                snapshot(&id, &room.game),
            ),
            Seen::CaughtUp(version) => (Some(version), Kind::CaughtUp, Vec::new()),
            Seen::Update(update) => return events_message(&id, &update, None),
        };
        Some(frame((Some(&id), cursor), clock.now(), kind, &[&body]))
    };
    let messages = seen.filter_map(move |seen| ready(render(seen).map(Encoded)));
    Ok(with_heartbeats(Arc::clone(rooms), messages.boxed()).boxed())
}

/// What `viewer` may see of a commit, if anything.
fn events_message(id: &RoomId, update: &Update, viewer: Option<PlayerId>) -> Option<Bytes> {
    update.message(viewer, |viewer| {
        let events: Vec<_> = update.events(viewer).map(|event| &event[..]).collect();
        let place = (Some(id), Some(update.version()));
        frame(place, update.at(), Kind::Events, &events)
    })
}

/// Merges the parts. They are few, so to poll them all costs less than to track which has woken.
fn in_turn(parts: Vec<Part>) -> impl Stream<Item = Encoded> + Unpin {
    let mut parts = VecDeque::from(parts);
    stream::poll_fn(move |context| {
        for _ in 0..parts.len() {
            let Some(mut part) = parts.pop_front() else {
                break;
            };
            let polled = part.poll_next_unpin(context);
            if !matches!(polled, Poll::Ready(None)) {
                parts.push_back(part);
            }
            if matches!(polled, Poll::Ready(Some(_))) {
                return polled;
            }
        }
        Poll::Pending
    })
}

/// Adds heartbeats. One that is nearly due follows the next message, and so shares its packet.
fn with_heartbeats<H: Host>(
    rooms: Arc<Rooms<H>>,
    mut messages: impl Stream<Item = Encoded> + Unpin,
) -> impl Stream<Item = Encoded> {
    let (mut timer, mut is_due) = (Box::pin(sleep(HEARTBEAT_INTERVAL)), false);
    stream::poll_fn(move |context| {
        if !is_due && let Poll::Ready(Some(message)) = messages.poll_next_unpin(context) {
            is_due = timer.deadline() < Instant::now() + HEARTBEAT_INTERVAL / 3;
            return Poll::Ready(Some(message));
        }
        if !std::mem::take(&mut is_due) {
            std::task::ready!(timer.as_mut().poll(context));
        }
        timer.as_mut().reset(Instant::now() + HEARTBEAT_INTERVAL);
        let beat = frame((None, None), rooms.now(), Kind::Heartbeat, &[]);
        Poll::Ready(Some(Encoded(beat)))
    })
}

/// One viewer's messages about one room.
struct Follower<H: Host> {
    rooms: Arc<Rooms<H>>,
    id: RoomId,
    viewer: PlayerId,
    code: Option<String>,
    admitted: bool,
}

impl<H: Streamed> Follower<H> {
    fn render(&mut self, seen: Seen<H::Game>) -> Option<Bytes> {
        let (id, viewer) = (&self.id, self.viewer);
        let (cursor, kind, body) = match seen {
            Seen::Gone => {
                // Another room may take the id, so the next snapshot is checked afresh.
                self.admitted = false;
                (None, Kind::Gone, Vec::new())
            }
            Seen::Snapshot(room)
                if self.admitted || H::admits(&room.game, viewer, self.code.as_deref()) =>
            {
                self.admitted = true;
                let body = H::snapshot(id, &room.game, viewer);
                (Some(room.version), Kind::Snapshot, body)
            }
            Seen::CaughtUp(version) if self.admitted => (Some(version), Kind::CaughtUp, Vec::new()),
            Seen::Update(update) if self.admitted => {
                return events_message(id, &update, Some(viewer));
            }
            _ => return None,
        };
        Some(frame((Some(id), cursor), self.rooms.now(), kind, &[&body]))
    }
}
