//! What a verifier asks of the accounts service: news of keys and revocations, and named keys.

use std::time::{Duration, Instant};

use croupier_api::accounts::v1::access_service_client::AccessServiceClient;
use croupier_api::accounts::v1::{Key, LookUpKeyRequest, PollAccessRequest};
use futures::future::BoxFuture;
use tonic::{Code, Status};

use super::{AuthError, Verifier, key_hash};
use crate::{InternalChannel, Lifecycle, Reason, error, wait_for};

/// How often a replica asks for new keys and revocations.
pub const POLL_INTERVAL: Duration = Duration::from_millis(500);
/// Tokens with unknown keys cannot make it ask more often than this.
const MIN_POLL_INTERVAL: Duration = Duration::from_millis(50);

impl Verifier {
    /// Follows the accounts service until shutdown, and returns after the first try.
    ///
    /// An outage stops nothing: tokens are checked against what was last heard, and are answered
    /// with UNAVAILABLE if nothing ever was.
    pub fn follow<'a>(
        &'a self,
        accounts: InternalChannel,
        lifecycle: &'a Lifecycle,
    ) -> BoxFuture<'a, ()> {
        Box::pin(async {
            let mut feed = Feed::new(self, accounts);
            feed.poll().await;
            lifecycle.spawn(feed.run());
        })
    }

    /// [`Self::follow`], but it returns only once the accounts service has answered.
    ///
    /// A refusal of the internal secret is waited out too. While the secret is being replaced,
    /// it comes from replicas that the rollout has not reached yet.
    pub fn follow_when_up<'a>(
        &'a self,
        accounts: InternalChannel,
        lifecycle: &'a Lifecycle,
    ) -> BoxFuture<'a, ()> {
        Box::pin(async move {
            let attempt = || async {
                let mut feed = Feed::new(self, accounts.clone());
                feed.catch_up()
                    .await
                    .map_err(|status| match status.code() {
                        Code::Unauthenticated => "it refuses our --internal-secret".to_owned(),
                        Code::Unimplemented => {
                            "--accounts-url is not its internal listener".to_owned()
                        }
                        _ => status.message().to_owned(),
                    })?;
                Ok::<_, String>(feed)
            };
            if let Ok(feed) = wait_for("the accounts service", attempt, |_| true).await {
                self.0.polled.send_replace(Some(Instant::now()));
                lifecycle.spawn(feed.run());
            }
        })
    }

    /// The named key with this secret. It is asked after each time, so a revocation holds at once.
    pub(crate) async fn look_up_key(&self, secret: &str) -> Result<Key, Status> {
        let accounts = self.0.accounts.get().ok_or(AuthError::KeysUnavailable)?;
        let hash = key_hash(secret);
        let mut client = AccessServiceClient::new(accounts.clone());
        let key = match client.look_up_key(LookUpKeyRequest { hash }).await {
            Ok(found) => found.into_inner().key,
            // There are no keys while a replica of the first release may run.
            Err(status) if status.code() == Code::Unimplemented => None,
            Err(_) => return Err(AuthError::KeysUnavailable.into()),
        };
        key.ok_or_else(|| error::status(Reason::TokenInvalid, "the key is unknown or revoked"))
    }
}

struct Feed {
    verifier: Verifier,
    client: AccessServiceClient<InternalChannel>,
    sequence: i64,
    failing: bool,
}

impl Feed {
    fn new(verifier: &Verifier, accounts: InternalChannel) -> Self {
        verifier.0.accounts.get_or_init(|| accounts.clone());
        Self {
            verifier: verifier.clone(),
            client: AccessServiceClient::new(accounts),
            sequence: 0,
            failing: false,
        }
    }

    async fn run(mut self) {
        loop {
            tokio::time::sleep(MIN_POLL_INTERVAL).await;
            let wanted = self.verifier.0.news_wanted.notified();
            let _poll_either_way =
                tokio::time::timeout(POLL_INTERVAL - MIN_POLL_INTERVAL, wanted).await;
            self.poll().await;
        }
    }

    async fn poll(&mut self) {
        let began = Instant::now();
        let outcome = self.catch_up().await;
        self.verifier.0.polled.send_replace(Some(began));
        match (&outcome, self.failing) {
            (Err(status), false) => {
                tracing::warn!(cause = status.message(), "cannot read keys and revocations")
            }
            (Ok(()), true) => tracing::info!("reading keys and revocations again"),
            _ => {}
        }
        self.failing = outcome.is_err();
    }

    async fn catch_up(&mut self) -> Result<(), Status> {
        loop {
            let request = PollAccessRequest {
                after_sequence: self.sequence,
            };
            let news = self.client.poll_access(request).await?.into_inner();
            let more = news.more;
            self.sequence = news.sequence;
            self.verifier.update(news);
            if !more {
                return Ok(());
            }
        }
    }
}
