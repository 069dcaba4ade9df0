//! The state that follows a commit's record on pub/sub, so that replicas which hear of a commit need
//! not load it. The first release reads the record, and ignores what follows.

use bytes::Bytes;
use lz4_flex::block::decompress_size_prepended_with_dict;

/// Comes before a whole state. `commit.lua` writes these too.
pub(super) const WHOLE: u8 = b'W';
/// Comes before a patch, as Redis stores one.
const PATCH: u8 = b'P';

/// The state after a commit, given its postscript and, if it is known, the state before.
pub(crate) fn state(postscript: &[u8], before: Option<&Bytes>) -> Option<Bytes> {
    match postscript.split_first()? {
        (&WHOLE, state) => Some(Bytes::copy_from_slice(state)),
        (&PATCH, patch) => decompress_size_prepended_with_dict(patch, before?)
            .ok()
            .map(Bytes::from),
        _ => None,
    }
}
