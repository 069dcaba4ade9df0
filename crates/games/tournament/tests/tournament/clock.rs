//! Levels, breaks, pauses and outages.

use std::time::Duration;

use croupier_game::Chips;
use croupier_tournament::{Command, Draft, Pause, Period, Stage};

use crate::room::{Room, dealing, scheduled};

/// The level, the period and its seconds left.
fn reading(room: &mut Room) -> (u32, Period, u64) {
    let clock = room.send(Command::Wake).rows.header.clock.unwrap();
    (clock.level(), clock.period(), clock.time_left().as_secs())
}

#[test]
fn a_new_level_applies_from_the_next_hand() {
    let mut room = Room::sit_and_go(3);
    room.wait(601);
    assert_eq!(reading(&mut room), (2, Period::Level, 599));
    assert_eq!(room.permit(0).level.big_blind, Chips(100));
    assert_eq!(room.lose(0, &[]).permits[0].level.big_blind, Chips(150));
}

#[test]
fn a_break_starts_when_every_hand_has_ended() {
    let mut room = Room::sit_and_go(18);
    room.wait(3_600);
    assert_eq!(dealing(&room.lose(0, &[])), [0; 0]);
    room.wait(100);
    assert_eq!(reading(&mut room), (6, Period::BreakDue, 0));
    assert_eq!(dealing(&room.lose(1, &[])), [0; 0]);
    assert_eq!(reading(&mut room), (6, Period::Break, 300));
    assert!(room.wait(299).iter().all(|step| step.permits.is_empty()));
    assert_eq!(dealing(&room.wait(1)[0]), [0, 1]);
    assert_eq!(reading(&mut room), (7, Period::Level, 600));
}

#[test]
fn play_goes_on_only_when_every_pause_is_lifted() {
    let mut room = Room::sit_and_go(3);
    room.wait(102);
    room.send(Command::Pause(Pause::Operator));
    room.wait(3);
    room.send(Command::Pause(Pause::Maintenance));
    assert_eq!(dealing(&room.lose(0, &[])), [0; 0]);
    room.wait(5_000);
    let lifted = room.send(Command::Resume(Pause::Maintenance));
    assert_eq!(dealing(&lifted), [0; 0]);
    room.wait(4);
    assert_eq!(dealing(&room.send(Command::Resume(Pause::Operator))), [0]);
    assert_eq!(reading(&mut room), (1, Period::Level, 498));
}

#[test]
fn a_pause_holds_back_the_start() {
    let mut room = Room::entered(scheduled(), 3, 1);
    room.send(Command::Pause(Pause::Maintenance));
    room.wait(900);
    assert_eq!(
        room.send(Command::Wake).rows.header.stage,
        Stage::Registering
    );
    room.send(Command::Resume(Pause::Maintenance));
    assert_eq!(reading(&mut room), (1, Period::Level, 600));
}

#[test]
fn an_outage_costs_no_time_and_a_slow_replica_gives_none() {
    let mut room = Room::sit_and_go(3);
    room.wait(100);
    room.now = room.now + Duration::from_secs(7_200);
    assert_eq!(reading(&mut room), (1, Period::Level, 500));
    room.now = room.now - Duration::from_secs(60);
    assert_eq!(reading(&mut room), (1, Period::Level, 500));
    room.wait(70);
    assert_eq!(reading(&mut room), (1, Period::Level, 490));
}

#[test]
fn after_the_last_level_the_blinds_double_up_to_the_largest_amount() {
    let mut draft = Draft::sit_and_go(2);
    draft.levels.truncate(2);
    let structure = draft.check().unwrap();
    let big_blinds = [2, 3, 4, u32::MAX].map(|level| structure.level(level).big_blind.0);
    assert_eq!(big_blinds, [150, 300, 600, Chips::MAX_AMOUNT.0]);
}
