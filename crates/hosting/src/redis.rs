//! The flags that name a Redis.

use std::sync::Arc;

use anyhow::Context;
use clap::Args;
use croupier_rooms::Store;
use croupier_rooms::store::RedisStore;

/// Where rooms are kept, when that is Redis.
#[derive(Args, Clone)]
#[command(next_help_heading = "Redis", about = None, long_about = None)]
pub struct RedisArgs {
    /// Redis 7 or Valkey, such as redis://:PASSWORD@redis:6379
    #[arg(
        long,
        env = "CROUPIER_REDIS_URL",
        value_name = "URL",
        hide_env_values = true
    )]
    pub redis_url: Option<String>,

    /// Starts every key and channel, so that several casinos can share a Redis
    #[arg(
        long,
        env = "CROUPIER_REDIS_PREFIX",
        value_name = "PREFIX",
        default_value = "croupier"
    )]
    #[arg(value_parser = prefix)]
    pub redis_prefix: String,
}

fn prefix(text: &str) -> Result<String, &'static str> {
    let allowed = |c: char| c.is_ascii_alphanumeric() || "-_:.".contains(c);
    let text = Some(text.trim()).filter(|text| !text.is_empty() && text.chars().all(allowed));
    text.map(str::to_owned)
        .ok_or("expected letters, digits and any of - _ : .")
}

impl RedisArgs {
    /// The store of one service's rooms, if a URL was given.
    pub async fn connect(&self, service: &str) -> anyhow::Result<Option<Arc<dyn Store>>> {
        let Some(url) = &self.redis_url else {
            return Ok(None);
        };
        let store =
            RedisStore::connect(url.trim(), &format!("{}:{service}", self.redis_prefix)).await;
        Ok(Some(Arc::new(store.context("cannot use --redis-url")?)))
    }
}
