//! A replica's copy of one tournament.

use std::collections::BTreeMap;
use std::sync::Arc;

use croupier_game::PlayerId;
use croupier_tournament::{Damaged, Director, Rows, TableId};

use super::board::Board;
use super::bots::Cast;
use super::payments::Payments;
use super::rows::TableNotes;
use super::{Head, Payment, Update};

pub(super) struct Live {
    pub head: Head,
    pub director: Director,
    pub notes: BTreeMap<TableId, TableNotes>,
    pub payments: Payments,
    pub cast: Arc<Cast>,
    /// The standings, as last worked out.
    pub board: Option<Arc<Board>>,
}

impl Live {
    /// A copy with none of its rows yet.
    pub fn new(head: Head, cast: Arc<Cast>) -> Self {
        Self {
            director: Director::new(head.plan.structure.clone()),
            notes: BTreeMap::new(),
            payments: Payments::default(),
            board: None,
            cast,
            head,
        }
    }

    /// Takes in the rows that have changed since this copy's version.
    pub fn catch_up(mut self, mut update: Update) -> Result<Self, Damaged> {
        let mut tables = Vec::new();
        for table in update.tables {
            self.notes.insert(table.row.id, table.notes);
            tables.push(table.row);
        }
        self.director = self.director.catch_up(Rows {
            header: update.status.header.clone(),
            entries: update.entries,
            tables,
        })?;
        // A player's next payment becomes pending only after their last has ceased to be.
        update.payments.sort_by_key(|payment| payment.serial);
        (update.payments.into_iter()).for_each(|payment| self.payments.put(payment));
        self.head.status = update.status;
        Ok(self)
    }

    /// The payment of a person's latest entry.
    pub fn payment_of(&self, player: PlayerId) -> Option<&Payment> {
        self.payments.of_entry(self.director.entry_of(player)?.id)
    }

    /// Whether `player`, who may hold an invite code, may see the tournament.
    pub fn admits(&self, player: PlayerId, invite_code: Option<&str>) -> bool {
        let plan = &self.head.plan;
        plan.invite_code.is_none()
            || plan.invite_code() == invite_code
            || plan.host == Some(player)
            || self.director.entry_of(player).is_some()
    }
}
