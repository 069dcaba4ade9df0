//! A stream of tables that outlives its connections.

use std::collections::BTreeMap;

use croupier_api::tables::v1::table_service_client::TableServiceClient;
use croupier_api::tables::v1::watch_tables_response::Kind;
use croupier_api::tables::v1::{
    GetTableRequest, Table, WatchTablesRequest, WatchTablesResponse, WatchedTable,
};
use tonic::Status;

use crate::reconnect::Reconnecting;
use crate::{Client, apply_event};

/// Follows `WatchTables` through any number of reconnections, and keeps each table's state.
pub struct Watcher {
    client: Client,
    request: WatchTablesRequest,
    stream: Reconnecting<WatchTablesResponse>,
    tables: BTreeMap<String, Table>,
}

impl Client {
    /// Follows what `request` names. The stream opens on the first [`Watcher::next`].
    pub fn watch(&self, request: WatchTablesRequest) -> Watcher {
        Watcher {
            client: self.clone(),
            request,
            stream: Reconnecting::new(self.0.options.patience),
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

    /// Where a table would be resumed from.
    pub fn cursor(&self, table_id: &str) -> Option<&str> {
        let mut tables = self.request.tables.iter();
        Some(&tables.find(|table| table.table_id == table_id)?.cursor)
    }

    /// The next message. Dropping the future loses none.
    pub async fn next(&mut self) -> Result<WatchTablesResponse, Status> {
        self.find_invited_tables().await?;
        let open = || {
            let (client, request) = (self.client.clone(), self.request.clone());
            async move {
                let request = &request;
                let call = |channel| async move {
                    TableServiceClient::new(channel)
                        .watch_tables(request.clone())
                        .await
                };
                client.call(&client.0.tables, call).await
            }
        };
        let message = self.stream.next(&self.client.0.tables, open).await?;
        self.take_in(&message);
        Ok(message)
    }

    /// Cursors are kept by a table's id, so one that is named by its invite code alone needs that.
    async fn find_invited_tables(&mut self) -> Result<(), Status> {
        for watched in &mut self.request.tables {
            if watched.table_id.trim().is_empty() {
                let request = GetTableRequest {
                    invite_code: watched.invite_code.clone(),
                    ..GetTableRequest::default()
                };
                let found = self.client.get_table(request).await?.table;
                watched.table_id = found.unwrap_or_default().table_id;
            }
        }
        Ok(())
    }

    pub(crate) fn take_in(&mut self, message: &WatchTablesResponse) {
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
