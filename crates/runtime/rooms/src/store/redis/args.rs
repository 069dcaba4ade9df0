//! The flags that say where Redis is, and how sure a write must be.

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;

use super::{RedisStore, failure};
use crate::Store;
use crate::store::StoreError;

/// Where rooms are kept, when that is Redis.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Redis", about = None, long_about = None)]
pub struct RedisArgs {
    /// Redis 7 or Valkey, such as redis://:PASSWORD@redis:6379, or rediss:// for TLS; for a Cluster
    /// or Sentinel, any number of nodes with commas between
    #[arg(
        long,
        env = "CROUPIER_REDIS_URL",
        value_name = "URL",
        hide_env_values = true
    )]
    pub redis_url: Option<String>,

    /// Starts every key and channel, so that several casinos can share a Redis
    #[arg(long, env = "CROUPIER_REDIS_PREFIX", value_name = "PREFIX")]
    #[arg(default_value = "croupier", value_parser = prefix)]
    pub redis_prefix: String,

    /// The master's name, if --redis-url lists sentinels; the URL's password is then the master's
    #[arg(long, env = "CROUPIER_REDIS_SENTINEL_MASTER", value_name = "NAME")]
    pub redis_sentinel_master: Option<String>,

    /// The sentinels' own password
    #[arg(
        long,
        env = "CROUPIER_REDIS_SENTINEL_PASSWORD",
        value_name = "PASSWORD"
    )]
    #[arg(hide_env_values = true, requires = "redis_sentinel_master")]
    pub redis_sentinel_password: Option<String>,

    /// The PEM certificates that rediss:// trusts [default: the system's]
    #[arg(long, env = "CROUPIER_REDIS_CA_FILE", value_name = "FILE")]
    pub redis_ca_file: Option<PathBuf>,

    /// Acknowledge a call only once this many Redis replicas have it
    #[arg(
        long,
        env = "CROUPIER_REDIS_WAIT_REPLICAS",
        value_name = "N",
        default_value_t = 0
    )]
    pub redis_wait_replicas: u8,

    /// Acknowledge a call only once it is on disk, here and on those replicas; needs Redis 7.2
    #[arg(long, env = "CROUPIER_REDIS_WAIT_DISK")]
    pub redis_wait_disk: bool,
}

fn prefix(text: &str) -> Result<String, &'static str> {
    let allowed = |c: char| c.is_ascii_alphanumeric() || "-_:.".contains(c);
    let text = Some(text.trim()).filter(|text| !text.is_empty() && text.chars().all(allowed));
    text.map(str::to_owned)
        .ok_or("expected letters, digits and any of - _ : .")
}

/// Redis cannot be used as the flags say.
#[derive(Debug, thiserror::Error)]
#[error("cannot use --redis-url: {}", .0.0)]
pub struct ConnectError(StoreError);

impl ConnectError {
    /// Whether Redis is not reachable or not ready yet, so that trying again may work. A wrong URL,
    /// password, certificate, version or set of rights is not temporary.
    pub fn is_temporary(&self) -> bool {
        self.0.0.downcast_ref().is_some_and(failure::is_temporary)
    }
}

impl RedisArgs {
    /// The defaults, for `url`.
    pub fn new(url: &str, prefix: &str) -> Self {
        Self {
            redis_url: Some(url.to_owned()),
            redis_prefix: prefix.to_owned(),
            ..Self::default()
        }
    }

    /// The store of one service's rooms, if a URL was given. Risky settings of Redis are logged.
    pub async fn connect(&self, service: &str) -> Result<Option<Arc<dyn Store>>, ConnectError> {
        if self.redis_url.is_none() {
            return Ok(None);
        }
        let store = RedisStore::connect(self, service)
            .await
            .map_err(ConnectError)?;
        for risk in store.risks().await.map_err(ConnectError)? {
            tracing::warn!("{risk}");
        }
        Ok(Some(Arc::new(store)))
    }

    /// As [`Self::connect`], for a tool that only reads rooms, and so needs no right to write.
    pub async fn connect_to_read(
        &self,
        service: &str,
    ) -> Result<Option<Arc<dyn Store>>, ConnectError> {
        if self.redis_url.is_none() {
            return Ok(None);
        }
        let store = RedisStore::connect_unchecked(self, service).await;
        Ok(Some(Arc::new(store.map_err(ConnectError)?)))
    }
}
