//! One stream's walk through the feed. It has no queue: it reads when its client is ready for more.

use std::collections::HashMap;
use std::time::Duration;

use croupier_api::events::v1::{Event, EventKind, WatchEventsResponse};
use croupier_game::PlayerId;
use croupier_server::error::invalid_field;
use croupier_server::paging;
use croupier_server::sql::{Database, batch};
use prost::Message;
use sqlx::FromRow;
use tokio::time::{Instant, sleep_until};
use tonic::Status;

use super::places;
use crate::admin::named_keys;
use crate::apart;
use crate::error::{Error, Result};

const POLL_INTERVAL: Duration = Duration::from_millis(250);
/// Within the time that a channel between services waits for a message.
const HEARTBEAT: Duration = Duration::from_secs(5);
const ROWS_PER_READ: usize = 100;
/// A message takes no more rows once it has this much, so it stays within gRPC's usual 4 MB.
const FULL_MESSAGE_BYTES: usize = 512 << 10;
const CURSOR_SCOPE: &str = "events";

/// Where a stream begins.
pub enum Start {
    Oldest,
    Now,
    After(i64),
}

impl Start {
    pub fn parse(cursor: &str, from_now: bool) -> Result<Self, Status> {
        let place = paging::position(CURSOR_SCOPE, cursor)
            .map_err(|_| invalid_field("cursor", "did not come from this feed"))?;
        Ok(match place {
            Some(place) => Self::After(place),
            None if from_now => Self::Now,
            None => Self::Oldest,
        })
    }
}

pub struct Reader {
    db: Database,
    /// All of them, if empty.
    kinds: Vec<i32>,
    /// The named key that opened the stream, which ends when that is revoked.
    key: Option<String>,
    after: i64,
    /// Whether it is to start with the oldest event, and has not read one yet.
    wants_oldest: bool,
    /// What the client was last told.
    is_caught_up: bool,
    next_read: Instant,
    next_heartbeat: Instant,
}

impl Reader {
    pub async fn open(
        db: Database,
        start: Start,
        kinds: Vec<i32>,
        key: Option<String>,
    ) -> Result<Self> {
        let after = match start {
            Start::After(place) => place,
            Start::Oldest => 0,
            Start::Now => {
                places::assign_all(&db).await?;
                places::head(&db).await?.last_place
            }
        };
        Ok(Self {
            db,
            kinds,
            key,
            after,
            wants_oldest: matches!(start, Start::Oldest),
            is_caught_up: false,
            next_read: Instant::now(),
            next_heartbeat: Instant::now(),
        })
    }

    pub async fn next(&mut self) -> Result<WatchEventsResponse> {
        loop {
            sleep_until(self.next_read).await;
            let (mut events, caught_up) = self.read().await?;
            let now = Instant::now();
            if caught_up {
                self.next_read = now + POLL_INTERVAL;
            }
            if events.is_empty() && caught_up == self.is_caught_up && now < self.next_heartbeat {
                continue;
            }
            if let Some(key) = &self.key {
                named_keys::require_live(&self.db, key).await?;
            }
            self.add_names(&mut events).await?;
            (self.is_caught_up, self.next_heartbeat) = (caught_up, now + HEARTBEAT);
            return Ok(WatchEventsResponse {
                events,
                cursor: paging::token(CURSOR_SCOPE, &self.after),
                caught_up,
            });
        }
    }

    /// The next events of the wanted kinds, and whether they are the last for now.
    async fn read(&mut self) -> Result<(Vec<Event>, bool)> {
        // In a task, so that a client that stops reading is not left holding the feed's lock.
        let db = self.db.clone();
        let mut is_all = apart(async move { Ok(places::assign(&db).await?) }).await?;
        let mut rows: Vec<(i64, Vec<u8>)> = sqlx::query_as(
            "SELECT place, body FROM events WHERE place > $1 ORDER BY place LIMIT $2",
        )
        .bind(self.after)
        .bind(ROWS_PER_READ as i64)
        .fetch_all(self.db.pool())
        .await?;
        // After the read, so that rows pruned just before it are not passed over.
        let pruned_through = places::head(&self.db).await?.pruned_through;
        if std::mem::take(&mut self.wants_oldest) {
            self.after = pruned_through;
        } else if self.after < pruned_through {
            return Err(Error::CursorExpired);
        }
        is_all &= rows.len() < ROWS_PER_READ;
        rows.retain(|(place, _)| *place > self.after);

        let (mut events, mut bytes) = (Vec::new(), 0);
        for (place, body) in rows {
            if bytes > FULL_MESSAGE_BYTES {
                return Ok((events, false));
            }
            let row = WatchEventsResponse::decode(&body[..])
                .map_err(|_| Error::Internal(format!("the events at {place} are damaged")))?;
            for event in row.events {
                if self.kinds.is_empty() || self.kinds.contains(&event.kind) {
                    bytes += event.encoded_len();
                    events.push(event);
                }
            }
            self.after = place;
        }
        Ok((events, is_all))
    }

    async fn add_names(&self, events: &mut [Event]) -> sqlx::Result<()> {
        let named = |event: &Event| {
            let has_name = matches!(
                event.kind(),
                EventKind::PlayerRegistered | EventKind::PlayerRenamed
            );
            let player = event.player_id.parse().ok().filter(|_| has_name);
            player.map(PlayerId::to_i64)
        };
        let ids: Vec<_> = events.iter().filter_map(named).map(|id| [id]).collect();
        if ids.is_empty() {
            return Ok(());
        }
        let sql = "SELECT id, name FROM players WHERE id IN (SELECT id FROM {rows})";
        let select = batch::query(self.db.dialect(), "id BIGINT", &ids, sql);
        let rows = select.fetch_all(self.db.pool()).await?;
        let names: HashMap<i64, String> =
            (rows.iter().map(FromRow::from_row)).collect::<sqlx::Result<_>>()?;
        for event in events {
            if let Some(name) = named(event).and_then(|id| names.get(&id)) {
                event.player_name.clone_from(name);
            }
        }
        Ok(())
    }
}
