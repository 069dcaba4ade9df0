//! Reads and writes one tournament's rows, inside a transaction.

use std::sync::Arc;

use croupier_rooms::RoomId;
use croupier_server::sql::{self, Transaction, batch};
use croupier_server::{Reason, clock, error};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::{AssertSqlSafe, query, query_as};
use tonic::Status;

use super::Found;
use crate::tournaments::{Head, Payment, Status as Progress, Update};

/// The form of a tournament's JSON, in all of its rows.
const FORMAT: i64 = 1;
pub(super) const HEAD_COLUMNS: &str = "id, format, created_at, plan, status";

pub(super) type HeadRow = (String, i64, i64, String, String);

pub(super) fn failed(failure: sqlx::Error) -> Status {
    sql::status(&failure)
}

pub(super) fn id(stored: String) -> Result<RoomId, Status> {
    stored.parse().map_err(error::internal)
}

fn encode(value: &impl Serialize) -> Result<String, Status> {
    serde_json::to_string(value).map_err(error::internal)
}

fn decode<T: DeserializeOwned>(text: &str) -> Result<T, Status> {
    // The parser's own message may quote the row, which holds the invite code.
    serde_json::from_str(text).map_err(|_| error::internal("a tournament's row is damaged"))
}

fn status(format: i64, text: &str) -> Result<Progress, Status> {
    let newer = "a later release stored this tournament; try again";
    match format {
        ..=FORMAT => decode(text),
        _ => Err(error::status(Reason::NewerFormat, newer)),
    }
}

pub(super) fn head((name, format, created_at, plan, text): HeadRow) -> Result<Head, Status> {
    Ok(Head {
        status: status(format, &text)?,
        id: id(name)?,
        created_at: clock::from_sql(created_at),
        plan: Arc::new(decode(&plan)?),
    })
}

pub(super) fn payment((state, name): (String, String)) -> Result<Payment, Status> {
    Ok(Payment {
        name,
        ..decode(&state)?
    })
}

/// `sql` selects the tournament's format and status, and may lock its row.
pub(super) async fn read(
    transaction: &mut Transaction,
    sql: AssertSqlSafe<String>,
    id: &RoomId,
    known: Option<u64>,
) -> Result<Option<Found>, Status> {
    let found = query_as(sql)
        .bind(id.as_str())
        .fetch_optional(&mut **transaction);
    let Some((format, text)): Option<(i64, String)> = found.await.map_err(failed)? else {
        return Ok(None);
    };
    let mut update = Update {
        status: status(format, &text)?,
        ..Update::default()
    };
    if known == Some(update.status.version) {
        return Ok(Some(Found::Same));
    }
    let known = known.filter(|known| *known < update.status.version);
    let changed = query_as(
        "SELECT CAST(0 AS BIGINT) AS kind, id, state, CAST('' AS TEXT) AS name
         FROM tournament_entries WHERE tournament_id = $1 AND version > $2
         UNION ALL SELECT 1, id, state, '' FROM tournament_tables WHERE tournament_id = $1 AND version > $2
         UNION ALL SELECT 2, id, state, name FROM tournament_payments WHERE tournament_id = $1 AND version > $2
         ORDER BY kind, id",
    )
    .bind(id.as_str())
    .bind(known.unwrap_or(0).cast_signed())
    .fetch_all(&mut **transaction);
    let changed: Vec<(i64, i64, String, String)> = changed.await.map_err(failed)?;
    for (kind, _, state, name) in changed {
        match kind {
            0 => update.entries.push(decode(&state)?),
            1 => update.tables.push(decode(&state)?),
            _ => update.payments.push(payment((state, name))?),
        }
    }
    if known.is_some() {
        return Ok(Some(Found::Changed(update)));
    }
    let sql = AssertSqlSafe(format!(
        "SELECT {HEAD_COLUMNS} FROM tournaments WHERE id = $1"
    ));
    let row = query_as(sql)
        .bind(id.as_str())
        .fetch_one(&mut **transaction);
    let head = head(row.await.map_err(failed)?)?;
    Ok(Some(Found::Whole(Box::new(head), update)))
}

fn ended(head: &Head) -> i64 {
    i64::from(head.is_over()) + i64::from(head.is_unused())
}

