use croupier_cards::{Card, CardError, Holding, MAX_RANGE_BYTES, Range, RangeError, parse_cards};

use crate::cards;

fn range(text: &str) -> Range {
    text.parse()
        .unwrap_or_else(|error| panic!("{text}: {error}"))
}

#[test]
fn cards_read_the_same_however_they_are_typed() {
    let expected = [51, 34, 1].map(|index| Card::ALL[index]);
    for text in [
        "AsTh2d",
        "AS TH 2D",
        "as,10h,2d",
        "As10h2d",
        " A♠, 10♥, 2♦ ",
        "A♠\u{fe0f}10❤\u{fe0f}2♢",
        "\u{feff}As\r\nTh\u{a0}2d\r\n",
        "A s T h 2 d",
    ] {
        assert_eq!(parse_cards(text).unwrap(), expected, "{text}");
    }
    for card in Card::ALL {
        assert_eq!(card.to_string().parse(), Ok(card));
    }
}

#[test]
fn a_bad_card_is_quoted_briefly_and_safely() {
    let error = |text: &str| parse_cards(text).unwrap_err();
    assert_eq!(error("As 1h Kd"), CardError::Unreadable("1h".into()));
    assert_eq!(error("AsK"), CardError::Unreadable("K".into()));
    assert_eq!(error("As Kd A♠").to_string(), "As appears twice");
    assert_eq!(
        error(&"é".repeat(999)),
        CardError::Unreadable("é".repeat(16) + "…")
    );
    assert!(
        error("\x1b[2J")
            .to_string()
            .starts_with(r#""\u{1b}[2J" is not a card"#)
    );
}

#[test]
fn each_form_of_range_means_its_list() {
    for (short, long, holdings) in [
        ("QQ", "QcQd QcQh QcQs QdQh QdQs QhQs", 6),
        ("AKs", "AcKc AdKd AhKh AsKs", 4),
        ("AK", "AKs AKo", 16),
        ("QQ+", "QQ KK AA", 18),
        ("ATs+", "ATs AJs AQs AKs", 16),
        ("KJo+", "KJo KQo", 24),
        ("A5s-A2s", "A2s A3s A4s A5s", 16),
        ("22-44", "44 33 22", 18),
        ("T9s-87s", "T9s 98s 87s", 12),
        (
            "random",
            "22+ 32+ 42+ 52+ 62+ 72+ 82+ 92+ T2+ J2+ Q2+ K2+ A2+",
            1326,
        ),
        ("AA, AA, AsAh", "AA", 6),
        ("QQ+, KK:0", "QQ AA", 12),
    ] {
        assert_eq!(range(short), range(long), "{short}");
        assert_eq!(range(short).len(), holdings, "{short}");
    }
}

#[test]
fn ranges_read_the_same_however_they_are_typed() {
    for (clean, typed) in [
        ("TT+,AKs", "\u{feff}1010+ kaS,\r\n"),
        ("A5s-A2s", "a2s – a5s"),
        ("AhKh", "K♥\u{fe0f} A♥\u{fe0f}"),
        ("AA:0.5", "aa : 50%"),
        ("AA:0.5", "AA@50"),
        ("random", "RANDOM"),
        ("random", "unknown"),
    ] {
        assert_eq!(range(typed), range(clean), "{typed}");
    }
}

#[test]
fn the_last_weight_holds_and_a_tiny_one_is_not_lost() {
    let range = range("QQ+:0.25, AA, KsKh:0.000001");
    let weight = |hand| range.weight(Holding::from_set(cards(hand)).unwrap());
    assert_eq!(
        ["QcQd", "AcAd", "KsKh", "JcJd"].map(weight),
        [0.25, 1.0, 0.0001, 0.0]
    );
}

#[test]
fn a_bad_range_names_the_part_at_fault() {
    use RangeError::*;
    for (text, error) in [
        ("QQ+, AKx, 22", Unreadable("AKx".into())),
        ("AAs", Unreadable("AAs".into())),
        ("Ah", Unreadable("Ah".into())),
        ("AhKhQh", Unreadable("AhKhQh".into())),
        ("A5s-K2s", Span("A5s-K2s".into())),
        ("A5s-A2o", Span("A5s-A2o".into())),
        ("AA:1.5", Weight("AA:1.5".into())),
        ("AA:-1", Weight("AA:-1".into())),
        ("AhAh", Duplicate("Ah".parse().unwrap())),
        (" ", Empty),
        ("AA:0", Empty),
        (
            &" ".repeat(MAX_RANGE_BYTES + 1),
            TooLong(MAX_RANGE_BYTES + 1),
        ),
    ] {
        assert_eq!(text.parse::<Range>(), Err(error));
    }
}

#[test]
fn a_decimal_comma_is_never_misread_as_a_list() {
    for text in ["KK, AA:0,5", "KK, AA:0,25", "KK, AA:0,75, QQ"] {
        assert!(
            matches!(text.parse::<Range>(), Err(RangeError::Weight(_))),
            "{text}"
        );
    }
    assert_eq!(range("AA:0.5,55"), range("AA:0.5 55"));
    assert_eq!(range("AA:1,55"), range("AA 55"));
    assert_eq!(range("AA:0,55+"), range("AA:0 55+"));
    assert_eq!(range("AA:0,76s"), range("76s"));
}

#[test]
fn the_longest_range_has_room_for_a_weight_on_every_holding() {
    let parts: Vec<_> = Holding::all()
        .map(|holding| format!("{holding}: 0.1234"))
        .collect();
    assert_eq!(range(&parts.join(", ")), range("random:0.1234"));
}

#[test]
fn a_range_reads_back_as_it_is_written() {
    let range: Range = "random:0.0001, QQ+, AKs:0.25, 72o:0".parse().unwrap();
    assert_eq!(range.to_string().parse(), Ok(range));
}
