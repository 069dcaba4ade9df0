//! One stream that carries tables, the lobby, notices and heartbeats.

use croupier_api::Encoded;
use croupier_api::tables::v1::WatchTablesRequest;
use croupier_game::PlayerId;
use croupier_hosting::stream::Part;
use futures::stream::{Stream, StreamExt};
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;
use tonic::Status;

use crate::service::Tables;

/// The output of a task that ends with the stream. Work that takes shared locks must run like
/// this, since a stream is not polled while its reader stalls.
fn task<F: Future + Send + 'static>(work: impl FnOnce(mpsc::Sender<Encoded>) -> F) -> Part {
    let (sender, receiver) = mpsc::channel(1);
    let work = work(sender.clone());
    tokio::spawn(async move {
        tokio::select! {
            _ = work => {}
            () = sender.closed() => {}
        }
    });
    ReceiverStream::new(receiver).boxed()
}

impl Tables {
    pub(super) async fn watch(
        &self,
        player: PlayerId,
        request: WatchTablesRequest,
    ) -> Result<impl Stream<Item = Result<Encoded, Status>> + use<>, Status> {
        let notices = (request.notices).then(|| task(|out| self.clone().send_notices(player, out)));
        let tournaments = (request.tournament_notices)
            .then(|| task(|out| self.clone().send_tournament_notices(player, out)));
        let parts = notices.into_iter().chain(tournaments).collect();
        self.host.watch(player, request, parts).await
    }
}
