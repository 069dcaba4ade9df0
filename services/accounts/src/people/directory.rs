//! Players as others see them, and finding them by name.

use croupier_api::accounts::v1::PublicPlayer;
use croupier_game::PlayerId;
use croupier_server::sql::Database;
use sqlx::Row;
use sqlx::any::AnyRow;

use super::profile;
use crate::identity::name::{self, Name};

/// Some collations sort other names in among those with a prefix, so more are read than are wanted.
const NAMES_PER_SEARCH: i64 = 200;

/// The player in a row that has the `id`, `name`, `name_key` and `profile` of `players`.
pub fn public_player(row: &AnyRow) -> sqlx::Result<PublicPlayer> {
    Ok(PublicPlayer {
        player_id: PlayerId::from_i64(row.try_get("id")?).to_string(),
        name: row.try_get("name")?,
        guest: row.try_get::<Option<String>, _>("name_key")?.is_none(),
        profile: profile::decode(&row.try_get::<String, _>("profile")?),
    })
}

/// Registered players whom `seeker` may find, whose names begin with `start` and follow `after`.
pub async fn find(
    db: &Database,
    seeker: PlayerId,
    start: &Name,
    after: &str,
) -> sqlx::Result<Vec<PublicPlayer>> {
    let rows = sqlx::query(
        "SELECT id, name, name_key, profile FROM players
         WHERE name_key >= $1 AND name_key > $2 AND state = 1 AND id <> $3
           AND NOT EXISTS (SELECT 1 FROM blocks WHERE blocker_id = $3 AND blocked_id = players.id)
           AND NOT EXISTS (SELECT 1 FROM blocks WHERE blocker_id = players.id AND blocked_id = $3)
         ORDER BY name_key LIMIT $4",
    )
    .bind(&start.key)
    .bind(after.replace('\0', ""))
    .bind(seeker.to_i64())
    .bind(NAMES_PER_SEARCH)
    .fetch_all(db.pool())
    .await?;
    let mut found = Vec::new();
    for row in rows {
        let (player, key) = (public_player(&row)?, row.try_get::<String, _>("name_key")?);
        // A player may log in with an e-mail address that is not their name, and must not be found by it.
        if key.starts_with(&start.key) && name::key(&player.name) == key {
            found.push(player);
        }
    }
    Ok(found)
}
