//! `WalletService`.

use std::sync::Arc;
use std::time::Duration;

use croupier_api::accounts::v1::wallet_service_server::WalletService;
use croupier_api::accounts::v1::*;
use croupier_game::PlayerId;
use croupier_server::sql::Database;
use croupier_server::{Caller, GuardedStream, StreamGuard, clock, paging};
use futures::stream;
use tokio::sync::watch;
use tokio::time::{Instant, timeout_at};
use tonic::{Request, Status};

use super::Reply;
use crate::error::{Error, Result};
use crate::follower::Follower;
use crate::identity::players;
use crate::ledger::{stakes, statement};

const HEARTBEAT: Duration = Duration::from_secs(15);
/// A reader who is further behind than this gets a snapshot.
const MAX_BACKLOG: i64 = 500;

pub struct WalletRpc {
    pub db: Database,
    pub follower: Arc<Follower>,
}

#[tonic::async_trait]
impl WalletService for WalletRpc {
    async fn get_balance(&self, request: Request<GetBalanceRequest>) -> Reply<GetBalanceResponse> {
        let player = Caller::of(&request)?.player;
        let mut tx = self.db.snapshot().await.map_err(Error::from)?;
        let balance = Some(players::get(&mut tx, player).await?.balance);
        let stakes = stakes::of_player(&mut tx, player)
            .await
            .map_err(Error::from)?;
        Ok(GetBalanceResponse { balance, stakes }.into())
    }

    async fn list_statement_entries(
        &self,
        request: Request<ListStatementEntriesRequest>,
    ) -> Reply<ListStatementEntriesResponse> {
        let player = Caller::of(&request)?.player;
        let request = request.into_inner();
        let (entries, next_page_token) =
            statement::page(&self.db, player, request.page_size, &request.page_token).await?;
        Ok(ListStatementEntriesResponse {
            entries,
            next_page_token,
        }
        .into())
    }

    type WatchBalanceStream = GuardedStream<WatchBalanceResponse>;

    async fn watch_balance(
        &self,
        request: Request<WatchBalanceRequest>,
    ) -> Reply<Self::WatchBalanceStream> {
        let player = Caller::of(&request)?.player;
        let guard = StreamGuard::of(&request)?;
        let scope = format!("balance {player}");
        let watch = Watch {
            db: self.db.clone(),
            player,
            seen: paging::position(&scope, &request.get_ref().cursor).unwrap_or(None),
            scope,
            changed: self.follower.for_balances.subscribe(player),
            due: Instant::now(),
        };
        let messages = stream::try_unfold(watch, |mut watch| async {
            Ok::<_, Status>(Some((watch.next().await?, watch)))
        });
        Ok(guard.wrap(messages).into())
    }
}

/// A balance stream. It has no queue: it reads the ledger when its client is ready for more.
struct Watch {
    db: Database,
    player: PlayerId,
    scope: String,
    /// The number of the last entry that the client has, and the chips after it. The chips tell it
    /// from another entry with that number, in a database restored from a backup.
    seen: Option<(i64, i64, i64)>,
    changed: watch::Receiver<()>,
    /// When a message must go out, news or not.
    due: Instant,
}

impl Watch {
    async fn next(&mut self) -> Result<WatchBalanceResponse> {
        loop {
            let woken = timeout_at(self.due, self.changed.changed()).await;
            let message = self.read().await?;
            if !matches!(woken, Ok(Ok(())))
                || message.snapshot.is_some()
                || !message.entries.is_empty()
            {
                self.due = Instant::now() + HEARTBEAT;
                return Ok(message);
            }
        }
    }

    async fn read(&mut self) -> Result<WatchBalanceResponse> {
        let account = players::read(&self.db, self.player).await?;
        let head = (
            account.last_entry,
            account.balance.wallet,
            account.balance.at_tables,
        );
        let entries = match self.seen.replace(head) {
            Some(seen) if seen == head => Some(Vec::new()),
            Some((number, wallet, at_tables))
                if (head.0 - MAX_BACKLOG..head.0).contains(&number) =>
            {
                let entries = statement::read(&self.db, self.player, number + 1..=head.0).await?;
                let follows = entries.first().is_some_and(|first| {
                    let after = first.balance.unwrap_or_default();
                    (
                        after.wallet - first.wallet_change,
                        after.at_tables - first.at_tables_change,
                    ) == (wallet, at_tables)
                });
                follows.then_some(entries)
            }
            _ => None,
        };
        Ok(WatchBalanceResponse {
            snapshot: entries.is_none().then_some(account.balance),
            entries: entries.unwrap_or_default(),
            cursor: paging::token(&self.scope, &head),
            server_time: Some(clock::to_proto(clock::now())),
        })
    }
}
