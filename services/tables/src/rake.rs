//! The operator's rake: as it is set, and as players' tables are kept to it.

use std::str::FromStr;
use std::time::Duration;

use clap::Args;
use croupier_api::tables::v1::TableSummary;
use croupier_game::Chips;
use croupier_holdem::hand::Rake;
use croupier_holdem::table::{Command, Order};
use croupier_rooms::Error;
use croupier_table_host::{TableRooms, directory};
use tracing::warn;

use crate::poker::{Poker, view};

const MAX_PERCENT: u32 = 20;
const MAX_CAP: u32 = 1_000;
/// Catches the tables that replicas with other flags opened during a rollout.
const SYNC_INTERVAL: Duration = Duration::from_secs(300);
const RETRY_INTERVAL: Duration = Duration::from_secs(10);

/// What the house takes from each hand.
#[derive(Args, Clone, Copy, Debug, Default)]
#[command(about = None, long_about = None)]
pub struct RakeArgs {
    /// The share of each hand's pots that the house takes, up to 20, such as 2.5 [default: none]
    #[arg(long, env = "CROUPIER_RAKE", value_name = "PERCENT")]
    pub rake: Option<RakePercent>,

    /// The most that is raked from one hand, such as 3 [default: 0, which is no cap]
    #[arg(long, env = "CROUPIER_RAKE_CAP", value_name = "BIG_BLINDS")]
    pub rake_cap: Option<RakeCap>,

    /// Also rake hands that end before the flop
    #[arg(long, env = "CROUPIER_RAKE_WITHOUT_FLOP")]
    #[arg(value_parser = clap::builder::BoolishValueParser::new())]
    pub rake_without_flop: bool,
}

/// A share of the pots, in hundredths of a percent.
#[derive(Clone, Copy, Debug)]
pub struct RakePercent(u16);

/// A cap, in hundredths of a big blind. Zero is no cap.
#[derive(Clone, Copy, Debug)]
pub struct RakeCap(u32);

fn hundredths(text: &str, what: &str, max: u32) -> Result<u32, String> {
    let scaled = text.trim().parse::<f64>().map(|number| number * 100.0);
    let is_valid = |scaled: &f64| {
        (0.0..=f64::from(max * 100)).contains(scaled) && (scaled - scaled.round()).abs() < 1e-6
    };
    (scaled
        .ok()
        .filter(is_valid)
        .map(|scaled| scaled.round() as u32))
    .ok_or_else(|| {
        format!("must be {what} from 0 to {max}, with at most two decimals after a point")
    })
}

impl FromStr for RakePercent {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = text.trim().strip_suffix('%').unwrap_or(text);
        hundredths(number, "a percentage", MAX_PERCENT).map(|share| Self(share as u16))
    }
}

impl FromStr for RakeCap {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        hundredths(text, "a number of big blinds", MAX_CAP).map(Self)
    }
}

impl RakeArgs {
    /// The rake of a table with this big blind. Its cap is rounded down, to one chip at least.
    pub(crate) fn at(self, big_blind: Chips) -> Option<Rake> {
        let cap = self.rake_cap.filter(|cap| cap.0 > 0);
        Some(Rake {
            basis_points: self.rake.filter(|share| share.0 > 0)?.0,
            cap: cap.map(|cap| (big_blind * i64::from(cap.0) / 100).max(Chips(1))),
            no_flop_no_drop: !self.rake_without_flop,
        })
    }

    /// Gives players' tables this rake, if they opened under other flags or before the upgrade
    /// switch was on. House tables follow their file. It runs until dropped.
    pub(crate) async fn sync_loop(self, rooms: TableRooms<Poker>) {
        let mut controls = rooms.controls().subscribe();
        let _never_closed = (controls
            .wait_for(|controls| controls.upgrade_finished)
            .await)
            .is_ok();
        loop {
            // An outage of Redis is logged where it is found.
            let is_done = self.sync(&rooms).await;
            tokio::time::sleep(if is_done {
                SYNC_INTERVAL
            } else {
                RETRY_INTERVAL
            })
            .await;
        }
    }

    /// Gives whether every table could be reached.
    async fn sync(self, rooms: &TableRooms<Poker>) -> bool {
        let (tables, listed) = directory::reachable(rooms.runtime().store()).await;
        let mut is_done = listed.is_ok();
        for TableSummary {
            table_id, settings, ..
        } in tables.into_iter().filter(|table| !table.house)
        {
            let settings = settings.unwrap_or_default();
            let rake = self.at(Chips(settings.big_blind));
            if settings.rake != rake.map(view::rake)
                && let Ok(id) = table_id.parse()
            {
                let order = Command::Order(Order::SetRake(rake));
                match rooms.runtime().apply_each(&id, vec![order]).await {
                    Ok(()) | Err(Error::NotFound) => {}
                    Err(Error::Store(_) | Error::Busy) => is_done = false,
                    Err(error) => warn!(table = %id, %error, "cannot change a table's rake"),
                }
            }
        }
        is_done
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rake_is_read_exactly_and_its_cap_follows_the_big_blind() {
        let at = |share: &str, cap: &str, big_blind| {
            let args = RakeArgs {
                rake: Some(share.parse().unwrap()),
                rake_cap: Some(cap.parse().unwrap()),
                rake_without_flop: false,
            };
            args.at(Chips(big_blind))
                .map(|rake| (rake.basis_points, rake.cap.map(|cap| cap.0)))
        };
        assert_eq!(at("5", "3", 10), Some((500, Some(30))));
        assert_eq!(at(" 4.35 % ", "0.29", 100), Some((435, Some(29))));
        assert_eq!(at("20%", "0.1", 2), Some((2000, Some(1))));
        assert_eq!(at("0.01", "0", 10), Some((1, None)));
        assert_eq!(at("0", "3", 10), None);
        for text in ["", "-1", "20.01", "2,5", "0.005", "NaN", "inf", "five"] {
            assert!(text.parse::<RakePercent>().is_err(), "{text}");
        }
    }
}
