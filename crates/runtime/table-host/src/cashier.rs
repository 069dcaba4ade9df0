//! The calls that move chips between a wallet and a table.

use std::sync::Arc;

use bytes::Bytes;
use croupier_game::{Chips, PlayerId};
use croupier_rooms::store::Topic;
use croupier_rooms::{Request as Identity, Room, RoomId, Version};
use croupier_server::error;
use croupier_table::{AtTable, Command, Funding, Join, Refusal, Reply, Request, Rules};
use tonic::Status;

use crate::error::refusal_status;
use crate::game::Hosted;
use crate::house::House;
use crate::ledger::Funded;
use crate::rooms::TableRooms;

/// Buys players in and cashes them out. A buy-in is recorded in the room before the ledger is
/// asked, so the room's timer finishes any call that is cut short.
pub struct Cashier<G: Hosted> {
    rooms: TableRooms<G>,
    house: Arc<House<G>>,
}

/// The table that a player has just joined, as it is now.
pub struct Seated<G: Hosted> {
    /// Which table.
    pub id: RoomId,
    /// Its state. If the call was a repeat, the player may have left since.
    pub room: Arc<Room<G::Game>>,
}

impl<G: Hosted> Cashier<G> {
    pub(crate) fn new(rooms: TableRooms<G>, house: Arc<House<G>>) -> Self {
        Self { rooms, house }
    }

    /// Seats a player, and pays their buy-in.
    pub async fn join(
        &self,
        id: RoomId,
        identity: Option<Identity>,
        (player, join): (PlayerId, Join<<G::Rules as Rules>::Choices>),
    ) -> Result<Seated<G>, Status> {
        self.rooms.controls().require_known().await?;
        let command = Command::Join(player, join);
        let applied = self.rooms.apply(&id, identity, command).await?;
        self.finish_join(id, funding_in(applied.reply)?).await
    }

    pub(crate) async fn finish_join(
        &self,
        id: RoomId,
        funding: Funding,
    ) -> Result<Seated<G>, Status> {
        self.fund(&id, funding).await?;
        // The player's other streams also poll for their tables, in case this is lost.
        let (store, topic) = (self.rooms.runtime().store(), Topic::Player(funding.player));
        let _ = store.publish(&topic, Bytes::new()).await;
        let room = self.rooms.read(&id).await?;
        if room.game.table().free_seats() == 0 {
            let _or_left_to_the_next_sync = self.house.find_spare_copy(&id, &[]).await;
        }
        Ok(Seated { id, room })
    }

    /// Adds chips to a player's stack. Gives how many, and the commit that shows them.
    pub async fn top_up(
        &self,
        id: &RoomId,
        identity: Option<Identity>,
        (player, amount): (PlayerId, Option<Chips>),
    ) -> Result<(Chips, Version), Status> {
        self.rooms.controls().require_known().await?;
        let command = Command::Seated(player, Request::TopUp { amount });
        let funding = funding_in(self.rooms.apply(id, identity, command).await?.reply)?;
        Ok((funding.amount, self.fund(id, funding).await?))
    }

    /// Has a player leave. Gives their chips, unless a round or a buy-in still holds them.
    pub async fn leave(
        &self,
        id: &RoomId,
        identity: Option<Identity>,
        (player, after_hand): (PlayerId, bool),
    ) -> Result<(Option<Chips>, Version), Status> {
        let command = Command::Seated(player, Request::Leave { after_hand });
        let applied = self.rooms.apply(id, identity, command).await?;
        self.rooms.flush_outbox(id).await;
        Ok(match applied.reply {
            Reply::CashedOut(chips) => (Some(chips), applied.version),
            _ => (None, applied.version),
        })
    }

    /// Runs the pending buy-in against the ledger, and tells the table what came of it.
    async fn fund(&self, id: &RoomId, funding: Funding) -> Result<Version, Status> {
        let room = self.rooms.read(id).await?;
        let against_bots = self.rooms.runtime().host().may_have_bots(room.game.table());
        let answer = self.rooms.ledger().fund(id, funding, against_bots).await?;
        let applied = self.rooms.apply(id, None, answer.report(funding)).await?;
        match answer {
            Funded::Total(_) | Funded::SinceClosed => Ok(applied.version),
            Funded::Refused(refusal) => Err(error::refused(refusal)),
            Funded::Fenced => Err(refusal_status::<G>(Refusal::Recovering)),
        }
    }
}

fn funding_in(reply: Reply) -> Result<Funding, Status> {
    match reply {
        Reply::Fund(funding) => Ok(funding),
        _ => Err(error::internal("a buy-in asked for no chips")),
    }
}
