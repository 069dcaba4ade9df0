//! What operators do. Each action is recorded in the transaction that carries it out.

pub mod log;
mod moderation;
pub mod named_keys;
pub mod search;

use std::collections::BTreeMap;
use std::sync::Arc;

use croupier_api::accounts::v1::{EntryKind, FindPlayerResponse, PlayerState, Profile};
use croupier_api::events::v1::EventKind;
use croupier_game::{PlayerId, Timestamp};
use croupier_server::clock;
use croupier_server::sql::{Database, Transaction};
use sqlx::AnyConnection;

use crate::controls::account_changes;
use crate::controls::switches::{self, UpgradeSwitch};
use crate::error::{Error, Result};
use crate::identity::name::Name;
use crate::identity::players::{self, Account};
use crate::identity::{Identity, export, keys};
use crate::ledger::{ADMIN_PREFIX, Journal, Ledger, stakes};
use crate::people::{chat, profile};
use log::{Action, Recorded};

/// Replicas of the first release write no events, so those from before the switch have gaps. Nor
/// do they erase what they do not know of when they delete an account.
const AFTER_ROLLOUT: [&str; 3] = [
    "DELETE FROM events",
    "DELETE FROM poker_statistics WHERE (SELECT state FROM players WHERE id = player_id) = 3",
    "DELETE FROM renames WHERE (SELECT state FROM players WHERE id = player_id) = 3",
];
const _: () = assert!(PlayerState::Deleted as i32 == 3);

#[derive(Clone)]
pub struct Admin {
    pub db: Database,
    pub identity: Arc<Identity>,
    pub ledger: Ledger,
    pub upgrade: UpgradeSwitch,
}

impl Admin {
    pub async fn find(&self, player: &str, action: &Action) -> Result<FindPlayerResponse> {
        let (mut tx, account, _) = self.begin(player, action).await?;
        let mute_end = chat::mute_end(&mut tx, account.id).await?;
        let found = FindPlayerResponse {
            player: Some(account.to_proto()),
            balance: Some(account.balance),
            stakes: stakes::of_player(&mut tx, account.id).await?,
            mute_end_time: mute_end.map(clock::to_proto),
            profile: profile::get(&mut tx, account.id).await?,
            identities: export::identities(&mut tx, account.id).await?,
        };
        tx.commit().await?;
        Ok(found)
    }

    /// Records a look at a player, before it is taken.
    pub async fn look_at(&self, player: &str, action: &Action) -> Result<Account> {
        let (tx, account, _) = self.begin(player, action).await?;
        tx.commit().await?;
        Ok(account)
    }

    /// Records a look that is at no one player.
    pub async fn record(&self, action: &Action) -> Result<()> {
        let mut tx = self.db.write().await?;
        log::record(&mut tx, action, None).await?;
        Ok(tx.commit().await?)
    }

    pub async fn set_studio_fields(
        &self,
        player: &str,
        action: &Action,
        studio_fields: BTreeMap<String, String>,
    ) -> Result<Profile> {
        self.upgrade.require().await?;
        let (mut tx, account, recorded) = self.begin_change(player, action).await?;
        let mut profile = profile::get(&mut tx, account.id).await?.unwrap_or_default();
        if !recorded.repeat {
            profile.studio_fields = studio_fields;
            profile::store(&mut tx, account.id, &profile).await?;
            account_changes::record(&mut tx, account.id).await?;
            tx.commit().await?;
        }
        Ok(profile)
    }

    pub async fn adjust(&self, player: &str, action: &Action) -> Result<Account> {
        let (mut tx, account, recorded) = self.begin_change(player, action).await?;
        if recorded.repeat {
            return Ok(account);
        }
        self.ledger
            .check_payment(&account, action.amount)
            .map_err(|refusal| Error::Refused(refusal.explain(Some(-action.amount))))?;
        let id = format!("{ADMIN_PREFIX}{}", action.id);
        Journal::pay(
            &mut tx,
            self.ledger.outbox,
            (id, EntryKind::Adjustment),
            account.id,
            action.amount,
            &action.reason,
        )
        .await?;
        let account = players::get(&mut tx, account.id).await?;
        tx.commit().await?;
        Ok(account)
    }

