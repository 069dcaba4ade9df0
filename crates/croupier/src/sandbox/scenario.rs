//! The named scenarios: a hand history each, a spin or a tournament.

use std::time::Duration;

use croupier_api::sandbox::v1::{
    PlayHandRequest, Scenario, StartScenarioRequest, StartScenarioResponse,
};
use croupier_api::tables::v1::Pacing;
use croupier_server::error::{internal, invalid_field};
use croupier_tables::tournaments::Situation;
use tonic::Status;

use super::Sandbox;

const JACKPOT: (&str, [&str; 3]) = ("classic", ["seven"; 3]);

enum Setting {
    Hand(&'static str),
    Spin,
    Tournament(Situation),
}

fn impatient() -> Pacing {
    Pacing {
        turn_timeout: Duration::from_secs(5).try_into().ok(),
        time_bank: Duration::ZERO.try_into().ok(),
        ..Pacing::default()
    }
}

impl Sandbox {
    pub(super) async fn start(
        &self,
        request: StartScenarioRequest,
    ) -> Result<StartScenarioResponse, Status> {
        let setting = match request.scenario() {
            Scenario::Unspecified => {
                return Err(invalid_field("scenario", "must be a known scenario"));
            }
            Scenario::SplitPot => Setting::Hand(include_str!("split_pot.phh")),
            Scenario::SidePots => Setting::Hand(include_str!("side_pots.phh")),
            Scenario::Timeout => Setting::Hand(include_str!("timeout.phh")),
            Scenario::RoyalFlush => Setting::Hand(include_str!("royal_flush.phh")),
            Scenario::Jackpot => Setting::Spin,
            Scenario::TournamentMove => Setting::Tournament(Situation::Move),
            Scenario::TournamentBubble => Setting::Tournament(Situation::Bubble),
            Scenario::TournamentFinalTable => Setting::Tournament(Situation::FinalTable),
        };
        let (mut response, mut player_id) =
            (StartScenarioResponse::default(), request.player_id.clone());
        if player_id.is_empty() {
            let guest = self.accounts.create_guest("").await?;
            (player_id, response.session) =
                (guest.player.unwrap_or_default().player_id, guest.session);
        }
        let (id, player, _) = self.find(&player_id).await?;
        match setting {
            Setting::Hand(phh) => {
                let manual = request.scenario() == Scenario::Timeout;
                let pacing = request.pacing.or(manual.then(impatient));
                let hand = PlayHandRequest {
                    phh: phh.into(),
                    player_id,
                    seat: 1,
                    manual,
                    pacing,
                };
                response.table_id = self.tables.play_hand(&player, &hand).await?.table_id;
            }
            Setting::Tournament(situation) => {
                let tournaments = self.tables.tournaments();
                let tournaments =
                    tournaments.ok_or_else(|| internal("there are no tournaments"))?;
                let started =
                    tournaments.start_scenario((id, &player.name), situation, request.pacing);
                (response.tournament_id, response.table_id) = started.await?;
            }
            Setting::Spin => {
                self.spins.set(id, JACKPOT.0, &JACKPOT.1)?;
                response.machine_id = JACKPOT.0.into();
            }
        }
        response.player = Some(player);
        Ok(response)
    }
}
