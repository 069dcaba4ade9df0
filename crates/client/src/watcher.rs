//! A stream of tables that outlives its connections.

use croupier_api::tables::v1::table_service_client::TableServiceClient;
use croupier_api::tables::v1::watch_tables_response::Kind;
use croupier_api::tables::v1::{
    Event, GetTableRequest, Table, WatchTablesRequest, WatchTablesResponse, WatchedTable,
};
use tonic::{Response, Status, Streaming};

use crate::client::routed;
use crate::feed::{Change, Feed, StreamMessage};
use crate::{Authorized, Client, apply_event};

/// Follows `WatchTables` through any number of reconnections, and keeps each table's state.
pub struct Watcher(pub(crate) Feed<WatchTablesResponse>);

impl Client {
    /// Follows what `request` names. The stream opens on the first [`Watcher::next`].
    pub fn watch(&self, request: WatchTablesRequest) -> Watcher {
        Watcher(Feed::new(self, &self.0.tables, request))
    }

    /// Follows one table.
    pub fn watch_table(&self, table_id: &str) -> Watcher {
        let table = WatchedTable {
            table_id: table_id.to_owned(),
            ..WatchedTable::default()
        };
        self.watch(WatchTablesRequest {
            tables: vec![table],
            ..WatchTablesRequest::default()
        })
    }
}

impl Watcher {
    /// A table as of the last message given, once its snapshot has come.
    pub fn table(&self, table_id: &str) -> Option<&Table> {
        self.0.states().get(table_id)
    }

    /// Where a table would be resumed from.
    pub fn cursor(&self, table_id: &str) -> Option<&str> {
        let mut tables = self.0.request().tables.iter();
        Some(&tables.find(|table| table.table_id == table_id)?.cursor)
    }

    /// The next message. Dropping the future loses none.
    pub async fn next(&mut self) -> Result<WatchTablesResponse, Status> {
        self.find_invited_tables().await?;
        self.0.next().await
    }

    /// Cursors are kept by a table's id, so one that is named by its invite code alone needs that.
    async fn find_invited_tables(&mut self) -> Result<(), Status> {
        let client = self.0.client().clone();
        for watched in &mut self.0.request_mut().tables {
            if watched.table_id.trim().is_empty() {
                let request = GetTableRequest {
                    invite_code: watched.invite_code.clone(),
                    ..GetTableRequest::default()
                };
                let found = client.get_table(request).await?.table;
                watched.table_id = found.unwrap_or_default().table_id;
            }
        }
        Ok(())
    }
}

impl StreamMessage for WatchTablesResponse {
    type Request = WatchTablesRequest;
    type State = Table;
    type Event = Event;

    async fn open(
        channel: Authorized,
        request: Self::Request,
    ) -> Result<Response<Streaming<Self>>, Status> {
        let request = routed(request, |it| {
            it.tables.first().map_or("", |it| &it.table_id)
        });
        TableServiceClient::new(channel).watch_tables(request).await
    }

    fn cursors(request: &mut Self::Request) -> impl Iterator<Item = (&str, &mut String)> {
        (request.tables.iter_mut()).map(|each| (&*each.table_id, &mut each.cursor))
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
