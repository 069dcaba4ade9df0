//! The accounts service: who players are, the ledger of their chips, and the leaderboard.
//!
//! All state is in SQL, so any number of replicas can serve it. [`Accounts::mount`] puts it on a
//! [`Server`]; [`audit`] checks the books.

mod admin;
mod changes;
mod controls;
mod data_dir;
mod error;
mod follower;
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

use croupier_api::accounts::v1::access_service_server::AccessServiceServer;
use croupier_api::accounts::v1::account_service_server::AccountServiceServer;
use croupier_api::accounts::v1::admin_service_server::AdminServiceServer;
use croupier_api::accounts::v1::control_service_server::ControlServiceServer;
use croupier_api::accounts::v1::info_service_server::InfoServiceServer;
use croupier_api::accounts::v1::leaderboard_service_server::LeaderboardServiceServer;
use croupier_api::accounts::v1::ledger_service_server::LedgerServiceServer;
use croupier_api::accounts::v1::limit_service_server::LimitServiceServer;
use croupier_api::accounts::v1::moderation_service_server::ModerationServiceServer;
use croupier_api::accounts::v1::people_service_server::PeopleServiceServer;
use croupier_api::accounts::v1::report_service_server::ReportServiceServer;
use croupier_api::accounts::v1::wallet_service_server::WalletServiceServer;
use croupier_game::Timestamp;
use croupier_server::fair::DatabaseTurns;
use croupier_server::sql::Database;
use croupier_server::{InternalChannel, Secret, Server};
use futures::future::BoxFuture;
use tonic::Status;
use tonic::service::Routes;

pub use data_dir::{DataDir, DataDirError};
pub use error::StartError;
pub use identity::oidc::IssuerSettings;
pub use ledger::audit::Audit;
pub use settings::Settings;

use admin::Admin;
use error::Error;
use follower::Follower;
use identity::Identity;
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
    "/croupier.accounts.v1.ReportService/GetHouseTake",
];

/// These wait for a password's hash or for an issuer, so they take no turn at the database.
const SLOW_ACCOUNT_RPCS: &[&str] = &[
    "Register",
    "LogIn",
    "ExchangeIdentityToken",
    "ChangePassword",
    "ResetPassword",
    "DeleteAccount",
];

const MIGRATIONS: &[&str] = &[
    include_str!("../migrations/0001_accounts.sql"),
    include_str!("../migrations/0002_play.sql"),
    include_str!("../migrations/0003_people.sql"),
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
        let ledger = Ledger::new(db.clone(), &settings);
        let identity = Arc::new(
            Identity::open(db.clone(), secret, &settings, server.verifier().clone()).await?,
        );
        let follower = Follower::start(db.clone(), server.lifecycle());
        server
            .lifecycle()
            .spawn(housekeeping::run(db.clone(), Arc::clone(&identity)));
        let pruning = Arc::clone(&identity).prune_guests(settings.guest_retention);
        server.lifecycle().spawn(pruning);
        let renaming = identity::private_names::replace_published(db.clone());
        server.lifecycle().spawn(renaming);

        let accounts = rpc::AccountRpc::new(db.clone(), Arc::clone(&identity), &settings);
        let wallets = rpc::WalletRpc {
            db: db.clone(),
            follower: Arc::clone(&follower),
        };
        let turns = DatabaseTurns::default();
        let accounts = turns.around(AccountServiceServer::new(accounts), SLOW_ACCOUNT_RPCS);
        server.mount_public(accounts, PUBLIC_RPCS);
        server.mount_public(turns.around(WalletServiceServer::new(wallets), &[]), &[]);
        let boards = LeaderboardServiceServer::new(rpc::LeaderboardRpc(follower, db.clone()));
        server.mount_public(turns.around(boards, &[]), &[]);
        let reports = rpc::ReportRpc {
            db: db.clone(),
            house: Default::default(),
        };
        let reports = turns.around(ReportServiceServer::new(reports), &["GetHouseTake"]);
        server.mount_public(reports, &[]);
        let limits = LimitServiceServer::new(rpc::LimitRpc(db.clone()));
        server.mount_public(turns.around(limits, &[]), &[]);
        let info = InfoServiceServer::new(rpc::InfoRpc::new(server, &settings, db.clone()));
        server.mount_open(turns.around(info, &[]));
        let people = PeopleServiceServer::new(rpc::PeopleRpc(db.clone()));
        server.mount_public(turns.around(people, &[]), &[]);
        server.mount_http(rpc::jwks(server.verifier().clone()));

        let admin = Admin {
            db: db.clone(),
            identity: Arc::clone(&identity),
            ledger: ledger.clone(),
        };
        let moderation = ModerationServiceServer::new(rpc::ModerationRpc(admin.clone()));
        let control = ControlServiceServer::new(rpc::ControlRpc {
            admin: admin.clone(),
            max_stake: settings.max_stake,
        });
        let admin = AdminServiceServer::new(rpc::AdminRpc(admin));
        let ledger = LedgerServiceServer::new(rpc::LedgerRpc(ledger));
        let access = AccessServiceServer::new(rpc::AccessRpc(db));
        server.mount_internal(admin.clone());
        server.mount_internal(moderation.clone());
        server.mount_internal(control.clone());
        server.mount_internal(ledger.clone());
        server.mount_internal(access.clone());

        let channel = InternalChannel::in_process(
            Routes::new(admin)
                .add_service(moderation)
                .add_service(control)
                .add_service(ledger)
                .add_service(access),
        );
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
