//! `EventService`.

use std::sync::Arc;

use croupier_api::events::v1::event_service_server::EventService;
use croupier_api::events::v1::{EventKind, WatchEventsRequest, WatchEventsResponse};
use croupier_server::error::{self, invalid_field};
use croupier_server::sql::Database;
use croupier_server::{Failure, GuardedStream, Lifecycle, Operator, Reason};
use futures::{StreamExt, stream};
use tokio::sync::Semaphore;
use tonic::{Request, Status};

use super::Reply;
use crate::controls::switches::UpgradeSwitch;
use crate::events::{Outbox, Reader, Start};

/// On one replica. Each polls the database.
const MAX_STREAMS: usize = 32;

pub struct EventRpc {
    db: Database,
    outbox: Outbox,
    upgrade: UpgradeSwitch,
    lifecycle: Lifecycle,
    streams: Arc<Semaphore>,
}

impl EventRpc {
    pub fn new(db: Database, outbox: Outbox, upgrade: UpgradeSwitch, lifecycle: Lifecycle) -> Self {
        Self {
            db,
            outbox,
            upgrade,
            lifecycle,
            streams: Arc::new(Semaphore::new(MAX_STREAMS)),
        }
    }
}

#[tonic::async_trait]
impl EventService for EventRpc {
    type WatchEventsStream = GuardedStream<WatchEventsResponse>;

    async fn watch_events(
        &self,
        request: Request<WatchEventsRequest>,
    ) -> Reply<Self::WatchEventsStream> {
        let key = Operator::of(&request).key().map(str::to_owned);
        let request = request.into_inner();
        let (start, mut kinds) = (
            Start::parse(&request.cursor, request.from_now)?,
            request.kinds,
        );
        kinds.sort_unstable();
        kinds.dedup();
        let is_kind = |kind| EventKind::try_from(kind).is_ok_and(|it| it != EventKind::Unspecified);
        if let Some(kind) = kinds.iter().find(|&&kind| !is_kind(kind)) {
            let problem = format_args!("{kind} is not a kind of event");
            return Err(invalid_field("kinds", problem));
        }
        if !self.outbox.is_on {
            let message = "the event feed is off; the operator turns it on with --event-retention";
            let failure = Failure::new(Reason::FeatureDisabled, message);
            return Err(failure.with("feature", "events").into());
        }
        self.upgrade.require().await?;
        let place = Arc::clone(&self.streams).try_acquire_owned().map_err(|_| {
            let message = format!("a replica serves at most {MAX_STREAMS} streams of events");
            Failure::new(Reason::TooManyStreams, message).with("limit", MAX_STREAMS)
        })?;

        let mut reader = Reader::open(self.db.clone(), start, kinds, key).await?;
        let first = reader.next().await?;
        let draining = self.lifecycle.draining();
        let rest = stream::try_unfold(
            (reader, draining, place),
            |(mut reader, draining, place)| async move {
                let message = draining.run_until_cancelled(reader.next()).await;
                let message = message.ok_or_else(error::shutting_down)??;
                Ok::<_, Status>(Some((message, (reader, draining, place))))
            },
        );
        Ok(stream::iter([Ok(first)]).chain(rest).boxed().into())
    }
}
