//! Reports that are repeated, stale or wrong, and rows that are damaged.

use croupier_game::Chips;
use croupier_tournament::{Command, Director, EntryState, Refusal, Rows, TableId};

use crate::room::Room;

#[test]
fn a_hand_counts_once() {
    let mut room = Room::sit_and_go(2);
    let record = Command::Record {
        ticket: room.permit(0).ticket,
        stacks: vec![Chips(5_000), Chips(15_000)],
    };
    room.send(record.clone());
    assert_eq!(room.refused(record), Refusal::NoSuchPermit(1));
}

#[test]
fn a_rebuilt_table_deals_the_same_hand_and_the_old_one_is_fenced_off() {
    let mut room = Room::sit_and_go(5);
    room.lose(0, &[(0, 700)]);
    let (lost, table) = (room.permit(0), TableId(0));
    let rebuild = Command::Rebuild { table, epoch: 0 };
    let changes = room.send(rebuild.clone());
    assert_eq!(changes.voided, [lost.ticket]);
    assert_eq!(changes.permits[0].setup(), lost.setup());
    assert_eq!(changes.permits[0].players, lost.players);

    let (given, current) = (0, 1);
    let stale = Refusal::WrongEpoch { given, current };
    assert_eq!(room.refused(Command::Void(lost.ticket)), stale);
    assert_eq!(room.refused(rebuild), stale);
    let table = TableId(7);
    let unknown = room.refused(Command::Rebuild { table, epoch: 0 });
    assert_eq!(unknown, Refusal::NoSuchTable(table));
}

#[test]
fn a_hand_can_neither_make_nor_lose_a_chip() {
    let mut room = Room::sit_and_go(2);
    let ticket = room.permit(0).ticket;
    for stacks in [
        &[10_000, 10_001][..],
        &[20_000],
        &[-1, 20_001],
        &[i64::MAX, i64::MAX],
    ] {
        let stacks = stacks.iter().copied().map(Chips).collect();
        let (players, chips) = (2, Chips(20_000));
        let refusal = room.refused(Command::Record { ticket, stacks });
        assert_eq!(refusal, Refusal::WrongStacks { players, chips });
    }
}

#[test]
fn damaged_rows_are_refused() {
    let director = Room::sit_and_go(12).director;
    let complaint = |damage: fn(&mut Rows)| {
        let mut rows = director.rows();
        damage(&mut rows);
        let error = Director::restore(director.structure().clone(), rows).unwrap_err();
        error.to_string()
    };
    assert!(complaint(|rows| _ = rows.entries.remove(3)).contains("entry is missing"));
    assert!(complaint(|rows| _ = rows.entries.pop()).contains("not the header's"));
    assert!(complaint(|rows| _ = rows.tables.remove(0)).contains("table is missing"));
    assert!(complaint(|rows| rows.entries.swap(0, 1)).contains("out of order"));
    assert!(complaint(|rows| rows.tables[1].open = false).contains("does not exist"));
    assert!(complaint(|rows| rows.entries[0].state = rows.entries[1].state).contains("is taken"));
    assert!(complaint(|rows| rows.header.clock = None).contains("no clock"));
    let swapped = |rows: &mut Rows| rows.tables[0].deal.as_mut().unwrap().seats[0].0 = 77;
    assert!(complaint(swapped).contains("empty seat"));
    let enriched = |rows: &mut Rows| {
        if let EntryState::Seated { stack, .. } = &mut rows.entries[0].state {
            *stack = Chips(i64::MAX);
        }
    };
    assert!(complaint(enriched).contains("do not add up"));
}

#[test]
fn a_hand_in_a_large_field_changes_few_rows() {
    let mut room = Room::sit_and_go(9_000);
    let quiet = room.lose(5, &[(0, 100)]).rows;
    assert_eq!((quiet.entries.len(), quiet.tables.len()), (2, 1));
    room.bust(1, 8);
    let broken = room.bust(2, 1).rows;
    assert!(broken.entries.len() <= 9 && broken.tables.len() <= 2);
    assert_eq!(room.sizes(), [9; 999]);
    assert!(rmp_serde::to_vec_named(&broken.header).unwrap().len() < 256);
}
