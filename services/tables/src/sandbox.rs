//! What the sandbox does to tables. No RPC of this service leads here.

use std::sync::Arc;

use croupier_api::accounts::v1::Player;
use croupier_api::sandbox::v1::*;
use croupier_api::tables::v1::ActRequest;
use croupier_cards::{Card, CardSet, parse_cards};
use croupier_game::Chips;
use croupier_holdem::hand::{History, Street, Structure};
use croupier_holdem::table::{
    Command, Direction, Draft, Join, Limit, Order, Roster, Settings, StackedCards,
};
use croupier_hosting::new_room_id;
use croupier_server::error::invalid_field;
use croupier_table_host::{sandbox, wire as common};
use tonic::Status;

use crate::service::Tables;
use crate::wire::{self, settings_status};

const MAX_SCRIPTED_ACTIONS: usize = 64;
/// Stands in for a stack that a history leaves unknown.
const MAX_STACK: Chips = Chips(1_000_000_000);

fn read_hand(phh: &str) -> Result<History, Status> {
    let mut sections = croupier_phh::sections(phh);
    let (Some(section), None) = (sections.next(), sections.next()) else {
        return Err(invalid_field("phh", "must hold exactly one hand"));
    };
    let history = section.read().and_then(|record| record.history());
    let mut history = history.map_err(|problem| invalid_field("phh", problem))?;
    for entrant in &mut history.setup.entrants {
        entrant.stack = entrant.stack.min(MAX_STACK);
    }
    Ok(history)
}

fn settings_for(
    history: &History,
    request: &PlayHandRequest,
    roster: &Arc<Roster>,
) -> Result<Settings, Status> {
    let setup = &history.setup;
    let big_blind = setup.structure.bet_size(Street::Preflop).0.max(2);
    let pacing = croupier_api::tables::v1::Settings {
        pacing: request.pacing,
        ..Default::default()
    };
    let draft = Draft {
        limit: match setup.structure {
            Structure::NoLimit { .. } => Limit::NoLimit,
            Structure::PotLimit { .. } => Limit::PotLimit,
            Structure::FixedLimit { .. } => Limit::FixedLimit,
        },
        seat_count: Some(setup.entrants.len() as i64),
        big_blind: Some(big_blind),
        min_buy_in: Some(big_blind),
        max_buy_in: Some(big_blind.saturating_mul(1000)),
        invite_only: true,
        ..wire::draft(pacing, roster)?
    };
    draft.check().map_err(settings_status)
}

impl Tables {
    async fn arrange(&self, table_id: &str, command: Command) -> Result<(), Status> {
        sandbox::arrange(&self.host.rooms, table_id, command).await
    }

    /// `SandboxService.PlayHand`, for the player that it names.
    pub async fn play_hand(
        &self,
        host: &Player,
        request: &PlayHandRequest,
    ) -> Result<PlayHandResponse, Status> {
        let history = read_hand(&request.phh)?;
        let (settings, count) = (
            settings_for(&history, request, &self.roster)?,
            history.setup.entrants.len(),
        );
        let position = usize::try_from(request.seat)
            .ok()
            .filter(|seat| *seat <= count);
        let position = position
            .ok_or_else(|| invalid_field("seat", format_args!("must be from 0 to {count}")))?;
        let player = common::player_id(&host.player_id)?;

        let id = new_room_id(self.host.rooms.runtime(), player, "")?;
        let room = self.host.opener.open(&id, player, &settings, true).await?;
        if let Some(position) = position.checked_sub(1) {
            let join = Join {
                appearance: self.host.people.appearance(player, &host.name).await,
                seat: Some(common::seat_number(request.seat)),
                buy_in: Some(history.setup.entrants[position].stack),
                ..Join::default()
            };
            (self.host.cashier.join(id.clone(), None, (player, join))).await?;
        }
        let replay = Direction::Replay {
            history: history.into(),
            manual: request.manual,
        };
        self.arrange(id.as_str(), Command::Order(Order::Direct(replay)))
            .await?;
        Ok(PlayHandResponse {
            table_id: id.to_string(),
            invite_code: room
                .game
                .table
                .door()
                .invite_code()
                .unwrap_or_default()
                .to_owned(),
        })
    }

    /// `SandboxService.StackDeck`.
    pub async fn stack_deck(&self, request: &StackDeckRequest) -> Result<(), Status> {
        let mut used = CardSet::EMPTY;
        let mut read = |field, text: &str, most| -> Result<Vec<Card>, Status> {
            let cards = parse_cards(text).map_err(|problem| invalid_field(field, problem))?;
            match cards.iter().find(|card| !used.insert(**card)) {
                Some(card) => Err(invalid_field(field, format_args!("{card} is named twice"))),
                None if cards.len() > most => Err(invalid_field(
                    field,
                    format_args!("must be at most {most} cards"),
                )),
                None => Ok(cards),
            }
        };
        let mut cards = StackedCards {
            board: read("board", &request.board, 5)?,
            ..StackedCards::default()
        };
        for (seat, text) in &request.hole_cards {
            if !(1..=9).contains(seat) {
                return Err(invalid_field(
                    "hole_cards",
                    "seats are numbered from 1 to 9",
                ));
            }
            cards
                .holes
                .insert(common::seat_number(*seat), read("hole_cards", text, 2)?);
        }
        self.arrange(
            &request.table_id,
            Command::Order(Order::Direct(Direction::Stack(cards))),
        )
        .await
    }

    /// `SandboxService.ScriptBot`.
    pub async fn script_bot(&self, request: &ScriptBotRequest) -> Result<(), Status> {
        if request.actions.len() > MAX_SCRIPTED_ACTIONS {
            return Err(invalid_field(
                "actions",
                format_args!("must be at most {MAX_SCRIPTED_ACTIONS}"),
            ));
        }
        let read = |&ScriptedAction { kind, amount }: &_| {
            wire::player_move(&ActRequest {
                kind,
                amount,
                ..Default::default()
            })
        };
        let moves = request.actions.iter().map(read).collect::<Result<_, _>>()?;
        let direction = Direction::Bot(common::seat_number(request.seat), moves);
        self.arrange(&request.table_id, Command::Order(Order::Direct(direction)))
            .await
    }

    /// `SandboxService.AdvanceClock`.
    pub async fn advance_clock(&self, request: &AdvanceClockRequest) -> Result<(), Status> {
        sandbox::advance_clock(&self.host.rooms, request).await
    }

    /// `SandboxService.ForceSnapshot`.
    pub async fn force_snapshot(&self, table_id: &str) -> Result<(), Status> {
        sandbox::force_snapshot(&self.host.rooms, table_id).await
    }

    /// `SandboxService.VoidHand`.
    pub async fn void_hand(&self, table_id: &str) -> Result<(), Status> {
        sandbox::void_round(&self.host.rooms, table_id).await
    }
}
