//! One method per unary RPC.

use croupier_api::accounts::v1::account_service_client::AccountServiceClient;
use croupier_api::accounts::v1::bonus_service_client::BonusServiceClient;
use croupier_api::accounts::v1::friend_service_client::FriendServiceClient;
use croupier_api::accounts::v1::info_service_client::InfoServiceClient;
use croupier_api::accounts::v1::leaderboard_service_client::LeaderboardServiceClient;
use croupier_api::accounts::v1::limit_service_client::LimitServiceClient;
use croupier_api::accounts::v1::people_service_client::PeopleServiceClient;
use croupier_api::accounts::v1::report_service_client::ReportServiceClient;
use croupier_api::accounts::v1::wallet_service_client::WalletServiceClient;
use croupier_api::accounts::v1::*;
use croupier_api::slots::v1::slots_service_client::SlotsServiceClient;
use croupier_api::slots::v1::*;
use croupier_api::tables::v1::table_service_client::TableServiceClient;
use croupier_api::tables::v1::*;
use tonic::Status;

use crate::Client;
use crate::client::{new_request_id, routed};

macro_rules! calls {
    ($client:ident at $replicas:ident, routed by $route:expr; $($name:ident($request:ty $(, $id:ident)?) -> $response:ty;)*) => {$(
        #[doc = concat!("Makes the call for a [`", stringify!($request), "`], and retries it safely.")]
        pub async fn $name(&self, request: $request) -> Result<$response, Status> {
            $(
                let mut request = request;
                if request.$id.is_empty() {
                    request.$id = new_request_id();
                }
            )?
            let request = &request;
            let call = |channel| async move {
                $client::new(channel).$name(routed(request.clone(), $route)).await
            };
            self.call(&self.0.$replicas, call).await
        }
    )*};
}
pub(crate) use calls;

impl Client {
    calls! {
        TableServiceClient at tables, routed by |_| "";
        list_tables(ListTablesRequest) -> ListTablesResponse;
        list_my_tables(ListMyTablesRequest) -> ListMyTablesResponse;
        create_table(CreateTableRequest, request_id) -> CreateTableResponse;
        quick_join(QuickJoinRequest, request_id) -> QuickJoinResponse;
        list_hands(ListHandsRequest) -> ListHandsResponse;
        export_hands(ExportHandsRequest) -> ExportHandsResponse;
    }

    calls! {
        TableServiceClient at tables, routed by |request| &request.table_id;
        get_table(GetTableRequest) -> GetTableResponse;
        join_table(JoinTableRequest, request_id) -> JoinTableResponse;
        join_waiting_list(JoinWaitingListRequest, request_id) -> JoinWaitingListResponse;
        leave_waiting_list(LeaveWaitingListRequest, request_id) -> LeaveWaitingListResponse;
        leave_table(LeaveTableRequest, request_id) -> LeaveTableResponse;
        top_up(TopUpRequest, request_id) -> TopUpResponse;
        set_auto_top_up(SetAutoTopUpRequest, request_id) -> SetAutoTopUpResponse;
        sit_out(SitOutRequest, request_id) -> SitOutResponse;
        sit_in(SitInRequest, request_id) -> SitInResponse;
        set_straddle(SetStraddleRequest, request_id) -> SetStraddleResponse;
        act(ActRequest, request_id) -> ActResponse;
        act_in_advance(ActInAdvanceRequest, request_id) -> ActInAdvanceResponse;
        show_cards(ShowCardsRequest, request_id) -> ShowCardsResponse;
        add_entropy(AddEntropyRequest, request_id) -> AddEntropyResponse;
        send_chat(SendChatRequest, request_id) -> SendChatResponse;
        send_emote(SendEmoteRequest, request_id) -> SendEmoteResponse;
        get_hint(GetHintRequest) -> GetHintResponse;
        add_bot(AddBotRequest, request_id) -> AddBotResponse;
        remove_bot(RemoveBotRequest, request_id) -> RemoveBotResponse;
        remove_guest(RemoveGuestRequest, request_id) -> RemoveGuestResponse;
        get_hand(GetHandRequest) -> GetHandResponse;
        review_hand(ReviewHandRequest) -> ReviewHandResponse;
    }

