//! Registering, late entry and re-entry.

use croupier_game::Chips;
use croupier_tournament::Command::{Enter, Withdraw};
use croupier_tournament::{Draft, EntryState, Refusal, Stage};

use crate::room::{Room, player, results, scheduled};

#[test]
fn a_player_may_withdraw_and_come_back_until_the_start() {
    let mut room = Room::entered(scheduled(), 2, 1);
    assert_eq!(room.refused(Enter(player(0))), Refusal::AlreadyEntered);
    let refunds = room.send(Withdraw(player(0))).refunds;
    assert_eq!(refunds[0].amount, Chips(1_100));
    assert_eq!(room.refused(Withdraw(player(0))), Refusal::NotEntered);
    assert_eq!(room.send(Enter(player(0))).rows.header.entry_rows, 2);
    room.wait(1);
    assert_eq!(room.refused(Withdraw(player(0))), Refusal::Started);
}

#[test]
fn too_small_a_field_is_refunded() {
    let draft = Draft {
        min_entries: 4,
        ..scheduled()
    };
    let mut room = Room::entered(draft, 3, 1);
    assert_eq!(room.wait(1)[0].refunds.len(), 3);
    assert_eq!(room.director.header().stage, Stage::TooFewEntries);
}

#[test]
fn a_full_field_takes_nobody() {
    assert_eq!(
        Room::sit_and_go(6).refused(Enter(player(6))),
        Refusal::Full(6)
    );
}

#[test]
fn a_late_entry_gets_a_full_stack_and_may_open_a_table() {
    let mut room = Room::started(scheduled(), 9);
    let state = room.send(Enter(player(9))).rows.entries[0].state;
    assert!(matches!(state, EntryState::Seated { stack, .. } if stack == Chips(10_000)));
    assert_eq!(room.sizes(), [9, 1]);
    room.lose(0, &[]);
    assert_eq!(room.sizes(), [5, 5]);
}

#[test]
fn places_are_final_when_late_entry_ends() {
    let mut room = Room::started(scheduled(), 8);
    let out = room.permit(0).players[0];
    let changes = room.bust(0, 1);
    assert_eq!(
        (results(&changes), changes.knockouts),
        (vec![], vec![out.entry])
    );
    room.wait(1_199);
    room.send(Enter(out.player));
    assert_eq!(results(&room.wait(1)[0]), [(9, 0)]);
    assert_eq!(room.refused(Enter(player(9))), Refusal::EntryClosed);
}

#[test]
fn reentries_are_counted() {
    let mut room = Room::started(scheduled(), 8);
    let unlucky = room.permit(0).players[0].player;
    room.bust(0, 1);
    room.send(Enter(unlucky));
    let position = loop {
        let players = room.lose(0, &[]).permits.remove(0).players;
        match players.iter().position(|it| it.player == unlucky) {
            Some(position) if position < 7 => break position,
            _ => {}
        }
    };
    room.lose(0, &[(position, i64::MAX)]);
    assert_eq!(room.refused(Enter(unlucky)), Refusal::NoReentryLeft(1));
}

#[test]
fn entry_closes_early_when_a_prize_is_won() {
    let mut room = Room::started(scheduled(), 8);
    assert_eq!(results(&room.bust(0, 5)), []);
    assert_eq!(results(&room.bust(0, 1)).last(), Some(&(3, 1_600)));
    assert_eq!(room.refused(Enter(player(9))), Refusal::EntryClosed);
}
