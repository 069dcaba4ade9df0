//! What a player sees of their friends.

use std::collections::HashMap;

use croupier_api::accounts::v1::{Friend, FriendState, Friends, Presence, Venue};
use croupier_game::PlayerId;
use croupier_server::clock;
use croupier_server::sql::{Database, Transaction};
use sqlx::Row;

use super::invitations;
use crate::changes;
use crate::error::Result;
use crate::identity::{name, players};
use crate::ledger::{TOURNAMENT, split_table_id};
use crate::people::directory;

const _: () = assert!(FriendState::Friends as i32 == 1);

pub async fn share_presence(db: &Database, player: PlayerId, is_shared: bool) -> Result<()> {
    let mut tx = db.write().await?;
    players::lock(&mut tx, player).await?.active()?;
    let statement = match is_shared {
        true => "INSERT INTO presence_sharers VALUES ($1) ON CONFLICT DO NOTHING",
        false => "DELETE FROM presence_sharers WHERE player_id = $1",
    };
    let write = sqlx::query(statement).bind(player.to_i64());
    if write.execute(&mut *tx).await?.rows_affected() > 0 {
        changes::record_for_friends(&mut tx, [player]).await?;
    }
    Ok(tx.commit().await?)
}

/// With the presence of those who share it.
pub async fn read(db: &Database, player: PlayerId) -> Result<Friends> {
    let mut tx = db.snapshot().await?;
    let mut friends = without_presence(&mut tx, player).await?;
    if !friends.friends.is_empty() {
        let mut presences = presences(&mut tx, player).await?;
        for friend in &mut friends.friends {
            let id = friend.player.as_ref().map(|player| &player.player_id);
            friend.presence = id.and_then(|id| presences.remove(id));
        }
    }
    Ok(friends)
}

pub async fn without_presence(tx: &mut Transaction, player: PlayerId) -> Result<Friends> {
    let rows = sqlx::query(
        "SELECT id, name, name_key, profile, f.state, updated_at
         FROM friends f JOIN players p ON p.id = f.friend_id WHERE f.player_id = $1 AND p.state = 1 ORDER BY id",
    )
    .bind(player.to_i64())
    .fetch_all(&mut **tx)
    .await?;
    let mut friends = Vec::new();
    for row in rows {
        friends.push(Friend {
            player: Some(directory::public_player(&row)?),
            state: row.try_get("state")?,
            update_time: Some(clock::to_proto(clock::from_sql(row.try_get("updated_at")?))),
            presence: None,
        });
    }
    friends.sort_by_cached_key(|it| (it.player.as_ref()).map(|it| name::without_accents(&it.name)));
    let sharer = sqlx::query("SELECT player_id FROM presence_sharers WHERE player_id = $1");
    let sharer = sharer.bind(player.to_i64()).fetch_optional(&mut **tx);
    Ok(Friends {
        friends,
        shares_presence: sharer.await?.is_some(),
        invitations: invitations::waiting(tx, player).await?,
    })
}

/// By player id.
async fn presences(tx: &mut Transaction, player: PlayerId) -> Result<HashMap<String, Presence>> {
    let rows: Vec<(i64, i64, Option<String>)> = sqlx::query_as(
        "SELECT f.friend_id,
                (SELECT COUNT(*) FROM online_players o JOIN online_leases l ON l.id = o.lease_id
                 WHERE o.player_id = f.friend_id AND l.expires_at > $2),
                s.table_id
         FROM friends f JOIN presence_sharers p ON p.player_id = f.friend_id
         LEFT JOIN stakes s ON s.player_id = f.friend_id AND s.open = 1
         WHERE f.player_id = $1 AND f.state = 1 ORDER BY s.table_id",
    )
    .bind(player.to_i64())
    .bind(clock::to_sql(clock::now()))
    .fetch_all(&mut **tx)
    .await?;
    let mut presences = HashMap::<String, Presence>::new();
    for (friend, connections, table) in rows {
        let id = PlayerId::from_i64(friend).to_string();
        let presence = presences.entry(id).or_default();
        presence.online = connections > 0;
        presence.tables.extend(table.map(|table| {
            let (game, id) = match split_table_id(&table) {
                // The ledger cannot tell which tournaments are private, so none is named.
                (TOURNAMENT, _) => (TOURNAMENT, ""),
                venue => venue,
            };
            Venue {
                game: game.to_owned(),
                id: id.to_owned(),
            }
        }));
        presence.tables.dedup();
    }
    Ok(presences)
}
