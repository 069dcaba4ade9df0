//! Invitations to a table or a match. A player has at most one from each friend.

use std::time::Duration;

use croupier_api::accounts::v1::{FriendState, Invitation, SentInvitation, Venue};
use croupier_api::events::v1::{InvitationSent, event::Detail};
use croupier_game::PlayerId;
use croupier_server::sql::Database;
use croupier_server::{clock, random};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Row};

use super::relations;
use crate::changes;
use crate::error::{Error, Result};
use crate::events::{Outbox, event};
use crate::ledger::fingerprint;
use crate::people::{self, directory};

pub const LIFETIME: Duration = Duration::from_hours(24);

pub struct Draft<'a> {
    pub sender: PlayerId,
    pub player: PlayerId,
    pub venue: Venue,
    pub invite_code: String,
    pub request_id: Option<&'a str>,
}

fn oldest_kept() -> i64 {
    clock::to_sql(clock::now() - LIFETIME)
}

/// Gives the invitation's id.
pub async fn send(db: &Database, outbox: Outbox, draft: Draft<'_>) -> Result<String> {
    let (sender, player, venue) = (draft.sender, draft.player, draft.venue);
    let id = (draft.request_id).map_or_else(random::id, |id| fingerprint(&(sender, player, id)));
    let (mut tx, account) = people::begin(db, sender, player).await?;
    let state = relations::state(&mut tx, sender, player).await?;
    if state != Some(FriendState::Friends) || account.active().is_err() {
        return Err(Error::NotFriends);
    }
    let earlier: Option<(String, String)> =
        sqlx::query_as("SELECT game, venue_id FROM invitations WHERE player_id = $1 AND id = $2")
            .bind(player.to_i64())
            .bind(&id)
            .fetch_optional(&mut *tx)
            .await?;
    match earlier {
        Some((game, venue_id)) if game == venue.game && venue_id == venue.id => return Ok(id),
        Some(_) => return Err(Error::RequestIdReused),
        None => {}
    }
    sqlx::query(
        "INSERT INTO invitations VALUES ($1, $2, $3, $4, $5, $6, $7, 0)
         ON CONFLICT (player_id, sender_id) DO UPDATE
         SET id = $3, game = $4, venue_id = $5, invite_code = $6, created_at = $7, dismissed = 0",
    )
    .bind(player.to_i64())
    .bind(sender.to_i64())
    .bind(&id)
    .bind(&venue.game)
    .bind(&venue.id)
    .bind(draft.invite_code)
    .bind(clock::to_sql(clock::now()))
    .execute(&mut *tx)
    .await?;
    changes::record_for_friends(&mut tx, [player]).await?;
    let detail = Detail::InvitationSent(InvitationSent {
        invitation_id: id.clone(),
        sender_id: sender.to_string(),
        venue: Some(venue),
    });
    (outbox.record(&mut tx, vec![event(Some(player), detail)])).await?;
    tx.commit().await?;
    Ok(id)
}

/// The row stays, so that a late retry of the invitation does not bring it back.
pub async fn dismiss(db: &Database, player: PlayerId, id: &str) -> Result<()> {
    let mut tx = db.write().await?;
    let update = sqlx::query(
        "UPDATE invitations SET dismissed = 1 WHERE player_id = $1 AND id = $2 AND dismissed = 0",
    );
    let update = update.bind(player.to_i64()).bind(id);
    if update.execute(&mut *tx).await?.rows_affected() > 0 {
        changes::record_for_friends(&mut tx, [player]).await?;
    }
    Ok(tx.commit().await?)
}

fn venue(row: &AnyRow) -> sqlx::Result<Venue> {
    Ok(Venue {
        game: row.try_get("game")?,
        id: row.try_get("venue_id")?,
    })
}

/// Those that wait for a player, newest first.
pub async fn waiting(
    connection: &mut AnyConnection,
    player: PlayerId,
) -> sqlx::Result<Vec<Invitation>> {
    let rows = sqlx::query(
        "SELECT p.id, name, name_key, profile, i.id AS invitation_id, game, venue_id, invite_code, i.created_at
         FROM invitations i JOIN players p ON p.id = sender_id
         WHERE player_id = $1 AND dismissed = 0 AND i.created_at > $2 AND state = 1
         ORDER BY i.created_at DESC, i.id",
    )
    .bind(player.to_i64())
    .bind(oldest_kept())
    .fetch_all(connection)
    .await?;
    let invitation = |row: &AnyRow| {
        Ok(Invitation {
            invitation_id: row.try_get("invitation_id")?,
            sender: Some(directory::public_player(row)?),
            venue: Some(venue(row)?),
            invite_code: row.try_get("invite_code")?,
            create_time: Some(clock::to_proto(clock::from_sql(row.try_get("created_at")?))),
        })
    };
    rows.iter().map(invitation).collect()
}

pub async fn sent_by(
    connection: &mut AnyConnection,
    sender: PlayerId,
) -> sqlx::Result<Vec<SentInvitation>> {
    let select = sqlx::query(
        "SELECT player_id, game, venue_id, created_at FROM invitations WHERE sender_id = $1 ORDER BY created_at DESC",
    );
    let rows = select.bind(sender.to_i64()).fetch_all(connection).await?;
    let invitation = |row: &AnyRow| {
        Ok(SentInvitation {
            player_id: PlayerId::from_i64(row.try_get("player_id")?).to_string(),
            venue: Some(venue(row)?),
            create_time: Some(clock::to_proto(clock::from_sql(row.try_get("created_at")?))),
        })
    };
    rows.iter().map(invitation).collect()
}

pub async fn prune(db: &Database) -> sqlx::Result<()> {
    let mut tx = db.write().await?;
    let delete = sqlx::query("DELETE FROM invitations WHERE created_at <= $1");
    delete.bind(oldest_kept()).execute(&mut *tx).await?;
    tx.commit().await
}
