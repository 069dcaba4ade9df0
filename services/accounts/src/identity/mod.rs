//! Who players are: names, passwords, sessions and the keys that sign their tokens.

mod account;
mod exchange;
pub mod export;
mod hasher;
mod idle_guests;
pub mod keys;
pub mod name;
pub mod oidc;
pub mod password;
pub mod players;
mod private_names;
mod rename;
mod reset;
pub mod revocations;
mod sessions;
mod sign_in;

use std::time::Duration;

use croupier_api::accounts::v1::{Player, Session};
use croupier_game::Timestamp;
use croupier_server::auth::KEY_PREFIX;
use croupier_server::sql::Database;
use croupier_server::{Caller, Secret, Verifier};
use ring::hmac;

use crate::Settings;
use crate::admin::log::Action;
use crate::error::{Result, StartError};
use crate::events::Outbox;

/// The longest that any replica's access tokens can last.
pub const MAX_TOKEN_TTL: Duration = Duration::from_hours(1);
/// How long a key or a revocation matters after the last token that it applies to was issued,
/// with room for clocks that disagree.
const TOKEN_HORIZON: Duration = MAX_TOKEN_TTL.saturating_add(Duration::from_mins(5));

/// A player and their session's tokens.
pub struct SignedIn {
    pub player: Option<Player>,
    pub session: Option<Session>,
}

pub struct Identity {
    pub db: Database,
    pub keys: keys::Keys,
    pub verifier: Verifier,
    mac: hmac::Key,
    hasher: hasher::Hasher,
    issuers: oidc::Issuers,
    outbox: Outbox,
    settings: Settings,
}

impl Identity {
    pub async fn open(
        db: Database,
        secret: Secret,
        settings: &Settings,
        verifier: Verifier,
    ) -> Result<Self, StartError> {
        let mac = hmac::Key::new(hmac::HMAC_SHA256, &secret.derive("sessions"));
        let issuers = oidc::Issuers::new(&settings.issuers).map_err(StartError::Issuer)?;
        let keys = keys::Keys::new(secret, settings.signing_key_ttl);
        keys.maintain(&db)
            .await
            .map_err(|cause| StartError::Keys(cause.to_string()))?;
        Ok(Self {
            db,
            keys,
            verifier,
            mac,
            hasher: hasher::Hasher::default(),
            issuers,
            outbox: Outbox::of(settings),
            settings: settings.clone(),
        })
    }

    pub async fn reissue(&self, access_token: &str, expires_at: Timestamp) -> Result<String> {
        let caller = self
            .verifier
            .verify(access_token)
            .map_err(tonic::Status::from)?;
        let key = self
            .keys
            .signer(&mut *self.db.pool().acquire().await?)
            .await?;
        Ok(key.sign(&Caller {
            expires_at,
            ..caller
        }))
    }

    /// The secret of the named key that an action makes. A retry by the same caller gets it again.
    pub fn key_secret(&self, action: &Action, at: Timestamp) -> String {
        let at = at.as_millis().to_string();
        let tag = self.tag(&[
            "named key",
            &action.id,
            &action.subject,
            &action.key_name,
            &at,
        ]);
        format!("{KEY_PREFIX}{tag}")
    }

    /// 64 hexadecimal digits that only the holder of the secret can work out from `parts`.
    fn tag(&self, parts: &[&str]) -> String {
        hex::encode(hmac::sign(&self.mac, &Self::message(parts)))
    }

    fn is_tag(&self, offered: &str, parts: &[&str]) -> bool {
        hex::decode(offered)
            .is_ok_and(|tag| hmac::verify(&self.mac, &Self::message(parts), &tag).is_ok())
    }

    fn message(parts: &[&str]) -> Vec<u8> {
        serde_json::to_vec(parts).expect("strings are plain data")
    }
}