/// Gives `false` if anything that must be unique is taken.
pub(super) async fn insert(
    transaction: &mut Transaction,
    head: &Head,
    origin: Option<&str>,
) -> Result<bool, Status> {
    // The shared driver cannot tell PostgreSQL the type of a NULL, so none is bound.
    let inserted = query(
        "INSERT INTO tournaments VALUES ($1, $2, 0, $3, $4, $5, NULLIF($6, -1), NULLIF($7, ''),
             NULLIF($8, ''), NULLIF($9, ''), 0, $10, NULLIF($11, -1))
         ON CONFLICT DO NOTHING",
    )
    .bind(head.id.as_str())
    .bind(FORMAT)
    .bind(encode(&*head.plan)?)
    .bind(encode(&head.status)?)
    .bind(clock::to_sql(head.created_at))
    .bind(head.plan.host().map_or(-1, |host| host.to_i64()))
    .bind(head.plan.invite_code().unwrap_or_default())
    .bind(origin.unwrap_or_default())
    .bind(head.open_series().unwrap_or_default())
    .bind(head.sort_key())
    .bind(head.wake_at().map_or(-1, clock::to_sql))
    .execute(&mut **transaction);
    Ok(inserted.await.map_err(failed)?.rows_affected() > 0)
}

pub(super) async fn write(
    transaction: &mut Transaction,
    head: &Head,
    update: &Update,
) -> Result<(), Status> {
    let (id, version) = (head.id.as_str(), update.status.version.cast_signed());
    let updated = query(
        "UPDATE tournaments SET version = $2, status = $3, open_series = NULLIF($4, ''), ended = $5,
             sort_key = $6, wake_at = NULLIF($7, -1), origin = CASE WHEN $8 = 0 THEN origin END
         WHERE id = $1",
    )
    .bind(id)
    .bind(version)
    .bind(encode(&update.status)?)
    .bind(head.open_series().unwrap_or_default())
    .bind(ended(head))
    .bind(head.sort_key())
    .bind(head.wake_at().map_or(-1, clock::to_sql))
    .bind(i64::from(update.status.gives_up_origin()))
    .execute(&mut **transaction);
    updated.await.map_err(failed)?;

    let entries = update
        .entries
        .iter()
        .map(|it| Ok((id, it.id.0, version, encode(it)?)));
    let tables = update
        .tables
        .iter()
        .map(|it| Ok((id, it.row.id.0, version, encode(it)?)));
    let batches: [(Result<Vec<_>, Status>, _); 2] = [
        (
            entries.collect(),
            "INSERT INTO tournament_entries SELECT * FROM {rows} WHERE true ON CONFLICT (tournament_id, id)
             DO UPDATE SET version = excluded.version, state = excluded.state",
        ),
        (
            tables.collect(),
            "INSERT INTO tournament_tables SELECT * FROM {rows} WHERE true ON CONFLICT (tournament_id, id)
             DO UPDATE SET version = excluded.version, state = excluded.state",
        ),
    ];
    for (rows, sql) in batches {
        let columns = "tournament_id TEXT, id BIGINT, version BIGINT, state TEXT";
        (batch::execute(transaction, columns, &rows?, sql).await).map_err(failed)?;
    }

    let payments = update.payments.iter().map(|it| {
        let (entered, closed) = (i64::from(it.has_entered()), i64::from(it.is_closed));
        Ok((
            id,
            it.id,
            version,
            encode(it)?,
            it.player.to_i64(),
            &it.name,
            entered,
            closed,
        ))
    });
    let payments = payments.collect::<Result<Vec<_>, Status>>()?;
    let columns =
        "tournament_id TEXT, id BIGINT, version BIGINT, state TEXT, player_id BIGINT, name TEXT,
                   entered BIGINT, closed BIGINT";
    let sql = "INSERT INTO tournament_payments SELECT * FROM {rows} WHERE true ON CONFLICT (tournament_id, id)
               DO UPDATE SET version = excluded.version, state = excluded.state, name = excluded.name,
                   entered = excluded.entered, closed = excluded.closed";
    (batch::execute(transaction, columns, &payments, sql).await).map_err(failed)
}
