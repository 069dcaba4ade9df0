//! Keeps the operator's tables in line with their file.
//!
//! During a rollout, replicas hold different versions of the file. Only those with the newest act,
//! so that an older one neither closes a new table nor brings back one that was removed.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use croupier_game::Timestamp;
use croupier_rooms::{Error, RoomId, WorkError};
use croupier_table::{AtTable, Command, Door, Rules};
use parking_lot::Mutex;
use serde::Serialize;
use sha2::{Digest, Sha256};
use tracing::{info, warn};

use crate::directory;
use crate::game::{Hosted, SettingsOf};
use crate::house_version::Claim;
use crate::maintenance::Maintainer;
use crate::rooms::TableRooms;
use crate::storage::HouseVersion;

const SYNC_INTERVAL: Duration = Duration::from_secs(10);
const RETRY_INTERVAL: Duration = Duration::from_secs(3);
/// By then, a replica whose version was in force before has stopped acting on it.
const SECOND_LOOK: Duration = Duration::from_secs(30);

/// One of the operator's tables.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct HouseTable<Settings> {
    /// Its rules.
    pub settings: Settings,
    /// Makes it invite-only.
    pub invite_code: Option<String>,
    /// How many copies of itself it may open as it fills. They are `ID-2`, `ID-3` and so on.
    pub copies: u16,
}

/// The operator's tables, by id.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct HouseTables<Settings>(pub BTreeMap<RoomId, HouseTable<Settings>>);

impl<Settings> From<Settings> for HouseTable<Settings> {
    fn from(settings: Settings) -> Self {
        Self {
            settings,
            invite_code: None,
            copies: 0,
        }
    }
}

impl<Settings> HouseTables<Settings> {
    /// The table that `id` is a copy of, if it is one.
    pub fn original_of(&self, id: &RoomId) -> Option<(&RoomId, &HouseTable<Settings>)> {
        let (original, _) = id.as_str().rsplit_once('-')?;
        let (original, table) = self.0.get_key_value(&original.parse().ok()?)?;
        (family(original, table).any(|copy| copy == *id)).then_some((original, table))
    }

    /// The table that `id` is, or is a copy of.
    fn entry(&self, id: &RoomId) -> Option<(&RoomId, &HouseTable<Settings>)> {
        self.0.get_key_value(id).or_else(|| self.original_of(id))
    }
}

/// The ids of a table and of each copy that it may open.
fn family<S>(id: &RoomId, table: &HouseTable<S>) -> impl Iterator<Item = RoomId> {
    let numbers = 2..u32::from(table.copies) + 2;
    let copies = numbers.filter_map(move |number| format!("{id}-{number}").parse().ok());
    std::iter::once(id.clone()).chain(copies)
}

/// One version of the tables file.
pub struct HouseFile<Settings> {
    /// What it says.
    pub tables: Arc<HouseTables<Settings>>,
    /// When it was last written.
    pub written_at: Timestamp,
}

struct Held<Settings> {
    tables: Arc<HouseTables<Settings>>,
    claim: Claim,
}

/// What the rooms were last made to match.
struct Adopted {
    /// The version's digest, and whether the rooms were restricted.
    state: (String, bool),
    /// When to do it once more, unless that is done.
    again_at: Option<Timestamp>,
}

impl<Settings: Serialize> Held<Settings> {
    fn new(file: HouseFile<Settings>, replaces: Option<String>) -> Self {
        let contents = rmp_serde::to_vec_named(&*file.tables).unwrap_or_default();
        let version = HouseVersion {
            digest: hex::encode(Sha256::digest(contents)),
            written_at: file.written_at,
            replaces,
        };
        Self {
            tables: file.tables,
            claim: Claim::new(version),
        }
    }
}

/// Opens, changes and closes the house tables.
pub struct House<G: Hosted> {
    rooms: TableRooms<G>,
    maintainer: Arc<Maintainer<G>>,
    is_only_replica: bool,
    held: Mutex<Held<SettingsOf<G>>>,
    /// Locked for the length of a sync.
    adopted: tokio::sync::Mutex<Option<Adopted>>,
}

impl<G: Hosted> House<G> {
    pub(crate) fn new(
        rooms: TableRooms<G>,
        maintainer: Arc<Maintainer<G>>,
        file: HouseFile<SettingsOf<G>>,
        is_only_replica: bool,
    ) -> Self {
        Self {
            rooms,
            maintainer,
            is_only_replica,
            held: Mutex::new(Held::new(file, None)),
            adopted: Default::default(),
        }
    }

    /// This replica's version of the tables.
    pub fn tables(&self) -> Arc<HouseTables<SettingsOf<G>>> {
        Arc::clone(&self.held.lock().tables)
    }

    /// Takes up a file that the operator has just edited.
    pub async fn replace(&self, file: HouseFile<SettingsOf<G>>) -> Result<(), WorkError> {
        {
            let mut held = self.held.lock();
            let next = Held::new(file, Some(held.claim.version.digest.clone()));
            if next.claim.version.digest != held.claim.version.digest {
                *held = next;
            }
        }
        self.sync().await
    }

    pub(crate) async fn sync_loop(self: Arc<Self>) {
        loop {
            let synced = self.sync().await;
            let pause = synced.map_or_else(
                |error| {
                    warn!(%error, "cannot bring the house tables into line yet");
                    RETRY_INTERVAL
                },
                |()| SYNC_INTERVAL,
            );
            tokio::time::sleep(pause).await;
        }
    }