    calls! {
        SlotsServiceClient at slots, routed by |_| "";
        list_machines(ListMachinesRequest) -> ListMachinesResponse;
        get_machine(GetMachineRequest) -> GetMachineResponse;
        spin(SpinRequest, request_id) -> SpinResponse;
        list_spins(ListSpinsRequest) -> ListSpinsResponse;
        get_seed(GetSeedRequest) -> GetSeedResponse;
        rotate_seed(RotateSeedRequest, request_id) -> RotateSeedResponse;
        export_spins(ExportSpinsRequest) -> ExportSpinsResponse;
    }

    calls! {
        ReportServiceClient at accounts, routed by |_| "";
        get_report(GetReportRequest) -> GetReportResponse;
        get_house_take(GetHouseTakeRequest) -> GetHouseTakeResponse;
    }

    calls! {
        LimitServiceClient at accounts, routed by |_| "";
        get_limits(GetLimitsRequest) -> GetLimitsResponse;
        set_loss_limit(SetLossLimitRequest, request_id) -> SetLossLimitResponse;
        take_break(TakeBreakRequest, request_id) -> TakeBreakResponse;
    }

    calls! {
        AccountServiceClient at accounts, routed by |_| "";
        get_account(GetAccountRequest) -> GetAccountResponse;
        change_name(ChangeNameRequest) -> ChangeNameResponse;
    }

    calls! {
        InfoServiceClient at accounts, routed by |_| "";
        get_server_info(GetServerInfoRequest) -> GetServerInfoResponse;
    }

    calls! {
        PeopleServiceClient at accounts, routed by |_| "";
        get_profile(GetProfileRequest) -> GetProfileResponse;
        update_profile(UpdateProfileRequest) -> UpdateProfileResponse;
        get_player(GetPlayerRequest) -> GetPlayerResponse;
        block_player(BlockPlayerRequest) -> BlockPlayerResponse;
        unblock_player(UnblockPlayerRequest) -> UnblockPlayerResponse;
        list_blocked_players(ListBlockedPlayersRequest) -> ListBlockedPlayersResponse;
    }

    calls! {
        FriendServiceClient at accounts, routed by |_| "";
        find_players(FindPlayersRequest) -> FindPlayersResponse;
        request_friend(RequestFriendRequest) -> RequestFriendResponse;
        accept_friend(AcceptFriendRequest) -> AcceptFriendResponse;
        remove_friend(RemoveFriendRequest) -> RemoveFriendResponse;
        get_friends(GetFriendsRequest) -> GetFriendsResponse;
        share_presence(SharePresenceRequest) -> SharePresenceResponse;
        invite_friend(InviteFriendRequest, request_id) -> InviteFriendResponse;
        dismiss_invitation(DismissInvitationRequest) -> DismissInvitationResponse;
    }

    calls! {
        BonusServiceClient at accounts, routed by |_| "";
        get_bonuses(GetBonusesRequest) -> GetBonusesResponse;
        claim_bonus(ClaimBonusRequest, request_id) -> ClaimBonusResponse;
    }

    calls! {
        LeaderboardServiceClient at accounts, routed by |_| "";
        list_standings(ListStandingsRequest) -> ListStandingsResponse;
        get_my_standing(GetMyStandingRequest) -> GetMyStandingResponse;
        list_past_periods(ListPastPeriodsRequest) -> ListPastPeriodsResponse;
    }

    /// The player's chips, in the wallet and at tables.
    pub async fn balance(&self) -> Result<Balance, Status> {
        let call = |channel| async move {
            WalletServiceClient::new(channel)
                .get_balance(GetBalanceRequest {})
                .await
        };
        Ok(self
            .call(&self.0.accounts, call)
            .await?
            .balance
            .unwrap_or_default())
    }
}
