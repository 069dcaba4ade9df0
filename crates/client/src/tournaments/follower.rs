//! Keeps a stream open on whichever table a tournament has seated the player at.
//!
//! A table tells of a move at once, but that news is lost if the table closes or fails first. The
//! tournament's stream misses nothing, but it runs behind. So the table is believed, and when the
//! two disagree for a while, `GetTournament` settles it.

use std::future::pending;
use std::time::Duration;

use croupier_api::tables::v1::watch_tables_response::Kind;
use croupier_api::tables::v1::{
    LeaveReason, Seat, SeatLeft, Table, WatchTablesRequest, WatchTablesResponse, WatchedTable,
    event,
};
use croupier_api::tournaments::v1::{
    Entry, EntryState, GetTournamentRequest, TournamentView, WatchTournamentResponse,
};
use tokio::time::sleep;
use tokio_util::task::AbortOnDropHandle;
use tonic::Status;

use super::{TournamentWatcher, Tournaments};
use crate::{Client, Watcher};

/// How long the tournament's stream is given to catch up with a table.
const LAG: Duration = Duration::from_secs(3);
/// How soon a seat that is missing is first looked for. Each further wait is twice as long, up to
/// [`LAG`].
const FIRST_SEARCH: Duration = Duration::from_millis(250);

/// What a [`Follower`] has heard.
#[derive(Clone, Debug)]
pub enum Update {
    /// A message of the tournament's stream. [`Follower::view`] has taken it in.
    Tournament(Box<WatchTournamentResponse>),
    /// The player's table is now the one with this id. Its snapshot follows.
    Seated(String),
    /// A message of that table's stream. [`Follower::table`] has taken it in.
    Table(Box<WatchTablesResponse>),
    /// The player has no table any more. Their result comes in the view's `my_entry`.
    Unseated,
}

/// Follows a tournament, and the player through its tables.
pub struct Follower {
    client: Client,
    tournament: TournamentWatcher,
    stay: Option<Stay>,
    /// The `reentry` of the last entry that has had a table.
    last_entry: Option<i32>,
    /// Where the player goes before anything more is read: to a table, or to none.
    next_stop: Option<Option<String>>,
    /// Asks the tournament for the player's table, after a wait.
    inquiry: Option<AbortOnDropHandle<Result<Option<String>, Status>>>,
    search_delay: Duration,
}

/// The stream of one table.
struct Stay {
    table_id: String,
    watcher: Watcher,
    /// Whether the table has sent its snapshot, or said that it is gone.
    has_answered: bool,
}

impl Tournaments {
    /// Follows a tournament as [`Self::watch`] does, and each table where it seats the player, who
    /// may register before this call or after it.
    pub fn follow(&self, tournament_id: &str, invite_code: &str) -> Follower {
        Follower {
            client: self.client(),
            tournament: self.watch(tournament_id, invite_code),
            stay: None,
            last_entry: None,
            next_stop: None,
            inquiry: None,
            search_delay: FIRST_SEARCH,
        }
    }
}

fn playing(view: &TournamentView) -> Option<&Entry> {
    (view.my_entry.as_ref()).filter(|entry| entry.state() == EntryState::Playing)
}

async fn if_any<T>(work: Option<impl Future<Output = T>>) -> T {
    match work {
        Some(work) => work.await,
        None => pending().await,
    }
}

impl Follower {
    /// The whole tournament. Before the first update, it has no parts.
    pub fn view(&self) -> &TournamentView {
        self.tournament.view()
    }

    /// The player's table, from its snapshot on. It is absent while a lost table is being rebuilt.
    pub fn table(&self) -> Option<&Table> {
        let stay = self.stay.as_ref()?;
        stay.watcher.table(&stay.table_id)
    }

    /// The player's seat at [`Self::table`].
    pub fn seat(&self) -> Option<&Seat> {
        let own_id = &self.client.player().player_id;
        (self.table()?.seats.iter()).find(|seat| seat.player_id == *own_id)
    }

