//! `croupier admin events`.

use std::process::Stdio;

use serde_json::Value;
use tokio::io::{AsyncBufReadExt, BufReader};

use crate::casino::{Casino, in_time, until};
use crate::command::command;

const FEED: &[&str] = &["--event-retention", "1day"];

fn grant(casino: &Casino, player_id: &str, order: &str) {
    let grant = ["grant", player_id, "7", "--reason", "order"];
    casino.admin(&[&grant[..], &["--request-id", order]].concat());
}

#[tokio::test]
async fn the_feed_is_printed_from_a_cursor_and_by_kind() {
    let casino = Casino::open(FEED);
    let id = casino.guest("Ada").await.player().player_id.clone();
    let now = casino.admin(&["events", "--from-now"]).pop().unwrap();
    grant(&casino, &id, "order-1");
    casino.admin(&["ban", &id, "--reason", "collusion"]);

    let after = ["events", "--cursor", now["cursor"].as_str().unwrap()];
    let kinds = |more: &[&str]| -> Vec<Value> {
        let lines = casino.admin(&[&after[..], more].concat());
        let events = lines.iter().filter(|line| line["player_id"] == id);
        events.map(|event| event["kind"].clone()).collect()
    };
    until(async || kinds(&[]).contains(&"player_banned".into())).await;
    assert_eq!(kinds(&[]), ["chips_granted", "player_banned"]);
    assert_eq!(kinds(&["--kinds", "Player-Banned"]), ["player_banned"]);

    let shown = casino.run(&[&["admin"], &after[..]].concat()).stdout;
    assert!(shown.contains("+7 adjustment order-1"), "{shown}");
    let (_, cursor) = shown.trim().split_once("add --cursor ").unwrap();
    let rest = casino.admin(&["events", "--cursor", cursor]);
    assert!(rest.iter().all(|line| line["kind"].is_null()), "{rest:?}");

    let typo = casino.run(&["admin", "events", "--kinds", "hands"]);
    assert!(!typo.ok && typo.stderr.contains("the kinds are player_registered,"));
    let off = Casino::open(&[]).run(&["admin", "events", "--follow"]);
    assert!(
        !off.ok && off.stderr.contains("--event-retention"),
        "{}",
        off.stderr
    );
}

#[tokio::test]
async fn a_follower_goes_on_through_a_restart_until_its_key_is_revoked() {
    let mut casino = Casino::open(FEED);
    let key = casino.key("reader", "events");
    let id = casino.guest("Ada").await.player().player_id.clone();
    let mut follower = command(&["admin", "events", "--follow", "--json", "--key", &key]);
    follower
        .args(["--data-dir", casino.data_dir()])
        .stdin(Stdio::null());
    let mut follower = tokio::process::Command::from(follower);
    let mut follower = follower.kill_on_drop(true).spawn().unwrap();
    let mut lines = BufReader::new(follower.stdout.take().unwrap()).lines();
    let mut next_order = async || loop {
        let line = lines.next_line().await.unwrap().unwrap();
        let mut event: Value = serde_json::from_str(&line).unwrap();
        if event["entry_kind"] == "adjustment" {
            break event["request_id"].take();
        }
    };

    grant(&casino, &id, "order-1");
    assert_eq!(in_time(next_order()).await, "order-1");
    casino.kill();
    casino.start();
    grant(&casino, &id, "order-2");
    assert_eq!(in_time(next_order()).await, "order-2");

    casino.admin(&["keys", "revoke", "reader"]);
    grant(&casino, &id, "order-3");
    let end = in_time(follower.wait_with_output()).await.unwrap();
    let said = String::from_utf8_lossy(&end.stderr);
    assert!(!end.status.success() && said.contains("revoked"), "{said}");
    while let Some(line) = lines.next_line().await.unwrap() {
        assert!(!line.contains("order-3"), "{line}");
    }
}
