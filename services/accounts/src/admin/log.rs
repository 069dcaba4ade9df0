//! The record of what operators have done.

use croupier_api::accounts::v1::{AdminAction, AdminActionKind};
use croupier_game::{PlayerId, Timestamp};
use croupier_server::clock;
use croupier_server::sql::Transaction;
use sqlx::AnyConnection;

use crate::error::{Error, Result};

/// Something that an operator asks for.
pub struct Action {
    pub id: String,
    pub kind: AdminActionKind,
    pub amount: i64,
    pub reason: String,
    pub operator: String,
}

/// An action's place in the record: its time and its id.
pub type Position = (i64, String);

pub struct Recorded {
    pub at: Timestamp,
    /// Whether an earlier call has already carried the action out.
    pub repeat: bool,
}

pub async fn record(
    tx: &mut Transaction,
    action: &Action,
    player: Option<PlayerId>,
) -> Result<Recorded> {
    let (kind, player) = (action.kind as i64, player.map(PlayerId::to_i64));
    let inserted = sqlx::query(
        "INSERT INTO admin_actions VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (id) DO NOTHING",
    )
    .bind(&action.id)
    .bind(kind)
    .bind(player)
    .bind(action.amount)
    .bind(&action.reason)
    .bind(&action.operator)
    .bind(clock::to_sql(clock::now()))
    .execute(&mut **tx)
    .await?;
    let stored: (i64, Option<i64>, i64, String, i64) = sqlx::query_as(
        "SELECT kind, player_id, amount, reason, created_at FROM admin_actions WHERE id = $1",
    )
    .bind(&action.id)
    .fetch_one(&mut **tx)
    .await?;
    if (stored.0, stored.1, stored.2, &stored.3) != (kind, player, action.amount, &action.reason) {
        return Err(Error::RequestIdReused);
    }
    Ok(Recorded {
        at: clock::from_sql(stored.4),
        repeat: inserted.rows_affected() == 0,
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
            sqlx::query_as(concat!(
                "SELECT id, kind, player_id, amount, reason, operator, created_at FROM admin_actions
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
    let action =
        |(id, kind, player, amount, reason, operator, at): (_, _, Option<i64>, _, _, _, _)| {
            let player_id = player
                .map(|id| PlayerId::from_i64(id).to_string())
                .unwrap_or_default();
            let create_time = Some(clock::to_proto(clock::from_sql(at)));
            (
                (at, id),
                AdminAction {
                    kind,
                    player_id,
                    amount,
                    reason,
                    operator,
                    create_time,
                },
            )
        };
    Ok(query
        .fetch_all(connection)
        .await?
        .into_iter()
        .map(action)
        .collect())
}
