//! Gathers transfers in memory, and writes any number of them in a fixed number of statements.

use std::collections::{BTreeMap, BTreeSet};

use croupier_api::accounts::v1::{EntryKind, PlayerState};
use croupier_api::events::v1::Event;
use croupier_game::{PlayerId, Timestamp};
use croupier_server::clock;
use croupier_server::sql::{Transaction, batch};
use sqlx::FromRow;

use super::record::{Entry, Record};
use super::tally::{Tally, Wager};
use super::{Refusal, Wallet, announce};
use crate::changes::{self, Changed};
use crate::error::{Error, Result};
use crate::events::Outbox;
use crate::limits::{self, Allowance};

/// One player's side of a transfer.
pub struct Leg<'a> {
    pub player: PlayerId,
    pub wallet_change: i64,
    pub stake_id: &'a str,
    pub stake_change: i64,
    /// Counts only in a transfer that names a game.
    pub wager: Wager,
}

impl Leg<'_> {
    pub fn wallet(player: PlayerId, change: i64) -> Self {
        Self {
            player,
            wallet_change: change,
            stake_id: "",
            stake_change: 0,
            wager: Wager::default(),
        }
    }
}

struct Account {
    active: bool,
    is_guest: bool,
    wallet: i64,
    at_tables: i64,
    last_entry: i64,
    allowance: Allowance,
}

/// The players that a transaction has locked, and what it means to do to them.
pub struct Journal {
    now: Timestamp,
    accounts: BTreeMap<PlayerId, Account>,
    changed: BTreeSet<PlayerId>,
    /// Those who may have come to a table or left one.
    moved: BTreeSet<PlayerId>,
    transfers: Vec<(Record, Vec<Entry>)>,
    tally: Tally,
    outbox: Outbox,
    events: Vec<Event>,
}

impl Journal {
    /// Locks those of `players` who exist.
    pub async fn open(tx: &mut Transaction, players: &[PlayerId], outbox: Outbox) -> Result<Self> {
        let ids: Vec<_> = players.iter().map(|player| [player.to_i64()]).collect();
        let sql = "SELECT id, state, wallet, at_tables, last_entry, limits, name_key FROM players
                   WHERE id IN (SELECT id FROM {rows}) ORDER BY id {lock}";
        let rows = batch::query(batch::dialect(tx), "id BIGINT", &ids, sql)
            .fetch_all(&mut **tx)
            .await?;
        let (now, mut accounts) = (clock::now(), BTreeMap::new());
        for row in rows {
            let (id, state, wallet, at_tables, last_entry, limits, name_key): (
                _,
                i64,
                _,
                _,
                _,
                String,
                Option<String>,
            ) = FromRow::from_row(&row)?;
            let active = state == PlayerState::Active as i64;
            accounts.insert(
                PlayerId::from_i64(id),
                Account {
                    active,
                    is_guest: name_key.is_none(),
                    wallet,
                    at_tables,
                    last_entry,
                    allowance: Allowance::new(&limits, now)?,
                },
            );
        }
        Ok(Self {
            now,
            accounts,
            changed: BTreeSet::new(),
            transfers: Vec::new(),
            moved: BTreeSet::new(),
            tally: Tally::default(),
            outbox,
            events: Vec::new(),
        })
    }

    /// [`Self::open`], with what [`Self::check_limits`] needs.
    pub(super) async fn open_for_play(
        tx: &mut Transaction,
        players: &[PlayerId],
        outbox: Outbox,
    ) -> Result<Self> {
        let mut journal = Self::open(tx, players, outbox).await?;
        let allowances = journal
            .accounts
            .iter_mut()
            .map(|(player, account)| (*player, &mut account.allowance));
        limits::read_losses(tx, allowances.collect()).await?;
        Ok(journal)
    }

    /// Whether a player's own limits let them put `risk` more chips at risk.
    pub(super) fn check_limits(&self, player: PlayerId, risk: i64) -> Result<(), Refusal> {
        let account = self.accounts.get(&player).ok_or(Refusal::AccountClosed)?;
        account.allowance.check(risk, account.at_tables)
    }

    /// Moves chips from the house to a wallet, or back, whatever the player's state or limits.
    pub async fn pay(
        tx: &mut Transaction,
        outbox: Outbox,
        (id, kind): (String, EntryKind),
        player: PlayerId,
        amount: i64,
        reference: &str,
    ) -> Result<()> {
        let mut journal = Self::open(tx, &[player], outbox).await?;
        let record = Record {
            house: -amount,
            reference: reference.to_owned(),
            ..Record::new(id, kind)
        };
        journal.post(record, &[Leg::wallet(player, amount)])?;
        journal.write(tx).await
    }

    /// The wallet of a player who may spend and receive, with what has been posted so far.
    pub(super) fn active_wallet(&self, player: PlayerId) -> Result<Wallet, Refusal> {
        let account = self.accounts.get(&player).filter(|account| account.active);
        account
            .map(|account| Wallet {
                chips: account.wallet,
                is_guest: account.is_guest,
            })
            .ok_or(Refusal::AccountClosed)
    }

