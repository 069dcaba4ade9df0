//! A replica's copy of the lobby.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::Arc;
use std::time::Duration;

use croupier_rooms::store::{Listings, StoreError};
use croupier_server::paging;
use prost::Message;
use tokio::time::Instant;
use tracing::warn;

use super::{Filter, Page};
use crate::directory;

/// A shard that does not answer keeps its rows this long, so that a slot can move unnoticed.
const MAX_AGE: Duration = Duration::from_secs(2);

/// A row that came or went, with its key. A row that was edited does both.
pub(super) type Change<Row> = (String, Arc<Row>);

pub(super) struct Rows<Row> {
    shards: Vec<Shard>,
    by_key: BTreeMap<String, Arc<Row>>,
}

#[derive(Default)]
struct Shard {
    listings: Listings,
    read_at: Option<Instant>,
    is_failing: bool,
}

/// The rows of `listings` that `other` lacks.
fn difference<Row: Message + Default>(listings: &Listings, other: &Listings) -> Vec<Change<Row>> {
    let entries = listings.entries.iter();
    entries
        .filter(|entry| other.entries.binary_search(entry).is_err())
        .filter_map(|entry| directory::parse(entry))
        .map(|(key, row)| (key, Arc::new(row)))
        .collect()
}

impl<Row: Message + Default> Rows<Row> {
    pub fn new(shard_count: u32) -> Self {
        Self {
            shards: (0..shard_count).map(|_| Shard::default()).collect(),
            by_key: BTreeMap::new(),
        }
    }

    /// The revision that the copy has of each shard.
    pub fn revisions(&self) -> Vec<Option<u64>> {
        let shards = self.shards.iter();
        shards.map(|shard| shard.listings.revision).collect()
    }

    /// Takes in what a read of one shard gave.
    pub fn update(
        &mut self,
        number: usize,
        read: Result<Option<Listings>, StoreError>,
    ) -> Vec<Change<Row>> {
        let shard = &mut self.shards[number];
        let was_failing = std::mem::replace(&mut shard.is_failing, read.is_err());
        let latest = match read {
            Ok(latest) => {
                shard.read_at = Some(Instant::now());
                latest
            }
            Err(error) => {
                if !was_failing {
                    warn!(shard = number, %error, "the lobby goes on without a shard");
                }
                let is_stale = shard.read_at.is_none_or(|at| at.elapsed() >= MAX_AGE);
                is_stale.then(Listings::default)
            }
        };
        let Some(latest) = latest else {
            return Vec::new();
        };
        let gone = difference(&shard.listings, &latest);
        let come = difference(&latest, &shard.listings);
        shard.listings = latest;
        for (key, _) in &gone {
            self.by_key.remove(key);
        }
        self.by_key.extend(come.iter().cloned());
        [gone, come].concat()
    }

    /// Up to `size` rows that pass, from just after the key `after`.
    pub fn page(&self, filter: &impl Filter<Row = Row>, after: &str, size: usize) -> Page<Row> {
        let keys = filter.keys();
        // A page token can be forged, so it must not lead out of the filter's keys.
        let start = if after < keys.start.as_str() {
            Bound::Included(keys.start.as_str())
        } else {
            Bound::Excluded(after)
        };
        let mut found: Vec<_> = (self.by_key.range::<str, _>((start, Bound::Unbounded)))
            .take_while(|(key, _)| **key < keys.end)
            .filter(|(_, row)| filter.passes(row))
            .take(size + 1)
            .collect();
        Page {
            next_page_token: paging::finish(&filter.scope(), &mut found, size, |(key, _)| *key),
            rows: found.into_iter().map(|(_, row)| Arc::clone(row)).collect(),
        }
    }
}
