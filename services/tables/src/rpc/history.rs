//! Looking up finished hands.

use croupier_api::tables::v1::HandSummary;
use croupier_game::PlayerId;
use croupier_holdem::table::HandRecord;
use croupier_table_host::wire as common;
use tonic::Status;

use crate::service::Tables;
use crate::wire::{self, hand_not_found};

pub(super) type Archived = croupier_table_host::Archived<HandRecord>;

impl Tables {
    /// A page of the player's hands, and the token for the next.
    pub(super) async fn hands(
        &self,
        player: PlayerId,
        size: i32,
        token: &str,
    ) -> Result<(Vec<Archived>, String), Status> {
        self.archive()?.page(player, size, token).await
    }

    /// The same, as that player saw them.
    pub(super) async fn hand_summaries(
        &self,
        player: PlayerId,
        size: i32,
        token: &str,
    ) -> Result<(Vec<HandSummary>, String), Status> {
        let (hands, next) = self.hands(player, size, token).await?;
        let summaries = hands.iter().map(|hand| wire::hand_summary(hand, player));
        Ok((summaries.collect(), next))
    }

    /// A hand that `viewer` may look up. `table_id` may be empty.
    pub(super) async fn hand(
        &self,
        viewer: PlayerId,
        hand_id: &str,
        table_id: &str,
    ) -> Result<Archived, Status> {
        let id = wire::hand_id(hand_id)?;
        let mut found = None;
        // The outbox first: a hand leaves it only once the archive has it.
        if !table_id.is_empty()
            && let table_id = common::table_id(table_id)?
            && let Ok(room) = self.host.rooms.read(&table_id).await
        {
            let record = room
                .game
                .table
                .books()
                .records()
                .iter()
                .find(|hand| hand.id() == id);
            found = record.cloned().map(|record| Archived {
                table_id: table_id.to_string(),
                record,
            });
        }
        if found.is_none() {
            found = self.archive()?.get(id).await?;
        }
        let may_see =
            |hand: &Archived| !hand.record.invite_only || hand.record.position_of(viewer).is_some();
        found.filter(may_see).ok_or_else(hand_not_found)
    }
}
