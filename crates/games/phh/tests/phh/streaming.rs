//! Files that are too long to hold in memory.

use std::cell::Cell;

use croupier_phh::{MAX_HAND_BYTES, Section, read_sections, sections};

use crate::payout;

const HAND: &str = "\
variant = 'NT'
antes = [0, 0]
blinds_or_straddles = [1, 2]
min_bet = 2
starting_stacks = [100, 100]
actions = ['d dh p1 ????', 'd dh p2 ????', 'p2 f']
";

#[test]
fn a_file_in_pieces_has_the_same_hands_as_the_whole() {
    let comments = |bytes: usize| format!("#{}\n", "x".repeat(998)).repeat(bytes / 1000);
    let (large, huge) = (
        comments(MAX_HAND_BYTES - 1000),
        comments(5 * MAX_HAND_BYTES),
    );
    let quoted = format!("note = '''\n{large}[no header]\n'''\n");
    let one_line = "x".repeat(3 * MAX_HAND_BYTES);
    for (text, count) in [
        (
            format!("[1]\n{HAND}{large}[2]\n{quoted}{HAND}[3]\n{quoted}{HAND}[4]\nbroken ="),
            4,
        ),
        (
            format!("[1]\n{HAND}{huge}  [2] # b\n{HAND}[3]\n#{one_line}\n[4]\n{HAND}"),
            4,
        ),
        (format!("{huge}[1]\n{HAND}"), 1),
        (format!("{HAND}[notes]\n{huge}"), 1),
        (huge.clone(), 0),
    ] {
        let describe = |hand: Section| (hand.name.clone(), hand.line, payout(hand.read()));
        let pieces = text.as_bytes().chunks(65_521);
        let pieces = pieces.map(|piece| String::from_utf8(piece.to_vec()));
        let streamed: Vec<_> = read_sections(pieces)
            .map(|hand| describe(hand.unwrap()))
            .collect();
        assert_eq!(streamed, sections(&text).map(describe).collect::<Vec<_>>());
        assert_eq!(streamed.len(), count);
    }
}

#[test]
fn hands_come_before_the_file_ends_and_an_error_ends_them() {
    let (piece, taken) = (
        format!("[1]\n{HAND}#{}\n", "x".repeat(50_000)),
        Cell::new(0),
    );
    let pieces = std::iter::repeat_with(|| {
        taken.set(taken.get() + piece.len());
        match taken.get() < 3 * MAX_HAND_BYTES {
            true => Ok(piece.clone()),
            false => Err("too large"),
        }
    });
    let mut hands = read_sections(pieces);
    assert_eq!(payout(hands.next().unwrap().unwrap().read()), "101 99");
    assert!(taken.get() < 3 * MAX_HAND_BYTES);
    assert_eq!(hands.last().unwrap().unwrap_err(), "too large");
}

#[test]
fn a_long_file_of_another_kind_is_not_read_to_its_end() {
    let piece = Ok("PokerStars Hand #1\n".repeat(1000));
    let pieces = std::iter::repeat_n(piece, 200).chain([Err("read too far")]);
    let hands: Vec<_> = read_sections(pieces)
        .map(|hand| payout(hand.unwrap().read()))
        .collect();
    assert!(matches!(&hands[..], [only] if only.contains("a PokerStars text history")));
}
