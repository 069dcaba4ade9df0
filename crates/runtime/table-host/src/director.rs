//! The way from a tournament's table to whoever directs it.

use croupier_rooms::{RoomId, WorkError};
use croupier_table::{Orders, Report};

use crate::game::{Hosted, RecordOf};

/// Runs a game's tournaments. See [`TableRooms::report_to`](crate::TableRooms::report_to).
#[tonic::async_trait]
pub trait Director<G: Hosted>: Send + Sync {
    /// Takes a table's report, archives those of its `records` that count, and gives its orders. It
    /// must be safe to repeat.
    async fn hear(
        &self,
        table: &RoomId,
        report: Report,
        records: Vec<RecordOf<G>>,
    ) -> Result<Orders<G::Rules>, WorkError>;
}
