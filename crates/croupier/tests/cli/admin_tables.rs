//! `croupier admin tables` and `croupier admin maintenance`.

use croupier_api::error::reason;
use croupier_api::tables::v1::JoinTableRequest;
use croupier_client::{Client, Options};
use serde_json::Value;

use crate::casino::{Casino, in_time};

fn admin(casino: &Casino, line: &str) -> Vec<Value> {
    let words: Vec<_> = ["admin", "--json"]
        .into_iter()
        .chain(line.split(' '))
        .collect();
    let done = casino.run(&words);
    assert!(done.ok, "{}", done.stderr);
    done.objects()
}

async fn guest(casino: &Casino) -> Client {
    let options = Options::new(&casino.address).expect("a URL");
    Client::guest(options, "Ada").await.expect("a guest")
}

fn join() -> JoinTableRequest {
    JoinTableRequest {
        table_id: "beginners".into(),
        ..Default::default()
    }
}

#[tokio::test]
async fn an_operator_finds_a_player_removes_them_and_closes_the_table() {
    let casino = Casino::open(&[]);
    let player = guest(&casino).await;
    let id = &player.player().player_id;
    player.join_table(join()).await.unwrap();
    let tables = admin(&casino, "tables list --game holdem");
    assert_eq!((tables.len(), &tables[0]["people"]), (4, &1.into()));
    let seats = admin(&casino, "tables inspect beginners").remove(0)["seats"].take();
    assert!(
        seats
            .as_array()
            .unwrap()
            .iter()
            .any(|seat| seat["player_id"] == **id)
    );
    let shown = casino
        .run(&["admin", "tables", "inspect", "beginners"])
        .stdout;
    assert!(
        shown.starts_with("beginners (Beginners): open") && shown.contains(id),
        "{shown}"
    );

    admin(
        &casino,
        &format!("tables remove-player beginners {id} --reason rude"),
    );
    in_time(async {
        while player.balance().await.unwrap().at_tables > 0 {
            tokio::time::sleep(std::time::Duration::from_millis(20)).await;
        }
    })
    .await;
    admin(&casino, "tables close beginners");
    let missing = casino.run(&["admin", "tables", "close", "nowhere"]);
    assert!(!missing.ok && missing.stderr.contains("no such table"));
    casino.audit();
}

#[tokio::test]
async fn maintenance_outlasts_a_restart() {
    let mut casino = Casino::open(&[]);
    let on = admin(
        &casino,
        "maintenance on --message Upgrading --expected 5m --wait",
    );
    assert_eq!(on[0]["busy_tables"], 0);
    casino.kill();
    casino.start();
    assert_eq!(admin(&casino, "maintenance status"), on);
    let player = guest(&casino).await;
    let refusal = player.join_table(join()).await.unwrap_err();
    assert_eq!(reason(&refusal).unwrap(), "MAINTENANCE");

    assert_eq!(admin(&casino, "maintenance off")[0]["maintenance"], false);
    player.join_table(join()).await.unwrap();
}
