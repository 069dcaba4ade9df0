//! The answers that a room remembers, so that a retry gets the first one.

use std::time::Duration;

use bytes::{Buf, BufMut, Bytes};
use croupier_game::{PlayerId, Timestamp};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{Error, Version};

pub(crate) const MAX_PER_CALLER: usize = 8;
/// Past this many, a cheap receipt is kept only for `SHORT_LIFETIME`.
const USUAL_PER_ROOM: usize = 128;
/// Enough for a payment and three other requests from each of the most players that a table seats.
const MAX_PER_ROOM: usize = 1_024;
/// As long as the clients go on retrying.
const SHORT_LIFETIME: Duration = Duration::from_secs(60);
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

    pub(crate) fn caller(self) -> PlayerId {
        self.0
    }

    /// Marks a request that must not be pushed out of memory by cheaper ones, such as a payment.
    #[must_use]
    pub fn costly(self) -> Self {
        Self(self.0, self.1, self.2, true)
    }
}

/// A request, when and as which commit it was carried out, and its encoded reply.
struct Receipt<'a>(Request, Timestamp, Version, &'a [u8]);

impl<'a> Receipt<'a> {
    fn write(&self, out: &mut Vec<u8>) {
        let Self(Request(caller, key, contents, is_costly), at, version, reply) = *self;
        out.put_i64(caller.to_i64());
        out.put_u64(key);
        out.put_u32(contents);
        out.put_u8(is_costly.into());
        out.put_u64(at.as_millis());
        out.put_u64(version.sequence);
        out.put_u64(version.tag);
        out.put_u32(reply.len() as u32);
        out.put_slice(reply);
    }

    fn read(rest: &mut &'a [u8]) -> Option<Self> {
        let caller = PlayerId::from_i64(rest.try_get_i64().ok()?);
        let (key, contents) = (rest.try_get_u64().ok()?, rest.try_get_u32().ok()?);
        let request = Request(caller, key, contents, rest.try_get_u8().ok()? != 0);
        let at = Timestamp::from_millis(rest.try_get_u64().ok()?);
        let version = (rest.try_get_u64().ok()?, rest.try_get_u64().ok()?);
        let length = rest.try_get_u32().ok()? as usize;
        Some(Self(request, at, version.into(), rest.split_off(..length)?))
    }
}

/// Recent receipts, oldest first. Every commit copies them, so they stay packed.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Receipts(Bytes);

impl Receipts {
    fn iter(&self) -> impl Iterator<Item = Receipt<'_>> {
        let mut rest = &self.0[..];
        std::iter::from_fn(move || Receipt::read(&mut rest))
    }

    /// The same receipts, held as the end of `stored`, where they have just been written.
    pub fn shared_with(&self, mut stored: Bytes) -> Self {
        stored.advance(stored.len() - self.0.len());
        debug_assert_eq!(stored, self.0);
        Self(stored)
    }

    pub fn find(&self, request: Request) -> Result<Option<(Version, &[u8])>, Error> {
        let Request(caller, key, ..) = request;
        match self
            .iter()
            .find(|Receipt(seen, ..)| (seen.0, seen.1) == (caller, key))
        {
            Some(Receipt(seen, _, version, reply)) if seen == request => Ok(Some((version, reply))),
            Some(_) => Err(Error::RequestIdReused),
            None => Ok(None),
        }
    }

    pub fn record(
        &mut self,
        request: Request,
        now: Timestamp,
        version: Version,
        reply: &impl Serialize,
    ) -> Result<(), Error> {
        let reply = rmp_serde::to_vec_named(reply).map_err(|_| Error::Damaged)?;
        self.add(request, now, version, &reply);
        Ok(())
    }

    fn add(&mut self, request: Request, now: Timestamp, version: Version, reply: &[u8]) {
        let mut kept = Vec::with_capacity(USUAL_PER_ROOM);
        kept.extend(
            self.iter()
                .filter(|Receipt(_, at, ..)| now.since(*at) < LIFETIME),
        );
        let mut excess = (kept.len() + 1).saturating_sub(USUAL_PER_ROOM);
        kept.retain(|Receipt(seen, at, ..)| {
            let is_spare = excess > 0 && !seen.3 && now.since(*at) >= SHORT_LIFETIME;
            excess -= usize::from(is_spare);
            !is_spare
        });
        let same_caller =
            |Receipt(seen, ..): &Receipt<'_>| (seen.0, seen.3) == (request.0, request.3);
        let held = kept.iter().filter(|each| same_caller(each)).count();
        if let Some(oldest) = kept.iter().position(same_caller)
            && held >= MAX_PER_CALLER
        {
            kept.remove(oldest);
        } else if kept.len() >= MAX_PER_ROOM {
            let cheap = kept.iter().position(|Receipt(seen, ..)| !seen.3);
            kept.remove(cheap.unwrap_or(0));
        }
        kept.push(Receipt(request, now, version, reply));
        let mut packed = Vec::with_capacity(self.0.len() + size_of::<Receipt<'_>>() + reply.len());
        kept.iter().for_each(|receipt| receipt.write(&mut packed));
        self.0 = packed.into();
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
            |request| receipts.add(request, Timestamp::default(), (1, 1).into(), b"reply");
        add(request(1, 0));
        add(request(2, 0).costly());
        (1..1000).for_each(|id| add(request(2, id)));

        let kept = |request| receipts.find(request).unwrap() == Some(((1, 1).into(), b"reply"));
        assert!(kept(request(1, 0)));
        assert!(kept(request(2, 0).costly()));
        assert!(kept(request(2, 992)));
        assert!(!kept(request(2, 991)));
    }

    #[test]
    fn a_crowd_keeps_its_receipts_while_it_may_retry() {
        let request = |caller, id: &str| Request::new(PlayerId::person(caller), id, b"");
        let (mut receipts, start) = (Receipts::default(), Timestamp::default());
        for caller in 0..250 {
            receipts.add(request(caller, "join").costly(), start, (1, 1).into(), b"");
        }
        for caller in 0..250 {
            receipts.add(request(caller, "bet"), start, (2, 2).into(), b"");
        }
        assert_eq!(receipts.iter().count(), 500);

        let later = start + SHORT_LIFETIME;
        receipts.add(request(0, "next"), later, (3, 3).into(), b"");
        assert_eq!(receipts.iter().count(), 251);
        for caller in 250..1_100 {
            receipts.add(request(caller, "bet"), later, (4, 4).into(), b"");
        }
        assert_eq!(receipts.iter().count(), MAX_PER_ROOM);
        assert!(matches!(
            receipts.find(request(0, "join").costly()),
            Ok(Some(_))
        ));
    }
}
