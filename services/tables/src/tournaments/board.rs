//! The standings, worked out once for all who look.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use croupier_api::tournaments::v1 as pb;
use croupier_game::{Chips, PlayerId};
use croupier_server::paging;
use croupier_tournament::{Entry, EntryId, EntryState};
use tokio::time::Instant;
use tonic::Status;

use super::bots::Cast;
use super::live::Live;
use super::{Head, tables};

const LEADERS: usize = 10;
/// Up to this many entries, a call gets standings that are up to date.
const SMALL_FIELD: u32 = 200;

/// A deleted account has no name.
const DELETED_NAME: &str = "Deleted player";

/// A tournament at one moment, with its entries in order.
pub(super) struct Board {
    pub head: Head,
    pub progress: pb::Progress,
    pub prizes: pb::Prizes,
    standings: Vec<Entry>,
    /// For each person's entry: their name, and whether their payment is closed.
    people: HashMap<EntryId, (String, bool)>,
    latest: HashMap<PlayerId, Entry>,
    cast: Arc<Cast>,
    made_at: Instant,
}

impl Board {
    fn new(live: &Live) -> Self {
        let (mut people, mut latest) = (HashMap::new(), HashMap::new());
        for (entry, payment) in live.payments.entered() {
            people.insert(entry, (payment.name.clone(), payment.is_closed));
            latest.extend(
                live.director
                    .entry_of(payment.player)
                    .map(|it| (it.player, *it)),
            );
        }
        let mut board = Self {
            head: live.head.clone(),
            progress: live.head.progress(),
            prizes: live.head.prizes(),
            standings: live.director.standings(),
            people,
            latest,
            cast: Arc::clone(&live.cast),
            made_at: Instant::now(),
        };
        let leaders = board.standings.iter().take(LEADERS);
        board.progress.leaders = leaders.map(|entry| board.describe(entry)).collect();
        board
    }

    /// How long to wait before making the next, so that it takes the same small share of the time in
    /// any field.
    pub fn rest(&self) -> Duration {
        let entries = self.head.status.entries;
        let steady = Duration::from_millis(entries.clamp(SMALL_FIELD, 1_000).into());
        steady.max(Duration::from_micros(20) * entries)
    }

    pub fn entry_of(&self, player: PlayerId) -> Option<pb::Entry> {
        self.latest.get(&player).map(|entry| self.describe(entry))
    }

    /// A page of the standings, and the token for the next.
    pub fn page(&self, size: i32, token: &str) -> Result<(Vec<pb::Entry>, String), Status> {
        let scope = format!("standings {}", self.head.id);
        let size = paging::size(size, 50, 1_000)?;
        let start: usize = paging::position(&scope, token)?.unwrap_or_default();
        let mut entries: Vec<_> = self.standings.iter().skip(start).take(size + 1).collect();
        let next = paging::finish(&scope, &mut entries, size, |_| start + size);
        Ok((
            entries.into_iter().map(|it| self.describe(it)).collect(),
            next,
        ))
    }

    fn describe(&self, entry: &Entry) -> pb::Entry {
        let person = self.people.get(&entry.id);
        self.describe_as(entry, person.map(|(name, is_closed)| (name, *is_closed)))
    }

    fn describe_as(&self, entry: &Entry, person: Option<(&String, bool)>) -> pb::Entry {
        let mut described = pb::Entry {
            player_id: entry.player.to_string(),
            name: match person {
                Some((name, _)) if name.is_empty() => DELETED_NAME.to_owned(),
                Some((name, _)) => name.clone(),
                None => self.cast.name_of(entry.player),
            },
            bot: entry.player.is_bot(),
            number: entry.id.0.cast_signed() + 1,
            reentry: entry.reentry.cast_signed(),
            settled: person.is_some_and(|it| it.1),
            ..Default::default()
        };
        let state = match entry.state {
            EntryState::Registered => pb::EntryState::Registered,
            EntryState::Refunded => pb::EntryState::Refunded,
            EntryState::KnockedOut { .. } | EntryState::Out { .. } => pb::EntryState::Out,
            EntryState::Seated { seat, stack } => {
                (described.rank, described.stack) = (self.rank(stack), stack.0);
                described.table_id = tables::table_name(&self.head.id, seat.table);
                described.seat = seat.number.0.into();
                pb::EntryState::Playing
            }
            EntryState::Finished { place, prize } => {
                (described.place, described.prize) = (place.cast_signed(), prize.0);
                pb::EntryState::Finished
            }
        };
        described.set_state(state);
        described
    }

    fn rank(&self, own: Chips) -> i32 {
        let has_more =
            |it: &Entry| matches!(it.state, EntryState::Seated { stack, .. } if stack > own);
        self.standings.partition_point(has_more) as i32 + 1
    }
}

impl Live {
    /// The standings as they are now.
    pub fn exact_board(&mut self) -> Arc<Board> {
        let version = self.head.status.version;
        let held = self
            .board
            .take()
            .filter(|it| it.head.status.version == version);
        let board = held.unwrap_or_else(|| Arc::new(Board::new(self)));
        Arc::clone(self.board.insert(board))
    }

    /// The same, except that those of a large field in play may be a moment old.
    pub fn recent_board(&mut self) -> Arc<Board> {
        let head = &self.head;
        let will_do = |board: &&Arc<Board>| {
            head.status.entries > SMALL_FIELD
                && !head.is_over()
                && board.head.stage() == head.stage()
                && board.made_at.elapsed() < board.rest()
        };
        let held = self.board.as_ref().filter(will_do).cloned();
        held.unwrap_or_else(|| self.exact_board())
    }

    pub fn entry_of(&mut self, player: PlayerId) -> Option<pb::Entry> {
        let entry = *self.director.entry_of(player)?;
        let board = self.recent_board();
        let payment = self.payments.of_entry(entry.id);
        Some(board.describe_as(&entry, payment.map(|it| (&it.name, it.is_closed))))
    }

    /// All that `viewer` is shown.
    pub fn view(&mut self, viewer: Option<PlayerId>) -> pb::TournamentView {
        pb::TournamentView {
            tournament: Some(self.head.describe(true)),
            progress: Some(pb::Progress {
                leaders: self.recent_board().progress.leaders.clone(),
                ..self.head.progress()
            }),
            prizes: Some(self.head.prizes()),
            my_entry: viewer.and_then(|viewer| self.entry_of(viewer)),
        }
    }
}
