//! `TableService`. A handler converts, calls and converts back.

mod act;
mod admin;
mod hint;
mod history;
mod lobby;
mod notices;
mod player_tables;
mod seating;
mod tournament_notices;
mod watch;

use croupier_api::Encoded;
use croupier_api::tables::v1::table_service_server::TableService;
use croupier_api::tables::v1::*;
use croupier_holdem::table::{Command, Order, Play, Request as Ask};
use croupier_hosting::{Call, Mutation};
use croupier_server::error::invalid_field;
use croupier_server::{GuardedStream, StreamGuard};
use croupier_table_host::wire::{self as common, positive, seat_number, table_id};
use tonic::{Request, Response, Status};

use crate::service::Tables;
use crate::wire;

type Answer<T> = Result<Response<T>, Status>;

impl Tables {
    /// Carries out a call's command at the table that it names, and gives the cursor of the result.
    async fn command(
        &self,
        call: &Call<impl Mutation>,
        table_id: &str,
        command: Command,
    ) -> Result<String, Status> {
        let applied = self.host.rooms.call(call, table_id, command).await?;
        Ok(applied.version.to_string())
    }

    /// The same for a seated player's request.
    async fn request(
        &self,
        call: &Call<impl Mutation>,
        table_id: &str,
        request: Ask,
    ) -> Result<String, Status> {
        (self.command(call, table_id, Command::Seated(call.caller.player, request))).await
    }
}

#[tonic::async_trait]
impl TableService for Tables {
    type WatchTablesStream = GuardedStream<Encoded>;

    async fn list_tables(&self, request: Request<ListTablesRequest>) -> Answer<ListTablesResponse> {
        self.list(request.into_inner()).await.map(Response::new)
    }

    async fn list_my_tables(
        &self,
        request: Request<ListMyTablesRequest>,
    ) -> Answer<ListMyTablesResponse> {
        self.list_own(Call::of(request)?).await.map(Response::new)
    }

    async fn get_table(&self, request: Request<GetTableRequest>) -> Answer<GetTableResponse> {
        self.get(Call::of(request)?).await.map(Response::new)
    }

    async fn watch_tables(
        &self,
        request: Request<WatchTablesRequest>,
    ) -> Answer<GuardedStream<Encoded>> {
        let guard = StreamGuard::of(&request)?;
        let Call { caller, message } = Call::of(request)?;
        let messages = self.watch(caller.player, message).await?;
        Ok(guard.respond(messages))
    }

    async fn create_table(
        &self,
        request: Request<CreateTableRequest>,
    ) -> Answer<CreateTableResponse> {
        self.create(Call::of(request)?).await.map(Response::new)
    }

    async fn join_table(&self, request: Request<JoinTableRequest>) -> Answer<JoinTableResponse> {
        self.join(Call::of(request)?).await.map(Response::new)
    }

    async fn quick_join(&self, request: Request<QuickJoinRequest>) -> Answer<QuickJoinResponse> {
        let JoinTableResponse {
            table,
            seat,
            cursor,
            sequence,
        } = self.join_any(Call::of(request)?).await?;
        Ok(Response::new(QuickJoinResponse {
            table,
            seat,
            cursor,
            sequence,
        }))
    }

    async fn join_waiting_list(
        &self,
        request: Request<JoinWaitingListRequest>,
    ) -> Answer<JoinWaitingListResponse> {
        let cursor = self.wait(Call::of(request)?).await?;
        Ok(Response::new(JoinWaitingListResponse { cursor }))
    }

    async fn leave_waiting_list(
        &self,
        request: Request<LeaveWaitingListRequest>,
    ) -> Answer<LeaveWaitingListResponse> {
        let call = Call::of(request)?;
        let command = Command::StopWaiting(call.caller.player);
        let cursor = self.command(&call, &call.message.table_id, command).await?;
        Ok(Response::new(LeaveWaitingListResponse { cursor }))
    }

