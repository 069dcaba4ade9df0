//! An accounts service, slots replicas, and a line between them that can be made to fail.

use std::fmt::Debug;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::Body;
use croupier_accounts::{Accounts, Settings};
use croupier_api::slots::v1::*;
use croupier_client::{Client, Options};
use croupier_game::PlayerId;
use croupier_server::rate::Rate;
use croupier_server::sql::testing::TestDatabase;
use croupier_server::sql::{Database, Dialect};
use croupier_server::{InternalChannel, Secret, Server, ServerArgs};
use croupier_slots::{SlotsArgs, StartError};
use parking_lot::Mutex;
use tempfile::TempDir;
use tokio::task::JoinHandle;
use tonic::Status;
use tower::ServiceExt;

pub use croupier_server::on_both_databases;

pub const GRANT: i64 = 10_000;
/// The most that a spin of the classic machine can lose.
pub const WORST: i64 = 5005;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Line {
    Up,
    /// Nothing reaches the ledger.
    Down,
    /// The ledger acts, and its replies are lost.
    Deaf,
    /// Calls that name this player wait until the line changes.
    SlowFor(PlayerId),
}

pub struct Casino {
    pub db: Database,
    pub line: Arc<Mutex<Line>>,
    /// Where replicas find their machines. It starts with the classic one.
    pub machines: TempDir,
    pub spin_retention: Option<Duration>,
    accounts: (Accounts, Replica),
    store: TestDatabase,
}

/// It stops when it is dropped.
pub struct Replica {
    url: String,
    running: JoinHandle<()>,
}

impl Drop for Replica {
    fn drop(&mut self) {
        self.running.abort();
    }
}

async fn bind() -> Server {
    Server::bind(ServerArgs {
        call_rate: Rate::OFF,
        ..ServerArgs::ephemeral()
    })
    .await
    .unwrap()
}

fn run(server: Server) -> Replica {
    Replica {
        url: server.public_address().to_string(),
        running: tokio::spawn(async {
            server
                .run(Secret::generate(), std::future::pending())
                .await
                .unwrap()
        }),
    }
}

impl Casino {
    /// Its wallets have a floor of zero.
    pub async fn new(dialect: Dialect) -> Self {
        Self::without(dialect, Vec::new()).await
    }

    /// The same, with these features switched off.
    pub async fn without(dialect: Dialect, disabled: Vec<String>) -> Self {
        let store = TestDatabase::new(dialect).await;
        let (db, mut server) = (store.open().await, bind().await);
        let settings = Settings {
            wallet_floor: Some(0),
            disabled,
            ..Settings::default().unlimited()
        };
        let accounts = Accounts::mount(&mut server, db.clone(), Secret::generate(), settings)
            .await
            .unwrap();
        let casino = Self {
            db,
            line: Arc::new(Line::Up.into()),
            machines: TempDir::new().unwrap(),
            spin_retention: None,
            accounts: (accounts, run(server)),
            store,
        };
        casino.write("classic.toml", croupier_reels::CLASSIC);
        casino
    }

    pub fn write(&self, file: &str, text: &str) {
        std::fs::write(self.machines.path().join(file), text).unwrap();
    }

    /// Changes the database behind the service's back.
    pub async fn sql(&self, script: &str) {
        let mut tx = self.db.write().await.unwrap();
        let script = sqlx::AssertSqlSafe(script.to_owned());
        sqlx::Executor::execute(&mut *tx, script).await.unwrap();
        tx.commit().await.unwrap();
    }

    pub async fn replica(&self) -> Replica {
        self.try_replica().await.unwrap()
    }

    pub async fn try_replica(&self) -> Result<Replica, StartError> {
        let (accounts, line) = (self.accounts.0.channel(), Arc::clone(&self.line));
        let mut server = bind().await;
        server
            .verifier()
            .follow(accounts.clone(), server.lifecycle())
            .await;
        let forward = async move |request: axum::extract::Request| {
            let (head, body) = request.into_parts();
            let body = axum::body::to_bytes(body, usize::MAX).await.unwrap();
            let names =
                |player: PlayerId| String::from_utf8_lossy(&body).contains(&player.to_string());
            while matches!(*line.lock(), Line::SlowFor(player) if names(player)) {
                tokio::time::sleep(Duration::from_millis(10)).await;
            }
            let request = axum::extract::Request::from_parts(head, Body::from(body));
            let line = *line.lock();
            if line != Line::Down {
                let reply = accounts
                    .oneshot(request.map(tonic::body::Body::new))
                    .await
                    .unwrap();
                if line != Line::Deaf {
                    return reply.map(Body::new);
                }
            }
            Status::unavailable("the line is down").into_http()
        };
        let ledger = InternalChannel::in_process(axum::Router::new().fallback(forward).into());
        let args = SlotsArgs {
            machines: Some(self.machines.path().to_owned()),
            spin_retention: self.spin_retention,
        };
        croupier_slots::mount(&mut server, &args, self.store.open().await, ledger).await?;
        Ok(run(server))
    }

