//! `AccountService`.

use std::sync::Arc;

use croupier_api::accounts::v1::account_service_server::AccountService;
use croupier_api::accounts::v1::*;
use croupier_api::features;
use croupier_game::PlayerId;
use croupier_server::error::feature_disabled;
use croupier_server::fair::Claimant;
use croupier_server::rate::RateLimiter;
use croupier_server::sql::Database;
use croupier_server::{Caller, ClientAddress, GuardedStream, StreamGuard, text};
use futures::TryStreamExt;
use tonic::{Request, Status};

use super::Reply;
use crate::Settings;
use crate::controls::switches::UpgradeSwitch;
use crate::error::Error;
use crate::identity::name::Name;
use crate::identity::password::Password;
use crate::identity::{self, SignedIn, export, players};

/// How many addresses can use up their tries at one name before all are refused.
const ADDRESSES_PER_NAME: u32 = 20;

/// Whose password is being tried. A name is counted whether or not anyone has it.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Target {
    /// From one address, so that a stranger's guesses do not lock the owner out.
    Name(String, ClientAddress),
    Player(PlayerId),
}

pub struct AccountRpc {
    db: Database,
    identity: Arc<identity::Identity>,
    upgrade: UpgradeSwitch,
    disabled: Vec<String>,
    guests: RateLimiter<ClientAddress>,
    registrations: RateLimiter<ClientAddress>,
    logins: RateLimiter<ClientAddress>,
    passwords: RateLimiter<Target>,
    names: RateLimiter<String>,
}

impl AccountRpc {
    pub fn new(
        identity: Arc<identity::Identity>,
        upgrade: UpgradeSwitch,
        settings: &Settings,
    ) -> Self {
        Self {
            db: identity.db.clone(),
            identity,
            upgrade,
            disabled: settings.disabled(),
            guests: RateLimiter::new("new guests from this address", settings.guest_rate),
            registrations: RateLimiter::new(
                "registrations from this address",
                settings.register_rate,
            ),
            logins: RateLimiter::new("log-ins from this address", settings.login_rate),
            passwords: RateLimiter::new("tries at this account's password", settings.password_rate),
            names: RateLimiter::new(
                "tries at this account's password",
                settings.password_rate.times(ADDRESSES_PER_NAME),
            ),
        }
    }

    fn require(&self, feature: &str) -> Result<(), Status> {
        match self.disabled.iter().any(|name| name == feature) {
            true => Err(feature_disabled(feature)),
            false => Ok(()),
        }
    }
}

/// Passwords take turns by address, as anyone can have many guests' tokens.
fn sender<T>(request: &Request<T>) -> Claimant {
    Claimant::Stranger(ClientAddress::of(request))
}

#[tonic::async_trait]
impl AccountService for AccountRpc {
    async fn create_guest(
        &self,
        request: Request<CreateGuestRequest>,
    ) -> Reply<CreateGuestResponse> {
        self.require(features::GUESTS)?;
        let CreateGuestRequest { name, request_id } = request.get_ref();
        let (name, request_id) = (Name::optional(name)?, text::request_id(request_id)?);
        self.guests.check(&ClientAddress::of(&request))?;
        let SignedIn { player, session } = self
            .identity
            .create_guest(name.as_ref(), request_id)
            .await?;
        Ok(CreateGuestResponse { player, session }.into())
    }

    async fn register(&self, request: Request<RegisterRequest>) -> Reply<RegisterResponse> {
        self.require(features::PASSWORD_SIGN_UP)?;
        let caller = Caller::optional(&request)?;
        let RegisterRequest {
            name,
            password,
            request_id,
        } = request.get_ref();
        let (name, password, request_id) = (
            Name::parse(name)?,
            Password::chosen(password, sender(&request))?,
            text::request_id(request_id)?,
        );
        self.registrations.check(&ClientAddress::of(&request))?;
        let SignedIn { player, session } = self
            .identity
            .register(caller.as_ref(), &name, &password, request_id)
            .await?;
        Ok(RegisterResponse { player, session }.into())
    }

    async fn log_in(&self, request: Request<LogInRequest>) -> Reply<LogInResponse> {
        let LogInRequest {
            name,
            password,
            request_id,
        } = request.get_ref();
        self.logins.check(&ClientAddress::of(&request))?;
        let name = Name::parse(name).map_err(|_| Error::CredentialsWrong)?;
        self.passwords
            .check(&Target::Name(name.key.clone(), ClientAddress::of(&request)))?;
        self.names.check(&name.key)?;
        let SignedIn { player, session } = self
            .identity
            .log_in(
                &name,
                &Password::offered(password, sender(&request)),
                text::request_id(request_id)?,
            )
            .await?;
        Ok(LogInResponse { player, session }.into())
    }

