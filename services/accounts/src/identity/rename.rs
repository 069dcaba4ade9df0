//! Changes of name, by a player or an operator.

use croupier_api::events::v1::EventKind;
use croupier_game::{PlayerId, Timestamp};
use croupier_server::sql::Transaction;
use croupier_server::{Caller, clock};
use sqlx::AnyConnection;

use super::name::Name;
use super::players::{self, Account};
use super::{Identity, sessions};
use crate::controls::account_changes;
use crate::error::{Error, Result};
use crate::retrying;

pub async fn last(connection: &mut AnyConnection, player: PlayerId) -> Result<Option<Timestamp>> {
    let select = sqlx::query_scalar("SELECT renamed_at FROM renames WHERE player_id = $1");
    let at = select.bind(player.to_i64()).fetch_optional(connection);
    Ok(at.await?.map(clock::from_sql))
}

impl Identity {
    pub async fn change_name(&self, caller: &Caller, name: &Name) -> Result<Account> {
        retrying(|| self.try_change_name(caller, name)).await
    }

    async fn try_change_name(&self, caller: &Caller, name: &Name) -> Result<Account> {
        let mut tx = self.db.write().await?;
        let (mut account, _) = sessions::lock_caller(&mut tx, caller).await?;
        if account.name == name.shown {
            return Ok(account);
        }
        let last = last(&mut tx, account.id).await?;
        let next = last.map(|at| at + self.settings.rename_interval);
        if let Some(next) = next.filter(|next| clock::now() < *next) {
            return Err(Error::RenameTooSoon(next));
        }
        self.rename(&mut tx, &mut account, name).await?;
        tx.commit().await?;
        Ok(account)
    }

    /// Renames a locked player. A guest stays a guest.
    pub async fn rename(
        &self,
        tx: &mut Transaction,
        account: &mut Account,
        name: &Name,
    ) -> Result<()> {
        let (id, holder) = (account.id, players::named(tx, name).await?);
        if holder.is_some_and(|holder| holder.id != id) {
            return Err(Error::NameTaken);
        } else if account.guest {
            let update = sqlx::query("UPDATE players SET name = $1 WHERE id = $2");
            (update
                .bind(&name.shown)
                .bind(id.to_i64())
                .execute(&mut **tx))
            .await?;
            account.name.clone_from(&name.shown);
            account_changes::record(tx, id).await?;
        } else {
            players::take_name(tx, account, name).await?;
        }
        sqlx::query(
            "INSERT INTO renames VALUES ($1, $2) ON CONFLICT (player_id) DO UPDATE SET renamed_at = $2",
        )
        .bind(id.to_i64())
        .bind(clock::to_sql(clock::now()))
        .execute(&mut **tx)
        .await?;
        Ok(self.outbox.tell(tx, EventKind::PlayerRenamed, id).await?)
    }

    /// Registers a locked guest under `name`. If the name is taken, that is a lost race.
    pub(super) async fn register_guest(
        &self,
        tx: &mut Transaction,
        account: &mut Account,
        name: &Name,
    ) -> Result<()> {
        players::take_name(tx, account, name).await?;
        let kind = EventKind::PlayerRegistered;
        Ok(self.outbox.tell(tx, kind, account.id).await?)
    }
}
