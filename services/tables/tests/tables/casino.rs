//! Accounts and tables in this process, behind a real listener.

use std::sync::Arc;
use std::time::Duration;

use croupier_accounts::Accounts;
use croupier_api::error::reason;
use croupier_api::tables::v1::watch_tables_response::Kind;
use croupier_api::tables::v1::*;
use croupier_client::{Client, Options, Watcher};
use croupier_rooms::store::SqliteStore;
use croupier_rooms::{Environment, Store};
use croupier_server::sql::testing::TestDatabase;
use croupier_server::sql::{Database, Dialect};
use croupier_server::{Defaults, InternalChannel, Secret, Server, ServerArgs};
use croupier_tables::{Backends, Tables, TablesArgs};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;
use tonic::Status;

use crate::tap::Tap;

/// Only a broken test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Casino {
    pub url: String,
    pub accounts: Accounts,
    pub tables: Tables,
    pub store: Arc<dyn Store>,
    pub database: Database,
    _server: AbortOnDropHandle<()>,
    _files: TestDatabase,
}

pub struct Replica {
    pub url: String,
    pub tables: Tables,
    stop: CancellationToken,
    serving: AbortOnDropHandle<()>,
}

impl Replica {
    /// Shuts down as on SIGTERM.
    pub async fn drain(self) {
        self.stop.cancel();
        self.serving.await.expect("a clean stop");
    }
}

impl Casino {
    pub async fn open() -> Self {
        Self::with(Dialect::Sqlite, croupier_accounts::Settings::default()).await
    }

    pub async fn with(dialect: Dialect, settings: croupier_accounts::Settings) -> Self {
        Self::configured(dialect, settings, TablesArgs::defaults()).await
    }

    pub async fn configured(
        dialect: Dialect,
        settings: croupier_accounts::Settings,
        tables: TablesArgs,
    ) -> Self {
        Self::build(dialect, settings, tables, None, None).await
    }

    /// With `tap` between the tables and the accounts service.
    pub async fn tapped(
        tap: &Tap,
        settings: croupier_accounts::Settings,
        tables: TablesArgs,
    ) -> Self {
        Self::build(Dialect::Sqlite, settings, tables, None, Some(tap)).await
    }

    /// With this in place of an evaluator of its own.
    pub async fn with_evaluator(evaluator: InternalChannel) -> Self {
        let settings = croupier_accounts::Settings::default();
        Self::build(
            Dialect::Sqlite,
            settings,
            TablesArgs::defaults(),
            Some(evaluator),
            None,
        )
        .await
    }

    async fn build(
        dialect: Dialect,
        settings: croupier_accounts::Settings,
        tables: TablesArgs,
        evaluator: Option<InternalChannel>,
        tap: Option<&Tap>,
    ) -> Self {
        let files = TestDatabase::new(dialect).await;
        let database = files.open().await;
        let args = ServerArgs {
            call_rate: "off".parse().expect("a rate"),
            ..ServerArgs::ephemeral()
        };
        let mut server = Server::bind(args).await.expect("a port");
        let (secret, settings) = (Secret::generate(), settings.unlimited());
        let accounts = Accounts::mount(&mut server, database.clone(), secret, settings).await;
        let accounts = accounts.expect("accounts");
        let store: Arc<dyn Store> = Arc::new(SqliteStore::in_memory().await.expect("a store"));
        let own_evaluator = croupier_evaluator::mount(&mut server, &Defaults::defaults());
        let backends = Backends {
            store: Arc::clone(&store),
            database: database.clone(),
            accounts: tap.map_or(accounts.channel(), |tap| tap.before(accounts.channel())),
            evaluator: evaluator.or(Some(own_evaluator)),
            environment: Environment::system(),
        };
        let tables = Tables::open(&tables, backends).await;
        let tables = tables.expect("tables");
        tables.mount(&mut server);
        let url = format!("http://{}", server.public_address());
        let serving = server.run(Secret::generate(), std::future::pending());
        Self {
            url,
            accounts,
            tables,
            store,
            database,
            _server: AbortOnDropHandle::new(tokio::spawn(async { serving.await.expect("served") })),
            _files: files,
        }
    }

