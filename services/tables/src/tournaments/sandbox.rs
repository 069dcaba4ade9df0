//! The sandbox's tournaments. No RPC of this service leads here.
//!
//! Each starts with a full field, of which made-up hands knock out enough bots. It then stands
//! paused until its player's table is watched, so that no real hand can spoil it.

use std::time::Duration;

use croupier_api::tables::v1::Pacing;
use croupier_api::tournaments::v1 as pb;
use croupier_game::{Chips, PlayerId};
use croupier_holdem::table::Bounds;
use croupier_hosting::invite;
use croupier_rooms::RoomId;
use croupier_server::error;
use croupier_tournament::{Command, EntryState, Pause, Refusal, TableId, Ticket};
use tokio::time::{sleep, timeout};
use tonic::Status;
use tracing::warn;

use super::error::refusal_status;
use super::step::Step;
use super::{Head, Plan, Tournaments, tables};

const SEATS: i32 = 6;
const FIELD: i32 = 18;
const BUY_IN: i64 = 100;
/// The whole of the final table is paid.
const SHARES: [i32; SEATS as usize] = [3_500, 2_300, 1_600, 1_200, 800, 600];
/// The id of the only payment.
const PAYMENT: i64 = 1;
const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// How long a player sees their table before play goes on.
const FIRST_LOOK: Duration = Duration::from_secs(1);
/// After this, play goes on unwatched, so that the buy-in is not held for ever.
const LONGEST_WAIT: Duration = Duration::from_mins(10);

/// What is about to happen to the player of a sandbox's tournament.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Situation {
    /// Their table is broken, and two others play on.
    Move,
    /// Two tables play hand-for-hand.
    Bubble,
    /// The bubble bursts, and they are moved to the final table.
    FinalTable,
}

impl Situation {
    fn players_left(self) -> u32 {
        match self {
            Self::Move => 2 * SEATS.cast_unsigned() + 1,
            Self::Bubble | Self::FinalTable => SEATS.cast_unsigned() + 1,
        }
    }
}

impl Step<'_> {
    fn table_of(&self, player: PlayerId) -> Result<TableId, Refusal> {
        match self.live.director.entry_of(player).map(|it| it.state) {
            Some(EntryState::Seated { seat, .. }) => Ok(seat.table),
            _ => Err(Refusal::NotEntered),
        }
    }

    fn tickets(&self) -> Vec<Ticket> {
        let director = &self.live.director;
        let permits = director.open_tables().map(|it| director.permit(it.id));
        permits.flatten().map(|permit| permit.ticket).collect()
    }

    /// Records a hand in which a table's shortest bot loses all to the next shortest stack.
    fn knock_out_bot(&mut self, table: TableId) -> Result<(), Refusal> {
        let nobody = Refusal::NoSuchTable(table);
        let permit = self.live.director.permit(table).ok_or(nobody)?;
        let mut stacks: Vec<_> = permit.players.iter().map(|it| it.stack).collect();
        let mut order: Vec<_> = (0..stacks.len()).collect();
        order.sort_by_key(|&at| stacks[at]);
        let mut bots = order
            .iter()
            .filter(|&&at| permit.players[at].player.is_bot());
        let loser = *bots.next().ok_or(nobody)?;
        let winner = *order.iter().find(|&&at| at != loser).ok_or(nobody)?;
        (stacks[winner], stacks[loser]) = (stacks[winner] + stacks[loser], Chips::ZERO);
        let ticket = permit.ticket;
        self.apply(Command::Record { ticket, stacks })?;
        self.note_leaver(table, permit.players[loser].entry);
        Ok(())
    }

    /// Starts play, thins the field, and pauses with no hand in progress. Gives the player's table.
    fn set_up(&mut self, player: PlayerId, situation: Situation) -> Result<TableId, Refusal> {
        self.set_pause(Pause::Operator, false)?;
        self.fill_if_due();
        while self.live.director.players_left() > situation.players_left() {
            let dealing = self.tickets().into_iter().map(|ticket| ticket.table);
            let largest = dealing.max_by_key(|&id| self.live.director.seated_at(id).count());
            self.knock_out_bot(largest.ok_or(Refusal::Over)?)?;
        }
        self.set_pause(Pause::Operator, true)?;
        (self.tickets().into_iter()).try_for_each(|it| self.apply(Command::Void(it)))?;
        self.table_of(player)
    }

    fn bring_about(&mut self, player: PlayerId, situation: Situation) -> Result<(), Refusal> {
        self.set_pause(Pause::Operator, false)?;
        let (table, tickets) = (self.table_of(player)?, self.tickets());
        if situation != Situation::Bubble {
            // It is then the only table with no hand in progress, so it is the one to be broken.
            self.knock_out_bot(table)?;
        }
        if situation == Situation::FinalTable {
            let mut others = tickets.into_iter().filter(|ticket| ticket.table != table);
            others.try_for_each(|ticket| self.apply(Command::Void(ticket)))?;
        }
        Ok(())
    }
}

