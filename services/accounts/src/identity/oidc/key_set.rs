//! An issuer's keys: fetched when first needed, and again when they are old or none fits.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::Deserialize;

use super::fetch::Fetcher;
use super::jwk::{self, Key};
use super::settings::{IssuerSettings, Source, secure_url};
use crate::error::{Error, Result};

/// After this long, keys are fetched again before they are used.
const MAX_AGE: Duration = Duration::from_mins(10);
/// While the issuer is down, keys up to this old still serve.
const MAX_AGE_IN_OUTAGE: Duration = Duration::from_hours(24);
/// Forged tokens cannot make us fetch more often than this.
const MIN_FETCH_INTERVAL: Duration = Duration::from_secs(2);
const FETCH_TIMEOUT: Duration = Duration::from_secs(5);

pub struct KeySet {
    cache: Arc<Cache>,
    /// When the last fetch was, and whether it worked. The lock lets one run at a time.
    last_fetch: Arc<tokio::sync::Mutex<Option<(Instant, bool)>>>,
}

struct Cache {
    source: Source,
    fetcher: Fetcher,
    keys: Mutex<Option<(Instant, Arc<[Key]>)>>,
}

impl KeySet {
    pub fn new(settings: &IssuerSettings) -> Result<Self, String> {
        if let Source::File(path) = &settings.keys
            && read_file(path)?.is_empty()
        {
            return Err(format!("{}: the JWK set has no keys", path.display()));
        }
        Ok(Self {
            cache: Arc::new(Cache {
                source: settings.keys.clone(),
                fetcher: Fetcher::new(settings.ca_file.as_deref())?,
                keys: Mutex::default(),
            }),
            last_fetch: Arc::default(),
        })
    }

    /// The first answer that `test` gives for any of the issuer's keys.
    pub async fn find<T>(&self, test: impl Fn(&Key) -> Option<T>) -> Result<Option<T>> {
        let search = |max_age| {
            let cached = self.cache.keys.lock().clone();
            let (_, keys) = cached.filter(|(at, _)| at.elapsed() < max_age)?;
            keys.iter().find_map(&test)
        };
        if let Some(found) = search(MAX_AGE) {
            return Ok(Some(found));
        }
        let reachable = self.refresh().await;
        match search(MAX_AGE_IN_OUTAGE) {
            None if !reachable => Err(Error::IssuerUnavailable),
            found => Ok(found),
        }
    }

    async fn refresh(&self) -> bool {
        let mut last_fetch = Arc::clone(&self.last_fetch).lock_owned().await;
        if let Some((at, worked)) = *last_fetch
            && at.elapsed() < MIN_FETCH_INTERVAL
        {
            return worked;
        }
        // The thread keeps the lock, as it goes on even if the caller hangs up.
        let cache = Arc::clone(&self.cache);
        let fetching = tokio::task::spawn_blocking(move || {
            let worked = cache
                .fetch()
                .map(|keys| *cache.keys.lock() = Some((Instant::now(), keys.into())))
                .inspect_err(|cause| tracing::warn!(cause, "cannot fetch an issuer's keys"))
                .is_ok();
            *last_fetch = Some((Instant::now(), worked));
            worked
        });
        fetching.await.unwrap_or(false)
    }
}

impl Cache {
    fn fetch(&self) -> Result<Vec<Key>, String> {
        #[derive(Deserialize)]
        struct Discovery {
            jwks_uri: String,
        }
        let deadline = Instant::now() + FETCH_TIMEOUT;
        let url = match &self.source {
            Source::File(path) => return read_file(path),
            Source::Url(url) => url.clone(),
            Source::Discovery(url) => {
                let found: Discovery = serde_json::from_slice(&self.fetcher.get(url, deadline)?)
                    .map_err(|cause| format!("{url}: not a discovery document: {cause}"))?;
                secure_url(&found.jwks_uri)?
            }
        };
        jwk::parse_set(&self.fetcher.get(&url, deadline)?)
            .map_err(|cause| format!("{url}: {cause}"))
    }
}

fn read_file(path: &Path) -> Result<Vec<Key>, String> {
    std::fs::read(path)
        .map_err(|cause| cause.to_string())
        .and_then(|json| jwk::parse_set(&json))
        .map_err(|cause| format!("{}: {cause}", path.display()))
}
