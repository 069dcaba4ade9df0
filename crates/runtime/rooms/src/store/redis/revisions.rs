//! Numbers the states of keys, from the word that Redis sends when a key that was read changes.
//!
//! Redis sends it whoever wrote the key, so this needs nothing from the writers.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;
use redis::Value;

/// Shared by all connections, so that a number from one never passes for another's.
static NEXT: AtomicU64 = AtomicU64::new(0);

/// The revisions of the keys that one connection reads.
#[derive(Default)]
pub(super) struct Revisions(Mutex<BTreeMap<Vec<u8>, u64>>);

impl Revisions {
    /// Take it before reading the key. It lasts until the key changes after that read.
    pub fn current(&self, key: &str) -> u64 {
        let next = || NEXT.fetch_add(1, Ordering::Relaxed);
        *self.0.lock().entry(key.into()).or_insert_with(next)
    }

    /// Takes in an `invalidate` message: a list of keys, or nil for all of them.
    pub fn invalidate(&self, message: &[Value]) {
        let mut revisions = self.0.lock();
        let [Value::Array(keys)] = message else {
            return revisions.clear();
        };
        for key in keys {
            if let Value::BulkString(key) = key {
                revisions.remove(key);
            }
        }
    }
}
