//! The record of what operators have done.

use croupier_api::accounts::v1::{AdminAction, AdminActionKind};
use croupier_game::{PlayerId, Timestamp};
use croupier_server::auth::SECRET_NAME;
use croupier_server::clock;
use croupier_server::sql::Transaction;
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Row};

use crate::error::{Error, Result};

/// Something that an operator asks for.
pub struct Action {
    pub id: String,
    pub kind: AdminActionKind,
    pub amount: i64,
    pub reason: String,
    pub operator: String,
    pub key_name: String,
    /// What it is done to, besides any player.
    pub subject: String,
}

/// An action's place in the record: its time and its id.
pub type Position = (i64, String);

pub struct Recorded {
    pub at: Timestamp,
    /// Whether an earlier call has already carried the action out.
    pub repeat: bool,
}

/// Adds an action unless its id is there already, and says whether it did.
pub async fn insert(
    tx: &mut Transaction,
    action: &Action,
    player: Option<PlayerId>,
    at: Timestamp,
) -> Result<bool> {
    let inserted = sqlx::query(
        "INSERT INTO admin_actions VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT (id) DO NOTHING",
    )
    .bind(&action.id)
    .bind(action.kind as i64)
    .bind(player.map(PlayerId::to_i64))
    .bind(action.amount)
    .bind(&action.reason)
    .bind(&action.operator)
    .bind(clock::to_sql(at))
    .bind(&action.key_name)
    .bind(&action.subject)
    .execute(&mut **tx)
    .await?;
    Ok(inserted.rows_affected() > 0)
}

/// Adds an action, or checks that it repeats the one that has its id.
pub async fn record(
    tx: &mut Transaction,
    action: &Action,
    player: Option<PlayerId>,
) -> Result<Recorded> {
    let is_new = insert(tx, action, player, clock::now()).await?;
    let (kind, stored_player, amount, reason, subject, at): (i64, Option<i64>, i64, String, String, _) =
        sqlx::query_as(
            "SELECT kind, player_id, amount, reason, subject, created_at FROM admin_actions WHERE id = $1",
        )
        .bind(&action.id)
        .fetch_one(&mut **tx)
        .await?;
    if (kind, amount, &reason, &subject)
        != (
            action.kind as i64,
            action.amount,
            &action.reason,
            &action.subject,
        )
        || stored_player != player.map(PlayerId::to_i64)
    {
        return Err(Error::RequestIdReused);
    }
    Ok(Recorded {
        at: clock::from_sql(at),
        repeat: !is_new,
    })
}

/// Actions from before a position, newest first.
pub async fn list(
    connection: &mut AnyConnection,
    player: Option<PlayerId>,
    before: Option<Position>,
    limit: usize,
) -> Result<Vec<(Position, AdminAction)>> {
    macro_rules! select {
        ($filter:literal) => {
            sqlx::query(concat!(
                "SELECT id, kind, player_id, amount, reason, operator, key_name, subject, created_at FROM admin_actions
                 WHERE (created_at, id) < ($1, $2) ", $filter, " ORDER BY created_at DESC, id DESC LIMIT $3"
            ))
        };
    }
    let (time, id) = before.unwrap_or((i64::MAX, String::new()));
    let query = if player.is_some() {
        select!("AND player_id = $4")
    } else {
        select!("")
    };
    let mut query = query.bind(time).bind(id).bind(limit as i64);
    if let Some(player) = player {
        query = query.bind(player.to_i64());
    }
    let rows = query.fetch_all(connection).await?;
    Ok(rows.iter().map(listed).collect::<sqlx::Result<_>>()?)
}

fn listed(row: &AnyRow) -> sqlx::Result<(Position, AdminAction)> {
    let or = |column, otherwise: &str| -> sqlx::Result<String> {
        let text: String = row.try_get(column)?;
        Ok(if text.is_empty() {
            otherwise.to_owned()
        } else {
            text
        })
    };
    let (key_name, at) = (or("key_name", SECRET_NAME)?, row.try_get("created_at")?);
    let player: Option<i64> = row.try_get("player_id")?;
    let action = AdminAction {
        kind: row.try_get("kind")?,
        player_id: (player.map(|id| PlayerId::from_i64(id).to_string())).unwrap_or_default(),
        amount: row.try_get("amount")?,
        reason: row.try_get("reason")?,
        operator: or("operator", &key_name)?,
        create_time: Some(clock::to_proto(clock::from_sql(at))),
        key_name,
        subject: row.try_get("subject")?,
    };
    Ok(((at, row.try_get("id")?), action))
}
