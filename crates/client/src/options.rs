//! Where the servers are, and how long to keep trying.

use std::time::Duration;

use tonic::transport::{Certificate, ClientTlsConfig, Endpoint};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);

/// How a [`Client`](crate::Client) connects. Of several addresses, it moves on when one fails.
#[derive(Clone, Debug)]
pub struct Options {
    pub(crate) accounts: Vec<Endpoint>,
    pub(crate) tables: Vec<Endpoint>,
    pub(crate) slots: Vec<Endpoint>,
    /// Whom an `https://` address trusts.
    pub(crate) tls: ClientTlsConfig,
    /// How long one attempt at a call may take.
    pub timeout: Duration,
    /// How long a call or a stream is retried before its error is given.
    pub patience: Duration,
}

/// An address that cannot be used.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0:?} is not an address such as http://127.0.0.1:7777")]
pub struct InvalidUrl(String);

pub(crate) fn endpoints(
    urls: &[impl AsRef<str>],
    tls: &ClientTlsConfig,
) -> Result<Vec<Endpoint>, InvalidUrl> {
    let endpoint = |url: &str| {
        let plain = url.trim().to_ascii_lowercase();
        let (scheme, address) = plain.split_once("://").unwrap_or(("http", &plain));
        let endpoint = Endpoint::from_shared(format!("{scheme}://{address}")).ok();
        let endpoint = endpoint.and_then(|endpoint| match scheme {
            "http" => Some(endpoint),
            "https" => endpoint.tls_config(tls.clone()).ok(),
            _ => None,
        });
        Ok(endpoint
            .ok_or_else(|| InvalidUrl(url.to_owned()))?
            .connect_timeout(CONNECT_TIMEOUT))
    };
    if urls.is_empty() {
        return Err(InvalidUrl(String::new()));
    }
    urls.iter().map(|url| endpoint(url.as_ref())).collect()
}

impl Options {
    /// One address for every service. An `https://` one is checked against the system's roots.
    pub fn new(url: &str) -> Result<Self, InvalidUrl> {
        Self::split(&[url], &[url])
    }

    /// The replicas of each service, with no gateway in front.
    pub fn split(
        accounts: &[impl AsRef<str>],
        tables: &[impl AsRef<str>],
    ) -> Result<Self, InvalidUrl> {
        Self::with_tls(accounts, tables, ClientTlsConfig::new().with_native_roots())
    }

    /// As [`split`](Self::split), but `https://` addresses trust only the certificates in `ca_pem`.
    pub fn trusting(
        accounts: &[impl AsRef<str>],
        tables: &[impl AsRef<str>],
        ca_pem: &[u8],
    ) -> Result<Self, InvalidUrl> {
        let tls = ClientTlsConfig::new().ca_certificate(Certificate::from_pem(ca_pem));
        Self::with_tls(accounts, tables, tls)
    }

    fn with_tls(
        accounts: &[impl AsRef<str>],
        tables: &[impl AsRef<str>],
        tls: ClientTlsConfig,
    ) -> Result<Self, InvalidUrl> {
        Ok(Self {
            accounts: endpoints(accounts, &tls)?,
            tables: endpoints(tables, &tls)?,
            slots: endpoints(tables, &tls)?,
            tls,
            timeout: Duration::from_secs(10),
            patience: Duration::from_secs(60),
        })
    }

    /// The replicas of the slots service, if it is not where the tables are.
    pub fn with_slots(self, slots: &[impl AsRef<str>]) -> Result<Self, InvalidUrl> {
        Ok(Self {
            slots: endpoints(slots, &self.tls)?,
            ..self
        })
    }
}
