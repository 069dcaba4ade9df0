//! What each release stored still opens: see tests/stored.

mod caller;
mod clocked;
mod play_on;
mod sample;

use std::path::{Path, PathBuf};
use std::time::Duration;

use croupier_server::sql::Dialect;
use croupier_server::sql::testing::TestDatabase;
use prost_reflect::DescriptorPool;
use serde_json::{Value, json};

use self::caller::Caller;
use self::sample::Sample;

fn stored() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/stored")
}

/// The first sample names no services, as no two of its API had a method of the same name.
fn with_service(rpc: &str) -> String {
    if rpc.contains('/') {
        return rpc.to_owned();
    }
    let first_api = std::fs::read(stored().join("api.binpb")).expect("the first API");
    let pool = DescriptorPool::decode(&first_api[..]).expect("descriptors");
    let service = (pool.services()).find(|it| it.methods().any(|method| method.name() == rpc));
    format!("{}/{rpc}", service.expect("an RPC").name())
}

/// Today's answer may have more fields than the recorded one, but no other values.
fn assert_holds(today: &Value, recorded: &Value, path: &str) {
    match (today, recorded) {
        (_, Value::Object(fields)) if today.is_object() => {
            for (name, value) in fields {
                assert_holds(&today[name], value, &format!("{path}.{name}"));
            }
        }
        (Value::Array(today), Value::Array(recorded)) if today.len() == recorded.len() => {
            for (today, recorded) in today.iter().zip(recorded) {
                assert_holds(today, recorded, path);
            }
        }
        (Value::Number(_), Value::Number(_)) => {
            let (today, recorded) = (today.as_f64(), recorded.as_f64());
            assert!(
                today
                    .zip(recorded)
                    .is_some_and(|(a, b)| (a - b).abs() < 1e-9),
                "{path}"
            );
        }
        _ => assert_eq!(today, recorded, "{path}"),
    }
}

async fn opens(home: PathBuf, dialect: Dialect) {
    let (sample, place) = (Sample::new(home), TestDatabase::new(dialect).await);
    let (recorded, database) = (&sample.recorded, place.open().await);
    let listeners = sample.serve(&database).await.expect("a server");
    let log_in = |name| Caller::log_in(&listeners.public, name, &recorded["password"]);
    let players = [log_in("First").await, log_in("Second").await];
    let (first, operator) = (
        &players[0],
        Caller::new(&listeners.internal, &recorded["key"]),
    );

    let mut seen = Vec::new();
    for answer in recorded["answers"].as_array().expect("answers") {
        let rpc = with_service(answer["rpc"].as_str().expect("a name"));
        let caller = match answer["with_key"] {
            Value::Null => first,
            _ => &operator,
        };
        let today = caller.ask(&rpc, &answer["request"]).await;
        assert_holds(&today, &answer["response"], &rpc);
        seen.push((rpc, today));
    }

    for (rpc, answer) in &seen {
        match rpc.as_str() {
            "TableService/GetTable" => play_on::poker(&players, &answer["table"]).await,
            "HouseTableService/GetTable" => play_on::house_game(first, &answer["table"]).await,
            "TournamentService/GetTournament" => {
                play_on::tournament(&players, &operator, &answer["view"]).await;
            }
            "ArcadeService/GetMatch" => play_on::grid(first, &answer["match"]).await,
            _ => {}
        }
    }
    let spin = json!({ "machineId": "classic" });
    first.ask("SlotsService/Spin", &spin).await;
    let audit = croupier_accounts::audit(&database).await.expect("an audit");
    assert_eq!(audit.problems, [""; 0]);
}

async fn every_release_opens(dialect: Dialect) {
    let entries = stored().read_dir().expect("the fixtures").flatten();
    let homes: Vec<_> = entries
        .map(|entry| entry.path())
        .filter(|path| path.join("answers.json").exists())
        .collect();
    assert!(homes.len() >= 2);
    for home in homes {
        let limit = Duration::from_secs(60);
        tokio::time::timeout(limit, opens(home, dialect))
            .await
            .expect("the games go on");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn every_release_opens_on_sqlite_and_its_games_go_on() {
    every_release_opens(Dialect::Sqlite).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn every_release_opens_on_postgres_and_its_games_go_on() {
    every_release_opens(Dialect::Postgres).await;
}
