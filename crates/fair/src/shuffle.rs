//! The hashes and the shuffle that a verifier repeats.
//!
//! Both are spelled out here, not taken from a library, as a proof must verify for ever.

use croupier_cards::Card;
use sha2::{Digest as _, Sha256};

use crate::{Bytes, DECK_SIZE, Digest, Entropy, Salt};

pub(crate) fn sha256<'a>(label: &str, parts: impl IntoIterator<Item = &'a [u8]>) -> Digest {
    let mut hasher = Sha256::new_with_prefix(label);
    parts.into_iter().for_each(|part| hasher.update(part));
    Bytes(hasher.finalize().into())
}

pub(crate) fn card_hash(slot: u8, card: Card, salt: &Salt) -> Digest {
    sha256("croupier/v1/card", [&[slot, card.index()][..], &salt.0])
}

pub(crate) fn commitment(card_hashes: &[Digest]) -> Digest {
    sha256("croupier/v1/deck", card_hashes.iter().map(|h| &h.0[..]))
}

/// For each deal index, the slot of the sealed deck that it takes.
pub(crate) fn public_order(commitment: &Digest, entropy: &Entropy) -> [u8; DECK_SIZE] {
    let mut message = commitment.0.to_vec();
    for given in entropy.contributions() {
        message.extend([given.seat, given.bytes.len() as u8]);
        message.extend(&given.bytes);
    }
    permutation(&sha256("croupier/v1/seed", [&message[..]]))
}

/// A Fisher-Yates shuffle of 0 to 51, driven by SHA-256 in counter mode.
pub(crate) fn permutation(seed: &Digest) -> [u8; DECK_SIZE] {
    let mut stream = (0u32..)
        .flat_map(|block| sha256("croupier/v1/draw", [&seed.0[..], &block.to_be_bytes()]).0)
        .map(usize::from);
    let mut order = std::array::from_fn(|index| index as u8);
    for index in 0..DECK_SIZE - 1 {
        let choices = DECK_SIZE - index;
        // Bytes past the last whole multiple of `choices` would favour the low choices.
        let limit = 256 - 256 % choices;
        if let Some(byte) = stream.find(|&byte| byte < limit) {
            order.swap(index, index + byte % choices);
        }
    }
    order
}
