//! Verifies JWTs from the OpenID Connect issuers that the operator has configured.

mod jwk;
mod key_set;
mod settings;

use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use croupier_game::Timestamp;
use croupier_server::clock;
use serde::Deserialize;
use serde::de::DeserializeOwned;

pub use settings::IssuerSettings;

use crate::error::Result;
use key_set::KeySet;

/// How far an issuer's clock may be from ours.
const LEEWAY: Duration = Duration::from_secs(30);
const MAX_SUBJECT_BYTES: usize = 255;

/// Why an identity token was refused; each completes "the identity token …".
#[derive(Debug, thiserror::Error)]
pub enum TokenError {
    #[error("is not a JWT with iss, sub, aud and exp claims")]
    Malformed,
    #[error("is from an issuer that this server does not accept")]
    Issuer,
    #[error("is for another audience")]
    Audience,
    #[error("has expired")]
    Expired,
    #[error("is not valid yet")]
    Early,
    #[error("is not signed by one of the issuer's keys with a supported algorithm")]
    Signature,
}

/// Whom an issuer vouches for.
pub struct Verified {
    pub issuer: String,
    pub subject: String,
    pub username: Option<String>,
}

#[derive(Deserialize)]
struct Header {
    alg: String,
    kid: Option<String>,
    crit: Option<serde_json::Value>,
}

#[derive(Deserialize)]
struct Claims {
    iss: String,
    sub: String,
    aud: Audience,
    exp: f64,
    nbf: Option<f64>,
    preferred_username: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Audience {
    One(String),
    Many(Vec<String>),
}

pub struct Issuers(Vec<(IssuerSettings, KeySet)>);

impl Issuers {
    pub fn new(settings: &[IssuerSettings]) -> Result<Self, String> {
        let mut issuers = Self(Vec::new());
        for issuer in settings {
            if issuers.find(&issuer.issuer).is_some() {
                return Err(format!(
                    "{} is given twice; give it once, with each audience",
                    issuer.issuer
                ));
            }
            issuers.0.push((issuer.clone(), KeySet::new(issuer)?));
        }
        Ok(issuers)
    }

    fn find(&self, issuer: &str) -> Option<&(IssuerSettings, KeySet)> {
        self.0.iter().find(|(settings, _)| {
            settings.issuer.trim_end_matches('/') == issuer.trim_end_matches('/')
        })
    }

    pub async fn verify(&self, token: &str) -> Result<Verified> {
        let (signed, signature) = token.trim().rsplit_once('.').ok_or(TokenError::Malformed)?;
        let (header, claims) = signed.split_once('.').ok_or(TokenError::Malformed)?;
        let (header, claims): (Header, Claims) = (decode(header)?, decode(claims)?);
        let signature = BASE64
            .decode(signature)
            .map_err(|_| TokenError::Malformed)?;
        let (settings, keys) = self.find(&claims.iss).ok_or(TokenError::Issuer)?;
        claims.check(settings, clock::now())?;

        // A token never chooses where keys come from, and no extension that it insists on is known.
        let verifies = |key: &jwk::Jwk| {
            key.verifies(
                &header.alg,
                header.kid.as_deref(),
                signed.as_bytes(),
                &signature,
            )
        };
        if header.crit.is_some() || !keys.any(verifies).await? {
            return Err(TokenError::Signature.into());
        }
        Ok(Verified {
            issuer: claims.iss,
            subject: claims.sub,
            username: claims.preferred_username,
        })
    }
}

impl Claims {
    fn check(&self, settings: &IssuerSettings, now: Timestamp) -> Result<(), TokenError> {
        let time = |seconds: f64| Timestamp::from_millis((seconds * 1000.0) as u64);
        let audiences = match &self.aud {
            Audience::One(audience) => std::slice::from_ref(audience),
            Audience::Many(audiences) => audiences,
        };
        if !(1..=MAX_SUBJECT_BYTES).contains(&self.sub.len()) || self.sub.contains(char::is_control)
        {
            Err(TokenError::Malformed)
        } else if !audiences
            .iter()
            .any(|audience| settings.audiences.contains(audience))
        {
            Err(TokenError::Audience)
        } else if time(self.exp) + LEEWAY <= now {
            Err(TokenError::Expired)
        } else if self.nbf.is_some_and(|start| time(start) > now + LEEWAY) {
            Err(TokenError::Early)
        } else {
            Ok(())
        }
    }
}

fn decode<T: DeserializeOwned>(part: &str) -> Result<T, TokenError> {
    let json = BASE64.decode(part).map_err(|_| TokenError::Malformed)?;
    serde_json::from_slice(&json).map_err(|_| TokenError::Malformed)
}
