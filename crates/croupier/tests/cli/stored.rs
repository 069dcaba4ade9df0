//! What each release stored still opens: see tests/stored.

use std::future::pending;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use clap::Parser;
use croupier_accounts::Accounts;
use croupier_api::accounts::v1::LogInRequest;
use croupier_api::accounts::v1::account_service_client::AccountServiceClient;
use croupier_game::Timestamp;
use croupier_rooms::Environment;
use croupier_rooms::store::SqliteStore;
use croupier_server::sql::testing::TestDatabase;
use croupier_server::sql::{Database, Dialect};
use croupier_server::{Secret, Server, ServerArgs};
use croupier_tables::{Backends, Tables, TablesArgs};
use prost::Message;
use prost_reflect::{DescriptorPool, DynamicMessage};
use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, Executor};
use tempfile::TempDir;
use tonic::transport::Channel;

use crate::rpc::{call, connect, every_rpc};

const UNHEX: &str =
    "CREATE FUNCTION unhex(TEXT) RETURNS BYTEA AS $$ SELECT decode($1, 'hex') $$ LANGUAGE SQL;";

#[derive(Parser)]
struct Args {
    #[command(flatten)]
    server: ServerArgs,
    #[command(flatten)]
    accounts: croupier_accounts::Settings,
    #[command(flatten)]
    tables: TablesArgs,
    #[command(flatten)]
    arcade: croupier_arcade::ArcadeArgs,
    #[command(flatten)]
    slots: croupier_slots::SlotsArgs,
}

struct Fixture {
    home: PathBuf,
    scratch: TempDir,
    recorded: Value,
}

impl Fixture {
    fn new(home: PathBuf) -> Self {
        let answers = std::fs::read(home.join("answers.json")).expect("answers");
        Self {
            home,
            scratch: TempDir::new().expect("a directory"),
            recorded: serde_json::from_slice(&answers).expect("JSON"),
        }
    }

    async fn restore(&self, name: &str, database: &Database) {
        let mut sql = std::fs::read_to_string(self.home.join(name)).expect("a dump");
        if database.dialect() == Dialect::Postgres {
            sql = UNHEX.to_owned() + &sql.replace("BLOB", "BYTEA");
        }
        let restored = database.pool().execute(AssertSqlSafe(sql)).await;
        restored.expect("the dump runs");
    }

    async fn rooms(&self, service: &str) -> Arc<SqliteStore> {
        let path = self.scratch.path().join(service);
        let file = Database::open(&Database::sqlite_url(&path)).await;
        let file = file.expect("a new file");
        self.restore(&format!("{service}-rooms.sql"), &file).await;
        file.close().await;
        Arc::new(SqliteStore::open(&path).await.expect("the rooms open"))
    }

    /// The rooms' clock runs from the moment of the recording, so that nobody's time has run out.
    fn environment(&self) -> Environment {
        let then = Timestamp::from_millis(self.recorded["time_ms"].as_u64().expect("a time"));
        let started = Instant::now();
        Environment {
            clock: Arc::new(move || then + started.elapsed()),
            seed: [0; 32],
        }
    }

    async fn serve(&self, database: &Database) -> anyhow::Result<Channel> {
        let file = |flag, name| format!("--{flag}={}", self.home.join(name).display());
        let args = Args::try_parse_from([
            "serve".into(),
            "--listen=127.0.0.1:0".into(),
            "--call-rate=off".into(),
            file("tables-file", "tables.toml"),
            file("bots-file", "bots.toml"),
            file("games-file", "games.toml"),
            file("machines", "machines"),
        ])?;
        self.restore("accounts.sql", database).await;
        let mut server = Server::bind(args.server).await?;
        let secret = self.recorded["secret"]
            .as_str()
            .unwrap_or_default()
            .parse()?;
        let accounts =
            Accounts::mount(&mut server, database.clone(), secret, args.accounts).await?;
        croupier_slots::mount(
            &mut server,
            &args.slots,
            database.clone(),
            accounts.channel(),
        )
        .await?;
        let backends = Backends {
            store: self.rooms(croupier_tables::NAME).await,
            database: database.clone(),
            accounts: accounts.channel(),
            evaluator: None,
            environment: self.environment(),
        };
        Tables::open(&args.tables, backends)
            .await?
            .mount(&mut server);
        let rooms = self.rooms(croupier_arcade::NAME).await;
        croupier_arcade::mount(&mut server, &args.arcade, rooms, self.environment())?;
        let channel = connect(format!("http://{}", server.public_address()));
        tokio::spawn(server.run(Secret::generate(), pending()));
        Ok(channel)
    }

