//! What no room's own timer can do: open the house tables, find chips whose room is lost, and
//! cash out closed accounts. Every replica does all of it, and doing it twice is harmless.

use std::sync::Arc;
use std::time::Duration;

use croupier_api::accounts::v1::Stake;
use croupier_game::{Game, PlayerId, Step};
use croupier_holdem::table::{Command, Entry, Refusal, Settings, Table};
use croupier_rooms::{ApplyError, Error, RoomId, WorkError};
use croupier_server::retention;
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;
use tokio::sync::watch;
use tracing::warn;

use crate::metrics::METRICS;
use crate::patrol::{self, Checked, Patrol};
use crate::{Tables, audit, directory};

const UPKEEP_INTERVAL: Duration = Duration::from_secs(10);
const ADOPTION_RETRY: Duration = Duration::from_secs(3);

impl Tables {
    /// Randomness for a table that is being made.
    pub(crate) fn rng(&self) -> ChaCha20Rng {
        let words = [(); 4].map(|()| self.rooms.random().to_le_bytes());
        ChaCha20Rng::from_seed(std::array::from_fn(|index| words[index / 8][index % 8]))
    }

    /// Makes the store match the tables file. A replica does this only as it starts and when its
    /// file changes, so that old and new replicas do not undo each other during a rollout.
    pub(crate) async fn adopt_house_tables(&self) -> anyhow::Result<()> {
        let (tables, mut outcome) = directory::reachable(self.rooms.store()).await;
        for table in tables.iter().filter(|table| table.house) {
            let id = table.table_id.parse()?;
            let settings = self.house.borrow().0.get(&id).cloned().map(Box::new);
            match self
                .rooms
                .apply(
                    &id,
                    None,
                    settings.map_or(Command::Close, Command::Reconfigure),
                )
                .await
            {
                Err(ApplyError::Failed(Error::Store(error))) => outcome = Err(error),
                Err(error) => warn!(table = %id, %error, "cannot update a house table"),
                Ok(_) => {}
            }
        }
        self.open_house_tables().await?;
        Ok(outcome?)
    }

    /// Adopts the house tables that could not be reached at start.
    pub(crate) async fn finish_adoption(self) {
        while let Err(error) = self.adopt_house_tables().await {
            warn!(%error, "some house tables are still waiting for the store");
            tokio::time::sleep(ADOPTION_RETRY).await;
        }
    }

    async fn open_house_tables(&self) -> Result<(), Error> {
        let house = Arc::clone(&self.house.borrow());
        let mut outcome = Ok(());
        for (id, settings) in &house.0 {
            outcome = outcome.and(self.open_house_table(id, settings).await);
        }
        outcome
    }

    async fn open_house_table(&self, id: &RoomId, settings: &Settings) -> Result<(), Error> {
        if self.rooms.store().head(id).await?.is_none() {
            let (now, mut rng) = (self.rooms.now(), self.rng());
            let mut table = Table::house(settings.clone(), now, &mut rng);
            if let Some(maintenance) = self.maintenance.borrow().clone() {
                let command = Command::Maintain(Some(maintenance.into()));
                // The server's own commands are never refused.
                let _ = table.apply(command, &mut Step::new(now, &mut rng));
            }
            self.rooms.create(id, table.into()).await?;
        }
        Ok(())
    }

    pub(crate) async fn keep_up(self) {
        let mut patrol = Patrol::default();
        loop {
            let round = async {
                let opened = self.open_house_tables().await;
                let check = |token| self.reconcile_page(token);
                patrol.round(self.rooms.resumed(), check).await?;
                Ok::<(), WorkError>(opened?)
            };
            if let Err(error) = round.await {
                warn!(%error, "cannot compare the ledger with the rooms");
            }
            tokio::time::sleep(UPKEEP_INTERVAL).await;
        }
    }

    /// Reopens lost house tables, and starts the recovery of every open stake that its room does
    /// not account for.
    pub async fn reconcile(&self) -> Result<(), WorkError> {
        self.open_house_tables().await?;
        patrol::every_page(|token| self.reconcile_page(token)).await
    }

    async fn reconcile_page(&self, token: String) -> Result<Checked<WorkError>, WorkError> {
        let page = self.ledger().stakes(None, token).await?;
        let (mut found_loss, mut failure) = (false, None);
        for stakes in page.stakes.chunk_by(|a, b| a.table_id == b.table_id) {
            let Ok(id) = stakes[0].table_id.parse() else {
                continue;
            };
            match self.reconcile_table(&id, stakes).await {
                Ok(was_lost) => found_loss |= was_lost,
                Err(error) if matches!(error.downcast_ref(), Some(Error::Store(_))) => {
                    failure = Some(error);
                }
                Err(error) => warn!(table = %id, %error, "cannot compare a table with the ledger"),
            }
        }
        Ok(Checked {
            next_page_token: page.next_page_token,
            found_loss,
            failure,
        })
    }

    /// Gives whether the table needed recovering.
    async fn reconcile_table(&self, id: &RoomId, listed: &[Stake]) -> Result<bool, WorkError> {
        // An unreachable store is an error here, never a missing room.
        let read = || async {
            match self.rooms.read(id).await {
                Err(Error::NotFound) => Ok(None),
                other => other.map(Some),
            }
        };
        if read().await?.is_some_and(|room| {
            listed
                .iter()
                .all(|stake| audit::knows(&room.game.table, stake))
        }) {
            return Ok(false);
        }

        // The page may simply be old. Only books that hold still around a read of the room count.
        let books = self.ledger().books(id).await?;
        let room = read().await?;
        let table = room.as_ref().map(|room| &room.game.table);
        if audit::differences(id, table, &books).is_empty()
            || self.ledger().books(id).await? != books
        {
            return Ok(false);
        }
        warn!(table = %id, "the ledger holds chips that the room does not know; recovering");
        METRICS.recoveries.inc();
        if let Some(table) = table {
            self.rooms
                .apply(
                    id,
                    None,
                    Command::Diverged {
                        epoch: table.books().head().epoch,
                    },
                )
                .await?;
        } else {
            let (head, stakes) = self
                .ledger()
                .recover(id, books.chain.unwrap_or_default().epoch)
                .await?;
            // A room made since then has its own stakes, and refunds the old ones itself.
            if read().await?.is_none() {
                let refunds: Vec<_> = stakes
                    .iter()
                    .map(|stake| Entry::CashOut(stake.id))
                    .collect();
                self.ledger().settle(id, &head, &refunds).await?;
            }
        }
        Ok(true)
    }

    /// Deletes hands as they grow older than `kept`, until dropped.
    pub async fn prune_hands(self, kept: Option<Duration>) {
        let archive = &self.rooms.host().archive;
        retention::enforce("hands", kept, |cutoff| archive.prune(cutoff)).await;
    }

    pub(crate) async fn follow_evictions(self, mut closed: watch::Receiver<Vec<PlayerId>>) {
        loop {
            let players = closed.borrow_and_update().clone();
            for player in players {
                if let Err(error) = self.evict(player).await {
                    warn!(%player, %error, "cannot cash out a closed account");
                }
            }
            if closed.changed().await.is_err() {
                return;
            }
        }
    }

    /// Cashes `player` out of every table, folding any hand that they are in.
    async fn evict(&self, player: PlayerId) -> Result<(), WorkError> {
        for id in self.ledger().tables_of(player).await? {
            match self.rooms.apply(&id, None, Command::Evict(player)).await {
                Ok(_)
                | Err(
                    ApplyError::Refused(Refusal::NotSeated) | ApplyError::Failed(Error::NotFound),
                ) => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(())
    }
}
