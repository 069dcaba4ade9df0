//! What operators do about abuse.

use std::time::Duration;

use croupier_api::accounts::v1::AbuseReport;
use croupier_game::Timestamp;

use super::Admin;
use super::log::{self, Action};
use crate::error::Result;
use crate::identity::name::Name;
use crate::identity::players::Account;
use crate::people::{chat, profile, reports};

impl Admin {
    pub async fn resolve_report(&self, report_id: &str, action: &Action) -> Result<AbuseReport> {
        let mut tx = self.db.write().await?;
        let report = reports::resolve(&mut tx, report_id).await?;
        log::record(&mut tx, action, report.player_id.parse().ok()).await?;
        tx.commit().await?;
        Ok(report)
    }

    /// The account, and when its mute ends.
    pub async fn mute(
        &self,
        player: &str,
        action: &Action,
        length: Duration,
    ) -> Result<(Account, Timestamp)> {
        let (mut tx, account, recorded) = self.begin_change(player, action).await?;
        let until = recorded.at + length;
        if !recorded.repeat {
            chat::mute(
                &mut tx,
                account.id,
                if length.is_zero() {
                    Timestamp::default()
                } else {
                    until
                },
            )
            .await?;
            tx.commit().await?;
        }
        Ok((account, until))
    }

    pub async fn rename(&self, player: &str, action: &Action, name: &Name) -> Result<Account> {
        let (mut tx, mut account, recorded) = self.begin_change(player, action).await?;
        if recorded.repeat {
            return Ok(account);
        }
        self.identity.rename(&mut tx, &mut account, name).await?;
        profile::replace_own_fields(&mut tx, account.id, Default::default()).await?;
        tx.commit().await?;
        Ok(account)
    }

    pub async fn enable_chat(&self, action: &Action, enabled: bool) -> Result<()> {
        let mut tx = self.db.write().await?;
        if !log::record(&mut tx, action, None).await?.repeat {
            chat::enable(&mut tx, enabled).await?;
        }
        Ok(tx.commit().await?)
    }
}
