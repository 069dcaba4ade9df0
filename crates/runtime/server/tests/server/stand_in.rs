//! A server with a service that does as each test needs.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use croupier_api::accounts::v1::wallet_service_client::WalletServiceClient;
use croupier_api::accounts::v1::wallet_service_server::{WalletService, WalletServiceServer};
use croupier_api::accounts::v1::*;
use croupier_game::PlayerId;
use croupier_server::auth::SigningKey;
use croupier_server::*;
use futures::{StreamExt, stream};
use tokio::sync::{Notify, oneshot};
use tokio::task::JoinHandle;
use tonic::transport::{Channel, Endpoint};
use tonic::{Request, Response, Status, Streaming};

pub const PUBLIC_RPC: &str = "/croupier.accounts.v1.WalletService/ListStatementEntries";

#[derive(Default)]
pub struct StandIn {
    /// Told when a call has begun to wait.
    pub waiting: Notify,
    pub release: Notify,
}

#[tonic::async_trait]
impl WalletService for StandIn {
    /// Gives the caller's id as their wallet.
    async fn get_balance(
        &self,
        request: Request<GetBalanceRequest>,
    ) -> Result<Response<GetBalanceResponse>, Status> {
        let balance = Balance {
            wallet: Caller::of(&request)?.player.to_i64(),
            ..Balance::default()
        };
        Ok(GetBalanceResponse {
            balance: Some(balance),
            stakes: Vec::new(),
        }
        .into())
    }

    /// Public. Does what the page token says.
    async fn list_statement_entries(
        &self,
        request: Request<ListStatementEntriesRequest>,
    ) -> Result<Response<ListStatementEntriesResponse>, Status> {
        match request.get_ref().page_token.as_str() {
            "panic" => panic!("a private detail"),
            "identify" => drop(Caller::optional(&request)?),
            "wait" => {
                self.waiting.notify_one();
                self.release.notified().await;
            }
            _ => {}
        }
        Ok(ListStatementEntriesResponse::default().into())
    }

    type WatchBalanceStream = GuardedStream<WatchBalanceResponse>;

    async fn watch_balance(
        &self,
        request: Request<WatchBalanceRequest>,
    ) -> Result<Response<Self::WatchBalanceStream>, Status> {
        let messages = stream::iter([Ok(WatchBalanceResponse::default())]).chain(stream::pending());
        Ok(StreamGuard::of(&request)?.wrap(messages).into())
    }
}

pub struct Running {
    pub service: Arc<StandIn>,
    pub address: SocketAddr,
    pub internal_address: SocketAddr,
    pub channel: Channel,
    pub secret: Secret,
    pub verifier: Verifier,
    pub lifecycle: Lifecycle,
    pub stop: Option<oneshot::Sender<()>>,
    pub exit: JoinHandle<Result<(), ServeError>>,
}

pub fn key() -> SigningKey {
    SigningKey::new("k", &[1; 32])
}

pub fn caller(player: u64) -> Caller {
    Caller {
        player: PlayerId::person(player),
        name: "Ada".into(),
        guest: false,
        session: format!("session {player}").into(),
        generation: 0,
        expires_at: clock::now() + Duration::from_mins(10),
    }
}

pub fn bearer(player: u64) -> String {
    format!("Bearer {}", key().sign(&caller(player)))
}

fn request<T>(message: T, authorization: &str) -> Request<T> {
    let mut request = Request::new(message);
    if !authorization.is_empty() {
        request
            .metadata_mut()
            .insert("authorization", authorization.parse().unwrap());
    }
    request
}

#[track_caller]
pub fn reason<T: std::fmt::Debug>(outcome: Result<T, Status>) -> String {
    let status = outcome.unwrap_err();
    croupier_api::error::reason(&status).unwrap_or_else(|| format!("{status:?}"))
}

impl Running {
    pub async fn start(args: ServerArgs) -> Self {
        let running = Self::start_without_keys(args).await;
        running.verifier.update(PollAccessResponse {
            keys: vec![key().verifying_key()],
            ..Default::default()
        });
        running
    }

    pub async fn start_without_keys(args: ServerArgs) -> Self {
        let mut server = Server::bind(args).await.unwrap();
        let service = Arc::<StandIn>::default();
        server.mount_public(
            WalletServiceServer::from_arc(Arc::clone(&service)),
            &[PUBLIC_RPC],
        );
        server.mount_internal(WalletServiceServer::from_arc(Arc::clone(&service)));
        let (secret, (stop, stopped)) = (Secret::generate(), oneshot::channel());
        let address = server.public_address();
        Self {
            service,
            address,
            internal_address: server.internal_address(),
            channel: Endpoint::from_shared(format!("http://{address}"))
                .unwrap()
                .connect_lazy(),
            secret: secret.clone(),
            verifier: server.verifier().clone(),
            lifecycle: server.lifecycle().clone(),
            stop: Some(stop),
            exit: tokio::spawn(server.run(secret, async { stopped.await.unwrap_or_default() })),
        }
    }

    fn client(&self) -> WalletServiceClient<Channel> {
        WalletServiceClient::new(self.channel.clone())
    }

    pub async fn who(&self, authorization: &str) -> Result<i64, Status> {
        let reply = self
            .client()
            .get_balance(request(GetBalanceRequest {}, authorization))
            .await?;
        Ok(reply.into_inner().balance.unwrap().wallet)
    }

    pub async fn public(&self, order: &str, authorization: &str) -> Result<(), Status> {
        let message = ListStatementEntriesRequest {
            page_size: 0,
            page_token: order.into(),
        };
        self.client()
            .list_statement_entries(request(message, authorization))
            .await
            .map(drop)
    }

    /// A stream whose one message has been read.
    pub async fn watch(
        &self,
        authorization: &str,
    ) -> Result<Streaming<WatchBalanceResponse>, Status> {
        let opened = self
            .client()
            .watch_balance(request(WatchBalanceRequest::default(), authorization))
            .await;
        let mut stream = opened?.into_inner();
        stream.message().await?;
        Ok(stream)
    }
}
