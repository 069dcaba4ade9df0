//! What a live hand asks for at the showdown. Betting and payouts are tested as hand histories, in
//! `crates/games/phh/tests/data/rules.phhs`.

use croupier_cards::parse_cards;
use croupier_game::Chips;
use croupier_holdem::hand::Action::{Call, Check, Fold, RaiseTo};
use croupier_holdem::hand::{
    Action, Blind, Entrant, Event, Hand, History, Hole, Input, Next, Refusal, Setup, SetupError,
    Street, Structure,
};

const CHECKED_ROUND: [Action; 3] = [Check; 3];

pub fn setup(stacks: [i64; 3]) -> Setup {
    let blinds = [
        Some(Blind::small(Chips(1))),
        Some(Blind::big(Chips(2))),
        None,
    ];
    let entrant = |(stack, blind)| Entrant {
        stack: Chips(stack),
        ante: Chips::ZERO,
        blind,
    };
    Setup {
        structure: Structure::NoLimit { min_bet: Chips(2) },
        entrants: stacks.into_iter().zip(blinds).map(entrant).collect(),
        trim_antes: true,
        rake: None,
    }
}

/// Deals queens, aces and tens, and plays up to the showdown or the end.
fn play(stacks: [i64; 3], rounds: &[&[Action]]) -> Hand {
    record(setup(stacks), rounds).0
}

/// The same from any setup, with its history.
pub fn record(setup: Setup, rounds: &[&[Action]]) -> (Hand, History) {
    let cards = parse_cards("QsQh AsAh TsTh Kc8d3h 6s Jc").expect("cards");
    let mut deck = cards.into_iter();
    let mut actions = rounds.concat().into_iter();
    let mut hand = Hand::new(&setup, &mut |_| {}).expect("a valid setup");
    let mut history = History::new(setup);
    loop {
        let input = match hand.next() {
            Next::Hole { position } => Input::Hole {
                position,
                cards: Hole([deck.next(), deck.next()]),
            },
            Next::Board { count, .. } => Input::Board {
                cards: deck.by_ref().take(count).collect(),
            },
            Next::Action { position, .. } => Input::Act {
                position,
                action: actions.next().expect("an action"),
            },
            Next::Showdown { .. } | Next::Over => return (hand, history),
        };
        (history.apply(&mut hand, input, &mut |_| {})).expect("a legal input");
    }
}

fn to_river(river: &[Action]) -> Hand {
    let raised = [RaiseTo(Chips(6)), Call, Call];
    play([100; 3], &[&raised, &CHECKED_ROUND, &CHECKED_ROUND, river])
}

fn show(hand: &mut Hand, position: usize) -> Result<Vec<Event>, Refusal> {
    let (cards, mut events) = (Hole::UNKNOWN, Vec::new());
    hand.apply(&Input::Show { position, cards }, &mut |e| events.push(e))?;
    Ok(events)
}

fn turn(position: usize, may_muck: bool) -> Next {
    Next::Showdown { position, may_muck }
}

#[test]
fn the_last_river_aggressor_shows_first_and_the_rest_follow_clockwise() {
    let mut hand = to_river(&[RaiseTo(Chips(2)), RaiseTo(Chips(8)), Call, Call]);
    for position in [1, 2, 0] {
        assert_eq!(hand.next(), turn(position, true));
        show(&mut hand, position).unwrap();
    }
    assert_eq!(hand.next(), Next::Over);
}

#[test]
fn after_a_checked_river_an_earlier_raise_does_not_set_the_order() {
    assert_eq!(to_river(&CHECKED_ROUND).next(), turn(0, true));
}

#[test]
fn only_shown_hands_tell_a_player_that_they_cannot_win() {
    let mut hand = to_river(&CHECKED_ROUND);
    assert!(hand.can_win(2));
    show(&mut hand, 0).unwrap();
    assert!(hand.can_win(1));
    assert!(!hand.can_win(2));
}

#[test]
fn a_hand_beaten_for_the_main_pot_can_still_win_a_side_pot() {
    let mut hand = play([100, 2, 100], &[&[RaiseTo(Chips(9)), Call], &[Check; 6]]);
    show(&mut hand, 0).unwrap();
    show(&mut hand, 1).unwrap();
    assert!(hand.can_win(0));
    assert!(!hand.can_win(2));
}

#[test]
fn all_in_hands_are_shown_before_the_run_out() {
    let mut hand = play([100, 40, 100], &[&[RaiseTo(Chips(40)), Fold, Call]]);
    assert_eq!(
        (hand.street(), hand.next()),
        (Street::Preflop, turn(2, false))
    );
    let muck = hand.apply(&Input::Muck { position: 2 }, &mut |_| {});
    assert_eq!(muck, Err(Refusal::MustShow));
    show(&mut hand, 2).unwrap();
    show(&mut hand, 1).unwrap();
    assert!(hand.can_win(2));
    assert_eq!(
        hand.next(),
        Next::Board {
            street: Street::Flop,
            count: 3
        }
    );
}

#[test]
fn an_all_in_hand_stays_down_while_others_bet_and_then_nobody_may_muck() {
    let hand = play([100, 2, 100], &[&[Call, Call], &[Check; 6]]);
    assert_eq!(
        (hand.street(), hand.next()),
        (Street::River, turn(0, false))
    );
}

#[test]
fn an_award_names_the_winning_hand_only_if_it_was_shown() {
    let winning_hand = |first_shows: bool| {
        let (mut hand, mut last) = (to_river(&[Check, Check, Fold]), None);
        if first_shows {
            show(&mut hand, 0).unwrap();
            last = show(&mut hand, 1).unwrap().pop();
        } else {
            hand.apply(&Input::Muck { position: 0 }, &mut |e| last = Some(e))
                .unwrap();
        }
        match last {
            Some(Event::Awarded {
                position: 1,
                amount: Chips(18),
                hand,
                ..
            }) => hand.map(|made| format!("{} {:?}", made.strength.describe(), made.cards)),
            other => panic!("{other:?}"),
        }
    };
    assert_eq!(
        winning_hand(true).unwrap(),
        "Pair of aces [As, Ah, Kc, Jc, 8d]"
    );
    assert_eq!(winning_hand(false), None);
}

#[test]
fn anyone_may_show_once_after_the_hand() {
    let mut hand = play([100; 3], &[&[Fold, Fold]]);
    let stacks = hand.stacks();
    for position in 0..3 {
        assert!(matches!(
            show(&mut hand, position).unwrap()[..],
            [Event::Shown { .. }]
        ));
        assert_eq!(show(&mut hand, position), Err(Refusal::AlreadyShown));
    }
    assert_eq!(hand.stacks(), stacks);
}

#[test]
fn debug_output_hides_hole_cards() {
    let text = format!("{:?}", to_river(&CHECKED_ROUND));
    assert!(text.contains("Kc") && !text.contains("Qs"), "{text}");
}

#[test]
fn an_unplayable_setup_is_refused() {
    let refusal = |setup: &Setup| Hand::new(setup, &mut |_| {}).unwrap_err();
    for stack in [0, -1, i64::MAX] {
        let error = refusal(&setup([100, stack, 100]));
        assert!(matches!(
            error,
            SetupError::Amount {
                what: "a stack",
                ..
            }
        ));
    }
    for players in [1, 11] {
        let mut setup = setup([100; 3]);
        setup.entrants.resize(players, setup.entrants[2]);
        assert_eq!(refusal(&setup), SetupError::Players(players));
    }
}
