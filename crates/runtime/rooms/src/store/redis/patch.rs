//! A state as the difference from the one before.
//!
//! A commit changes a few bytes in thousands, and Redis pays for every byte that it takes in, logs
//! and replicates. So most commits write only a patch: the state as an LZ4 block, after its length
//! in four little-endian bytes, with the state before as the dictionary.

use lz4_flex::block::{compress_prepend_size_with_dict, decompress_size_prepended_with_dict};

use crate::store::{Commit, StoreError};

/// The fields of a room's hash that hold its states, by commit number. The first is the whole one.
pub(super) const FIELDS: [&str; 16] = [
    "state", "1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11", "12", "13", "14", "15",
];

fn index(sequence: u64) -> usize {
    (sequence % FIELDS.len() as u64) as usize
}

/// The field that a commit writes, and its patch unless that is the whole state.
pub(super) fn make(commit: &Commit) -> (&'static str, Option<Vec<u8>>) {
    match (&commit.previous, index(commit.version.sequence)) {
        (Some(previous), index @ 1..) => {
            let patch = compress_prepend_size_with_dict(&commit.state, previous);
            (FIELDS[index], Some(patch))
        }
        _ => (FIELDS[0], None),
    }
}

/// The state as of commit `latest`, from the [`FIELDS`] of a room last written whole at `base`.
pub(super) fn apply(
    mut fields: Vec<Option<Vec<u8>>>,
    base: u64,
    latest: u64,
) -> Result<Vec<u8>, StoreError> {
    let damaged = || StoreError("a stored state is damaged".into());
    // Each field is taken once, so a gap of more than a round fails too.
    let mut take = |index: usize| fields.get_mut(index)?.take();
    let whole = take(0).ok_or_else(damaged)?;
    (base..latest).try_fold(whole, |state, before| {
        let patch = take(index(before + 1)).ok_or_else(damaged)?;
        decompress_size_prepended_with_dict(&patch, &state).map_err(|_| damaged())
    })
}