    /// Another replica of the tables service, over the same stores.
    pub async fn replica(&self, args: &TablesArgs, accounts: InternalChannel) -> Replica {
        let mut server = Server::bind(ServerArgs::ephemeral()).await.expect("a port");
        let backends = Backends {
            store: Arc::clone(&self.store),
            database: self.database.clone(),
            accounts,
            evaluator: None,
            environment: Environment::system(),
        };
        let tables = Tables::open(args, backends).await.expect("tables");
        let verifier = server.verifier();
        (verifier.follow(self.accounts.channel(), server.lifecycle())).await;
        tables.mount(&mut server);
        let (url, stop) = (
            format!("http://{}", server.public_address()),
            CancellationToken::new(),
        );
        let serving = server.run(Secret::generate(), stop.clone().cancelled_owned());
        Replica {
            url,
            tables,
            stop,
            serving: AbortOnDropHandle::new(tokio::spawn(async { serving.await.expect("served") })),
        }
    }

    pub fn options(&self) -> Options {
        Options::new(&self.url).expect("a URL")
    }

    pub async fn guest(&self) -> Client {
        Client::guest(self.options(), "").await.expect("a guest")
    }

    /// People in their first hand at a new table. The one to act comes first.
    pub async fn game<const N: usize>(&self, settings: Settings) -> [Player; N] {
        let id = create(&self.guest().await, settings).await;
        let mut players = Vec::new();
        for _ in 0..N {
            players.push(Player::join(self.guest().await, &id).await);
        }
        for player in &mut players {
            player.until(|table| turn_of(table).is_some()).await;
        }
        players.sort_by_key(|player| player.own_turn().is_none());
        players.try_into().ok().expect("N players")
    }

    /// Checks the ledger, and every room against it.
    pub async fn audit(&self) {
        eventually(async || {
            let audit = croupier_accounts::audit(&self.database).await.ok()?;
            assert_eq!(audit.problems, [""; 0]);
            for (id, books) in &audit.tables {
                let found = croupier_tables::audit::compare(&*self.store, id, books).await;
                found.ok().filter(Vec::is_empty)?;
            }
            Some(())
        })
        .await;
    }
}

/// Puts one deadline on a whole wait. A deadline for each message would never pass, as a stream
/// sends heartbeats.
pub async fn in_time<T>(waiting: impl Future<Output = T>) -> T {
    let outcome = tokio::time::timeout(PATIENCE, waiting).await;
    outcome.expect("the wait ends in time")
}

pub async fn eventually<T>(mut attempt: impl AsyncFnMut() -> Option<T>) -> T {
    let polling = async {
        loop {
            match attempt().await {
                Some(found) => return found,
                None => tokio::time::sleep(Duration::from_millis(10)).await,
            }
        }
    };
    in_time(polling).await
}

pub fn reason_of<T: std::fmt::Debug>(outcome: Result<T, Status>) -> String {
    reason(&outcome.expect_err("a refusal")).expect("a reason")
}

/// A table that never pauses, and never runs out of patience.
pub fn brisk(seat_count: i32, bot_count: i32) -> Settings {
    let time = |seconds| Some(prost_types::Duration { seconds, nanos: 0 });
    Settings {
        seat_count,
        bot_count,
        pacing: Some(Pacing {
            turn_timeout: time(600),
            bot_delay: time(0),
            run_out_pause: time(0),
            hand_pause: time(0),
            ..Pacing::default()
        }),
        ..Settings::default()
    }
}

pub async fn create(host: &Client, settings: Settings) -> String {
    let request = CreateTableRequest {
        settings: Some(settings),
        ..Default::default()
    };
    let created = host.create_table(request).await.expect("a new table");
    created.table.expect("its view").table_id
}

pub fn join_request(table_id: &str) -> JoinTableRequest {
    JoinTableRequest {
        table_id: table_id.into(),
        ..Default::default()
    }
}

pub fn turn_of(table: &Table) -> Option<&Turn> {
    table.hand.as_ref()?.turn.as_ref()
}

pub fn events(message: &WatchTablesResponse) -> impl Iterator<Item = &event::Kind> {
    let events = match &message.kind {
        Some(Kind::Events(batch)) => &batch.events[..],
        _ => &[],
    };
    events.iter().filter_map(|event| event.kind.as_ref())
}

