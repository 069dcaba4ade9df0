//! Tournaments, on any number of replicas.
//!
//! SQL holds every seat and stack. A replica changes a tournament in a *step*: it locks the
//! tournament's row, brings its copy of the director up to date, applies whatever is waiting, and
//! writes the rows that changed. Only then does it tell the tables, the players and the ledger.
//! Each of those messages is safe to repeat, and a timer makes up for any that is lost.
//!
//! | Module | Job |
//! |---|---|
//! | `plan`, `rows`, `storage` | What is stored, and where |
//! | `live`, `payments` | A replica's copy of one tournament |
//! | `step`, `runner` | What a step can do, and how steps are batched, committed and told |
//! | `tables` | Tables' reports and orders |
//! | `cashier` | Buy-ins, refunds and prizes |
//! | `upkeep` | The timer: starts, levels, pauses, lost tables and unfinished payments |
//! | `file`, `series` | The operator's tournaments |
//! | `settings`, `hosted`, `view`, `board`, `rpc` | The API |
//! | `audit`, `sandbox` | What `croupier audit` and `croupier serve --sandbox` need |

pub mod audit;
mod board;
mod bots;
mod cashier;
mod error;
mod file;
mod hosted;
mod live;
mod moderation;
mod payments;
mod plan;
mod rows;
mod rpc;
mod runner;
mod sandbox;
mod series;
mod settings;
mod step;
mod storage;
mod tables;
mod upkeep;
mod view;

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::{Arc, Weak};

use croupier_api::accounts::v1::ledger_service_client::LedgerServiceClient;
use croupier_game::{PlayerId, Timestamp};
use croupier_holdem::table::Roster;
use croupier_rooms::RoomId;
use croupier_server::InternalChannel;
use croupier_server::rate::RateLimiter;
use croupier_table_host::{Director, TableHost};
use futures::future::BoxFuture;
use parking_lot::Mutex;
use tokio::sync::Notify;

use self::bots::Cast;
pub use self::cashier::read_ledger_id;
pub use self::file::{Schedule, load_schedule};
pub use self::payments::{Outcome, Payment};
pub use self::plan::Plan;
pub use self::rows::{Head, Status, TableState, Update};
pub(crate) use self::rpc::Whereabouts;
use self::runner::Handle;
pub use self::sandbox::Situation;
pub use self::storage::{Found, List, Lock, Lookup, Position, SqlStorage, Storage};
use self::tables::Desk;
use crate::args::TablesArgs;
use crate::poker::Poker;

/// The name of tournaments in the ledger, on the leaderboard and in `--disable`.
pub const GAME: &str = "tournament";

/// One replica's way into every tournament. Clones share it.
#[derive(Clone)]
pub struct Tournaments(Arc<Shared>);

/// What the clones of [`Tournaments`] share.
pub struct Shared {
    host: Arc<TableHost<Poker>>,
    storage: Arc<dyn Storage>,
    ledger: LedgerServiceClient<InternalChannel>,
    /// What the tables report to.
    desk: Arc<dyn Director<Poker>>,
    cast: Arc<Cast>,
    handles: Mutex<BTreeMap<RoomId, Arc<Handle>>>,
    /// The tournaments file, and when this replica read it.
    schedule: Mutex<(Arc<Schedule>, Timestamp)>,
    /// Told when a series may need its next tournament.
    series_due: Notify,
    creations: RateLimiter<PlayerId>,
    registrations: RateLimiter<PlayerId>,
}

impl Deref for Tournaments {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

impl Tournaments {
    /// Has the tournament tables of `host` report here, and calls nothing. `accounts` reaches the
    /// ledger.
    pub fn new(
        host: Arc<TableHost<Poker>>,
        (storage, accounts): (Arc<dyn Storage>, InternalChannel),
        roster: &Roster,
        args: &TablesArgs,
    ) -> Self {
        let shared = Arc::new_cyclic(|shared: &Weak<Shared>| Shared {
            desk: Arc::new(Desk(shared.clone())),
            host,
            storage,
            ledger: LedgerServiceClient::new(accounts),
            cast: Arc::new(Cast::new(roster)),
            handles: Mutex::default(),
            schedule: Mutex::default(),
            series_due: Notify::new(),
            creations: RateLimiter::new("new tournaments", args.new_tournament_rate),
            registrations: RateLimiter::new("tournament entries", args.tournament_entry_rate),
        });
        shared.host.rooms.report_to(Arc::downgrade(&shared.desk));
        Self(shared)
    }

    /// The timers and the upkeep. Each runs until it is dropped.
    pub fn background_work(&self) -> Vec<BoxFuture<'static, ()>> {
        vec![
            Box::pin(self.clone().wake_loop()),
            Box::pin(self.clone().series_loop()),
            Box::pin(self.clone().reconcile_loop()),
            Box::pin(self.clone().follow_players()),
        ]
    }

    fn now(&self) -> Timestamp {
        self.host.rooms.now()
    }
}
