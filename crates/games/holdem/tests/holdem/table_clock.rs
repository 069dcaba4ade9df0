//! The turn clock, actions chosen in advance, and absence.

use croupier_game::{Chips, Game};
use croupier_holdem::hand::{Action, Street};
use croupier_holdem::table::{
    AdvanceAction, Command, Draft, EMPTY_TABLE_LIFETIME, Event, LeaveReason, Line, Move, Play,
    Refusal, Request, RuleViolation, SeatNumber, SeatStatus, Utterance,
};

use crate::card_room::{CardRoom, person, seconds};

/// Seat 1 is on the button, and to act.
fn three_handed() -> CardRoom {
    CardRoom::playing(Draft::default(), &[1, 2, 3])
}

fn choose(room: &mut CardRoom, seat: u8, action: AdvanceAction) {
    let hand = room.hand();
    let request = Request::Play(Play::ActInAdvance {
        hand: hand.id,
        street: hand.street,
        action: Some(action),
    });
    room.ask(seat, request).expect("a player in the hand");
}

fn has_folded(room: &CardRoom, seat: u8) -> bool {
    let players = room.hand().players;
    players.iter().any(|p| p.seat.0 == seat && p.folded)
}

#[test]
fn a_timeout_folds_to_a_bet_once_the_time_bank_is_empty() {
    let mut room = three_handed();
    room.wait(seconds(59));
    assert_eq!(room.turn().seat, SeatNumber(1));
    room.wait(seconds(1));
    assert!(has_folded(&room, 1));
    assert_eq!(room.seat(1).unwrap().time_bank, seconds(0));
}

#[test]
fn a_timeout_checks_when_that_is_free() {
    let mut room = three_handed();
    room.act(Action::Call);
    room.act(Action::Call);
    room.wait(seconds(60));
    assert!(!has_folded(&room, 3));
    assert_eq!(room.hand().street, Street::Flop);
}

#[test]
fn only_time_past_the_deadline_comes_out_of_the_time_bank() {
    let mut room = three_handed();
    room.wait(seconds(42));
    room.act(Action::Call);
    room.wait(seconds(29));
    room.act(Action::Call);
    assert_eq!(room.seat(1).unwrap().time_bank, seconds(18));
    assert_eq!(room.seat(2).unwrap().time_bank, seconds(30));
}

#[test]
fn two_timeouts_running_sit_a_player_out_and_the_table_stops_waiting() {
    let mut room = three_handed();
    room.act(Action::Fold);
    room.act(Action::Call);
    room.wait(seconds(60));
    room.act(Action::Check);
    assert_eq!(room.seat(3).unwrap().status, SeatStatus::Playing);
    room.wait(seconds(30));
    assert_eq!(room.seat(3).unwrap().status, SeatStatus::TimedOut);
    room.act(Action::Check);
    assert_eq!(room.hand().street, Street::River);
    room.next_hand();
    assert_eq!(room.dealt_in(), [1, 2]);
}

#[test]
fn an_outage_restarts_the_clock_rather_than_fold_the_player() {
    let mut room = three_handed();
    let turn = room.turn();
    room.now = room.now + seconds(200);
    room.wake();
    assert_eq!(room.turn().id, turn.id);
    assert_eq!(room.turn().clock.deadline, room.now + seconds(30));
    assert_eq!(room.seat(1).unwrap().time_bank, seconds(30));
}

#[test]
fn so_does_an_outage_that_ends_just_before_the_deadline() {
    let mut room = three_handed();
    room.wait(seconds(59));
    room.serving_since = room.now;
    room.wait(seconds(2));
    assert_eq!(room.turn().seat, SeatNumber(1));
    room.wait(seconds(60));
    assert!(has_folded(&room, 1));
}

#[test]
fn answering_an_open_turn_in_advance_costs_time_bank_too() {
    let mut room = three_handed();
    room.wait(seconds(42));
    choose(&mut room, 1, AdvanceAction::CallUpTo(Chips(10)));
    assert_eq!(room.seat(1).unwrap().time_bank, seconds(18));
}