    async fn exchange_identity_token(
        &self,
        request: Request<ExchangeIdentityTokenRequest>,
    ) -> Reply<ExchangeIdentityTokenResponse> {
        let caller = Caller::optional(&request)?;
        let ExchangeIdentityTokenRequest {
            identity_token,
            name,
            request_id,
        } = request.get_ref();
        let (name, request_id) = (Name::optional(name)?, text::request_id(request_id)?);
        self.logins.check(&ClientAddress::of(&request))?;
        let SignedIn { player, session } = self
            .identity
            .exchange(caller.as_ref(), identity_token, name.as_ref(), request_id)
            .await?;
        Ok(ExchangeIdentityTokenResponse { player, session }.into())
    }

    async fn refresh_session(
        &self,
        request: Request<RefreshSessionRequest>,
    ) -> Reply<RefreshSessionResponse> {
        let SignedIn { player, session } = self
            .identity
            .refresh(&request.get_ref().refresh_token)
            .await?;
        Ok(RefreshSessionResponse { player, session }.into())
    }

    async fn log_out(&self, request: Request<LogOutRequest>) -> Reply<LogOutResponse> {
        self.identity
            .log_out(&Caller::of(&request)?, request.get_ref().everywhere)
            .await?;
        Ok(LogOutResponse {}.into())
    }

    async fn change_password(
        &self,
        request: Request<ChangePasswordRequest>,
    ) -> Reply<ChangePasswordResponse> {
        let caller = Caller::of(&request)?;
        let ChangePasswordRequest {
            current_password,
            new_password,
        } = request.get_ref();
        let current = Password::offered(current_password, sender(&request));
        let new = Password::chosen(new_password, sender(&request))?;
        self.passwords.check(&Target::Player(caller.player))?;
        self.identity
            .change_password(&caller, &current, &new)
            .await?;
        Ok(ChangePasswordResponse {}.into())
    }

    async fn reset_password(
        &self,
        request: Request<ResetPasswordRequest>,
    ) -> Reply<ResetPasswordResponse> {
        let ResetPasswordRequest {
            reset_code,
            new_password,
            request_id,
        } = request.get_ref();
        let (password, request_id) = (
            Password::chosen(new_password, sender(&request))?,
            text::request_id(request_id)?,
        );
        self.logins.check(&ClientAddress::of(&request))?;
        let SignedIn { player, session } = self
            .identity
            .reset_password(reset_code, &password, request_id)
            .await?;
        Ok(ResetPasswordResponse { player, session }.into())
    }

    async fn get_account(&self, request: Request<GetAccountRequest>) -> Reply<GetAccountResponse> {
        let account = players::read(&self.db, Caller::of(&request)?.player).await?;
        Ok(GetAccountResponse {
            player: Some(account.to_proto()),
            balance: Some(account.balance),
        }
        .into())
    }

    async fn change_name(&self, request: Request<ChangeNameRequest>) -> Reply<ChangeNameResponse> {
        let (caller, name) = (Caller::of(&request)?, Name::parse(&request.get_ref().name)?);
        self.require(features::RENAMING)?;
        self.upgrade.require().await?;
        let player = Some(self.identity.change_name(&caller, &name).await?.to_proto());
        Ok(ChangeNameResponse { player }.into())
    }

    type ExportAccountStream = GuardedStream<ExportAccountResponse>;

    async fn export_account(
        &self,
        request: Request<ExportAccountRequest>,
    ) -> Reply<Self::ExportAccountStream> {
        let guard = StreamGuard::of(&request)?;
        let parts = export::export(self.db.clone(), Caller::of(&request)?.player).await?;
        Ok(guard.wrap_finite(parts.map_err(Status::from)).into())
    }

    async fn delete_account(
        &self,
        request: Request<DeleteAccountRequest>,
    ) -> Reply<DeleteAccountResponse> {
        let caller = Caller::of(&request)?;
        self.passwords.check(&Target::Player(caller.player))?;
        let password = Password::offered(&request.get_ref().password, sender(&request));
        self.identity.delete(&caller, &password).await?;
        Ok(DeleteAccountResponse {}.into())
    }
}
