//! Top-ups, absences, the waiting list, guests, and coming straight back.

use croupier_game::{Chips, Game};
use croupier_holdem::hand::Action;
use croupier_holdem::table::{
    AutoTopUp, Command, Draft, Format1, Join, Maintenance, Refusal, Reply, Request, SeatStatus,
};

use crate::card_room::{CardRoom, person, seconds};

fn top_up(room: &mut CardRoom, seat: u8, amount: Option<i64>) -> Result<(), Refusal> {
    let amount = amount.map(Chips);
    let reply = room.ask(seat, Request::TopUp { amount })?;
    room.fund(reply);
    Ok(())
}

fn status(room: &CardRoom, seat: u8) -> Option<SeatStatus> {
    room.seat(seat).map(|seat| seat.status)
}

fn up_to(max_buy_in: i64) -> Draft {
    Draft {
        max_buy_in: Some(max_buy_in),
        ..Draft::default()
    }
}

/// Lets time pass with every seated person connected.
fn stay(room: &mut CardRoom, count: u64) {
    for _ in 0..count {
        for seat in room.table.view(None).seats {
            let (viewer, stream) = (seat.player, 1);
            room.must(Command::Attend { viewer, stream });
        }
        room.wait(seconds(1));
    }
}

#[test]
fn a_player_who_has_folded_may_top_up_from_what_they_have_left() {
    let mut room = CardRoom::playing(up_to(2_000), &[1, 2, 3]);
    top_up(&mut room, 1, None).unwrap();
    room.fold_out();
    for _ in 0..3 {
        room.next_hand();
    }
    assert_eq!(room.stack(1), Chips(2_000));
    room.act(Action::RaiseTo(Chips(700)));
    assert_eq!(
        top_up(&mut room, 1, None),
        Err(Refusal::StackFull(Chips(2_000)))
    );

    room.act(Action::RaiseTo(room.turn().legal.raise.unwrap().max));
    room.act(Action::Call);
    room.act(Action::Fold);
    top_up(&mut room, 1, None).unwrap();
    let seat = room.seat(1).unwrap();
    assert!(!room.hand().ended);
    assert_eq!(
        (seat.stack + seat.pending_chips, seat.pending_chips),
        (Chips(2_000), Chips(700))
    );
}

#[test]
fn a_player_who_is_all_in_must_bring_the_smallest_buy_in() {
    let mut room = CardRoom::playing(Draft::default(), &[1, 2, 3]);
    room.act(Action::RaiseTo(room.stack(1)));
    let refused = top_up(&mut room, 1, Some(1));
    assert!(matches!(
        refused,
        Err(Refusal::BuyIn {
            min: Chips(200),
            ..
        })
    ));
}

#[test]
fn sitting_out_while_busted_outlasts_the_rebuy() {
    let mut room = CardRoom::playing(Draft::default(), &[1, 2]);
    let loser = room.bust_someone();
    room.ask(loser, Request::SitOut).unwrap();
    assert_eq!(status(&room, loser), Some(SeatStatus::Busted));
    top_up(&mut room, loser, None).unwrap();
    assert_eq!(status(&room, loser), Some(SeatStatus::SittingOut));
}

#[test]
fn only_being_dealt_in_restarts_the_absence_clock() {
    for is_dealt_in in [false, true] {
        let mut room = CardRoom::playing(Draft::default(), &[1, 2]);
        room.ask(1, Request::SitOut).unwrap();
        room.fold_out();
        stay(&mut room, 200);
        room.ask(1, Request::SitIn).unwrap();
        if is_dealt_in {
            room.next_hand();
        }
        room.ask(1, Request::SitOut).unwrap();
        room.fold_out();
        stay(&mut room, 101);
        assert_eq!(room.seat(1).is_some(), is_dealt_in);
    }
}

fn wait_for_a_seat(room: &mut CardRoom, number: u8) -> Result<Reply, Refusal> {
    room.apply(Command::Wait {
        player: person(number),
        name: String::new(),
        invite_code: None,
    })
}

