//! The calls that move chips between a wallet and a table.

use std::cmp::Reverse;
use std::time::Duration;

use bytes::Bytes;
use croupier_api::tables::v1::*;
use croupier_game::{Chips, Game};
use croupier_holdem::table::{Command, Draft, Join, Refusal, Reply, Request};
use croupier_rooms::store::Topic;
use croupier_rooms::{ApplyError, Error, RoomId, Version};
use croupier_server::error;
use tonic::Status;

use super::Call;
use crate::directory::MAX_PAGE_SIZE;
use crate::error::{apply_status, ledger_status, refusal_status, room_status, settings_status};
use crate::ledger::Funded;
use crate::{Tables, wire};

/// How long a call waits for work that the table's timer would do anyway.
const HURRY: Duration = Duration::from_secs(2);
/// How many listed tables a quick join tries before it opens one.
const MAX_CANDIDATES: usize = 8;
/// In big blinds.
const USUAL_BUY_IN: i64 = 100;
const QUICK_TABLE_BOTS: i64 = 3;

impl Tables {
    /// Does the table's outside work now, so that the caller sees its effect on their next call.
    pub(crate) async fn hurry(&self, id: &RoomId) {
        let _ = tokio::time::timeout(HURRY, self.rooms.flush(id)).await;
    }

    /// Fetches the chips that the room has recorded a wish for. If this is cut short, the room's
    /// timer finishes it.
    pub(crate) async fn fund(&self, id: &RoomId, reply: Reply) -> Result<(Chips, Version), Status> {
        let Reply::Fund(funding) = reply else {
            return Err(error::internal("a buy-in asked for no chips"));
        };
        let answer = self.ledger().fund(id, funding).await?;
        let applied = self
            .rooms
            .apply(id, None, answer.report(funding))
            .await
            .map_err(apply_status)?;
        match answer {
            Funded::Total(_) => Ok((funding.amount, applied.version)),
            Funded::Refused(refusal) => Err(ledger_status(refusal)),
            Funded::Fenced => Err(refusal_status(Refusal::Recovering)),
        }
    }

    async fn finish_join<T>(
        &self,
        call: &Call<T>,
        id: &RoomId,
        reply: Reply,
    ) -> Result<JoinTableResponse, Status> {
        let player = call.caller.player;
        self.fund(id, reply).await?;
        // The player's other streams also poll for their tables, in case this is lost.
        let _ = self
            .rooms
            .store()
            .publish(&Topic::Player(player), Bytes::new())
            .await;
        let room = self.rooms.read(id).await.map_err(room_status)?;
        Ok(JoinTableResponse {
            table: Some(wire::table(id, room.game.view(Some(player)))),
            seat: room
                .game
                .table
                .seat_of(player)
                .map_or(0, |seat| seat.0.into()),
            cursor: room.version.to_string(),
            sequence: room.version.sequence.cast_signed(),
        })
    }

    pub(super) async fn join(
        &self,
        call: Call<JoinTableRequest>,
    ) -> Result<JoinTableResponse, Status> {
        let message = &call.message;
        let (id, invite_code) = self.locate(&message.table_id, &message.invite_code).await?;
        let join = Join {
            appearance: self
                .people
                .appearance(call.caller.player, &call.caller.name)
                .await,
            seat: (message.seat != 0).then(|| wire::seat_number(message.seat)),
            buy_in: wire::positive(message.buy_in),
            wait_for_big_blind: message.wait_for_big_blind,
            invite_code,
        };
        let applied = self
            .command(&call, &id, Command::Join(call.caller.player, join))
            .await?;
        self.finish_join(&call, &id, applied.reply).await
    }

