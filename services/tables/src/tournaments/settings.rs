//! A tournament's rules, from the API's form to a checked plan and back.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use croupier_api::tables::v1 as tables;
use croupier_api::tournaments::v1 as pb;
use croupier_game::Chips;
use croupier_holdem::table::Bounds;
use croupier_server::clock;
use croupier_table_host::wire as common;
use croupier_tournament::{Draft, Level, Payouts, Start, Tier};
use tonic::Status;

use super::Plan;
use super::error::{clash, out_of_range, structure_status};
use crate::poker::Poker;
use crate::wire;

/// Each replica keeps the whole field in memory, and seats it in one transaction.
const MAX_ENTRIES: i32 = 100_000;
const USUAL_FIELD: i32 = 1_000;
const USUAL_SEATS: i32 = 9;
const USUAL_STACK: i64 = 10_000;
const USUAL_LEVEL_SECONDS: u32 = 300;
pub(super) const SECONDS_IN_A_DAY: u32 = 86_400;

/// A length of time in whole seconds, if it was given.
pub(super) fn seconds(
    field: &str,
    time: Option<prost_types::Duration>,
    range: RangeInclusive<u32>,
) -> Result<Option<u32>, Status> {
    let check = |time: prost_types::Duration| {
        let whole = u32::try_from(time.seconds).ok().filter(|_| time.nanos == 0);
        whole.filter(|it| range.contains(it)).ok_or_else(|| {
            let [min, max] = [range.start(), range.end()].map(|it| format!("{it}s"));
            let given = format!(
                "{time}{}",
                if time.nanos == 0 {
                    ""
                } else {
                    " (whole seconds only)"
                }
            );
            out_of_range(field, given, (min, max))
        })
    };
    time.map(check).transpose()
}

fn count(field: &str, given: i32, usual: i32, range: RangeInclusive<i32>) -> Result<u32, Status> {
    let value = if given == 0 { usual } else { given };
    match range.contains(&value) {
        true => Ok(value.cast_unsigned()),
        false => Err(out_of_range(field, value, range.into_inner())),
    }
}

fn levels(asked: &pb::Settings, usual_seconds: u32) -> Result<Vec<Level>, Status> {
    if asked.levels.is_empty() {
        let adjust = |level: Level| Level {
            ante: if asked.everyone_antes {
                level.ante / 10
            } else {
                level.ante
            },
            break_seconds: asked
                .start_time
                .map_or(0, |_| level.break_seconds.min(usual_seconds)),
            ..level
        };
        return Ok(Level::standard(usual_seconds)
            .into_iter()
            .map(adjust)
            .collect());
    }
    let read = |level: &pb::Level| {
        let length = seconds("levels.duration", level.duration, 1..=SECONDS_IN_A_DAY)?;
        let pause = seconds(
            "levels.break_duration",
            level.break_duration,
            0..=SECONDS_IN_A_DAY,
        )?;
        Ok(Level {
            small_blind: common::positive(level.small_blind)
                .unwrap_or(Chips((level.big_blind / 2).max(1))),
            big_blind: Chips(level.big_blind),
            ante: Chips(level.ante),
            seconds: length.unwrap_or(usual_seconds),
            break_seconds: pause.unwrap_or(0),
        })
    };
    asked.levels.iter().map(read).collect()
}

fn payouts(tiers: &[pb::PayoutTier]) -> Result<Payouts, Status> {
    let share = |&share: &i32| {
        u16::try_from(share).map_err(|_| out_of_range("payout_tiers.shares", share, (1, 10_000)))
    };
    let read = |tier: &pb::PayoutTier| {
        Ok(Tier {
            from_entries: count(
                "payout_tiers.from_entries",
                tier.from_entries,
                2,
                2..=MAX_ENTRIES,
            )?,
            shares: tier.shares.iter().map(share).collect::<Result<_, _>>()?,
        })
    };
    match tiers {
        [] => Ok(Payouts::Standard),
        _ => (tiers.iter().map(read).collect::<Result<_, Status>>()).map(Payouts::Tiers),
    }
}

