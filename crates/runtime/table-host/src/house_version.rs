//! Whether one replica's version of the house tables is in force.

use std::time::Duration;

use croupier_game::Timestamp;

use crate::storage::{HouseVersion, Rank};

/// After an outage of SQL every lease has lapsed. This gives each replica time to renew its own.
const SUCCESSION_WAIT: Duration = Duration::from_secs(15);

/// A version, and what SQL has said of it.
pub(crate) struct Claim {
    pub version: HouseVersion,
    pub is_in_force: bool,
    successor_since: Option<Timestamp>,
}

impl Claim {
    pub fn new(version: HouseVersion) -> Self {
        Self {
            version,
            is_in_force: false,
            successor_since: None,
        }
    }

    /// Takes in SQL's answer, or that it gave none.
    pub fn hear(&mut self, rank: Option<&Rank>, now: Timestamp) {
        let since = self.successor_since.take().unwrap_or(now);
        let Some(rank) = rank else { return };
        self.version.replaces = None;
        self.is_in_force = *rank == Rank::Newest;
        if let Rank::Successor(newest) = rank {
            self.successor_since = Some(since);
            if now >= since + SUCCESSION_WAIT {
                self.version.replaces = Some(newest.clone());
                self.is_in_force = true;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_older_version_takes_over_only_after_an_unbroken_wait() {
        let start = Timestamp::default();
        let mut claim = Claim::new(HouseVersion {
            digest: "old".into(),
            written_at: start,
            replaces: None,
        });
        let successor = Rank::Successor("new".into());
        for (second, rank, is_in_force) in [
            (0, Some(&successor), false),
            (10, None, false),
            (20, Some(&successor), false),
            (30, Some(&Rank::Outranked), false),
            (40, Some(&successor), false),
            (50, Some(&successor), false),
            (60, Some(&successor), true),
        ] {
            claim.hear(rank, start + Duration::from_secs(second));
            assert_eq!(claim.is_in_force, is_in_force, "at {second} s");
        }
        assert_eq!(claim.version.replaces.as_deref(), Some("new"));
    }
}
