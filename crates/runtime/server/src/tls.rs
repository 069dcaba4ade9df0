//! TLS on the internal listener, and on calls to it.

use std::fmt;
use std::sync::Arc;

use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{RootCertStore, ServerConfig};
use tokio_rustls::TlsAcceptor;

/// The contents of a PEM file, which `Debug` does not show.
#[derive(Clone)]
pub struct Pem(pub(crate) Vec<u8>);

impl Pem {
    fn read(path: &str) -> Result<Self, String> {
        let bytes = std::fs::read(path).map_err(|error| error.to_string())?;
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        Ok(Self(text.to_owned()))
    }

    /// Reads a file of one or more certificates.
    pub fn certificates(path: &str) -> Result<Self, String> {
        let pem = Self::read(path)?;
        let mut roots = RootCertStore::empty();
        let all_parse = CertificateDer::pem_slice_iter(&pem.0)
            .all(|found| found.is_ok_and(|certificate| roots.add(certificate).is_ok()));
        (all_parse && !roots.is_empty())
            .then_some(pem)
            .ok_or_else(|| "expected certificates in PEM form".to_owned())
    }

    /// Reads a file with a private key.
    pub fn key(path: &str) -> Result<Self, String> {
        let pem = Self::read(path)?;
        match PrivateKeyDer::from_pem_slice(&pem.0) {
            Ok(_) => Ok(pem),
            Err(_) => Err("expected an unencrypted private key in PEM form".to_owned()),
        }
    }
}

/// The cryptography for any TLS that a service sets up itself.
#[allow(
    deprecated,
    reason = "ring has no post-quantum key exchange, but it is the one crypto library here"
)]
pub fn crypto_provider() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

/// What a listener with this certificate chain and key shakes hands with.
pub(crate) fn acceptor(chain: &Pem, key: &Pem) -> anyhow::Result<TlsAcceptor> {
    let chain = CertificateDer::pem_slice_iter(&chain.0).collect::<Result<_, _>>()?;
    let mut config = ServerConfig::builder_with_provider(crypto_provider())
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(chain, PrivateKeyDer::from_pem_slice(&key.0)?)?;
    config.alpn_protocols = vec![b"h2".to_vec()];
    Ok(Arc::new(config).into())
}

impl AsRef<[u8]> for Pem {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Debug for Pem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Pem(..)")
    }
}
