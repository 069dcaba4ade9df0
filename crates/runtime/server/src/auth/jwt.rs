//! Has `jsonwebtoken` do its cryptography with `ring`, for which it has no backend of its own.

use jsonwebtoken::crypto::{CryptoProvider, JwtSigner, JwtVerifier, KeyUtils};
use jsonwebtoken::errors::{ErrorKind, Result};
use jsonwebtoken::signature::{self, Signer, Verifier};
use jsonwebtoken::{Algorithm, DecodingKey, DecodingKeyKind, EncodingKey};
use ring::signature::{
    self as scheme, Ed25519KeyPair, RsaPublicKeyComponents, UnparsedPublicKey,
    VerificationAlgorithm,
};

static RING: CryptoProvider = CryptoProvider {
    signer_factory: signer,
    verifier_factory: verifier,
    key_utils: KeyUtils::new_unimplemented(),
};

/// Call this before `jsonwebtoken` signs or verifies anything.
///
/// It then verifies with public keys only, so a symmetric algorithm never passes. It signs with
/// EdDSA only, and takes the 32 bytes of a seed as the key.
pub fn use_ring_for_jwts() {
    let _already_in_use = RING.install_default();
}

struct Ed25519(Ed25519KeyPair);

fn signer(algorithm: &Algorithm, seed: &EncodingKey) -> Result<Box<dyn JwtSigner>> {
    if *algorithm != Algorithm::EdDSA {
        return Err(ErrorKind::InvalidAlgorithm.into());
    }
    let pair = Ed25519KeyPair::from_seed_unchecked(seed.as_bytes());
    Ok(Box::new(Ed25519(pair.or(Err(ErrorKind::InvalidEddsaKey))?)))
}

impl Signer<Vec<u8>> for Ed25519 {
    fn try_sign(&self, message: &[u8]) -> std::result::Result<Vec<u8>, signature::Error> {
        Ok(self.0.sign(message).as_ref().to_vec())
    }
}

impl JwtSigner for Ed25519 {
    fn algorithm(&self) -> Algorithm {
        Algorithm::EdDSA
    }
}

struct PublicKey(Algorithm, DecodingKey);

fn verifier(algorithm: &Algorithm, key: &DecodingKey) -> Result<Box<dyn JwtVerifier>> {
    if algorithm.family() != key.family() {
        return Err(ErrorKind::InvalidAlgorithm.into());
    }
    Ok(Box::new(PublicKey(*algorithm, key.clone())))
}

impl PublicKey {
    fn made(&self, message: &[u8], signature: &[u8]) -> bool {
        let rsa = |parameters| match self.1.kind() {
            DecodingKeyKind::RsaModulusExponent { n, e } => {
                // Some issuers write the modulus with a leading zero, as a signed integer has.
                let n = &n[n.iter().take_while(|&&byte| byte == 0).count()..];
                let key = RsaPublicKeyComponents { n, e: &e[..] };
                key.verify(parameters, message, signature).is_ok()
            }
            DecodingKeyKind::SecretOrDer(_) => false,
        };
        let curve = |curve: &'static dyn VerificationAlgorithm| {
            self.1.try_get_as_bytes().is_ok_and(|point| {
                let key = UnparsedPublicKey::new(curve, point);
                key.verify(message, signature).is_ok()
            })
        };
        match self.0 {
            Algorithm::RS256 => rsa(&scheme::RSA_PKCS1_2048_8192_SHA256),
            Algorithm::RS384 => rsa(&scheme::RSA_PKCS1_2048_8192_SHA384),
            Algorithm::RS512 => rsa(&scheme::RSA_PKCS1_2048_8192_SHA512),
            Algorithm::PS256 => rsa(&scheme::RSA_PSS_2048_8192_SHA256),
            Algorithm::PS384 => rsa(&scheme::RSA_PSS_2048_8192_SHA384),
            Algorithm::PS512 => rsa(&scheme::RSA_PSS_2048_8192_SHA512),
            Algorithm::ES256 => curve(&scheme::ECDSA_P256_SHA256_FIXED),
            Algorithm::ES384 => curve(&scheme::ECDSA_P384_SHA384_FIXED),
            Algorithm::EdDSA => curve(&scheme::ED25519),
            _ => false,
        }
    }
}

impl Verifier<Vec<u8>> for PublicKey {
    fn verify(
        &self,
        message: &[u8],
        signature: &Vec<u8>,
    ) -> std::result::Result<(), signature::Error> {
        let made = self.made(message, signature);
        made.then_some(()).ok_or_else(signature::Error::new)
    }
}

impl JwtVerifier for PublicKey {
    fn algorithm(&self) -> Algorithm {
        self.0
    }
}
