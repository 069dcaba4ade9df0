//! A database, replicas of the service on it, and clients of those.

use std::fmt::Debug;
use std::net::SocketAddr;
use std::time::Duration;

use croupier_accounts::{Accounts, Settings, StartError};
use croupier_api::accounts::v1::account_service_client::AccountServiceClient;
use croupier_api::accounts::v1::admin_service_client::AdminServiceClient;
use croupier_api::accounts::v1::leaderboard_service_client::LeaderboardServiceClient;
use croupier_api::accounts::v1::ledger_service_client::LedgerServiceClient;
use croupier_api::accounts::v1::wallet_service_client::WalletServiceClient;
use croupier_api::accounts::v1::*;
use croupier_api::error;
use croupier_server::rate::Rate;
use croupier_server::sql::testing::TestDatabase;
use croupier_server::sql::{Database, Dialect};
use croupier_server::{InternalChannel, Secret, ServeError, Server, ServerArgs, Verifier, random};
use sqlx::AssertSqlSafe;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::{Channel, Endpoint};
use tonic::{Request, Status, Streaming};

pub use croupier_server::on_both_databases;

pub const GRANT: i64 = 10_000;
pub const PASSWORD: &str = "correct horse";
pub const PATIENCE: Duration = Duration::from_secs(60);

pub struct Casino {
    pub db: Database,
    pub store: TestDatabase,
    pub secret: Secret,
    pub internal_secret: Secret,
    pub settings: Settings,
    pub args: ServerArgs,
}

impl Casino {
    pub async fn new(dialect: Dialect) -> Self {
        let store = TestDatabase::new(dialect).await;
        Self {
            db: store.open().await,
            store,
            secret: Secret::generate(),
            internal_secret: Secret::generate(),
            settings: Settings::default().unlimited(),
            args: ServerArgs {
                call_rate: Rate::OFF,
                ..ServerArgs::ephemeral()
            },
        }
    }

    pub async fn replica(&self) -> Replica {
        self.try_replica().await.unwrap()
    }

    pub async fn try_replica(&self) -> Result<Replica, StartError> {
        let mut server = Server::bind(self.args.clone()).await.unwrap();
        let db = self.store.open().await;
        let accounts =
            Accounts::mount(&mut server, db, self.secret.clone(), self.settings.clone()).await?;
        let (stop, stopped) = oneshot::channel();
        let public = Endpoint::from_shared(format!("http://{}", server.public_address()));
        Ok(Replica {
            accounts,
            verifier: server.verifier().clone(),
            public_address: server.public_address(),
            internal_address: server.internal_address(),
            public: public.unwrap().connect_lazy(),
            internal: self.channel_to(server.internal_address()),
            stop,
            running: tokio::spawn(server.run(self.internal_secret.clone(), async {
                stopped.await.unwrap_or_default()
            })),
        })
    }

    pub fn channel_to(&self, address: SocketAddr) -> InternalChannel {
        InternalChannel::connect(
            format!("http://{address}").parse().unwrap(),
            &self.internal_secret,
        )
    }

    /// Changes some rows behind the service's back, as when time has to pass.
    pub async fn sql(&self, statement: &str) {
        let mut tx = self.db.write().await.unwrap();
        let done = sqlx::query(AssertSqlSafe(statement))
            .execute(&mut *tx)
            .await
            .unwrap();
        assert!(done.rows_affected() > 0, "{statement} changed nothing");
        tx.commit().await.unwrap();
    }

    pub async fn count(&self, query: &'static str) -> i64 {
        sqlx::query_scalar(query)
            .fetch_one(self.db.pool())
            .await
            .unwrap()
    }

    pub async fn assert_balanced(&self) -> croupier_accounts::Audit {
        let audit = croupier_accounts::audit(&self.db).await.unwrap();
        assert_eq!(audit.problems, [""; 0]);
        audit
    }
}

pub struct Replica {
    pub accounts: Accounts,
    pub verifier: Verifier,
    pub public_address: SocketAddr,
    pub internal_address: SocketAddr,
    pub public: Channel,
    pub internal: InternalChannel,
    stop: oneshot::Sender<()>,
    running: JoinHandle<Result<(), ServeError>>,
}

