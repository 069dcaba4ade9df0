//! Where the button and the blinds go as players come and go.

use croupier_game::Chips;
use croupier_holdem::table::{
    Draft, HandChoices, Join, Play, Refusal, Request, RuleViolation, SeatNumber, SeatStatus,
};

use crate::card_room::CardRoom;

fn playing(seats: &[u8]) -> CardRoom {
    CardRoom::playing(Draft::default(), seats)
}

#[test]
fn the_button_and_the_blinds_move_one_player_each_hand() {
    let mut room = playing(&[1, 3, 6]);
    assert_eq!(room.next_hand(), "button 3: 6 small, 1 big");
    assert_eq!(room.next_hand(), "button 6: 1 small, 3 big");
    assert_eq!(room.next_hand(), "button 1: 3 small, 6 big");
}

#[test]
fn a_big_blind_who_leaves_makes_a_dead_small_blind_and_then_a_dead_button() {
    let mut room = playing(&[1, 2, 3, 4]);
    room.leave(4);
    assert_eq!(room.next_hand(), "button 3: 1 big");
    assert_eq!(room.next_hand(), "button 4: 1 small, 2 big");
    assert_eq!(room.next_hand(), "button 1: 2 small, 3 big");
}

#[test]
fn a_small_blind_who_leaves_makes_a_dead_button() {
    let mut room = playing(&[1, 2, 3, 4]);
    room.leave(3);
    assert_eq!(room.next_hand(), "button 3: 4 small, 1 big");
    assert_eq!(room.dealt_in(), [4, 1, 2]);
}

#[test]
fn heads_up_the_button_posts_the_small_blind_and_acts_first() {
    let mut room = playing(&[1, 2]);
    assert_eq!(room.next_hand(), "button 2: 2 small, 1 big");
    assert_eq!(room.turn().seat, SeatNumber(2));
}

#[test]
fn going_heads_up_never_gives_anyone_the_big_blind_twice() {
    for (leaver, expected) in [
        (1, "button 3: 3 small, 2 big"),
        (2, "button 3: 3 small, 1 big"),
        (3, "button 2: 2 small, 1 big"),
    ] {
        let mut room = playing(&[1, 2, 3]);
        room.leave(leaver);
        assert_eq!(room.next_hand(), expected);
    }
}

#[test]
fn a_newcomer_posts_a_big_blind_to_be_dealt_in_at_once() {
    let mut room = playing(&[1, 3, 4, 5]);
    room.join(2);
    assert_eq!(room.next_hand(), "button 4: 5 small, 1 big, 2 post");
    assert_eq!(room.next_hand(), "button 5: 1 small, 2 big");
}

#[test]
fn a_newcomer_may_wait_for_the_big_blind_instead() {
    let mut room = playing(&[1, 3, 4, 5]);
    let join = Join {
        seat: Some(SeatNumber(2)),
        choices: HandChoices {
            wait_for_big_blind: true,
            ..HandChoices::default()
        },
        ..Join::default()
    };
    room.try_join(2, join).unwrap();
    assert_eq!(room.next_hand(), "button 4: 5 small, 1 big");
    assert_eq!(room.dealt_in(), [5, 1, 3, 4]);
    assert_eq!(room.seat(2).unwrap().status, SeatStatus::Waiting);
    assert_eq!(room.next_hand(), "button 5: 1 small, 2 big");
}

#[test]
fn nobody_comes_in_between_the_button_and_the_small_blind() {
    let mut room = playing(&[1, 2, 3, 5]);
    room.join(4);
    assert_eq!(room.next_hand(), "button 3: 5 small, 1 big");
    assert_eq!(room.dealt_in(), [5, 1, 2, 3]);
    assert_eq!(room.next_hand(), "button 5: 1 small, 2 big, 4 post");
}

#[test]
fn sitting_out_through_the_big_blind_does_not_dodge_it() {
    let mut room = playing(&[1, 2, 3, 4]);
    room.ask(1, Request::SitOut).unwrap();
    assert_eq!(room.next_hand(), "button 3: 4 small, 2 big");
    let wait_for_big_blind = false;
    room.ask(1, Request::Play(Play::SitIn { wait_for_big_blind }))
        .unwrap();
    assert_eq!(room.next_hand(), "button 4: 2 small, 3 big");
    assert_eq!(room.dealt_in(), [2, 3, 4]);
    assert_eq!(room.next_hand(), "button 2: 1 ante, 3 small, 4 big, 1 post");
    assert_eq!(room.hand().total_pot, Chips(30));
}

#[test]
fn a_missed_small_blind_is_owed_and_buys_no_button() {
    let mut room = playing(&[1, 2, 3, 4]);
    room.ask(4, Request::SitOut).unwrap();
    assert_eq!(room.next_hand(), "button 3: 1 big");
    room.ask(4, Request::SitIn).unwrap();
    assert_eq!(room.seat(4).unwrap().status, SeatStatus::Waiting);
    assert_eq!(room.next_hand(), "button 4: 1 small, 2 big");
    assert_eq!(room.dealt_in(), [1, 2, 3]);

    let before = room.stack(4);
    assert_eq!(room.next_hand(), "button 1: 4 ante, 2 small, 3 big");
    assert_eq!(room.turn().seat, SeatNumber(4));
    assert_eq!(
        room.turn().legal.call,
        Some(Chips(10)),
        "the dead blind is no bet"
    );
    room.fold_out();
    assert_eq!(room.stack(4), before - Chips(5));
}

#[test]
fn before_the_upgrade_switch_a_missed_small_blind_costs_a_big_one() {
    let mut room = playing(&[1, 2, 3, 4]);
    room.table = room.table.restricted();
    room.ask(4, Request::SitOut).unwrap();
    room.next_hand();
    room.ask(4, Request::SitIn).unwrap();
    room.next_hand();
    assert_eq!(room.next_hand(), "button 1: 2 small, 3 big, 4 post");
}

#[test]
fn the_player_after_the_big_blind_may_straddle_and_then_acts_last() {
    let draft = Draft {
        allow_straddle: true,
        ..Draft::default()
    };
    let mut room = CardRoom::playing(draft, &[1, 2, 3, 4]);
    room.ask(2, Request::Play(Play::Straddle(true))).unwrap();
    assert_eq!(room.next_hand(), "button 3: 4 small, 1 big, 2 straddle");
    assert_eq!(room.turn().seat, SeatNumber(3));
    assert_eq!(room.turn().legal.call, Some(Chips(20)));
    assert_eq!(room.next_hand(), "button 4: 1 small, 2 big");

    let refused = playing(&[1, 2]).ask(1, Request::Play(Play::Straddle(true)));
    assert_eq!(
        refused,
        Err(Refusal::Game(RuleViolation::StraddleNotAllowed))
    );
}

#[test]
fn an_ante_is_paid_by_everyone_or_by_the_big_blind_alone() {
    for (big_blind_ante, expected) in [
        (false, "button 2: 3 ante, 1 ante, 2 ante, 3 small, 1 big"),
        (true, "button 2: 1 ante, 3 small, 1 big"),
    ] {
        let draft = Draft {
            ante: 4,
            big_blind_ante,
            ..Draft::default()
        };
        assert_eq!(CardRoom::playing(draft, &[1, 2, 3]).next_hand(), expected);
    }
}
