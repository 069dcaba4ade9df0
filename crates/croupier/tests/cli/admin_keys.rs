//! `croupier admin keys`, and acting with a key.

use serde_json::{Value, json};

use crate::casino::Casino;
use crate::command::command;

#[tokio::test]
async fn a_key_is_made_acts_under_its_name_and_is_revoked() {
    let casino = Casino::open(&[]);
    let ada = casino.guest("Ada").await;
    let id = &ada.player().player_id;
    let create = ["keys", "create", "Store", "--scopes", "GRANTS, support"];
    let create = [&create[..], &["--request-id", "once"]].concat();
    let made = casino.admin(&create).remove(0);
    assert_eq!(casino.admin(&create)[0], made);
    assert_eq!(made["scopes"], json!(["grants", "support"]));
    let key = made["secret"].as_str().unwrap();

    // From a flag, a file as Notepad saves it, and the environment, where it beats the secret.
    let grant = ["grant", id, "5", "--reason", "order", "--operator", "till"];
    casino.admin(&[&grant[..], &["--key", key]].concat());
    let file = format!("{}/store.key", casino.data_dir());
    std::fs::write(&file, format!("\u{feff}{key}\r\n")).unwrap();
    casino.admin(&[&grant[..], &["--key-file", &file]].concat());
    let with_variables = |words: &[&str]| {
        let mut admin = command(&[&["admin", "--data-dir", casino.data_dir()], words].concat());
        admin.env("CROUPIER_INTERNAL_SECRET", "x".repeat(32));
        admin.env("CROUPIER_KEY", key).output().unwrap()
    };
    assert!(with_variables(&grant).status.success());
    assert_eq!(ada.balance().await.unwrap().wallet, 10_015);
    let help = String::from_utf8(with_variables(&["--help"]).stdout).unwrap();
    assert!(help.contains("CROUPIER_KEY") && !help.contains(key));

    let failure = |words: &[&str], cause: &str| {
        let failed = casino.run(&[&["admin"], words].concat());
        let said = failed.stdout + &failed.stderr;
        assert!(!failed.ok && said.contains(cause), "{said}");
        assert!(!said.contains(&key[14..]), "{said}");
    };
    failure(&["log", "--key", key], "needs SCOPE_ADMIN");
    failure(&["log", "--key", &key[1..]], "--key: expected a whole key");
    failure(&["log", "--key", ""], "--key: expected a whole key");
    failure(&["log", "--key-file", key], "cannot read --key-file");
    failure(&["log", "--key", key, "--key-file", &file], "not both");
    failure(
        &["keys", "create", "shop", "--scopes", "ledger"],
        "the scopes are events, grants, profiles, support, moderation, tables, admin",
    );

    casino.admin(&["keys", "revoke", "store", "--reason", "leaked"]);
    failure(&["find", id, "--key", key], "unknown or revoked");
    let listed = casino.admin(&["keys", "list"]);
    assert!(listed.len() == 1 && listed[0]["revoke_time"].is_string());
    let shown = ["keys list", "log"].map(|line| {
        let words = Vec::from_iter(["admin"].into_iter().chain(line.split(' ')));
        casino.run(&words).stdout
    });
    assert!(shown[0].starts_with("store ") && shown[0].contains("revoked"));
    assert!(shown[1].contains("till (store)") && shown[1].contains("[store] leaked"));
    assert!(!shown.concat().contains(key));

    let row = |it: &Value| json!([it["kind"], it["key_name"], it["subject"]]);
    let log = Value::from_iter(casino.admin(&["log"]).iter().map(row));
    let granted = json!(["adjust_chips", "store", ""]);
    let by_secret = |kind| json!([kind, "internal secret", "store"]);
    let (created, revoked) = (by_secret("create_key"), by_secret("revoke_key"));
    assert_eq!(log, json!([revoked, granted, granted, granted, created]));
}
