//! Brings bans, deletions and renames to the seats.

use croupier_game::PlayerId;
use croupier_hosting::PlayerChange;
use croupier_rooms::{Error, WorkError};
use croupier_table::Command;
use tokio::sync::watch;
use tracing::warn;

use crate::game::Hosted;
use crate::people::People;
use crate::rooms::TableRooms;

/// Cashes out each closed account that `closed` lists, giving up any round that it is in.
pub(crate) async fn follow_evictions<G: Hosted>(
    rooms: TableRooms<G>,
    mut closed: watch::Receiver<Vec<PlayerId>>,
) {
    loop {
        let players = closed.borrow_and_update().clone();
        for player in players {
            if let Err(error) = tell_tables_of(&rooms, player, Command::Evict(player)).await {
                warn!(%player, %error, "cannot cash out a closed account");
            }
        }
        if closed.changed().await.is_err() {
            return;
        }
    }
}

/// Gives each renamed player's seats their new name.
pub(crate) async fn follow_renames<G: Hosted>(rooms: TableRooms<G>, people: People) {
    let (rooms, people) = (&rooms, &people);
    let rename = |change: PlayerChange| async move {
        if change.is_closed {
            return Ok(());
        }
        let appearance = people.appearance(change.player, &change.name).await;
        tell_tables_of(
            rooms,
            change.player,
            Command::Rename(change.player, appearance),
        )
        .await
    };
    rooms.controls().clone().follow_players(rename).await;
}

async fn tell_tables_of<G: Hosted>(
    rooms: &TableRooms<G>,
    player: PlayerId,
    command: Command<G::Rules>,
) -> Result<(), WorkError> {
    let mut outcome = Ok(());
    for id in rooms.of_player(player).await? {
        match rooms.runtime().apply_each(&id, vec![command.clone()]).await {
            Ok(()) | Err(Error::NotFound) => {}
            Err(error) => outcome = Err(error),
        }
    }
    Ok(outcome?)
}