    /// Adds a transfer, whose legs and house side sum to zero. The caller keeps `stakes` in step.
    pub(super) fn post(&mut self, mut record: Record, legs: &[Leg<'_>]) -> Result<()> {
        let mut sum = i128::from(record.house);
        let mut entries = Vec::with_capacity(legs.len());
        for leg in legs {
            let missing = || {
                Error::Internal(format!(
                    "{} names the unknown player {}",
                    record.id, leg.player
                ))
            };
            let account = self.accounts.get_mut(&leg.player).ok_or_else(missing)?;
            account.wallet = add(account.wallet, leg.wallet_change)?;
            account.at_tables = add(account.at_tables, leg.stake_change)?;
            account.last_entry += 1;
            let _net_worth_fits = add(account.wallet, account.at_tables)?;
            let net = add(leg.wallet_change, leg.stake_change)?;
            sum += i128::from(net);
            if !record.game.is_empty() {
                self.tally.add(leg.player, &record.game, net, leg.wager)?;
                account.allowance.count(net);
            }
            self.changed.insert(leg.player);
            if record.game.is_empty() && !leg.stake_id.is_empty() {
                self.moved.insert(leg.player);
            }
            entries.push(Entry {
                player_id: leg.player.to_i64(),
                number: account.last_entry,
                wallet_change: leg.wallet_change,
                stake_id: leg.stake_id.to_owned(),
                stake_change: leg.stake_change,
                wallet: account.wallet,
                at_tables: account.at_tables,
            });
        }
        if sum != 0 {
            return Err(Error::Internal(format!("{} sums to {sum}", record.id)));
        }
        entries.sort_by_key(|entry| (entry.player_id, entry.number));
        record.created_at = clock::to_sql(self.now);
        if self.outbox.is_on {
            self.events.extend(announce::event_of(&record, legs));
        }
        self.transfers.push((record, entries));
        Ok(())
    }

    pub(super) async fn write(self, tx: &mut Transaction) -> Result<()> {
        self.write_transfers(tx).await?;
        self.write_entries(tx).await?;
        self.write_balances(tx).await?;
        self.tally.write(tx, self.now).await?;
        self.outbox.record(tx, self.events).await?;
        let changed = Changed {
            accounts: self.changed.into_iter().collect(),
            for_friends: self.moved.into_iter().collect(),
        };
        Ok(changes::record_all(tx, changed).await?)
    }

    async fn write_transfers(&self, tx: &mut Transaction) -> sqlx::Result<()> {
        let rows: Vec<_> = self
            .transfers
            .iter()
            .map(|(r, entries)| {
                (
                    &r.id,
                    &r.fingerprint,
                    r.kind,
                    &r.game,
                    &r.table_id,
                    &r.reference,
                    r.house,
                    &r.refusal,
                    r.result,
                    r.created_at,
                    r.seal(entries),
                )
            })
            .collect();
        let columns =
            "id TEXT, fingerprint TEXT, kind BIGINT, game TEXT, table_id TEXT, reference TEXT,
                       house BIGINT, refusal TEXT, result BIGINT, created_at BIGINT, seal BIGINT";
        batch::execute(
            tx,
            columns,
            &rows,
            "INSERT INTO transfers SELECT * FROM {rows}",
        )
        .await
    }

    async fn write_entries(&self, tx: &mut Transaction) -> sqlx::Result<()> {
        let mut rows = Vec::new();
        for (record, entries) in &self.transfers {
            for e in entries {
                rows.push((
                    e.player_id,
                    e.number,
                    &record.id,
                    e.wallet_change,
                    &e.stake_id,
                    e.stake_change,
                    e.wallet,
                    e.at_tables,
                ));
            }
        }
        let columns = "player_id BIGINT, number BIGINT, transfer_id TEXT, wallet_change BIGINT,
                       stake_id TEXT, stake_change BIGINT, wallet BIGINT, at_tables BIGINT";
        batch::execute(
            tx,
            columns,
            &rows,
            "INSERT INTO entries SELECT * FROM {rows}",
        )
        .await
    }

    async fn write_balances(&self, tx: &mut Transaction) -> sqlx::Result<()> {
        let changed = self
            .accounts
            .iter()
            .filter(|(player, _)| self.changed.contains(player));
        let rows: Vec<_> = changed
            .map(|(player, a)| (player.to_i64(), a.wallet, a.at_tables, a.last_entry))
            .collect();
        let sql = "UPDATE players SET wallet = batch.wallet, at_tables = batch.at_tables, last_entry = batch.last_entry
                   FROM {rows} WHERE players.id = batch.id";
        batch::execute(
            tx,
            "id BIGINT, wallet BIGINT, at_tables BIGINT, last_entry BIGINT",
            &rows,
            sql,
        )
        .await
    }
}

pub(super) fn add(balance: i64, change: i64) -> Result<i64> {
    balance.checked_add(change).ok_or(Error::Overflow)
}
