//! Machine files, right and wrong.

use croupier_reels::{BUILT_IN, CLASSIC, MAX_FILE_BYTES, Machine};

const SMALL: &str = r#"name = "Café"
price = 2
symbols = [{ id = "a" }, { id = "b" }]
[[reels]]
stop_after_ms = 100
weights = { a = 1, b = 3 }
[[lines]]
id = "win"
symbols = ["a"]
count = 1
pays = 7
"#;

fn error(file: impl AsRef<[u8]>) -> String {
    Machine::parse(file).unwrap_err().to_string()
}

#[test]
fn a_wrong_file_gives_the_line_and_the_cause() {
    for (right, wrong, expected) in [
        (
            "price = 2",
            "price = 0",
            "line 2: price must be from 1 to 1000000000, not 0",
        ),
        (
            "price = 2",
            "price = 2.5",
            "line 2: invalid type: floating point `2.5`, expected a whole number",
        ),
        ("price = 2", "prize = 2", "line 2: unknown field `prize`"),
        ("price = 2", "", "line 1: missing field `price`"),
        ("Café", " ", "line 1: name must be 1 to 60 characters"),
        (
            "Café",
            r"\u001b[2J",
            "line 1: name must not contain control characters",
        ),
        (
            "id = \"b\"",
            "id = \"A\"",
            "line 3: the id \"a\" is used twice",
        ),
        (
            "{ id = \"b\" }",
            "\"b\"",
            "line 3: invalid type: string \"b\", expected a symbol such as",
        ),
        (
            "100",
            "-1",
            "line 5: stop_after_ms must be from 0 to 60000, not -1",
        ),
        (
            "b = 3",
            "c = 3",
            "line 6: \"c\" is not one of the symbols: a, b",
        ),
        ("b = 3", "A = 3", "line 6: \"a\" is given twice"),
        ("b = 3", "b = -3", "line 6: a weight must be from 0"),
        ("a = 1, b = 3", "a = 0", "line 4: this reel has no stops"),
        (
            "a = 1, b = 3",
            "b = 3",
            "line 7: the line \"win\" can never be paid",
        ),
        ("[\"a\"]", "[]", "line 9: a line needs at least one symbol"),
        (
            "count = 1",
            "count = 2",
            "line 10: count must be from 1 to 1, not 2",
        ),
        ("count = 1", "", "line 7: missing field `count`"),
        ("pays = 7", "pays = 7,777", "line 11: "),
        (
            "pays = 7",
            "pays = 9",
            "line 11: the machine pays the player 0.25 a spin",
        ),
        (
            "pays = 7",
            "pays = 7\n\"\\u001b\" = 1",
            "line 12: unknown field `\u{fffd}`",
        ),
    ] {
        let found = error(SMALL.replace(right, wrong));
        assert!(found.starts_with(expected), "{found:?} is not {expected:?}");
    }
    assert_eq!(
        error(SMALL.split("[[lines]]").next().unwrap()),
        "line 1: the machine has no `lines`"
    );
    assert_eq!(
        error(b"\nname = \"Caf\xe9\""),
        "line 2: this is not UTF-8; save the file as UTF-8"
    );
}

#[test]
fn a_line_that_an_earlier_one_hides_is_refused() {
    let found = error(CLASSIC.replacen("count = 3", "count = 1", 1));
    assert!(found.contains("\"two_cacti\" can never be paid"), "{found}");
}

#[test]
fn a_machine_favours_the_player_only_if_it_says_so() {
    let generous = CLASSIC.replace("7777", "77777");
    let line = 1 + generous
        .lines()
        .position(|line| line.contains("77777"))
        .unwrap();
    assert!(error(&generous).starts_with(&format!(
        "line {line}: the machine pays the player 63.61 a spin"
    )));
    let meant = Machine::parse(format!("favours_player = true\n{generous}")).unwrap();
    assert_eq!(meant.odds().expected_net(), 63.61);
    assert_eq!(Machine::parse(meant.definition()), Ok(meant));
    assert_eq!(
        Machine::parse(SMALL.replace("pays = 7", "pays = 8"))
            .unwrap()
            .odds()
            .expected_net(),
        0.0
    );
}

#[test]
fn what_people_type_and_save_reads_like_the_clean_form() {
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{SMALL}")
            .encode_utf16()
            .flat_map(unit)
            .collect::<Vec<_>>()
    };
    let texts = [
        format!("\u{feff}{SMALL}"),
        SMALL.replace('\n', "\r\n"),
        SMALL.replace('\n', "\r"),
        SMALL.replace(' ', "\u{a0}"),
        SMALL.replace('\n', " # a comment\n\n"),
        SMALL.replace("Café", " Cafe\u{301}\u{a0}"),
        SMALL
            .replace("[\"a\"]", "[\" A \"]")
            .replace("b = 3", "B = 3"),
    ];
    for file in texts
        .map(String::into_bytes)
        .into_iter()
        .chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)])
    {
        assert_eq!(Machine::parse(file), Ok(Machine::parse(SMALL).unwrap()));
    }
}

#[test]
fn a_definition_reads_back_as_the_same_machine() {
    let awkward = SMALL
        .replace("Café", r#"\"a\" \\ b"#)
        .replace("id = \"b\"", "id = \"É.b\"")
        .replace("b = 3", "\"é.b\" = 3");
    for file in [BUILT_IN[0].1, CLASSIC, &awkward] {
        let machine = Machine::parse(file).unwrap();
        assert_eq!(Machine::parse(machine.definition()), Ok(machine));
    }
}

#[test]
fn the_largest_machine_is_counted_exactly_and_a_larger_one_is_refused() {
    let machine = |symbols: usize, reels: usize, weight: u32| {
        let list =
            |item: &dyn Fn(usize) -> String| (0..symbols).map(item).collect::<Vec<_>>().join(", ");
        let reel = format!(
            "[[reels]]\nstop_after_ms = 0\nweights = {{ {} }}\n",
            list(&|n| format!("s{n} = {weight}"))
        );
        let line =
            "[[lines]]\nid = \"all\"\nsymbols = [\"s0\"]\ncount = 5\npays = -1_000_000_000\n";
        Machine::parse(format!(
            "name = \"Big\"\nprice = 1_000_000_000\nsymbols = [{}]\n{}{line}",
            list(&|n| format!("{{ id = \"s{n}\" }}")),
            reel.repeat(reels)
        ))
    };
    let largest = machine(24, 5, 41).unwrap();
    assert_eq!(
        (largest.odds().outcomes, largest.odds().ways[0]),
        (984_i64.pow(5), 41_i64.pow(5))
    );
    assert!(
        machine(24, 5, 42)
            .unwrap_err()
            .cause
            .contains("use smaller weights")
    );
    assert_eq!(
        machine(25, 5, 1).unwrap_err().cause,
        "a machine has at most 24 symbols"
    );
    assert_eq!(
        machine(2, 6, 1).unwrap_err().cause,
        "a machine has at most 5 reels"
    );
    assert!(error(" ".repeat(MAX_FILE_BYTES + 1)).contains("128 KiB"));
    assert!(error(format!("name = {}", "[".repeat(100_000))).starts_with("line 1: "));
}
