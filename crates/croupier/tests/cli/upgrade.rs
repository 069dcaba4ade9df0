//! `croupier admin upgrade`, and the switch of an embedded casino.

use croupier_accounts::DataDir;
use croupier_server::sql::Database;
use serde_json::Value;

use crate::casino::Casino;

fn is_on(casino: &Casino, action: &str) -> Value {
    let done = casino.run(&["admin", "upgrade", action, "--json", "--operator", "Ada"]);
    assert!(done.ok, "{}", done.stderr);
    done.objects()[0]["upgrade_finished"].take()
}

/// Leaves the switch as migrating the first release's database does.
async fn turn_off(casino: &Casino) {
    let url = DataDir::new(casino.data_dir()).database_url();
    let database = Database::open(&url).await.expect("the database");
    let turn_off = sqlx::query("UPDATE controls SET upgrade_finished = 0");
    turn_off.execute(database.pool()).await.expect("a write");
    database.close().await;
}

#[tokio::test]
async fn an_operator_or_an_embedded_server_turns_the_switch_on_for_the_record() {
    let mut casino = Casino::open(&[]);
    assert_eq!(is_on(&casino, "status"), true);

    turn_off(&casino).await;
    assert_eq!(is_on(&casino, "status"), false);
    let advice = casino.run(&["admin", "upgrade", "status"]).stdout;
    assert!(advice.contains("croupier admin upgrade finish"), "{advice}");
    assert_eq!(is_on(&casino, "finish"), true);

    casino.kill();
    turn_off(&casino).await;
    casino.start();
    assert_eq!(is_on(&casino, "status"), true);

    let log = casino.run(&["admin", "log", "--json"]).objects();
    let operators: Vec<_> = log.iter().map(|entry| &entry["operator"]).collect();
    assert_eq!(operators, ["croupier serve", "Ada"]);
    assert!(log.iter().all(|entry| entry["kind"] == "finish_upgrade"));
}