    async fn log_in(&self, channel: &Channel, name: &str) -> Visitor {
        let request = LogInRequest {
            name: name.into(),
            password: self.recorded["password"]
                .as_str()
                .expect("a password")
                .into(),
            ..Default::default()
        };
        let reply = AccountServiceClient::new(channel.clone())
            .log_in(request)
            .await;
        let session = reply
            .expect("the password still works")
            .into_inner()
            .session;
        Visitor {
            channel: channel.clone(),
            token: session.expect("a session").access_token,
            pool: DescriptorPool::decode(croupier_api::DESCRIPTORS).expect("descriptors"),
        }
    }
}

struct Visitor {
    channel: Channel,
    token: String,
    pool: DescriptorPool,
}

impl Visitor {
    async fn ask(&self, name: &str, request: &Value) -> Value {
        let mut methods = self
            .pool
            .services()
            .flat_map(|service| service.methods().collect::<Vec<_>>());
        // The house games repeat some of poker's names.
        let method = methods
            .find(|it| {
                it.name() == name
                    && !it.full_name().contains(".house.")
                    && !it.full_name().contains(".blackjack.")
            })
            .expect("an RPC");
        let full_name = format!("{}/{name}", method.parent_service().name());
        let rpc = every_rpc()
            .into_iter()
            .find(|rpc| rpc.name == full_name)
            .expect("an RPC");
        let request = DynamicMessage::deserialize(method.input(), request).expect("a request");
        let reply = loop {
            match call(&self.channel, &rpc, &self.token, request.encode_to_vec()).await {
                // The leaderboard loads after the start.
                Err(status) if status.code() == tonic::Code::Unavailable => {}
                outcome => break outcome.unwrap_or_else(|status| panic!("{name}: {status}")),
            }
        };
        json!(DynamicMessage::decode(method.output(), reply).expect("a reply"))
    }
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

/// Checks or calls until the hand in progress is over.
async fn finish_hand(players: &[Visitor; 2], table: &Value) {
    let (id, hand_id) = (&table["tableId"], &table["hand"]["handId"]);
    for player in players.iter().cycle() {
        let table = &player.ask("GetTable", &json!({ "tableId": id })).await["table"];
        let (hand, account) = (&table["hand"], player.ask("GetAccount", &json!({})).await);
        if hand["handId"] != *hand_id {
            return assert!(table["restoreTime"].is_null(), "the hand was voided");
        }
        let mut seats = table["seats"].as_array().into_iter().flatten();
        let own = seats.find(|seat| seat["playerId"] == account["player"]["playerId"]);
        if own.expect("a seat")["seat"] == hand["turn"]["seat"] {
            let kind = match hand["turn"]["callAmount"] {
                Value::Null => "ACTION_KIND_CHECK",
                _ => "ACTION_KIND_CALL",
            };
            let action = json!({ "tableId": id, "turnId": hand["turn"]["turnId"], "kind": kind });
            player.ask("Act", &action).await;
        }
    }
}

async fn opens(home: PathBuf, dialect: Dialect) {
    let (fixture, place) = (Fixture::new(home), TestDatabase::new(dialect).await);
    let database = place.open().await;
    let channel = fixture.serve(&database).await.expect("a server");
    let players = [
        fixture.log_in(&channel, "First").await,
        fixture.log_in(&channel, "Second").await,
    ];
    let (first, mut seen) = (&players[0], json!({}));
    for answer in fixture.recorded["answers"].as_array().expect("answers") {
        let name = answer["rpc"].as_str().expect("a name");
        seen[name] = first.ask(name, &answer["request"]).await;
        assert_holds(&seen[name], &answer["response"], name);
    }

    let table = &seen["GetTable"]["table"];
    finish_hand(&players, table).await;
    let newest = async || first.ask("ListHands", &json!({})).await["hands"].take();
    let is_ours = |hand: &Value| hand["handId"] == table["hand"]["handId"];
    while !newest()
        .await
        .as_array()
        .is_some_and(|hands| hands.iter().any(is_ours))
    {}

    let game = &seen["GetMatch"]["match"];
    let taken = &game["grid"]["marks"][0]["cell"]["row"];
    let cell = json!({ "row": if *taken == 1 { 2 } else { 1 }, "column": 1 });
    let mark = json!({ "matchId": game["matchId"], "turnId": game["grid"]["turn"]["turnId"], "cell": cell });
    first.ask("PlaceMark", &mark).await;
    first.ask("Spin", &json!({ "machineId": "classic" })).await;
    let audit = croupier_accounts::audit(&database).await.expect("an audit");
    assert_eq!(audit.problems, [""; 0]);
}

async fn every_release_opens(dialect: Dialect) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/stored");
    let entries = root.read_dir().expect("the fixtures").flatten();
    let homes: Vec<_> = entries
        .map(|entry| entry.path())
        .filter(|path| path.is_dir() && !path.ends_with("programs"))
        .collect();
    assert!(!homes.is_empty());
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
