//! What every handler starts from: a caller and a message.

pub use croupier_api::Mutation;
use croupier_game::PlayerId;
use croupier_rooms::{Host, Request, RoomId, Rooms};
use croupier_server::{Caller, text};
use sha2::{Digest, Sha256};
use tonic::Status;

/// An authenticated request.
pub struct Call<T> {
    /// Who sent it.
    pub caller: Caller,
    /// What it says.
    pub message: T,
}

impl<T> Call<T> {
    /// Fails if the request has no caller.
    pub fn of(request: tonic::Request<T>) -> Result<Self, Status> {
        Ok(Self {
            caller: Caller::of(&request)?,
            message: request.into_inner(),
        })
    }
}

impl<T: Mutation> Call<T> {
    /// What a room will know a retry of this call by.
    pub fn identity(&self) -> Result<Option<Request>, Status> {
        Ok(text::request_id(self.message.request_id())?.map(|id| {
            let contents = [T::NAME.as_bytes(), &self.message.encode_to_vec()].concat();
            Request::new(self.caller.player, id, &contents)
        }))
    }

    /// The same for a call that takes chips from a wallet, which rooms remember apart from the rest.
    pub fn payment_identity(&self) -> Result<Option<Request>, Status> {
        Ok(self.identity()?.map(Request::costly))
    }
}

/// The id of a room that `host` is opening. It follows from the request id if there is one, so that
/// a retry finds the same room.
pub fn new_room_id<H: Host>(
    rooms: &Rooms<H>,
    host: PlayerId,
    request_id: &str,
) -> Result<RoomId, Status> {
    Ok(RoomId::from_bits(match text::request_id(request_id)? {
        Some(request_id) => {
            let hash = Sha256::digest(format!("{host}{request_id}"));
            u64::from_be_bytes(std::array::from_fn(|index| hash[index]))
        }
        None => rooms.random(),
    }))
}
