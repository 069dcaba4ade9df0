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
    permutation(&seed(commitment, entropy))
}

fn seed(commitment: &Digest, entropy: &Entropy) -> Digest {
    sha256("croupier/v1/seed", [&commitment.0[..], &entropy.to_bytes()])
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Opening, Proof, ProofError, SealedDeck};

    #[track_caller]
    fn assert_documented(text: String) {
        let doc = include_str!("../../../../docs/games/fairness.md");
        assert!(doc.contains(&text), "{text}");
    }

    #[test]
    fn the_documented_vectors_hold() {
        let deck = SealedDeck::from_secret([1; 32]);
        let commitment = deck.commitment();
        assert_documented(format!("| Commitment | `{commitment}` |"));

        let entropies: [&[(u8, &[u8])]; 3] =
            [&[], &[(4, &[0xca, 0xfe])], &[(8, &[0xff; 32]), (0, &[0])]];
        for given in entropies {
            let mut entropy = Entropy::default();
            given
                .iter()
                .for_each(|(seat, bytes)| entropy.set(*seat, bytes).unwrap());
            let (deal, order) = (deck.shuffle(&entropy), public_order(&commitment, &entropy));
            let first_six =
                |item: &dyn Fn(usize) -> String| (0..6).map(item).collect::<Vec<_>>().join(" ");
            assert_documented(format!(
                "| `{}` | `{}` … `{}` | `{}` |",
                seed(&commitment, &entropy),
                first_six(&|index| order[index].to_string()),
                order[51],
                first_six(&|index| deal.card(index).to_string()),
            ));

            let first = deal.open(order.iter().position(|&slot| slot == 0).unwrap());
            assert_documented(format!("| Card in slot 0 | `{}`", first.card));
            assert_documented(format!("| Salt of slot 0 | `{}`", first.salt));
            assert_documented(format!(
                "| Hash of slot 0 | `{}`",
                card_hash(0, first.card, &first.salt)
            ));
        }
    }

    #[test]
    fn a_deck_that_seals_one_card_twice_fails_when_both_are_opened() {
        let (card, salt) = (Card::ALL[51], Bytes([0; 16]));
        let card_hashes: Vec<_> = (0..52).map(|slot| card_hash(slot, card, &salt)).collect();
        let proof = Proof {
            commitment: commitment(&card_hashes),
            card_hashes,
            entropy: Entropy::default(),
            openings: [0, 1].map(|index| Opening { index, card, salt }).into(),
        };
        assert_eq!(proof.verify(), Err(ProofError::DuplicateCard(card)));
    }
}