#[test]
fn a_late_action_never_lands_on_a_later_turn() {
    let mut room = three_handed();
    let call = Request::Play(Play::Act {
        turn: room.turn().id,
        action: Move::Plain(Action::Call),
    });
    let early = room.ask(2, call.clone());
    assert_eq!(
        early,
        Err(Refusal::Game(RuleViolation::NotYourTurn(SeatNumber(1))))
    );
    room.ask(1, call.clone()).unwrap();
    room.act(Action::RaiseTo(Chips(500)));
    room.act(Action::Fold);
    assert_eq!(room.turn().seat, SeatNumber(1));
    assert_eq!(
        room.ask(1, call),
        Err(Refusal::Game(RuleViolation::TurnPassed))
    );
}

#[test]
fn check_or_fold_does_whichever_fits() {
    for (opening, folds) in [(Action::Call, false), (Action::RaiseTo(Chips(30)), true)] {
        let mut room = three_handed();
        choose(&mut room, 3, AdvanceAction::CheckOrFold);
        room.act(opening);
        room.act(Action::Call);
        assert_eq!(room.hand().street, Street::Flop);
        assert_eq!(has_folded(&room, 3), folds);
    }
}

#[test]
fn a_call_chosen_in_advance_lapses_against_a_larger_bet() {
    for (opening, next) in [(Action::Call, 3), (Action::RaiseTo(Chips(20)), 2)] {
        let mut room = three_handed();
        choose(&mut room, 2, AdvanceAction::CallUpTo(Chips(5)));
        room.act(opening);
        assert_eq!(room.turn().seat, SeatNumber(next));
        let choices = room.table.view(Some(person(2))).choices.unwrap();
        assert_eq!(choices.game.advance_action, None);
    }
}

#[test]
fn a_choice_does_not_outlive_its_betting_round() {
    let mut room = three_handed();
    room.act(Action::Call);
    room.act(Action::Call);
    choose(&mut room, 2, AdvanceAction::CheckOrFold);
    room.act(Action::Check);
    assert_eq!(room.turn().seat, SeatNumber(2));
}

#[test]
fn a_closed_stream_shows_as_disconnected_unless_another_is_open() {
    let mut room = three_handed();
    let viewer = person(2);
    room.must(Command::Attend { viewer, stream: 1 });
    room.must(Command::Attend { viewer, stream: 2 });
    room.must(Command::Depart { viewer, stream: 1 });
    room.wait(seconds(5));
    assert!(!room.seat(2).unwrap().disconnected);
    room.must(Command::Depart { viewer, stream: 2 });
    room.wait(seconds(5));
    assert!(room.seat(2).unwrap().disconnected);
    room.must(Command::Attend { viewer, stream: 3 });
    assert!(!room.seat(2).unwrap().disconnected);
}

#[test]
fn a_long_absence_cashes_a_player_out_and_the_empty_table_then_closes() {
    let mut room = CardRoom::new(Draft::default());
    room.join(1);
    room.ask(1, Request::SitOut).unwrap();
    room.wait(seconds(299));
    assert!(room.seat(1).is_some());
    room.wait(seconds(1));
    let left = Event::SeatLeft {
        next_table: None,
        seat: SeatNumber(1),
        player: person(1),
        cashed_out: Chips(1000),
        reason: LeaveReason::Absent,
    };
    assert_eq!(room.events.last(), Some(&left));

    room.wait(EMPTY_TABLE_LIFETIME - seconds(1));
    assert!(!room.table.door().is_closed());
    room.wait(seconds(1));
    assert!(room.table.is_over());
}

#[test]
fn chat_allows_a_burst_and_then_a_line_every_two_seconds() {
    let mut room = three_handed();
    let line = Line {
        said: Utterance::Text(String::new()),
        speaker: Default::default(),
        hidden_from: Vec::new(),
    };
    let say = |room: &mut CardRoom| room.ask(1, Request::Chat(line.clone())).map(drop);
    (0..5).for_each(|_| say(&mut room).unwrap());
    let retry_after = seconds(2);
    assert_eq!(say(&mut room), Err(Refusal::ChatTooFast { retry_after }));
    room.wait(retry_after);
    assert_eq!(say(&mut room), Ok(()));
}
