//! `arena holdem`, `arena agree`, `arena exploit`, hints in `play`, and the outside bot.

use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;

use crate::casino::Casino;
use crate::command::run;
use crate::python::{generate_stubs, python};

fn arena(words: &str, more: &[&str]) -> Value {
    let words: Vec<_> = words.split(' ').collect();
    let done = run(&[&["arena"], &words[..], more, &["--json"]].concat(), "");
    assert!(done.ok, "{}", done.stderr);
    done.objects().remove(0)
}

fn number(value: &Value) -> f64 {
    value.as_f64().expect("a number")
}

#[test]
fn a_seed_fixes_a_match_on_any_number_of_threads() {
    let words = "holdem --players Regular:tight,caller --hands 3001 --structure pot-limit";
    let report = arena(words, &["--seed", "1", "--threads", "1"]);
    assert_eq!(report, arena(words, &["--seed", "1", "--threads", "3"]));
    assert_ne!(report["players"], arena(words, &["--seed", "2"])["players"]);

    let [winner, caller] = [0, 1].map(|index| &report["players"][index]);
    assert_eq!(
        (&report["hands"], &winner["name"]),
        (&3002.into(), &"regular:tight".into())
    );
    assert!(number(&winner["bb_per_100"]) > number(&winner["ci95"]));
    assert_eq!(
        number(&winner["bb_per_100"]),
        -number(&caller["bb_per_100"])
    );
    assert_eq!(caller["pfr"], 0.0);
}

#[test]
fn exported_hands_replay_to_the_reported_result() {
    let directory = TempDir::new().unwrap();
    let file = directory.path().join("match.phhs");
    let file = file.to_str().unwrap();
    let words = "holdem --players expert,caller,raiser --hands 90 --seed 1 --stack 30 --export";
    let report = arena(words, &[file]);

    let replay = run(&["replay", "--json", file], "");
    assert!(replay.ok, "{}", replay.stderr);
    let text = fs::read_to_string(file).unwrap();
    let names = text.lines().filter(|line| line.starts_with("players"));
    let won = |(hand, names): (&Value, &str)| {
        let position = names.split(',').position(|name| name.contains("expert 1"));
        number(&hand["finishing_stacks"][position.unwrap()]) - 3000.0
    };
    let chips: f64 = replay.objects().iter().zip(names).map(won).sum();
    assert!((chips / 90.0 - number(&report["players"][0]["bb_per_100"])).abs() < 1e-6);

    let agreement = |bot| arena("agree", &[file, "--player", " CALLER 2", "--bot", bot]);
    assert_eq!(agreement("caller")["first_preflop"], 1.0);
    assert_eq!(agreement("caller")["postflop"], 1.0);
    let raises = &agreement("raiser")["postflop_raises"];
    assert!(raises["player"] == 0.0 && number(&raises["bot"]) > 0.0);
    assert!(number(&agreement("expert")["first_preflop"]) < 0.5);

    fs::write(file, text.replace("caller 2", "caller\u{3000}2")).unwrap();
    let wide = arena("agree --bot caller", &[file, "--player", "caller\u{3000}2"]);
    assert_eq!(wide["postflop"], 1.0);
    fs::write(file, &text).unwrap();

    let stranger = run(&["arena", "agree", file, "--player", "Nobody"], "");
    assert!(
        !stranger.ok
            && stranger
                .stderr
                .contains("there are: caller 2, expert 1, raiser 3")
    );
    let again = run(&["arena", "holdem", "--export", file], "");
    assert!(
        !again.ok && again.stderr.contains("cannot create"),
        "{}",
        again.stderr
    );
    assert_eq!(fs::read_to_string(file).unwrap(), text);
}

