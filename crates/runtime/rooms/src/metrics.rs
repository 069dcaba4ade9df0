//! What the runtime counts, in the `prometheus` crate's default registry.

use std::sync::LazyLock;

use prometheus::{
    Gauge, Histogram, IntCounter, register_gauge, register_histogram, register_int_counter,
};

pub(crate) struct Metrics {
    pub commits: IntCounter,
    pub conflicts: IntCounter,
    pub timer_lag: Histogram,
    pub outbox_age: Histogram,
    pub work_delay: Histogram,
    pub sweep_failures: IntCounter,
    pub clock_skew: Gauge,
}

pub(crate) static METRICS: LazyLock<Metrics> =
    LazyLock::new(|| register().expect("registered once"));

fn register() -> prometheus::Result<Metrics> {
    Ok(Metrics {
        commits: register_int_counter!("croupier_room_commits_total", "Changes of a room.")?,
        conflicts: register_int_counter!(
            "croupier_room_conflicts_total",
            "Commits that were tried again because another replica had changed the room."
        )?,
        timer_lag: register_histogram!(
            "croupier_room_timer_lag_seconds",
            "How long after its deadline a room was woken.",
            vec![0.005, 0.025, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0, 60.0]
        )?,
        outbox_age: register_histogram!(
            "croupier_room_outbox_age_seconds",
            "How long a room's outbox had waited, at each try to ship it.",
            vec![0.025, 0.1, 0.5, 1.0, 5.0, 15.0, 60.0, 300.0, 1800.0]
        )?,
        work_delay: register_histogram!(
            "croupier_room_shipping_seconds",
            "How long a room's outbox had waited when it was shipped.",
            vec![0.025, 0.1, 0.3, 0.4, 0.5, 1.0, 5.0, 60.0]
        )?,
        sweep_failures: register_int_counter!(
            "croupier_room_sweep_failures_total",
            "Looks for overdue rooms that did not reach the store."
        )?,
        clock_skew: register_gauge!(
            "croupier_clock_skew_seconds",
            "How far this replica's clock is ahead of the store's; negative if it is behind."
        )?,
    })
}
