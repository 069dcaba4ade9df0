//! What support staff read with `croupier admin`, and the studio's fields.

use serde_json::{Value, json};

use crate::casino::{Casino, until};

#[tokio::test]
async fn support_finds_a_guest_and_reads_their_statement_and_hands() {
    let casino = Casino::open(&[]);
    let key = casino.key("help-desk", "support");
    let id = casino.play_hands("Zoë Quill", 2);
    until(async || casino.admin(&["hands", &id]).len() == 2).await;
    let support = |words: &[&str]| casino.admin(&[words, &["--key", &key]].concat());

    assert_eq!(support(&["search", "ZOE Q"])[0]["player_id"], id);
    let nobody = casino.run(&["admin", "search", "Nobody"]);
    assert_eq!(nobody.stdout, "There are no such players.\n");

    let statement = support(&["statement", &id]);
    // There is a second buy-in if the first hand took every chip.
    let entries = Vec::from_iter(statement.iter().filter(|it| it["kind"] != "buy_in"));
    let kinds = Value::from_iter(entries.iter().map(|entry| entry["kind"].clone()));
    let expected = ["cash_out", "hand", "hand", "starting_grant"];
    assert_eq!(kinds, json!(expected));
    assert_eq!(statement[statement.len() - 2]["wallet_change"], -1000);
    assert_eq!(support(&["statement", &id, "--limit", "2"]), statement[..2]);

    let hands = support(&["hands", &id]);
    for (hand, entry) in hands.iter().zip(&entries[1..]) {
        assert_eq!(hand["hand_id"], entry["reference"]);
        assert_eq!(hand["net"], entry["at_tables_change"]);
    }
    let hand_id = hands[0]["hand_id"].as_str().unwrap();
    let hand = support(&["hand", &id, hand_id]).remove(0);
    let cards = hand["cards"].as_str().unwrap().replace(' ', "");
    assert!(cards.len() == 4 && hand["phh"].as_str().unwrap().contains(&cards));
    let story = casino.run(&["admin", "hand", &id, hand_id]).stdout;
    assert_eq!(story.matches(" gets ").count(), 1, "{story}");
    for words in ["Zoë Quill gets", "posts the big blind", " wins "] {
        assert!(story.contains(words), "{story}");
    }

    let mut looks = casino.admin(&["log", "--limit", "1000"]);
    looks.retain(|look| look["key_name"] == "help-desk");
    let looks = Value::from_iter(looks.iter().map(|it| json!([it["kind"], it["subject"]])));
    let expected = [
        ["read_hands", hand_id],
        ["read_hands", ""],
        ["read_statement", ""],
        ["read_statement", ""],
        ["search_players", "ZOE Q"],
    ];
    assert_eq!(looks, json!(expected));
}

#[tokio::test]
async fn a_look_up_shows_a_mute_and_the_studios_fields() {
    let casino = Casino::open(&[]);
    let id = casino.guest("Ada").await.player().player_id.clone();
    let found = || casino.admin(&["find", &id]).remove(0);
    assert_eq!(found()["mute_end_time"], Value::Null);

    let muted = casino.admin(&["mute", &id, "2h"]).remove(0);
    casino.admin(&["set-fields", &id, "vip=gold", "motto=a=b"]);
    assert_eq!(found()["mute_end_time"], muted["expire_time"]);
    let fields = json!({"vip": "gold", "motto": "a=b"});
    assert_eq!(found()["studio_fields"], fields);
    let shown = casino.run(&["admin", "find", &id]).stdout;
    for words in ["Muted until 20", "The studio's fields: motto=a=b, vip=gold"] {
        assert!(shown.contains(words), "{shown}");
    }

    assert!(!casino.run(&["admin", "set-fields", &id]).ok);
    assert!(!casino.run(&["admin", "set-fields", &id, "vip"]).ok);
    assert_eq!(found()["studio_fields"], fields);
    casino.admin(&["set-fields", &id, "--clear"]);
    assert_eq!(found()["studio_fields"], json!({}));
}
