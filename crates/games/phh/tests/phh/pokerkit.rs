//! PokerKit, an independent engine, replays our exports of random hands.

use std::env;
use std::io::Write;
use std::process::Stdio;

use croupier_phh::export;

use crate::exports::{plain, random_history};
use crate::python;
use crate::verifying::proven_hand;

#[test]
#[ignore = "needs Python with PokerKit"]
fn pokerkit_pays_the_same() {
    let hands = env::var("CROUPIER_TEST_POKERKIT_HANDS").map_or(1000, |n| n.parse().unwrap());
    let mut judge = python("tests/pokerkit_judge.py")
        .arg(hands.to_string())
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();

    let random = (1..hands).map(|seed| {
        let history = random_history(seed).seen_by(Some(seed as usize % 9));
        format!("# seed {seed}\n{}", export(&plain(&history)))
    });
    let mut input = judge.stdin.take().unwrap();
    let sent = ([proven_hand().0].into_iter().chain(random))
        .try_for_each(|text| writeln!(input, "{text}---"));
    drop(input);
    assert!(judge.wait().unwrap().success());
    sent.unwrap();
}
