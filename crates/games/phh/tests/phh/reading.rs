//! Files as people and other programs write them, and files that are wrong.

use croupier_phh::{MAX_HAND_BYTES, decode, sections};

use crate::{payout, read};

const HAND: &str = "\
variant = 'NT'
antes = [0, 0, 0]
blinds_or_straddles = [1, 2, 0]
min_bet = 2
starting_stacks = [100, 100, 100]
actions = ['d dh p1 ????', 'd dh p2 AsTd', 'd dh p3 AhTc', 'p3 cbr 100', 'p1 f', 'p2 cc',
  'p3 sm -', 'p2 sm -', 'd db 2c7d9h', 'd db Js', 'd db 3c']
";
const PAYOUT: &str = "99 101 100";

#[track_caller]
fn edited(from: &str, to: &str) -> String {
    assert!(HAND.contains(from));
    payout(read(&HAND.replace(from, to)))
}

#[test]
fn other_spellings_read_like_the_clean_form() {
    for (from, to) in [
        ("\n", "\r\n"),
        ("variant = 'NT'", "\u{feff}variant = \"nt\""),
        ("min_bet", "Min_Bet"),
        ("p3 cbr 100", " P3  CBR\t100.00 # all-in"),
        ("'p1 f',", "'p1 f', '', '# he thinks',"),
        ("AsTd", "A♠ 10d"),
        ("[100, 100, 100]", "[1e2, 1_00, 100.0]"),
        ("variant", "note = '''\n[1]\n'''\nvariant"),
        ("3c']", "3c']\n[notes]\nauthor = 'Zoë'"),
        ("variant", "title = 'Hands'\n['first hand'] # good\nvariant"),
        ("variant", "[1]\n_nested = [\n  [1],\n  [2]\n]\nvariant"),
    ] {
        assert_eq!(edited(from, to), PAYOUT, "{to:?}");
    }
}

#[test]
fn other_encodings_read_like_utf_8() {
    let utf16 = || "\u{feff}".encode_utf16().chain(HAND.encode_utf16());
    let files: [Vec<u8>; 4] = [
        HAND.replace('\n', "\r").into(),
        utf16().flat_map(u16::to_le_bytes).collect(),
        utf16().flat_map(u16::to_be_bytes).collect(),
        [HAND.as_bytes(), b"author = 'Zo\xeb'"].concat(),
    ];
    for bytes in files {
        assert_eq!(payout(read(&decode(&bytes))), PAYOUT);
    }
}

#[test]
fn decimals_are_exact_and_split_to_the_cent() {
    assert_eq!(edited("[1, 2, 0]", "[0.5, 2, 0]"), "99.5 100.25 100.25");
    assert_eq!(edited("[1, 2, 0]", "[0.07, 2, 0]"), "99.93 100.04 100.03");
    assert_eq!(
        edited("[1, 2, 0]", "[0.003, 2, 0]"),
        "99.997 100.002 100.001"
    );
    assert!(edited("cbr 100", "cbr 3.99").ends_with("the smallest bet or raise is to 4"));
}

#[test]
fn an_unknown_stack_stays_unknown() {
    assert_eq!(edited("[100, 100, 100]", "[inf, 100, inf]"), "inf 101 inf");
}

#[test]
fn a_wrong_record_is_noticed_and_does_not_change_the_payout() {
    let record = read(&format!("{HAND}finishing_stacks = [99, 100, 101]"));
    assert_eq!(
        record.as_ref().unwrap().replay().unwrap().matches_record,
        Some(false)
    );
    assert_eq!(payout(record), PAYOUT);
}