    async fn leave_table(&self, request: Request<LeaveTableRequest>) -> Answer<LeaveTableResponse> {
        let call = Call::of(request)?;
        let (id, who) = (table_id(&call.message.table_id)?, call.caller.player);
        let leaving = (who, call.message.after_hand);
        let (chips, version) = (self.host.cashier.leave(&id, call.identity()?, leaving)).await?;
        Ok(Response::new(LeaveTableResponse {
            cursor: version.to_string(),
            cashed_out: chips.map(|chips| chips.0),
        }))
    }

    async fn top_up(&self, request: Request<TopUpRequest>) -> Answer<TopUpResponse> {
        let call = Call::of(request)?;
        let (id, identity) = (table_id(&call.message.table_id)?, call.payment_identity()?);
        let buying = (call.caller.player, positive(call.message.amount));
        let (amount, version) = self.host.cashier.top_up(&id, identity, buying).await?;
        Ok(Response::new(TopUpResponse {
            cursor: version.to_string(),
            amount: amount.0,
        }))
    }

    async fn set_auto_top_up(
        &self,
        request: Request<SetAutoTopUpRequest>,
    ) -> Answer<SetAutoTopUpResponse> {
        let call = Call::of(request)?;
        let ask = Ask::SetAutoTopUp(call.message.auto_top_up.map(common::auto_top_up));
        let cursor = self.request(&call, &call.message.table_id, ask).await?;
        Ok(Response::new(SetAutoTopUpResponse { cursor }))
    }

    async fn sit_out(&self, request: Request<SitOutRequest>) -> Answer<SitOutResponse> {
        let call = Call::of(request)?;
        let cursor = self
            .request(&call, &call.message.table_id, Ask::SitOut)
            .await?;
        Ok(Response::new(SitOutResponse { cursor }))
    }

    async fn sit_in(&self, request: Request<SitInRequest>) -> Answer<SitInResponse> {
        let call = Call::of(request)?;
        let ask = Ask::Play(Play::SitIn {
            wait_for_big_blind: call.message.wait_for_big_blind,
        });
        let cursor = self.request(&call, &call.message.table_id, ask).await?;
        Ok(Response::new(SitInResponse { cursor }))
    }

    async fn set_straddle(
        &self,
        request: Request<SetStraddleRequest>,
    ) -> Answer<SetStraddleResponse> {
        let call = Call::of(request)?;
        let ask = Ask::Play(Play::Straddle(call.message.straddle));
        let cursor = self.request(&call, &call.message.table_id, ask).await?;
        Ok(Response::new(SetStraddleResponse { cursor }))
    }

    async fn act(&self, request: Request<ActRequest>) -> Answer<ActResponse> {
        self.take_turn(Call::of(request)?).await.map(Response::new)
    }

    async fn act_in_advance(
        &self,
        request: Request<ActInAdvanceRequest>,
    ) -> Answer<ActInAdvanceResponse> {
        let call = Call::of(request)?;
        let ask = Ask::Play(Play::ActInAdvance {
            hand: wire::hand_id(&call.message.hand_id)?,
            street: wire::street(call.message.street())?,
            action: wire::advance_action(call.message.action)?,
        });
        let cursor = self.request(&call, &call.message.table_id, ask).await?;
        Ok(Response::new(ActInAdvanceResponse { cursor }))
    }

    async fn show_cards(&self, request: Request<ShowCardsRequest>) -> Answer<ShowCardsResponse> {
        let call = Call::of(request)?;
        let ask = Ask::Play(Play::Show {
            hand: wire::hand_id(&call.message.hand_id)?,
        });
        let cursor = self.request(&call, &call.message.table_id, ask).await?;
        Ok(Response::new(ShowCardsResponse { cursor }))
    }

