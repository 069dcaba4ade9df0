//! Everything that is kept about a player, for them to take away.

use std::collections::HashSet;

use croupier_api::accounts::v1::{
    AccountSummary, AdminAction, ExportAccountResponse, Identity, SessionRecord,
};
use croupier_game::PlayerId;
use croupier_server::clock;
use croupier_server::sql::{Database, Transaction};
use futures::{Stream, StreamExt, stream};

use super::oidc::spelling;
use super::{password, players, rename};
use crate::error::Result;
use crate::friends::{invitations, view};
use crate::ledger::statement;
use crate::people::{blocks, profile, reports, statistics};
use crate::{admin, limits, report};

const ENTRIES_PER_MESSAGE: i64 = 500;
const MAX_ADMIN_ACTIONS: usize = 1000;

/// The summary, and then the statement up to the same moment, read as the client takes it.
pub async fn export(
    db: Database,
    player: PlayerId,
) -> Result<impl Stream<Item = Result<ExportAccountResponse>>> {
    let (summary, last_entry) = summarise(&db, player).await?;
    let first = ExportAccountResponse {
        summary: Some(summary),
        entries: Vec::new(),
    };
    let rest =
        stream::iter((1..=last_entry).step_by(ENTRIES_PER_MESSAGE as usize)).then(move |from| {
            let db = db.clone();
            async move {
                let entries = statement::read(
                    &db,
                    player,
                    from..=last_entry.min(from + ENTRIES_PER_MESSAGE - 1),
                )
                .await?;
                Ok(ExportAccountResponse {
                    summary: None,
                    entries,
                })
            }
        });
    Ok(stream::iter([Ok(first)]).chain(rest))
}

async fn summarise(db: &Database, player: PlayerId) -> Result<(AccountSummary, i64)> {
    let time = |millis| Some(clock::to_proto(clock::from_sql(millis)));
    let mut tx = db.snapshot().await?;
    let account = players::get(&mut tx, player).await?;
    let sessions = sqlx::query_as(
        "SELECT created_at, refreshed_at FROM sessions WHERE player_id = $1 ORDER BY created_at",
    )
    .bind(player.to_i64())
    .fetch_all(&mut *tx)
    .await?;
    let actions = admin::log::list(&mut tx, Some(player), None, MAX_ADMIN_ACTIONS).await?;
    let summary = AccountSummary {
        player: Some(account.to_proto()),
        balance: Some(account.balance),
        profile: profile::get(&mut tx, player).await?,
        blocked_players: blocks::list(&mut tx, player, -1, blocks::MAX_BLOCKS).await?,
        abuse_reports: reports::made_by(&mut tx, player).await?,
        limits: Some(limits::read(&mut tx, player).await?),
        games: report::read(&mut tx, player, None).await?.games,
        has_password: password::stored(&mut tx, player).await?.is_some(),
        identities: identities(&mut tx, player).await?,
        friends: Some(view::without_presence(&mut tx, player).await?),
        sent_invitations: invitations::sent_by(&mut tx, player).await?,
        poker: Some(statistics::read(&mut tx, player).await?),
        rename_time: rename::last(&mut tx, player).await?.map(clock::to_proto),
        sessions: sessions
            .into_iter()
            .map(|(created, refreshed)| SessionRecord {
                create_time: time(created),
                refresh_time: time(refreshed),
            })
            .collect(),
        admin_actions: actions
            .into_iter()
            .map(|(_, action)| AdminAction {
                operator: String::new(),
                key_name: String::new(),
                ..action
            })
            .collect(),
    };
    Ok((summary, account.last_entry))
}

pub async fn identities(tx: &mut Transaction, player: PlayerId) -> Result<Vec<Identity>> {
    let mut identities: Vec<(String, String)> = sqlx::query_as(
        "SELECT issuer, subject FROM identities WHERE player_id = $1 ORDER BY issuer",
    )
    .bind(player.to_i64())
    .fetch_all(&mut **tx)
    .await?;
    // An identity that is stored under two spellings of its issuer is still one.
    let mut seen = HashSet::new();
    identities.retain(|(issuer, subject)| {
        seen.insert((spelling::canonical(issuer).to_owned(), subject.clone()))
    });
    let identity = |(issuer, subject)| Identity { issuer, subject };
    Ok(identities.into_iter().map(identity).collect())
}
