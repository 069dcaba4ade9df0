//! `croupier admin`, and what closing an account does to its streams and seats.

use std::time::{Duration, Instant};

use croupier_api::accounts::v1::account_service_client::AccountServiceClient;
use croupier_api::accounts::v1::{DeleteAccountRequest, RegisterRequest, ResetPasswordRequest};
use croupier_api::error::reason;
use croupier_api::tables::v1::{CreateTableRequest, JoinTableRequest, Settings};
use croupier_client::{Bearer, Client, Options};
use serde_json::{Value, json};
use tonic::transport::{Channel, Endpoint};

use crate::casino::{Casino, in_time};
use crate::command::run;

fn channel(casino: &Casino) -> Channel {
    Endpoint::from_shared(format!("http://{}", casino.address))
        .expect("a URL")
        .connect_lazy()
}

fn admin(casino: &Casino, arguments: &[&str]) -> Vec<Value> {
    let done = casino.run(&[&["admin", "--json", "--operator", "night shift"], arguments].concat());
    assert!(done.ok, "{}", done.stderr);
    done.objects()
}

#[tokio::test]
async fn each_action_takes_effect_and_is_listed() {
    let casino = Casino::open(&[]);
    let mut accounts = AccountServiceClient::new(channel(&casino));
    let request = RegisterRequest {
        name: "Zoë".into(),
        password: "forgotten".into(),
        ..Default::default()
    };
    accounts.register(request).await.unwrap();

    for _ in 0..2 {
        let granted = admin(
            &casino,
            &[
                "grant",
                "ZOË",
                "500",
                "--reason",
                "prize",
                "--request-id",
                "1",
            ],
        );
        assert_eq!(granted[0]["wallet"], 10_500);
    }
    assert_eq!(
        admin(&casino, &["take", "zoë", "20", "--reason", "fine"])[0]["wallet"],
        10_480
    );
    assert_eq!(
        admin(&casino, &["ban", "Zoë", "--reason", "collusion"])[0]["state"],
        "banned"
    );
    assert_eq!(admin(&casino, &["unban", "Zoë"])[0]["state"], "active");
    let reset_code = admin(&casino, &["reset-password", "Zoë"])[0]["reset_code"]
        .as_str()
        .unwrap()
        .to_owned();
    accounts
        .reset_password(ResetPasswordRequest {
            reset_code,
            new_password: "remembered".into(),
            ..Default::default()
        })
        .await
        .unwrap();

    let log = admin(&casino, &["log", "Zoë"]);
    let kinds = [
        "issue_password_reset",
        "unban_player",
        "ban_player",
        "adjust_chips",
        "adjust_chips",
    ];
    assert!(
        log.iter()
            .map(|action| &action["kind"])
            .eq(&kinds.map(Value::from)),
        "{log:?}"
    );
    assert_eq!(
        json!([log[3]["amount"], log[3]["reason"], log[3]["operator"]]),
        json!([-20, "fine", "night shift"])
    );
    assert_eq!(admin(&casino, &["log", "--limit", "2"]).len(), 2);
    let shown = casino.run(&["admin", "find", "Zoë"]).stdout;
    assert!(
        shown.starts_with("Zoë (") && shown.contains("10,480"),
        "{shown}"
    );
    casino.audit();
}

#[test]
fn a_failure_names_its_cause() {
    let mut casino = Casino::open(&[]);
    let (wrong_secret, public) = ("x".repeat(32), casino.address.clone());
    for (arguments, cause) in [
        (
            &["find", "Nobody"][..],
            "no player has that id or registered name",
        ),
        (&["ban", "Nobody"], "reason: is required"),
        (
            &["grant", "Nobody", "-5", "--reason", "a slip"],
            "-5 is not in 1..",
        ),
        (
            &["log", "--internal-secret", &wrong_secret],
            "does not accept this --internal-secret",
        ),
        (
            &["log", "--accounts-url", &public],
            "not the accounts service's internal listener",
        ),
    ] {
        let failed = casino.run(&[&["admin"], arguments].concat());
        assert!(
            !failed.ok && failed.stderr.contains(cause),
            "{}",
            failed.stderr
        );
    }
    casino.kill();
    assert!(
        casino
            .run(&["admin", "log"])
            .stderr
            .contains("Is the server running?")
    );
    let empty = tempfile::tempdir().unwrap();
    let lost = run(
        &["admin", "log", "--data-dir", empty.path().to_str().unwrap()],
        "",
    );
    assert!(
        lost.stderr.contains("--data-dir of a running server"),
        "{}",
        lost.stderr
    );
}

#[tokio::test]
async fn a_ban_or_a_deletion_ends_streams_and_cashes_out_seats() {
    let casino = Casino::open(&[]);
    for banned in [true, false] {
        let client = Client::guest(Options::new(&casino.address).unwrap(), "")
            .await
            .unwrap();
        let id = &client.player().player_id;
        // At one table they wait alone, and at the other they are dealt in with bots.
        let mut watchers = Vec::new();
        for bot_count in [0, 2] {
            let settings = Some(Settings {
                bot_count,
                ..Settings::default()
            });
            let table = client
                .create_table(CreateTableRequest {
                    settings,
                    ..Default::default()
                })
                .await;
            let table_id = table.unwrap().table.unwrap().table_id;
            client
                .join_table(JoinTableRequest {
                    table_id: table_id.clone(),
                    ..Default::default()
                })
                .await
                .unwrap();
            let mut watcher = client.watch_table(&table_id);
            watcher.next().await.unwrap();
            in_time(async {
                while bot_count > 0
                    && watcher
                        .table(&table_id)
                        .is_none_or(|table| table.hand.is_none())
                {
                    watcher.next().await.unwrap();
                }
            })
            .await;
            watchers.push(watcher);
        }
        let stakes = || {
            admin(&casino, &["find", id])[0]["stakes"]
                .as_array()
                .unwrap()
                .len()
        };
        assert_eq!(stakes(), 2);

        if banned {
            admin(&casino, &["ban", id, "--reason", "collusion"]);
        } else {
            let mut accounts = AccountServiceClient::with_interceptor(
                channel(&casino),
                Bearer(client.session().access_token),
            );
            accounts
                .delete_account(DeleteAccountRequest::default())
                .await
                .unwrap();
        }
        let deadline = Instant::now() + Duration::from_mins(2);
        for mut watcher in watchers {
            let end = loop {
                assert!(Instant::now() < deadline, "the stream goes on");
                if let Err(status) = watcher.next().await {
                    break status;
                }
            };
            assert_eq!(reason(&end).as_deref(), Some("TOKEN_REVOKED"));
        }
        while stakes() > 0 {
            assert!(Instant::now() < deadline, "the seats are still held");
            tokio::time::sleep(Duration::from_millis(250)).await;
        }
    }
    assert_eq!(casino.audit()["at_tables"], 0);
}

#[tokio::test]
async fn the_audit_catches_a_row_that_was_tampered_with() {
    let mut casino = Casino::open(&[]);
    let guest = Client::guest(Options::new(&casino.address).unwrap(), "")
        .await
        .unwrap();
    casino.kill();
    casino.audit();
    let url = croupier_accounts::DataDir::new(casino.data_dir()).database_url();
    let db = croupier_server::sql::Database::open(&url).await.unwrap();
    sqlx::query("UPDATE players SET wallet = wallet + 1")
        .execute(db.pool())
        .await
        .unwrap();
    let audit = casino.run(&["audit"]);
    assert!(
        !audit.ok && audit.stderr.contains(&guest.player().player_id),
        "{}",
        audit.stderr
    );
}
