//! A stream of one match that outlives its connections.

use std::time::Duration;

use croupier_api::arcade::v1::arcade_service_client::ArcadeServiceClient;
use croupier_api::arcade::v1::watch_matches_response::Kind;
use croupier_api::arcade::v1::{Match, WatchMatchesRequest, WatchMatchesResponse, WatchedMatch};
use tokio::time::timeout;
use tonic::{Status, Streaming};

use super::{Arcade, apply_event};
use crate::client::is_expiry;
use crate::retry::Backoff;

/// A heartbeat is due every 15 s, so a stream this quiet is dead.
const SILENCE: Duration = Duration::from_secs(20);

/// Follows a match through any number of reconnections, and keeps its state. Dropping it
/// disconnects the player.
pub struct MatchWatcher {
    arcade: Arcade,
    watched: WatchedMatch,
    state: Option<Match>,
    /// The open stream, and the ticket of its replica.
    stream: Option<(Streaming<WatchMatchesResponse>, usize)>,
}

impl Arcade {
    /// Follows a match, from a snapshot. The stream opens on the first [`MatchWatcher::next`].
    pub fn watch(&self, match_id: &str, invite_code: &str) -> MatchWatcher {
        MatchWatcher {
            arcade: self.clone(),
            watched: WatchedMatch {
                match_id: match_id.to_owned(),
                cursor: String::new(),
                invite_code: invite_code.to_owned(),
            },
            state: None,
            stream: None,
        }
    }
}

impl MatchWatcher {
    /// The match as of the last message given, between its snapshot and its deletion.
    pub fn state(&self) -> Option<&Match> {
        self.state.as_ref()
    }

    /// The next message. Dropping the future loses none.
    pub async fn next(&mut self) -> Result<WatchMatchesResponse, Status> {
        let mut backoff = Backoff::new(self.arcade.client.0.options.patience);
        loop {
            let (stream, ticket) = match self.stream {
                Some(ref mut open) => open,
                None => self.stream.insert(open(&self.arcade, &self.watched).await?),
            };
            let heard = timeout(SILENCE, stream.message()).await.unwrap_or(Ok(None));
            match heard
                .and_then(|heard| heard.ok_or_else(|| Status::unavailable("the stream died")))
            {
                Ok(message) => {
                    self.take_in(&message);
                    return Ok(message);
                }
                Err(status) if is_expiry(&status) => self.stream = None,
                Err(status) => {
                    self.arcade.replicas.move_on(*ticket);
                    self.stream = None;
                    backoff.after(status).await?;
                }
            }
        }
    }

    fn take_in(&mut self, message: &WatchMatchesResponse) {
        match (&message.kind, &mut self.state) {
            (Some(Kind::Snapshot(snapshot)), state) => *state = Some(snapshot.clone()),
            (Some(Kind::Events(batch)), Some(state)) => {
                (batch.events.iter()).for_each(|event| apply_event(state, event));
            }
            (Some(Kind::Gone(_)), state) => {
                *state = None;
                self.watched.cursor.clear();
            }
            _ => {}
        }
        if !message.cursor.is_empty() {
            self.watched.cursor.clone_from(&message.cursor);
        }
    }
}

async fn open(
    arcade: &Arcade,
    watched: &WatchedMatch,
) -> Result<(Streaming<WatchMatchesResponse>, usize), Status> {
    let open = |channel| async move {
        let request = WatchMatchesRequest {
            matches: vec![watched.clone()],
        };
        ArcadeServiceClient::new(channel)
            .watch_matches(request)
            .await
    };
    let stream = arcade.client.call(&arcade.replicas, open).await?;
    Ok((stream, arcade.replicas.pick().0))
}
