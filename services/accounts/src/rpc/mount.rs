//! Which service is on which listener.

use std::sync::Arc;

use croupier_api::accounts::v1::access_service_server::AccessServiceServer;
use croupier_api::accounts::v1::account_service_server::AccountServiceServer;
use croupier_api::accounts::v1::admin_service_server::AdminServiceServer;
use croupier_api::accounts::v1::bonus_service_server::BonusServiceServer;
use croupier_api::accounts::v1::control_service_server::ControlServiceServer;
use croupier_api::accounts::v1::friend_service_server::FriendServiceServer;
use croupier_api::accounts::v1::info_service_server::InfoServiceServer;
use croupier_api::accounts::v1::key_service_server::KeyServiceServer;
use croupier_api::accounts::v1::leaderboard_service_server::LeaderboardServiceServer;
use croupier_api::accounts::v1::ledger_service_server::LedgerServiceServer;
use croupier_api::accounts::v1::limit_service_server::LimitServiceServer;
use croupier_api::accounts::v1::moderation_service_server::ModerationServiceServer;
use croupier_api::accounts::v1::overview_service_server::OverviewServiceServer;
use croupier_api::accounts::v1::people_service_server::PeopleServiceServer;
use croupier_api::accounts::v1::relay_service_server::RelayServiceServer;
use croupier_api::accounts::v1::report_service_server::ReportServiceServer;
use croupier_api::accounts::v1::support_service_server::SupportServiceServer;
use croupier_api::accounts::v1::wallet_service_server::WalletServiceServer;
use croupier_api::events::v1::event_service_server::EventServiceServer;
use croupier_server::fair::DatabaseTurns;
use croupier_server::{InternalChannel, Server};
use tonic::service::Routes;

use super::access::{AccessRpc, jwks};
use super::account::AccountRpc;
use super::admin::AdminRpc;
use super::bonus::BonusRpc;
use super::control::ControlRpc;
use super::events::EventRpc;
use super::friend::FriendRpc;
use super::info::InfoRpc;
use super::key::KeyRpc;
use super::leaderboard::LeaderboardRpc;
use super::ledger::LedgerRpc;
use super::limit::LimitRpc;
use super::moderation::ModerationRpc;
use super::overview::OverviewRpc;
use super::people::PeopleRpc;
use super::relay::RelayRpc;
use super::report::ReportRpc;
use super::support::SupportRpc;
use super::wallet::WalletRpc;
use crate::admin::Admin;
use crate::events::Outbox;
use crate::follower::Follower;
use crate::leaderboard::past::Past;
use crate::ledger::Bonuses;
use crate::{PUBLIC_RPCS, Settings};

/// These wait for a password's hash or for an issuer, so they take no turn at the database.
const SLOW_ACCOUNT_RPCS: &[&str] = &[
    "Register",
    "LogIn",
    "ExchangeIdentityToken",
    "ChangePassword",
    "ResetPassword",
    "DeleteAccount",
];

/// Mounts what players call.
pub fn public(
    server: &mut Server,
    admin: &Admin,
    (follower, past): (Arc<Follower>, Past),
    settings: &Settings,
) {
    let (db, upgrade, turns) = (&admin.db, &admin.upgrade, DatabaseTurns::default());
    let accounts = AccountRpc::new(Arc::clone(&admin.identity), upgrade.clone(), settings);
    let accounts = turns.around(AccountServiceServer::new(accounts), SLOW_ACCOUNT_RPCS);
    server.mount_public(accounts, PUBLIC_RPCS);
    let wallets = WalletServiceServer::new(WalletRpc {
        db: db.clone(),
        follower: Arc::clone(&follower),
    });
    server.mount_public(turns.around(wallets, &[]), &[]);
    let bonuses = BonusServiceServer::new(BonusRpc(Bonuses::new(admin.ledger.clone(), settings)));
    server.mount_public(turns.around(bonuses, &[]), &[]);
    let boards = LeaderboardServiceServer::new(LeaderboardRpc {
        db: db.clone(),
        upgrade: upgrade.clone(),
        follower: Arc::clone(&follower),
        past,
    });
    server.mount_public(turns.around(boards, &[]), &[]);
    let reports = ReportServiceServer::new(ReportRpc {
        db: db.clone(),
        house: Default::default(),
    });
    server.mount_public(turns.around(reports, &["GetHouseTake"]), &[]);
    let limits = LimitServiceServer::new(LimitRpc(db.clone()));
    server.mount_public(turns.around(limits, &[]), &[]);
    let info = InfoServiceServer::new(InfoRpc::new(server, settings, db.clone()));
    server.mount_open(turns.around(info, &[]));
    let people = PeopleServiceServer::new(PeopleRpc(db.clone(), Outbox::of(settings)));
    server.mount_public(turns.around(people, &[]), &[]);
    let (db, upgrade, lifecycle) = (db.clone(), upgrade.clone(), server.lifecycle());
    let friends = FriendRpc::new(db, upgrade, follower, settings, lifecycle);
    server.mount_public(turns.around(FriendServiceServer::new(friends), &[]), &[]);
    server.mount_http(jwks(server.verifier().clone()));
}

/// Mounts what operators, studios and the other services call, and gives a way to it with no socket.
pub fn internal(server: &mut Server, admin: &Admin, settings: &Settings) -> InternalChannel {
    let mut routes = Routes::builder();
    macro_rules! mount {
        ($($service:expr,)*) => {$(
            let service = $service;
            server.mount_internal(service.clone());
            routes.add_service(service);
        )*};
    }
    let (db, outbox, lifecycle) = (&admin.db, Outbox::of(settings), server.lifecycle().clone());
    let events = EventRpc::new(db.clone(), outbox, admin.upgrade.clone(), lifecycle);
    mount!(
        AdminServiceServer::new(AdminRpc(admin.clone())),
        ModerationServiceServer::new(ModerationRpc(admin.clone())),
        SupportServiceServer::new(SupportRpc(admin.clone())),
        OverviewServiceServer::new(OverviewRpc(db.clone(), Default::default())),
        KeyServiceServer::new(KeyRpc(admin.clone())),
        ControlServiceServer::new(ControlRpc::new(admin.clone(), settings)),
        LedgerServiceServer::new(LedgerRpc(admin.ledger.clone())),
        AccessServiceServer::new(AccessRpc(db.clone())),
        RelayServiceServer::new(RelayRpc(db.clone(), outbox)),
        EventServiceServer::new(events),
    );
    InternalChannel::in_process(routes.routes())
}
