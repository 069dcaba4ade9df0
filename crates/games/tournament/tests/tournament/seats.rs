//! Balancing, breaking, the final table and the button.

use croupier_game::Chips;
use croupier_holdem::hand::Blind;
use croupier_holdem::table::SeatNumber;
use croupier_tournament::{Command, Draft, TableId};

use crate::room::{Room, dealing, player};

#[test]
fn the_player_due_the_big_blind_moves_to_where_it_comes_soonest() {
    for seed in 0..100 {
        let mut room = Room::entered(Draft::sit_and_go(18), 18, seed);
        assert!(room.bust(0, 2).moves.is_empty(), "table 1 is in a hand");
        // Seats are full at table 1, so the third player left of the button is next.
        let due = room.permit(1).players[2].entry;
        let moves = room.lose(1, &[]).moves;
        assert_eq!((moves.len(), moves[0].entry), (1, due));
        assert_eq!(room.sizes(), [8, 8]);

        let (big, to) = (room.permit(0).rotation.big, moves[0].to.number);
        let taken: Vec<_> = room.permit(0).players.iter().map(|it| it.seat).collect();
        let passed = (1..=9).map(SeatNumber).filter(|it| it.is_between(big, to));
        assert!(to != big && passed.into_iter().all(|seat| taken.contains(&seat)));
    }
}

#[test]
fn a_table_three_short_stops_until_it_is_filled() {
    let mut room = Room::sit_and_go(27);
    assert_eq!(dealing(&room.bust(0, 2)), [0]);
    assert_eq!(dealing(&room.bust(0, 1)), [0; 0]);
    assert_eq!(dealing(&room.lose(1, &[])), [0, 1]);
    room.lose(2, &[]);
    assert_eq!(room.sizes(), [8, 8, 8]);
}

#[test]
fn a_table_breaks_as_soon_as_the_rest_fit() {
    let mut room = Room::sit_and_go(20);
    assert!(room.bust(1, 1).rows.tables.iter().all(|it| it.open));
    room.bust(1, 1);
    assert_eq!(room.sizes(), [9, 9]);
    assert!(!room.director.table(TableId(1)).unwrap().open);
}

#[test]
fn whoever_lands_between_the_button_and_the_small_blind_waits_one_hand() {
    let mut waited = 0;
    for seed in 0..100 {
        let mut room = Room::entered(Draft::sit_and_go(19), 19, seed);
        let last = room.permit(0).rotation;
        let moves = room.bust(1, 1).moves;
        room.lose(0, &[]);
        let next = room.permit(0);
        assert_eq!(next.rotation.button, last.small);
        assert_eq!(next.rotation.small, last.big);
        for step in moves.iter().filter(|it| it.to.table == TableId(0)) {
            let waits = step.to.number.is_between(last.small, last.big);
            assert_eq!(next.players.iter().all(|it| it.entry != step.entry), waits);
            waited += usize::from(waits);
        }
        room.lose(0, &[]);
        assert_eq!(room.permit(0).players.len(), 9);
    }
    assert!(waited > 10, "{waited}");
}

#[test]
fn the_final_table_waits_for_every_hand_and_is_drawn_anew() {
    let mut room = Room::sit_and_go(10);
    let first = room.bust(0, 1);
    assert!(first.moves.is_empty() && first.permits.is_empty());
    let second = room.lose(1, &[]);
    assert_eq!((second.moves.len(), dealing(&second)), (9, vec![2]));
    assert_eq!(room.director.table(TableId(2)).unwrap().last, None);
}

#[test]
fn heads_up_the_button_is_the_small_blind_and_the_big_blind_alternates() {
    for out in 0..3 {
        let mut room = Room::sit_and_go(3);
        let permit = room.permit(0);
        let mut stacks = vec![Chips(15_000); 3];
        stacks[out] = Chips::ZERO;
        let (ticket, mut big) = (permit.ticket, permit.rotation.big);
        room.send(Command::Record { ticket, stacks });
        for _ in 0..3 {
            let rotation = room.permit(0).rotation;
            assert!(rotation.button == rotation.small && rotation.big != big);
            big = rotation.big;
            room.lose(0, &[]);
        }
    }
}

#[test]
fn an_absent_player_is_dealt_in_and_can_come_back() {
    let mut room = Room::sit_and_go(3);
    for absent in [true, false] {
        let player = player(1);
        room.send(Command::SetAbsent { player, absent });
        let players = room.lose(0, &[]).permits.remove(0).players;
        let dealt = players.iter().find(|it| it.player == player).unwrap();
        assert_eq!(dealt.absent, absent);
    }
}

#[test]
fn a_short_big_blind_pays_the_blind_before_the_ante() {
    let mut room = Room::sit_and_go(4);
    room.lose(0, &[(2, 9_870)]);
    let entrants = room.permit(0).setup().entrants;
    let posted: Vec<_> = entrants.iter().map(|it| (it.ante.0, it.blind)).collect();
    let (small, big) = (Blind::small(Chips(50)), Blind::big(Chips(100)));
    assert_eq!(
        posted,
        [(0, Some(small)), (30, Some(big)), (0, None), (0, None)]
    );

    let each_antes = Draft {
        big_blind_ante: false,
        ..Draft::sit_and_go(4)
    };
    let setup = Room::entered(each_antes, 4, 1).permit(0).setup();
    assert!(setup.trim_antes && setup.entrants.iter().all(|it| it.ante == Chips(100)));
}
