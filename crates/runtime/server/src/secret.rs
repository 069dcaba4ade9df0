//! Credentials that must not reach a log.

use std::ffi::OsStr;
use std::io::{self, Write};
use std::path::Path;
use std::str::FromStr;
use std::{fmt, fs};

use clap::builder::{TypedValueParser, ValueParserFactory};
use clap::error::ErrorKind;
use clap::{Arg, Command};
use ring::{digest, hmac};

use crate::random;

const MIN_CHARS: usize = 32;

/// A long random string, which `Debug` does not show.
#[derive(Clone)]
pub struct Secret(String);

/// The text is too short to be a secret, or would not fit a header.
#[derive(Debug, thiserror::Error)]
#[error(
    "a secret is at least {MIN_CHARS} printable ASCII characters; `openssl rand -hex 32` makes one"
)]
pub struct WeakSecret;

impl Secret {
    /// A new secret of 256 bits.
    pub fn generate() -> Self {
        Self(random::id() + &random::id())
    }

    /// Reads a secret from a file.
    pub fn load(path: &Path) -> io::Result<Self> {
        let text = fs::read_to_string(path)?;
        text.parse()
            .map_err(|weak| io::Error::new(io::ErrorKind::InvalidData, weak))
    }

    /// Reads a secret from a file, which is first made, for its owner only, if it is missing.
    pub fn load_or_generate(path: &Path) -> io::Result<Self> {
        if !path.try_exists()? {
            let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
            writeln!(file, "{}", Self::generate().0)?;
            file.as_file().sync_all()?;
            match file.persist_noclobber(path) {
                Err(lost) if lost.error.kind() != io::ErrorKind::AlreadyExists => {
                    return Err(lost.error);
                }
                _ => {}
            }
        }
        Self::load(path)
    }

    /// The secret itself.
    pub fn expose(&self) -> &str {
        &self.0
    }

    /// Whether `offered` is this secret. Hashes are compared, so timing tells nothing about it.
    pub fn matches(&self, offered: &str) -> bool {
        let hash = |text: &str| digest::digest(&digest::SHA256, text.as_bytes());
        hash(&self.0).as_ref() == hash(offered).as_ref()
    }

    /// A key of its own for each `purpose`.
    pub fn derive(&self, purpose: &str) -> [u8; 32] {
        let key = hmac::Key::new(hmac::HMAC_SHA256, self.0.as_bytes());
        let mut derived = [0; 32];
        derived.copy_from_slice(hmac::sign(&key, purpose.as_bytes()).as_ref());
        derived
    }
}

impl FromStr for Secret {
    type Err = WeakSecret;

    fn from_str(text: &str) -> Result<Self, WeakSecret> {
        let text = text.trim_start_matches('\u{feff}').trim();
        let printable = text.bytes().all(|byte| matches!(byte, b' '..=b'~'));
        (printable && text.len() >= MIN_CHARS)
            .then(|| Self(text.to_owned()))
            .ok_or(WeakSecret)
    }
}

/// Reads a flag's secret. The usual parser would repeat a refused one in its error.
#[derive(Clone)]
pub struct SecretParser;

impl TypedValueParser for SecretParser {
    type Value = Secret;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> Result<Secret, clap::Error> {
        value.to_string_lossy().parse().map_err(|weak| {
            let flag = arg.and_then(Arg::get_long).unwrap_or_default();
            clap::Error::raw(ErrorKind::ValueValidation, format!("--{flag}: {weak}\n"))
                .with_cmd(command)
        })
    }
}

impl ValueParserFactory for Secret {
    type Parser = SecretParser;

    fn value_parser() -> SecretParser {
        SecretParser
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret(..)")
    }
}
