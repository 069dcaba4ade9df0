//! What every handler starts from: a caller and a message.

use croupier_api::tables::v1 as pb;
use croupier_holdem::table::{Command, Reply, Request};
use croupier_rooms::{Applied, RoomId};
use croupier_server::{Caller, text};
use prost::Message;
use tonic::Status;

use crate::error::apply_status;
use crate::{Tables, wire};

pub(crate) struct Call<T> {
    pub caller: Caller,
    pub message: T,
}

impl<T> Call<T> {
    pub fn of(request: tonic::Request<T>) -> Result<Self, Status> {
        Ok(Self {
            caller: Caller::of(&request)?,
            message: request.into_inner(),
        })
    }
}

/// A request that changes something, and so may carry a request id.
pub(crate) trait Mutation: Message {
    /// Tells apart two RPCs whose requests encode alike.
    const NAME: &str;

    fn request_id(&self) -> &str;
}

macro_rules! mutations {
    ($($name:ident),*) => {$(
        impl Mutation for pb::$name {
            const NAME: &str = stringify!($name);

            fn request_id(&self) -> &str {
                &self.request_id
            }
        }
    )*};
}

mutations! {
    ActInAdvanceRequest, ActRequest, AddBotRequest, AddEntropyRequest, JoinTableRequest,
    LeaveTableRequest, QuickJoinRequest, RemoveBotRequest, SendChatRequest, SetStraddleRequest,
    ShowCardsRequest, SitInRequest, SitOutRequest, TopUpRequest
}

impl<T: Mutation> Call<T> {
    /// What a room will know a retry of this call by.
    pub fn identity(&self) -> Result<Option<croupier_rooms::Request>, Status> {
        Ok(text::request_id(self.message.request_id())?.map(|id| {
            let contents = [T::NAME.as_bytes(), &self.message.encode_to_vec()].concat();
            let request = croupier_rooms::Request::new(self.caller.player, id, &contents);
            let pays = ["JoinTableRequest", "QuickJoinRequest", "TopUpRequest"].contains(&T::NAME);
            if pays { request.costly() } else { request }
        }))
    }
}

impl Tables {
    pub(super) async fn command(
        &self,
        call: &Call<impl Mutation>,
        id: &RoomId,
        command: Command,
    ) -> Result<Applied<Reply>, Status> {
        self.rooms
            .apply(id, call.identity()?, command)
            .await
            .map_err(apply_status)
    }

    /// Carries out a seated player's request, and gives the cursor of its result.
    pub(super) async fn request(
        &self,
        call: &Call<impl Mutation>,
        table_id: &str,
        request: Request,
    ) -> Result<String, Status> {
        let command = Command::Seated(call.caller.player, request);
        Ok(self
            .command(call, &wire::table_id(table_id)?, command)
            .await?
            .version
            .to_string())
    }
}
