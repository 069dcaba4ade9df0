//! `croupier audit`, with tournaments in the books.

use std::path::Path;

use croupier_accounts::DataDir;
use croupier_api::sandbox::v1::sandbox_service_client::SandboxServiceClient;
use croupier_api::sandbox::v1::{CreatePlayerRequest, Scenario, StartScenarioRequest};
use croupier_api::tournaments::v1::tournament_service_client::TournamentServiceClient;
use croupier_api::tournaments::v1::*;
use croupier_server::sql::Database;
use sqlx::{AssertSqlSafe, Executor};
use tempfile::TempDir;
use tonic::Request;
use tonic::transport::Channel;

use crate::casino::{Casino, until};
use crate::command::{Run, run};

/// A stopped casino with a paused tournament, and one that has been played out and paid.
async fn casino_with_tournaments() -> Casino {
    let mut casino = Casino::open(&["--sandbox"]);
    let channel = Channel::from_shared(format!("http://{}", casino.address));
    let channel = channel.expect("a URL").connect_lazy();
    let mut sandbox = SandboxServiceClient::new(channel.clone());
    let scenario = StartScenarioRequest {
        scenario: Scenario::TournamentBubble.into(),
        ..Default::default()
    };
    sandbox.start_scenario(scenario).await.expect("a scenario");

    let player = sandbox.create_player(CreatePlayerRequest::default()).await;
    let session = player.expect("a player").into_inner().session;
    let token = format!("Bearer {}", session.expect("a session").access_token);
    let mut client = TournamentServiceClient::with_interceptor(channel, |mut call: Request<()>| {
        (call.metadata_mut()).insert("authorization", token.parse().expect("a header"));
        Ok(call)
    });
    // The blinds put both players all in.
    let settings = Some(Settings {
        buy_in: 70,
        seat_count: 2,
        starting_stack: 1,
        fill_with_bots: true,
        pacing: Some(croupier_api::tables::v1::Pacing {
            run_out_pause: Some(Default::default()),
            ..Default::default()
        }),
        ..Default::default()
    });
    let request = CreateTournamentRequest {
        settings,
        ..Default::default()
    };
    let made = client
        .create_tournament(request)
        .await
        .expect("a tournament");
    let made = made.into_inner().view.and_then(|view| view.tournament);
    let request = RegisterRequest {
        tournament_id: made.expect("its id").tournament_id,
        request_id: "once".into(),
        ..Default::default()
    };
    // The audit runs while the entry is paid for, played and paid out.
    until(async || {
        let entered = client.register(request.clone()).await.expect("an entry");
        casino.audit();
        let entry = entered.into_inner().view.and_then(|view| view.my_entry);
        entry.is_some_and(|entry| entry.settled)
    })
    .await;
    casino.kill();
    casino
}

/// A copy of the casino's data on which `sql` has been run.
async fn altered(casino: &Casino, sql: &str) -> TempDir {
    let copy = TempDir::new().expect("a directory");
    for file in Path::new(casino.data_dir()).read_dir().expect("files") {
        let file = file.expect("a file");
        std::fs::copy(file.path(), copy.path().join(file.file_name())).expect("a copy");
    }
    let database = Database::open(&DataDir::new(copy.path()).database_url()).await;
    let database = database.expect("a database");
    let statements = sqlx::raw_sql(AssertSqlSafe(sql.to_owned()));
    database.pool().execute(statements).await.expect(sql);
    database.close().await;
    copy
}

fn audit(data: &TempDir, flags: &[&str]) -> Run {
    let path = data.path().to_str().expect("a UTF-8 path");
    run(&[&["audit", "--data-dir", path], flags].concat(), "")
}

fn edit(table: &str, column: &str, change: &str) -> String {
    format!("UPDATE {table} SET {column} = json_set({column}, {change})")
}

#[tokio::test]
async fn the_audit_catches_damage_to_tournaments() {
    let casino = casino_with_tournaments().await;
    assert_eq!(casino.audit()["at_tables"], 100);
    let payments =
        |change, closed| edit("tournament_payments", "state", change) + " WHERE closed = " + closed;
    let entries = |change, state| {
        edit("tournament_entries", "state", change) + &format!(" WHERE state LIKE '%{state}%'")
    };
    let overdue = payments("'$.outcome', 'Refund', '$.asked_at', 0", "0")
        + ";"
        + &edit("tournaments", "status", "'$.swept_at', 99999");
    let mut missed = Vec::new();
    for (sql, expected) in [
        (
            "DELETE FROM tournament_payments WHERE closed = 0".into(),
            "holds 100 chips that no tournament knows of",
        ),
        (
            "DELETE FROM tournament_payments WHERE closed = 1".into(),
            "has no payment",
        ),
        (
            payments("'$.id', 7", "0"),
            "is in play, but has no open stake",
        ),
        (
            payments("'$.id', 7", "1"),
            "has an outcome that the ledger has not paid",
        ),
        (
            payments("'$.is_closed', json('true')", "0"),
            "is closed, but its stake is still open",
        ),
        (
            payments("'$.outcome', json('null')", "1"),
            "is not paid what its result says",
        ),
        (
            edit("tournaments", "plan", "'$.structure.buy_in', 99"),
            "for 99 chips, but its stake is",
        ),
        (overdue, "has waited for the ledger"),
        (
            entries("'$.state.Seated.stack', 1", "Seated"),
            "the stacks do not add up",
        ),
        (
            entries("'$.state.Finished.prize', 1", "Finished"),
            "its prizes sum to 2, and its pool is 140",
        ),
        (
            "UPDATE tournament_tables SET state = '{'".into(),
            "a row cannot be read",
        ),
    ] {
        let audit = audit(&altered(&casino, &sql).await, &[]);
        if audit.ok || !audit.stdout.contains(expected) {
            missed.push(format!("{sql}: {}{}", audit.stdout, audit.stderr));
        }
    }
    assert!(missed.is_empty(), "{}", missed.join("\n"));

    // A ledger with no tournaments beside it, and the same with those of another database.
    let sql = "DROP TABLE tournaments; DELETE FROM schema_versions WHERE service = 'tournaments'";
    let ledger = altered(&casino, sql).await;
    assert!(
        audit(&ledger, &[])
            .stdout
            .contains("that no tournament knows of")
    );
    let tables = DataDir::new(casino.data_dir()).database_url();
    let apart = audit(&ledger, &["--tables-database-url", &tables]);
    assert!(apart.ok, "{}{}", apart.stdout, apart.stderr);
}
