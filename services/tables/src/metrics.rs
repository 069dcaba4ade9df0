//! What the service counts, in the `prometheus` crate's default registry.

use std::sync::LazyLock;

use croupier_api::tables::v1::TableSummary;
use croupier_holdem::table::{Event, HandEvent};
use prometheus::{IntCounter, IntGauge, register_int_counter, register_int_gauge};

pub(crate) struct Metrics {
    hands: IntCounter,
    voided_hands: IntCounter,
    open_tables: IntGauge,
    active_tables: IntGauge,
    seated_people: IntGauge,
    pub maintenance: IntGauge,
    pub file_refused: IntGauge,
    pub tournaments_file_refused: IntGauge,
}

pub(crate) static METRICS: LazyLock<Metrics> =
    LazyLock::new(|| register().expect("registered once"));

fn register() -> prometheus::Result<Metrics> {
    Ok(Metrics {
        hands: register_int_counter!("croupier_hands_total", "Hands played to their end.")?,
        voided_hands: register_int_counter!(
            "croupier_voided_hands_total",
            "Hands that a failure undid."
        )?,
        open_tables: register_int_gauge!("croupier_open_tables", "Tables in the whole casino.")?,
        active_tables: register_int_gauge!(
            "croupier_active_tables",
            "Tables with a person seated, in the whole casino."
        )?,
        seated_people: register_int_gauge!(
            "croupier_seated_people",
            "Seats that people hold, in the whole casino."
        )?,
        maintenance: register_int_gauge!("croupier_maintenance", "1 during maintenance.")?,
        file_refused: register_int_gauge!(
            "croupier_tables_file_refused",
            "1 while the tables file has a mistake, and the last good one is in force."
        )?,
        tournaments_file_refused: register_int_gauge!(
            "croupier_tournaments_file_refused",
            "1 while the tournaments file has a mistake, and the last good one is in force."
        )?,
    })
}

impl Metrics {
    pub fn tally(&self, event: &Event) -> Option<(&IntCounter, u64)> {
        match event {
            Event::Game(HandEvent::HandEnded(..)) => Some((&self.hands, 1)),
            Event::RoundsVoided { rounds, .. } => Some((&self.voided_hands, rounds.len() as u64)),
            _ => None,
        }
    }

    pub fn count(&self, tables: &[TableSummary]) {
        let people = tables.iter().map(|table| i64::from(table.people));
        self.open_tables.set(tables.len() as i64);
        self.active_tables
            .set(people.clone().map(i64::signum).sum());
        self.seated_people.set(people.sum());
    }
}
