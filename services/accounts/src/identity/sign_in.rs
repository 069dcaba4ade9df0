//! The ways to come by a session: as a guest, by registering, or with a password.

use croupier_game::PlayerId;
use croupier_server::sql::Transaction;
use croupier_server::{Caller, error};

use super::name::Name;
use super::password::{self, Password};
use super::players::{self, Account};
use super::sessions::{self, Stored};
use super::{Identity, SignedIn};
use crate::error::{Error, Result};
use crate::retrying;

/// Whoever repeats a guest's request id gets the guest, so it must be hard to guess.
const MIN_GUEST_REQUEST_ID: usize = 16;

impl Identity {
    pub async fn create_guest(
        &self,
        name: Option<&Name>,
        request_id: Option<&str>,
    ) -> Result<SignedIn> {
        if request_id.is_some_and(|id| id.len() < MIN_GUEST_REQUEST_ID) {
            let problem = format!(
                "must be at least {MIN_GUEST_REQUEST_ID} characters and unguessable, such as a random UUID"
            );
            return Err(error::invalid_field("request_id", problem).into());
        }
        let request_key = self.request_key(request_id, "guest");
        retrying(|| self.try_create_guest(name, request_key.clone())).await
    }

    async fn try_create_guest(
        &self,
        name: Option<&Name>,
        request_key: Option<String>,
    ) -> Result<SignedIn> {
        let mut tx = self.db.write().await?;
        if let Some(session) = sessions::opened_by(&mut tx, request_key.as_deref()).await? {
            let account = players::lock(&mut tx, session.player).await?.active()?;
            if session.awaits_retry()
                && account.guest
                && name.is_none_or(|name| name.shown == account.name)
            {
                return self.issue(tx, &account, &session).await;
            }
            return Err(Error::RequestIdReused);
        }
        let name = match name {
            Some(name) => require_free(&mut tx, name).await?,
            None => Name::made_up("Guest"),
        };
        let account = players::create(&mut tx, &name, &self.settings).await?;
        self.insert_session(tx, &account, request_key).await
    }

    pub async fn register(
        &self,
        caller: Option<&Caller>,
        name: &Name,
        password: &Password,
        request_id: Option<&str>,
    ) -> Result<SignedIn> {
        retrying(|| self.try_register(caller, name, password, request_id)).await
    }

    async fn try_register(
        &self,
        caller: Option<&Caller>,
        name: &Name,
        password: &Password,
        request_id: Option<&str>,
    ) -> Result<SignedIn> {
        let owner = players::named(&mut *self.db.pool().acquire().await?, name).await?;
        if let Some(owner) = owner {
            return self
                .repeat_registration(owner.id, caller, password, request_id)
                .await;
        }
        let hash = self.hasher.hash(password).await?;
        let mut tx = self.db.write().await?;
        let (mut account, session) = self.caller_or_new(&mut tx, caller, name).await?;
        if !account.guest {
            // A duplicate of this request may have finished while the password was being hashed.
            let took_this_name = account.name == name.shown;
            drop(tx);
            return match took_this_name {
                true => {
                    self.repeat_registration(account.id, caller, password, request_id)
                        .await
                }
                false => Err(Error::AlreadyRegistered),
            };
        }
        self.register_guest(&mut tx, &mut account, name).await?;
        password::store(&mut tx, account.id, &hash).await?;
        self.resume_or_open(tx, &account, session, request_id).await
    }

    /// Answers a registration for a name that `owner` has, which is only in order as a retry of theirs.
    async fn repeat_registration(
        &self,
        owner: PlayerId,
        caller: Option<&Caller>,
        password: &Password,
        request_id: Option<&str>,
    ) -> Result<SignedIn> {
        let request_key = self.request_key(request_id, &owner.to_string());
        let (is_retry, otherwise) = match caller {
            Some(caller) if caller.player == owner => (true, Error::AlreadyRegistered),
            Some(_) => (false, Error::NameTaken),
            None => {
                let opened = sessions::opened_by(
                    &mut *self.db.pool().acquire().await?,
                    request_key.as_deref(),
                )
                .await?;
                (
                    opened.is_some_and(|session| session.awaits_retry()),
                    Error::NameTaken,
                )
            }
        };
        if !is_retry {
            return Err(otherwise);
        }
        let Some((mut tx, account)) = self.lock_with_password(owner, password).await? else {
            return Err(otherwise);
        };
        let session = match caller {
            Some(caller) => Some(sessions::lock_caller(&mut tx, caller).await?.1),
            None => None,
        };
        self.resume_or_open(tx, &account, session, request_id).await
    }

    pub async fn log_in(
        &self,
        name: &Name,
        password: &Password,
        request_id: Option<&str>,
    ) -> Result<SignedIn> {
        let account = players::named(&mut *self.db.pool().acquire().await?, name).await?;
        let Some(account) = account else {
            self.hasher.verify(password, None).await?;
            return Err(Error::CredentialsWrong);
        };
        let (tx, account) = self
            .lock_with_password(account.id, password)
            .await?
            .ok_or(Error::CredentialsWrong)?;
        self.resume_or_open(tx, &account, None, request_id).await
    }

    /// Begins a transaction with an active player locked, if `password` is theirs. The hash is
    /// checked before the lock is taken, and must be unchanged under it.
    pub(super) async fn lock_with_password(
        &self,
        player: PlayerId,
        password: &Password,
    ) -> Result<Option<(Transaction, Account)>> {
        let hash = password::stored(&mut *self.db.pool().acquire().await?, player).await?;
        if !self.hasher.verify(password, hash.as_deref()).await? {
            return Ok(None);
        }
        let mut tx = self.db.write().await?;
        let account = players::lock(&mut tx, player).await?.active()?;
        Ok((password::stored(&mut tx, player).await? == hash).then_some((tx, account)))
    }

    pub(super) async fn caller_or_new(
        &self,
        tx: &mut Transaction,
        caller: Option<&Caller>,
        name: &Name,
    ) -> Result<(Account, Option<Stored>)> {
        match caller {
            Some(caller) => sessions::lock_caller(tx, caller)
                .await
                .map(|(account, session)| (account, Some(session))),
            None => Ok((players::create(tx, name, &self.settings).await?, None)),
        }
    }

    /// Goes on with the caller's session, or with the one that this request opened before, or opens one.
    pub(super) async fn resume_or_open(
        &self,
        mut tx: Transaction,
        account: &Account,
        session: Option<Stored>,
        request_id: Option<&str>,
    ) -> Result<SignedIn> {
        if let Some(session) = session {
            return self.issue(tx, account, &session).await;
        }
        let request_key = self.request_key(request_id, &account.id.to_string());
        match sessions::opened_by(&mut tx, request_key.as_deref()).await? {
            Some(session) if session.awaits_retry() => self.issue(tx, account, &session).await,
            Some(_) => self.insert_session(tx, account, None).await,
            None => self.insert_session(tx, account, request_key).await,
        }
    }
}

async fn require_free(tx: &mut Transaction, name: &Name) -> Result<Name> {
    match players::named(tx, name).await? {
        Some(_) => Err(Error::NameTaken),
        None => Ok(name.clone()),
    }
}