    /// The tables that a quick join should try, best first.
    async fn candidates(
        &self,
        call: &Call<QuickJoinRequest>,
        usual_big_blind: Chips,
    ) -> Result<Vec<RoomId>, Status> {
        let QuickJoinRequest {
            structure,
            big_blind,
            buy_in,
            ..
        } = call.message;
        let filter = TableFilter {
            structure,
            min_big_blind: big_blind,
            max_big_blind: big_blind,
            min_free_seats: 1,
        };
        let own = self.ledger().tables_of(call.caller.player).await?;
        let mut listed = self.lobby(filter, MAX_PAGE_SIZE, "").await?.tables;
        let affordable = |rules: &Settings| {
            buy_in == 0 || (rules.min_buy_in..=rules.max_buy_in).contains(&buy_in)
        };
        // Otherwise any player could open a table that takes a fortune from whoever comes by.
        let ordinary = |rules: &Settings| {
            rules.big_blind == usual_big_blind.0
                && rules.min_buy_in <= USUAL_BUY_IN * rules.big_blind
        };
        listed.retain(|table| {
            let rules = table.settings.as_ref().filter(|_| !table.colluding_bots);
            rules.is_some_and(|rules| affordable(rules) && (table.house || ordinary(rules)))
        });
        listed.sort_by_key(|table| (Reverse(table.people), table.bots == 0, !table.house));
        let ids = listed
            .iter()
            .filter_map(|table| table.table_id.parse().ok());
        let candidates: Vec<_> = ids
            .filter(|id| !own.contains(id))
            .take(MAX_CANDIDATES)
            .collect();

        // A retry belongs where the first try went.
        if let Some(identity) = call.payment_identity()? {
            for id in own.iter().chain(&candidates) {
                match self.rooms.read(id).await {
                    Ok(room) if room.remembers(identity) => return Ok(vec![id.clone()]),
                    Ok(_) | Err(Error::NotFound) => {}
                    Err(failure) => return Err(room_status(failure)),
                }
            }
        }
        Ok(candidates)
    }

    pub(super) async fn join_any(
        &self,
        call: Call<QuickJoinRequest>,
    ) -> Result<JoinTableResponse, Status> {
        let (player, message) = (call.caller.player, &call.message);
        let draft = Draft {
            limit: wire::limit(message.structure)?,
            big_blind: wire::positive(message.big_blind).map(|blind| blind.0),
            bot_count: QUICK_TABLE_BOTS,
            roster: self.roster.clone(),
            ..Draft::default()
        };
        let settings = draft.check().map_err(settings_status)?;
        let buy_in = wire::positive(message.buy_in);
        let join = Join {
            appearance: self
                .people
                .appearance(call.caller.player, &call.caller.name)
                .await,
            buy_in,
            wait_for_big_blind: message.wait_for_big_blind,
            ..Join::default()
        };
        let command = Command::Join(player, join);
        for id in self.candidates(&call, settings.big_blind).await? {
            match self
                .rooms
                .apply(&id, call.payment_identity()?, command.clone())
                .await
            {
                Ok(applied) => return self.finish_join(&call, &id, applied.reply).await,
                // The lobby is only a hint.
                Err(ApplyError::Refused(_) | ApplyError::Failed(Error::NotFound)) => {}
                Err(failure) => return Err(apply_status(failure)),
            }
        }

        let (min, max) = (settings.min_buy_in, settings.max_buy_in);
        if buy_in.is_some_and(|amount| !(min..=max).contains(&amount)) {
            return Err(refusal_status(Refusal::BuyIn { min, max }));
        }
        let (id, _) = self
            .open_table(player, settings, &message.request_id)
            .await?;
        let applied = self.command(&call, &id, command).await?;
        self.finish_join(&call, &id, applied.reply).await
    }

    pub(super) async fn add_chips(
        &self,
        call: Call<TopUpRequest>,
    ) -> Result<TopUpResponse, Status> {
        let id = wire::table_id(&call.message.table_id)?;
        let request = Request::TopUp {
            amount: wire::positive(call.message.amount),
        };
        let applied = self
            .command(&call, &id, Command::Seated(call.caller.player, request))
            .await?;
        let (amount, version) = self.fund(&id, applied.reply).await?;
        Ok(TopUpResponse {
            cursor: version.to_string(),
            amount: amount.0,
        })
    }

    pub(super) async fn leave(
        &self,
        call: Call<LeaveTableRequest>,
    ) -> Result<LeaveTableResponse, Status> {
        let id = wire::table_id(&call.message.table_id)?;
        let request = Request::Leave {
            after_hand: call.message.after_hand,
        };
        let applied = self
            .command(&call, &id, Command::Seated(call.caller.player, request))
            .await?;
        self.hurry(&id).await;
        Ok(LeaveTableResponse {
            cursor: applied.version.to_string(),
            cashed_out: if let Reply::CashedOut(chips) = applied.reply {
                Some(chips.0)
            } else {
                None
            },
        })
    }
}
