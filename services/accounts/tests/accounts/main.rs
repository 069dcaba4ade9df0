//! The accounts service over real sockets. Every test runs on SQLite and on PostgreSQL.

#![allow(clippy::unwrap_used)]

/// Makes a call with the given fields and the rest left out, and gives the message or the status.
macro_rules! call {
    ($client:expr, $method:ident, $request:ident { $($field:ident $(: $value:expr)?),* $(,)? }) => {{
        #[allow(clippy::needless_update)]
        let request = croupier_api::accounts::v1::$request { $($field $(: $value)?,)* ..Default::default() };
        $client.$method(request).await.map(tonic::Response::into_inner)
    }};
}

mod admin;
mod audit;
mod bank;
mod casino;
mod controls;
mod economy;
mod events;
mod friends;
mod house_games;
mod identity;
mod issuer_keys;
mod keys;
mod leaderboard;
mod limits;
mod oidc;
mod overview;
mod profiles;
mod rates;
mod reports;
mod retention;
mod sessions;
mod starting;
mod studio;
mod tables;
mod tournaments;
mod transfers;
mod wallet;
