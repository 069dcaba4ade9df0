//! One release's folder in tests/stored, and a server on its data.

use std::future::pending;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use clap::Parser;
use croupier_accounts::Accounts;
use croupier_game::Timestamp;
use croupier_house_games::{BLACKJACK, HouseGames, HouseGamesArgs, ROULETTE};
use croupier_rooms::store::SqliteStore;
use croupier_rooms::{Environment, Store};
use croupier_server::sql::{Database, Dialect};
use croupier_server::{Secret, Server, ServerArgs};
use croupier_tables::{Tables, TablesArgs};
use serde_json::Value;
use sqlx::{AssertSqlSafe, Executor};
use tempfile::TempDir;
use tonic::transport::Channel;

use super::clocked::Clocked;
use crate::rpc::connect;

const UNHEX: &str =
    "CREATE FUNCTION unhex(TEXT) RETURNS BYTEA AS $$ SELECT decode($1, 'hex') $$ LANGUAGE SQL;";

/// Later samples list their own.
const FIRST_RELEASES_FLAGS: [&str; 4] = [
    "--tables-file=tables.toml",
    "--bots-file=bots.toml",
    "--games-file=games.toml",
    "--machines=machines",
];

#[derive(Parser)]
struct Args {
    #[command(flatten)]
    server: ServerArgs,
    #[command(flatten)]
    accounts: croupier_accounts::Settings,
    #[command(flatten)]
    tables: TablesArgs,
    #[command(flatten)]
    house_games: HouseGamesArgs,
    #[command(flatten)]
    arcade: croupier_arcade::ArcadeArgs,
    #[command(flatten)]
    slots: croupier_slots::SlotsArgs,
}

pub struct Listeners {
    pub public: Channel,
    pub internal: Channel,
}

pub struct Sample {
    /// Its answers.json.
    pub recorded: Value,
    home: PathBuf,
    scratch: TempDir,
}

impl Sample {
    pub fn new(home: PathBuf) -> Self {
        let answers = std::fs::read(home.join("answers.json")).expect("answers");
        Self {
            recorded: serde_json::from_slice(&answers).expect("JSON"),
            home,
            scratch: TempDir::new().expect("a directory"),
        }
    }

    /// Fills an empty database with the sample's, and runs every service on it.
    pub async fn serve(&self, database: &Database) -> anyhow::Result<Listeners> {
        let args = self.args()?;
        self.restore("accounts.sql", database).await;
        let mut server = Server::bind(args.server).await?;
        let secret = self.recorded["secret"].as_str().unwrap_or_default();
        let accounts = Accounts::mount(
            &mut server,
            database.clone(),
            secret.parse()?,
            args.accounts,
        )
        .await?;
        let ledger = accounts.channel();
        croupier_slots::mount(&mut server, &args.slots, database.clone(), ledger).await?;

        let started = Instant::now();
        let backends = croupier_tables::Backends {
            store: self.rooms(croupier_tables::NAME, started).await,
            database: database.clone(),
            accounts: accounts.channel(),
            evaluator: None,
            environment: Environment::system(),
        };
        let tables = Tables::open(&args.tables, backends).await?;
        tables.mount(&mut server);
        let backends = croupier_house_games::Backends {
            blackjack: self.rooms(BLACKJACK, started).await,
            roulette: self.rooms(ROULETTE, started).await,
            database: database.clone(),
            accounts: accounts.channel(),
        };
        HouseGames::mount(&mut server, &args.house_games, backends).await?;
        let rooms = self.rooms(croupier_arcade::NAME, started).await;
        croupier_arcade::mount(&mut server, &args.arcade, rooms, Environment::system())?;

        let listeners = Listeners {
            public: connect(format!("http://{}", server.public_address())),
            internal: connect(format!("http://{}", server.internal_address())),
        };
        tokio::spawn(server.run(Secret::generate(), pending()));
        Ok(listeners)
    }

    fn args(&self) -> Result<Args, clap::Error> {
        let recorded = match self.recorded["flags"].as_array() {
            Some(flags) => flags.iter().filter_map(Value::as_str).collect(),
            None => FIRST_RELEASES_FLAGS.to_vec(),
        };
        let flags = ["serve", "--listen=127.0.0.1:0", "--call-rate=off"];
        let with_whole_path = |flag: &str| match flag.split_once('=') {
            Some((name, file)) if self.home.join(file).exists() => {
                format!("{name}={}", self.home.join(file).display())
            }
            _ => flag.to_owned(),
        };
        Args::try_parse_from(flags.into_iter().chain(recorded).map(with_whole_path))
    }

    async fn restore(&self, name: &str, database: &Database) {
        let mut sql = std::fs::read_to_string(self.home.join(name)).expect("a dump");
        if database.dialect() == Dialect::Postgres {
            sql = UNHEX.to_owned() + &sql.replace("BLOB", "BYTEA");
        }
        let restored = database.pool().execute(AssertSqlSafe(sql)).await;
        restored.expect("the dump runs");
    }

    /// A game that the release did not have starts with no rooms.
    async fn rooms(&self, service: &str, started: Instant) -> Arc<dyn Store> {
        let path = self.scratch.path().join(service);
        let dump = format!("{service}-rooms.sql");
        if self.home.join(&dump).exists() {
            let file = Database::open(&Database::sqlite_url(&path)).await;
            let file = file.expect("a new file");
            self.restore(&dump, &file).await;
            file.close().await;
        }
        let time_ms = self.recorded["time_ms"].as_u64().expect("a time");
        Arc::new(Clocked {
            store: SqliteStore::open(&path).await.expect("the rooms open"),
            recorded_at: Timestamp::from_millis(time_ms),
            started,
        })
    }
}
