//! What operators do. Each action is recorded in the transaction that carries it out.

pub mod log;
mod moderation;

use std::sync::Arc;

use croupier_api::accounts::v1::{EntryKind, PlayerState, Stake};
use croupier_game::{PlayerId, Timestamp};
use croupier_server::sql::{Database, Transaction};
use sqlx::AnyConnection;

use crate::controls::switches;
use crate::error::{Error, Result};
use crate::identity::name::Name;
use crate::identity::players::{self, Account};
use crate::identity::{Identity, keys};
use crate::ledger::{Journal, Ledger, stakes};
use log::{Action, Recorded};

#[derive(Clone)]
pub struct Admin {
    pub db: Database,
    pub identity: Arc<Identity>,
    pub ledger: Ledger,
}

impl Admin {
    pub async fn find(&self, player: &str, action: &Action) -> Result<(Account, Vec<Stake>)> {
        let (mut tx, account, _) = self.begin(player, action).await?;
        let stakes = stakes::of_player(&mut tx, account.id).await?;
        tx.commit().await?;
        Ok((account, stakes))
    }

    pub async fn adjust(&self, player: &str, action: &Action) -> Result<Account> {
        let (mut tx, account, recorded) = self.begin_change(player, action).await?;
        if recorded.repeat {
            return Ok(account);
        }
        self.ledger
            .check_wallet(account.balance.wallet, action.amount, 0)
            .map_err(Error::Refused)?;
        let id = format!("admin/{}", action.id);
        Journal::pay(
            &mut tx,
            id,
            EntryKind::Adjustment,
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
