//! Who may call what on the internal listener: the secret opens everything, and a named key only
//! the calls of its scopes.

use std::sync::Arc;

use croupier_api::accounts::v1::{Key, Scope};
use ring::digest;
use tonic::{Request, Status};

use crate::{Failure, Reason};

/// What every key's secret starts with, so that a scanner can find one that has leaked.
pub const KEY_PREFIX: &str = "croupier_key_";
/// What the admin log calls the holder of the secret. No key's name has a space.
pub const SECRET_NAME: &str = "internal secret";

/// The RPCs that each scope opens, after `/croupier.`. A whole service is named without a method.
/// Whatever is not here needs the secret.
const OPENED_BY: [(Scope, &[&str]); 7] = [
    (Scope::Events, &["events.v1.EventService"]),
    (Scope::Grants, &["accounts.v1.AdminService/AdjustChips"]),
    (
        Scope::Profiles,
        &["accounts.v1.AdminService/SetStudioFields"],
    ),
    (
        Scope::Support,
        &[
            "accounts.v1.AdminService/FindPlayer",
            "accounts.v1.AdminService/IssuePasswordReset",
            "accounts.v1.SupportService",
            "house.v1.HouseAdminService/ListPlayerRounds",
            "tables.v1.TableAdminService/ListPlayerHands",
            "tables.v1.TableAdminService/GetPlayerHand",
        ],
    ),
    (
        Scope::Moderation,
        &[
            "accounts.v1.AdminService/BanPlayer",
            "accounts.v1.AdminService/UnbanPlayer",
            "accounts.v1.ModerationService/ListAbuseReports",
            "accounts.v1.ModerationService/ResolveAbuseReport",
            "accounts.v1.ModerationService/FindChipFlows",
            "accounts.v1.ModerationService/MutePlayer",
            "accounts.v1.ModerationService/RenamePlayer",
            "accounts.v1.ModerationService/GetChatEnabled",
            "accounts.v1.ModerationService/SetChatEnabled",
        ],
    ),
    (
        Scope::Tables,
        &[
            "accounts.v1.OverviewService",
            "house.v1.HouseAdminService/ListAllTables",
            "house.v1.HouseAdminService/CheckTables",
            "house.v1.HouseAdminService/InspectTable",
            "house.v1.HouseAdminService/SpectateTable",
            "house.v1.HouseAdminService/RemovePlayer",
            "house.v1.HouseAdminService/CloseTable",
            "house.v1.HouseAdminService/GetMaintenance",
            "tables.v1.TableAdminService/ListAllTables",
            "tables.v1.TableAdminService/CheckTables",
            "tables.v1.TableAdminService/InspectTable",
            "tables.v1.TableAdminService/SpectateTable",
            "tables.v1.TableAdminService/RemovePlayer",
            "tables.v1.TableAdminService/CloseTable",
            "tables.v1.TableAdminService/SetMaintenance",
            "tables.v1.TableAdminService/GetMaintenance",
            "tournaments.v1.TournamentAdminService",
        ],
    ),
    (
        Scope::Admin,
        &[
            "accounts.v1.AdminService/ListAdminActions",
            "accounts.v1.AdminService/RotateSigningKey",
            "accounts.v1.ControlService/GetControls",
            "accounts.v1.ControlService/FinishUpgrade",
            "accounts.v1.KeyService",
        ],
    ),
];

/// The one RPC that needs no scope.
const OPEN_TO_EVERY_KEY: &str = "/croupier.accounts.v1.KeyService/GetOwnKey";

/// The scope that opens the RPC at `path`, if one does.
fn scope_of(path: &str) -> Option<Scope> {
    let rpc = path.strip_prefix("/croupier.")?;
    let service = rpc.split('/').next()?;
    let opening =
        (OPENED_BY.iter()).find(|(_, rpcs)| rpcs.contains(&rpc) || rpcs.contains(&service));
    opening.map(|&(scope, _)| scope)
}

/// Whether some key opens the RPC at `path`. The rest are for Croupier's own services.
pub(crate) fn is_for_operators(path: &str) -> bool {
    scope_of(path).is_some()
}

/// What is stored of a key's secret, and passed between services.
pub fn key_hash(secret: &str) -> Vec<u8> {
    (digest::digest(&digest::SHA256, secret.as_bytes()).as_ref()).to_vec()
}

/// Whoever is behind a call on the internal listener.
#[derive(Clone, Debug, Default)]
pub struct Operator {
    /// `None` for the holder of the secret.
    key: Option<Arc<Key>>,
}

impl Operator {
    /// The caller of a request. One from within the process counts as holding the secret.
    pub fn of<T>(request: &Request<T>) -> Self {
        request.extensions().get().cloned().unwrap_or_default()
    }

    /// The holder of `key`, if that opens the RPC at `path`.
    pub(crate) fn admit(key: Key, path: &str) -> Result<Self, Status> {
        let Some(scope) = scope_of(path) else {
            let message = "no key opens this call: it is for Croupier's own services";
            return Err(Failure::new(Reason::ScopeMissing, message).into());
        };
        let operator = Self {
            key: Some(key.into()),
        };
        if path != OPEN_TO_EVERY_KEY {
            operator.require(scope)?;
        }
        Ok(operator)
    }

    /// Their key. The secret is described as a key that has every scope.
    pub fn describe(&self) -> Key {
        self.key.as_deref().cloned().unwrap_or_else(|| Key {
            name: SECRET_NAME.to_owned(),
            scopes: OPENED_BY.iter().map(|&(scope, _)| scope.into()).collect(),
            ..Key::default()
        })
    }

    /// The name of their key, if they sent one.
    pub fn key(&self) -> Option<&str> {
        self.key.as_ref().map(|key| &*key.name)
    }

    /// What the admin log calls them.
    pub fn key_name(&self) -> &str {
        self.key().unwrap_or(SECRET_NAME)
    }

    /// Refuses a key that lacks `scope`.
    pub fn require(&self, scope: Scope) -> Result<(), Status> {
        match &self.key {
            Some(key) if !key.scopes.contains(&scope.into()) => {
                let scope = scope.as_str_name();
                let message = format!("this needs {scope}, which the key {} lacks", key.name);
                let failure = Failure::new(Reason::ScopeMissing, message);
                Err(failure.with("scope", scope).into())
            }
            _ => Ok(()),
        }
    }
}
