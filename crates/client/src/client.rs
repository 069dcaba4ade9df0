//! A player's session, and the loop that every call goes through.

use std::sync::Arc;

use croupier_api::accounts::v1::account_service_client::AccountServiceClient;
use croupier_api::accounts::v1::{CreateGuestRequest, Player, RefreshSessionRequest, Session};
use croupier_api::error;
use tokio::time::timeout;
use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::Channel;
use tonic::{Request, Response, Status};

use crate::Options;
use crate::retry::{Backoff, Replicas};

/// A channel that sends an access token, for any generated client.
pub type Authorized = InterceptedService<Channel, Bearer>;

/// Adds an access token to each call.
#[derive(Clone)]
pub struct Bearer(pub String);

impl Interceptor for Bearer {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        let header = format!("Bearer {}", self.0).parse();
        let header = header.map_err(|_| Status::unauthenticated("the access token is not text"))?;
        request.metadata_mut().insert("authorization", header);
        Ok(request)
    }
}

/// One player's connection to a casino. Clones share the session.
#[derive(Clone)]
pub struct Client(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    pub options: Options,
    pub accounts: Arc<Replicas>,
    pub tables: Arc<Replicas>,
    pub slots: Replicas,
    player: Player,
    session: parking_lot::Mutex<Session>,
    refreshing: tokio::sync::Mutex<()>,
}

pub(crate) fn new_request_id() -> String {
    format!("{:032x}", rand::random::<u128>())
}

/// `message`, with the header by which a gateway can send all of a table's players to one replica.
pub(crate) fn routed<T>(message: T, table_id: impl Fn(&T) -> &str) -> Request<T> {
    let route = Some(table_id(&message).trim()).filter(|id| !id.is_empty());
    let route = route.and_then(|id| id.to_ascii_lowercase().parse().ok());
    let mut request = Request::new(message);
    if let Some(route) = route {
        request.metadata_mut().insert("croupier-route", route);
    }
    request
}

/// Makes a call until it is answered, or fails in a way that will not pass.
async fn persist<T, F>(
    options: &Options,
    replicas: &Replicas,
    call: impl Fn(Channel) -> F,
) -> Result<T, Status>
where
    F: Future<Output = Result<Response<T>, Status>>,
{
    let mut backoff = Backoff::new(options.patience);
    loop {
        let (ticket, channel) = replicas.pick();
        match timeout(options.timeout, call(channel)).await {
            Ok(Ok(response)) => return Ok(response.into_inner()),
            Ok(Err(status)) => backoff.after(status).await?,
            Err(_) => {
                backoff
                    .after(Status::deadline_exceeded("the server did not answer"))
                    .await?
            }
        }
        replicas.move_on(ticket);
    }
}

async fn create_guest(
    options: &Options,
    accounts: &Replicas,
    name: &str,
) -> Result<(Player, Session), Status> {
    let request = &CreateGuestRequest {
        name: name.to_owned(),
        request_id: new_request_id(),
    };
    let create = |channel| async move {
        AccountServiceClient::new(channel)
            .create_guest(request.clone())
            .await
    };
    let guest = persist(options, accounts, create).await?;
    Ok((
        guest.player.unwrap_or_default(),
        guest.session.unwrap_or_default(),
    ))
}

impl Client {
    /// Becomes a new guest. With an empty `name`, the server makes one up.
    pub async fn guest(options: Options, name: &str) -> Result<Self, Status> {
        let (player, session) =
            create_guest(&options, &Replicas::new(&options.accounts), name).await?;
        Ok(Self::with_session(options, player, session))
    }

    /// A new guest who shares this client's connections.
    pub async fn another_guest(&self, name: &str) -> Result<Self, Status> {
        let Shared {
            options,
            accounts,
            tables,
            ..
        } = &*self.0;
        let (player, session) = create_guest(options, accounts, name).await?;
        Ok(Self::new(
            options.clone(),
            [accounts, tables].map(Arc::clone),
            player,
            session,
        ))
    }

    /// Carries on a session that was made elsewhere, such as by `LogIn`.
    pub fn with_session(options: Options, player: Player, session: Session) -> Self {
        let replicas =
            [&options.accounts, &options.tables].map(|endpoints| Replicas::new(endpoints).into());
        Self::new(options, replicas, player, session)
    }

    fn new(
        options: Options,
        [accounts, tables]: [Arc<Replicas>; 2],
        player: Player,
        session: Session,
    ) -> Self {
        Self(Arc::new(Shared {
            slots: Replicas::new(&options.slots),
            options,
            accounts,
            tables,
            player,
            session: session.into(),
            refreshing: tokio::sync::Mutex::default(),
        }))
    }

    /// Who this is, as of when the client was made. [`Self::get_account`] has a later name.
    pub fn player(&self) -> &Player {
        &self.0.player
    }

    /// The tokens in use. They change as they are refreshed.
    pub fn session(&self) -> Session {
        self.0.session.lock().clone()
    }

    pub(crate) async fn call<T, F>(
        &self,
        replicas: &Replicas,
        call: impl Fn(Authorized) -> F,
    ) -> Result<T, Status>
    where
        F: Future<Output = Result<Response<T>, Status>>,
    {
        let mut refreshes = 0..2;
        loop {
            let token = self.0.session.lock().access_token.clone();
            let attempt = |channel| call(InterceptedService::new(channel, Bearer(token.clone())));
            match persist(&self.0.options, replicas, attempt).await {
                Err(status) if is_expiry(&status) && refreshes.next().is_some() => {
                    self.refresh(&token).await?
                }
                outcome => return outcome,
            }
        }
    }

    async fn refresh(&self, expired: &str) -> Result<(), Status> {
        let _alone = self.0.refreshing.lock().await;
        let Session {
            access_token,
            refresh_token,
            ..
        } = self.session();
        if access_token == expired {
            let request = &RefreshSessionRequest { refresh_token };
            let refresh = |channel| async move {
                AccountServiceClient::new(channel)
                    .refresh_session(request.clone())
                    .await
            };
            let renewed = persist(&self.0.options, &self.0.accounts, refresh).await?;
            *self.0.session.lock() = renewed.session.unwrap_or_default();
        }
        Ok(())
    }
}

/// Whether a new token would do. One whose key the operator has withdrawn is invalid.
pub(crate) fn is_expiry(status: &Status) -> bool {
    matches!(
        error::reason(status).as_deref(),
        Some("TOKEN_EXPIRED" | "TOKEN_INVALID")
    )
}
