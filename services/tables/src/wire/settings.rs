//! The rules that a player asks for.

use std::sync::Arc;
use std::time::Duration;

use croupier_api::tables::v1 as pb;
use croupier_holdem::table::{Bounds, Draft, Limit, PacingDraft, Roster};
use croupier_hosting::Controls;
use croupier_server::{error, text};
use croupier_table_host::wire::MAX_NAME_CHARS;
use tonic::Status;

use crate::poker::bots;

/// The operator's limits on what players open. The controls must be known.
pub(crate) fn player_bounds(controls: &Controls) -> Bounds {
    let limits = controls.player_tables();
    let time = |time: Option<prost_types::Duration>| {
        (time.and_then(|time| Duration::try_from(time).ok())).unwrap_or_default()
    };
    Bounds {
        max_big_blind: Some(limits.max_big_blind).filter(|most| *most > 0),
        min_hand_pause: time(limits.min_hand_pause),
        min_bot_delay: time(limits.min_bot_delay),
    }
}

pub(crate) fn limit(structure: i32) -> Result<Limit, Status> {
    match pb::Structure::try_from(structure) {
        Ok(pb::Structure::Unspecified | pb::Structure::NoLimit) => Ok(Limit::NoLimit),
        Ok(pb::Structure::PotLimit) => Ok(Limit::PotLimit),
        Ok(pb::Structure::FixedLimit) => Ok(Limit::FixedLimit),
        Err(_) => Err(error::invalid_field(
            "structure",
            format_args!("{structure} is not a structure"),
        )),
    }
}

pub(crate) fn draft(settings: pb::Settings, roster: &Arc<Roster>) -> Result<Draft, Status> {
    let given = |number: i64| (number != 0).then_some(number);
    let clock = |field, time: Option<prost_types::Duration>| {
        let time = time.map(Duration::try_from).transpose();
        time.map_err(|_| error::invalid_field(field, "must not be negative"))
    };
    let name = Some(settings.name.trim()).filter(|name| !name.is_empty());
    let pacing = settings.pacing.unwrap_or_default();
    Ok(Draft {
        name: name
            .map(|name| text::field("name", name, MAX_NAME_CHARS))
            .transpose()?,
        limit: limit(settings.structure)?,
        seat_count: given(settings.seat_count.into()),
        small_blind: given(settings.small_blind),
        big_blind: given(settings.big_blind),
        ante: settings.ante,
        big_blind_ante: settings.big_blind_ante,
        allow_straddle: settings.allow_straddle,
        min_buy_in: given(settings.min_buy_in),
        max_buy_in: given(settings.max_buy_in),
        bot_count: settings.bot_count.into(),
        bot_level: bots::bot_level("bot_level", settings.bot_level)?.unwrap_or_default(),
        bot_style: bots::bot_style("bot_style", settings.bot_style)?,
        // It is stored with the table, which is wasteful where no bot can ever sit.
        roster: match settings.bot_count > 0 || settings.invite_only {
            true => Arc::clone(roster),
            false => Arc::default(),
        },
        allow_hints: settings.allow_hints,
        invite_only: settings.invite_only,
        return_window: clock("return_window", settings.return_window)?.unwrap_or_default(),
        pacing: PacingDraft {
            turn_timeout: clock("turn_timeout", pacing.turn_timeout)?,
            time_bank: clock("time_bank", pacing.time_bank)?,
            bot_delay: clock("bot_delay", pacing.bot_delay)?,
            run_out_pause: clock("run_out_pause", pacing.run_out_pause)?,
            hand_pause: clock("hand_pause", pacing.hand_pause)?,
            max_absence: clock("max_absence", pacing.max_absence)?,
        },
    })
}
