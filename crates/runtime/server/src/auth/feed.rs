//! Keeps a verifier up to date with the accounts service.

use std::time::{Duration, Instant};

use croupier_api::accounts::v1::PollAccessRequest;
use croupier_api::accounts::v1::access_service_client::AccessServiceClient;
use tonic::Status;

use super::Verifier;
use crate::{InternalChannel, Lifecycle};

/// How often a replica asks for new keys and revocations.
pub const POLL_INTERVAL: Duration = Duration::from_millis(500);
/// Tokens with unknown keys cannot make it ask more often than this.
const MIN_POLL_INTERVAL: Duration = Duration::from_millis(50);

impl Verifier {
    /// Follows the accounts service until shutdown, and returns after the first try.
    ///
    /// An outage stops nothing: tokens are checked against what was last heard, and are answered
    /// with UNAVAILABLE if nothing ever was.
    pub async fn follow(&self, accounts: InternalChannel, lifecycle: &Lifecycle) {
        let mut feed = Feed {
            verifier: self.clone(),
            client: AccessServiceClient::new(accounts),
            sequence: 0,
            failing: false,
        };
        feed.poll().await;
        lifecycle.spawn(async move {
            loop {
                tokio::time::sleep(MIN_POLL_INTERVAL).await;
                let wanted = feed.verifier.0.news_wanted.notified();
                let _poll_either_way =
                    tokio::time::timeout(POLL_INTERVAL - MIN_POLL_INTERVAL, wanted).await;
                feed.poll().await;
            }
        });
    }
}

struct Feed {
    verifier: Verifier,
    client: AccessServiceClient<InternalChannel>,
    sequence: i64,
    failing: bool,
}

impl Feed {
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
