//! What others see of a player, besides their name.

use croupier_api::accounts::v1::{Profile, Standing};
use croupier_game::PlayerId;
use croupier_server::error::out_of_bounds;
use croupier_server::sql::{Database, batch};
use croupier_server::text;
use prost::Message;
use sqlx::{AnyConnection, Row};
use tonic::Status;

use crate::error::{Error, Result};
use crate::identity::players;

const MAX_KEY_BYTES: usize = 64;
const MAX_ENTRIES: usize = 8;
/// A profile is stored again with every change of every table where its owner sits.
const MAX_METADATA_BYTES: usize = 256;

fn key(field: &str, key: &str) -> Result<String, Status> {
    let (key, is_plain) = (key.trim(), |byte: u8| {
        byte.is_ascii_alphanumeric() || b"-_".contains(&byte)
    });
    if key.len() <= MAX_KEY_BYTES && key.bytes().all(is_plain) {
        return Ok(key.to_owned());
    }
    Err(out_of_bounds(
        field,
        (0, MAX_KEY_BYTES),
        format_args!("a key is at most {MAX_KEY_BYTES} letters, digits, dashes and underscores"),
    ))
}

pub fn check(
    Profile {
        avatar_key,
        metadata,
    }: Profile,
) -> Result<Profile, Status> {
    const FIELD: &str = "profile.metadata";
    let size: usize = metadata
        .iter()
        .map(|(key, value)| key.len() + value.len())
        .sum();
    if metadata.len() > MAX_ENTRIES || size > MAX_METADATA_BYTES {
        let max = if metadata.len() > MAX_ENTRIES {
            MAX_ENTRIES
        } else {
            MAX_METADATA_BYTES
        };
        return Err(out_of_bounds(
            FIELD,
            (0, max),
            format_args!("must be at most {MAX_ENTRIES} entries and {MAX_METADATA_BYTES} bytes"),
        ));
    }
    let entry = |(name, value): (&String, &String)| {
        Ok((
            key(FIELD, name)?,
            text::field(FIELD, value, MAX_METADATA_BYTES)?,
        ))
    };
    Ok(Profile {
        avatar_key: key("profile.avatar_key", &avatar_key)?,
        metadata: metadata.iter().map(entry).collect::<Result<_, Status>>()?,
    })
}

fn decode(stored: &str) -> Option<Profile> {
    let bytes = hex::decode(stored).ok().filter(|bytes| !bytes.is_empty())?;
    Profile::decode(&bytes[..]).ok()
}

pub async fn get(connection: &mut AnyConnection, player: PlayerId) -> Result<Option<Profile>> {
    let select =
        sqlx::query_scalar("SELECT profile FROM players WHERE id = $1").bind(player.to_i64());
    let stored: Option<String> = select.fetch_optional(connection).await?;
    Ok(decode(&stored.ok_or(Error::PlayerNotFound)?))
}

pub async fn set(db: &Database, player: PlayerId, profile: &Profile) -> Result<()> {
    let mut tx = db.write().await?;
    players::lock(&mut tx, player).await?.active()?;
    sqlx::query("UPDATE players SET profile = $1 WHERE id = $2")
        .bind(hex::encode(profile.encode_to_vec()))
        .bind(player.to_i64())
        .execute(&mut *tx)
        .await?;
    Ok(tx.commit().await?)
}

/// Fills in the profiles of leaderboard rows, which are too large to keep in memory for everyone.
pub async fn add_to(db: &Database, standings: &mut [Standing]) -> Result<()> {
    let id = |standing: &Standing| standing.player_id.parse().ok().map(PlayerId::to_i64);
    let ids: Vec<_> = standings
        .iter()
        .filter_map(|standing| Some([id(standing)?]))
        .collect();
    let sql =
        "SELECT id, profile FROM players WHERE id IN (SELECT id FROM {rows}) AND profile <> ''";
    for row in batch::query(db.dialect(), "id BIGINT", &ids, sql)
        .fetch_all(db.pool())
        .await?
    {
        if let Some(index) = ids.iter().position(|id| row.try_get(0).ok() == Some(id[0])) {
            standings[index].profile = decode(&row.try_get::<String, _>(1)?);
        }
    }
    Ok(())
}
