//! The wire form of an access token.

use croupier_api::accounts::v1::VerifyingKey;
use croupier_game::Timestamp;
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation};
use ring::signature::{Ed25519KeyPair, KeyPair};
use serde::{Deserialize, Serialize};

use super::{AuthError, Caller, use_ring_for_jwts};
use crate::clock;

/// The `iss` and the `aud` of every access token.
pub const AUDIENCE: &str = "croupier";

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
    seed: [u8; 32],
}

impl SigningKey {
    /// The Ed25519 key with this private seed.
    pub fn new(id: impl Into<String>, seed: &[u8; 32]) -> Self {
        Self {
            id: id.into(),
            seed: *seed,
        }
    }

    /// The half that verifies.
    pub fn verifying_key(&self) -> VerifyingKey {
        let pair =
            Ed25519KeyPair::from_seed_unchecked(&self.seed).expect("any 32 bytes are a seed");
        VerifyingKey {
            key_id: self.id.clone(),
            public_key: pair.public_key().as_ref().to_vec(),
        }
    }

    /// An access token for `caller`.
    pub fn sign(&self, caller: &Caller) -> String {
        let header = Header {
            kid: Some(self.id.clone()),
            ..Header::new(Algorithm::EdDSA)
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
        use_ring_for_jwts();
        jsonwebtoken::encode(&header, &claims, &EncodingKey::from_ed_der(&self.seed))
            .expect("a token's parts are plain data, and any 32 bytes are a seed")
    }
}

/// Checks a token's signature with the key that `find_key` gives for its id, and reads it.
/// Expiry is not checked.
pub(super) fn open(
    token: &str,
    find_key: impl FnOnce(&str) -> Result<Vec<u8>, AuthError>,
) -> Result<Caller, AuthError> {
    let key = find_key(&key_id(token).ok_or(AuthError::Invalid)?)?;
    let mut validation = Validation::new(Algorithm::EdDSA);
    validation.set_issuer(&[AUDIENCE]);
    validation.set_audience(&[AUDIENCE]);
    validation.validate_exp = false;
    use_ring_for_jwts();
    let claims: Claims = jsonwebtoken::decode(token, &DecodingKey::from_ed_der(&key), &validation)
        .map_err(|_| AuthError::Invalid)?
        .claims;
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
    let header = jsonwebtoken::decode_header(token).ok()?;
    header.kid.filter(|_| header.alg == Algorithm::EdDSA)
}
