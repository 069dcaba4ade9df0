//! The sealed deck: what a proof catches, what it keeps secret, and how evenly it deals.

use croupier_cards::{Card, CardSet};
use croupier_fair::{
    Contribution, DECK_SIZE, Deal, Entropy, EntropyError, Proof, ProofError, SealedDeck,
};

fn deck(number: u64) -> SealedDeck {
    let mut secret = [0; 32];
    secret[..8].copy_from_slice(&number.to_le_bytes());
    SealedDeck::from_secret(secret)
}

fn entropy(given: &[(u8, &[u8])]) -> Result<Entropy, EntropyError> {
    let contribution = |&(seat, bytes): &(u8, &[u8])| Contribution {
        seat,
        bytes: bytes.to_vec(),
    };
    Entropy::try_from(given.iter().map(contribution).collect::<Vec<_>>())
}

fn deal() -> Deal {
    deck(1).shuffle(&entropy(&[(1, b"ab"), (2, b"c")]).expect("valid entropy"))
}

#[track_caller]
fn failure(change: impl FnOnce(&mut Proof)) -> ProofError {
    let mut proof = deal().proof(0..7);
    assert_eq!(proof.verify(), Ok(()));
    change(&mut proof);
    proof.verify().expect_err("a failure")
}

#[test]
fn a_deal_is_the_whole_deck_under_the_published_commitment() {
    let proof = deal().proof(0..DECK_SIZE);
    assert_eq!(proof.verify(), Ok(()));
    assert_eq!(proof.commitment, deck(1).commitment());
    let cards: CardSet = proof.openings.iter().map(|opening| opening.card).collect();
    assert_eq!(cards, CardSet::DECK);
}

#[test]
fn any_other_card_salt_or_place_fails() {
    for card in Card::ALL.into_iter().filter(|&card| card != deal().card(3)) {
        assert_eq!(
            failure(|p| p.openings[3].card = card),
            ProofError::Opening { index: 3, card }
        );
    }
    for bit in 0..128 {
        let error = failure(|p| p.openings[3].salt.0[bit / 8] ^= 1 << (bit % 8));
        assert!(matches!(error, ProofError::Opening { index: 3, .. }));
    }
    for index in (0..=u8::MAX).filter(|&index| index != 3) {
        let error = failure(|p| p.openings[3].index = index);
        assert_eq!(error == ProofError::Index(index), index >= 52);
    }
}

#[test]
fn any_other_entropy_fails() {
    let others: [&[(u8, &[u8])]; 6] = [
        &[],
        &[(1, b"ab")],
        &[(1, b"ab"), (2, b"d")],
        &[(1, b"ab"), (3, b"c")],
        &[(1, b"a"), (2, b"bc")],
        &[(1, b"ab\x02\x01c")],
    ];
    for other in others {
        let error = failure(|p| p.entropy = entropy(other).unwrap());
        assert!(matches!(error, ProofError::Opening { .. }));
    }
}

#[test]
fn any_other_sealed_deck_fails() {
    for slot in 0..DECK_SIZE {
        assert_eq!(
            failure(|p| p.card_hashes[slot].0[0] ^= 1),
            ProofError::Commitment
        );
    }
    assert_eq!(
        failure(|p| p.card_hashes.swap(0, 1)),
        ProofError::Commitment
    );
    assert_eq!(
        failure(|p| p.commitment = deck(2).commitment()),
        ProofError::Commitment
    );
    assert_eq!(
        failure(|p| p.card_hashes.truncate(51)),
        ProofError::DeckSize(51)
    );
}

#[test]
fn a_proof_holds_nothing_that_opens_another_card() {
    let deal = deal();
    let proof = deal.proof(0..7);
    let stored = rmp_serde::to_vec_named(&proof).unwrap();
    assert_eq!(rmp_serde::from_slice::<Proof>(&stored).unwrap(), proof);
    for index in 0..DECK_SIZE {
        let salt = deal.open(index).salt.0;
        assert_eq!(
            stored.windows(salt.len()).any(|bytes| bytes == salt),
            index < 7
        );
        assert_eq!(proof.card(index).is_some(), index < 7);
    }
}

#[test]
fn a_deck_is_stored_as_its_secret_and_debug_output_hides_it() {
    let stored = rmp_serde::to_vec_named(&deck(1)).unwrap();
    assert_eq!(stored.len(), 2 + 32);
    assert_eq!(
        rmp_serde::from_slice::<SealedDeck>(&stored).unwrap(),
        deck(1)
    );
    let debug = format!("{:?} {:?} {:?}", deck(1), deal(), deal().open(0));
    assert_eq!(debug, "SealedDeck(..) Deal(..) Opening(0, ..)");
}

#[test]
fn entropy_has_one_bounded_entry_for_each_seat_in_any_order() {
    assert_eq!(
        entropy(&[(1, b"a"), (2, b"b")]),
        entropy(&[(2, b"b"), (1, b"a")])
    );
    assert_eq!(
        entropy(&[(1, b"a"), (1, b"b")]),
        Err(EntropyError::RepeatedSeat(1))
    );
    assert_eq!(entropy(&[(1, b"")]), Err(EntropyError::Length(0)));
    assert_eq!(entropy(&[(1, &[0; 33])]), Err(EntropyError::Length(33)));

    let mut replaced = entropy(&[(1, b"a")]).unwrap();
    replaced.set(1, &[7; 32]).unwrap();
    assert_eq!(Ok(replaced), entropy(&[(1, &[7; 32])]));
}

/// Tests the table of card against deal index, to four standard deviations either way.
fn assert_uniform(deals: u32, deal: impl Fn(u64) -> Deal) {
    let mut counts = [[0_u32; DECK_SIZE]; DECK_SIZE];
    for deal in (0..deals.into()).map(deal) {
        for (index, row) in counts.iter_mut().enumerate() {
            row[usize::from(deal.card(index).index())] += 1;
        }
    }
    let expected = f64::from(deals) / 52.0;
    let deviation = |&count: &u32| (f64::from(count) - expected).powi(2) / expected;
    // Each deal fills every row and column once, which makes the plain sum 52/51 too large.
    let score = counts.as_flattened().iter().map(deviation).sum::<f64>() * 51.0 / 52.0;
    let freedom: f64 = 51.0 * 51.0;
    println!("chi-square over {deals} deals: {score:.0}");
    assert!((score - freedom).abs() < 4.0 * (2.0 * freedom).sqrt());
}

#[test]
fn a_million_fresh_decks_deal_uniformly() {
    assert_uniform(1_000_000, |number| {
        deck(number).shuffle(&Entropy::default())
    });
}

#[test]
fn entropy_alone_deals_one_deck_uniformly() {
    assert_uniform(200_000, |number| {
        deck(0).shuffle(&entropy(&[(0, &number.to_le_bytes())]).unwrap())
    });
}
