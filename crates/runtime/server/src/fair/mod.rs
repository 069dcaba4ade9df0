//! Shares what is scarce between players, so that a few who ask for much delay only themselves.
//!
//! [`Places`] bounds how much may be asked for at once, and keeps some room for those who hold
//! little. A [`FairPool`] then says who goes next, in the order of a [`FairQueue`].

mod places;
mod pool;
mod queue;
mod service;

use croupier_game::PlayerId;
use http::Extensions;

pub use places::{NoPlace, Place, Places};
pub use pool::{FairPool, Priority, Turn, half_the_cores};
pub use queue::FairQueue;
pub use service::DatabaseTurns;

use crate::ClientAddress;
use crate::layers::Principal;

/// The header in which an internal call names the player whom it is for.
pub const FOR_PLAYER: &str = "croupier-for-player";

/// Whose share something is taken from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Claimant {
    /// A caller with a token.
    Player(PlayerId),
    /// All the callers at an address, without a token.
    Stranger(ClientAddress),
    /// One of our services, for a player. This is apart from that player's own share.
    ServiceFor(PlayerId),
    /// One of our services, for nobody in particular.
    Service,
}

impl Claimant {
    /// Who made a call, on either listener.
    pub fn of<T>(request: &tonic::Request<T>) -> Self {
        let named = || {
            let player = request.metadata().get(FOR_PLAYER)?;
            player.to_str().ok()?.parse().ok()
        };
        match Self::caller(request.extensions()) {
            Self::Service => named().map_or(Self::Service, Self::ServiceFor),
            public => public,
        }
    }

    /// The public listener leaves a [`Principal`] on every call that it lets in.
    pub(crate) fn caller(extensions: &Extensions) -> Self {
        match extensions.get() {
            Some(&Principal::Player(player)) => Self::Player(player),
            Some(&Principal::Stranger(address)) => Self::Stranger(address),
            None => Self::Service,
        }
    }

    /// Our own services come first.
    pub fn priority(self) -> Priority {
        match self {
            Self::Player(_) | Self::Stranger(_) => Priority::Ordinary,
            Self::ServiceFor(_) | Self::Service => Priority::Urgent,
        }
    }
}

#[cfg(test)]
fn player(number: u64) -> Claimant {
    Claimant::Player(PlayerId::person(number))
}