    /// The next update. Dropping the future loses none.
    pub async fn next(&mut self) -> Result<Update, Status> {
        loop {
            if let Some(update) = self.next_stop.take().and_then(|stop| self.go(stop)) {
                return Ok(update);
            }
            self.inquire_if_in_doubt();
            let at_table = self.stay.as_mut().map(|stay| stay.watcher.next());
            tokio::select! {
                biased;
                message = if_any(at_table) => {
                    let message = message?;
                    self.hear_table(&message);
                    return Ok(Update::Table(message.into()));
                }
                message = self.tournament.next() => {
                    let message = message?;
                    self.hear_tournament();
                    return Ok(Update::Tournament(message.into()));
                }
                answer = if_any(self.inquiry.as_mut()) => {
                    self.inquiry = None;
                    let answer = answer.map_err(|cause| Status::cancelled(cause.to_string()));
                    self.next_stop = Some(answer??);
                }
            }
        }
    }

    fn hear_tournament(&mut self) {
        let first_seat = playing(self.view()).filter(|it| self.last_entry != Some(it.reentry));
        if let Some((number, table_id)) = first_seat.map(|it| (it.reentry, it.table_id.clone())) {
            (self.last_entry, self.next_stop) = (Some(number), Some(Some(table_id)));
        }
    }

    fn hear_table(&mut self, message: &WatchTablesResponse) {
        if let Some(stay) = &mut self.stay {
            stay.has_answered |= matches!(message.kind, Some(Kind::Snapshot(_) | Kind::Gone(_)));
        }
        if self.seat().is_some() {
            self.search_delay = FIRST_SEARCH;
        } else if let Some(left) = departure(message, &self.client.player().player_id) {
            self.next_stop = match left.reason() {
                _ if !left.next_table_id.is_empty() => Some(Some(left.next_table_id.clone())),
                LeaveReason::KnockedOut | LeaveReason::TournamentEnded => Some(None),
                _ => None,
            };
        }
    }

    /// Gives an update unless the player is there already.
    fn go(&mut self, stop: Option<String>) -> Option<Update> {
        self.inquiry = None;
        let Some(table_id) = stop else {
            return self.stay.take().map(|_| Update::Unseated);
        };
        let here = self.stay.as_ref().filter(|stay| stay.table_id == table_id);
        let is_new = here.is_none();
        // A stream says no more of a table that is gone, even once that has been rebuilt.
        if here.is_none_or(|stay| stay.has_answered && self.table().is_none()) {
            let watched = WatchedTable {
                table_id: table_id.clone(),
                invite_code: self.names().invite_code,
                ..WatchedTable::default()
            };
            let watcher = self.client.watch(WatchTablesRequest {
                tables: vec![watched],
                ..WatchTablesRequest::default()
            });
            self.stay = Some(Stay {
                table_id: table_id.clone(),
                watcher,
                has_answered: false,
            });
        }
        is_new.then_some(Update::Seated(table_id))
    }

    fn names(&self) -> GetTournamentRequest {
        let named = self.view().tournament.as_ref();
        GetTournamentRequest {
            tournament_id: named.map(|it| it.tournament_id.clone()).unwrap_or_default(),
            invite_code: named.map(|it| it.invite_code.clone()).unwrap_or_default(),
        }
    }

    fn inquire_if_in_doubt(&mut self) {
        let stay = self.stay.as_ref();
        let lacks_seat = stay.is_some_and(|stay| stay.has_answered) && self.seat().is_none();
        let agree = playing(self.view()).map(|it| &it.table_id) == stay.map(|it| &it.table_id);
        if agree && !lacks_seat {
            self.inquiry = None;
        } else if self.inquiry.is_none() {
            let delay = if lacks_seat { self.search_delay } else { LAG };
            self.search_delay = (self.search_delay * 2).min(LAG);
            let inquiry = find_table(self.client.tournaments(), self.names(), delay);
            self.inquiry = Some(AbortOnDropHandle::new(tokio::spawn(inquiry)));
        }
    }
}

/// The last time in `message` that the player left their seat.
fn departure<'a>(message: &'a WatchTablesResponse, player_id: &str) -> Option<&'a SeatLeft> {
    let Some(Kind::Events(batch)) = &message.kind else {
        return None;
    };
    batch.events.iter().rev().find_map(|it| match &it.kind {
        Some(event::Kind::SeatLeft(left)) if left.player_id == player_id => Some(left),
        _ => None,
    })
}

async fn find_table(
    tournaments: Tournaments,
    request: GetTournamentRequest,
    delay: Duration,
) -> Result<Option<String>, Status> {
    sleep(delay).await;
    let view = tournaments.get_tournament(request).await?.view;
    Ok(playing(&view.unwrap_or_default()).map(|entry| entry.table_id.clone()))
}
