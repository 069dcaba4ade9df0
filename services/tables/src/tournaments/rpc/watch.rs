//! A tournament's stream. Each replica follows a tournament once, however many watch it there.

use std::sync::Arc;
use std::time::Duration;

use croupier_api::Encoded;
use croupier_api::tournaments::v1::{self as pb, TournamentView, WatchTournamentResponse};
use croupier_game::PlayerId;
use croupier_rooms::RoomId;
use croupier_rooms::store::Topic;
use futures::FutureExt;
use futures::stream::{self, Stream, StreamExt};
use tokio::sync::watch;
use tokio::time::{Instant, sleep, timeout, timeout_at};
use tonic::Status;

use crate::tournaments::Tournaments;
use crate::tournaments::board::Board;
use crate::tournaments::live::Live;
use crate::tournaments::runner::Handle;

const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(14);
/// How often a tournament is read with no word of a change, in case that was lost.
const POLL_INTERVAL: Duration = Duration::from_secs(5);
const RETRY_DELAY: Duration = Duration::from_secs(1);

/// One viewer, and what they have been sent.
struct Viewer {
    player: PlayerId,
    boards: watch::Receiver<Arc<Board>>,
    version: u64,
    sent: TournamentView,
}

/// Gives `latest` if it is not what was last `sent`, which it then becomes.
fn if_changed<T: Clone + PartialEq>(sent: &mut Option<T>, latest: Option<&T>) -> Option<T> {
    let changed = latest.filter(|latest| sent.as_ref() != Some(latest))?;
    Some(sent.insert(changed.clone()).clone())
}

impl Viewer {
    /// The parts that have changed, or nothing when it is time for a heartbeat.
    async fn next(&mut self) -> Option<TournamentView> {
        let heartbeat = Instant::now() + HEARTBEAT_INTERVAL;
        loop {
            let board = Arc::clone(&self.boards.borrow_and_update());
            if board.head.status.version > self.version {
                self.version = board.head.status.version;
                let view = TournamentView {
                    tournament: None,
                    progress: if_changed(&mut self.sent.progress, Some(&board.progress)),
                    prizes: if_changed(&mut self.sent.prizes, Some(&board.prizes)),
                    my_entry: if_changed(
                        &mut self.sent.my_entry,
                        board.entry_of(self.player).as_ref(),
                    ),
                };
                if view != TournamentView::default() {
                    return Some(view);
                }
            }
            // The sender outlasts its receivers.
            timeout_at(heartbeat, self.boards.changed())
                .await
                .ok()?
                .ok()?;
        }
    }
}

impl Tournaments {
    /// The messages of `WatchTournament`.
    pub async fn watch(
        &self,
        player: PlayerId,
        request: &pb::WatchTournamentRequest,
    ) -> Result<impl Stream<Item = Result<Encoded, Status>> + use<>, Status> {
        let named = (&*request.tournament_id, &*request.invite_code);
        let found = self.read_as(player, named, |live| {
            (
                live.view(Some(player)),
                live.recent_board(),
                live.head.status.version,
            )
        });
        let (first, board, version) = found.await?;
        let viewer = Viewer {
            player,
            boards: self.follow(board),
            version,
            sent: TournamentView {
                tournament: None,
                ..first.clone()
            },
        };
        let later = stream::unfold(viewer, async |mut viewer| {
            Some((viewer.next().await, viewer))
        });
        let this = self.clone();
        Ok(stream::iter([Some(first)]).chain(later).map(move |view| {
            let server_time = this.server_time();
            Ok(Encoded::new(&WatchTournamentResponse { view, server_time }))
        }))
    }

    fn follow(&self, board: Arc<Board>) -> watch::Receiver<Arc<Board>> {
        let id = board.head.id.clone();
        let handle = self.handle(&id);
        let mut boards = handle.boards.lock();
        if let Some(sender) = &*boards {
            return sender.subscribe();
        }
        let (sender, receiver) = watch::channel(board);
        *boards = Some(sender.clone());
        tokio::spawn(self.clone().send_boards(id, Arc::clone(&handle), sender));
        receiver
    }

    /// Runs until nobody watches.
    async fn send_boards(self, id: RoomId, handle: Arc<Handle>, sender: watch::Sender<Arc<Board>>) {
        let (store, topic) = (self.host.rooms.runtime().store(), Topic::Room(id.clone()));
        let mut changes = None;
        while (handle.boards.lock().take_if(|it| it.receiver_count() == 0)).is_none() {
            if changes.is_none() {
                changes = store.subscribe(&topic).await.ok();
            }
            while let Some(heard) = changes.as_mut().and_then(|it| it.next().now_or_never()) {
                changes.take_if(|_| heard.is_none());
            }
            let Ok(board) = self.read(&id, Live::exact_board).await else {
                sleep(RETRY_DELAY).await;
                continue;
            };
            let rest = board.rest();
            sender.send_if_modified(|held| {
                !Arc::ptr_eq(&std::mem::replace(held, Arc::clone(&board)), &board)
            });
            sleep(rest).await;
            match &mut changes {
                Some(heard) => {
                    let has_ended = timeout(POLL_INTERVAL, heard.next()).await == Ok(None);
                    changes.take_if(|_| has_ended);
                }
                None => sleep(RETRY_DELAY).await,
            }
        }
    }
}