#[test]
fn a_fault_is_named_and_never_repaired() {
    for (from, to, message) in [
        (
            "'NT'",
            "'PO'",
            "unsupported variant \"PO\" (pot-limit Omaha)",
        ),
        ("'NT'", "'FT'", "the field small_bet is missing"),
        (
            "antes = [0, 0, 0]",
            "antes = [0, 0]",
            "antes: it has 2 amounts for 3 players",
        ),
        (
            "antes = [0, 0, 0]",
            "antes = [0, -1, 0]",
            "an ante of -1 is out of range",
        ),
        (
            "min_bet = 2",
            "min_bet = '2'",
            "min_bet: expected a number, found string",
        ),
        (
            "min_bet = 2",
            "min_bet = inf",
            "min_bet: only a stack may be inf",
        ),
        ("min_bet = 2", "min_bet = nan", "\"nan\" is not an amount"),
        (
            "min_bet = 2",
            "min_bet = 2\nMIN_BET = 3",
            "min_bet: it is given twice",
        ),
        ("min_bet = 2", "min_bet = ", "line 4 is not valid TOML"),
        (
            "[100, 100, 100]",
            "[100]",
            "a hand takes 2 to 10 players, not 1",
        ),
        (
            "[100, 100, 100]",
            "[1e15, 0.5, 100]",
            "too large to count in 0.01s",
        ),
        ("cbr 100", "cbr 1,000", "\"1,000\" is not an amount"),
        ("cbr 100", "cbr 1e999", "\"1e999\" is not an amount"),
        ("cbr 100", "cbr 0.000000001", "is not an amount"),
        (
            "p1 f",
            "p4 f",
            "action 5, \"p4 f\", is refused: the players are p1 to p3",
        ),
        ("p1 f", "p0 f", "the players are p1 to p3"),
        ("p1 f", "p1 sd", "hold'em has only"),
        ("'p1 f'", r#""p1 \u001b[2J""#, r#""p1 \u{1b}[2J""#),
        ("AsTd", "AsTdKh", "a player holds 2 cards, not 3"),
        ("AsTd", "AsXd", "\"xd\" is not a card"),
        (
            "'p1 f', ",
            "",
            "action 5, \"p2 cc\", is refused: out of turn",
        ),
        (
            "'p2 sm -', ",
            "",
            "stops before the hand ends: p2 has yet to show",
        ),
        (
            ", 'd db 3c'",
            "",
            "stops before the hand ends: the river has yet to be dealt",
        ),
    ] {
        let error = edited(from, to);
        assert!(error.contains(message), "{to:?} gives {error}");
    }
}

#[test]
fn a_broken_hand_leaves_its_neighbours_readable() {
    let cut_short = &HAND[..HAND.find("'p2 sm").unwrap()];
    let text = format!("[1]\n{HAND}[1]\n{cut_short}\n[b]\n[c]\n{HAND}");
    let results: Vec<_> = sections(&text).map(|hand| payout(hand.read())).collect();
    assert_eq!(results.len(), 4);
    assert_eq!([&results[0], &results[3]], [PAYOUT; 2]);
    assert!(
        results[1].starts_with("line 16 is not valid TOML"),
        "{results:?}"
    );
    assert_eq!(results[2], "the field variant is missing");
}

#[test]
fn comments_alone_are_no_hand_and_other_text_is_an_error() {
    assert_eq!(sections("# nothing yet\n\n").count(), 0);
    assert!(payout(read("Dear reader")).starts_with("line 1 is not valid TOML"));
}

#[test]
fn what_is_brought_in_place_of_phh_is_named() {
    for (text, what) in [
        (
            "\u{feff}PokerStars Hand #1: Hold'em No Limit\nSeat 1: a",
            "a PokerStars text history",
        ),
        (
            "#Game No : 5\n***** 888poker Hand History for Game 5 *****",
            "an 888poker text history",
        ),
        (
            "Game Hand #7 - Holdem\nSeat 2: b ($2.00)",
            "a poker site's text history",
        ),
        (
            "<?xml version='1.0'?>\n<session sessioncode='1'>",
            "an iPoker XML history",
        ),
        ("{\"ohh\": {}}", "JSON"),
        ("PK\u{3}\u{4}\0\0", "a ZIP archive"),
        (&"\u{fffd}".repeat(MAX_HAND_BYTES), "binary data"),
    ] {
        let error = payout(read(text));
        assert!(error.starts_with(&format!("this is {what}")), "{error}");
        assert!(error.contains("`replay` reads only PHH"));
    }
    assert!(edited("min_bet = 2", "Seat 1: a").contains("line 4 is not valid TOML"));
}

#[test]
fn an_unfinished_hand_is_called_that() {
    assert!(edited(", 'd db 3c'", "").starts_with("the hand is unfinished"));
}

#[test]
fn huge_and_deeply_nested_hands_are_refused() {
    let long = format!("{HAND}#{}", "x".repeat(MAX_HAND_BYTES));
    assert!(payout(read(&long)).contains("longer than the limit"));
    let deep = format!("{HAND}_deep = {}", "[".repeat(10_000));
    assert!(payout(read(&deep)).contains("not valid TOML"));
}