pub type Wire = InterceptedService<Channel, User>;

impl Replica {
    pub fn stranger(&self) -> AccountServiceClient<Channel> {
        AccountServiceClient::new(self.public.clone())
    }

    pub fn account(&self, user: &User) -> AccountServiceClient<Wire> {
        AccountServiceClient::with_interceptor(self.public.clone(), user.clone())
    }

    pub fn wallet(&self, user: &User) -> WalletServiceClient<Wire> {
        WalletServiceClient::with_interceptor(self.public.clone(), user.clone())
    }

    pub fn leaderboard(&self, user: &User) -> LeaderboardServiceClient<Wire> {
        LeaderboardServiceClient::with_interceptor(self.public.clone(), user.clone())
    }

    pub fn ledger(&self) -> LedgerServiceClient<InternalChannel> {
        LedgerServiceClient::new(self.internal.clone())
    }

    pub fn admin(&self) -> AdminServiceClient<InternalChannel> {
        AdminServiceClient::new(self.internal.clone())
    }

    pub async fn stop(self) {
        drop(self.stop);
        self.running.await.unwrap().unwrap();
    }

    pub async fn guest(&self) -> User {
        let reply = call!(self.stranger(), create_guest, CreateGuestRequest {}).unwrap();
        User::new(reply.player, reply.session)
    }

    pub async fn register(&self, name: &str) -> Result<User, Status> {
        let reply = call!(
            self.stranger(),
            register,
            RegisterRequest {
                name: name.into(),
                password: PASSWORD.into()
            }
        )?;
        Ok(User::new(reply.player, reply.session))
    }

    pub async fn log_in(&self, name: &str, password: &str) -> Result<User, Status> {
        let reply = call!(
            self.stranger(),
            log_in,
            LogInRequest {
                name: name.into(),
                password: password.into()
            }
        )?;
        Ok(User::new(reply.player, reply.session))
    }

    pub async fn refresh(&self, user: &User) -> Result<User, Status> {
        let refresh_token = user.session.refresh_token.clone();
        let reply = call!(
            self.stranger(),
            refresh_session,
            RefreshSessionRequest { refresh_token }
        )?;
        Ok(User::new(reply.player, reply.session))
    }

    /// The wallet and the chips at tables.
    pub async fn chips(&self, user: &User) -> Result<(i64, i64), Status> {
        let balance = call!(self.wallet(user), get_balance, GetBalanceRequest {})?
            .balance
            .unwrap();
        Ok((balance.wallet, balance.at_tables))
    }

    pub async fn watch(&self, user: &User, cursor: &str) -> Streaming<WatchBalanceResponse> {
        call!(
            self.wallet(user),
            watch_balance,
            WatchBalanceRequest {
                cursor: cursor.into()
            }
        )
        .unwrap()
    }

    pub async fn ban(&self, user: &User) {
        call!(
            self.admin(),
            ban_player,
            BanPlayerRequest {
                player: user.id(),
                reason: "collusion".into()
            }
        )
        .unwrap();
    }

    /// Each transfer's new wallet, or the reason for its refusal.
    pub async fn post(&self, transfers: &[Transfer]) -> Result<Vec<Result<i64, String>>, Status> {
        let reply = call!(
            self.ledger(),
            post_transfers,
            PostTransfersRequest {
                transfers: transfers.to_vec()
            }
        )?;
        Ok(reply.results.into_iter().map(outcome).collect())
    }

    pub async fn post_one(&self, transfer: Transfer) -> Result<i64, String> {
        self.post(&[transfer]).await.unwrap().remove(0)
    }

    /// The stake's funding, or the reason for the refusal.
    pub async fn fund(&self, request: FundStakeRequest) -> Result<i64, String> {
        use fund_stake_response::Outcome::*;
        match self
            .ledger()
            .fund_stake(request)
            .await
            .unwrap()
            .into_inner()
            .outcome
            .unwrap()
        {
            Funded(funded) => Ok(funded),
            Refusal(refusal) => Err(refusal.reason),
            Fenced(head) => Err(format!("fenced by epoch {}", head.epoch)),
        }
    }