/// Each waiter, and whether a seat is held for them.
fn queue(room: &CardRoom) -> Vec<(i64, bool)> {
    let waiters = room.table.waiting_list().iter();
    waiters
        .map(|waiter| (waiter.player.to_i64(), waiter.held_until.is_some()))
        .collect()
}

/// A full table of two that has a bot to spare, with 3 and then 4 waiting.
fn with_a_queue() -> CardRoom {
    let mut room = CardRoom::new(Draft {
        seat_count: Some(2),
        bot_count: 1,
        ..Draft::default()
    });
    (1..=2).for_each(|seat| room.try_join(seat, Join::default()).unwrap());
    for number in [3, 4, 3] {
        wait_for_a_seat(&mut room, number).unwrap();
    }
    room
}

#[test]
fn a_seat_is_held_for_the_first_in_line_and_then_for_the_next() {
    let mut room = with_a_queue();
    assert_eq!(queue(&room), [(3, false), (4, false)]);
    assert!(matches!(
        wait_for_a_seat(&mut room, 1),
        Err(Refusal::AlreadySeated(_))
    ));

    room.leave(2);
    assert_eq!(queue(&room), [(3, true), (4, false)]);
    assert_eq!((room.table.free_seats(), room.table.seats().bots()), (0, 0));
    for jumper in [4, 5] {
        assert_eq!(room.try_join(jumper, Join::default()), Err(Refusal::Full));
    }

    room.wait(seconds(30));
    assert_eq!(queue(&room), [(4, true)]);
    room.try_join(4, Join::default()).unwrap();
    assert_eq!(queue(&room), []);
    assert_eq!(
        room.apply(Command::StopWaiting(person(3))),
        Err(Refusal::NotWaiting)
    );
}

#[test]
fn nobody_loses_their_place_in_line_to_maintenance() {
    let mut room = with_a_queue();
    room.leave(2);
    room.must(Command::Maintain(Some(Box::new(Maintenance::default()))));
    stay(&mut room, 100);
    room.must(Command::Maintain(None));
    assert_eq!(queue(&room), [(3, true), (4, false)]);
}

fn top_up_automatically(room: &mut CardRoom, seat: u8, below: i64) -> Result<Reply, Refusal> {
    let (up_to, below) = (Chips(1_500), Chips(below));
    room.ask(
        seat,
        Request::SetAutoTopUp(Some(AutoTopUp { up_to, below })),
    )
}

#[test]
fn an_automatic_top_up_follows_the_hand_that_made_it_due() {
    let mut room = CardRoom::playing(Draft::default(), &[1, 2]);
    assert!(matches!(
        top_up_automatically(&mut room, 1, 1_501),
        Err(Refusal::BuyIn { .. })
    ));
    (1..=2)
        .for_each(|seat| assert_eq!(top_up_automatically(&mut room, seat, 500), Ok(Reply::Done)));
    assert_eq!(room.table.fundings().count(), 0);

    room.ledger_is_up = false;
    let loser = room.bust_someone();
    assert_eq!(
        room.table.fundings().count(),
        0,
        "a loss limit must count the hand first"
    );
    room.ledger_is_up = true;
    room.wake();
    let funding = room.table.fundings().next().unwrap();
    assert_eq!(
        (funding.player, room.table.work_due()),
        (person(loser), Some(room.now))
    );
    room.fund(Reply::Fund(funding));
    assert_eq!(room.stack(loser), Chips(1_500));
}

