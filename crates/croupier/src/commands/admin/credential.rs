//! What `croupier admin` sends to be let in: a named key, or else the internal secret.

use std::path::PathBuf;

use anyhow::Context;
use croupier_accounts::DataDir;
use croupier_server::Secret;
use croupier_server::auth::KEY_PREFIX;

#[derive(clap::Args)]
pub struct Credential {
    /// That listener's credential [default: kept in --data-dir]
    #[arg(long, global = true, value_name = "SECRET")]
    #[arg(env = "CROUPIER_INTERNAL_SECRET", hide_env_values = true)]
    internal_secret: Option<Secret>,

    /// A key from `keys create`, to act with in place of the secret
    #[arg(long, global = true, value_name = "KEY")]
    #[arg(env = "CROUPIER_KEY", hide_env_values = true)]
    key: Option<String>,

    /// A file that holds such a key
    #[arg(long, global = true, value_name = "FILE")]
    #[arg(env = "CROUPIER_KEY_FILE", hide_env_values = true)]
    key_file: Option<PathBuf>,
}

impl Credential {
    /// A key that cannot be read is an error, and never a reason to use the secret. No error
    /// repeats a flag's value, as a key may have been given to the wrong flag.
    pub fn read(&self, files: &DataDir) -> anyhow::Result<Secret> {
        let (flag, text) = match (&self.key, &self.key_file, &self.internal_secret) {
            (Some(_), Some(_), _) => anyhow::bail!("give --key or --key-file, but not both"),
            (Some(key), None, _) => ("--key", key.clone()),
            (None, Some(path), _) => {
                let text = std::fs::read_to_string(path).context("cannot read --key-file")?;
                ("--key-file", text)
            }
            (None, None, Some(secret)) => return Ok(secret.clone()),
            (None, None, None) => {
                let secret = files.existing_internal_secret();
                return secret.context("give --internal-secret, or --key");
            }
        };
        (text.parse().ok())
            .filter(|key: &Secret| key.expose().starts_with(KEY_PREFIX))
            .with_context(|| {
                format!("{flag}: expected a whole key, which starts with {KEY_PREFIX}")
            })
    }

    /// What to say when the server does not know it.
    pub fn refusal(&self) -> &'static str {
        match self.key.is_some() || self.key_file.is_some() {
            true => "the server does not accept this key: it is unknown or revoked",
            false => "the server does not accept this --internal-secret",
        }
    }
}
