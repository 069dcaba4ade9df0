//! A player's entries, as they read them.

use std::ops::RangeInclusive;

use croupier_api::accounts::v1::{Balance, StatementEntry};
use croupier_game::PlayerId;
use croupier_server::sql::Database;
use croupier_server::{clock, paging};
use sqlx::Row;
use sqlx::any::AnyRow;

use crate::error::Result;
use crate::identity::players;

pub fn balance(wallet: i64, at_tables: i64) -> Balance {
    Balance {
        wallet,
        at_tables,
        net_worth: wallet.saturating_add(at_tables),
    }
}

/// The entries with these numbers, oldest first. Numbers have no gaps, so the range bounds the work.
pub async fn read(
    db: &Database,
    player: PlayerId,
    numbers: RangeInclusive<i64>,
) -> sqlx::Result<Vec<StatementEntry>> {
    if numbers.is_empty() {
        return Ok(Vec::new());
    }
    let sql = "SELECT number, wallet_change, stake_change, wallet, at_tables, kind, game, table_id, reference, created_at
               FROM entries JOIN transfers ON transfers.id = transfer_id
               WHERE player_id = $1 AND number BETWEEN $2 AND $3 ORDER BY number";
    let query = sqlx::query(sql)
        .bind(player.to_i64())
        .bind(numbers.start())
        .bind(numbers.end());
    query
        .fetch_all(db.pool())
        .await?
        .iter()
        .map(entry)
        .collect()
}

/// A page of entries, newest first, and the token for the next.
pub async fn page(
    db: &Database,
    player: PlayerId,
    page_size: i32,
    page_token: &str,
) -> Result<(Vec<StatementEntry>, String)> {
    let scope = format!("statement {player}");
    let size = paging::size(page_size, 50, 500)? as i64;
    let newest: i64 = match paging::position(&scope, page_token)? {
        Some(number) => number,
        None => players::read(db, player).await?.last_entry,
    };
    let next = newest.saturating_sub(size);
    let mut entries = read(db, player, next + 1..=newest).await?;
    entries.reverse();
    let token = (next > 0).then(|| paging::token(&scope, &next));
    Ok((entries, token.unwrap_or_default()))
}

fn entry(row: &AnyRow) -> sqlx::Result<StatementEntry> {
    let table_id: String = row.try_get("table_id")?;
    Ok(StatementEntry {
        number: row.try_get("number")?,
        kind: row.try_get("kind")?,
        wallet_change: row.try_get("wallet_change")?,
        at_tables_change: row.try_get("stake_change")?,
        balance: Some(balance(row.try_get("wallet")?, row.try_get("at_tables")?)),
        game: row.try_get("game")?,
        table_id: super::split_table_id(&table_id).1.to_owned(),
        reference: row.try_get("reference")?,
        create_time: Some(clock::to_proto(clock::from_sql(row.try_get("created_at")?))),
    })
}
