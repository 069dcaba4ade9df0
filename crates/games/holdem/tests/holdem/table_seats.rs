//! Buying in, leaving, bots' seats, and the table's side of the books.

use croupier_game::{Chips, Game};
use croupier_holdem::table::{
    Chain, Command, Draft, Entry, Event, Join, LedgerStake, MAX_OUTBOX, Order, Play, Refusal,
    Reply, Request, RuleViolation, SeatNumber, SeatStatus,
};

use crate::card_room::{CardRoom, person, seconds};

fn with_bots(bot_count: i64, invite_only: bool) -> CardRoom {
    CardRoom::new(Draft {
        seat_count: Some(3),
        bot_count,
        invite_only,
        ..Draft::default()
    })
}

fn top_up(room: &mut CardRoom, seat: u8, amount: i64) -> Result<(), Refusal> {
    let amount = Some(Chips(amount));
    let reply = room.ask(seat, Request::TopUp { amount })?;
    room.fund(reply);
    Ok(())
}

#[test]
fn a_buy_in_must_be_within_the_limits() {
    let mut room = CardRoom::new(Draft::default());
    let (min, max) = (Chips(200), Chips(2000));
    for (amount, expected) in [
        (199, Err(Refusal::BuyIn { min, max })),
        (2001, Err(Refusal::BuyIn { min, max })),
        (200, Ok(())),
    ] {
        let join = Join {
            buy_in: Some(Chips(amount)),
            ..Join::default()
        };
        assert_eq!(room.try_join(1, join), expected);
    }
}

#[test]
fn a_refused_buy_in_frees_the_seat() {
    let mut room = CardRoom::new(Draft::default());
    let Reply::Fund(funding) = room.must(Command::Join(person(1), Join::default())) else {
        panic!("no buy-in");
    };
    assert_eq!(room.seat(1).unwrap().status, SeatStatus::Reserved);
    let (transfer, total) = (funding.transfer, None);
    room.must(Command::Funded { transfer, total });
    assert_eq!(room.seat(1), None);
    assert_eq!(room.table.work_due(), None);
}

#[test]
fn chips_bought_during_a_hand_play_from_the_next() {
    let mut room = CardRoom::playing(Draft::default(), &[1, 2, 3]);
    let before = room.stack(1);
    top_up(&mut room, 1, 300).unwrap();
    assert_eq!(room.stack(1), before);
    assert_eq!(room.turn().legal.raise.unwrap().max, before);
    room.fold_out();
    assert_eq!(room.stack(1), before + Chips(300));
}

#[test]
fn a_busted_player_is_dealt_out_until_they_rebuy() {
    let mut room = CardRoom::playing(Draft::default(), &[1, 2]);
    let loser = room.bust_someone();
    room.wait(seconds(10));
    assert_eq!(room.table.view(None).game.hand, None);
    let short = top_up(&mut room, loser, 100);
    assert!(matches!(short, Err(Refusal::BuyIn { .. })));
    top_up(&mut room, loser, 200).unwrap();
    room.next_hand();
    assert_eq!(room.dealt_in().len(), 2);
}

#[test]
fn leaving_now_folds_and_leaving_after_the_hand_plays_it_out() {
    for (after_hand, next) in [(false, 2), (true, 1)] {
        let mut room = CardRoom::playing(Draft::default(), &[1, 2, 3]);
        assert_eq!(room.ask(1, Request::Leave { after_hand }), Ok(Reply::Done));
        assert_eq!(room.turn().seat, SeatNumber(next));
        assert!(room.seat(1).unwrap().leaving);
        room.fold_out();
        assert_eq!(room.seat(1), None);
    }
}

#[test]
fn a_winner_may_show_after_the_hand_but_not_during_it() {
    let mut room = CardRoom::playing(Draft::default(), &[1, 2]);
    let show = Request::Play(Play::Show {
        hand: room.hand().id,
    });
    assert_eq!(
        room.ask(2, show.clone()),
        Err(Refusal::Game(RuleViolation::CannotShowNow))
    );
    room.fold_out();
    assert!(room.hand().players.iter().all(|p| p.cards.is_none()));
    room.ask(2, show).unwrap();
    let shown = room.hand().players.into_iter().find(|p| p.cards.is_some());
    assert_eq!(shown.unwrap().seat, SeatNumber(2));
}

