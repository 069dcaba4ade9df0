//! Brings bans, deletions and renames to entries and their seats.

use croupier_holdem::table::Command;
use croupier_hosting::PlayerChange;
use croupier_rooms::{Error, WorkError};
use croupier_tournament::{EntryState, Stage};

use super::{Tournaments, tables};

impl Tournaments {
    pub(super) async fn follow_players(self) {
        let controls = self.host.rooms.controls().clone();
        controls.follow_players(|it| self.update_player(it)).await;
    }

    /// A closed account is refunded before the start. After it, its chips are blinded away.
    async fn update_player(&self, change: PlayerChange) -> Result<(), WorkError> {
        let (player, is_closed) = (change.player, change.is_closed);
        for id in self.storage.open_for(player).await? {
            let appearance = self.host.people.appearance(player, &change.name).await;
            let (name, profile) = (appearance.name.clone(), appearance.profile.clone());
            let updated = self.step(&id, move |step| {
                // Entries that they have lost are in the standings too.
                let own = step.live.payments.entered().map(|(_, payment)| payment);
                let own: Vec<_> = own
                    .filter(|it| it.player == player)
                    .map(|it| it.id)
                    .collect();
                for payment in own {
                    step.edit_payment(payment, |it| it.name.clone_from(&name));
                }
                let payment = step.live.payment_of(player).filter(|it| !it.is_closed)?.id;
                step.edit_payment(payment, |it| it.profile = profile);
                if is_closed && step.live.head.stage() == Stage::Registering {
                    let _unless_withdrawn = step.withdraw(player, None);
                }
                match step.live.director.entry_of(player)?.state {
                    EntryState::Seated { seat, .. } => Some(seat.table),
                    _ => None,
                }
            });
            if let Some(table) = updated.await? {
                let mut commands = vec![Command::Rename(player, appearance)];
                commands.extend(is_closed.then_some(Command::Evict(player)));
                let room = tables::table_name(&id, table).parse()?;
                match self.host.rooms.runtime().apply_each(&room, commands).await {
                    Ok(()) | Err(Error::NotFound) => {}
                    Err(error) => return Err(error.into()),
                }
            }
        }
        Ok(self.storage.rename(player, &change.name).await?)
    }
}
