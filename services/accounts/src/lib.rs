//! The accounts service: who players are, their friends, the ledger of their chips, the leaderboard
//! and the event feed.
//!
//! All state is in SQL, so any number of replicas can serve it. [`Accounts::mount`] puts it on a
//! [`Server`]; [`audit`] checks the books.

mod admin;
mod changes;
mod controls;
mod data_dir;
mod economy;
mod error;
mod events;
mod follower;
mod friends;
mod housekeeping;
mod identity;
mod leaderboard;
mod ledger;
mod limits;
mod people;
mod report;
mod rpc;
mod sandbox;
mod settings;

use std::sync::Arc;

use croupier_game::Timestamp;
use croupier_server::sql::Database;
use croupier_server::{InternalChannel, Secret, Server, retention};
use futures::future::BoxFuture;
use tonic::Status;

pub use data_dir::{DataDir, DataDirError};
pub use economy::EconomySettings;
pub use error::StartError;
pub use identity::oidc::IssuerSettings;
pub use ledger::audit::Audit;
pub use ledger::split_table_id;
pub use settings::Settings;

use admin::Admin;
use controls::switches::UpgradeSwitch;
use error::Error;
use follower::Follower;
use identity::Identity;
use leaderboard::past::Past;
use ledger::Ledger;

/// The RPCs of this service that need no access token.
pub const PUBLIC_RPCS: &[&str] = &[
    "/croupier.accounts.v1.AccountService/CreateGuest",
    "/croupier.accounts.v1.AccountService/Register",
    "/croupier.accounts.v1.AccountService/LogIn",
    "/croupier.accounts.v1.AccountService/ExchangeIdentityToken",
    "/croupier.accounts.v1.AccountService/RefreshSession",
    "/croupier.accounts.v1.AccountService/ResetPassword",
    "/croupier.accounts.v1.LeaderboardService/ListStandings",
    "/croupier.accounts.v1.LeaderboardService/ListPastPeriods",
    "/croupier.accounts.v1.ReportService/GetHouseTake",
];

const MIGRATIONS: &[&str] = &[
    include_str!("../migrations/0001_accounts.sql"),
    include_str!("../migrations/0002_play.sql"),
    include_str!("../migrations/0003_people.sql"),
];
const STUDIO_MIGRATIONS: &[&str] = &[
    include_str!("../migrations/studio/0001_studio.sql"),
    include_str!("../migrations/studio/0002_mistakes.sql"),
];

/// A running accounts service.
#[derive(Clone)]
pub struct Accounts {
    identity: Arc<Identity>,
    channel: InternalChannel,
}

impl Accounts {
    /// Migrates the database, mounts every RPC on `server`, and has the server's verifier follow
    /// this service, so that the other services in the process accept its tokens.
    ///
    /// `secret` is what signing keys and refresh tokens are derived from. It is the same for every
    /// replica, and is shared with no other service.
    pub fn mount(
        server: &mut Server,
        db: Database,
        secret: Secret,
        settings: Settings,
    ) -> BoxFuture<'_, Result<Self, StartError>> {
        Box::pin(Self::start(server, db, secret, settings))
    }

    async fn start(
        server: &mut Server,
        db: Database,
        secret: Secret,
        settings: Settings,
    ) -> Result<Self, StartError> {
        db.migrate("controls", controls::MIGRATIONS).await?;
        db.migrate("accounts", MIGRATIONS).await?;
        db.migrate("studio", STUDIO_MIGRATIONS).await?;
        settings.warn_of_hidden_games();
        let identity = Arc::new(
            Identity::open(db.clone(), secret, &settings, server.verifier().clone()).await?,
        );
        let (upgrade, past) = (
            UpgradeSwitch::new(db.clone()),
            Past::new(db.clone(), &settings),
        );
        let admin = Admin {
            db: db.clone(),
            identity: Arc::clone(&identity),
            ledger: Ledger::new(db.clone(), upgrade.clone(), &settings),
            upgrade,
        };

        let lifecycle = server.lifecycle();
        let follower = Follower::start(db.clone(), &settings, lifecycle);
        let chores = housekeeping::run(db.clone(), Arc::clone(&identity), past.clone());
        lifecycle.spawn(chores);
        lifecycle.spawn(Arc::clone(&identity).prune_guests(settings.guest_retention));
        lifecycle.spawn(Arc::clone(&identity).replace_published_names());
        let kept = settings.event_retention;
        lifecycle.spawn(async move {
            retention::enforce("events", kept, |cutoff| events::places::prune(&db, cutoff)).await;
        });

        rpc::mount::public(server, &admin, (follower, past), &settings);
        let channel = rpc::mount::internal(server, &admin, &settings);
        server
            .verifier()
            .follow(channel.clone(), server.lifecycle())
            .await;
        Ok(Self { identity, channel })
    }

    /// Reaches every service of the internal listener without a socket.
    pub fn channel(&self) -> InternalChannel {
        self.channel.clone()
    }

    /// A copy of a valid access token that expires at another time, past or future, for tests.
    pub async fn reissue(
        &self,
        access_token: &str,
        expires_at: Timestamp,
    ) -> Result<String, Status> {
        Ok(self.identity.reissue(access_token, expires_at).await?)
    }
}

/// Audits the ledger in `db`, which may be in use and may be open read-only.
pub fn audit(db: &Database) -> BoxFuture<'_, sqlx::Result<Audit>> {
    Box::pin(ledger::audit::audit(db))
}

/// Runs a transaction again if it lost a race for a unique key. The winner has committed by then,
/// so the next attempt finds its row.
async fn retrying<T, F>(attempt: impl Fn() -> F) -> Result<T, Error>
where
    F: Future<Output = Result<T, Error>>,
{
    const RETRIES: usize = 3;
    for _ in 0..RETRIES {
        match attempt().await {
            Err(error) if error.lost_race() => {}
            outcome => return outcome,
        }
    }
    attempt().await
}

/// Runs `work` to its end, even if the caller hangs up or stops being polled.
async fn apart<T: Send + 'static>(
    work: impl Future<Output = Result<T, Error>> + Send + 'static,
) -> Result<T, Error> {
    let done = tokio::spawn(work).await;
    done.map_err(|cause| Error::Internal(cause.to_string()))?
}
