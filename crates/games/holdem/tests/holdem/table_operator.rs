//! A table under the operator's rake, switch and limits.

use std::time::Duration;

use croupier_game::{Chips, Game};
use croupier_holdem::hand::{Action, Rake};
use croupier_holdem::table::{
    Bounds, Command, Draft, Entry, Event, Join, LeaveReason, Order, PacingDraft, Refusal, Request,
};

use crate::card_room::{CardRoom, person, seconds};

const RAKE: Option<Rake> = Some(Rake {
    basis_points: 1_000,
    cap: None,
    no_flop_no_drop: false,
});

#[test]
fn a_new_rake_starts_with_the_next_hand_and_goes_to_the_house() {
    let mut room = CardRoom::playing(Draft::default(), &[1, 2]);
    room.must(Command::Order(Order::SetRake(RAKE)));
    room.fold_out();
    assert_eq!(room.hand().rake, Chips::ZERO);
    room.next_hand();
    room.ledger_is_up = false;
    room.act(Action::Call);
    room.fold_out();
    assert_eq!(
        (room.hand().rake, room.stack(1) + room.stack(2)),
        (Chips(2), Chips(1_998))
    );
    let books = room.table.books();
    assert!(matches!(
        books.entries(),
        [Entry::Hand {
            house: Chips(2),
            ..
        }]
    ));
    assert_eq!(books.records()[0].rake(), Chips(2));
}

#[test]
fn a_restricted_table_takes_no_rake_however_it_is_given_one() {
    let mut room = CardRoom::new(Draft::default());
    room.must(Command::Order(Order::SetRake(RAKE)));
    let raked = room.table.settings().clone();
    room.table = room.table.restricted();
    room.must(Command::Reconfigure(raked.clone().into()));
    assert_eq!(
        room.apply(Command::Order(Order::SetRake(RAKE))),
        Err(Refusal::Restricted)
    );
    assert_eq!(room.table.settings().rake, None);

    room.table.lift_restriction();
    room.must(Command::Reconfigure(raked.into()));
    assert_eq!(room.table.settings().rake, RAKE);
}

#[test]
fn a_disabled_table_finishes_its_hand_and_starts_nothing() {
    let mut room = CardRoom::playing(Draft::default(), &[1, 2, 3]);
    room.table.set_disabled(true);
    let wait = Command::Wait {
        player: person(4),
        name: String::new(),
        invite_code: None,
    };
    let top_up = Command::Seated(person(1), Request::TopUp { amount: None });
    for command in [Command::Join(person(4), Join::default()), wait, top_up] {
        assert_eq!(room.apply(command), Err(Refusal::Disabled));
    }
    room.fold_out();
    room.leave(3);
    room.wait(seconds(10));
    assert_eq!(
        (room.table.view(None).game.hand, room.seat(3)),
        (None, None)
    );

    room.table.set_disabled(false);
    room.must(Command::Attend {
        viewer: person(1),
        stream: 1,
    });
    room.wait(seconds(3));
    assert_eq!(room.dealt_in().len(), 2);
}

/// Why seat 1 leaves after the hand during which the ledger names it, if it does.
fn leaves_over_the_bot_limit(bot_count: i64, is_restricted: bool) -> Option<LeaveReason> {
    let mut room = CardRoom::new(Draft {
        bot_count,
        ..Draft::default()
    });
    if is_restricted {
        room.table = room.table.restricted();
    }
    room.try_join(1, Join::default()).unwrap();
    room.try_join(2, Join::default()).unwrap();
    room.next_hand();
    let named = room
        .table
        .holdings()
        .filter(|held| held.player == person(1));
    let named = named.map(|held| held.stake).collect();
    let books = room.table.books();
    room.must(Command::Shipped(
        books
            .shipment(books.head().clone())
            .with_over_bot_limit(named),
    ));
    assert!(room.table.seat_of(person(1)).is_some());
    assert!(room.hand().players.iter().all(|player| !player.folded));
    room.fold_out();
    assert!(room.table.seat_of(person(2)).is_some());
    room.events.iter().find_map(|event| match event {
        Event::SeatLeft { reason, .. } => Some(*reason),
        _ => None,
    })
}

#[test]
fn a_player_over_the_bot_limit_leaves_after_the_hand_even_if_the_bots_have_gone() {
    assert_eq!(
        leaves_over_the_bot_limit(1, false),
        Some(LeaveReason::BotWinningsLimit)
    );
    assert_eq!(
        leaves_over_the_bot_limit(1, true),
        Some(LeaveReason::Removed)
    );
    assert_eq!(
        leaves_over_the_bot_limit(0, false),
        Some(LeaveReason::BotWinningsLimit)
    );
}

#[test]
fn a_default_is_brought_within_the_bounds_and_a_choice_outside_them_is_refused() {
    let bounds = Bounds {
        max_big_blind: Some(6),
        min_hand_pause: seconds(5),
        min_bot_delay: Duration::from_millis(500),
    };
    let usual = Draft::default().check_within(bounds).unwrap();
    assert_eq!((usual.small_blind, usual.big_blind), (Chips(3), Chips(6)));
    assert_eq!(
        (usual.pacing.hand_pause, usual.pacing.bot_delay.as_millis()),
        (seconds(5), 800)
    );
    let small_only = Draft {
        small_blind: Some(4),
        ..Draft::default()
    };
    assert_eq!(small_only.check_within(bounds).unwrap().big_blind, Chips(6));

    let refusal = |big_blind, hand_pause, bot_delay| {
        let pacing = PacingDraft {
            hand_pause,
            bot_delay,
            ..PacingDraft::default()
        };
        let draft = Draft {
            big_blind,
            pacing,
            ..Draft::default()
        };
        draft.check_within(bounds).unwrap_err().to_string()
    };
    assert_eq!(
        refusal(Some(7), None, None),
        "big_blind must be from 2 to 6, not 7"
    );
    assert_eq!(
        refusal(None, Some(seconds(4)), None),
        "hand_pause must be from 5s to 60s, not 4s"
    );
    assert_eq!(
        refusal(None, None, Some(seconds(0))),
        "bot_delay must be from 500ms to 10s, not 0ns"
    );
}
