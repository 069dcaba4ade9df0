//! The games file.

use croupier_arcade::catalog::{Catalog, Rules};
use croupier_grid::Shape;

const GRID: &str = "[grid.a]\nwidth = 3\nheight = 3\nin_a_row = 3\n";

#[test]
fn the_first_built_in_game_of_each_kind_spells_out_the_defaults() {
    let short = "grid.tic-tac-toe = { name = 'Tic-tac-toe', width = 3, height = 3, in_a_row = 3 }
        reflex.reflex = { name = 'Reflex duel' }";
    let built_in = Catalog::load(None).unwrap();
    for game in Catalog::parse(short).unwrap().games() {
        assert_eq!(built_in.get(&game.id), Some(game));
    }
    let gomoku = &built_in.get("gomoku").unwrap().rules;
    assert!(matches!(
        gomoku,
        Rules::Grid {
            shape: Shape::GOMOKU,
            ..
        }
    ));
}

#[test]
fn what_people_type_reads_like_the_clean_form() {
    let clean = format!(
        "{GRID}name = 'Caf\u{e9}'\nmarks = ['\u{e9}', 'O', 'Z']\nseat_count = 3\nturn_timeout = 'off'\ncomputer_delay = '1s'"
    );
    let typed = format!(
        "\u{feff}{GRID}name = ' Cafe\u{301} '\nmarks = ['e\u{301}', ' O', 'Z']\nturn_timeout = ' OFF'\ncomputer_delay = '1 S'\n"
    );
    let typed = typed.replace("grid.a", "grid.A").replace('\n', "\r\n");
    assert_eq!(
        Catalog::parse(&typed).unwrap(),
        Catalog::parse(&clean).unwrap()
    );
}

#[test]
fn a_mistake_is_named() {
    let grid = |line: &str| format!("{GRID}{line}");
    let reflex = |line: &str| format!("[reflex.a]\n{line}");
    for (text, expected) in [
        (
            GRID.replace("row = 3", "row = 4"),
            "game a: in_a_row must be from 2 to 3, not 4",
        ),
        (
            GRID.replace("width = 3", "width = 259"),
            "width must be from 2 to 25, not 259",
        ),
        (GRID.replace("height = 3", ""), "missing field `height`"),
        (GRID.replace(".a", ".'a b'"), "the id \"a b\""),
        (
            grid("seat_count = 9"),
            "seat_count must be from 1 to 8, not 9",
        ),
        (
            grid("seat_count = 3\nmarks = ['X', 'O']"),
            "3 players but 2 marks",
        ),
        (grid("marks = ['X', 'X ']"), "two players have the mark X"),
        (grid("marks = ['X', '']"), "a mark must not be empty"),
        (
            grid("turn_timeout = '10ms'"),
            "turn_timeout must be from 1s to 1day, not 10ms",
        ),
        (grid("clock = '10s'"), "unknown field `clock`"),
        (grid("[reflex.A]"), "game a is defined twice"),
        (
            reflex("target_score = 0"),
            "target_score must be from 1 to 10000, not 0",
        ),
        (
            reflex("min_pause = '2s'\nmax_pause = '1s'"),
            "max_pause must be from 2s to 1m, not 1s",
        ),
        (reflex("countdown = 'soon'"), "countdown must be a time"),
        (String::new(), "it defines no game"),
    ] {
        let problem = Catalog::parse(&text).unwrap_err();
        assert!(problem.contains(expected), "{problem}");
    }
}