    /// Options under which every error comes straight back.
    fn options(&self, replica: &Replica) -> Options {
        let mut options = Options::new(&self.accounts.1.url)
            .unwrap()
            .with_slots(&[&replica.url])
            .unwrap();
        (options.patience, options.timeout) = (Duration::ZERO, Duration::from_mins(1));
        options
    }

    /// A guest with just the starting grant.
    pub async fn guest(&self, replica: &Replica) -> Client {
        Client::guest(self.options(replica), "").await.unwrap()
    }

    /// A guest who cannot reach the floor.
    pub async fn high_roller(&self, replica: &Replica) -> Client {
        let guest = self.guest(replica).await;
        self.set_wallet(&guest, 1_000_000).await;
        guest
    }

    /// The same player, at another replica.
    pub fn via(&self, replica: &Replica, player: &Client) -> Client {
        Client::with_session(
            self.options(replica),
            player.player().clone(),
            player.session(),
        )
    }

    pub async fn set_wallet(&self, player: &Client, wallet: i64) {
        use croupier_api::accounts::v1::{
            AdjustChipsRequest, admin_service_client::AdminServiceClient,
        };
        let amount = wallet - player.balance().await.unwrap().wallet;
        let request = AdjustChipsRequest {
            player: player.player().player_id.clone(),
            amount,
            reason: "a test".into(),
            ..Default::default()
        };
        if amount != 0 {
            AdminServiceClient::new(self.accounts.0.channel())
                .adjust_chips(request)
                .await
                .unwrap();
        }
    }

    /// Reaches the accounts service's internal RPCs, whatever the line does.
    pub fn accounts(&self) -> InternalChannel {
        self.accounts.0.channel()
    }

    /// Checks that the ledger has each settled spin once and no other, and gives the history, oldest first.
    pub async fn reconcile(&self, player: &Client) -> Vec<Spin> {
        let spins = history(player).await;
        let mut settled: Vec<_> = spins
            .iter()
            .filter_map(|spin| {
                spin.result
                    .as_ref()
                    .map(|result| (spin.spin_id.clone(), result.net, result.wallet))
            })
            .collect();
        settled.sort();
        let sql = "SELECT reference, wallet_change, wallet FROM entries JOIN transfers ON id = transfer_id WHERE player_id = $1 AND game = 'slots'";
        let id = i64::from_str_radix(&player.player().player_id, 16).unwrap();
        let mut entries: Vec<(String, i64, i64)> = sqlx::query_as(sql)
            .bind(id)
            .fetch_all(self.db.pool())
            .await
            .unwrap();
        entries.sort();
        assert_eq!(entries, settled);
        assert_eq!(
            croupier_accounts::audit(&self.db).await.unwrap().problems,
            [""; 0]
        );
        spins
    }
}

pub fn classic() -> SpinRequest {
    SpinRequest {
        machine_id: "classic".into(),
        ..SpinRequest::default()
    }
}

pub fn numbered(request_id: impl ToString) -> SpinRequest {
    SpinRequest {
        request_id: request_id.to_string(),
        ..classic()
    }
}

pub async fn spin(player: &Client, request: SpinRequest) -> Result<Spin, Status> {
    Ok(player.spin(request).await?.spin.unwrap())
}

pub async fn seed(player: &Client) -> Seed {
    player
        .get_seed(GetSeedRequest {})
        .await
        .unwrap()
        .seed
        .unwrap()
}

pub async fn rotate(player: &Client, commitment: &[u8]) -> Result<RotateSeedResponse, Status> {
    player
        .rotate_seed(RotateSeedRequest {
            commitment: commitment.into(),
            ..Default::default()
        })
        .await
}

/// Every spin, oldest first, read in small pages.
pub async fn history(player: &Client) -> Vec<Spin> {
    let (mut spins, mut page_token) = (Vec::new(), String::new());
    loop {
        let page = player
            .list_spins(ListSpinsRequest {
                page_size: 7,
                page_token,
            })
            .await
            .unwrap();
        spins.extend(page.spins);
        page_token = page.next_page_token;
        if page_token.is_empty() {
            spins.reverse();
            return spins;
        }
    }
}

/// The whole proof of a seed, read in small pages.
pub async fn export(player: &Client, commitment: &[u8]) -> Result<String, Status> {
    let (mut proof, mut page_token) = (String::new(), String::new());
    loop {
        let page = player
            .export_spins(ExportSpinsRequest {
                commitment: commitment.into(),
                page_size: 4,
                page_token,
            })
            .await?;
        proof += &page.proof;
        page_token = page.next_page_token;
        if page_token.is_empty() {
            return Ok(proof);
        }
    }
}

#[track_caller]
pub fn reason<T: Debug>(outcome: Result<T, Status>) -> String {
    croupier_api::error::reason(&outcome.unwrap_err()).unwrap()
}

pub async fn until(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_mins(1);
    while !holds().await {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
}
