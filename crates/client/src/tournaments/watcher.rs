//! A stream of one tournament that outlives its connections.

use croupier_api::tournaments::v1::tournament_service_client::TournamentServiceClient;
use croupier_api::tournaments::v1::{
    TournamentView, WatchTournamentRequest, WatchTournamentResponse,
};
use tonic::{Status, Streaming};

use super::Tournaments;
use crate::Client;
use crate::reconnect::Reconnecting;

/// Follows `WatchTournament` through any number of reconnections, and puts its parts together.
pub struct TournamentWatcher {
    client: Client,
    request: WatchTournamentRequest,
    stream: Reconnecting<WatchTournamentResponse>,
    view: TournamentView,
}

impl Tournaments {
    /// Follows a tournament. With an invite code, `tournament_id` may be empty. The stream opens on
    /// the first [`TournamentWatcher::next`].
    pub fn watch(&self, tournament_id: &str, invite_code: &str) -> TournamentWatcher {
        TournamentWatcher {
            client: self.client(),
            request: WatchTournamentRequest {
                tournament_id: tournament_id.to_owned(),
                invite_code: invite_code.to_owned(),
            },
            stream: Reconnecting::new(self.0.options.patience),
            view: TournamentView::default(),
        }
    }
}

impl TournamentWatcher {
    /// The whole tournament as of the last message given. Before the first, it has no parts.
    pub fn view(&self) -> &TournamentView {
        &self.view
    }

    /// The next message as it came, which may be a heartbeat. Dropping the future loses none.
    pub async fn next(&mut self) -> Result<WatchTournamentResponse, Status> {
        let open = || open(self.client.clone(), self.request.clone());
        let message = self.stream.next(&self.client.0.tables, open).await?;
        if let Some(parts) = message.view.clone() {
            merge(&mut self.view, parts);
        }
        Ok(message)
    }
}

fn merge(view: &mut TournamentView, parts: TournamentView) {
    // Only a stream's first message has this part, and that message has all that there is.
    if parts.tournament.is_some() {
        *view = parts;
    } else {
        view.progress = parts.progress.or(view.progress.take());
        view.prizes = parts.prizes.or(view.prizes.take());
        view.my_entry = parts.my_entry.or(view.my_entry.take());
    }
}

async fn open(
    client: Client,
    request: WatchTournamentRequest,
) -> Result<Streaming<WatchTournamentResponse>, Status> {
    let request = &request;
    let call = |channel| async move {
        TournamentServiceClient::new(channel)
            .watch_tournament(request.clone())
            .await
    };
    client.call(&client.0.tables, call).await
}
