//! A stream of one match that outlives its connections.

use croupier_api::arcade::v1::arcade_service_client::ArcadeServiceClient;
use croupier_api::arcade::v1::watch_matches_response::Kind;
use croupier_api::arcade::v1::{Match, WatchMatchesRequest, WatchMatchesResponse, WatchedMatch};
use tonic::{Status, Streaming};

use super::{Arcade, apply_event};
use crate::reconnect::Reconnecting;

/// Follows a match through any number of reconnections, and keeps its state. Dropping it
/// disconnects the player.
pub struct MatchWatcher {
    arcade: Arcade,
    watched: WatchedMatch,
    state: Option<Match>,
    stream: Reconnecting<WatchMatchesResponse>,
}

impl Arcade {
    /// Follows a match, from a snapshot. With an invite code, `match_id` may be empty. The stream
    /// opens on the first [`MatchWatcher::next`].
    pub fn watch(&self, match_id: &str, invite_code: &str) -> MatchWatcher {
        MatchWatcher {
            arcade: self.clone(),
            watched: WatchedMatch {
                match_id: match_id.to_owned(),
                cursor: String::new(),
                invite_code: invite_code.to_owned(),
            },
            state: None,
            stream: Reconnecting::new(self.client.0.options.patience),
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
        let open = || open(self.arcade.clone(), self.watched.clone());
        let message = self.stream.next(&self.arcade.replicas, open).await?;
        self.take_in(&message);
        Ok(message)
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
            self.watched.match_id.clone_from(&message.match_id);
            self.watched.cursor.clone_from(&message.cursor);
        }
    }
}

async fn open(
    arcade: Arcade,
    watched: WatchedMatch,
) -> Result<Streaming<WatchMatchesResponse>, Status> {
    let request = &WatchMatchesRequest {
        matches: vec![watched],
    };
    let call = |channel| async move {
        ArcadeServiceClient::new(channel)
            .watch_matches(request.clone())
            .await
    };
    arcade.client.call(&arcade.replicas, call).await
}
