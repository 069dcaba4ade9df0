use croupier_cards::{EquityError, Holding, Outs, outs};

use crate::cards;

fn find(hands: &[&str], board: &str, dead: &str) -> Result<Vec<Outs>, EquityError> {
    let hands = hands
        .iter()
        .map(|hand| Holding::from_set(cards(hand)).unwrap());
    outs(&Vec::from_iter(hands), cards(board), cards(dead))
}

fn expect(leading: bool, to_win: &str, to_tie: &str) -> Outs {
    Outs {
        leading,
        to_win: cards(to_win),
        to_tie: cards(to_tie),
    }
}

#[test]
fn a_flush_draw_with_overcards_has_fifteen_outs_less_the_dead() {
    let fourteen = "AsAdAc KsKdKc Qh Th 8h 7h 6h 5h 4h 3h";
    let on_the_flop = |dead| find(&["AhKh", "QsQd"], "Jh9h2c", dead).unwrap();
    let ahead = expect(true, "", "");
    assert_eq!(
        on_the_flop(""),
        [expect(false, &format!("{fourteen} 2h"), ""), ahead]
    );
    assert_eq!(on_the_flop("2h"), [expect(false, fourteen, ""), ahead]);
}

#[test]
fn a_card_that_fills_the_other_hand_is_no_out() {
    let found = find(&["AhKh", "JsJd"], "Jh9h2c5s", "").unwrap();
    assert_eq!(found[0], expect(false, "Qh Th 8h 7h 6h 4h 3h", ""));
}

#[test]
fn outs_to_a_split_are_listed_apart() {
    let found = find(&["AcQd", "AdKc"], "AhAs7c2d", "").unwrap();
    assert_eq!(found[0], expect(false, "QcQhQs", "7d7h7s 2c2h2s"));
}

#[test]
fn a_hand_that_shares_the_lead_may_be_drawing_to_all_of_it() {
    let found = find(&["AhKh", "AcKd"], "QhJhTs", "").unwrap();
    let hearts = "Th 9h 8h 7h 6h 5h 4h 3h 2h";
    assert_eq!(found, [expect(true, hearts, ""), expect(true, "", "")]);
}

#[test]
fn a_hand_alone_counts_what_improves_it_and_not_the_board() {
    let found = find(&["9c8d"], "7h6s2c", "").unwrap();
    assert_eq!(found[0].to_win, cards("TcTdThTs 5c5d5h5s 9d9h9s 8c8h8s"));
}

#[test]
fn outs_need_a_card_to_come_and_distinct_cards() {
    assert_eq!(find(&["AhKh"], "", ""), Err(EquityError::NoOuts(0)));
    assert_eq!(
        find(&["AhKh"], "2c3c4c5c6c", ""),
        Err(EquityError::NoOuts(5))
    );
    assert_eq!(
        find(&["AhKh"], "Ah3c4c", "").unwrap_err().to_string(),
        "Ah appears twice"
    );
}
