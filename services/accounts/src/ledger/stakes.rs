//! Reads open stakes, and marks those whose owners must leave.

use std::collections::{BTreeMap, HashMap};

use croupier_api::accounts::v1::Stake;
use croupier_game::PlayerId;
use croupier_server::sql::{Transaction, batch};
use sqlx::{AnyConnection, FromRow};

/// The players named in one poll of the access feed; the rest follow as these are cashed out.
const MAX_EVICTIONS: i64 = 10_000;

type Row = (String, String, i64, i64, i64);

macro_rules! select_open {
    ($rest:literal) => {
        sqlx::query_as(concat!(
            "SELECT id, table_id, player_id, balance, funded FROM stakes WHERE open = 1 ",
            $rest
        ))
    };
}

fn from_rows(rows: Vec<Row>) -> Vec<Stake> {
    let stake = |(stake_id, table_id, player, balance, funded)| Stake {
        stake_id,
        table_id,
        player_id: PlayerId::from_i64(player).to_string(),
        balance,
        funded,
    };
    rows.into_iter().map(stake).collect()
}

pub async fn at_table(connection: &mut AnyConnection, table_id: &str) -> sqlx::Result<Vec<Stake>> {
    select_open!("AND table_id = $1 ORDER BY id")
        .bind(table_id)
        .fetch_all(connection)
        .await
        .map(from_rows)
}

/// A stake, as a settlement changes it.
pub struct Holding {
    pub owner: PlayerId,
    pub balance: i64,
    pub open: bool,
    pub is_changed: bool,
}

/// One table's stakes, by id.
pub type Holdings = BTreeMap<String, Holding>;

/// The open stakes of each of these tables.
pub async fn holdings(
    tx: &mut Transaction,
    table_ids: &[[&str; 1]],
) -> sqlx::Result<HashMap<String, Holdings>> {
    let sql = "SELECT table_id, id, player_id, balance FROM stakes
               WHERE open = 1 AND table_id IN (SELECT id FROM {rows})";
    let select = batch::query(batch::dialect(tx), "id TEXT", table_ids, sql);
    let mut tables = HashMap::<String, Holdings>::new();
    for row in select.fetch_all(&mut **tx).await? {
        let (table_id, id, owner, balance) = FromRow::from_row(&row)?;
        let holding = Holding {
            owner: PlayerId::from_i64(owner),
            balance,
            open: true,
            is_changed: false,
        };
        tables.entry(table_id).or_default().insert(id, holding);
    }
    Ok(tables)
}

/// Open stakes in order of table and id, after the given table and id.
pub async fn list(
    connection: &mut AnyConnection,
    player: Option<PlayerId>,
    after: (&str, &str),
    limit: i64,
) -> sqlx::Result<Vec<Stake>> {
    let query = match player {
        Some(player) => select_open!(
            "AND player_id = $1 AND (table_id, id) > ($2, $3) ORDER BY table_id, id LIMIT $4"
        )
        .bind(player.to_i64()),
        None => select_open!("AND (table_id, id) > ($1, $2) ORDER BY table_id, id LIMIT $3"),
    };
    query
        .bind(after.0)
        .bind(after.1)
        .bind(limit)
        .fetch_all(connection)
        .await
        .map(from_rows)
}

pub async fn of_player(
    connection: &mut AnyConnection,
    player: PlayerId,
) -> sqlx::Result<Vec<Stake>> {
    select_open!("AND player_id = $1 ORDER BY table_id, id")
        .bind(player.to_i64())
        .fetch_all(connection)
        .await
        .map(from_rows)
}

/// Sets whether a player, whom `tx` has locked, must be cashed out of their tables.
pub async fn set_evicted(
    tx: &mut Transaction,
    player: PlayerId,
    evicted: bool,
) -> sqlx::Result<()> {
    sqlx::query("UPDATE stakes SET evicted = $1 WHERE player_id = $2 AND open = 1")
        .bind(i64::from(evicted))
        .bind(player.to_i64())
        .execute(&mut **tx)
        .await
        .map(drop)
}

pub async fn evicted_players(connection: &mut AnyConnection) -> sqlx::Result<Vec<PlayerId>> {
    let ids: Vec<i64> = sqlx::query_scalar(
        "SELECT DISTINCT player_id FROM stakes WHERE open = 1 AND evicted = 1 LIMIT $1",
    )
    .bind(MAX_EVICTIONS)
    .fetch_all(connection)
    .await?;
    Ok(ids.into_iter().map(PlayerId::from_i64).collect())
}
