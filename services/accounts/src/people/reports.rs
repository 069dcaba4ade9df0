//! Players' complaints about each other.

use croupier_api::accounts::v1::{AbuseKind, AbuseReport};
use croupier_api::events::v1::{ReportFiled, event::Detail};
use croupier_game::PlayerId;
use croupier_server::sql::{Database, Transaction};
use croupier_server::{clock, random};
use sqlx::AnyConnection;

use crate::error::{Error, Result};
use crate::events::{Outbox, event};

pub const MAX_OPEN_REPORTS: i64 = 20;

type Row = (String, i64, i64, i32, String, String, i64, i64);

macro_rules! select_where {
    ($rest:literal) => {
        sqlx::query_as(concat!("SELECT id, reporter_id, player_id, kind, comment, quote, created_at, resolved_at FROM abuse_reports WHERE ", $rest))
    };
}

fn report(
    (report_id, reporter, player, kind, comment, quote, created_at, resolved_at): Row,
) -> AbuseReport {
    let time = |millis| (millis != 0).then(|| clock::to_proto(clock::from_sql(millis)));
    AbuseReport {
        report_id,
        reporter_id: PlayerId::from_i64(reporter).to_string(),
        player_id: PlayerId::from_i64(player).to_string(),
        kind,
        comment,
        quote,
        create_time: time(created_at),
        resolve_time: time(resolved_at),
    }
}

pub async fn add(
    db: &Database,
    outbox: Outbox,
    reporter: PlayerId,
    player: PlayerId,
    kind: AbuseKind,
    [comment, quote]: [String; 2],
) -> Result<()> {
    let (mut tx, _) = super::begin(db, reporter, player).await?;
    let replaced: Option<String> = sqlx::query_scalar(
        "DELETE FROM abuse_reports WHERE reporter_id = $1 AND player_id = $2 AND resolved = 0 RETURNING id",
    )
    .bind(reporter.to_i64())
    .bind(player.to_i64())
    .fetch_optional(&mut *tx)
    .await?;
    let id = replaced.clone().unwrap_or_else(random::id);
    if replaced.is_none() {
        let filed = Detail::ReportFiled(ReportFiled {
            report_id: id.clone(),
            reporter_id: reporter.to_string(),
            kind: kind.into(),
        });
        outbox
            .record(&mut tx, vec![event(Some(player), filed)])
            .await?;
    }
    let (reporter, player) = (reporter.to_i64(), player.to_i64());
    let open = sqlx::query_scalar(
        "SELECT COUNT(*) FROM abuse_reports WHERE reporter_id = $1 AND resolved = 0",
    );
    let open: i64 = open.bind(reporter).fetch_one(&mut *tx).await?;
    if open >= MAX_OPEN_REPORTS {
        return Err(Error::TooManyReports);
    }
    sqlx::query("INSERT INTO abuse_reports VALUES ($1, $2, $3, $4, $5, $6, $7, 0, 0)")
        .bind(id)
        .bind(reporter)
        .bind(player)
        .bind(kind as i64)
        .bind(comment)
        .bind(quote)
        .bind(clock::to_sql(clock::now()))
        .execute(&mut *tx)
        .await?;
    Ok(tx.commit().await?)
}

/// Reports from after a time and an id, oldest first.
pub async fn list(
    db: &Database,
    resolved: bool,
    (time, id): (i64, String),
    limit: usize,
) -> Result<Vec<AbuseReport>> {
    let select = select_where!(
        "resolved = $1 AND (created_at, id) > ($2, $3) ORDER BY created_at, id LIMIT $4"
    );
    let select = select
        .bind(i64::from(resolved))
        .bind(time)
        .bind(id)
        .bind(limit as i64);
    Ok(select
        .fetch_all(db.pool())
        .await?
        .into_iter()
        .map(report)
        .collect())
}

/// The latest that a player has made.
pub async fn made_by(
    connection: &mut AnyConnection,
    reporter: PlayerId,
) -> Result<Vec<AbuseReport>> {
    let select = select_where!("reporter_id = $1 ORDER BY created_at DESC LIMIT 1000")
        .bind(reporter.to_i64());
    Ok(select
        .fetch_all(connection)
        .await?
        .into_iter()
        .map(report)
        .collect())
}

pub async fn resolve(tx: &mut Transaction, id: &str) -> Result<AbuseReport> {
    sqlx::query(
        "UPDATE abuse_reports SET resolved = 1, resolved_at = $1 WHERE id = $2 AND resolved = 0",
    )
    .bind(clock::to_sql(clock::now()))
    .bind(id)
    .execute(&mut **tx)
    .await?;
    let found = select_where!("id = $1")
        .bind(id)
        .fetch_optional(&mut **tx)
        .await?;
    found.map(report).ok_or(Error::ReportNotFound)
}
