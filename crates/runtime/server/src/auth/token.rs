//! The wire form of an access token.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use croupier_api::accounts::v1::VerifyingKey;
use croupier_game::Timestamp;
use ring::signature::{ED25519, Ed25519KeyPair, KeyPair, UnparsedPublicKey};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{AuthError, Caller};
use crate::clock;

/// The `iss` and the `aud` of every access token.
pub const AUDIENCE: &str = "croupier";
const ALGORITHM: &str = "EdDSA";

#[derive(Serialize, Deserialize)]
struct Header {
    alg: String,
    kid: String,
    typ: String,
}

#[derive(Serialize, Deserialize)]
struct Claims {
    iss: String,
    aud: String,
    sub: String,
    iat: u64,
    exp: u64,
    sid: String,
    name: String,
    guest: bool,
    #[serde(rename = "gen")]
    generation: i64,
}

/// A key that signs access tokens.
pub struct SigningKey {
    id: String,
    pair: Ed25519KeyPair,
}

impl SigningKey {
    /// The Ed25519 key with this private seed.
    pub fn new(id: impl Into<String>, seed: &[u8; 32]) -> Self {
        let pair = Ed25519KeyPair::from_seed_unchecked(seed).expect("any 32 bytes are a seed");
        Self {
            id: id.into(),
            pair,
        }
    }

    /// The half that verifies.
    pub fn verifying_key(&self) -> VerifyingKey {
        VerifyingKey {
            key_id: self.id.clone(),
            public_key: self.pair.public_key().as_ref().to_vec(),
        }
    }

    /// An access token for `caller`.
    pub fn sign(&self, caller: &Caller) -> String {
        let header = Header {
            alg: ALGORITHM.into(),
            kid: self.id.clone(),
            typ: "JWT".into(),
        };
        let claims = Claims {
            iss: AUDIENCE.into(),
            aud: AUDIENCE.into(),
            sub: caller.player.to_string(),
            iat: clock::now().as_millis() / 1000,
            exp: caller.expires_at.as_millis() / 1000,
            sid: caller.session.to_string(),
            name: caller.name.to_string(),
            guest: caller.guest,
            generation: caller.generation,
        };
        let signed = format!("{}.{}", encode(&header), encode(&claims));
        format!(
            "{signed}.{}",
            BASE64.encode(self.pair.sign(signed.as_bytes()))
        )
    }
}

/// Checks a token's signature with the key that `find_key` gives for its id, and reads it.
/// Expiry is not checked.
pub(super) fn open(
    token: &str,
    find_key: impl FnOnce(&str) -> Result<Vec<u8>, AuthError>,
) -> Result<Caller, AuthError> {
    let (signed, signature) = token.rsplit_once('.').ok_or(AuthError::Invalid)?;
    let (header, claims) = signed.split_once('.').ok_or(AuthError::Invalid)?;
    let header: Header = decode(header)?;
    let signature = BASE64.decode(signature).map_err(|_| AuthError::Invalid)?;
    if header.alg != ALGORITHM {
        return Err(AuthError::Invalid);
    }
    UnparsedPublicKey::new(&ED25519, find_key(&header.kid)?)
        .verify(signed.as_bytes(), &signature)
        .map_err(|_| AuthError::Invalid)?;
    let claims: Claims = decode(claims)?;
    if claims.iss != AUDIENCE || claims.aud != AUDIENCE {
        return Err(AuthError::Invalid);
    }
    Ok(Caller {
        player: claims.sub.parse().map_err(|_| AuthError::Invalid)?,
        name: claims.name.into(),
        guest: claims.guest,
        session: claims.sid.into(),
        generation: claims.generation,
        expires_at: Timestamp::from_millis(claims.exp.saturating_mul(1000)),
    })
}

/// The id of the key that a token claims to be signed with.
pub(crate) fn key_id(token: &str) -> Option<String> {
    let header: Header = decode(token.split_once('.')?.0).ok()?;
    Some(header.kid)
}

fn encode(part: &impl Serialize) -> String {
    BASE64.encode(serde_json::to_vec(part).expect("a token's parts are plain data"))
}

fn decode<T: DeserializeOwned>(part: &str) -> Result<T, AuthError> {
    let json = BASE64.decode(part).map_err(|_| AuthError::Invalid)?;
    serde_json::from_slice(&json).map_err(|_| AuthError::Invalid)
}
