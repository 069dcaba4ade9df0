//! What `sslmode` and `sslrootcert` mean together in libpq.

use std::path::PathBuf;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rustls::RootCertStore;
use rustls::pki_types::CertificateDer;
use sqlx::postgres::{PgConnectOptions, PgSslMode};

use super::url::Parameters;
use crate::Pem;

pub struct Tls {
    mode: PgSslMode,
    roots: Option<Roots>,
}

enum Roots {
    File(PathBuf),
    Text(String),
}

impl Tls {
    pub fn from_parameters(parameters: &mut Parameters) -> Result<Self, String> {
        let mode = (parameters.take("ssl-mode"))
            .or((parameters.take("ssl").filter(|it| it == "true")).map(|_| "require".to_owned()))
            .or(parameters.take_or_env("sslmode", "PGSSLMODE"));
        let mode = mode.map(|mode| mode.parse()).transpose().map_err(
            |_| "sslmode must be disable, allow, prefer, require, verify-ca or verify-full",
        )?;
        let roots = (parameters.take("ssl-root-cert"))
            .or(parameters.take("ssl-ca"))
            .or(parameters.take_or_env("sslrootcert", "PGSSLROOTCERT"))
            .or_else(usual_roots);
        // A missing file would otherwise look like a server that is not up yet.
        for name in ["sslcert", "sslkey"] {
            if let Some(path) = parameters.get(name) {
                std::fs::File::open(path).map_err(|cause| format!("{name} {path}: {cause}"))?;
            }
        }
        let (mode, roots) = match (mode, roots) {
            (None | Some(PgSslMode::VerifyFull), Some(roots)) if roots == "system" => {
                (PgSslMode::VerifyFull, Some(system_roots()))
            }
            (Some(_), Some(roots)) if roots == "system" => {
                return Err(
                    "sslrootcert=system needs sslmode=verify-full, as anyone can get \
                            a public certificate for a name of their own"
                        .into(),
                );
            }
            (Some(PgSslMode::Require | PgSslMode::VerifyCa), Some(roots)) => {
                tracing::warn!(
                    "this sslmode also accepts a public authority's certificate for any name; \
                     use sslmode=verify-full"
                );
                (PgSslMode::VerifyCa, Some(given_roots(roots)?))
            }
            (Some(PgSslMode::VerifyFull), Some(roots)) => {
                (PgSslMode::VerifyFull, Some(given_roots(roots)?))
            }
            (mode, _) => (mode.unwrap_or_default(), None),
        };
        Ok(Self { mode, roots })
    }

    pub fn apply(&self, options: PgConnectOptions) -> PgConnectOptions {
        if options.get_socket().is_some() || options.get_host().starts_with('/') {
            return options.ssl_mode(PgSslMode::Disable);
        }
        let options = options.ssl_mode(self.mode);
        match &self.roots {
            Some(Roots::File(path)) => options.ssl_root_cert(path),
            Some(Roots::Text(pem)) => options.ssl_root_cert_from_pem(pem.clone().into_bytes()),
            None => options,
        }
    }
}

/// Where libpq looks when it is given no `sslrootcert`.
fn usual_roots() -> Option<String> {
    let path = std::env::home_dir()?.join(".postgresql/root.crt");
    path.exists().then(|| path.display().to_string())
}

/// Unlike libpq, `require` does not carry on unverified when the file is missing.
fn given_roots(roots: String) -> Result<Roots, String> {
    if roots.trim_start().starts_with("-----BEGIN") {
        return Ok(Roots::Text(roots));
    }
    Pem::certificates(&roots).map_err(|cause| format!("sslrootcert {roots}: {cause}"))?;
    Ok(Roots::File(roots.into()))
}

/// sqlx has only its built-in list, which lacks any authority that was added to this system.
fn system_roots() -> Roots {
    let certificates = rustls_native_certs::load_native_certs().certs;
    // sqlx would give up at the first one that it cannot use.
    let is_usable = |it: &CertificateDer<'_>| RootCertStore::empty().add(it.clone()).is_ok();
    let blocks = certificates
        .into_iter()
        .filter(is_usable)
        .map(|certificate| {
            let text = BASE64_STANDARD.encode(certificate);
            format!("-----BEGIN CERTIFICATE-----\n{text}\n-----END CERTIFICATE-----\n")
        });
    Roots::Text(blocks.collect())
}
