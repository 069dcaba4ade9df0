//! People who play through the gateway, over gRPC and gRPC-Web, and what each change costs them.
//!
//! A pause is the time between two pieces of news from a player's table, or between two answers
//! to a visitor. It includes the time in which people and bots think, which is up to 0.6 s.

use std::collections::BTreeMap;
use std::time::Duration;

use croupier_rig::crowd::{Crowd, table_id};

use crate::operator::Operator;
use crate::web_players::WebPlayers;

const GRPC_TABLES: usize = 4;
const WEB_TABLES: usize = 2;
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

/// The most that a change may cost. Each allows what those before it do.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Expect {
    /// Nobody is shown that they are reconnecting.
    Unseen,
    /// Nobody is paused for over [`LONGEST_PAUSE`], and the page always loads.
    Brief,
    /// No hand is voided.
    Outage,
    /// No chip is lost.
    VoidHands,
}

pub struct Players {
    crowd: Crowd,
    web: WebPlayers,
    /// By player, in planned changes and in failures.
    longest: BTreeMap<String, [Duration; 2]>,
    hands_may_be_void: bool,
    /// Changes that cost too much. They fail the run at its end, so that one run shows them all.
    misses: Vec<String>,
}

impl Players {
    /// The house tables that they need.
    pub fn table_ids() -> Vec<String> {
        (0..GRPC_TABLES + WEB_TABLES).map(table_id).collect()
    }

    pub async fn gather(operator: &Operator) -> Self {
        let options = operator.options();
        let mut web = WebPlayers::start(operator, &Self::table_ids()[GRPC_TABLES..]);
        let crowd = Crowd::gather_with(|_| options.clone(), GRPC_TABLES).await;
        // The wait for a first hand is no pause.
        web.play_on().await;
        crowd.tally.lock().pauses.clear();
        Self {
            crowd,
            web,
            longest: BTreeMap::new(),
            hands_may_be_void: false,
            misses: Vec::new(),
        }
    }

    /// Waits until everyone is playing, and judges all that they have seen since the last change.
    pub async fn after(&mut self, change: &str, expect: Expect) {
        self.crowd.plays_on(&format!("after {change}")).await;
        let mut seen = self.web.play_on().await;
        let mut tally = self.crowd.tally.lock();
        let pauses = std::mem::take(&mut tally.pauses).into_iter();
        (seen.pauses)
            .extend(pauses.map(|(number, pause)| (format!("gRPC player {number}"), pause)));
        for (who, pause) in &seen.pauses {
            let longest = self.longest.entry(who.clone()).or_default();
            let longest = &mut longest[usize::from(expect > Expect::Brief)];
            *longest = (*pause).max(*longest);
        }
        let (who, pause) = seen.pauses.iter().max_by_key(|(_, pause)| **pause).unwrap();
        println!(
            "  the longest pause was {:.1} s ({who})",
            pause.as_secs_f64()
        );

        self.hands_may_be_void |= expect == Expect::VoidHands;
        let voided = tally.recoveries + seen.voided;
        let mut check = |holds: bool, miss: String| {
            if !holds {
                println!("  MISSED: {miss}");
                self.misses.push(format!("{change}: {miss}"));
            }
        };
        check(
            self.hands_may_be_void || voided == 0,
            "a hand was voided".to_owned(),
        );
        if expect <= Expect::Brief {
            check(*pause <= LONGEST_PAUSE, format!("{:.1?}", seen.pauses));
            check(seen.failed_pages == 0, "the page did not load".to_owned());
        }
        if expect == Expect::Unseen {
            check(seen.banners.is_empty(), format!("{:?}", seen.banners));
        }
    }

    /// Sends everyone home, audits the books, and prints each player's longest pauses. Gives
    /// the misses.
    pub async fn disperse(self, operator: &Operator) -> Vec<String> {
        self.web.leave().await;
        (self
            .crowd
            .disperse_with(|| operator.audit(), self.hands_may_be_void))
        .await;
        println!("every stake is paid out, and the books balance");
        if !self.longest.is_empty() {
            println!(
                "{:<24}{:>10}{:>10}",
                "Longest pause, s", "Planned", "Failures"
            );
        }
        for (who, pauses) in self.longest {
            let [planned, failures] = pauses.map(|pause| match pause.is_zero() {
                true => "-".to_owned(),
                false => format!("{:.1}", pause.as_secs_f64()),
            });
            println!("{who:<24}{planned:>10}{failures:>10}");
        }
        self.misses
    }
}
