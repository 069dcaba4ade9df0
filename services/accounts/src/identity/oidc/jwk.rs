//! Public keys as RFC 7517 writes them.

use jsonwebtoken::jwk::{Jwk, PublicKeyUse};
use jsonwebtoken::{DecodingKey, Header};
use serde::Deserialize;
use serde_json::Value;

/// One of an issuer's keys for signatures.
pub struct Key {
    jwk: Jwk,
    decoding: DecodingKey,
}

/// Reads a JWK set. Keys of an unknown kind, or for another use, are passed over.
pub fn parse_set(json: &[u8]) -> Result<Vec<Key>, String> {
    #[derive(Deserialize)]
    struct Set {
        keys: Vec<Value>,
    }
    let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
    serde_json::from_slice(json)
        .map(|set: Set| set.keys.into_iter().filter_map(Key::parse).collect())
        .map_err(|cause| format!("not a JWK set: {cause}"))
}

impl Key {
    fn parse(mut json: Value) -> Option<Self> {
        // Some issuers pad their Base64, which the RFC forbids.
        for field in ["n", "e", "x", "y"] {
            if let Some(Value::String(text)) = json.get_mut(field) {
                text.truncate(text.trim_end_matches('=').len());
            }
        }
        let jwk: Jwk = serde_json::from_value(json).ok()?;
        let decoding = DecodingKey::from_jwk(&jwk).ok()?;
        let purpose = &jwk.common.public_key_use;
        matches!(purpose, None | Some(PublicKeyUse::Signature)).then_some(Self { jwk, decoding })
    }

    /// This key, unless its id or its algorithm rules it out for a token with this header.
    pub fn for_header(&self, header: &Header) -> Option<&DecodingKey> {
        let ours = &self.jwk.common;
        let ids = ours.key_id.as_ref().zip(header.kid.as_ref());
        let fits = ids.is_none_or(|(ours, theirs)| ours == theirs)
            && (ours.key_algorithm).is_none_or(|ours| ours == header.alg.into());
        fits.then_some(&self.decoding)
    }
}
