//! What the sandbox does to these tables. No RPC of this service leads here.

use croupier_api::sandbox::v1::{AdvanceClockRequest, SetNextNumberRequest, StackShoeRequest};
use croupier_blackjack::table::StackShoe;
use croupier_cards::parse_cards;
use croupier_roulette::Pocket;
use croupier_roulette::table::SetNextNumber;
use croupier_server::error::invalid_field;
use croupier_table::Command;
use croupier_table_host::sandbox;
use tonic::Status;

use crate::service::HouseGames;

const MAX_STACKED_CARDS: usize = 64;

impl HouseGames {
    /// `SandboxService.StackShoe`.
    pub async fn stack_shoe(&self, request: &StackShoeRequest) -> Result<(), Status> {
        // Word by word, as a shoe may hold a card twice.
        let words = request.cards.split([' ', ',']).map(parse_cards);
        let cards = words.collect::<Result<Vec<_>, _>>();
        let cards = cards
            .map_err(|problem| invalid_field("cards", problem))?
            .concat();
        if cards.len() > MAX_STACKED_CARDS {
            let problem = format_args!("must be at most {MAX_STACKED_CARDS} cards");
            return Err(invalid_field("cards", problem));
        }
        let command = Command::Order(StackShoe(cards));
        sandbox::arrange(&self.blackjack.host.rooms, &request.table_id, command).await
    }

    /// `SandboxService.SetNextNumber`.
    pub async fn set_next_number(&self, request: &SetNextNumberRequest) -> Result<(), Status> {
        let pocket = u8::try_from(request.number)
            .ok()
            .and_then(Pocket::from_index);
        let pocket = pocket.ok_or_else(|| invalid_field("number", "must be from 0 to 37"))?;
        let command = Command::Order(SetNextNumber(pocket));
        sandbox::arrange(&self.roulette.host.rooms, &request.table_id, command).await
    }

    /// `SandboxService.AdvanceClock`.
    pub async fn advance_clock(&self, request: &AdvanceClockRequest) -> Result<(), Status> {
        match Self::is_blackjack(&request.table_id) {
            true => sandbox::advance_clock(&self.blackjack.host.rooms, request).await,
            false => sandbox::advance_clock(&self.roulette.host.rooms, request).await,
        }
    }

    /// `SandboxService.ForceSnapshot`.
    pub async fn force_snapshot(&self, table_id: &str) -> Result<(), Status> {
        match Self::is_blackjack(table_id) {
            true => sandbox::force_snapshot(&self.blackjack.host.rooms, table_id).await,
            false => sandbox::force_snapshot(&self.roulette.host.rooms, table_id).await,
        }
    }

    /// `SandboxService.VoidHand`.
    pub async fn void_round(&self, table_id: &str) -> Result<(), Status> {
        match Self::is_blackjack(table_id) {
            true => sandbox::void_round(&self.blackjack.host.rooms, table_id).await,
            false => sandbox::void_round(&self.roulette.host.rooms, table_id).await,
        }
    }
}
