//! `SandboxService`, which exists only in this command.

mod scenario;

use croupier_accounts::Accounts;
use croupier_api::accounts::v1::admin_service_client::AdminServiceClient;
use croupier_api::accounts::v1::{AdjustChipsRequest, FindPlayerRequest, Player};
use croupier_api::sandbox::v1::sandbox_service_server::{SandboxService, SandboxServiceServer};
use croupier_api::sandbox::v1::*;
use croupier_game::PlayerId;
use croupier_house_games::HouseGames;
use croupier_server::error::invalid_field;
use croupier_server::{Reason, Server, Trouble};
use croupier_slots::SpinScripts;
use croupier_tables::Tables;
use tonic::{Request, Response, Status};

const OPERATOR: &str = "sandbox";

pub struct Sandbox {
    pub accounts: Accounts,
    pub tables: Tables,
    pub house_games: HouseGames,
    pub spins: SpinScripts,
    pub trouble: Trouble,
}

type Answer<T> = Result<Response<T>, Status>;

/// An id does not say which game, as an operator may give a poker table any id.
async fn at_any_table(
    at_poker: impl Future<Output = Result<(), Status>>,
    at_house_games: impl Future<Output = Result<(), Status>>,
) -> Result<(), Status> {
    match at_poker.await {
        Err(status) if Reason::of(&status) == Some(Reason::TableNotFound) => at_house_games.await,
        outcome => outcome,
    }
}

impl Sandbox {
    pub fn mount(self, server: &mut Server) {
        server.mount_open(SandboxServiceServer::new(self));
    }

    /// The player with this id, and their wallet.
    async fn find(&self, player_id: &str) -> Result<(PlayerId, Player, i64), Status> {
        let id = player_id
            .parse()
            .map_err(|problem| invalid_field("player_id", problem))?;
        let request = FindPlayerRequest {
            player: player_id.into(),
            operator: OPERATOR.into(),
        };
        let found = AdminServiceClient::new(self.accounts.channel())
            .find_player(request)
            .await?
            .into_inner();
        Ok((
            id,
            found.player.unwrap_or_default(),
            found.balance.unwrap_or_default().wallet,
        ))
    }
}

#[tonic::async_trait]
impl SandboxService for Sandbox {
    async fn create_player(
        &self,
        request: Request<CreatePlayerRequest>,
    ) -> Answer<CreatePlayerResponse> {
        let CreatePlayerRequest { name, chips } = request.into_inner();
        let guest = self.accounts.create_guest(&name).await?;
        let (id, player, wallet) = self
            .find(&guest.player.unwrap_or_default().player_id)
            .await?;
        if let Some(chips) = chips.filter(|chips| *chips != wallet) {
            let request = AdjustChipsRequest {
                player: id.to_string(),
                amount: chips.saturating_sub(wallet),
                reason: "Set by the sandbox".into(),
                operator: OPERATOR.into(),
                request_id: String::new(),
            };
            AdminServiceClient::new(self.accounts.channel())
                .adjust_chips(request)
                .await?;
        }
        Ok(CreatePlayerResponse {
            player: Some(player),
            session: guest.session,
        }
        .into())
    }

    async fn start_scenario(
        &self,
        request: Request<StartScenarioRequest>,
    ) -> Answer<StartScenarioResponse> {
        Ok(self.start(request.into_inner()).await?.into())
    }

    async fn play_hand(&self, request: Request<PlayHandRequest>) -> Answer<PlayHandResponse> {
        let (_, host, _) = self.find(&request.get_ref().player_id).await?;
        Ok(self
            .tables
            .play_hand(&host, request.get_ref())
            .await?
            .into())
    }

    async fn stack_deck(&self, request: Request<StackDeckRequest>) -> Answer<StackDeckResponse> {
        self.tables.stack_deck(request.get_ref()).await?;
        Ok(StackDeckResponse {}.into())
    }

    async fn script_bot(&self, request: Request<ScriptBotRequest>) -> Answer<ScriptBotResponse> {
        self.tables.script_bot(request.get_ref()).await?;
        Ok(ScriptBotResponse {}.into())
    }

    async fn set_next_spin(
        &self,
        request: Request<SetNextSpinRequest>,
    ) -> Answer<SetNextSpinResponse> {
        let SetNextSpinRequest {
            player_id,
            machine_id,
            symbol_ids,
        } = request.get_ref();
        self.spins
            .set(self.find(player_id).await?.0, machine_id, symbol_ids)?;
        Ok(SetNextSpinResponse {}.into())
    }

    async fn stack_shoe(&self, request: Request<StackShoeRequest>) -> Answer<StackShoeResponse> {
        self.house_games.stack_shoe(request.get_ref()).await?;
        Ok(StackShoeResponse {}.into())
    }

    async fn set_next_number(
        &self,
        request: Request<SetNextNumberRequest>,
    ) -> Answer<SetNextNumberResponse> {
        self.house_games.set_next_number(request.get_ref()).await?;
        Ok(SetNextNumberResponse {}.into())
    }

    async fn advance_clock(
        &self,
        request: Request<AdvanceClockRequest>,
    ) -> Answer<AdvanceClockResponse> {
        let request = request.get_ref();
        let at_poker = self.tables.advance_clock(request);
        at_any_table(at_poker, self.house_games.advance_clock(request)).await?;
        Ok(AdvanceClockResponse {}.into())
    }

    async fn cut_streams(&self, request: Request<CutStreamsRequest>) -> Answer<CutStreamsResponse> {
        self.trouble
            .cut_streams(self.find(&request.get_ref().player_id).await?.0);
        Ok(CutStreamsResponse {}.into())
    }

    async fn drop_next_reply(
        &self,
        request: Request<DropNextReplyRequest>,
    ) -> Answer<DropNextReplyResponse> {
        let DropNextReplyRequest { player_id, method } = request.get_ref();
        self.trouble
            .drop_next_reply(self.find(player_id).await?.0, method);
        Ok(DropNextReplyResponse {}.into())
    }

    async fn expire_token(
        &self,
        request: Request<ExpireTokenRequest>,
    ) -> Answer<ExpireTokenResponse> {
        let (player, ..) = self.find(&request.get_ref().player_id).await?;
        self.trouble
            .expire_tokens(player, self.accounts.next_generation(player).await?);
        Ok(ExpireTokenResponse {}.into())
    }

    async fn force_snapshot(
        &self,
        request: Request<ForceSnapshotRequest>,
    ) -> Answer<ForceSnapshotResponse> {
        let id = &request.get_ref().table_id;
        let at_poker = self.tables.force_snapshot(id);
        at_any_table(at_poker, self.house_games.force_snapshot(id)).await?;
        Ok(ForceSnapshotResponse {}.into())
    }

    async fn void_hand(&self, request: Request<VoidHandRequest>) -> Answer<VoidHandResponse> {
        let id = &request.get_ref().table_id;
        at_any_table(self.tables.void_hand(id), self.house_games.void_round(id)).await?;
        Ok(VoidHandResponse {}.into())
    }
}
