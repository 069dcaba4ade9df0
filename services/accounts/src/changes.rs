//! Tells every replica which players have changed, with no lock that writers would share.
//!
//! A counter would not do on PostgreSQL, where transactions commit out of order. Rows carry their
//! transaction's id, and a reader asks for those that its previous snapshot could not see.

use std::collections::BTreeSet;
use std::time::Duration;

use croupier_game::PlayerId;
use croupier_server::clock;
use croupier_server::sql::{Database, Dialect, Transaction, batch};

/// How long a change is kept.
pub const RETENTION: Duration = Duration::from_mins(5);
/// Goes before the id of a player whose friends are to be told. The first release skips those.
const FOR_FRIENDS: char = '@';

/// The players who have changed, each once.
#[derive(Default)]
pub struct Changed {
    /// In their chips, their name or their state.
    pub accounts: Vec<PlayerId>,
    /// In what their friends see of them, or in their own list of friends.
    pub for_friends: Vec<PlayerId>,
}

/// How far a reader has come.
#[derive(Clone, Debug)]
pub struct Cursor {
    position: String,
    /// When the database server started. After a restart or a failover, it may have lost changes.
    pub incarnation: String,
}

/// Notes that `tx` changes these players' accounts.
pub async fn record(
    tx: &mut Transaction,
    players: impl IntoIterator<Item = PlayerId>,
) -> sqlx::Result<()> {
    let changed = Changed {
        accounts: players.into_iter().collect(),
        ..Changed::default()
    };
    record_all(tx, changed).await
}

/// Notes that `tx` changes what these players, or their friends, see in a list of friends.
pub async fn record_for_friends(
    tx: &mut Transaction,
    players: impl IntoIterator<Item = PlayerId>,
) -> sqlx::Result<()> {
    let changed = Changed {
        for_friends: players.into_iter().collect(),
        ..Changed::default()
    };
    record_all(tx, changed).await
}

pub async fn record_all(tx: &mut Transaction, changed: Changed) -> sqlx::Result<()> {
    let marked = (changed.for_friends.iter()).map(|player| format!("{FOR_FRIENDS}{player}"));
    let accounts = changed.accounts.iter().map(PlayerId::to_string);
    let players: Vec<_> = accounts.chain(marked).collect();
    if players.is_empty() {
        return Ok(());
    }
    let sql = match batch::dialect(tx) {
        Dialect::Postgres => {
            "INSERT INTO player_changes VALUES (pg_current_xact_id()::TEXT::BIGINT, $1, $2)"
        }
        Dialect::Sqlite => {
            "INSERT INTO player_changes SELECT COALESCE(MAX(tx), 0) + 1, $1, $2 FROM player_changes"
        }
    };
    sqlx::query(sql)
        .bind(players.join(","))
        .bind(clock::to_sql(clock::now()))
        .execute(&mut **tx)
        .await?;
    Ok(())
}

/// The cursor for this moment.
pub async fn head(db: &Database) -> sqlx::Result<Cursor> {
    let sql = match db.dialect() {
        Dialect::Postgres => "SELECT pg_current_snapshot()::TEXT, pg_postmaster_start_time()::TEXT",
        Dialect::Sqlite => "SELECT CAST(COALESCE(MAX(tx), 0) AS TEXT), '' FROM player_changes",
    };
    let (position, incarnation) = sqlx::query_as(sql).fetch_one(db.pool()).await?;
    Ok(Cursor {
        position,
        incarnation,
    })
}

/// What has changed since `cursor`, and the next cursor.
pub async fn since(db: &Database, cursor: &Cursor) -> sqlx::Result<(Changed, Cursor)> {
    let sql = match db.dialect() {
        Dialect::Postgres => {
            "SELECT pg_current_snapshot()::TEXT, pg_postmaster_start_time()::TEXT, COALESCE(string_agg(players, ','), '')
             FROM player_changes
             WHERE tx >= pg_snapshot_xmin($1::pg_snapshot)::TEXT::BIGINT
               AND tx < pg_snapshot_xmax(pg_current_snapshot())::TEXT::BIGINT
               AND NOT pg_visible_in_snapshot(tx::TEXT::xid8, $1::pg_snapshot)"
        }
        Dialect::Sqlite => {
            "SELECT CAST(COALESCE(MAX(tx), $1) AS TEXT), '', COALESCE(string_agg(players, ','), '')
             FROM player_changes WHERE tx > CAST($1 AS BIGINT)"
        }
    };
    let (position, incarnation, players): (_, _, String) = sqlx::query_as(sql)
        .bind(&cursor.position)
        .fetch_one(db.pool())
        .await?;
    let mut changed = Changed::default();
    for word in players.split(',').collect::<BTreeSet<_>>() {
        match word.strip_prefix(FOR_FRIENDS) {
            Some(id) => changed.for_friends.extend(id.parse::<PlayerId>()),
            None => changed.accounts.extend(word.parse::<PlayerId>()),
        }
    }
    Ok((
        changed,
        Cursor {
            position,
            incarnation,
        },
    ))
}

/// Deletes old changes, but for the last, from which SQLite counts on.
pub async fn prune(db: &Database) -> sqlx::Result<()> {
    let mut tx = db.write().await?;
    sqlx::query("DELETE FROM player_changes WHERE created_at < $1 AND tx < (SELECT MAX(tx) FROM player_changes)")
        .bind(clock::to_sql(clock::now() - RETENTION))
        .execute(&mut *tx)
        .await?;
    tx.commit().await
}
