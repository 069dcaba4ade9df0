//! The answers that a room remembers, so that a retry gets the first one.

use std::time::Duration;

use bytes::Bytes;
use croupier_game::{PlayerId, Timestamp};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{Error, Version};

const MAX_PER_CALLER: usize = 8;
const MAX_PER_ROOM: usize = 128;
const LIFETIME: Duration = Duration::from_secs(600);

/// Identifies a request that may be sent more than once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request(PlayerId, Key, Contents, IsCostly);

type Key = u64;
type Contents = u32;
type IsCostly = bool;

fn digest<const N: usize>(bytes: &[u8]) -> [u8; N] {
    let hash = Sha256::digest(bytes);
    std::array::from_fn(|index| hash[index])
}

impl Request {
    /// `id` is the caller's own name for the request; `contents` is what it asks for.
    pub fn new(caller: PlayerId, id: &str, contents: &[u8]) -> Self {
        let key = Key::from_be_bytes(digest(id.as_bytes()));
        Self(
            caller,
            key,
            Contents::from_be_bytes(digest(contents)),
            false,
        )
    }

    /// Marks a request that must not be pushed out of memory by cheaper ones, such as a payment.
    #[must_use]
    pub fn costly(self) -> Self {
        Self(self.0, self.1, self.2, true)
    }
}

/// A request, when and as which commit it was carried out, and its encoded reply.
#[derive(Clone, Serialize, Deserialize)]
struct Receipt(Request, Timestamp, Version, Bytes);

/// Recent receipts, oldest first.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Receipts(Vec<Receipt>);

impl Receipts {
    pub fn find(&self, request: Request) -> Result<Option<(Version, &[u8])>, Error> {
        let Request(caller, key, ..) = request;
        let same_id = |Receipt(seen, ..): &&Receipt| (seen.0, seen.1) == (caller, key);
        match self.0.iter().find(same_id) {
            Some(Receipt(seen, _, version, reply)) if *seen == request => {
                Ok(Some((*version, reply)))
            }
            Some(_) => Err(Error::RequestIdReused),
            None => Ok(None),
        }
    }

    pub fn add(&mut self, request: Request, now: Timestamp, version: Version, reply: Bytes) {
        self.0
            .retain(|Receipt(_, at, ..)| now.since(*at) < LIFETIME);
        let same_caller = |Receipt(seen, ..): &Receipt| (seen.0, seen.3) == (request.0, request.3);
        let held = self.0.iter().filter(|each| same_caller(each)).count();
        if let Some(oldest) = self.0.iter().position(same_caller)
            && held >= MAX_PER_CALLER
        {
            self.0.remove(oldest);
        } else if self.0.len() >= MAX_PER_ROOM {
            let cheap = self.0.iter().position(|Receipt(seen, ..)| !seen.3);
            self.0.remove(cheap.unwrap_or(0));
        }
        self.0.push(Receipt(request, now, version, reply));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_busy_caller_evicts_only_their_own_cheap_receipts() {
        let request =
            |caller, id: usize| Request::new(PlayerId::person(caller), &id.to_string(), b"");
        let mut receipts = Receipts::default();
        let mut add =
            |request| receipts.add(request, Timestamp::default(), (1, 1).into(), Bytes::new());
        add(request(1, 0));
        add(request(2, 0).costly());
        (1..1000).for_each(|id| add(request(2, id)));

        let kept = |request| receipts.find(request).unwrap().is_some();
        assert!(kept(request(1, 0)));
        assert!(kept(request(2, 0).costly()));
        assert!(kept(request(2, 992)));
        assert!(!kept(request(2, 991)));
    }
}
