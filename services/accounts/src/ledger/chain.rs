//! Each table's chain, and the epoch that fences it.

use std::collections::HashMap;

use croupier_api::accounts::v1::{Chain, TableBooks};
use croupier_server::sql::{Transaction, batch};
use sqlx::FromRow;

use super::{Ledger, stakes};
use crate::error::Result;

impl Ledger {
    /// Ends `epoch` if it is the table's, and reads the books.
    pub async fn recover(&self, table_id: &str, epoch: i64) -> Result<TableBooks> {
        let mut tx = self.db.write().await?;
        let mut chain = lock(&mut tx, table_id).await?;
        if chain.epoch == epoch {
            chain.epoch += 1;
            sqlx::query("UPDATE chains SET epoch = epoch + 1 WHERE table_id = $1")
                .bind(table_id)
                .execute(&mut *tx)
                .await?;
        }
        let stakes = stakes::at_table(&mut tx, table_id).await?;
        tx.commit().await?;
        Ok(TableBooks {
            chain: Some(chain),
            stakes,
        })
    }

    pub async fn books(&self, table_id: &str) -> Result<TableBooks> {
        let mut tx = self.db.snapshot().await?;
        let chain = sqlx::query_as("SELECT epoch, sequence, hash FROM chains WHERE table_id = $1")
            .bind(table_id)
            .fetch_optional(&mut *tx)
            .await?;
        let stakes = stakes::at_table(&mut tx, table_id).await?;
        Ok(TableBooks {
            chain: Some(chain.map(from_row).unwrap_or_default()),
            stakes,
        })
    }
}

/// Locks a table's chain, which is first made if the table is new.
pub(super) async fn lock(tx: &mut Transaction, table_id: &str) -> Result<Chain> {
    Ok(lock_all(tx, &[[table_id]])
        .await?
        .remove(table_id)
        .unwrap_or_default())
}

/// The same for several different tables, in the order of their ids.
pub(super) async fn lock_all(
    tx: &mut Transaction,
    ids: &[[&str; 1]],
) -> Result<HashMap<String, Chain>> {
    let dialect = batch::dialect(tx);
    let select = || {
        let sql = "SELECT table_id, epoch, sequence, hash FROM chains
                   WHERE table_id IN (SELECT id FROM {rows}) ORDER BY table_id {lock}";
        batch::query(dialect, "id TEXT", ids, sql)
    };
    let mut rows = select().fetch_all(&mut **tx).await?;
    if rows.len() < ids.len() {
        let sql =
            "INSERT INTO chains SELECT id, 0, 0, '' FROM {rows} WHERE true ON CONFLICT DO NOTHING";
        batch::execute(tx, "id TEXT", ids, sql).await?;
        rows = select().fetch_all(&mut **tx).await?;
    }
    let chain = |row| {
        let (table_id, epoch, sequence, hash) = FromRow::from_row(row)?;
        Ok((table_id, from_row((epoch, sequence, hash))))
    };
    rows.iter().map(chain).collect()
}

pub(super) fn from_row((epoch, sequence, hash): (i64, i64, String)) -> Chain {
    Chain {
        epoch,
        sequence,
        hash: hex::decode(hash).unwrap_or_default(),
    }
}

pub(super) fn link_id(table_id: &str, sequence: i64) -> String {
    format!("table/{table_id}/{sequence}")
}

pub(super) async fn hash_at(
    tx: &mut Transaction,
    table_id: &str,
    head: &Chain,
    sequence: i64,
) -> Result<Option<String>> {
    Ok(match sequence {
        0 => Some(String::new()),
        _ if sequence == head.sequence => Some(hex::encode(&head.hash)),
        _ => {
            sqlx::query_scalar("SELECT fingerprint FROM transfers WHERE id = $1")
                .bind(link_id(table_id, sequence))
                .fetch_optional(&mut **tx)
                .await?
        }
    })
}
