//! A room's entry in the directory: a sort key, a zero byte, and a protobuf summary.

use croupier_rooms::Store;
use croupier_rooms::store::StoreError;
use futures::future::join_all;
use prost::Message;

/// An entry. The key must end with the room's id.
pub fn listing(key: &str, summary: &impl Message) -> Vec<u8> {
    [key.as_bytes(), &[0], &summary.encode_to_vec()].concat()
}

/// The key and the summary in an entry.
pub(crate) fn parse<M: Message + Default>(listing: &[u8]) -> Option<(String, M)> {
    let (key, summary) = listing.split_at(listing.iter().position(|byte| *byte == 0)?);
    let key = String::from_utf8_lossy(key).into_owned();
    Some((key, M::decode(&summary[1..]).ok()?))
}

/// Up to `limit` summaries, each with its key, from just after the key `after`. It fails unless
/// every shard answers.
pub async fn scan<M: Message + Default>(
    store: &dyn Store,
    after: &str,
    limit: usize,
) -> Result<Vec<(String, M)>, StoreError> {
    let after = [after.as_bytes(), &[1]].concat();
    let listings = store.list(&after, limit).await?;
    Ok(listings.iter().filter_map(|each| parse(each)).collect())
}

/// What the shards that answered hold.
pub struct Reached<M> {
    /// Summaries, each with its key, in the order of the keys.
    pub rows: Vec<(String, M)>,
    /// Why a shard did not answer, if one did not. Its rooms are then missing from `rows`.
    pub failure: Option<StoreError>,
}

/// The first `limit` summaries whose keys start with `prefix`, from the shards that answer.
pub async fn reachable<M: Message + Default>(
    store: &dyn Store,
    prefix: &str,
    limit: usize,
) -> Reached<M> {
    let reads = (0..store.shard_count()).map(|shard| store.list_shard(shard, prefix, limit, None));
    let (mut listings, mut failure) = (Vec::new(), None);
    for read in join_all(reads).await {
        match read {
            Ok(found) => listings.extend(found.unwrap_or_default().entries),
            Err(error) => failure = Some(error),
        }
    }
    listings.sort_unstable();
    let rows = listings.iter().filter_map(|each| parse(each));
    let rows = rows.take(limit).collect();
    Reached { rows, failure }
}
