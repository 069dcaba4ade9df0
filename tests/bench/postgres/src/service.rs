//! An accounts service with many players.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use anyhow::Context;
use croupier_accounts::{Accounts, Settings};
use croupier_api::accounts::v1::ledger_service_client::LedgerServiceClient;
use croupier_api::accounts::v1::{PostTransfersRequest, Transfer, transfer_result};
use croupier_game::PlayerId;
use croupier_server::auth::SigningKey;
use croupier_server::rate::Rate;
use croupier_server::sql::testing::TestDatabase;
use croupier_server::sql::{Database, Dialect};
use croupier_server::{Caller, InternalChannel, Secret, Server, ServerArgs, clock, random};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use tokio::runtime::{EnterGuard, Runtime};
use tonic::metadata::AsciiMetadataValue;

pub struct Service {
    pub public: SocketAddr,
    pub ledger: LedgerServiceClient<InternalChannel>,
    pub internal: InternalChannel,
    pub started: Instant,
    key: SigningKey,
    pub db: Database,
    pub store: TestDatabase,
    runtime: Option<Runtime>,
}

impl Service {
    /// Starts on a database whose registered players have the ids 1 to `players`, and wallets
    /// within a million chips of zero, many of them equal.
    pub async fn start(players: u64) -> anyhow::Result<Self> {
        let store = TestDatabase::new(Dialect::Postgres).await;
        let db = store.open().await;
        let (secret, internal_secret) = (Secret::generate(), Secret::generate());

        // A server that never runs makes the tables; the real one then loads what is put in them.
        let mut maker = Server::bind(ServerArgs::ephemeral()).await?;
        Accounts::mount(&mut maker, db.clone(), secret.clone(), Settings::default()).await?;
        maker.run(internal_secret.clone(), async {}).await?;
        sqlx::query(
            "INSERT INTO players (id, name, name_key, state, created_at, wallet)
             SELECT n, 'Player ' || n, 'player ' || n, 1, 0, hashint8(n) % 100000 * 10
             FROM generate_series(1, $1) AS n",
        )
        .bind(players.cast_signed())
        .execute(db.pool())
        .await?;
        sqlx::raw_sql("VACUUM ANALYZE players")
            .execute(db.pool())
            .await?;

        let (runtime, started) = (Runtime::new()?, Instant::now());
        let serving = serve(
            store.url().to_owned(),
            secret.clone(),
            internal_secret.clone(),
        );
        let (public, internal) = runtime.spawn(serving).await??;
        let url = format!("http://{internal}").parse()?;
        // A channel does its work on the runtime that it was made on.
        let connect = |_: EnterGuard| InternalChannel::connect(url, &internal_secret);
        let internal = connect(runtime.enter());
        let id: String = sqlx::query_scalar("SELECT id FROM signing_keys")
            .fetch_one(db.pool())
            .await?;
        Ok(Self {
            public,
            ledger: LedgerServiceClient::new(internal.clone()),
            internal,
            started,
            key: SigningKey::new(&id, &secret.derive(&format!("signing key {id}"))),
            db,
            store,
            runtime: Some(runtime),
        })
    }

    /// Starts a slots service beside it, which calls the ledger over TCP, and gives its address.
    pub async fn add_slots(&self) -> anyhow::Result<SocketAddr> {
        let (url, accounts) = (self.store.url().to_owned(), self.internal.clone());
        let serving = async move {
            let mut server = bind().await?;
            croupier_slots::mount(
                &mut server,
                &Default::default(),
                Database::open(&url).await?,
                accounts.clone(),
            )
            .await?;
            server.verifier().follow(accounts, server.lifecycle()).await;
            let address = server.public_address();
            tokio::spawn(server.run(Secret::generate(), std::future::pending()));
            Ok(address)
        };
        self.runtime
            .as_ref()
            .context("the runtime has stopped")?
            .spawn(serving)
            .await?
    }

    /// A new token's header. Logging a million players in would take hours, so it is signed here.
    pub fn authorization(&self, player: PlayerId) -> anyhow::Result<AsciiMetadataValue> {
        let token = self.key.sign(&Caller {
            player,
            name: "Player".into(),
            guest: false,
            session: random::id().into(),
            generation: 0,
            expires_at: clock::now() + Duration::from_mins(15),
        });
        Ok(format!("Bearer {token}").parse()?)
    }

    /// Posts `count` wins and losses of random players, each with a new id.
    pub async fn post(
        &self,
        count: usize,
        players: u64,
        rng: &mut ChaCha8Rng,
    ) -> anyhow::Result<()> {
        let transfer = |_| Transfer {
            transfer_id: random::id(),
            player_id: PlayerId::person(rng.random_range(1..=players)).to_string(),
            amount: rng.random_range(-5000..=5000),
            game: "slots".into(),
            ..Transfer::default()
        };
        let transfers = (0..count).map(transfer).collect();
        let mut ledger = self.ledger.clone();
        let reply = ledger
            .post_transfers(PostTransfersRequest { transfers })
            .await?;
        let results = reply.get_ref().results.iter();
        let applied =
            results.filter(|r| matches!(r.outcome, Some(transfer_result::Outcome::Wallet(_))));
        anyhow::ensure!(applied.count() == count, "a transfer was refused");
        Ok(())
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

/// Gives the public and the internal address.
async fn serve(
    url: String,
    secret: Secret,
    internal_secret: Secret,
) -> anyhow::Result<(SocketAddr, SocketAddr)> {
    let mut server = bind().await?;
    let db = Database::open(&url).await?;
    Accounts::mount(&mut server, db, secret, Settings::default()).await?;
    let addresses = (server.public_address(), server.internal_address());
    tokio::spawn(server.run(internal_secret, std::future::pending()));
    Ok(addresses)
}

async fn bind() -> anyhow::Result<Server> {
    let args = ServerArgs {
        call_rate: Rate::OFF,
        ..ServerArgs::ephemeral()
    };
    Ok(Server::bind(args).await?)
}
