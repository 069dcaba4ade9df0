//! The requests that can be retried safely.

use prost::Message;

/// A request that changes something, and so has a `request_id`. Every such message in `proto/`
/// implements it.
pub trait Mutation: Message {
    /// Tells apart two RPCs whose requests encode alike.
    const NAME: &str;

    /// As the caller sent it.
    fn request_id(&self) -> &str;
}

include!(concat!(env!("OUT_DIR"), "/mutations.rs"));
