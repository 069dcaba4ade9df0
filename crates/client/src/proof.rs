//! Checks a hand's proof against what this client saw live.

use croupier_api::cards::v1::Card;
use croupier_api::tables::v1 as pb;
use croupier_fair::{Contribution, Opening, Proof, ProofError, board_index, hole_indices};

/// Why a deal cannot be called verified.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unverified {
    /// A field has the wrong size or range.
    #[error("the proof is malformed")]
    Malformed,
    /// The proof contradicts itself.
    #[error(transparent)]
    Proof(#[from] ProofError),
    /// It is of another deck.
    #[error("the proof is not of the deck that was committed to before the hand")]
    Commitment,
    /// The shuffle was not driven by the client's entropy.
    #[error("your entropy is not in the shuffle")]
    Entropy,
    /// A card on the table is not the one that the deck held there.
    #[error("a card that was dealt is not the one in the proof")]
    Card,
}

fn decode(proof: &pb::Proof) -> Option<Proof> {
    let hash = |bytes: &Vec<u8>| bytes[..].try_into().ok();
    let given = |given: &pb::Entropy| {
        Some(Contribution {
            seat: given.seat.try_into().ok()?,
            bytes: given.value.clone(),
        })
    };
    let opening = |opening: &pb::Opening| {
        Some(Opening {
            index: opening.deal_index.try_into().ok()?,
            card: opening.card?.try_into().ok()?,
            salt: opening.salt[..].try_into().ok()?,
        })
    };
    Some(Proof {
        commitment: hash(&proof.commitment)?,
        card_hashes: proof.card_hashes.iter().map(hash).collect::<Option<_>>()?,
        entropy: proof
            .entropy
            .iter()
            .map(given)
            .collect::<Option<Vec<_>>>()?
            .try_into()
            .ok()?,
        openings: proof.openings.iter().map(opening).collect::<Option<_>>()?,
    })
}

/// The proof of a hand that has just ended, from its stream alone. `own_salts` are those that came
/// with the viewer's cards. Gives `None` if the stream has not had all of it, as when it began in
/// the middle of the hand: ask `GetHand` then.
pub fn streamed_proof(
    hand: &pb::Hand,
    own_salts: &[pb::Salt],
    ended: &pb::HandEnded,
) -> Option<pb::Proof> {
    let opening = |(index, card)| {
        let deal_index = i32::try_from(index).ok()?;
        let mut salts = ended.salts.iter().chain(own_salts);
        Some(pb::Opening {
            deal_index,
            card: Some(card),
            salt: salts.find(|it| it.deal_index == deal_index)?.value.clone(),
        })
    };
    (!ended.card_hashes.is_empty()).then_some(pb::Proof {
        commitment: hand.commitment.clone(),
        card_hashes: ended.card_hashes.clone(),
        entropy: hand.entropy.clone(),
        openings: seen_cards(hand).map(opening).collect::<Option<_>>()?,
    })
}

/// Each card that shows in `hand`, with its deal index.
fn seen_cards(hand: &pb::Hand) -> impl Iterator<Item = (usize, Card)> {
    let players = hand.players.iter().enumerate();
    let holes = players
        .flat_map(|(position, player)| hole_indices(position).into_iter().zip(&player.cards));
    let board = (0..)
        .map(|nth| board_index(hand.players.len(), nth))
        .zip(&hand.board);
    holes.chain(board).map(|(index, card)| (index, *card))
}

/// Checks that every card of `hand`, as the stream showed it, was fixed by the `commitment` seen
/// before the deal and placed by a shuffle that included the client's own `entropy`.
pub fn verify_hand(
    hand: &pb::Hand,
    proof: &pb::Proof,
    commitment: &[u8],
    entropy: &[u8],
) -> Result<(), Unverified> {
    let proof = decode(proof).ok_or(Unverified::Malformed)?;
    proof.verify()?;
    if proof.commitment.0 != commitment {
        return Err(Unverified::Commitment);
    }
    if !proof
        .entropy
        .contributions()
        .iter()
        .any(|given| given.bytes == entropy)
    {
        return Err(Unverified::Entropy);
    }
    seen_cards(hand)
        .all(|(index, card)| proof.card(index).map(Into::into) == Some(card))
        .then_some(())
        .ok_or(Unverified::Card)
}
