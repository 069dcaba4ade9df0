//! Requests and friendships.

use croupier_api::accounts::v1::FriendState;
use croupier_api::events::v1::{FriendRequested, event::Detail};
use croupier_game::PlayerId;
use croupier_server::clock;
use croupier_server::sql::{Database, Transaction};

use crate::changes;
use crate::error::{Error, Result};
use crate::events::{Outbox, event};
use crate::people::{self, blocks};

/// With the requests that a player has sent.
pub const MAX_FRIENDS: i64 = 200;
/// Older ones make way, so that a flood of requests cannot shut out a real one for good.
const MAX_RECEIVED: i64 = 100;

/// How `other` stands, as `player` sees it.
pub async fn state(
    tx: &mut Transaction,
    player: PlayerId,
    other: PlayerId,
) -> Result<Option<FriendState>> {
    let state: Option<i32> =
        sqlx::query_scalar("SELECT state FROM friends WHERE player_id = $1 AND friend_id = $2")
            .bind(player.to_i64())
            .bind(other.to_i64())
            .fetch_optional(&mut **tx)
            .await?;
    Ok(state.and_then(|state| state.try_into().ok()))
}

async fn set(
    tx: &mut Transaction,
    player: PlayerId,
    other: PlayerId,
    state: FriendState,
) -> Result<()> {
    sqlx::query(
        "INSERT INTO friends VALUES ($1, $2, $3, $4)
         ON CONFLICT (player_id, friend_id) DO UPDATE SET state = $3, updated_at = $4",
    )
    .bind(player.to_i64())
    .bind(other.to_i64())
    .bind(state as i64)
    .bind(clock::to_sql(clock::now()))
    .execute(&mut **tx)
    .await?;
    Ok(changes::record_for_friends(tx, [player]).await?)
}

/// Banned players are not shown, and so could not be removed to make room.
async fn require_room(tx: &mut Transaction, player: PlayerId) -> Result<()> {
    let count: i64 = sqlx::query_scalar(
        "SELECT COUNT(*) FROM friends f JOIN players p ON p.id = f.friend_id
         WHERE f.player_id = $1 AND f.state <> $2 AND p.state = 1",
    )
    .bind(player.to_i64())
    .bind(FriendState::RequestReceived as i64)
    .fetch_one(&mut **tx)
    .await?;
    (count < MAX_FRIENDS)
        .then_some(())
        .ok_or(Error::TooManyFriends)
}

async fn befriend(tx: &mut Transaction, one: PlayerId, other: PlayerId) -> Result<()> {
    set(tx, one, other, FriendState::Friends).await?;
    set(tx, other, one, FriendState::Friends).await
}

pub async fn request(
    db: &Database,
    outbox: Outbox,
    sender: PlayerId,
    player: PlayerId,
) -> Result<FriendState> {
    use FriendState::{Friends, RequestReceived, RequestSent};
    let (mut tx, account) = people::begin(db, sender, player).await?;
    account.active().map_err(|_| Error::PlayerNotFound)?;
    if blocks::exists(&mut tx, sender, player).await? {
        return Err(Error::PlayerBlocked);
    }
    let own = state(&mut tx, sender, player).await?;
    match own {
        Some(Friends) => return Ok(Friends),
        Some(RequestSent) => {}
        _ => require_room(&mut tx, sender).await?,
    }
    let theirs = state(&mut tx, player, sender).await?;
    if theirs == Some(RequestSent) {
        befriend(&mut tx, sender, player).await?;
        tx.commit().await?;
        return Ok(Friends);
    }
    if own.is_none() {
        set(&mut tx, sender, player, RequestSent).await?;
    }
    if theirs.is_none() && !blocks::exists(&mut tx, player, sender).await? {
        drop_oldest_requests(&mut tx, player).await?;
        set(&mut tx, player, sender, RequestReceived).await?;
        let sender_id = sender.to_string();
        let detail = Detail::FriendRequested(FriendRequested { sender_id });
        (outbox.record(&mut tx, vec![event(Some(player), detail)])).await?;
    }
    tx.commit().await?;
    Ok(RequestSent)
}

/// Leaves room for one more request.
async fn drop_oldest_requests(tx: &mut Transaction, player: PlayerId) -> Result<()> {
    sqlx::query(
        "DELETE FROM friends WHERE player_id = $1 AND state = $2 AND friend_id NOT IN (
             SELECT friend_id FROM friends WHERE player_id = $1 AND state = $2 ORDER BY updated_at DESC LIMIT $3)",
    )
    .bind(player.to_i64())
    .bind(FriendState::RequestReceived as i64)
    .bind(MAX_RECEIVED - 1)
    .execute(&mut **tx)
    .await?;
    Ok(())
}

pub async fn accept(db: &Database, player: PlayerId, sender: PlayerId) -> Result<()> {
    let (mut tx, _) = people::begin(db, player, sender).await?;
    match state(&mut tx, player, sender).await? {
        Some(FriendState::Friends) => return Ok(()),
        Some(FriendState::RequestReceived) => require_room(&mut tx, player).await?,
        _ => return Err(Error::FriendRequestNotFound),
    }
    befriend(&mut tx, player, sender).await?;
    Ok(tx.commit().await?)
}

pub async fn remove(db: &Database, player: PlayerId, other: PlayerId) -> Result<()> {
    let (mut tx, _) = people::begin(db, player, other).await?;
    // Someone whose request the caller has never seen must not notice this.
    if state(&mut tx, player, other).await?.is_some() {
        sever(&mut tx, player, other).await?;
    }
    Ok(tx.commit().await?)
}

/// Ends whatever there is between two locked players.
pub async fn sever(tx: &mut Transaction, one: PlayerId, other: PlayerId) -> Result<()> {
    let mut deleted = 0;
    for statement in [
        "DELETE FROM friends WHERE (player_id = $1 AND friend_id = $2) OR (player_id = $2 AND friend_id = $1)",
        "DELETE FROM invitations WHERE (player_id = $1 AND sender_id = $2) OR (player_id = $2 AND sender_id = $1)",
    ] {
        let delete = sqlx::query(statement).bind(one.to_i64());
        let delete = delete.bind(other.to_i64()).execute(&mut **tx);
        deleted += delete.await?.rows_affected();
    }
    if deleted > 0 {
        changes::record_for_friends(tx, [one, other]).await?;
    }
    Ok(())
}
