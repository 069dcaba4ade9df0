//! A stream of one table that outlives its connections.

use croupier_api::house::v1::house_table_service_client::HouseTableServiceClient;
use croupier_api::house::v1::table::Round;
use croupier_api::house::v1::watch_table_response::Kind;
use croupier_api::house::v1::{Event, Table, WatchTableRequest, WatchTableResponse};
use croupier_api::{blackjack, roulette};
use tonic::{Response, Status, Streaming};

use super::{House, apply_event};
use crate::Authorized;
use crate::client::routed;
use crate::feed::{Change, Feed, StreamMessage};

/// Follows a blackjack or roulette table through any number of reconnections, and keeps its state.
pub struct HouseWatcher(Feed<WatchTableResponse>);

impl House {
    /// Follows what `request` names. With a cursor it gives the events after that, and has no
    /// table until a snapshot comes. The stream opens on the first [`HouseWatcher::next`].
    pub fn watch(&self, request: WatchTableRequest) -> HouseWatcher {
        HouseWatcher(Feed::new(&self.0.client, &self.0.replicas, request))
    }

    /// Follows a table, from a snapshot.
    pub fn watch_table(&self, table_id: &str) -> HouseWatcher {
        self.watch(WatchTableRequest {
            table_id: table_id.to_owned(),
            ..WatchTableRequest::default()
        })
    }
}

impl HouseWatcher {
    /// The table as of the last message given, between its snapshot and its deletion.
    pub fn table(&self) -> Option<&Table> {
        self.0.states().values().next()
    }

    /// Its round, if it is a blackjack table and has one.
    pub fn blackjack(&self) -> Option<&blackjack::v1::Round> {
        match self.table()?.round.as_ref()? {
            Round::Blackjack(round) => Some(round),
            Round::Roulette(_) => None,
        }
    }

    /// Its round, if it is a roulette table and has one.
    pub fn roulette(&self) -> Option<&roulette::v1::Round> {
        match self.table()?.round.as_ref()? {
            Round::Roulette(round) => Some(round),
            Round::Blackjack(_) => None,
        }
    }

    /// Where the stream would be resumed from.
    pub fn cursor(&self) -> &str {
        &self.0.request().cursor
    }

    /// The next message. Dropping the future loses none.
    pub async fn next(&mut self) -> Result<WatchTableResponse, Status> {
        self.0.next().await
    }
}

impl StreamMessage for WatchTableResponse {
    type Request = WatchTableRequest;
    type State = Table;
    type Event = Event;

    async fn open(
        channel: Authorized,
        request: Self::Request,
    ) -> Result<Response<Streaming<Self>>, Status> {
        let request = routed(request, |it| &it.table_id);
        HouseTableServiceClient::new(channel)
            .watch_table(request)
            .await
    }

    fn cursors(request: &mut Self::Request) -> impl Iterator<Item = (&str, &mut String)> {
        std::iter::once((&*request.table_id, &mut request.cursor))
    }

    fn read(&self) -> (&str, &str, Change<'_, Self>) {
        let change = match &self.kind {
            Some(Kind::Snapshot(state)) => Change::Snapshot(state),
            Some(Kind::Events(batch)) => Change::Events(&batch.events[..]),
            Some(Kind::Gone(_)) => Change::Gone,
            _ => Change::Nothing,
        };
        (&self.table_id, &self.cursor, change)
    }

    fn apply(state: &mut Table, viewer_id: &str, event: &Event) {
        apply_event(state, viewer_id, event);
    }
}
