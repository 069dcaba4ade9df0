//! Replaces names that publish an e-mail address or a phone number, which issuers often give as a
//! user name. New players never get one, so these date from the release before.

use std::sync::Arc;
use std::time::Duration;

use croupier_api::events::v1::EventKind;
use croupier_game::PlayerId;
use croupier_server::sql::{Database, Transaction};

use super::Identity;
use super::name::{self, Name};
use super::players::{self, Account};
use crate::changes;
use crate::controls::account_changes;
use crate::error::Result;
use crate::events::Outbox;

/// Replicas of the release before go on making such names until a rollout ends.
const INTERVAL: Duration = Duration::from_hours(1);
const PLAYERS_PER_READ: i64 = 1000;

/// Gives a locked player a made-up name. One who has a password still logs in with the old name.
pub async fn replace(tx: &mut Transaction, outbox: Outbox, account: &mut Account) -> Result<()> {
    let name = Name::made_up("Player");
    sqlx::query(
        "UPDATE players SET name = $1,
             name_key = CASE WHEN EXISTS (SELECT 1 FROM passwords WHERE player_id = $3) THEN name_key ELSE $2 END
         WHERE id = $3",
    )
    .bind(&name.shown)
    .bind(&name.key)
    .bind(account.id.to_i64())
    .execute(&mut **tx)
    .await?;
    account.name = name.shown;
    outbox
        .tell(tx, EventKind::PlayerRenamed, account.id)
        .await?;
    account_changes::record(tx, account.id).await?;
    Ok(changes::record(tx, [account.id]).await?)
}

impl Identity {
    /// Replaces, now and every hour, those of players who sign in only through an issuer.
    pub async fn replace_published_names(self: Arc<Self>) {
        loop {
            match replace_all(&self.db, self.outbox).await {
                Ok(0) => {}
                Ok(count) => tracing::info!(count, "replaced names that were contact details"),
                Err(error) => {
                    tracing::warn!(%error, "cannot look for names that are contact details")
                }
            }
            tokio::time::sleep(INTERVAL).await;
        }
    }
}

async fn replace_all(db: &Database, outbox: Outbox) -> Result<usize> {
    let (mut after, mut replaced) = (-1_i64, 0);
    loop {
        let page: Vec<(i64, String)> = sqlx::query_as(
            "SELECT p.id, p.name FROM identities i JOIN players p ON p.id = i.player_id
             WHERE i.player_id > $1 AND NOT EXISTS (SELECT 1 FROM passwords WHERE player_id = p.id)
             ORDER BY i.player_id LIMIT $2",
        )
        .bind(after)
        .bind(PLAYERS_PER_READ)
        .fetch_all(db.pool())
        .await?;
        let Some(&(last, _)) = page.last() else {
            return Ok(replaced);
        };
        after = last;
        for (id, shown) in page {
            if !name::is_contact_detail(&shown) {
                continue;
            }
            let mut tx = db.write().await?;
            let mut account = players::lock(&mut tx, PlayerId::from_i64(id)).await?;
            // Another replica may have been first.
            if account.name == shown {
                replace(&mut tx, outbox, &mut account).await?;
                tx.commit().await?;
                replaced += 1;
            }
        }
    }
}
