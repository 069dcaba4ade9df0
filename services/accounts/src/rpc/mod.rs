//! The gRPC handlers. Each converts a request, calls, and converts back.

mod access;
mod account;
mod admin;
mod control;
mod fields;
mod info;
mod leaderboard;
mod ledger;
mod limit;
mod moderation;
mod people;
mod report;
mod wallet;

pub use access::{AccessRpc, jwks};
pub use account::AccountRpc;
pub use admin::AdminRpc;
pub use control::ControlRpc;
pub use info::InfoRpc;
pub use leaderboard::LeaderboardRpc;
pub use ledger::LedgerRpc;
pub use limit::LimitRpc;
pub use moderation::ModerationRpc;
pub use people::PeopleRpc;
pub use report::ReportRpc;
pub use wallet::WalletRpc;

type Reply<T> = Result<tonic::Response<T>, tonic::Status>;
