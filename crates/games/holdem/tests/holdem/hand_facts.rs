//! What statistics count of a hand.

use croupier_cards::Category;
use croupier_game::Chips;
use croupier_holdem::hand::Action::{Call, Check, Fold, RaiseTo};
use croupier_holdem::hand::{Hand, History, Hole, Input};

use crate::hand_showdown::{record, setup};

/// Entered the pot, raised, saw a showdown, chips won, and the hand shown.
type Facts = (bool, bool, bool, i64, Option<Category>);

fn facts(history: &History) -> Vec<Facts> {
    let each = history.facts().unwrap().into_iter().map(|it| {
        let shown = it.shown_hand.map(|hand| hand.strength.category());
        (
            it.entered_pot,
            it.raised_preflop,
            it.saw_showdown,
            it.pot_won.0,
            shown,
        )
    });
    each.collect()
}

fn show(hand: &mut Hand, history: &mut History, position: usize) {
    let cards = Hole::UNKNOWN;
    history
        .apply(hand, Input::Show { position, cards }, &mut |_| {})
        .unwrap();
}

#[test]
fn a_mucked_hand_stays_out_of_the_facts_even_if_it_is_shown_later() {
    let rounds = [&[RaiseTo(Chips(6)), Fold, Call][..], &[Check; 6]];
    let (mut hand, mut history) = record(setup([100; 3]), &rounds);
    assert_eq!(history.facts(), None);
    show(&mut hand, &mut history, 1);
    history
        .apply(&mut hand, Input::Muck { position: 2 }, &mut |_| {})
        .unwrap();
    let expected = [
        (false, false, false, 0, None),
        (true, false, true, 13, Some(Category::Pair)),
        (true, true, true, 0, None),
    ];
    assert_eq!(facts(&history), expected);
    show(&mut hand, &mut history, 2);
    assert_eq!(facts(&history), expected);
}

#[test]
fn a_free_flop_is_no_entry_and_a_hand_that_wins_unopposed_is_no_showdown() {
    let rounds = [&[Fold, Call, Check][..], &[Check, RaiseTo(Chips(9)), Fold]];
    let (mut hand, mut history) = record(setup([100; 3]), &rounds);
    show(&mut hand, &mut history, 1);
    let expected = [
        (true, false, false, 0, None),
        (false, false, false, 4, None),
        (false, false, false, 0, None),
    ];
    assert_eq!(facts(&history), expected);
}
