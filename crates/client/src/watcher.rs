//! A stream of tables that outlives its connections.

use std::collections::BTreeMap;
use std::time::Duration;

use croupier_api::tables::v1::table_service_client::TableServiceClient;
use croupier_api::tables::v1::watch_tables_response::Kind;
use croupier_api::tables::v1::{Table, WatchTablesRequest, WatchTablesResponse, WatchedTable};
use tokio::time::{Instant, timeout_at};
use tonic::{Status, Streaming};

use crate::client::is_expiry;
use crate::retry::Backoff;
use crate::{Client, apply_event};

/// A heartbeat is due every 15 s, so a stream this quiet is dead.
const SILENCE: Duration = Duration::from_secs(20);

/// Follows `WatchTables` through any number of reconnections, and keeps each table's state.
pub struct Watcher {
    client: Client,
    request: WatchTablesRequest,
    /// The open stream, and the ticket of its replica.
    stream: Option<(Streaming<WatchTablesResponse>, usize)>,
    heard_at: Instant,
    tables: BTreeMap<String, Table>,
}

impl Client {
    /// Follows what `request` names. The stream opens on the first [`Watcher::next`].
    pub fn watch(&self, request: WatchTablesRequest) -> Watcher {
        Watcher {
            client: self.clone(),
            request,
            stream: None,
            heard_at: Instant::now(),
            tables: BTreeMap::new(),
        }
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
        self.tables.get(table_id)
    }

    /// The next message. Dropping the future loses none.
    pub async fn next(&mut self) -> Result<WatchTablesResponse, Status> {
        let mut backoff = Backoff::new(self.client.0.options.patience);
        loop {
            let Some((stream, ticket)) = &mut self.stream else {
                self.open().await?;
                continue;
            };
            let status = match timeout_at(self.heard_at + SILENCE, stream.message()).await {
                Ok(Ok(Some(message))) => {
                    self.take_in(&message);
                    return Ok(message);
                }
                Ok(Ok(None)) => Status::unavailable("the stream ended"),
                Ok(Err(status)) => status,
                Err(_) => Status::unavailable("the stream fell silent"),
            };
            let ticket = *ticket;
            self.stream = None;
            if !is_expiry(&status) {
                self.client.0.tables.move_on(ticket);
                backoff.after(status).await?;
            }
        }
    }

    async fn open(&mut self) -> Result<(), Status> {
        let (replicas, request) = (&self.client.0.tables, &self.request);
        let open = |channel| async move {
            TableServiceClient::new(channel)
                .watch_tables(request.clone())
                .await
        };
        self.stream = Some((self.client.call(replicas, open).await?, replicas.pick().0));
        self.heard_at = Instant::now();
        Ok(())
    }

    fn take_in(&mut self, message: &WatchTablesResponse) {
        self.heard_at = Instant::now();
        let id = &message.table_id;
        match &message.kind {
            Some(Kind::Snapshot(table)) => drop(self.tables.insert(id.clone(), table.clone())),
            Some(Kind::Gone(_)) => drop(self.tables.remove(id)),
            Some(Kind::Events(batch)) => {
                if let Some(table) = self.tables.get_mut(id) {
                    let viewer = &self.client.player().player_id;
                    batch
                        .events
                        .iter()
                        .for_each(|event| apply_event(table, viewer, event));
                }
            }
            _ => {}
        }
        let mut watched = self.request.tables.iter_mut();
        if let Some(table) = watched.find(|table| table.table_id.trim().eq_ignore_ascii_case(id))
            && (!message.cursor.is_empty() || matches!(message.kind, Some(Kind::Gone(_))))
        {
            table.cursor.clone_from(&message.cursor);
        }
    }
}
