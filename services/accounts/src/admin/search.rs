//! Finds players for support staff.
//!
//! No index serves part of a name, and the databases do not agree on letter case, so names are
//! read and compared here, a bounded number in each call.

use croupier_game::PlayerId;
use croupier_server::sql::Database;

use crate::error::Result;
use crate::identity::name;

const NAMES_PER_READ: usize = 2_000;
const READS_PER_CALL: usize = 50;
/// Each issuer may have a player with one subject.
const MAX_EXACT: i64 = 20;

/// The players whose id or outside identity is `query`.
pub async fn exact(db: &Database, query: &str) -> Result<Vec<PlayerId>> {
    let id = query.to_ascii_lowercase().parse().map(PlayerId::to_i64);
    let ids: Vec<i64> = sqlx::query_scalar(
        "SELECT id FROM players WHERE id = $1
         UNION SELECT player_id FROM identities WHERE subject = $2 ORDER BY 1 LIMIT $3",
    )
    .bind(id.unwrap_or(-1))
    .bind(query)
    .bind(MAX_EXACT)
    .fetch_all(db.pool())
    .await?;
    Ok(ids.into_iter().map(PlayerId::from_i64).collect())
}

/// Up to `limit` players with ids above `after` whose names hold `query`, and where to go on from.
pub async fn by_name(
    db: &Database,
    query: &str,
    mut after: i64,
    limit: usize,
) -> Result<(Vec<PlayerId>, Option<i64>)> {
    let (wanted, mut found) = (name::without_accents(query), Vec::new());
    for _ in 0..READS_PER_CALL {
        let names: Vec<(i64, String)> =
            sqlx::query_as("SELECT id, name FROM players WHERE id > $1 ORDER BY id LIMIT $2")
                .bind(after)
                .bind(NAMES_PER_READ as i64)
                .fetch_all(db.pool())
                .await?;
        for (id, name) in &names {
            if name::without_accents(name).contains(&wanted) {
                if found.len() == limit {
                    return Ok((found, Some(after)));
                }
                found.push(PlayerId::from_i64(*id));
            }
            after = *id;
        }
        if names.len() < NAMES_PER_READ {
            return Ok((found, None));
        }
    }
    Ok((found, Some(after)))
}
