//! Brings bans, deletions and renames to the seats, and to the waiting lists of the lobby's tables.

use croupier_game::PlayerId;
use croupier_hosting::PlayerChange;
use croupier_hosting::lobby::Lobby;
use croupier_rooms::{Error, WorkError};
use croupier_table::{AtTable, Command};
use tokio::sync::watch;
use tracing::warn;

use crate::directory::{self, TableFilter};
use crate::game::Hosted;
use crate::people::People;
use crate::rooms::TableRooms;

/// Finds the tables that a player is at, and tells them.
pub(crate) struct Moderator<G: Hosted> {
    pub rooms: TableRooms<G>,
    pub lobby: Lobby<TableFilter>,
}

impl<G: Hosted> Moderator<G> {
    /// Cashes out each closed account that `closed` lists, giving up any round that it is in.
    pub async fn follow_evictions(self, mut closed: watch::Receiver<Vec<PlayerId>>) {
        loop {
            let players = closed.borrow_and_update().clone();
            for player in players {
                if let Err(error) = self.tell_tables_of(player, Command::Evict(player)).await {
                    warn!(%player, %error, "cannot cash out a closed account");
                }
            }
            if closed.changed().await.is_err() {
                return;
            }
        }
    }

    /// Gives each renamed player's seats their new name.
    pub async fn follow_renames(self, people: People) {
        let (this, people) = (&self, &people);
        let rename = |change: PlayerChange| async move {
            if change.is_closed {
                return Ok(());
            }
            let appearance = people.appearance(change.player, &change.name).await;
            let command = Command::Rename(change.player, appearance);
            this.tell_tables_of(change.player, command).await
        };
        self.rooms.controls().clone().follow_players(rename).await;
    }

    async fn tell_tables_of(
        &self,
        player: PlayerId,
        command: Command<G::Rules>,
    ) -> Result<(), WorkError> {
        let mut ids = self.rooms.of_player(player).await?;
        let everything = TableFilter::new(Default::default())?;
        // A lobby that cannot be read must not hold up a cash-out.
        let page = self.lobby.page(&everything, usize::MAX - 1, "").await;
        let queues = page.map(|page| directory::ids(page.iter().filter(|table| table.waiting > 0)));
        for id in queues.unwrap_or_default() {
            let room = self.rooms.find(&id).await.unwrap_or_default();
            let waiters = room.as_ref().map(|room| room.game.table().waiting_list());
            if waiters.is_some_and(|all| all.iter().any(|waiter| waiter.player == player)) {
                ids.push(id);
            }
        }
        let (rooms, mut outcome) = (self.rooms.runtime(), Ok(()));
        for id in ids {
            match rooms.apply_each(&id, vec![command.clone()]).await {
                Ok(()) | Err(Error::NotFound) => {}
                Err(error) => outcome = Err(error),
            }
        }
        Ok(outcome?)
    }
}
