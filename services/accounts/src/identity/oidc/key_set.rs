//! An issuer's keys: fetched when first needed, and again when they are old or none fits.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use http::Uri;
use http_body_util::{BodyExt, Empty, Limited};
use hyper_rustls::HttpsConnectorBuilder;
use hyper_util::client::legacy::Client;
use hyper_util::rt::TokioExecutor;
use parking_lot::Mutex;
use serde::Deserialize;

use super::jwk::{self, Jwk};
use super::settings::{IssuerSettings, Source, secure_url};
use crate::error::{Error, Result};

/// After this long, keys are fetched again before they are used.
const MAX_AGE: Duration = Duration::from_mins(10);
/// While the issuer is down, keys up to this old still serve.
const MAX_AGE_IN_OUTAGE: Duration = Duration::from_hours(24);
/// Forged tokens cannot make us fetch more often than this.
const MIN_FETCH_INTERVAL: Duration = Duration::from_secs(2);
const FETCH_TIMEOUT: Duration = Duration::from_secs(5);
const MAX_DOCUMENT_BYTES: usize = 256 << 10;

pub struct KeySet {
    source: Source,
    cached: Mutex<Option<(Instant, Arc<[Jwk]>)>>,
    /// When the last fetch was, and whether it worked. The lock lets one run at a time.
    last_fetch: tokio::sync::Mutex<Option<(Instant, bool)>>,
}

impl KeySet {
    pub fn new(settings: &IssuerSettings) -> Result<Self, String> {
        if let Source::File(path) = &settings.keys
            && read_file(path)?.is_empty()
        {
            return Err(format!("{}: the JWK set has no keys", path.display()));
        }
        Ok(Self {
            source: settings.keys.clone(),
            cached: Mutex::default(),
            last_fetch: Default::default(),
        })
    }

    /// Whether any of the issuer's keys passes `test`.
    pub async fn any(&self, test: impl Fn(&Jwk) -> bool) -> Result<bool> {
        let passes = |max_age| {
            let cached = self.cached.lock().clone();
            cached.is_some_and(|(at, keys)| at.elapsed() < max_age && keys.iter().any(&test))
        };
        if passes(MAX_AGE) {
            return Ok(true);
        }
        let reachable = self.refresh().await;
        match passes(MAX_AGE_IN_OUTAGE) {
            false if !reachable => Err(Error::IssuerUnavailable),
            verdict => Ok(verdict),
        }
    }

    async fn refresh(&self) -> bool {
        let mut last_fetch = self.last_fetch.lock().await;
        if let Some((at, worked)) = *last_fetch
            && at.elapsed() < MIN_FETCH_INTERVAL
        {
            return worked;
        }
        let fetched = tokio::time::timeout(FETCH_TIMEOUT, self.fetch())
            .await
            .unwrap_or_else(|_| Err("timed out".into()));
        *last_fetch = Some((Instant::now(), fetched.is_ok()));
        fetched
            .map(|keys| *self.cached.lock() = Some((Instant::now(), keys.into())))
            .inspect_err(|cause| tracing::warn!(source = ?self.source, cause, "cannot fetch an issuer's keys"))
            .is_ok()
    }

    async fn fetch(&self) -> Result<Vec<Jwk>, String> {
        #[derive(Deserialize)]
        struct Discovery {
            jwks_uri: String,
        }
        let url = match &self.source {
            Source::File(path) => return read_file(path),
            Source::Url(url) => url.clone(),
            Source::Discovery(url) => {
                let found: Discovery = serde_json::from_slice(&get(url.clone()).await?)
                    .map_err(|cause| format!("not a discovery document: {cause}"))?;
                secure_url(&found.jwks_uri)?
            }
        };
        jwk::parse_set(&get(url).await?)
    }
}

fn read_file(path: &Path) -> Result<Vec<Jwk>, String> {
    std::fs::read(path)
        .map_err(|cause| cause.to_string())
        .and_then(|json| jwk::parse_set(&json))
        .map_err(|cause| format!("{}: {cause}", path.display()))
}

#[allow(
    deprecated,
    reason = "ring has no post-quantum key exchange, but it is the one crypto library here"
)]
async fn get(url: Uri) -> Result<Bytes, String> {
    let connector = HttpsConnectorBuilder::new()
        .with_provider_and_webpki_roots(rustls::crypto::ring::default_provider())
        .map_err(|cause| cause.to_string())?
        .https_or_http()
        .enable_http1()
        .build();
    let client: Client<_, Empty<Bytes>> = Client::builder(TokioExecutor::new()).build(connector);
    let response = client
        .get(url)
        .await
        .map_err(|cause| format!("{:#}", anyhow::Error::from(cause)))?;
    if !response.status().is_success() {
        return Err(format!("HTTP {}", response.status()));
    }
    let body = Limited::new(response.into_body(), MAX_DOCUMENT_BYTES);
    Ok(body
        .collect()
        .await
        .map_err(|cause| cause.to_string())?
        .to_bytes())
}