    /// If this replica's version is in force, makes the rooms match it, and reopens any that are lost.
    pub async fn sync(&self) -> Result<(), WorkError> {
        let mut adopted = self.adopted.lock().await;
        let (host, now) = (self.rooms.runtime().host(), self.rooms.now());
        let version = self.held.lock().claim.version.clone();
        let rank = host.storage.hold(&version, now).await;
        {
            let claim = &mut self.held.lock().claim;
            if claim.version == version {
                claim.hear(rank.as_ref().ok(), now);
            }
        }
        let rank = rank?;
        let Some(tables) = self.in_force() else {
            *adopted = None;
            info!(
                ?rank,
                "this replica's tables file is not the newest, so it is not in force"
            );
            return Ok(());
        };

        let state = (version.digest, host.is_restricted());
        let last = adopted.as_ref().filter(|last| last.state == state);
        let mut outcome = Ok(());
        if last.is_none_or(|last| last.again_at.is_some_and(|at| at <= now)) {
            let again_at = last.is_none().then_some(now + SECOND_LOOK);
            outcome = self.adopt(&tables).await;
            if outcome.is_ok() {
                *adopted = Some(Adopted { state, again_at });
            }
        }
        for (id, table) in tables
            .0
            .iter()
            .filter(|(_, table)| self.obstacle(table).is_none())
        {
            outcome = outcome.and(self.open_if_missing(id, table, Door::house()).await);
            outcome = outcome.and(self.find_spare_copy(id, &[]).await.map(drop));
        }
        Ok(outcome?)
    }

    fn in_force(&self) -> Option<Arc<HouseTables<SettingsOf<G>>>> {
        let held = self.held.lock();
        (held.claim.is_in_force || self.is_only_replica).then(|| Arc::clone(&held.tables))
    }

    /// Why a table cannot be as the file says, if it cannot.
    fn obstacle(&self, table: &HouseTable<SettingsOf<G>>) -> Option<&'static str> {
        let (terms, most) = (
            G::Rules::terms(&table.settings),
            self.rooms.controls().max_stake(),
        );
        let is_new = table.invite_code.is_some() || !terms.return_window.is_zero();
        if most.is_some_and(|most| terms.min_buy_in > most) {
            Some("its min_buy_in is above --max-stake, so nobody could sit at it")
        } else if is_new && self.rooms.runtime().host().is_restricted() {
            Some("its invite_code or return_window needs `croupier admin upgrade finish`")
        } else {
            None
        }
    }

    /// Changes or closes each house table that is open. A shard that waits holds up no other.
    async fn adopt(&self, tables: &HouseTables<SettingsOf<G>>) -> Result<(), Error> {
        for (id, table) in &tables.0 {
            if let Some(obstacle) = self.obstacle(table) {
                warn!(table = %id, obstacle, "a house table is neither opened nor changed");
            }
        }
        let (open, listed) = directory::reachable(self.rooms.runtime().store()).await;
        let mut outcome = listed.map_err(Error::from);
        let own = (open.iter()).filter(|table| table.house && !directory::is_in_tournament(table));
        for id in directory::ids(own) {
            let commands = match tables.entry(&id) {
                None => vec![Command::Close],
                Some((_, table)) if self.obstacle(table).is_some() => continue,
                Some((_, table)) => vec![
                    Command::Reconfigure(Box::new(table.settings.clone())),
                    Command::SetInviteCode(table.invite_code.clone()),
                ],
            };
            match self.rooms.runtime().apply_each(&id, commands).await {
                Err(error @ Error::Store(_)) => outcome = Err(error),
                Ok(()) | Err(Error::NotFound) => {}
                Err(error) => warn!(table = %id, %error, "cannot update a house table"),
            }
        }
        outcome
    }

    async fn open_if_missing(
        &self,
        id: &RoomId,
        table: &HouseTable<SettingsOf<G>>,
        door: Door,
    ) -> Result<(), Error> {
        if self.rooms.runtime().store().head(id).await?.is_some() {
            return Ok(());
        }
        let door = door
            .with_invite_code(table.invite_code.clone())
            .with_maintenance(self.maintainer.last_read().map(Box::new));
        self.rooms.create(id, table.settings.clone(), door).await
    }

    /// If `id` is of a table that opens copies: one of them that has a free seat and is not among
    /// `passed`, which is opened if none has.
    pub(crate) async fn find_spare_copy(
        &self,
        id: &RoomId,
        passed: &[RoomId],
    ) -> Result<Option<RoomId>, Error> {
        // A replica of the first release would close a copy, as its file does not name it.
        let tables = (self.in_force()).filter(|_| !self.rooms.runtime().host().is_restricted());
        let entry = tables.as_ref().and_then(|tables| tables.entry(id));
        let Some((original, table)) =
            entry.filter(|(_, table)| table.copies > 0 && self.obstacle(table).is_none())
        else {
            return Ok(None);
        };
        let mut missing = None;
        for id in family(original, table).filter(|id| !passed.contains(id)) {
            match self.rooms.find(&id).await? {
                Some(room) => {
                    let table = room.game.table();
                    if table.free_seats() > 0 && !table.door().is_closed() {
                        return Ok(Some(id));
                    }
                }
                None if id == *original => {}
                None => missing = missing.or(Some(id)),
            }
        }
        if let Some(id) = &missing {
            self.open_if_missing(id, table, Door::copy()).await?;
        }
        Ok(missing)
    }
}