impl Plan {
    /// Fills in the defaults and checks the result, with the tables' pace kept within `bounds`. The
    /// plan is the house's, and has no invite code yet.
    pub(super) fn check(asked: &pb::Settings, bounds: Bounds) -> Result<Self, Status> {
        let start = asked.start_time.map(clock::from_proto);
        let table = tables::Settings {
            name: match asked.name.trim() {
                "" => start.map_or("Sit-and-go", |_| "Tournament").to_owned(),
                name => name.to_owned(),
            },
            seat_count: count("seat_count", asked.seat_count, USUAL_SEATS, 2..=9)?.cast_signed(),
            bot_level: asked.bot_level,
            pacing: asked.pacing,
            invite_only: asked.invite_only,
            ..Default::default()
        };
        let usual_field = start
            .map_or(table.seat_count, |_| USUAL_FIELD)
            .max(asked.min_entries);
        let usual_field = usual_field.min(MAX_ENTRIES);
        let table = wire::draft(table, &Arc::default())?.check_within(bounds);
        let table = table.map_err(wire::settings_status)?;

        let max_entries = count(
            "max_entries",
            asked.max_entries,
            usual_field,
            2..=MAX_ENTRIES,
        )?;
        let most = max_entries.cast_signed();
        let min_entries = count(
            "min_entries",
            asked.min_entries,
            start.map_or(most, |_| 2),
            2..=most,
        )?;
        if start.is_none() && min_entries != max_entries {
            let problem = "must be max_entries in a sit-and-go, which starts when it is full";
            return Err(clash("min_entries", "max_entries", problem));
        }
        let bot_wait = seconds("bot_wait", asked.bot_wait, 0..=SECONDS_IN_A_DAY)?.unwrap_or(0);
        if bot_wait > 0 && !asked.fill_with_bots {
            return Err(clash("bot_wait", "fill_with_bots", "needs fill_with_bots"));
        } else if bot_wait > 0 && start.is_some() {
            let problem = "is for a sit-and-go: otherwise bots come at the start";
            return Err(clash("bot_wait", "start_time", problem));
        }
        let level_seconds = seconds("level_duration", asked.level_duration, 1..=SECONDS_IN_A_DAY)?;
        let level_seconds = level_seconds.unwrap_or(USUAL_LEVEL_SECONDS);
        let draft = Draft {
            buy_in: Chips(asked.buy_in),
            fee: Chips(asked.fee),
            guarantee: Chips(asked.guarantee),
            min_entries,
            max_entries,
            start: start.map_or(Start::WhenFull, Start::At),
            seats: table.seat_count,
            stack: common::positive(asked.starting_stack).unwrap_or(Chips(USUAL_STACK)),
            late_entry_levels: count("late_entry_levels", asked.late_entry_levels, 0, 0..=200)?,
            reentries: count("reentries", asked.reentries, 0, 0..=100)?,
            levels: levels(asked, level_seconds)?,
            big_blind_ante: !asked.everyone_antes,
            payouts: payouts(&asked.payout_tiers)?,
        };
        Ok(Self {
            structure: draft.check().map_err(structure_status)?,
            table,
            level_seconds,
            bot_wait: (asked.fill_with_bots).then(|| Duration::from_secs(bot_wait.into())),
            host: None,
            invite_code: None,
            series: None,
        })
    }

    /// The rules as the API has them, less the levels and the payout tiers unless `is_whole`.
    pub(super) fn describe(&self, is_whole: bool) -> pb::Settings {
        let (rules, table) = (&self.structure, common::settings::<Poker>(&self.table));
        let tiers = match &rules.payouts {
            Payouts::Tiers(tiers) if is_whole => &tiers[..],
            _ => &[],
        };
        let tier = |tier: &Tier| pb::PayoutTier {
            from_entries: tier.from_entries.cast_signed(),
            shares: tier.shares.iter().copied().map(i32::from).collect(),
        };
        let levels = rules.levels.iter().filter(|_| is_whole);
        pb::Settings {
            name: table.name,
            buy_in: rules.buy_in.0,
            fee: rules.fee.0,
            guarantee: rules.guarantee.0,
            start_time: self.start_time().map(clock::to_proto),
            min_entries: rules.min_entries.cast_signed(),
            max_entries: rules.max_entries.cast_signed(),
            seat_count: table.seat_count,
            starting_stack: rules.stack.0,
            levels: levels.copied().map(describe_level).collect(),
            level_duration: duration(self.level_seconds),
            everyone_antes: !rules.big_blind_ante,
            late_entry_levels: rules.late_entry_levels.cast_signed(),
            reentries: rules.reentries.cast_signed(),
            payout_tiers: tiers.iter().map(tier).collect(),
            fill_with_bots: self.bot_wait.is_some(),
            bot_wait: self
                .bot_wait
                .and_then(|wait| duration(wait.as_secs() as u32)),
            bot_level: table.bot_level,
            pacing: table.pacing,
            invite_only: table.invite_only,
        }
    }
}

fn duration(seconds: u32) -> Option<prost_types::Duration> {
    (seconds > 0).then_some(prost_types::Duration {
        seconds: seconds.into(),
        nanos: 0,
    })
}

pub(super) fn describe_level(level: Level) -> pb::Level {
    pb::Level {
        small_blind: level.small_blind.0,
        big_blind: level.big_blind.0,
        ante: level.ante.0,
        duration: duration(level.seconds),
        break_duration: duration(level.break_seconds),
    }
}
