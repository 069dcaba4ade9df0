//! The files that the all-in-one server keeps for this service.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::{fs, io};

use croupier_server::sql::Database;
use croupier_server::{InternalChannel, Secret};
use http::Uri;

const DATABASE: &str = "accounts.db";
const ACCOUNTS_SECRET: &str = "accounts.secret";
const INTERNAL_SECRET: &str = "internal.secret";
const INTERNAL_URL: &str = "internal.url";

/// A data directory, which must exist.
#[derive(Clone, Debug)]
pub struct DataDir(PathBuf);

/// A file in the data directory could not be read or written.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct DataDirError {
    path: PathBuf,
    cause: io::Error,
}

impl DataDir {
    /// The directory at `path`.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    /// The URL of the SQLite database.
    pub fn database_url(&self) -> String {
        Database::sqlite_url(&self.0.join(DATABASE))
    }

    /// The secret for [`Accounts::mount`](crate::Accounts::mount), generated on first use.
    pub fn accounts_secret(&self) -> Result<Secret, DataDirError> {
        self.file(ACCOUNTS_SECRET, Secret::load_or_generate)
    }

    /// The credential of the internal listener, generated on first use.
    pub fn internal_secret(&self) -> Result<Secret, DataDirError> {
        self.file(INTERNAL_SECRET, Secret::load_or_generate)
    }

    /// Notes where the internal listener is, for [`Self::internal_url`].
    pub fn publish(&self, internal_address: SocketAddr) -> Result<(), DataDirError> {
        self.file(INTERNAL_URL, |path| {
            fs::write(path, format!("http://{internal_address}\n"))
        })
    }

    /// The internal listener of the server that last ran on this directory.
    pub fn internal_url(&self) -> Result<Uri, DataDirError> {
        self.file(INTERNAL_URL, |path| {
            InternalChannel::parse_url(&fs::read_to_string(path)?).map_err(io::Error::other)
        })
    }

    /// That listener's credential, if the server generated it.
    pub fn existing_internal_secret(&self) -> Result<Secret, DataDirError> {
        self.file(INTERNAL_SECRET, Secret::load)
    }

    fn file<T>(
        &self,
        name: &str,
        action: impl FnOnce(&Path) -> io::Result<T>,
    ) -> Result<T, DataDirError> {
        let path = self.0.join(name);
        action(&path).map_err(|cause| DataDirError { path, cause })
    }
}
