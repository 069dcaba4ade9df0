//! Public keys as RFC 7517 writes them.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use ring::signature::{
    self as algorithm, RsaParameters, RsaPublicKeyComponents, UnparsedPublicKey,
    VerificationAlgorithm,
};
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Jwk {
    kty: String,
    kid: Option<String>,
    alg: Option<String>,
    #[serde(rename = "use")]
    purpose: Option<String>,
    crv: String,
    n: String,
    e: String,
    x: String,
    y: String,
}

/// Reads a JWK set.
pub fn parse_set(json: &[u8]) -> Result<Vec<Jwk>, String> {
    #[derive(Deserialize)]
    struct Set {
        keys: Vec<Jwk>,
    }
    let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
    serde_json::from_slice(json)
        .map(|set: Set| set.keys)
        .map_err(|cause| format!("not a JWK set: {cause}"))
}

impl Jwk {
    /// Whether this key made `signature`. The algorithm must suit the key, so `none` and the
    /// symmetric ones never pass.
    pub fn verifies(&self, alg: &str, kid: Option<&str>, message: &[u8], signature: &[u8]) -> bool {
        let agrees = |ours: &Option<String>, theirs: Option<&str>| {
            ours.as_deref().zip(theirs).is_none_or(|(a, b)| a == b)
        };
        if !agrees(&self.kid, kid)
            || !agrees(&self.alg, Some(alg))
            || !agrees(&self.purpose, Some("sig"))
        {
            return false;
        }
        let rsa = |parameters: &RsaParameters| {
            // Some issuers write the modulus with a leading zero, as a signed integer has.
            let n: Vec<_> = bytes(&self.n)
                .into_iter()
                .skip_while(|&byte| byte == 0)
                .collect();
            RsaPublicKeyComponents {
                n,
                e: bytes(&self.e),
            }
            .verify(parameters, message, signature)
            .is_ok()
        };
        let curve = |algorithm: &'static dyn VerificationAlgorithm, key: Vec<u8>| {
            UnparsedPublicKey::new(algorithm, key)
                .verify(message, signature)
                .is_ok()
        };
        let point = || [vec![4], bytes(&self.x), bytes(&self.y)].concat();
        match (self.kty.as_str(), self.crv.as_str(), alg) {
            ("RSA", _, "RS256") => rsa(&algorithm::RSA_PKCS1_2048_8192_SHA256),
            ("RSA", _, "RS384") => rsa(&algorithm::RSA_PKCS1_2048_8192_SHA384),
            ("RSA", _, "RS512") => rsa(&algorithm::RSA_PKCS1_2048_8192_SHA512),
            ("RSA", _, "PS256") => rsa(&algorithm::RSA_PSS_2048_8192_SHA256),
            ("RSA", _, "PS384") => rsa(&algorithm::RSA_PSS_2048_8192_SHA384),
            ("RSA", _, "PS512") => rsa(&algorithm::RSA_PSS_2048_8192_SHA512),
            ("EC", "P-256", "ES256") => curve(&algorithm::ECDSA_P256_SHA256_FIXED, point()),
            ("EC", "P-384", "ES384") => curve(&algorithm::ECDSA_P384_SHA384_FIXED, point()),
            ("OKP", "Ed25519", "EdDSA" | "Ed25519") => curve(&algorithm::ED25519, bytes(&self.x)),
            _ => false,
        }
    }
}

fn bytes(field: &str) -> Vec<u8> {
    BASE64
        .decode(field.trim_end_matches('='))
        .unwrap_or_default()
}
