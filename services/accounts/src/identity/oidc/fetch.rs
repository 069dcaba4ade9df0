//! Downloads an issuer's documents, through redirects and a proxy. It blocks.

use std::path::Path;
use std::time::Instant;

use http::Uri;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use ureq::tls::{Certificate, TlsConfig};
use ureq::{Agent, Proxy, ResponseExt};

use super::settings::secure_url;

const MAX_DOCUMENT_BYTES: u64 = 256 << 10;
const MAX_REDIRECTS: u32 = 5;

pub struct Fetcher {
    tls: TlsConfig,
    proxy: Option<Proxy>,
}

impl Fetcher {
    /// It trusts the authorities in `ca_file`, or else the public ones and the system's.
    pub fn new(ca_file: Option<&Path>) -> Result<Self, String> {
        let authorities = match ca_file {
            Some(path) => read_pem(path).map_err(|cause| format!("{}: {cause}", path.display()))?,
            None => [
                webpki_root_certs::TLS_SERVER_ROOT_CERTS,
                &rustls_native_certs::load_native_certs().certs,
            ]
            .concat(),
        };
        let authorities = authorities.iter();
        let authorities = authorities.map(|der| Certificate::from_der(der).to_owned());
        let tls = TlsConfig::builder()
            .root_certs(authorities.into())
            .unversioned_rustls_crypto_provider(croupier_server::crypto_provider())
            .build();
        let proxy = Proxy::try_from_env();
        Ok(Self { tls, proxy })
    }

    pub fn get(&self, url: &Uri, deadline: Instant) -> Result<Vec<u8>, String> {
        // A plain URL is on loopback, and is safe only as long as it stays on this machine.
        let is_https = url.scheme_str() == Some("https");
        let agent = Agent::config_builder()
            .tls_config(self.tls.clone())
            .https_only(is_https)
            .proxy(self.proxy.clone().filter(|_| is_https))
            .max_redirects(MAX_REDIRECTS)
            .save_redirect_history(true)
            .timeout_global(Some(deadline.saturating_duration_since(Instant::now())))
            .build()
            .new_agent();
        let failed = |cause| format!("{url}: {cause}");
        let mut response = agent.get(url).call().map_err(failed)?;
        for hop in response.get_redirect_history().unwrap_or_default() {
            secure_url(&hop.to_string())?;
        }
        let body = response.body_mut().with_config();
        body.limit(MAX_DOCUMENT_BYTES).read_to_vec().map_err(failed)
    }
}

fn read_pem(path: &Path) -> Result<Vec<CertificateDer<'static>>, String> {
    let pem = std::fs::read(path).map_err(|cause| cause.to_string())?;
    let pem = pem.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&pem);
    let certificates: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(pem).collect();
    let certificates = certificates.ok().filter(|found| !found.is_empty());
    certificates.ok_or_else(|| "expected certificates in PEM form".to_owned())
}
