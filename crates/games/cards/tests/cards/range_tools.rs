//! Ranges as other tools export them, and as they are shown back.

use croupier_cards::{Holding, Range, RangeError};

#[track_caller]
fn range(text: &str) -> Range {
    text.parse()
        .unwrap_or_else(|error| panic!("{text}: {error}"))
}

#[test]
fn exports_read_like_the_clean_form() {
    for (exported, clean) in [
        // GTO+ and Flopzilla.
        ("KK,[25.0]AKs,AQs[/25.0]", "KK, AKs:0.25, AQs:0.25"),
        (
            "[55]AA-KK[/55],[9.00]AhKh[/9.00],QQ",
            "KK+:0.55, AhKh:0.09, QQ",
        ),
        ("[12,5] 22,33 [/12,5][100]44[/100]", "22-33:0.125, 44"),
        // PioSolver and GTO Wizard.
        (
            "AA,AK:0.5,A5s:.25,72o:0,T9s:1.0",
            "AA AKs:0.5 AKo:0.5 A5s:0.25 T9s",
        ),
        (
            "2d2c: 1,AhKs: 0.5,3d3c: 2.5e-03,4d4c: 1E-4",
            "2d2c AhKs:0.5 3d3c:0.0025 4d4c:0.0001",
        ),
        // Equilab and PokerStove.
        ("{ QQ+, AKs }", "QQ+ AKs"),
        ("Ah4h-Ah2h, KsJs+", "Ah4h Ah3h Ah2h KsJs KsQs"),
        // Lists from programs and spreadsheets.
        ("[\"AA\", 'KK'], (QQ)", "QQ+"),
        ("[55]", "55"),
        ("[22,33]", "22 33"),
        ("AA;KK;\r\nQQ\tJJ，TT", "TT+"),
        ("AA:0,5;KK:0,25;55", "AA:0.5 KK:0.25 55"),
        ("AA:12,5%, KK:0.5,5%", "AA:0.125 KK:0.5, 5%"),
    ] {
        assert_eq!(range(exported), range(clean), "{exported}");
    }
    let groups = Holding::all().map(|holding| format!("[12.34]{holding}[/12.34], "));
    assert_eq!(range(&groups.collect::<String>()), range("random:0.1234"));
}

#[test]
fn a_share_is_the_range_that_pokerstove_gives() {
    for (share, hands) in [
        ("0.01%", "AA"),
        ("5%", "88+,AJs+,KQs,AKo"),
        ("Top 10 %", "77+,A9s+,KTs+,QTs+,AJo+,KQo"),
        ("15%", "77+,A7s+,K9s+,QTs+,JTs,ATo+,KTo+,QJo"),
        (
            "35%",
            "55+,A2s+,K3s+,Q6s+,J7s+,T7s+,97s+,87s,A4o+,K8o+,Q9o+,J9o+,T9o",
        ),
        ("100%", "random"),
        ("2,5%", "TT+,AKs"),
        ("5%-10%", "10%, 5%:0"),
        ("5-10%:0.5", "10%:0.5, 5%:0"),
    ] {
        assert_eq!(range(share), range(hands), "{share}");
    }
}

#[test]
fn what_could_be_read_two_ways_is_refused() {
    for text in [
        "[25]AKs",
        "[25] AKs",
        "[25]AKs[/50]",
        "AKs[/25]",
        "[150]AKs[/150]",
        "[25][50]AA[/50][/25]",
        "[25]AKs:0.5[/25]",
        "AKs 50%",
        "AKs (55)",
        "AKs[55]",
        "AA:0,5%",
        "AA:1,5%",
        "AA@50,10%",
        "AA:50",
    ] {
        let outcome = text.parse::<Range>();
        assert!(
            matches!(outcome, Err(RangeError::Weight(_))),
            "{text}: {outcome:?}"
        );
    }
    for text in [
        "22,5%",
        "22-55,10%",
        "101%",
        "10%-5%",
        "{AA, KK",
        "AA]",
        "(AA}",
        "15",
    ] {
        let outcome = text.parse::<Range>();
        assert!(
            matches!(outcome, Err(RangeError::Unreadable(_))),
            "{text}: {outcome:?}"
        );
    }
}

#[test]
fn a_plus_that_adds_nothing_is_pointed_out_once() {
    let (read, warnings) = Range::read("65s+, 56s+, AA+, 64s+, QQ+").unwrap();
    assert_eq!(read, range("65s 64s QQ KK AA"));
    assert_eq!(
        warnings.iter().map(ToString::to_string).collect::<Vec<_>>(),
        [
            "the + in 65s+ adds nothing, so it means 65s alone; for the connectors from there up, write AKs-65s",
            "the + in AA+ adds nothing, so it means AA alone",
        ]
    );
    assert_eq!(range("AKs-65s").len(), 9 * 4);
}

#[test]
fn the_notation_is_brief_and_reads_back() {
    for (typed, shown) in [
        (
            "A2s-A5s:0.5 AK QQ+ 7h6h",
            "AA-QQ, AKs, A5s-A2s:0.5, 7h6h, AKo",
        ),
        ("any:25%", "random:0.25"),
    ] {
        assert_eq!(range(typed).notation(), shown);
    }
    for step in 1..40 {
        let scattered = Range::from_fn(|holding| (holding.index() / step % 7) as f64 / 6.0);
        for each in [scattered, range(&format!("{}%, {step}%:0.3", 2 * step))] {
            assert_eq!(range(&each.notation()), each);
        }
    }
}