#[test]
fn an_automatic_top_up_waits_for_a_player_who_sits_out_and_ends_at_a_refusal() {
    let mut room = CardRoom::new(Draft::default());
    room.join(1);
    room.ask(1, Request::SitOut).unwrap();
    top_up_automatically(&mut room, 1, 0).unwrap();
    assert_eq!(room.table.fundings().count(), 0);

    room.ask(1, Request::SitIn).unwrap();
    let transfer = room.table.fundings().next().unwrap().transfer;
    room.must(Command::Funded {
        transfer,
        total: None,
    });
    assert_eq!(room.table.fundings().count(), 0);
    assert_eq!(
        room.table
            .view(Some(person(1)))
            .choices
            .unwrap()
            .auto_top_up,
        None
    );
}

#[test]
fn a_removed_guest_plays_the_hand_out_and_cannot_come_back() {
    let mut room = CardRoom::new(Draft {
        invite_only: true,
        ..Draft::default()
    });
    let invited = Join {
        invite_code: Some("CODE".into()),
        ..Join::default()
    };
    (1..=2).for_each(|seat| room.try_join(seat, invited.clone()).unwrap());
    room.next_hand();
    let mut remove = |host, guest| {
        let (host, guest) = (person(host), person(guest));
        room.apply(Command::RemoveGuest { host, guest })
    };
    assert_eq!(remove(2, 1), Err(Refusal::NotHost));
    assert_eq!(remove(1, 1), Err(Refusal::NotAGuest));
    assert_eq!(remove(1, 3), Err(Refusal::NotAGuest));
    remove(1, 2).unwrap();

    room.act(Action::Call);
    room.act(Action::Check);
    assert!(room.hand().players.iter().all(|player| !player.folded));
    room.fold_out();
    assert_eq!(room.seat(2), None);
    assert_eq!(room.try_join(2, invited), Err(Refusal::RemovedByHost));
}

#[test]
fn a_winner_who_comes_straight_back_brings_their_stack() {
    for (window, away, least) in [(60, 59, 2_000), (60, 60, 200), (0, 0, 200)] {
        let draft = Draft {
            return_window: seconds(window),
            ..up_to(1_000)
        };
        let mut room = CardRoom::playing(draft, &[1, 2]);
        let winner = 3 - room.bust_someone();
        room.leave(winner);
        room.wait(seconds(away));
        let join = Join {
            buy_in: Some(Chips(199)),
            ..Join::default()
        };
        let (min, max) = (Chips(least), Chips(least.max(1_000)));
        assert_eq!(
            room.try_join(winner, join),
            Err(Refusal::BuyIn { min, max })
        );
        room.join(winner);
        assert_eq!(room.stack(winner), max);
    }
}

#[test]
fn a_restricted_table_refuses_what_the_first_release_would_drop() {
    let mut room = CardRoom::playing(Draft::default(), &[1, 2]);
    room.table = room.table.restricted();
    assert_eq!(wait_for_a_seat(&mut room, 3), Err(Refusal::Restricted));
    assert_eq!(
        top_up_automatically(&mut room, 1, 0),
        Err(Refusal::Restricted)
    );
    room.table.lift_restriction();
    top_up_automatically(&mut room, 1, 0).unwrap();
}

#[test]
fn nobody_holds_a_seat_that_anyone_could_take() {
    let mut room = CardRoom::playing(Draft::default(), &[1, 2]);
    assert_eq!(wait_for_a_seat(&mut room, 3), Err(Refusal::NotFull));
}

#[test]
fn a_new_invite_code_shuts_out_those_who_wait() {
    let mut room = with_a_queue();
    room.must(Command::SetInviteCode(Some("0123456789".into())));
    assert!(!room.table.admits(person(3), None));
}

#[test]
fn format_1_keeps_that_a_busted_player_sits_out() {
    let mut room = CardRoom::playing(Draft::default(), &[1, 2]);
    let loser = room.bust_someone();
    room.ask(loser, Request::SitOut).unwrap();
    room.table = Format1::from(room.table).into();
    assert_eq!(status(&room, loser), Some(SeatStatus::Busted));
    top_up(&mut room, loser, None).unwrap();
    assert_eq!(status(&room, loser), Some(SeatStatus::SittingOut));
}
