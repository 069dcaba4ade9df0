//! Ties, hand-for-hand play and cancellation.

use croupier_game::Chips;
use croupier_tournament::{Command, Draft, Payouts, Refusal, Stage, Tier};

use crate::room::{Room, dealing, results, scheduled};

const ALL: i64 = i64::MAX;

/// Two tables of seven. Twelve are paid, and the last two prizes are 700 and 420.
fn near_the_bubble() -> Room {
    let shares = [vec![1_000; 8], vec![600, 600, 500, 300]].concat();
    let tier = Tier {
        from_entries: 14,
        shares,
    };
    let draft = Draft {
        payouts: Payouts::Tiers(vec![tier]),
        ..Draft::sit_and_go(14)
    };
    Room::entered(draft, 14, 1)
}

#[test]
fn out_in_one_hand_the_larger_stack_places_higher() {
    let mut room = Room::sit_and_go(5);
    room.lose(0, &[(1, 500)]);
    let players = room.permit(0).players;
    assert_eq!(players[0].stack, Chips(9_500));
    room.bust(0, 2);
    assert_eq!(room.result(players[0].entry), (5, 0));
    assert_eq!(room.result(players[1].entry), (4, 0));
}

#[test]
fn equal_stacks_tie_and_share_their_prizes_to_the_chip() {
    let mut room = Room::sit_and_go(5);
    let shared = [(2, 438), (2, 438), (2, 437), (2, 437), (1, 3_250)];
    assert_eq!(results(&room.bust(0, 4)), shared);
    assert_eq!(room.director.header().stage, Stage::Finished);
    assert_eq!(room.director.next_wake(), None);
}

#[test]
fn on_the_bubble_all_tables_deal_together_until_it_bursts() {
    let mut room = near_the_bubble();
    assert_eq!(dealing(&room.bust(0, 1)), [0; 0]);
    assert!(room.director.header().hand_for_hand);
    assert_eq!(dealing(&room.lose(1, &[])), [0, 1]);
    assert_eq!(dealing(&room.lose(1, &[])), [0; 0]);
    // A void hand ends its table's round too.
    let ticket = room.permit(0).ticket;
    assert_eq!(dealing(&room.send(Command::Void(ticket))), [0, 1]);

    assert_eq!(results(&room.bust(1, 1)), []);
    assert_eq!(results(&room.lose(0, &[])), [(13, 0)]);
    assert!(!room.director.header().hand_for_hand);
    assert_eq!(dealing(&room.lose(0, &[])), [0]);
}

#[test]
fn out_in_one_round_players_tie_across_tables_but_not_at_one() {
    let mut room = near_the_bubble();
    room.bust(0, 1);
    room.lose(1, &[(1, 500)]);
    let (here, there) = (room.permit(0).players, room.permit(1).players);
    assert!(there[0].stack < there[1].stack);
    room.lose(1, &[(0, ALL), (1, ALL)]);
    room.bust(0, 1);
    assert_eq!(room.result(there[0].entry), (13, 0));
    let shared = (11, (700 + 420) / 2);
    assert_eq!(room.result(there[1].entry), shared);
    assert_eq!(room.result(here[0].entry), shared);
}

#[test]
fn cancelled_before_the_start_everything_is_refunded() {
    let mut room = Room::entered(scheduled(), 3, 1);
    let changes = room.send(Command::Cancel);
    let amounts: Vec<_> = changes.refunds.iter().map(|it| it.amount.0).collect();
    assert_eq!((amounts, changes.finishes), (vec![1_100; 3], vec![]));
    assert_eq!(room.refused(Command::Cancel), Refusal::Over);
}

#[test]
fn cancelled_before_the_money_half_is_shared_equally_and_half_by_chips() {
    let mut room = Room::sit_and_go(5);
    room.bust(0, 1);
    let ticket = room.permit(0).ticket;
    let changes = room.send(Command::Cancel);
    let (small, large) = ((2, 625 + 500), (1, 625 + 1_000));
    assert_eq!(results(&changes), [small, small, small, large]);
    assert_eq!(changes.voided, [ticket]);
}

#[test]
fn cancelled_in_the_money_each_gets_the_lowest_prize_and_the_rest_goes_by_chips() {
    let mut room = Room::sit_and_go(9);
    room.bust(0, 6);
    let (small, large) = ((2, 1_800 + 400), (1, 1_800 + 2_800));
    assert_eq!(results(&room.send(Command::Cancel)), [small, small, large]);
}
