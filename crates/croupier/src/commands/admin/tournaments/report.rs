//! Tournaments, for people and for scripts.

use croupier_api::tournaments::v1::*;
use croupier_server::InternalChannel;
use prost_types::Timestamp;
use serde_json::{Value, json};
use tonic::{Code, Status};

use super::{Client, list};
use crate::commands::admin::report::{Report, time, word};
use crate::terminal::{grouped, plain};
use crate::tournament::words::{blinds, ordinal, price, time_left};

fn time_if_any(at: Option<Timestamp>) -> Option<String> {
    at.map(|at| time(Some(at)))
}

fn progress(report: &TournamentReport) -> Progress {
    (report.view.as_ref().and_then(|view| view.progress.clone())).unwrap_or_default()
}

/// One line.
pub fn listed(report: &TournamentReport) -> Report {
    let tournament = report.view.as_ref().and_then(|it| it.tournament.clone());
    let (tournament, progress) = (tournament.unwrap_or_default(), progress(report));
    let (id, settings) = (
        tournament.tournament_id,
        tournament.settings.unwrap_or_default(),
    );
    let stage = word(progress.stage().as_str_name(), "STAGE_");
    let pauses = progress.pauses();
    let pauses = Vec::from_iter(pauses.map(|it| word(it.as_str_name(), "PAUSE_REASON_")));
    let (start, stuck) = (
        time_if_any(settings.start_time),
        time_if_any(report.stuck_time),
    );
    let field = match progress.stage() {
        Stage::Running => format!("{} of {} left", progress.players_left, progress.entries),
        _ => format!("{} entered", progress.entries),
    };
    let mut text = format!(
        "{id}  {stage:<11}  {:<20}  {:>11}  {field:<18}  {}",
        start.as_deref().unwrap_or("when full"),
        price(&settings),
        settings.name
    );
    let notes = [
        settings.invite_only.then(|| "private".to_owned()),
        (!pauses.is_empty()).then(|| format!("paused: {}", pauses.join(", "))),
        stuck.as_ref().map(|since| format!("STUCK since {since}")),
    ];
    text.extend(notes.into_iter().flatten().map(|it| format!(" ({it})")));
    let json = json!({
        "tournament_id": id, "name": settings.name, "stage": stage, "pauses": pauses,
        "host_id": tournament.host_id, "series_id": tournament.series_id,
        "invite_only": settings.invite_only, "start_time": start,
        "buy_in": settings.buy_in, "fee": settings.fee, "prize_pool": progress.prize_pool,
        "entries": progress.entries, "players_left": progress.players_left,
        "level": progress.clock.map(|clock| clock.level_number),
        "hands_played": progress.hands_played, "end_time": time_if_any(progress.end_time),
        "pending_payments": report.pending_payments, "stuck_time": stuck,
    });
    let text = plain(&text);
    Report { text, json }
}

pub fn scheduled(view: Option<TournamentView>) -> Report {
    let made = view.as_ref().and_then(|view| view.tournament.as_ref());
    let code = made.map(|it| it.invite_code.clone()).unwrap_or_default();
    let mut report = listed(&TournamentReport {
        view,
        ..TournamentReport::default()
    });
    if !code.is_empty() {
        report.text += "\nKeep its invite code now, as it will not be shown again:\n  ";
        report.text += &plain(&code);
        report.json["invite_code"] = json!(code);
    }
    report
}

pub fn shown(found: &TournamentReport, standings: &[Entry], now: Option<Timestamp>) -> Report {
    let (Report { text, mut json }, progress) = (listed(found), progress(found));
    let mut lines = vec![text];
    if let Some(clock) = &progress.clock {
        let (level, number) = (clock.level.unwrap_or_default(), clock.level_number);
        let state = match (clock.period(), time_left(clock, now)) {
            (Period::Break, Some(left)) => format!("on a break, with {left} left"),
            (_, Some(left)) => format!("{left} left"),
            (_, None) => "a break is due".to_owned(),
        };
        let average = grouped(progress.average_stack);
        lines.push(format!(
            "Level {number}: {}; {state}. The average stack is {average}.",
            blinds(level)
        ));
        json["clock"] = json!({
            "period": word(clock.period().as_str_name(), "PERIOD_"),
            "small_blind": level.small_blind, "big_blind": level.big_blind, "ante": level.ante,
        });
    }
    if progress.hand_for_hand {
        lines.push("The tables play hand-for-hand.".to_owned());
    }
    json["hand_for_hand"] = json!(progress.hand_for_hand);
    lines.push(format!(
        "Prize pool: {}. Places paid: {}. Hands played: {}. Payments waiting for the ledger: {}.",
        grouped(progress.prize_pool),
        grouped(progress.paid_places),
        grouped(progress.hands_played),
        grouped(found.pending_payments),
    ));
    let prizes = found.view.iter().flat_map(|view| &view.prizes);
    let band = |it: &PrizeBand| json!({"first_place": it.first_place, "last_place": it.last_place, "prize": it.prize});
    json["prizes"] = prizes.flat_map(|it| &it.bands).map(band).collect();
    let (rows, entries): (Vec<_>, Vec<_>) = standings.iter().map(standing).unzip();
    lines.extend(rows);
    json["standings"] = entries.into();
    let text = lines.join("\n");
    Report { text, json }
}

fn standing(entry: &Entry) -> (String, Value) {
    let state = word(entry.state().as_str_name(), "ENTRY_STATE_");
    let (position, detail) = match entry.state() {
        EntryState::Playing => (
            ordinal(entry.rank),
            format!("has {} at {}", grouped(entry.stack), entry.table_id),
        ),
        EntryState::Finished => (
            ordinal(entry.place),
            format!("won {}", grouped(entry.prize)),
        ),
        _ => (String::new(), state.clone()),
    };
    let mark = if entry.bot { " (bot)" } else { "" };
    let line = format!(
        "{position:>9}  {}  {detail:<40}  {}{mark}",
        entry.player_id, entry.name
    );
    let json = json!({
        "player_id": entry.player_id, "name": entry.name, "bot": entry.bot, "state": state,
        "reentry": entry.reentry, "rank": entry.rank, "stack": entry.stack,
        "table_id": entry.table_id, "seat": entry.seat,
        "place": entry.place, "prize": entry.prize, "settled": entry.settled,
    });
    (plain(&line), json)
}

/// The tournaments' part of `croupier admin overview`, or why there is none.
pub async fn overview(tables: InternalChannel) -> Result<Report, String> {
    let cause = |status: Status| match status.code() {
        Code::Unimplemented => "give --tables-url or --console-url".to_owned(),
        _ => plain(status.message()),
    };
    let all = list(Client::new(tables), false, usize::MAX).await;
    let all = all.map_err(cause)?;
    let stages = Vec::from_iter(all.iter().map(progress));
    let at = |stage| stages.iter().filter(move |it| it.stage() == stage);
    let (registering, running) = (at(Stage::Registering).count(), at(Stage::Running).count());
    let players: i64 = at(Stage::Running)
        .map(|it| i64::from(it.players_left))
        .sum();
    let stuck = Vec::from_iter(all.iter().filter(|it| it.stuck_time.is_some()).map(listed));
    let mut text = format!(
        "Tournaments: {registering} taking entries, {running} in play with {} players left, {} stuck",
        grouped(players),
        stuck.len()
    );
    text.extend(stuck.iter().map(|it| format!("\n  {}", it.text)));
    let stuck: Value = stuck.into_iter().map(|it| it.json).collect();
    let json = json!({"registering": registering, "running": running, "players_left": players, "stuck": stuck});
    Ok(Report { text, json })
}
