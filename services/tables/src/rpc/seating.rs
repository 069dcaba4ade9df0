//! The calls that seat a player.

use croupier_api::features::PLAYER_TABLE_BOTS;
use croupier_api::tables::v1::*;
use croupier_game::{Game, PlayerId};
use croupier_holdem::table::{Command, Draft, HandChoices, Join};
use croupier_hosting::Call;
use croupier_server::text;
use croupier_table_host::directory::TableFilter as Filter;
use croupier_table_host::wire::{positive, seat_number};
use croupier_table_host::{Seated, Wish};
use tonic::Status;

use crate::poker::Poker;
use crate::service::Tables;
use crate::wire;

/// In big blinds.
const USUAL_BUY_IN: i64 = 100;
const QUICK_TABLE_BOTS: i64 = 3;

fn joined(Seated { id, room }: Seated<Poker>, player: PlayerId) -> JoinTableResponse {
    let seat = room.game.table.seat_of(player);
    JoinTableResponse {
        table: Some(wire::table(&id, room.game.view(Some(player)))),
        seat: seat.map_or(0, |seat| seat.0.into()),
        cursor: room.version.to_string(),
        sequence: room.version.sequence.cast_signed(),
    }
}

impl Tables {
    async fn way_in<T>(&self, call: &Call<T>, buy_in: i64, wait_for_big_blind: bool) -> Join {
        let (people, caller) = (&self.host.people, &call.caller);
        Join {
            appearance: people.appearance(caller.player, &caller.name).await,
            buy_in: positive(buy_in),
            choices: HandChoices {
                wait_for_big_blind,
                ..HandChoices::default()
            },
            ..Join::default()
        }
    }

    pub(super) async fn join(
        &self,
        call: Call<JoinTableRequest>,
    ) -> Result<JoinTableResponse, Status> {
        let (player, asked) = (call.caller.player, &call.message);
        let (id, invite_code) =
            (self.host.rooms.locate(&asked.table_id, &asked.invite_code)).await?;
        let join = Join {
            seat: (asked.seat != 0).then(|| seat_number(asked.seat)),
            invite_code,
            ..self
                .way_in(&call, asked.buy_in, asked.wait_for_big_blind)
                .await
        };
        let seated = (self.host.cashier).join(id, call.payment_identity()?, (player, join));
        Ok(joined(seated.await?, player))
    }

    pub(super) async fn join_any(
        &self,
        call: Call<QuickJoinRequest>,
    ) -> Result<JoinTableResponse, Status> {
        let (player, asked) = (call.caller.player, &call.message);
        let controls = self.host.rooms.controls();
        controls.require_known().await?;
        let draft = Draft {
            limit: wire::limit(asked.structure)?,
            big_blind: positive(asked.big_blind).map(|blind| blind.0),
            bot_count: match controls.is_disabled(PLAYER_TABLE_BOTS) {
                true => 0,
                false => QUICK_TABLE_BOTS,
            },
            roster: self.roster.clone(),
            ..Draft::default()
        };
        // A house table may have stakes that no player's table may.
        let (settings, obstacle) = match self.player_settings(draft.clone()) {
            Ok(settings) => (settings, None),
            Err(obstacle) => (
                draft.check().map_err(wire::settings_status)?,
                Some(obstacle),
            ),
        };
        let big_blind = settings.big_blind.0;
        let suits = |table: &TableSummary| {
            let honest = table.settings.as_ref().filter(|_| !table.colluding_bots);
            honest.is_some_and(|rules| {
                let buy_ins = rules.min_buy_in..=rules.max_buy_in;
                // Otherwise any player could open a table that takes a fortune from whoever comes by.
                let is_ordinary =
                    rules.big_blind == big_blind && rules.min_buy_in <= USUAL_BUY_IN * big_blind;
                (asked.buy_in == 0 || buy_ins.contains(&asked.buy_in))
                    && (table.house || is_ordinary)
            })
        };
        let wish = Wish {
            player,
            request: text::request_id(&asked.request_id)?.zip(call.payment_identity()?),
            join: self
                .way_in(&call, asked.buy_in, asked.wait_for_big_blind)
                .await,
            filter: Filter::new(TableFilter {
                structure: asked.structure,
                min_big_blind: asked.big_blind,
                max_big_blind: asked.big_blind,
                min_free_seats: 0,
            })?,
            suits: &suits,
            series: format!("{}-{big_blind}", settings.limit.name()),
            settings,
            obstacle,
        };
        Ok(joined(self.host.quick_join.seat(&wish).await?, player))
    }

    /// Puts the caller on a waiting list, and gives the cursor.
    pub(super) async fn wait(&self, call: Call<JoinWaitingListRequest>) -> Result<String, Status> {
        let (rooms, player, asked) = (&self.host.rooms, call.caller.player, &call.message);
        self.waits.check(&player)?;
        rooms.controls().require_known().await?;
        let (id, invite_code) = rooms.locate(&asked.table_id, &asked.invite_code).await?;
        let command = Command::Wait {
            player,
            name: (self.host.people.appearance(player, &call.caller.name).await).name,
            invite_code,
        };
        let applied = rooms.apply(&id, call.identity()?, command).await?;
        Ok(applied.version.to_string())
    }
}
