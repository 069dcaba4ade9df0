//! What a tournament that a player makes must keep to.

use std::fmt::Display;

use croupier_api::tournaments::v1::Settings;
use croupier_game::PlayerId;
use croupier_holdem::table::Bounds;
use croupier_tournament::Structure;
use tonic::Status;

use super::Plan;
use super::error::{clash, out_of_range};

const MAX_ENTRIES: i32 = 1_000;
/// It may cost as much as a seat at the largest table that the player could open.
const BUY_IN_BIG_BLINDS: i64 = 100;
/// Nobody can take their entry back once play starts, so the blinds must end it.
const MAX_HOURS: u64 = 24;
/// Bots play on after the last person is out, so they cost the casino whoever stays.
const MAX_BOT_TABLES: u32 = 6;
const MAX_HOURS_WITH_BOTS: u64 = 3;
/// The house pays for bots, and a host picks their level and the blinds.
const MAX_BUY_IN_WITH_BOTS: i64 = 1_000;

pub(super) fn at_most<T: PartialOrd + Display>(
    field: &str,
    value: T,
    (min, max): (T, T),
) -> Result<(), Status> {
    match value <= max {
        true => Ok(()),
        false => Err(out_of_range(field, value, (min, max))),
    }
}

/// The seconds until the big blind is a whole starting stack. Beyond the stated levels it doubles.
fn seconds_until_shallow(rules: &Structure) -> u64 {
    let deep = (1..)
        .map(|number| rules.level(number))
        .take_while(|level| level.big_blind < rules.stack);
    deep.map(|it| u64::from(it.seconds + it.break_seconds))
        .sum()
}

impl Plan {
    /// Checks a player's settings, within the operator's limits on players' tables.
    pub(super) fn hosted(
        host: PlayerId,
        mut asked: Settings,
        bounds: Bounds,
    ) -> Result<Self, Status> {
        asked.invite_only = true;
        at_most("fee", asked.fee, (0, 0))?;
        at_most("guarantee", asked.guarantee, (0, 0))?;
        at_most("max_entries", asked.max_entries, (2, MAX_ENTRIES))?;
        at_most("min_entries", asked.min_entries, (2, MAX_ENTRIES))?;
        if let Some(most) = bounds.max_big_blind {
            at_most(
                "buy_in",
                asked.buy_in,
                (0, most.saturating_mul(BUY_IN_BIG_BLINDS)),
            )?;
        }
        let plan = Self::check(&asked, bounds)?;
        let (rules, mut hours) = (&plan.structure, MAX_HOURS);
        if asked.fill_with_bots {
            let field = asked.start_time.map_or("max_entries", |_| "min_entries");
            at_most(
                field,
                rules.min_entries,
                (2, MAX_BOT_TABLES * u32::from(rules.seats)),
            )?;
            at_most("buy_in", asked.buy_in, (0, MAX_BUY_IN_WITH_BOTS))?;
            // With flat prizes, a player could sit out while the bots knock each other out.
            if !asked.payout_tiers.is_empty() {
                return Err(clash(
                    "payout_tiers",
                    "fill_with_bots",
                    "cannot be set with fill_with_bots",
                ));
            }
            hours = MAX_HOURS_WITH_BOTS;
        }
        if seconds_until_shallow(rules) > hours * 3_600 {
            let field = if asked.levels.is_empty() {
                "level_duration"
            } else {
                "levels"
            };
            let problem =
                format!("must bring the big blind up to the starting stack within {hours} hours");
            return Err(clash(field, "starting_stack", &problem));
        }
        Ok(Self {
            host: Some(host),
            ..plan
        })
    }
}
