//! Seats a player at the best table for the game that they want.
//!
//! People who ask at once must meet. They all rank the lobby alike, and when nothing there will do
//! they all turn to the same numbered series of tables, so whoever opens one opens it for the rest.
//!
//! A request id must lead to one table, though its copies race across replicas. SQL pins it to one
//! table at a time. It moves on only once that table has recorded a refusal under the same id, which
//! every later copy then gets too.

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::Duration;

use croupier_api::tables::v1 as pb;
use croupier_game::PlayerId;
use croupier_hosting::lobby::Lobby;
use croupier_hosting::new_room_id;
use croupier_rooms::{ApplyError, Error, Request, RoomId};
use croupier_server::error;
use croupier_table::{AtTable, Command, Funding, Join, Refusal, Reply, Rules};
use tokio::time::{Instant, sleep};
use tonic::Status;

use crate::cashier::{Cashier, Seated};
use crate::directory::{self, TableFilter};
use crate::error::{apply_status, refusal_status, room_status};
use crate::game::{Hosted, SettingsOf};
use crate::house::House;
use crate::opener::Opener;
use crate::rooms::TableRooms;
use crate::wire;

/// How many listed tables are tried before a new one.
const MAX_LISTED: usize = 8;
/// How many listed tables are searched for a request that an old replica had.
const MAX_SEARCHED: usize = 16;
const SERIES_PREFIX: &str = "quick-";
const MAX_TRIES: usize = 64;
/// How long one call waits for a bot to give up its seat, or for a new table to read the ledger.
const PATIENCE: Duration = Duration::from_secs(2);
const RETRY_EVERY: Duration = Duration::from_millis(200);

/// The game that a player wants.
pub struct Wish<'a, G: Hosted> {
    /// Who.
    pub player: PlayerId,
    /// Their request's id and identity, if it has them.
    pub request: Option<(&'a str, Request)>,
    /// How they would sit down.
    pub join: Join<<G::Rules as Rules>::Choices>,
    /// The part of the lobby to look in.
    pub filter: TableFilter,
    /// Whether a table there is the game that they want, free seats aside.
    pub suits: &'a (dyn Fn(&pb::TableSummary) -> bool + Sync),
    /// The settings of a table to open.
    pub settings: SettingsOf<G>,
    /// Names those settings in the id of such a table, in letters, digits and hyphens.
    pub series: String,
    /// Why no such table may be opened, if the operator's limits forbid it.
    pub obstacle: Option<Status>,
}

/// Seats players who have not chosen a table.
pub struct QuickJoin<G: Hosted> {
    pub(crate) rooms: TableRooms<G>,
    pub(crate) lobby: Lobby<TableFilter>,
    pub(crate) house: Arc<House<G>>,
    pub(crate) opener: Arc<Opener<G>>,
    pub(crate) cashier: Arc<Cashier<G>>,
}

impl<G: Hosted> QuickJoin<G> {
    /// Seats the player, and pays their buy-in.
    pub async fn seat(&self, wish: &Wish<'_, G>) -> Result<Seated<G>, Status> {
        self.rooms.controls().require_known().await?;
        let storage = &self.rooms.runtime().host().storage;
        let (mut pinned, deadline) = (self.earlier_table(wish).await?, Instant::now() + PATIENCE);
        let mut refused: Vec<RoomId> = Vec::new();
        for _ in 0..MAX_TRIES {
            let id = match (pinned.take(), wish.request) {
                (Some(id), _) => id,
                (None, None) => self.best_table(wish, &refused).await?,
                (None, Some((request_id, _))) => {
                    let best = self.best_table(wish, &refused).await?;
                    let (key, now) = ((wish.player, request_id), self.rooms.now());
                    storage.pin(key, &best, refused.last(), now).await?
                }
            };
            match self.try_table(&id, wish, deadline).await? {
                Some(funding) => return self.cashier.finish_join(id, funding).await,
                None => refused.push(id),
            }
        }
        Err(error::overloaded())
    }

    /// Where an earlier copy of the request went.
    async fn earlier_table(&self, wish: &Wish<'_, G>) -> Result<Option<RoomId>, Status> {
        let Some((request_id, identity)) = wish.request else {
            return Ok(None);
        };
        let (host, key) = (self.rooms.runtime().host(), (wish.player, request_id));
        let pinned = host.storage.pinned(key, self.rooms.now()).await?;
        if pinned.is_none() && host.is_restricted() {
            // A replica of the first release may have had it, and those pin nothing. The ledger
            // lists a table only once the buy-in is paid.
            let page = self.lobby.page(&wish.filter, usize::MAX - 1, "").await?;
            let mut likely: Vec<_> = page.iter().filter(|table| (wish.suits)(table)).collect();
            likely.sort_by_key(|table| (table.free_seats == 0, Reverse(table.people)));
            let mut ids = directory::ids(likely.into_iter().take(MAX_SEARCHED));
            ids.push(new_room_id(self.rooms.runtime(), wish.player, request_id)?);
            ids.extend(self.rooms.of_player(wish.player).await?);
            for id in ids {
                let room = self.rooms.find(&id).await.map_err(room_status)?;
                if room.is_some_and(|room| room.remembers(identity)) {
                    return Ok(Some(id));
                }
            }
        }
        Ok(pinned)
    }

