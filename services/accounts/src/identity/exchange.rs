//! Turns an issuer's token into a session, for the player that the identity is linked to.

use croupier_game::PlayerId;
use croupier_server::Caller;
use croupier_server::sql::{Transaction, batch};
use sqlx::FromRow;

use super::name::{self, Name};
use super::oidc::{Verified, spelling};
use super::{Identity, SignedIn, players, private_names, sessions};
use crate::error::{Error, Result};
use crate::retrying;

impl Identity {
    pub async fn exchange(
        &self,
        caller: Option<&Caller>,
        token: &str,
        name: Option<&Name>,
        request_id: Option<&str>,
    ) -> Result<SignedIn> {
        let identity = self.issuers.verify(token).await?;
        // An app may well fill the field in from the issuer's profile.
        let name = name.filter(|name| !name::is_contact_detail(&name.shown));
        retrying(|| self.try_exchange(caller, &identity, name, request_id)).await
    }

    async fn try_exchange(
        &self,
        caller: Option<&Caller>,
        identity: &Verified,
        name: Option<&Name>,
        request_id: Option<&str>,
    ) -> Result<SignedIn> {
        let mut tx = self.db.write().await?;
        let mine = match caller {
            Some(caller) => Some(sessions::lock_caller(&mut tx, caller).await?),
            None => None,
        };
        let username = (identity.username.as_deref()).and_then(|name| Name::parse(name).ok());
        let is_private = |name: &&Name| name::is_contact_detail(&name.shown);
        let wanted = name.or(username.as_ref().filter(|name| !is_private(name)));
        let (linked, is_taken) = look_up(&mut tx, identity, wanted).await?;

        if let Some(&first) = linked.first() {
            let (mut account, session) = match mine {
                Some((account, _)) if !linked.contains(&account.id) => {
                    return Err(Error::IdentityAlreadyLinked);
                }
                Some((account, session)) => (account, Some(session)),
                None => (players::lock(&mut tx, first).await?.active()?, None),
            };
            let private = username.as_ref().filter(is_private);
            if private.is_some_and(|name| name.shown == account.name) {
                private_names::replace(&mut tx, self.outbox, &mut account).await?;
            }
            return self.resume_or_open(tx, &account, session, request_id).await;
        }
        let needs_name = mine.as_ref().is_none_or(|(account, _)| account.guest);
        if needs_name && name.is_some() && is_taken {
            return Err(Error::NameTaken);
        }
        let name = wanted
            .filter(|_| !is_taken)
            .cloned()
            .unwrap_or_else(|| Name::made_up("Player"));
        let (mut account, session) = self.caller_or_new(&mut tx, caller, &name).await?;
        if needs_name {
            self.register_guest(&mut tx, &mut account, &name).await?;
        }
        link(&mut tx, identity, account.id).await?;
        self.resume_or_open(tx, &account, session, request_id).await
    }
}

/// The players that have the identity, and whether someone has the name.
///
/// The release before made a player for each spelling of an issuer. Someone who has two goes on
/// reaching each as they did, so the one under the token's own spelling comes first.
async fn look_up(
    tx: &mut Transaction,
    identity: &Verified,
    name: Option<&Name>,
) -> Result<(Vec<PlayerId>, bool)> {
    let (spellings, key) = (
        spelling::known(&identity.issuer),
        name.map(|name| &name.key),
    );
    let rows: Vec<_> = (0..)
        .zip(&spellings)
        .map(|(place, issuer): (i64, _)| (place, issuer, &identity.subject, key))
        .collect();
    // One statement reads both, so that a duplicate that commits meanwhile is seen whole or not at all.
    let sql = "SELECT (SELECT player_id FROM identities WHERE issuer = batch.spelling AND subject = batch.person),
                      (SELECT id FROM players WHERE name_key = batch.wanted)
               FROM {rows} ORDER BY batch.place";
    let columns = "place BIGINT, spelling TEXT, person TEXT, wanted TEXT";
    let (mut linked, mut is_taken) = (Vec::new(), false);
    for row in batch::query(batch::dialect(tx), columns, &rows, sql)
        .fetch_all(&mut **tx)
        .await?
    {
        let (player, name_holder): (Option<i64>, Option<i64>) = FromRow::from_row(&row)?;
        linked.extend(player.map(PlayerId::from_i64));
        is_taken = name_holder.is_some();
    }
    Ok((linked, is_taken))
}

async fn link(tx: &mut Transaction, identity: &Verified, player: PlayerId) -> Result<()> {
    for issuer in spelling::to_store(&identity.issuer) {
        let inserted = sqlx::query(
            "INSERT INTO identities VALUES ($1, $2, $3) ON CONFLICT (player_id, issuer) DO NOTHING",
        )
        .bind(issuer)
        .bind(&identity.subject)
        .bind(player.to_i64())
        .execute(&mut **tx)
        .await?;
        if inserted.rows_affected() == 0 {
            return Err(Error::IdentityAlreadyLinked);
        }
    }
    Ok(())
}
