//! The gRPC handlers. Each converts a request, calls, and converts back.

mod access;
mod account;
mod admin;
mod bonus;
mod control;
mod events;
pub mod fields;
mod friend;
mod info;
mod key;
mod leaderboard;
mod ledger;
mod limit;
mod moderation;
pub mod mount;
mod overview;
mod people;
mod relay;
mod report;
mod support;
mod wallet;

type Reply<T> = Result<tonic::Response<T>, tonic::Status>;
