//! The event feed, as an outbox.
//!
//! A transaction writes its events as one row, while it holds the locks of their players. So each
//! player's rows are numbered in order, though rows commit out of order, and a number will not do
//! as a cursor. Rows that have committed are therefore given a [place](places), and read by that.

pub mod places;
mod reader;

use croupier_api::events::v1::{Event, EventKind, WatchEventsResponse, event::Detail};
use croupier_game::PlayerId;
use croupier_server::sql::Transaction;
use croupier_server::{clock, random};
use prost::Message;

pub use reader::{Reader, Start};

use crate::Settings;

/// Writes events, if the operator has turned the feed on.
#[derive(Clone, Copy)]
pub struct Outbox {
    pub is_on: bool,
}

impl Outbox {
    pub fn of(settings: &Settings) -> Self {
        Self {
            is_on: settings.event_retention.is_some(),
        }
    }

    /// Adds events to `tx`, which has locked their players.
    pub async fn record(self, tx: &mut Transaction, mut events: Vec<Event>) -> sqlx::Result<()> {
        if !self.is_on || events.is_empty() {
            return Ok(());
        }
        let (now, prefix) = (clock::now(), random::id());
        for (index, event) in events.iter_mut().enumerate() {
            event.event_id = format!("{prefix}-{index}");
            event.create_time = Some(clock::to_proto(now));
        }
        let body = WatchEventsResponse {
            events,
            ..Default::default()
        };
        sqlx::query("INSERT INTO events (created_at, body) VALUES ($1, $2)")
            .bind(clock::to_sql(now))
            .bind(body.encode_to_vec())
            .execute(&mut **tx)
            .await?;
        Ok(())
    }

    /// Adds an event that has no detail.
    pub async fn tell(
        self,
        tx: &mut Transaction,
        kind: EventKind,
        player: PlayerId,
    ) -> sqlx::Result<()> {
        let event = Event {
            kind: kind.into(),
            player_id: player.to_string(),
            ..Event::default()
        };
        self.record(tx, vec![event]).await
    }
}

/// The event that has this detail.
pub fn event(player: Option<PlayerId>, detail: Detail) -> Event {
    let kind = match detail {
        Detail::RoundSettled(_) => EventKind::RoundSettled,
        Detail::ChipsGranted(_) => EventKind::ChipsGranted,
        Detail::FriendRequested(_) => EventKind::FriendRequested,
        Detail::InvitationSent(_) => EventKind::InvitationSent,
        Detail::ReportFiled(_) => EventKind::ReportFiled,
        Detail::TurnWaiting(_) => EventKind::TurnWaiting,
    };
    Event {
        kind: kind.into(),
        player_id: player.map(|id| id.to_string()).unwrap_or_default(),
        detail: Some(detail),
        ..Event::default()
    }
}