    /// The chain after the entries of the table "t", or its head if they diverge from it.
    pub async fn settle(&self, after: &Chain, entries: &[TableEntry]) -> Result<Chain, Chain> {
        let reply = call!(
            self.ledger(),
            settle_table,
            SettleTableRequest {
                table_id: "t".into(),
                after: Some(after.clone()),
                entries: entries.to_vec()
            }
        );
        match reply.unwrap().outcome.unwrap() {
            settle_table_response::Outcome::Settled(chain) => Ok(chain),
            settle_table_response::Outcome::Diverged(head) => Err(head),
        }
    }
}

/// A player and their tokens.
#[derive(Clone, Debug)]
pub struct User {
    pub player: Player,
    pub session: Session,
}

impl User {
    pub fn new(player: Option<Player>, session: Option<Session>) -> Self {
        Self {
            player: player.unwrap(),
            session: session.unwrap(),
        }
    }

    pub fn id(&self) -> String {
        self.player.player_id.clone()
    }

    /// A transfer from the house, with a new id.
    pub fn wins(&self, amount: i64) -> Transfer {
        Transfer {
            transfer_id: random::id(),
            player_id: self.id(),
            amount,
            ..Transfer::default()
        }
    }

    /// A buy-in or a top-up at the table "t", with a new id.
    pub fn buys_in(&self, stake_id: &str, amount: i64) -> FundStakeRequest {
        FundStakeRequest {
            transfer_id: random::id(),
            table_id: "t".into(),
            epoch: 0,
            stake_id: stake_id.into(),
            player_id: self.id(),
            amount,
            against_bots: false,
            may_be_free: false,
        }
    }
}

impl Interceptor for User {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        let header = format!("Bearer {}", self.session.access_token);
        request
            .metadata_mut()
            .insert("authorization", header.parse().unwrap());
        Ok(request)
    }
}

pub fn outcome(result: TransferResult) -> Result<i64, String> {
    match result.outcome.unwrap() {
        transfer_result::Outcome::Wallet(wallet) => Ok(wallet),
        transfer_result::Outcome::Refusal(refusal) => Err(refusal.reason),
    }
}

/// A hand in which bots win whatever the people lose.
pub fn hand(results: &[(&str, i64)]) -> TableEntry {
    let result = |&(stake_id, amount): &(&str, i64)| StakeResult {
        stake_id: stake_id.into(),
        amount,
        staked: amount.abs(),
        ..StakeResult::default()
    };
    let hand = HandResult {
        hand_id: random::id(),
        results: results.iter().map(result).collect(),
        house: -results.iter().map(|result| result.1).sum::<i64>(),
        rake: 0,
    };
    TableEntry {
        kind: Some(table_entry::Kind::Hand(hand)),
    }
}

pub fn edited(mut entry: TableEntry, edit: impl FnOnce(&mut HandResult)) -> TableEntry {
    let Some(table_entry::Kind::Hand(hand)) = &mut entry.kind else {
        panic!("not a hand")
    };
    edit(hand);
    entry
}

/// The same hand, with this much of what the house won as rake.
pub fn raked(entry: TableEntry, rake: i64) -> TableEntry {
    edited(entry, |hand| hand.rake = rake)
}

pub fn cash_out(stake_id: &str) -> TableEntry {
    TableEntry {
        kind: Some(table_entry::Kind::CashOut(CashOut {
            stake_id: stake_id.into(),
        })),
    }
}

/// The reason of an error.
#[track_caller]
pub fn reason<T: Debug>(outcome: Result<T, Status>) -> String {
    let status = outcome.unwrap_err();
    error::reason(&status).unwrap_or_else(|| format!("{status:?}"))
}

pub async fn next<T>(stream: &mut Streaming<T>) -> Result<T, Status> {
    let message = tokio::time::timeout(PATIENCE, stream.message()).await;
    message
        .expect("a message")
        .map(|message| message.expect("an open stream"))
}

/// Asks until the answer is `expected`.
pub async fn eventually<T: Debug + PartialEq<E>, E: Debug>(
    mut ask: impl AsyncFnMut() -> T,
    expected: E,
) {
    let started = std::time::Instant::now();
    loop {
        let answer = ask().await;
        if answer == expected {
            return;
        }
        assert!(
            started.elapsed() < PATIENCE,
            "still {answer:?}, not {expected:?}"
        );
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}
