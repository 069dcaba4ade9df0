//! A stream of one match that outlives its connections.

use croupier_api::arcade::v1::arcade_service_client::ArcadeServiceClient;
use croupier_api::arcade::v1::watch_matches_response::Kind;
use croupier_api::arcade::v1::{
    Event, Match, WatchMatchesRequest, WatchMatchesResponse, WatchedMatch,
};
use tonic::{Response, Status, Streaming};

use super::{Arcade, apply_event};
use crate::Authorized;
use crate::feed::{Change, Feed, StreamMessage};

/// Follows a match through any number of reconnections, and keeps its state. Dropping it
/// disconnects the player.
pub struct MatchWatcher(Feed<WatchMatchesResponse>);

impl Arcade {
    /// Follows a match, from a snapshot. With an invite code, `match_id` may be empty. The stream
    /// opens on the first [`MatchWatcher::next`].
    pub fn watch(&self, match_id: &str, invite_code: &str) -> MatchWatcher {
        let matches = vec![WatchedMatch {
            match_id: match_id.to_owned(),
            cursor: String::new(),
            invite_code: invite_code.to_owned(),
        }];
        let request = WatchMatchesRequest { matches };
        MatchWatcher(Feed::new(&self.client, &self.replicas, request))
    }
}

impl MatchWatcher {
    /// The match as of the last message given, between its snapshot and its deletion.
    pub fn state(&self) -> Option<&Match> {
        self.0.states().values().next()
    }

    /// The next message. Dropping the future loses none.
    pub async fn next(&mut self) -> Result<WatchMatchesResponse, Status> {
        let message = self.0.next().await?;
        // A match that was named by its code alone is resumed by the id that it turned out to have.
        for watched in &mut self.0.request_mut().matches {
            if !message.cursor.is_empty() {
                watched.match_id.clone_from(&message.match_id);
                watched.cursor.clone_from(&message.cursor);
            }
        }
        Ok(message)
    }
}

impl StreamMessage for WatchMatchesResponse {
    type Request = WatchMatchesRequest;
    type State = Match;
    type Event = Event;

    async fn open(
        channel: Authorized,
        request: Self::Request,
    ) -> Result<Response<Streaming<Self>>, Status> {
        ArcadeServiceClient::new(channel)
            .watch_matches(request)
            .await
    }

    fn cursors(request: &mut Self::Request) -> impl Iterator<Item = (&str, &mut String)> {
        (request.matches.iter_mut()).map(|each| (&*each.match_id, &mut each.cursor))
    }

    fn read(&self) -> (&str, &str, Change<'_, Self>) {
        let change = match &self.kind {
            Some(Kind::Snapshot(state)) => Change::Snapshot(state),
            Some(Kind::Events(batch)) => Change::Events(&batch.events[..]),
            Some(Kind::Gone(_)) => Change::Gone,
            _ => Change::Nothing,
        };
        (&self.match_id, &self.cursor, change)
    }

    fn apply(state: &mut Match, _viewer_id: &str, event: &Event) {
        apply_event(state, event);
    }
}
