//! Verifies JWTs from the OpenID Connect issuers that the operator has configured.

mod fetch;
mod jwk;
mod key_set;
mod settings;
pub mod spelling;

use croupier_server::auth::use_ring_for_jwts;
use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{Validation, dangerous};
use serde::Deserialize;

pub use settings::IssuerSettings;

use crate::error::Result;
use key_set::KeySet;

/// How far an issuer's clock may be from ours.
const LEEWAY_SECONDS: u64 = 30;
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
    #[error("was issued to another client: its azp is not one of this server's audiences")]
    Party,
    #[error("has expired")]
    Expired,
    #[error("is not valid yet")]
    Early,
    #[error("is not signed by one of the issuer's keys with a supported algorithm")]
    Signature,
}

/// Whom an issuer vouches for.
pub struct Verified {
    /// As the token spells it.
    pub issuer: String,
    pub subject: String,
    pub username: Option<String>,
}

#[derive(Deserialize)]
struct Claims {
    iss: String,
    sub: String,
    azp: Option<String>,
    preferred_username: Option<String>,
}

pub struct Issuers(Vec<(IssuerSettings, KeySet)>);

impl Issuers {
    pub fn new(settings: &[IssuerSettings]) -> Result<Self, String> {
        use_ring_for_jwts();
        let mut issuers = Self(Vec::new());
        for issuer in settings {
            if issuers.find_exact(&issuer.issuer).is_some() {
                return Err(format!(
                    "{} is given twice; give it once, with each audience",
                    issuer.issuer
                ));
            }
            issuers.0.push((issuer.clone(), KeySet::new(issuer)?));
        }
        Ok(issuers)
    }

    fn find_exact(&self, issuer: &str) -> Option<&(IssuerSettings, KeySet)> {
        self.0.iter().find(|(settings, _)| {
            settings.issuer.trim_end_matches('/') == issuer.trim_end_matches('/')
        })
    }

    /// An operator may have given each spelling of an issuer settings of its own.
    fn find(&self, issuer: &str) -> Option<&(IssuerSettings, KeySet)> {
        let spellings = spelling::known(issuer);
        spellings.iter().find_map(|name| self.find_exact(name))
    }

    pub async fn verify(&self, token: &str) -> Result<Verified> {
        let token = token.trim();
        // These only pick one of the operator's issuers. A token never says where keys come from.
        let unverified: Claims =
            dangerous::insecure_decode_claims(token).map_err(|_| TokenError::Malformed)?;
        let (settings, keys) = self.find(&unverified.iss).ok_or(TokenError::Issuer)?;
        let header = jsonwebtoken::decode_header(token).map_err(|_| TokenError::Signature)?;

        let mut validation = Validation::new(header.alg);
        validation.set_required_spec_claims(&["exp", "aud"]);
        validation.set_audience(&settings.audiences);
        (validation.leeway, validation.validate_nbf) = (LEEWAY_SECONDS, true);
        let verdict = |key: &jwk::Key| {
            let opened = jsonwebtoken::decode(token, key.for_header(&header)?, &validation);
            match opened {
                Ok(token) => Some(Ok(token.claims)),
                Err(failure) => refusal_of_claims(failure.kind()).map(Err),
            }
        };
        let claims: Claims = keys.find(verdict).await?.ok_or(TokenError::Signature)??;
        Ok(claims.check(settings)?)
    }
}

/// `None` if the key was not the one that signed, so that another may be tried.
fn refusal_of_claims(failure: &ErrorKind) -> Option<TokenError> {
    match failure {
        ErrorKind::InvalidAudience => Some(TokenError::Audience),
        ErrorKind::ExpiredSignature => Some(TokenError::Expired),
        ErrorKind::ImmatureSignature => Some(TokenError::Early),
        ErrorKind::MissingRequiredClaim(_)
        | ErrorKind::InvalidClaimFormat(_)
        | ErrorKind::Json(_) => Some(TokenError::Malformed),
        _ => None,
    }
}

impl Claims {
    fn check(self, settings: &IssuerSettings) -> Result<Verified, TokenError> {
        if !(1..=MAX_SUBJECT_BYTES).contains(&self.sub.len()) || self.sub.contains(char::is_control)
        {
            return Err(TokenError::Malformed);
        }
        // OpenID Connect Core, section 3.1.3.7: an authorized party must be our own client.
        if (self.azp).is_some_and(|party| !settings.audiences.contains(&party)) {
            return Err(TokenError::Party);
        }
        Ok(Verified {
            issuer: self.iss,
            subject: self.sub,
            username: self.preferred_username,
        })
    }
}
