//! What the service counts for each game, in the `prometheus` crate's default registry.

use croupier_api::tables::v1::TableSummary;
use prometheus::core::Collector;
use prometheus::{IntCounter, IntGauge, Opts};

pub struct Metrics {
    pub rounds: IntCounter,
    pub voided_rounds: IntCounter,
    pub file_refused: IntGauge,
    open_tables: IntGauge,
    seated_people: IntGauge,
}

fn register<M: Collector + Clone + 'static>(
    make: fn(Opts) -> prometheus::Result<M>,
    options: Opts,
) -> M {
    let metric = make(options).expect("a valid name");
    prometheus::register(Box::new(metric.clone())).expect("registered once");
    metric
}

impl Metrics {
    pub fn register(game: &str) -> Self {
        let options = |name, help| Opts::new(name, help).const_label("game", game);
        let counter = |name, help| register(IntCounter::with_opts, options(name, help));
        let gauge = |name, help| register(IntGauge::with_opts, options(name, help));
        Self {
            rounds: counter("croupier_house_rounds_total", "Rounds played to their end."),
            voided_rounds: counter(
                "croupier_house_voided_rounds_total",
                "Rounds that a failure undid.",
            ),
            file_refused: gauge(
                "croupier_house_tables_file_refused",
                "1 while the tables file has a mistake, and the last good one is in force.",
            ),
            open_tables: gauge("croupier_house_open_tables", "Tables in the whole casino."),
            seated_people: gauge(
                "croupier_house_seated_people",
                "Seats that people hold, in the whole casino.",
            ),
        }
    }

    pub fn count(&self, tables: &[TableSummary]) {
        self.open_tables.set(tables.len() as i64);
        let people = tables.iter().map(|table| i64::from(table.people));
        self.seated_people.set(people.sum());
    }
}