    /// The account, the code and its expiry.
    pub async fn issue_reset(
        &self,
        player: &str,
        action: &Action,
    ) -> Result<(Account, String, Timestamp)> {
        let (mut tx, account, recorded) = self.begin_change(player, action).await?;
        if account.guest {
            return Err(Error::NotRegistered);
        }
        let (code, expires_at) = self
            .identity
            .reset_code(&action.id, account.id, recorded.at);
        if !recorded.repeat {
            self.identity
                .store_reset_code(&mut tx, account.id, &code, expires_at)
                .await?;
            tx.commit().await?;
        }
        Ok((account, code, expires_at))
    }

    pub async fn set_state(
        &self,
        player: &str,
        action: &Action,
        state: PlayerState,
    ) -> Result<Account> {
        let (mut tx, mut account, recorded) = self.begin_change(player, action).await?;
        if !recorded.repeat {
            if account.state != state {
                let kind = match state {
                    PlayerState::Active => EventKind::PlayerUnbanned,
                    _ => EventKind::PlayerBanned,
                };
                self.ledger.outbox.tell(&mut tx, kind, account.id).await?;
            }
            let revoked = players::set_state(&mut tx, &mut account, state).await?;
            self.identity.commit(tx, revoked).await?;
        }
        Ok(account)
    }

    /// The newest key's id, and when it starts to sign.
    pub async fn rotate_key(
        &self,
        action: &Action,
        withdraw_old_keys: bool,
    ) -> Result<(String, Timestamp)> {
        let mut tx = self.db.write().await?;
        if !log::record(&mut tx, action, None).await?.repeat {
            self.identity
                .keys
                .rotate(&mut tx, withdraw_old_keys)
                .await?;
        }
        let newest = keys::newest(&mut tx)
            .await?
            .ok_or(sqlx::Error::RowNotFound)?;
        tx.commit().await?;
        Ok(newest)
    }

    /// Only the call that turns the switch on is recorded.
    pub async fn finish_upgrade(&self, action: &Action) -> Result<()> {
        let mut tx = self.db.write().await?;
        if switches::finish_upgrade(&mut tx).await? {
            log::record(&mut tx, action, None).await?;
            for statement in AFTER_ROLLOUT {
                sqlx::query(statement).execute(&mut *tx).await?;
            }
        }
        Ok(tx.commit().await?)
    }

    async fn begin(
        &self,
        player: &str,
        action: &Action,
    ) -> Result<(Transaction, Account, Recorded)> {
        let mut tx = self.db.write().await?;
        let id = resolve(&mut tx, player).await?;
        let account = players::lock(&mut tx, id).await?;
        let recorded = log::record(&mut tx, action, Some(id)).await?;
        Ok((tx, account, recorded))
    }

    async fn begin_change(
        &self,
        player: &str,
        action: &Action,
    ) -> Result<(Transaction, Account, Recorded)> {
        let begun = self.begin(player, action).await?;
        if begun.1.state == PlayerState::Deleted {
            Err(Error::AccountDeleted)
        } else {
            Ok(begun)
        }
    }
}

/// The player with this id or, failing that, this registered name.
pub async fn resolve(connection: &mut AnyConnection, player: &str) -> Result<PlayerId> {
    if let Ok(id) = player.parse() {
        match players::get(connection, id).await {
            Err(Error::PlayerNotFound) => {}
            found => return found.map(|account| account.id),
        }
    }
    let name = Name::parse(player).map_err(|_| Error::PlayerNotFound)?;
    players::named(connection, &name)
        .await?
        .map(|account| account.id)
        .ok_or(Error::PlayerNotFound)
}