    /// The buy-in to fetch, or `None` once the table has refused the request for good.
    async fn try_table(
        &self,
        id: &RoomId,
        wish: &Wish<'_, G>,
        deadline: Instant,
    ) -> Result<Option<Funding>, Status> {
        let identity = wish.request.map(|(_, identity)| identity);
        let mut command: fn(_, _) -> Command<G::Rules> = Command::Join;
        loop {
            let joining = command(wish.player, wish.join.clone());
            let refusal = match self.rooms.try_apply(id, identity, joining).await {
                Ok(applied) => {
                    return Ok(match applied.reply {
                        Reply::Fund(funding) => Some(funding),
                        _ => None,
                    });
                }
                Err(ApplyError::Refused(refusal)) => refusal,
                Err(ApplyError::Failed(Error::NotFound)) => return Ok(None),
                Err(failure) => return Err(apply_status::<G>(failure)),
            };
            match refusal {
                Refusal::Recovering | Refusal::BotsInHand if Instant::now() < deadline => {
                    sleep(RETRY_EVERY).await;
                }
                // The next of the series would be no readier.
                Refusal::Recovering if id.as_str().starts_with(SERIES_PREFIX) => {
                    return Err(refusal_status::<G>(refusal));
                }
                Refusal::Maintenance | Refusal::Disabled => {
                    return Err(refusal_status::<G>(refusal));
                }
                _ => command = Command::TryJoin,
            }
        }
    }

    /// The table to try next, opened if need be.
    async fn best_table(&self, wish: &Wish<'_, G>, refused: &[RoomId]) -> Result<RoomId, Status> {
        self.rooms.controls().check_enabled(G::NAME)?;
        let own = self.rooms.of_player(wish.player).await?;
        let passed = [&own[..], refused].concat();
        let page = self.lobby.page(&wish.filter, usize::MAX - 1, "").await?;
        let suitable = page.iter().filter(|table| (wish.suits)(table));
        let (open, full): (Vec<_>, Vec<_>) = suitable
            .filter_map(|table| Some((table, table.table_id.parse::<RoomId>().ok()?)))
            .partition(|(table, id)| table.free_seats > 0 && !passed.contains(id));

        // Of two tables with as many people, a small one would sooner split a group.
        let usual_seats = i32::from(G::Rules::terms(&wish.settings).seat_count);
        let best = open.into_iter().min_by_key(|(table, _)| {
            let is_small = table.people + table.free_seats < usual_seats;
            (
                Reverse(table.people),
                is_small,
                table.bots == 0,
                !table.house,
            )
        });
        if let Some((_, id)) = best.filter(|_| refused.len() < MAX_LISTED) {
            return Ok(id);
        }
        for (_, id) in full.iter().filter(|(table, _)| table.house) {
            let spare = self.house.find_spare_copy(id, &passed).await;
            if let Some(copy) = spare.map_err(room_status)? {
                return Ok(copy);
            }
        }
        let mut passed: Vec<_> = full.into_iter().map(|(_, id)| id).chain(passed).collect();
        passed.sort_unstable();
        self.next_in_series(wish, &passed).await
    }

    /// The first table of the wish's series that has room. `passed` is sorted.
    async fn next_in_series(
        &self,
        wish: &Wish<'_, G>,
        passed: &[RoomId],
    ) -> Result<RoomId, Status> {
        if let Some(obstacle) = &wish.obstacle {
            return Err(obstacle.clone());
        }
        let terms = G::Rules::terms(&wish.settings);
        let (min, max) = (terms.min_buy_in, terms.max_buy_in);
        if (wish.join.buy_in).is_some_and(|amount| !(min..=max).contains(&amount)) {
            return Err(refusal_status::<G>(Refusal::BuyIn { min, max }));
        }
        let ids =
            (1..).map(|number| wire::table_id(&format!("{SERIES_PREFIX}{}-{number}", wish.series)));
        for id in ids.take(passed.len() + MAX_TRIES) {
            let id = id?;
            if passed.binary_search(&id).is_err() {
                let room = (self.opener.open(&id, wish.player, &wish.settings, false)).await?;
                let table = room.game.table();
                let is_open = table.free_seats() > 0 && !table.door().is_closed();
                if is_open && (wish.suits)(&wire::summary::<G>(&id, table)) {
                    return Ok(id);
                }
            }
        }
        Err(error::overloaded())
    }
}
