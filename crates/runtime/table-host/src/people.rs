//! What the accounts service knows of those who sit, speak and listen.
//!
//! A line of chat is stored with a note of who had blocked its speaker, so delivering it live takes
//! no call. A stream that replays it also asks whom its viewer has blocked since.

use std::sync::Arc;
use std::time::Duration;

use croupier_api::Encoded;
use croupier_api::accounts::v1::moderation_service_client::ModerationServiceClient;
use croupier_api::accounts::v1::{GetListenerRequest, GetSpeakerRequest, GetSpeakerResponse};
use croupier_api::tables::v1::{Event, event};
use croupier_game::{PlayerId, Timestamp};
use croupier_server::{InternalChannel, Reason, clock, error};
use croupier_table::{Appearance, Line, Utterance};
use futures::{Stream, StreamExt, stream};
use prost::Message;
use tokio::time::timeout;
use tonic::{Code, Status};

use crate::wire::EncodedEvents;

/// How long a join or a stream waits for what it can do without.
const PATIENCE: Duration = Duration::from_secs(1);
const CLOCK_SKEW: Duration = Duration::from_secs(2);

/// Asks the accounts service about players. Clones share it.
#[derive(Clone)]
pub struct People(Arc<ModerationServiceClient<InternalChannel>>);

/// Fields that ride along in a stored `Events`, and that no client is sent.
#[derive(Message)]
struct Note {
    #[prost(string, tag = "1000")]
    speaker: String,
    #[prost(sfixed64, repeated, tag = "1001")]
    blockers: Vec<i64>,
}

/// A `WatchTablesResponse`, less everything but that.
#[derive(Message)]
struct Noted {
    #[prost(message, optional, tag = "5")]
    note: Option<Note>,
}

/// A stream's message of events, with each event left encoded.
#[derive(Message)]
struct EventsMessage {
    #[prost(string, tag = "1")]
    table_id: String,
    #[prost(string, tag = "2")]
    cursor: String,
    #[prost(message, optional, tag = "3")]
    server_time: Option<prost_types::Timestamp>,
    #[prost(message, optional, tag = "5")]
    batch: Option<EncodedEvents>,
    #[prost(int64, tag = "15")]
    sequence: i64,
}

/// What to store after an encoded line of chat.
pub(crate) fn note(speaker: PlayerId, hidden_from: &[PlayerId]) -> Vec<u8> {
    let note = Note {
        speaker: speaker.to_string(),
        blockers: hidden_from.iter().map(|blocker| blocker.to_i64()).collect(),
    };
    note.encode_to_vec()
}

/// A stream's message without its note, for a viewer who has blocked nobody.
pub(crate) fn without_note(message: Encoded) -> Result<Encoded, Status> {
    match Noted::decode(&message.0[..]) {
        Ok(Noted { note: Some(note) }) if !note.speaker.is_empty() => {
            let message = EventsMessage::decode(message.0).map_err(error::internal)?;
            Ok(Encoded::new(&message))
        }
        _ => Ok(message),
    }
}

fn is_speech(event: &[u8]) -> bool {
    let kind = Event::decode(event).ok().and_then(|event| event.kind);
    matches!(
        kind,
        Some(event::Kind::ChatMessage(_) | event::Kind::EmoteSent(_))
    )
}

fn appearance(speaker: &GetSpeakerResponse) -> Appearance {
    Appearance {
        name: speaker.name.clone(),
        profile: speaker
            .profile
            .as_ref()
            .map(Message::encode_to_vec)
            .unwrap_or_default(),
    }
}

impl People {
    pub(crate) fn new(accounts: InternalChannel) -> Self {
        Self(ModerationServiceClient::new(accounts).into())
    }

    fn client(&self) -> ModerationServiceClient<InternalChannel> {
        (*self.0).clone()
    }

    async fn speaker(
        &self,
        player_id: String,
        chatting: bool,
    ) -> Result<GetSpeakerResponse, Status> {
        let request = GetSpeakerRequest {
            player_id,
            chatting,
        };
        Ok(self.client().get_speaker(request).await?.into_inner())
    }

    /// A player's name and profile now, or else the name that they were known by.
    pub async fn appearance(&self, player: PlayerId, known_as: &str) -> Appearance {
        match timeout(PATIENCE, self.speaker(player.to_string(), false)).await {
            Ok(Ok(speaker)) => appearance(&speaker),
            _ => Appearance {
                name: known_as.to_owned(),
                profile: Vec::new(),
            },
        }
    }

    /// A line of chat, or an emote, if `player` may say it.
    pub async fn line(&self, player: PlayerId, said: Utterance) -> Result<Line, Status> {
        match self.speaker(player.to_string(), true).await {
            Ok(speaker) => Ok(Line {
                said,
                speaker: appearance(&speaker),
                hidden_from: speaker
                    .blocker_ids
                    .iter()
                    .filter_map(|id| id.parse().ok())
                    .collect(),
            }),
            Err(refusal) if refusal.code() == Code::PermissionDenied => Err(refusal),
            Err(_) => Err(error::status(
                Reason::ChatUnavailable,
                "chat is not available just now; try again",
            )),
        }
    }

    /// Takes the notes out of a stream, and the chat of those whom its viewer has blocked.
    pub(crate) fn screen<S>(
        &self,
        viewer: PlayerId,
        opened_at: Timestamp,
        messages: S,
    ) -> impl Stream<Item = S::Item> + use<S>
    where
        S: Stream<Item = Result<Encoded, Status>>,
    {
        let listener = Listener {
            people: self.clone(),
            viewer,
            opened_at,
            blocked: None,
        };
        stream::unfold(
            (listener, Box::pin(messages)),
            |(mut listener, mut messages)| async {
                let mut message = messages.next().await?;
                if let Ok(Encoded(bytes)) = &message
                    && let Ok(Noted { note: Some(note) }) = Noted::decode(&bytes[..])
                    && !note.speaker.is_empty()
                {
                    message = Box::pin(listener.screen(note, bytes.clone())).await;
                }
                Some((message, (listener, messages)))
            },
        )
    }
}

struct Listener {
    people: People,
    viewer: PlayerId,
    opened_at: Timestamp,
    /// Whom the viewer had blocked when the stream first replayed a line.
    blocked: Option<Vec<String>>,
}

impl Listener {
    async fn screen(&mut self, note: Note, bytes: bytes::Bytes) -> Result<Encoded, Status> {
        let mut message = EventsMessage::decode(bytes).map_err(error::internal)?;
        let is_replayed = clock::from_proto(message.server_time.unwrap_or_default())
            < self.opened_at + CLOCK_SKEW;
        let is_hidden = note.blockers.contains(&self.viewer.to_i64())
            || (is_replayed && self.blocked().await.contains(&note.speaker));
        if let Some(batch) = message.batch.as_mut().filter(|_| is_hidden) {
            batch.events.retain(|event| !is_speech(event));
        }
        Ok(Encoded::new(&message))
    }

    /// Play goes on while the accounts service is down, so the notes must then be enough.
    async fn blocked(&mut self) -> &[String] {
        if self.blocked.is_none() {
            let request = GetListenerRequest {
                player_id: self.viewer.to_string(),
            };
            let answer = timeout(PATIENCE, self.people.client().get_listener(request)).await;
            let answer = answer.ok().and_then(Result::ok);
            self.blocked = Some(
                answer
                    .map(|answer| answer.into_inner().blocked_ids)
                    .unwrap_or_default(),
            );
        }
        self.blocked.as_deref().unwrap_or_default()
    }
}
