//! The people in `web-players.mjs`, and what they report.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;
use std::time::Duration;

use croupier_rig::{Process, repository};
use serde_json::Value;

use crate::operator::Operator;

/// Each must have moved on this often to count as playing.
const STEPS: usize = 3;

pub struct WebPlayers {
    process: Process,
    /// How much of the log has been reported.
    read: usize,
}

#[derive(Default)]
pub struct Seen {
    pub pauses: BTreeMap<String, Duration>,
    /// Who was shown that they were reconnecting, and why.
    pub banners: BTreeSet<String>,
    /// How often the page did not load.
    pub failed_pages: usize,
    pub voided: usize,
}

fn lines(log: &str) -> impl Iterator<Item = Value> {
    log.lines()
        .filter_map(|line| serde_json::from_str(line).ok())
}

impl WebPlayers {
    pub fn start(operator: &Operator, table_ids: &[String]) -> Self {
        let mut node = Command::new("node");
        node.arg(repository("tests/cluster/web-players.mjs"));
        node.arg(format!("https://{}", operator.gateway))
            .args(table_ids);
        node.env("NODE_EXTRA_CA_CERTS", operator.home.path("gateway.crt"));
        operator.home.write("web-players.log", "");
        Self {
            process: Process::start(&operator.home, "web-players", node),
            read: 0,
        }
    }

    /// Waits until everyone has moved on, and gives what they saw since the last time.
    pub async fn play_on(&mut self) -> Seen {
        let whole_lines = |log: &str| log.rfind('\n').map_or(0, |end| end + 1);
        let from = whole_lines(&self.process.log());
        let have_moved_on = async |process: &Process| {
            let mut steps = BTreeMap::<_, usize>::new();
            for line in lines(&process.log()[from..]).filter(|line| line["pause_ms"].is_u64()) {
                *steps.entry(line["who"].to_string()).or_default() += 1;
            }
            let people = lines(&process.log()).find_map(|line| line["people"].as_u64());
            people == Some(steps.values().filter(|steps| **steps >= STEPS).count() as u64)
        };
        self.process.ready(have_moved_on).await;

        let (log, mut seen) = (self.process.log(), Seen::default());
        let end = whole_lines(&log);
        for line in lines(&log[std::mem::replace(&mut self.read, end)..end]) {
            let Some(who) = line["who"].as_str() else {
                continue;
            };
            let longest = seen.pauses.entry(who.to_owned()).or_default();
            *longest = Duration::from_millis(line["pause_ms"].as_u64().unwrap_or(0)).max(*longest);
            (seen.banners).extend(line["banner"].as_str().map(|why| format!("{who}: {why}")));
            seen.failed_pages += usize::from(line["failed"].is_u64());
            seen.voided += usize::from(line["voided"] == true);
        }
        seen
    }

    pub async fn leave(mut self) {
        self.process.stop("TERM").await;
    }
}
