//! `croupier arena` with grid games.

use serde_json::{Value, json};

use crate::command::{Run, run};

fn arena(arguments: &str) -> Run {
    let words: Vec<_> = ["arena"].into_iter().chain(arguments.split(' ')).collect();
    run(&words, "")
}

fn players(arguments: &str) -> Value {
    let run = arena(&format!("{arguments} --json"));
    assert!(run.ok, "{}", run.stderr);
    run.objects()[0]["players"].take()
}

#[test]
fn experts_always_draw_at_tic_tac_toe() {
    let row = json!({"name": "expert", "wins": 0, "losses": 0, "draws": 20});
    assert_eq!(
        players("tic-tac-toe --players expert,EXPERT --games 20"),
        json!([row, row])
    );
}

#[test]
fn a_seed_repeats_a_run() {
    let with = |seed| {
        players(&format!(
            "tic-tac-toe --players random,random --games 2000 --seed {seed}"
        ))
    };
    assert_eq!(with(1), with(1));
    assert_ne!(with(1), with(2));
    // Random play is drawn 12.7% of the time, and the first move's advantage is shared.
    for (field, expected) in [("wins", 873), ("losses", 873), ("draws", 254)] {
        assert!(
            with(1)[0][field].as_u64().unwrap().abs_diff(expected) < 80,
            "{field}"
        );
    }
}

#[test]
fn people_get_a_table() {
    let run = arena("gomoku --players regular,random --games 4 --seed 1");
    let expected = "Gomoku: 4 played, seed 1

Player          Wins      Losses       Draws     Won
regular            4           0           0  100.0%
random             0           4           0    0.0%
";
    assert_eq!(run.stdout, expected);
}

#[test]
fn a_game_from_a_file_needs_no_recompile() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let text = "[grid.trio]\nwidth = 7\nheight = 6\nin_a_row = 4\nseat_count = 3";
    std::fs::write(&file, text).unwrap();
    let path = file.path().display();
    let rows = players(&format!(
        "grid trio --games-file {path} --players random,regular,random --games 30 --seed 1"
    ));
    assert!(rows[1]["wins"].as_u64().unwrap() >= 27, "{rows}");
}

#[test]
fn a_mistake_is_named() {
    for (arguments, cause) in [
        (
            "gomoku --players expert",
            "gomoku is for 2 players, and --players names 1",
        ),
        (
            "gomoku --players expert,deep",
            "a level is random, regular or expert",
        ),
        ("gomoku --games 0", "--games"),
        ("grid reflex", "the grid games are: gomoku, tic-tac-toe"),
        (
            "grid gomoku --games-file absent.toml",
            "absent.toml: No such file",
        ),
    ] {
        let run = arena(arguments);
        assert!(!run.ok && run.stderr.contains(cause), "{}", run.stderr);
    }
}
