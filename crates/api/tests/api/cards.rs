use croupier_api::cards::{InvalidCard, v1};
use croupier_cards::Card;

#[test]
fn every_card_keeps_its_name_and_comes_back() {
    for card in Card::ALL {
        let wire = v1::Card::from(card);
        assert_eq!(format!("{:?}", wire.rank()), format!("{:?}", card.rank()));
        assert_eq!(format!("{:?}", wire.suit()), format!("{:?}", card.suit()));
        assert_eq!(wire.try_into(), Ok(card));
    }
}

#[test]
fn unset_and_unknown_fields_are_refused() {
    let read = |rank, suit| Card::try_from(v1::Card { rank, suit });
    assert_eq!(read(0, 1), Err(InvalidCard::Rank(0)));
    assert_eq!(read(15, 1), Err(InvalidCard::Rank(15)));
    assert_eq!(read(14, 0), Err(InvalidCard::Suit(0)));
    assert_eq!(read(14, i32::MIN), Err(InvalidCard::Suit(i32::MIN)));
}
