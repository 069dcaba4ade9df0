//! What others see of a player, besides their name.

use std::collections::BTreeMap;

use croupier_api::accounts::v1::{Profile, Standing};
use croupier_game::PlayerId;
use croupier_server::error::out_of_bounds;
use croupier_server::sql::{Database, Transaction, batch};
use croupier_server::text;
use prost::Message;
use sqlx::{AnyConnection, Row};
use tonic::Status;

use crate::changes;
use crate::error::{Error, Result};
use crate::identity::players;
use crate::rpc::fields::key;

type Fields = BTreeMap<String, String>;

const MAX_ENTRIES: usize = 8;
/// A profile is stored again with every change of every table where its owner sits.
const MAX_METADATA_BYTES: usize = 256;

/// What a player may set, in its plain form.
pub fn check(profile: &Profile) -> Result<Profile, Status> {
    Ok(Profile {
        avatar_key: key("profile.avatar_key", &profile.avatar_key)?,
        metadata: check_fields("profile.metadata", &profile.metadata)?,
        studio_fields: Fields::new(),
    })
}

pub fn check_fields(field: &str, metadata: &Fields) -> Result<Fields, Status> {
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
            field,
            (0, max),
            format_args!("must be at most {MAX_ENTRIES} entries and {MAX_METADATA_BYTES} bytes"),
        ));
    }
    let entry = |(name, value): (&String, &String)| {
        Ok((
            key(field, name)?,
            text::field(field, value, MAX_METADATA_BYTES)?,
        ))
    };
    metadata.iter().map(entry).collect()
}

pub fn decode(stored: &str) -> Option<Profile> {
    let bytes = hex::decode(stored).ok().filter(|bytes| !bytes.is_empty())?;
    Profile::decode(&bytes[..]).ok()
}

pub async fn get(connection: &mut AnyConnection, player: PlayerId) -> Result<Option<Profile>> {
    let select =
        sqlx::query_scalar("SELECT profile FROM players WHERE id = $1").bind(player.to_i64());
    let stored: Option<String> = select.fetch_optional(connection).await?;
    Ok(decode(&stored.ok_or(Error::PlayerNotFound)?))
}

pub async fn set(db: &Database, player: PlayerId, own: Profile) -> Result<Profile> {
    let mut tx = db.write().await?;
    players::lock(&mut tx, player).await?.active()?;
    let profile = replace_own_fields(&mut tx, player, own).await?;
    tx.commit().await?;
    Ok(profile)
}

/// Replaces what a locked player wrote, keeps the studio's fields, and gives the whole.
pub async fn replace_own_fields(
    tx: &mut Transaction,
    player: PlayerId,
    own: Profile,
) -> Result<Profile> {
    let studio_fields = get(tx, player).await?.unwrap_or_default().studio_fields;
    let profile = Profile {
        studio_fields,
        ..own
    };
    store(tx, player, &profile).await.map(|()| profile)
}

pub async fn store(tx: &mut Transaction, player: PlayerId, profile: &Profile) -> Result<()> {
    sqlx::query("UPDATE players SET profile = $1 WHERE id = $2")
        .bind(hex::encode(profile.encode_to_vec()))
        .bind(player.to_i64())
        .execute(&mut **tx)
        .await?;
    Ok(changes::record_for_friends(tx, [player]).await?)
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