#[test]
fn at_a_public_table_bots_give_way_to_people_and_come_back() {
    let mut room = with_bots(2, false);
    (1..=3).for_each(|seat| room.try_join(seat, Join::default()).unwrap());
    assert_eq!(
        (room.table.seats().people(), room.table.seats().bots()),
        (3, 0)
    );
    assert_eq!(room.try_join(4, Join::default()), Err(Refusal::Full));
    room.leave(1);
    assert_eq!(
        (room.table.seats().people(), room.table.seats().bots()),
        (2, 1)
    );
}

#[test]
fn at_a_private_table_only_the_host_adds_and_removes_bots() {
    let mut room = with_bots(1, true);
    assert_eq!(room.try_join(2, Join::default()), Err(Refusal::NotInvited));
    let stranger = room.apply(Command::Order(Order::AddBot(person(2), None, None)));
    assert_eq!(stranger, Err(Refusal::NotHost));
    let added = room.must(Command::Order(Order::AddBot(person(1), None, None)));
    assert_eq!(added, Reply::BotSeated(SeatNumber(2)));
    room.must(Command::Order(Order::RemoveBot(person(1), SeatNumber(1))));
    assert_eq!((room.seat(1), room.table.seats().bots()), (None, 1));
}

#[test]
fn bots_alone_play_only_while_someone_watches() {
    let mut room = with_bots(2, false);
    room.wait(seconds(60));
    assert_eq!(room.table.view(None).game.hand, None);
    let (viewer, stream) = (person(9), 1);
    room.must(Command::Attend { viewer, stream });
    room.next_hand();
    room.fold_out();
    room.now = room.now + seconds(60);
    room.wake();
    assert_eq!(room.table.view(None).game.hand, None);
    assert_eq!(room.table.work_due(), None);
}

#[test]
fn without_the_ledger_a_table_plays_to_a_bound_and_then_pauses() {
    let mut room = CardRoom::playing(Draft::default(), &[1, 2]);
    room.ledger_is_up = false;
    (1..MAX_OUTBOX).for_each(|_| drop(room.next_hand()));
    room.fold_out();
    room.wait(seconds(10));
    assert_eq!(room.table.books().entries().len(), MAX_OUTBOX);
    assert_eq!(room.table.view(None).game.hand, None);

    room.ledger_is_up = true;
    room.wake();
    room.next_hand();
    assert_eq!(room.dealt_in().len(), 2);
}

#[test]
fn recovery_voids_what_the_ledger_missed_and_refunds_what_the_table_forgot() {
    let mut room = CardRoom::playing(Draft::default(), &[1, 2, 3]);
    room.ledger_is_up = false;
    let recorded: Vec<_> = room.table.holdings().collect();
    let unrecorded = room.hand().id;
    room.next_hand();
    let (live, next_deck) = (room.hand().id, room.table.view(None).game.next_commitment);

    room.must(Command::Diverged { epoch: 0 });
    let stake = |id, balance| LedgerStake {
        id,
        balance,
        funded: Chips(1000),
    };
    let known = recorded[..2].iter().map(|h| stake(h.stake, h.chips));
    room.must(Command::Restore {
        epoch: 0,
        head: Chain {
            epoch: 1,
            ..Chain::default()
        },
        stakes: known.chain([stake(77, Chips(5))]).collect(),
    });

    for hand in [live, unrecorded] {
        let (rounds, at) = (vec![hand], room.now);
        assert!(room.events.contains(&Event::RoundsVoided { rounds, at }));
    }
    assert_eq!(room.table.holdings().collect::<Vec<_>>(), recorded[..2]);
    assert_eq!(room.table.books().entries(), [Entry::CashOut(77)]);
    assert_ne!(room.table.view(None).game.next_commitment, next_deck);
}