impl Tournaments {
    /// Makes a tournament of bots and one player, who pays to enter. Gives its id and their table's.
    pub async fn start_scenario(
        &self,
        (player, name): (PlayerId, &str),
        situation: Situation,
        pacing: Option<Pacing>,
    ) -> Result<(String, String), Status> {
        let head = self.create_for(player, pacing).await?;
        let who = self.host.people.appearance(player, name).await;
        let reserved = self.step(&head.id, move |step| {
            (step.set_pause(Pause::Operator, true)).map_err(refusal_status)?;
            step.reserve(PAYMENT, player, who)
        });
        reserved.await??;
        if let Err(refusal) = self.collect(&head, PAYMENT, player).await {
            let _unless_over = (self.step(&head.id, |step| step.apply(Command::Cancel))).await?;
            return Err(refusal);
        }
        let table = self.step(&head.id, move |step| step.set_up(player, situation));
        let table = tables::table_name(&head.id, table.await?.map_err(refusal_status)?);

        let (this, id) = (self.clone(), head.id.clone());
        let room: RoomId = table.parse().map_err(error::internal)?;
        tokio::spawn(async move {
            let _or_nobody_came = timeout(LONGEST_WAIT, this.until_watched(&room)).await;
            sleep(FIRST_LOOK).await;
            let done = this.step(&id, move |step| step.bring_about(player, situation));
            if let Err(status) = done.await.and_then(|it| it.map_err(refusal_status)) {
                warn!(tournament = %id, cause = status.message(), "the scenario cannot go on");
            }
        });
        Ok((head.id.to_string(), table))
    }

    async fn create_for(&self, host: PlayerId, pacing: Option<Pacing>) -> Result<Head, Status> {
        self.check_in_service(&[]).await?;
        let settings = pb::Settings {
            name: "Sandbox".into(),
            buy_in: BUY_IN,
            max_entries: FIELD,
            seat_count: SEATS,
            payout_tiers: vec![pb::PayoutTier {
                from_entries: SEATS,
                shares: SHARES.into(),
            }],
            fill_with_bots: true,
            invite_only: true,
            pacing,
            ..Default::default()
        };
        let head = self.new_head(Plan {
            host: Some(host),
            invite_code: Some(invite::new_code(self.host.rooms.runtime().random())),
            ..Plan::check(&settings, Bounds::default())?
        });
        match self.storage.create(&head, None).await? {
            true => Ok(head),
            false => Err(error::overloaded()),
        }
    }

    async fn until_watched(&self, table: &RoomId) {
        loop {
            if let Ok(room) = self.host.rooms.read(table).await {
                let spectators = room.game.table.clone().into_parts().spectators;
                if spectators.watched_until() > self.now() {
                    return;
                }
            }
            sleep(POLL_INTERVAL).await;
        }
    }
}