pub async fn next(watcher: &mut Watcher) -> WatchTablesResponse {
    in_time(watcher.next()).await.expect("a live stream")
}

/// Someone who follows one table, and keeps every message.
pub struct Player {
    pub client: Client,
    pub table_id: String,
    pub heard: Vec<WatchTablesResponse>,
    watcher: Watcher,
}

impl Player {
    pub async fn watch(client: Client, table_id: &str) -> Self {
        let mut player = Self {
            watcher: client.watch_table(table_id),
            client,
            table_id: table_id.into(),
            heard: Vec::new(),
        };
        player.listen().await;
        player
    }

    pub async fn join(client: Client, table_id: &str) -> Self {
        let player = Self::watch(client, table_id).await;
        let joined = player.client.join_table(join_request(table_id)).await;
        joined.expect("a seat");
        player
    }

    pub fn table(&self) -> &Table {
        self.watcher.table(&self.table_id).expect("a snapshot")
    }

    pub fn hand(&self) -> &Hand {
        self.table().hand.as_ref().expect("a hand")
    }

    pub fn seat(&self) -> Option<&Seat> {
        let mut seats = self.table().seats.iter();
        seats.find(|seat| seat.player_id == self.client.player().player_id)
    }

    pub fn own_turn(&self) -> Option<&Turn> {
        turn_of(self.table()).filter(|turn| self.seat().is_some_and(|own| own.seat == turn.seat))
    }

    pub fn events(&self) -> impl Iterator<Item = &event::Kind> {
        self.heard.iter().flat_map(events)
    }

    pub async fn listen(&mut self) -> &WatchTablesResponse {
        self.heard.push(next(&mut self.watcher).await);
        &self.heard[self.heard.len() - 1]
    }

    /// Listens until a new message is the one wanted.
    pub async fn listen_for(&mut self, is_wanted: impl Fn(&WatchTablesResponse) -> bool) {
        in_time(async { while !is_wanted(self.listen().await) {} }).await;
    }

    pub async fn until(&mut self, holds: impl Fn(&Table) -> bool) {
        in_time(async {
            while !self.watcher.table(&self.table_id).is_some_and(&holds) {
                self.listen().await;
            }
        })
        .await;
    }

    pub async fn snapshot(&self) -> GetTableResponse {
        let request = GetTableRequest {
            table_id: self.table_id.clone(),
            ..Default::default()
        };
        self.client.get_table(request).await.expect("the table")
    }

    /// An answer to the turn that this player last heard of, whoever's it is.
    pub fn action(&self, kind: ActionKind, amount: i64) -> ActRequest {
        ActRequest {
            table_id: self.table_id.clone(),
            turn_id: turn_of(self.table()).expect("a turn").turn_id,
            kind: kind.into(),
            amount,
            ..Default::default()
        }
    }

    /// Acts, and listens until the stream has shown the result.
    pub async fn act(&mut self, kind: ActionKind, amount: i64) {
        let acted = self.client.act(self.action(kind, amount)).await;
        let cursor = acted.expect("a legal action").cursor;
        self.listen_for(|message| message.cursor == cursor).await;
    }

    pub async fn leave(&self) {
        let request = LeaveTableRequest {
            table_id: self.table_id.clone(),
            ..Default::default()
        };
        self.client.leave_table(request).await.expect("a seat");
    }

    /// Follows `hands` more hands to their end, taking each turn with the action that `choose` gives.
    pub async fn play(&mut self, mut hands: usize, mut choose: impl FnMut(&Turn) -> ActionKind) {
        let mut answered = 0;
        while hands > 0 {
            let before = hands;
            in_time(async {
                while hands == before {
                    if let Some(turn) = self.own_turn().filter(|turn| turn.turn_id != answered) {
                        answered = turn.turn_id;
                        let request = self.action(choose(turn), turn.min_amount);
                        self.client.act(request).await.expect("a legal action");
                    }
                    let ended = |kind: &&event::Kind| matches!(kind, event::Kind::HandEnded(_));
                    hands -= events(self.listen().await).filter(ended).count();
                }
            })
            .await;
        }
    }
}

pub fn check_or_call(turn: &Turn) -> ActionKind {
    if turn.call_amount > 0 {
        ActionKind::Call
    } else {
        ActionKind::Check
    }
}
