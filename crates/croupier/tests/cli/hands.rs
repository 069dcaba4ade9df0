//! `replay` and `verify`.

use std::process::Command;

use serde_json::json;

use crate::command::run;

const PROVEN: &str = include_str!("../../../games/phh/tests/data/proven.phh");
const COMMITMENT: &str = "fdf0e896a753ba46d6125dfd2ded0dcdfe578d90247499df43edd292987bf439";

#[test]
fn replay_prints_the_stacks_and_points_out_a_wrong_record() {
    let run = run(&["replay", "-"], &PROVEN.replace("204]", "205]"));
    assert!(run.ok);
    assert_eq!(
        run.stdout,
        "-: 198 198 204 (but the file records 198 198 205)\n\
         1 paid out, 1 of them not as recorded; 0 failed\n"
    );
}

#[test]
fn replay_carries_on_past_a_bad_file_and_a_bad_hand() {
    let illegal = PROVEN.replacen("p3 cc", "p3 cbr 3", 1);
    let decimal = PROVEN.replace("[200, 200, 200]", "[200.25, inf, 200]");
    let input = format!("[a]\n{illegal}[b]\n{decimal}");
    let run = run(&["replay", "--json", "absent.phh", "-"], &input);
    assert!(!run.ok);
    assert!(
        run.stderr
            .contains("2 of 3 could not be replayed, starting with absent.phh: cannot open")
    );

    let lines = run.objects();
    assert_eq!(lines.len(), 3);
    let error = "action 4, \"p3 cbr 3\", is refused: the smallest bet or raise is to 4";
    assert_eq!(lines[1], json!({"file": "-", "hand": "a", "error": error}));
    assert_eq!(lines[2]["finishing_stacks"], json!([198.25, "inf", 204]));
}

#[test]
fn a_file_without_hands_is_a_failure() {
    for command in ["replay", "verify"] {
        let run = run(&[command, "-"], "# nothing\n");
        assert!(!run.ok && run.stderr.contains("it holds no hands"));
    }
}

#[test]
fn a_hand_name_cannot_drive_the_terminal() {
    let run = run(&["replay", "-"], &format!("['a\u{1b}[2J']\n{PROVEN}"));
    assert!(
        run.stdout.starts_with("- [a\u{fffd}[2J]: 198"),
        "{}",
        run.stdout
    );
}

#[test]
fn verify_says_verified_only_with_the_commitment_and_the_entropy() {
    let seen = COMMITMENT.to_uppercase();
    let full = run(
        &["verify", "-", "--commitment", &seen, "--entropy", "CAFE"],
        PROVEN,
    );
    assert!(full.ok && full.stdout.starts_with("-: verified: 9 cards"));
    let bare = run(&["verify", "-"], PROVEN);
    assert!(bare.ok && bare.stdout.starts_with("-: consistent: 9 cards"));
}

#[test]
fn verify_names_the_check_that_failed() {
    let other = "0".repeat(64);
    for (flags, hand, cause) in [
        (
            &["--commitment", &other][..],
            PROVEN.into(),
            "not the one that you saw",
        ),
        (
            &["--entropy", "beef"],
            PROVEN.into(),
            "your entropy did not go into the shuffle",
        ),
        (&[], PROVEN.replace("db Ad", "db Ah"), "not the card proven"),
    ] {
        let run = run(&[&["verify", "-", "--json"], flags].concat(), &hand);
        assert!(!run.ok && run.stderr.contains(cause), "{}", run.stderr);
        assert_eq!(run.objects()[0]["verified"], false);
    }
}

#[test]
fn verify_picks_one_of_several_hands_by_its_commitment() {
    let input = format!(
        "[1]\n{}[2]\n{PROVEN}",
        PROVEN.replace(COMMITMENT, &"1".repeat(64))
    );
    assert!(!run(&["verify", "-"], &input).ok);
    let picked = run(
        &["verify", "-", "--json", "--commitment", COMMITMENT],
        &input,
    );
    assert!(picked.ok);
    assert_eq!(picked.objects()[0]["hand"], "2");
    let absent = run(&["verify", "-", "--commitment", &"0".repeat(64)], &input);
    assert!(!absent.ok && absent.stderr.contains("no hand has the commitment"));
}

#[test]
fn a_large_file_that_is_not_text_is_named_within_little_memory() {
    let file = tempfile::NamedTempFile::new().unwrap();
    // As text, it would take 48 MiB.
    for start in ["", "{\"format\": \""] {
        std::fs::write(&file, [start.as_bytes(), &vec![0xe9; 16 << 20]].concat()).unwrap();
        for command in ["replay", "verify"] {
            let mut limited = Command::new("sh");
            limited.args(["-c", "ulimit -d 40000 && exec \"$@\"", "sh"]);
            limited.args([env!("CARGO_BIN_EXE_croupier"), command]);
            let output = limited.arg(file.path()).output().unwrap();
            let said = String::from_utf8_lossy(&output.stderr);
            assert!(
                output.status.code() == Some(1) && said.contains("UTF-8"),
                "{said}"
            );
        }
    }
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len((1 << 30) + 1).unwrap();
    let run = run(&["replay", file.path().to_str().unwrap()], "");
    assert!(!run.ok && run.stderr.contains("larger than the limit of 1 GiB"));
}

#[test]
fn an_unfinished_hand_is_marked() {
    let start = &PROVEN[..PROVEN.find("  \"d db").unwrap()];
    let run = run(&["replay", "--json", "-"], &format!("{start}]"));
    assert!(!run.ok && run.stderr.contains("the hand is unfinished"));
    assert_eq!(run.objects()[0]["unfinished"], true);
}
