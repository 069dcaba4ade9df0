//! The `players` table.

use croupier_api::accounts::v1::{Balance, EntryKind, Player, PlayerState, Revocation};
use croupier_game::PlayerId;
use croupier_server::sql::{Database, Transaction, batch};
use croupier_server::{clock, random};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, FromRow, Row};

use super::name::Name;
use super::revocations;
use crate::controls::account_changes;
use crate::error::{Error, Result};
use crate::events::Outbox;
use crate::ledger::{Journal, stakes, statement};
use crate::{Settings, changes};

macro_rules! select_where {
    ($condition:literal) => {
        concat!("SELECT id, name, name_key, state, generation, created_at, wallet, at_tables, last_entry FROM players WHERE ", $condition)
    };
}

#[derive(Clone, Debug)]
pub struct Account {
    pub id: PlayerId,
    pub name: String,
    pub guest: bool,
    pub state: PlayerState,
    pub generation: i64,
    created_at: i64,
    pub balance: Balance,
    pub last_entry: i64,
}

impl FromRow<'_, AnyRow> for Account {
    fn from_row(row: &AnyRow) -> sqlx::Result<Self> {
        let state = PlayerState::try_from(row.try_get::<i32, _>("state")?).unwrap_or_default();
        Ok(Self {
            id: PlayerId::from_i64(row.try_get("id")?),
            name: row.try_get("name")?,
            guest: row.try_get::<Option<String>, _>("name_key")?.is_none()
                && state != PlayerState::Deleted,
            state,
            generation: row.try_get("generation")?,
            created_at: row.try_get("created_at")?,
            balance: statement::balance(row.try_get("wallet")?, row.try_get("at_tables")?),
            last_entry: row.try_get("last_entry")?,
        })
    }
}

impl Account {
    /// This account, if it may be used.
    pub fn active(self) -> Result<Self> {
        match self.state {
            PlayerState::Active => Ok(self),
            PlayerState::Deleted => Err(Error::AccountDeleted),
            PlayerState::Banned | PlayerState::Unspecified => Err(Error::AccountBanned),
        }
    }

    pub fn to_proto(&self) -> Player {
        Player {
            player_id: self.id.to_string(),
            name: self.name.clone(),
            guest: self.guest,
            create_time: Some(clock::to_proto(clock::from_sql(self.created_at))),
            state: self.state.into(),
        }
    }
}

pub async fn get(connection: &mut AnyConnection, id: PlayerId) -> Result<Account> {
    let found = sqlx::query_as(select_where!("id = $1"))
        .bind(id.to_i64())
        .fetch_optional(connection)
        .await?;
    found.ok_or(Error::PlayerNotFound)
}

/// [`get`], outside any transaction.
pub async fn read(db: &Database, id: PlayerId) -> Result<Account> {
    get(&mut *db.pool().acquire().await?, id).await
}

/// Those of these ids that are players', each once.
pub async fn find_all(db: &Database, ids: &[&str]) -> Result<Vec<Player>> {
    let ids = ids.iter().filter_map(|id| id.parse::<PlayerId>().ok());
    let ids: Vec<_> = ids.map(|id| [id.to_i64()]).collect();
    let sql = select_where!("id IN (SELECT id FROM {rows}) ORDER BY id");
    let select = batch::query(db.dialect(), "id BIGINT", &ids, sql);
    let rows = select.fetch_all(db.pool()).await?;
    (rows.iter())
        .map(|row| Ok(Account::from_row(row)?.to_proto()))
        .collect()
}

pub async fn lock(tx: &mut Transaction, id: PlayerId) -> Result<Account> {
    let sql = batch::with_lock(batch::dialect(tx), select_where!("id = $1 {lock}"));
    sqlx::query_as(sql)
        .bind(id.to_i64())
        .fetch_optional(&mut **tx)
        .await?
        .ok_or(Error::PlayerNotFound)
}

pub async fn named(connection: &mut AnyConnection, name: &Name) -> Result<Option<Account>> {
    Ok(sqlx::query_as(select_where!("name_key = $1"))
        .bind(&name.key)
        .fetch_optional(connection)
        .await?)
}

/// Makes a guest, with the starting grant.
pub async fn create(tx: &mut Transaction, name: &Name, settings: &Settings) -> Result<Account> {
    let grant = settings.starting_grant;
    let id = PlayerId::person(u64::from_le_bytes(random::bytes()));
    sqlx::query("INSERT INTO players (id, name, state, created_at) VALUES ($1, $2, $3, $4)")
        .bind(id.to_i64())
        .bind(&name.shown)
        .bind(PlayerState::Active as i64)
        .bind(clock::to_sql(clock::now()))
        .execute(&mut **tx)
        .await?;
    if grant > 0 {
        Journal::pay(
            tx,
            Outbox::of(settings),
            (format!("grant/{id}"), EntryKind::StartingGrant),
            id,
            grant,
            "",
        )
        .await?;
    }
    get(tx, id).await
}

/// Makes `name` a locked player's alone, which registers a guest. If it is taken, that is a lost race.
pub(super) async fn take_name(
    tx: &mut Transaction,
    account: &mut Account,
    name: &Name,
) -> Result<()> {
    // Operators give an id or a name, so a name that is another's id would turn a ban on them.
    if let Ok(id) = name.key.parse() {
        match get(tx, id).await {
            Ok(other) if other.id != account.id => return Err(Error::NameTaken),
            Ok(_) | Err(Error::PlayerNotFound) => {}
            Err(failure) => return Err(failure),
        }
    }
    sqlx::query("UPDATE players SET name = $1, name_key = $2 WHERE id = $3")
        .bind(&name.shown)
        .bind(&name.key)
        .bind(account.id.to_i64())
        .execute(&mut **tx)
        .await?;
    if account.name != name.shown {
        account_changes::record(tx, account.id).await?;
    }
    (account.name, account.guest) = (name.shown.clone(), false);
    Ok(changes::record(tx, [account.id]).await?)
}

/// Bans, unbans or deletes a locked player. Shutting them out revokes their access tokens and has
/// their seats cashed out.
pub async fn set_state(
    tx: &mut Transaction,
    account: &mut Account,
    state: PlayerState,
) -> Result<Vec<Revocation>> {
    let shut_out = state != PlayerState::Active;
    account.state = state;
    account.generation += i64::from(shut_out);
    sqlx::query("UPDATE players SET state = $1, generation = $2 WHERE id = $3")
        .bind(state as i64)
        .bind(account.generation)
        .bind(account.id.to_i64())
        .execute(&mut **tx)
        .await?;
    stakes::set_evicted(tx, account.id, shut_out).await?;
    changes::record(tx, [account.id]).await?;
    if !shut_out {
        changes::record_for_friends(tx, [account.id]).await?;
        return Ok(Vec::new());
    }
    account_changes::record(tx, account.id).await?;
    let revoked = revocations::insert(tx, account.id, None, Some(account.generation)).await?;
    Ok(vec![revoked])
}