#[test]
fn a_bad_match_names_the_cause() {
    for (words, cause) in [
        ("--players expert", "2 to 9 seats, and --players names 1"),
        ("--players expert,shark", "there is no bot \"shark\""),
        (
            "--players expert:wild,caller",
            "there is no bot style \"wild\"",
        ),
        ("--players caller:tight,expert", "has no style"),
        (
            "--players expert,caller,caller --seats 2",
            "3 bots for 2 seats",
        ),
        ("--hands 0", "--hands"),
    ] {
        let words: Vec<_> = ["arena", "holdem"]
            .into_iter()
            .chain(words.split(' '))
            .collect();
        let done = run(&words, "");
        assert!(!done.ok && done.stderr.contains(cause), "{}", done.stderr);
    }
}

#[test]
fn the_master_plays_with_or_without_a_style() {
    let words = "holdem --players Master,master:tight,caller --hands 900 --seed 1";
    let players = &arena(words, &[])["players"];
    assert_eq!(players[1]["name"], "master:tight");
    assert!(number(&players[1]["vpip"]) < number(&players[0]["vpip"]));
    assert!(number(&players[2]["bb_per_100"]) < -number(&players[2]["ci95"]));
}

#[test]
fn a_best_response_exploits_a_caller_alike_on_any_number_of_threads() {
    let words = "exploit --bot Caller --hands 1001 --seed 1 --raises-from River --probes 1";
    let report = arena(words, &["--threads", "1"]);
    assert_eq!(report, arena(words, &["--threads", "2"]));
    assert_eq!(report["hands"], 1002);
    assert_eq!(report["bot"], "caller");
    assert!(number(&report["bb_per_100"]) > number(&report["ci95"]) + 1000.0);
}

#[test]
fn a_bad_best_response_names_the_cause() {
    for (flag, value, cause) in [
        ("--bot", "shark", "there is no bot \"shark\""),
        ("--bot", "expert:team", "cannot play alone"),
        ("--probes", "1327", "--probes"),
        ("--raises-from", "fifth", "--raises-from"),
    ] {
        let done = run(&["arena", "exploit", flag, value], "");
        assert!(!done.ok && done.stderr.contains(cause), "{}", done.stderr);
    }
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

#[test]
fn the_bots_play_as_pluribus_does_on_hands_they_were_not_tuned_on() {
    let folder =
        env::var_os("CROUPIER_TEST_HANDS").map_or(root().join("../shared/hands"), PathBuf::from);
    let file = folder.join("pluribus.phhs");
    if !file.exists() {
        return eprintln!("skipped: {} is absent", file.display());
    }
    let report = arena(
        "agree --player Pluribus --skip 4061",
        &[file.to_str().unwrap()],
    );
    assert!(number(&report["first_preflop"]) >= 0.9, "{report}");

    let report = arena(
        "agree --player Pluribus --skip 4061 --bot master",
        &[file.to_str().unwrap()],
    );
    assert!(number(&report["first_preflop"]) >= 0.92, "{report}");
    assert!(number(&report["postflop"]) >= 0.66, "{report}");
    let raises = |who: &str| number(&report["postflop_raises"][who]);
    assert!((raises("bot") - raises("player")).abs() <= 0.08, "{report}");
}

#[test]
fn a_player_in_the_terminal_gets_a_hint_with_equity() {
    let casino = Casino::open(&[]);
    let words = ["play", "--bots", "Master", "--server", &casino.address];
    let play = run(&words, "hint\nq\n");
    assert!(play.ok, "{}", play.stderr);
    assert!(
        play.stdout.contains("The master would") && play.stdout.contains("%). Your equity is"),
        "{}",
        play.stdout
    );
}

#[test]
#[ignore = "needs Python with grpcio"]
fn the_outside_bot_plays_with_stock_grpcio() {
    let stubs = generate_stubs(&["accounts", "cards", "tables"]);
    let casino = Casino::open(&[]);
    let mut bot = python();
    bot.args(["docs/outside_bot.py", &casino.address, "--hands", "3"]);
    let output = bot.env("PYTHONPATH", stubs.path()).output().unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    assert!(
        said.starts_with("Played 3 hands") || said.contains("with 0 chips"),
        "{said}"
    );
    assert_eq!(casino.audit()["players"], 1);
}
