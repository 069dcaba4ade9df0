//! Page sizes and page tokens, as AIP-158 has them.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use ring::digest;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tonic::Status;

use crate::{Reason, error};

const CHECK_BYTES: usize = 6;

/// The size of a page: `default` for zero, and at most `max`. A negative size is an error.
pub fn size(requested: i32, default: usize, max: usize) -> Result<usize, Status> {
    match usize::try_from(requested) {
        Ok(0) => Ok(default),
        Ok(size) => Ok(size.min(max)),
        Err(_) => Err(error::invalid_field("page_size", "must not be negative")),
    }
}

/// A token for `position` in the list that `scope` names, filters included.
///
/// The token is opaque but not secret or signed: it must never be what grants access.
pub fn token(scope: &str, position: &impl Serialize) -> String {
    let position = serde_json::to_vec(position).expect("a position is plain data");
    BASE64.encode([&check(scope, &position).as_ref()[..CHECK_BYTES], &position].concat())
}

/// The position in a token from the same `scope`, or `None` for the first page.
pub fn position<T: DeserializeOwned>(scope: &str, token: &str) -> Result<Option<T>, Status> {
    let read = || {
        let bytes = BASE64.decode(token.trim()).ok()?;
        let (checked, position) = bytes.split_at_checked(CHECK_BYTES)?;
        check(scope, position)
            .as_ref()
            .starts_with(checked)
            .then_some(())?;
        serde_json::from_slice(position).ok()
    };
    if token.trim().is_empty() {
        return Ok(None);
    }
    read().map(Some).ok_or_else(|| {
        let message = "page_token did not come from this list with these filters";
        error::status(Reason::PageTokenInvalid, message)
    })
}

/// Cuts `rows`, read with a limit of `size + 1`, to a page, and gives its `next_page_token`.
pub fn finish<R, P: Serialize>(
    scope: &str,
    rows: &mut Vec<R>,
    size: usize,
    position: impl FnOnce(&R) -> P,
) -> String {
    let more = rows.len() > size;
    rows.truncate(size);
    rows.last()
        .filter(|_| more)
        .map(|last| token(scope, &position(last)))
        .unwrap_or_default()
}

fn check(scope: &str, position: &[u8]) -> digest::Digest {
    digest::digest(
        &digest::SHA256,
        &[scope.as_bytes(), &[0], position].concat(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_reads_back_only_in_its_own_list() {
        let token = token("stakes", &("t1", 7));
        assert_eq!(
            position("stakes", &token).unwrap(),
            Some(("t1".to_owned(), 7))
        );
        assert!(position::<(String, i32)>("tables", &token).is_err());
        assert!(position::<(String, i32)>("stakes", &token[1..]).is_err());
        assert_eq!(position::<i32>("stakes", "").unwrap(), None);
    }

    #[test]
    fn sizes_default_and_are_capped() {
        assert_eq!(
            [0, 7, 999].map(|asked| size(asked, 20, 100).unwrap()),
            [20, 7, 100]
        );
        assert!(size(-1, 20, 100).is_err());
    }
}
