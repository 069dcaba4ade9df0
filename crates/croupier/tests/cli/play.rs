//! `serve`, `play` and `audit` together.

use std::io::{BufRead, BufReader, Write};

use crate::casino::{Casino, Process};
use crate::command::{command, run};

#[test]
fn five_hands_are_played_and_the_books_balance() {
    let casino = Casino::open(&[]);
    let play = run(
        &[
            "play",
            "--server",
            &casino.address,
            "--auto",
            "--hands",
            "5",
        ],
        "",
    );
    assert!(play.ok, "{}", play.stderr);
    assert!(
        play.stdout.contains("You played 5 hands"),
        "{}",
        play.stdout
    );
    assert!(play.stdout.contains("✓ Deal verified") && !play.stdout.contains('✗'));
    let audit = casino.audit();
    assert_eq!(
        (&audit["players"], &audit["at_tables"]),
        (&1.into(), &0.into())
    );
}

#[test]
fn a_player_keeps_to_the_casinos_pace_and_is_told_of_its_rake() {
    let flags = "--player-table-min-bot-delay 60ms --player-table-min-hand-pause 500ms --rake 2.5 --rake-cap 3";
    let casino = Casino::open(&Vec::from_iter(flags.split(' ')));
    let play = run(&["play", "--server", &casino.address], "q\n");
    let told = "The house takes 2.5% of each pot that sees a flop, up to 30 a hand.";
    assert!(play.stdout.contains(told), "{}{}", play.stdout, play.stderr);
}

#[test]
fn a_player_joins_a_house_table_where_their_own_may_have_no_bots() {
    let casino = Casino::open(&["--disable", "player-table-bots"]);
    let mut play = Process(
        command(&["play", "--server", &casino.address])
            .spawn()
            .unwrap(),
    );
    let lines = BufReader::new(play.0.stdout.take().unwrap()).lines();
    let lines: Vec<_> = lines.take(3).map(Result::unwrap).collect();
    assert!(lines[1].contains("so you join an open one"), "{lines:?}");
    assert!(lines[2].starts_with("You sit down at"), "{lines:?}");
}

#[test]
fn a_hand_goes_on_after_the_server_is_killed() {
    let mut casino = Casino::open(&[]);
    // Everyone may fold to the big blind, who then has no turn.
    let reach_a_turn = |_| {
        let mut play = command(&["play", "--server", &casino.address, "--hands", "1"]);
        let mut play = Process(play.spawn().unwrap());
        let lines = BufReader::new(play.0.stdout.take().unwrap()).lines();
        let mut lines = lines.map(Result::unwrap);
        let has_turn = lines.any(|line| line.contains("Your turn"));
        has_turn.then_some((play, lines))
    };
    let (mut play, lines) = (0..10).find_map(reach_a_turn).unwrap();

    casino.kill();
    assert_eq!(casino.audit()["at_tables"], 1000);
    casino.start();
    assert_eq!(casino.audit()["at_tables"], 1000);

    let mut keys = play.0.stdin.take().unwrap();
    keys.write_all("c\n".repeat(50).as_bytes()).unwrap();
    let rest = lines.collect::<Vec<_>>().join("\n");
    assert!(
        rest.contains("You played 1 hand and") && !rest.contains("void"),
        "{rest}"
    );
    assert_eq!(casino.audit()["at_tables"], 0);
}

#[test]
fn an_audit_finds_chips_that_no_room_knows() {
    let mut casino = Casino::open(&[]);
    let mut play = Process(
        command(&["play", "--server", &casino.address])
            .spawn()
            .unwrap(),
    );
    let mut lines = BufReader::new(play.0.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("You sit down")));
    casino.kill();

    let mut empty = Casino::open(&[]);
    empty.kill();
    for file in [
        "tables-rooms.db",
        "tables-rooms.db-wal",
        "tables-rooms.db-shm",
    ] {
        let path = |casino: &Casino| format!("{}/{file}", casino.data_dir());
        std::fs::copy(path(&empty), path(&casino)).unwrap();
    }
    let audit = casino.run(&["audit"]);
    assert!(
        !audit.ok && audit.stderr.contains("chips that no seat has"),
        "{}",
        audit.stderr
    );
}

#[test]
fn what_stops_a_server_from_starting_is_named() {
    let casino = Casino::open(&[]);
    for (flags, expected) in [
        (&[][..], "another server is using"),
        (
            &["--redis-url", "redis://127.0.0.1:1"],
            "together or not at all",
        ),
        (
            &["--accounts-secret", "hunter2"],
            "--accounts-secret: a secret is",
        ),
        (
            &["--redis-url", "ftp://:hunter2@127.0.0.1:1"],
            "--redis-url",
        ),
    ] {
        let serve = casino.run(&[&["serve", "--listen", "127.0.0.1:0"], flags].concat());
        assert!(
            !serve.ok && serve.stderr.contains(expected) && !serve.stderr.contains("hunter2"),
            "{}",
            serve.stderr
        );
    }
}
