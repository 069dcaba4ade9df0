//! Finds chips whose room is lost or behind the ledger, which no room's own timer can do.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use croupier_api::accounts::v1::Stake;
use croupier_rooms::{Error, RoomId, WorkError};
use croupier_table::{AtTable, Command, Entry};
use prometheus::{IntCounter, register_int_counter};
use tracing::warn;

use crate::game::Hosted;
use crate::patrol::{self, Checked, Patrol};
use crate::rooms::TableRooms;
use crate::{audit, settlement};

const INTERVAL: Duration = Duration::from_secs(10);

static RECOVERIES: LazyLock<IntCounter> = LazyLock::new(|| {
    let help = "Tables found lost or behind the ledger.";
    register_int_counter!("croupier_table_recoveries_total", help).expect("registered once")
});

/// Compares one game's open stakes with its rooms. It never touches another game's.
pub struct Reconciler<G: Hosted>(TableRooms<G>);

impl<G: Hosted> Reconciler<G> {
    pub(crate) fn new(rooms: TableRooms<G>) -> Self {
        LazyLock::force(&RECOVERIES);
        Self(rooms)
    }

    pub(crate) async fn reconcile_loop(self: Arc<Self>) {
        let mut patrol = Patrol::default();
        loop {
            let (resumed, check) = (self.0.runtime().resumed(), |token| self.check_page(token));
            if let Err(error) = patrol.round(resumed, check).await {
                warn!(%error, "cannot compare the ledger with the rooms");
            }
            tokio::time::sleep(INTERVAL).await;
        }
    }

    /// Starts the recovery of every open stake that its room does not account for.
    pub async fn reconcile(&self) -> Result<(), WorkError> {
        patrol::every_page(|token| self.check_page(token)).await
    }

    async fn check_page(&self, token: String) -> Result<Checked<WorkError>, WorkError> {
        let page = self.0.ledger().stakes(None, token).await?;
        let (mut found_loss, mut failure) = (false, None);
        for stakes in page.stakes.chunk_by(|a, b| a.table_id == b.table_id) {
            let Some(id) = self.0.ledger().names().room(&stakes[0].table_id) else {
                continue;
            };
            match self.check_table(&id, stakes).await {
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

    /// Gives whether the table needed recovering. An unreachable store is an error here, and never a
    /// missing room.
    async fn check_table(&self, id: &RoomId, listed: &[Stake]) -> Result<bool, WorkError> {
        let (rooms, ledger) = (&self.0, self.0.ledger());
        let is_known =
            |game: &G::Game| listed.iter().all(|stake| audit::knows(game.table(), stake));
        if rooms
            .find(id)
            .await?
            .is_some_and(|room| is_known(&room.game))
        {
            return Ok(false);
        }

        // The page may simply be old. Only books that hold still around a read of the room count.
        let books = ledger.books(id).await?;
        let room = rooms.find(id).await?;
        let table = room.as_ref().map(|room| room.game.table());
        if audit::differences::<G>(id, table, &books).is_empty() || ledger.books(id).await? != books
        {
            return Ok(false);
        }
        warn!(table = %id, "the ledger holds chips that the room does not know; recovering");
        RECOVERIES.inc();
        if let Some(epoch) = table.map(|table| table.books().head().epoch) {
            let diverged = Command::Diverged { epoch };
            rooms.runtime().apply_each(id, vec![diverged]).await?;
            return Ok(true);
        }
        let (head, stakes) = (ledger.recover(id, books.chain.unwrap_or_default().epoch)).await?;
        // A room made since then has its own stakes, and refunds the old ones itself.
        if rooms.find(id).await?.is_none() {
            let refunds: Vec<_> = stakes
                .iter()
                .map(|stake| Entry::CashOut(stake.id))
                .collect();
            ledger
                .settle(settlement::of_entries::<G>(id, &head, &refunds, &[]))
                .await?;
        }
        Ok(true)
    }
}
