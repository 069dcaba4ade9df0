//! What every file of house tables has in common: ids, invite codes, copies and edits.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use croupier_game::Timestamp;
use croupier_hosting::invite;
use croupier_rooms::{RoomId, WorkError};
use croupier_server::reload;
use prometheus::IntGauge;
use tracing::{info, warn};

use crate::game::{Hosted, SettingsOf};
use crate::house::{House, HouseFile, HouseTable, HouseTables};

const MAX_ID_CHARS: usize = 40;
const MAX_COPIES: u16 = 100;

/// Checks the settings that say who finds a table, and how many of it there may be.
pub fn table<S>(settings: S, invite_code: &str, copies: i64) -> Result<HouseTable<S>, String> {
    // The message leaves the code out, as it goes to the log.
    let invite_code = invite::code(invite_code)
        .map_err(|_| "invite_code must be 10 letters and digits, with no U")?;
    let checked = (u16::try_from(copies).ok()).filter(|copies| *copies <= MAX_COPIES);
    let copies = checked.ok_or(format!(
        "copies must be from 0 to {MAX_COPIES}, not {copies}"
    ))?;
    if copies > 0 && invite_code.is_some() {
        return Err("copies cannot be set with invite_code, which leads to one table".into());
    }
    Ok(HouseTable {
        settings,
        invite_code,
        copies,
    })
}

/// Checks each entry of a file, and the entries against each other. An id is `prefix` and its key.
pub fn tables<Entry, S>(
    prefix: &str,
    entries: BTreeMap<String, Entry>,
    check: impl Fn(Entry) -> Result<HouseTable<S>, String>,
) -> Result<HouseTables<S>, String> {
    let (mut tables, mut codes) = (BTreeMap::new(), BTreeSet::new());
    for (key, entry) in entries {
        let id = (key.parse::<RoomId>().ok()).filter(|id| id.as_str().len() <= MAX_ID_CHARS);
        let id = id.and_then(|id| format!("{prefix}{id}").parse::<RoomId>().ok());
        let id = id.ok_or(format!(
            "the id {key:?} is not 1 to {MAX_ID_CHARS} letters, digits and hyphens"
        ))?;
        let table = check(entry).map_err(|problem| format!("table {id}: {problem}"))?;
        if (table.invite_code.clone()).is_some_and(|code| !codes.insert(code)) {
            return Err(format!(
                "table {id}: another table has the same invite_code"
            ));
        } else if tables.insert(id.clone(), table).is_some() {
            return Err(format!("table {id} is defined twice"));
        }
    }
    let tables = HouseTables(tables);
    let clash = (tables.0.keys()).find_map(|id| Some((id, tables.original_of(id)?.0)));
    match clash {
        Some((id, original)) => Err(format!("table {id} has the id of a copy of {original}")),
        None => Ok(tables),
    }
}

/// When a file was last written, if there is one.
pub fn modified(path: Option<&Path>) -> Option<Timestamp> {
    let time = path?.metadata().ok()?.modified().ok()?;
    Some(Timestamp::default() + time.duration_since(UNIX_EPOCH).ok()?)
}

/// Adopts each edit of a file, until dropped. While it has a mistake, `refused` is 1.
pub async fn follow<G: Hosted>(
    house: &House<G>,
    read: impl Fn() -> Result<HouseTables<SettingsOf<G>>, String> + Send + Sync + 'static,
    written_at: impl Fn() -> Timestamp,
    refused: &IntGauge,
) {
    let adopt = |version: Result<Arc<HouseTables<_>>, String>| {
        refused.set(version.is_err().into());
        let written_at = written_at();
        async move {
            match version {
                Err(problem) => warn!(game = G::NAME, problem, "the tables stay as they are"),
                Ok(tables) => {
                    let count = tables.0.len();
                    house.replace(HouseFile { tables, written_at }).await?;
                    info!(
                        game = G::NAME,
                        tables = count,
                        "adopted the edited tables file"
                    );
                }
            }
            Ok::<(), WorkError>(())
        }
    };
    reload::follow(Ok(house.tables()), move || read().map(Arc::new), adopt).await;
}
