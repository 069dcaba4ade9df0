//! A room's entry in the directory: a sort key, a zero byte, and a protobuf summary.

use croupier_rooms::Store;
use croupier_rooms::store::StoreError;
use prost::Message;

/// An entry. The key must end with the room's id.
pub fn listing(key: &str, summary: &impl Message) -> Vec<u8> {
    [key.as_bytes(), &[0], &summary.encode_to_vec()].concat()
}

/// Up to `limit` summaries, each with its key, from just after the key `after`.
pub async fn scan<M: Message + Default>(
    store: &dyn Store,
    after: &str,
    limit: usize,
) -> Result<Vec<(String, M)>, StoreError> {
    let read = |listing: &Vec<u8>| {
        let (key, summary) = listing.split_at(listing.iter().position(|byte| *byte == 0)?);
        let key = String::from_utf8_lossy(key).into_owned();
        Some((key, M::decode(&summary[1..]).ok()?))
    };
    let after = [after.as_bytes(), &[1]].concat();
    let listings = store.list(&after, limit).await?;
    Ok(listings.iter().filter_map(read).collect())
}
