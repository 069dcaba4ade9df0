//! `sm ????`, which is neither a show nor a muck.

use crate::{payout, read};

const BOARD: [&str; 3] = ["d db Ah7c2d", "d db 9s", "d db 4h"];
const UNKNOWN: &str = "the winner cannot be told";

fn hand(stacks: &[u32], actions: &[&str]) -> String {
    let (mut blinds, antes) = (vec![1, 2], vec![0; stacks.len()]);
    blinds.resize(stacks.len(), 0);
    format!(
        "variant = 'NT'\nantes = {antes:?}\nblinds_or_straddles = {blinds:?}\nmin_bet = 2\n\
         starting_stacks = {stacks:?}\nactions = {actions:?}"
    )
}

#[test]
fn the_known_winner_is_paid_in_either_order_or_nobody_is() {
    let checked: Vec<_> = BOARD
        .iter()
        .flat_map(|street| [street, "p1 cc", "p2 cc"])
        .collect();
    for (holes, mut ending, expected) in [
        (["AsAd", "8c3d"], ["p1 sm ????", "p2 sm ????"], "102 98"),
        (["8c3d", "AsAd"], ["p1 sm ????", "p2 sm ????"], "98 102"),
        (["KsQd", "KcQh"], ["p1 sm ????", "p2 sm ????"], "100 100"),
        (["AsAd", "8c3d"], ["p1 sm ????", "p2 sm 8c3d"], "102 98"),
        (["AsAd", "8c3d"], ["p1 sm", "p2 sm ????"], "98 102"),
        (["????", "????"], ["p1 sm ????", "p2 sm"], "102 98"),
        (["????", "????"], ["p1 sm ????", "p2 sm 8c3d"], "98 102"),
        (["????", "????"], ["p1 sm ??Ks", "p2 sm 8c3d"], "98 102"),
        (["????", "????"], ["p1 sm ????", "p2 sm ????"], UNKNOWN),
        (["8c3d", "????"], ["p1 sm ????", "p2 sm ??Ks"], UNKNOWN),
        (["AsAd", "8c3d"], ["p1 sm ????", ""], "p2 has yet to show"),
    ] {
        let deal = [1, 2].map(|player| format!("d dh p{player} {}", holes[player - 1]));
        let start = [deal[0].as_str(), &deal[1], "p2 cc", "p1 cc"];
        for _ in 0..2 {
            ending.reverse();
            let text = hand(&[100, 100], &[&start[..], &checked, &ending].concat());
            let paid = payout(read(&text));
            assert!(paid.contains(expected), "{holes:?} {ending:?}: {paid}");
        }
    }
}

#[test]
fn a_side_pot_needs_a_known_winner_of_its_own() {
    let all_in = |deal: [&str; 2]| {
        let play = ["d dh p3 KsKd", "p3 cbr 10", "p1 cbr 100", "p2 cc"];
        let showdown = ["p1 sm ????", "p2 sm ????", "p3 sm KsKd"];
        read(&hand(
            &[100, 100, 10],
            &[&deal[..], &play, &showdown, &BOARD].concat(),
        ))
    };
    let known = all_in(["d dh p1 8c3d", "d dh p2 QsQd"]);
    let history = known.as_ref().unwrap().history().unwrap();
    assert_eq!(history.inputs.len(), 12);
    assert_eq!(payout(known), "0 180 30");
    assert!(payout(all_in(["d dh p1 ????", "d dh p2 ????"])).starts_with(UNKNOWN));
}
