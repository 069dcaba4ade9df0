//! `TableService`. A handler converts, calls and converts back.

mod admin;
mod call;
mod hint;
mod history;
mod lobby;
mod notices;
mod seating;
mod watch;

use croupier_api::Encoded;
use croupier_api::tables::v1::table_service_server::TableService;
use croupier_api::tables::v1::*;
use croupier_holdem::table::{Command, Reply, Request as Ask};
pub(crate) use croupier_hosting::Call;
use croupier_server::error::invalid_field;
use croupier_server::{GuardedStream, StreamGuard, text};
use tonic::{Request, Response, Status};

use crate::{Tables, wire};

const MAX_CHAT_CHARS: usize = 200;

type Answer<T> = Result<Response<T>, Status>;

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
        let call = Call::of(request)?;
        let messages = self
            .people
            .screen(call.caller.player, self.watch(call).await?);
        Ok(Response::new(guard.wrap(messages)))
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
        } = self.join_any(Call::of(request)?).await?;
        Ok(Response::new(QuickJoinResponse {
            table,
            seat,
            cursor,
        }))
    }

    async fn leave_table(&self, request: Request<LeaveTableRequest>) -> Answer<LeaveTableResponse> {
        self.leave(Call::of(request)?).await.map(Response::new)
    }

    async fn top_up(&self, request: Request<TopUpRequest>) -> Answer<TopUpResponse> {
        self.add_chips(Call::of(request)?).await.map(Response::new)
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
        let ask = Ask::SitIn {
            wait_for_big_blind: call.message.wait_for_big_blind,
        };
        let cursor = self.request(&call, &call.message.table_id, ask).await?;
        Ok(Response::new(SitInResponse { cursor }))
    }

    async fn set_straddle(
        &self,
        request: Request<SetStraddleRequest>,
    ) -> Answer<SetStraddleResponse> {
        let call = Call::of(request)?;
        let ask = Ask::Straddle(call.message.straddle);
        let cursor = self.request(&call, &call.message.table_id, ask).await?;
        Ok(Response::new(SetStraddleResponse { cursor }))
    }

    async fn act(&self, request: Request<ActRequest>) -> Answer<ActResponse> {
        let call = Call::of(request)?;
        let turn = u32::try_from(call.message.turn_id)
            .ok()
            .filter(|id| *id > 0);
        let ask = Ask::Act {
            turn: turn
                .ok_or_else(|| invalid_field("turn_id", "must be that of the hand's turn"))?,
            action: wire::player_move(&call.message)?,
        };
        let cursor = self.request(&call, &call.message.table_id, ask).await?;
        Ok(Response::new(ActResponse { cursor }))
    }

    async fn act_in_advance(
        &self,
        request: Request<ActInAdvanceRequest>,
    ) -> Answer<ActInAdvanceResponse> {
        let call = Call::of(request)?;
        let ask = Ask::ActInAdvance {
            hand: wire::hand_id(&call.message.hand_id)?,
            street: wire::street(call.message.street())?,
            action: wire::advance_action(call.message.action)?,
        };
        let cursor = self.request(&call, &call.message.table_id, ask).await?;
        Ok(Response::new(ActInAdvanceResponse { cursor }))
    }

    async fn show_cards(&self, request: Request<ShowCardsRequest>) -> Answer<ShowCardsResponse> {
        let call = Call::of(request)?;
        let ask = Ask::Show {
            hand: wire::hand_id(&call.message.hand_id)?,
        };
        let cursor = self.request(&call, &call.message.table_id, ask).await?;
        Ok(Response::new(ShowCardsResponse { cursor }))
    }

    async fn add_entropy(&self, request: Request<AddEntropyRequest>) -> Answer<AddEntropyResponse> {
        let call = Call::of(request)?;
        let commitment = call.message.commitment[..].try_into();
        let ask = Ask::AddEntropy {
            commitment: commitment
                .map_err(|_| invalid_field("commitment", "must be the table's next_commitment"))?,
            entropy: call.message.entropy.clone(),
        };
        let cursor = self.request(&call, &call.message.table_id, ask).await?;
        Ok(Response::new(AddEntropyResponse { cursor }))
    }

    async fn send_chat(&self, request: Request<SendChatRequest>) -> Answer<SendChatResponse> {
        let call = Call::of(request)?;
        let text = text::chat("text", &call.message.text, MAX_CHAT_CHARS)?;
        let ask = Ask::Chat(self.people.line(&call.caller, text).await?);
        let cursor = self.request(&call, &call.message.table_id, ask).await?;
        Ok(Response::new(SendChatResponse { cursor }))
    }

    async fn get_hint(&self, request: Request<GetHintRequest>) -> Answer<GetHintResponse> {
        self.hint(Call::of(request)?).await.map(Response::new)
    }

    async fn add_bot(&self, request: Request<AddBotRequest>) -> Answer<AddBotResponse> {
        let call = Call::of(request)?;
        let id = wire::table_id(&call.message.table_id)?;
        let level = wire::bot_level("level", call.message.level)?;
        let style = wire::bot_style("style", call.message.style)?;
        let applied = self
            .command(
                &call,
                &id,
                Command::AddBot(call.caller.player, level, style),
            )
            .await?;
        let seat = if let Reply::BotSeated(seat) = applied.reply {
            seat.0.into()
        } else {
            0
        };
        Ok(Response::new(AddBotResponse {
            cursor: applied.version.to_string(),
            seat,
        }))
    }

    async fn remove_bot(&self, request: Request<RemoveBotRequest>) -> Answer<RemoveBotResponse> {
        let call = Call::of(request)?;
        let id = wire::table_id(&call.message.table_id)?;
        let command = Command::RemoveBot(call.caller.player, wire::seat_number(call.message.seat));
        let cursor = self.command(&call, &id, command).await?.version.to_string();
        Ok(Response::new(RemoveBotResponse { cursor }))
    }

    async fn list_hands(&self, request: Request<ListHandsRequest>) -> Answer<ListHandsResponse> {
        let Call { caller, message } = Call::of(request)?;
        let (hands, next_page_token) = self
            .hands(caller.player, message.page_size, &message.page_token)
            .await?;
        let hands = hands
            .iter()
            .map(|hand| wire::hand_summary(hand, caller.player))
            .collect();
        Ok(Response::new(ListHandsResponse {
            hands,
            next_page_token,
        }))
    }

    async fn get_hand(&self, request: Request<GetHandRequest>) -> Answer<GetHandResponse> {
        let call = Call::of(request)?;
        let hand = Some(wire::hand_record(
            &self.hand(&call).await?,
            call.caller.player,
        ));
        Ok(Response::new(GetHandResponse { hand }))
    }

    async fn export_hands(
        &self,
        request: Request<ExportHandsRequest>,
    ) -> Answer<ExportHandsResponse> {
        let Call { caller, message } = Call::of(request)?;
        let (hands, next_page_token) = self
            .hands(caller.player, message.page_size, &message.page_token)
            .await?;
        let section = |hand: &crate::archive::Archived| {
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
