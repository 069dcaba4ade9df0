//! Compares rooms with the ledger. Stranded chips still sum to zero, so the ledger alone cannot
//! show them.

use croupier_api::accounts::v1::{Stake, TableBooks};
use croupier_game::Chips;
use croupier_rooms::{Error, Room, RoomId, Store};
use croupier_table::{AtTable, Entry, Holding, Rules, StakeId, Table};

use crate::directory;
use crate::game::{Hosted, TableOf};
use crate::host::RoomHost;
use crate::ledger::{Names, local_id};

/// The ledger's id for every one of a game's rooms.
pub async fn table_ids<G: Hosted>(store: &dyn Store) -> Result<Vec<String>, Error> {
    let ids = directory::ids(directory::all(store).await?.iter());
    Ok(ids.iter().map(|id| Names::of::<G>().table(id)).collect())
}

/// How the room of the ledger's table `id` differs from its `books`, in words. Gives `None` for
/// another game's table.
///
/// On live data a difference is real only if the books are the same after this call as before it.
pub async fn compare<G: Hosted>(
    store: &dyn Store,
    id: &str,
    books: &TableBooks,
) -> Result<Option<Vec<String>>, Error> {
    let Some(id) = &Names::of::<G>().room(id) else {
        return Ok(None);
    };
    match Room::read::<RoomHost<G>>(store, id).await {
        Ok(room) => Ok(Some(differences::<G>(id, Some(room.game.table()), books))),
        Err(Error::NotFound) => Ok(Some(differences::<G>(id, None, books))),
        Err(error) => Err(error),
    }
}

fn was_given(holding: &Holding, stake: &Stake) -> bool {
    [holding.funded, holding.funded + holding.unconfirmed].contains(&Chips(stake.funded))
}

/// Whether the table has a seat for this stake, and has seen all that was paid into it.
pub(crate) fn knows<R: Rules>(table: &Table<R>, stake: &Stake) -> bool {
    table.holdings().any(|holding| {
        Some(holding.stake) == local_id(&stake.stake_id) && was_given(&holding, stake)
    })
}

fn winnings(entries: &[Entry], stake: StakeId) -> Chips {
    let results = entries.iter().flat_map(|entry| match entry {
        Entry::Hand { results, .. } => &results[..],
        Entry::CashOut(_) => &[],
    });
    results
        .filter(|(id, _)| *id == stake)
        .map(|(_, amount)| *amount)
        .sum()
}

pub(crate) fn differences<G: Hosted>(
    id: &RoomId,
    table: Option<&TableOf<G>>,
    books: &TableBooks,
) -> Vec<String> {
    let stranded = |stake: &Stake| {
        format!(
            "stake {} holds {} chips that no seat has",
            stake.stake_id, stake.balance
        )
    };
    let Some(table) = table else {
        return books.stakes.iter().map(stranded).collect();
    };
    if table.books().is_recovering() {
        // It is about to take the ledger's word for everything.
        return Vec::new();
    } else if books.stakes.is_empty() && table.is_still() && table.holdings().next().is_none() {
        // Nobody has chips there. If it is behind the ledger, its next buy-in will find that out.
        return Vec::new();
    }

    let (ours, theirs) = (
        table.books().head(),
        books.chain.clone().unwrap_or_default(),
    );
    let recorded = usize::try_from(theirs.sequence - ours.sequence)
        .ok()
        .filter(|_| theirs.epoch == ours.epoch);
    let Some(unrecorded) = recorded.and_then(|count| table.books().entries().get(count..)) else {
        return vec![format!(
            "table {id} is at entry {} of epoch {}, and the ledger at entry {} of epoch {}",
            ours.sequence, ours.epoch, theirs.sequence, theirs.epoch
        )];
    };

    let mut found = Vec::new();
    for holding in table.holdings() {
        let name = Names::of::<G>().global_id(id, holding.stake);
        match books.stakes.iter().find(|stake| stake.stake_id == name) {
            None if holding.funded.is_positive() => found.push(format!(
                "stake {name} is seated, but not open in the ledger"
            )),
            None => {}
            Some(stake) => {
                let arrived = Chips(stake.funded) - holding.funded;
                let expected = holding.chips + arrived - winnings(unrecorded, holding.stake);
                if stake.balance != expected.0
                    || !was_given(&holding, stake)
                    || stake.player_id != holding.player.to_string()
                {
                    found.push(format!(
                        "stake {name} is {}'s with {} chips from {} paid in, but its seat says {}'s with {expected} from {}",
                        stake.player_id, stake.balance, stake.funded, holding.player, holding.funded
                    ));
                }
            }
        }
    }
    let is_placed = |stake: StakeId| {
        unrecorded.contains(&Entry::CashOut(stake))
            || table.holdings().any(|holding| holding.stake == stake)
    };
    let unplaced = books
        .stakes
        .iter()
        .filter(|stake| !local_id(&stake.stake_id).is_some_and(is_placed));
    found.extend(unplaced.map(stranded));
    found
}
