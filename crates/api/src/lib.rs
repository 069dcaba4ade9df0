//! The code generated from `proto/`: messages, clients and servers.
//!
//! Modules follow the protobuf packages, as in `croupier_api::tables::v1`.

pub mod cards;
mod codec;
mod encoded;
pub mod error;
pub mod features;
mod mutation;
mod reason;

#[allow(missing_docs, clippy::all, rustdoc::all)]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/packages.rs"));
}

pub use codec::LeanCodec;
pub use encoded::Encoded;
pub use generated::croupier::*;
pub use mutation::Mutation;

/// Every proto file as an encoded `FileDescriptorSet`, for reflection.
pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));