    async fn add_entropy(&self, request: Request<AddEntropyRequest>) -> Answer<AddEntropyResponse> {
        let call = Call::of(request)?;
        let commitment = call.message.commitment[..].try_into();
        let ask = Ask::Play(Play::AddEntropy {
            commitment: commitment
                .map_err(|_| invalid_field("commitment", "must be the table's next_commitment"))?,
            entropy: call.message.entropy.clone(),
        });
        let cursor = self.request(&call, &call.message.table_id, ask).await?;
        Ok(Response::new(AddEntropyResponse { cursor }))
    }

    async fn send_chat(&self, request: Request<SendChatRequest>) -> Answer<SendChatResponse> {
        let call = Call::of(request)?;
        let text = common::chat(&call.message.text)?;
        let ask = Ask::Chat(self.host.people.line(call.caller.player, text).await?);
        let cursor = self.request(&call, &call.message.table_id, ask).await?;
        Ok(Response::new(SendChatResponse { cursor }))
    }

    async fn send_emote(&self, request: Request<SendEmoteRequest>) -> Answer<SendEmoteResponse> {
        let call = Call::of(request)?;
        let emote = common::emote(call.message.emote(), call.message.target_seat)?;
        let ask = Ask::Chat(self.host.people.line(call.caller.player, emote).await?);
        let cursor = self.request(&call, &call.message.table_id, ask).await?;
        Ok(Response::new(SendEmoteResponse { cursor }))
    }

    async fn get_hint(&self, request: Request<GetHintRequest>) -> Answer<GetHintResponse> {
        self.hint(Call::of(request)?).await.map(Response::new)
    }

    async fn add_bot(&self, request: Request<AddBotRequest>) -> Answer<AddBotResponse> {
        self.seat_bot(Call::of(request)?).await.map(Response::new)
    }

    async fn remove_bot(&self, request: Request<RemoveBotRequest>) -> Answer<RemoveBotResponse> {
        let call = Call::of(request)?;
        let order = Order::RemoveBot(call.caller.player, seat_number(call.message.seat));
        let cursor = (self.command(&call, &call.message.table_id, Command::Order(order))).await?;
        Ok(Response::new(RemoveBotResponse { cursor }))
    }

    async fn remove_guest(
        &self,
        request: Request<RemoveGuestRequest>,
    ) -> Answer<RemoveGuestResponse> {
        let call = Call::of(request)?;
        let command = Command::RemoveGuest {
            host: call.caller.player,
            guest: common::player_id(&call.message.player_id)?,
        };
        let cursor = self.command(&call, &call.message.table_id, command).await?;
        Ok(Response::new(RemoveGuestResponse { cursor }))
    }

    async fn list_hands(&self, request: Request<ListHandsRequest>) -> Answer<ListHandsResponse> {
        let Call { caller, message } = Call::of(request)?;
        let page = self.hand_summaries(caller.player, message.page_size, &message.page_token);
        let (hands, next_page_token) = page.await?;
        Ok(Response::new(ListHandsResponse {
            hands,
            next_page_token,
        }))
    }

    async fn get_hand(&self, request: Request<GetHandRequest>) -> Answer<GetHandResponse> {
        let Call { caller, message } = Call::of(request)?;
        let found = self.hand(caller.player, &message.hand_id, &message.table_id);
        let hand = Some(wire::hand_record(&found.await?, caller.player));
        Ok(Response::new(GetHandResponse { hand }))
    }

    async fn review_hand(&self, request: Request<ReviewHandRequest>) -> Answer<ReviewHandResponse> {
        self.review(Call::of(request)?).await.map(Response::new)
    }

    async fn export_hands(
        &self,
        request: Request<ExportHandsRequest>,
    ) -> Answer<ExportHandsResponse> {
        let Call { caller, message } = Call::of(request)?;
        let (hands, next_page_token) = self
            .hands(caller.player, message.page_size, &message.page_token)
            .await?;
        let section = |hand: &history::Archived| {
            format!(
                "[{}]\n{}\n",
                hand.record.id(),
                wire::phh(hand, caller.player)
            )
        };
        let phhs = hands.iter().map(section).collect();
        Ok(Response::new(ExportHandsResponse {
            phhs,
            next_page_token,
        }))
    }
}
