//! How calls went, by their name.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde_json::{Value, json};
use tonic::Status;

/// Clones share it.
#[derive(Clone, Default)]
pub struct Tally(Arc<Mutex<BTreeMap<&'static str, Calls>>>);

#[derive(Default)]
struct Calls {
    times: Vec<Duration>,
    /// By reason, or `OK`.
    outcomes: BTreeMap<String, usize>,
}

pub struct Times {
    pub count: usize,
    pub p50_ms: f64,
    /// Of fewer than a hundred calls, this is the slowest.
    pub p99_ms: f64,
}

impl Tally {
    /// Makes a call, and notes how long it took and how it ended.
    pub async fn time<T>(
        &self,
        name: &'static str,
        call: impl Future<Output = Result<T, Status>>,
    ) -> Option<T> {
        let started = Instant::now();
        let answer = call.await;
        let outcome = match &answer {
            Ok(_) => "OK".to_owned(),
            Err(status) => croupier_api::error::reason(status).unwrap_or(status.message().into()),
        };
        let mut all = self.0.lock();
        let calls = all.entry(name).or_default();
        calls.times.push(started.elapsed());
        *calls.outcomes.entry(outcome).or_default() += 1;
        answer.ok()
    }

    pub fn names(&self) -> Vec<&'static str> {
        self.0.lock().keys().copied().collect()
    }

    pub fn times(&self, name: &str) -> Times {
        let all = self.0.lock();
        let mut times = all
            .get(name)
            .map_or(Vec::new(), |calls| calls.times.clone());
        times.sort();
        let percentile = |percent: usize| {
            let time = times.get(times.len() * percent / 100);
            time.map_or(f64::NAN, |time| time.as_secs_f64() * 1000.0)
        };
        Times {
            count: times.len(),
            p50_ms: percentile(50),
            p99_ms: percentile(99),
        }
    }

    pub fn failures(&self) -> usize {
        let failed = |calls: &Calls| calls.times.len() - calls.outcomes.get("OK").unwrap_or(&0);
        self.0.lock().values().map(failed).sum()
    }

    pub fn outcomes(&self) -> Value {
        let all = self.0.lock();
        let outcomes = all
            .iter()
            .map(|(&name, calls)| (name, json!(calls.outcomes)));
        outcomes.collect()
    }
}
