//! What a signed-in player does to their own account.

use croupier_api::accounts::v1::PlayerState;
use croupier_api::events::v1::EventKind;
use croupier_server::Caller;
use croupier_server::sql::Transaction;

use super::password::{self, Password};
use super::{Identity, players, sessions};
use crate::error::{Error, Result};

const ERASURES: [&str; 15] = [
    "UPDATE players SET name = '', name_key = NULL, limits = '', profile = '' WHERE id = $1",
    "DELETE FROM blocks WHERE blocker_id = $1",
    "DELETE FROM blocks WHERE blocked_id = $1",
    "DELETE FROM abuse_reports WHERE reporter_id = $1",
    "DELETE FROM limit_requests WHERE player_id = $1",
    "DELETE FROM passwords WHERE player_id = $1",
    "DELETE FROM password_resets WHERE player_id = $1",
    "DELETE FROM identities WHERE player_id = $1",
    "DELETE FROM sessions WHERE player_id = $1",
    "DELETE FROM friends WHERE player_id = $1 OR friend_id = $1",
    "DELETE FROM invitations WHERE player_id = $1 OR sender_id = $1",
    "DELETE FROM presence_sharers WHERE player_id = $1",
    "DELETE FROM online_players WHERE player_id = $1",
    "DELETE FROM poker_statistics WHERE player_id = $1",
    "DELETE FROM renames WHERE player_id = $1",
];

impl Identity {
    pub async fn change_password(
        &self,
        caller: &Caller,
        current: &Password,
        new: &Password,
    ) -> Result<()> {
        if !self.has_password(caller).await? {
            return Err(Error::PasswordNotSet);
        }
        let hash = self.hasher.hash(new).await?;
        let Some((mut tx, _)) = self.lock_with_password(caller.player, current).await? else {
            let already_changed = self.lock_with_password(caller.player, new).await?;
            return already_changed.map(drop).ok_or(Error::CredentialsWrong);
        };
        sessions::lock_caller(&mut tx, caller).await?;
        password::store(&mut tx, caller.player, &hash).await?;
        let revoked = sessions::end(&mut tx, caller.player, |id, _| id != &*caller.session).await?;
        self.commit(tx, revoked).await
    }

    pub async fn delete(&self, caller: &Caller, password: &Password) -> Result<()> {
        let mut tx = match self.has_password(caller).await? {
            true => {
                self.lock_with_password(caller.player, password)
                    .await?
                    .ok_or(Error::CredentialsWrong)?
                    .0
            }
            false => self.db.write().await?,
        };
        let (account, _) = sessions::lock_caller(&mut tx, caller).await?;
        self.erase(tx, account).await
    }

    /// Deletes a locked account, and commits.
    pub(super) async fn erase(
        &self,
        mut tx: Transaction,
        mut account: players::Account,
    ) -> Result<()> {
        for erasure in ERASURES {
            sqlx::query(erasure)
                .bind(account.id.to_i64())
                .execute(&mut *tx)
                .await?;
        }
        (self
            .outbox
            .tell(&mut tx, EventKind::PlayerDeleted, account.id))
        .await?;
        let revoked = players::set_state(&mut tx, &mut account, PlayerState::Deleted).await?;
        self.commit(tx, revoked).await
    }

    async fn has_password(&self, caller: &Caller) -> Result<bool> {
        Ok(
            password::stored(&mut *self.db.pool().acquire().await?, caller.player)
                .await?
                .is_some(),
        )
    }
}
