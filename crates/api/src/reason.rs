//! The catalogue of error reasons, generated from `proto/reasons.txt`.

use std::fmt;

use tonic::{Code, Status};

include!(concat!(env!("OUT_DIR"), "/reasons.rs"));

/// Whether the same call may work later.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Retry {
    /// Not until something else changes.
    No,
    /// After the delay in `RetryInfo`, if there is one.
    Yes,
    /// With a new access token.
    Refresh,
}

struct Entry {
    reason: Reason,
    name: &'static str,
    code: Code,
    retry: Retry,
    /// Those that may be absent end in `?`.
    parameters: &'static [&'static str],
}

impl Reason {
    /// Every reason.
    pub fn all() -> impl Iterator<Item = Self> {
        ENTRIES.iter().map(|entry| entry.reason)
    }

    /// The reason of an error, unless it has none or an unknown one.
    pub fn of(status: &Status) -> Option<Self> {
        let name = crate::error::reason(status)?;
        Self::all().find(|reason| reason.name() == name)
    }

    /// As in `ErrorInfo`, such as `TOKEN_EXPIRED`.
    pub fn name(self) -> &'static str {
        self.entry().name
    }

    /// The status code that it always comes with.
    pub fn code(self) -> Code {
        self.entry().code
    }

    /// Whether to send the call again.
    pub fn retry(self) -> Retry {
        self.entry().retry
    }

    /// Whether `keys` has every parameter that this reason promises, and none that it does not list.
    pub fn has_parameters(self, keys: &[&str]) -> bool {
        let listed = self.entry().parameters;
        let is_listed = |key: &&str| listed.iter().any(|each| each.trim_end_matches('?') == *key);
        let is_given = |each: &&str| each.ends_with('?') || keys.contains(each);
        keys.iter().all(is_listed) && listed.iter().all(is_given)
    }

    fn entry(self) -> &'static Entry {
        &ENTRIES[self as usize]
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
