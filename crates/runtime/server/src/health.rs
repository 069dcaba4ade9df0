//! What the standard gRPC health service says.

use std::convert::Infallible;
use std::future::pending;
use std::sync::LazyLock;
use std::time::Duration;

use prometheus::{IntGauge, register_int_gauge};
use tonic_health::ServingStatus::{NotServing, Serving};
use tonic_health::pb::health_server::HealthServer;
use tonic_health::server::{HealthReporter, HealthService};

use crate::MAX_PUBLIC_REQUEST_BYTES;
use crate::sql::Database;
use crate::throttle::LogThrottle;

/// The name under which health stays SERVING until the process exits.
const LIVENESS: &str = "liveness";
/// The name under which health says whether the database takes this replica's writes.
const DATABASE: &str = "database";
const CHECK_EVERY: Duration = Duration::from_secs(1);

static DATABASE_UP: LazyLock<IntGauge> = LazyLock::new(|| {
    let help = "1 while the database takes this replica's writes.";
    register_int_gauge!("croupier_database_up", help).expect("registered once")
});

/// How much a service needs its database.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// It can do nothing without it, so it is unready during an outage.
    Essential,
    /// It plays on for a while without it, so it stays ready.
    Deferrable,
}

/// A server's health. It starts live and unready.
pub struct Health {
    reporter: HealthReporter,
    /// The names that follow readiness: the empty one, and those of the mounted services.
    ready_names: Vec<&'static str>,
    database: Option<(Database, Need)>,
}

impl Health {
    pub async fn new() -> Self {
        let health = Self {
            reporter: HealthReporter::new(),
            ready_names: vec![""],
            database: None,
        };
        health.set(LIVENESS, true).await;
        health.set_ready(false).await;
        health
    }

    pub fn service(&self) -> HealthServer<HealthService> {
        HealthServer::new(HealthService::from_health_reporter(self.reporter.clone()))
            .max_decoding_message_size(MAX_PUBLIC_REQUEST_BYTES)
    }

    pub fn watch_database(&mut self, database: Database, need: Need) {
        self.database = Some((database, need));
    }

    pub async fn become_ready(&mut self, services: &[&'static str]) {
        self.ready_names.extend(services);
        self.set_ready(true).await;
        if self.database.is_some() {
            DATABASE_UP.set(1);
            self.set(DATABASE, true).await;
        }
    }

    pub async fn set_ready(&self, is_ready: bool) {
        for name in &self.ready_names {
            self.set(name, is_ready).await;
        }
    }

    async fn set(&self, name: &str, is_serving: bool) {
        let status = if is_serving { Serving } else { NotServing };
        self.reporter.set_service_status(name, status).await;
    }

    /// Checks the database every second, until this is dropped.
    pub async fn follow_database(&self) -> Infallible {
        let Some((database, need)) = &self.database else {
            return pending().await;
        };
        let (mut was_up, reminders) = (true, LogThrottle::default());
        loop {
            tokio::time::sleep(CHECK_EVERY).await;
            let outcome = database.check_health().await;
            match &outcome {
                Err(cause) if reminders.allows() || was_up => {
                    tracing::warn!(cause, "the database is down");
                }
                Ok(()) if !was_up => tracing::info!("the database is back"),
                _ => {}
            }
            if outcome.is_ok() != was_up {
                was_up = outcome.is_ok();
                DATABASE_UP.set(was_up.into());
                self.set(DATABASE, was_up).await;
                if *need == Need::Essential {
                    self.set_ready(was_up).await;
                }
            }
        }
    }

    /// Ends the streams of those who watch our health.
    pub async fn end_watches(&mut self) {
        for name in self.ready_names.iter().chain(&[LIVENESS, DATABASE]) {
            self.reporter.clear_service_status(name).await;
        }
    }
}
