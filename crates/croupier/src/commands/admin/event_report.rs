//! One event of the feed, for people and for scripts.

use croupier_api::accounts::v1::Venue;
use croupier_api::events::v1::event::Detail;
use croupier_api::events::v1::{Event, PlayerResult, RoundSettled};
use serde_json::{Value, json};

use super::report::{Report, change, time, word};
use crate::terminal::{grouped, plain};

pub const KIND_PREFIX: &str = "EVENT_KIND_";

pub fn report(event: &Event) -> Report {
    let kind = word(event.kind().as_str_name(), KIND_PREFIX);
    let at = time(event.create_time);
    let (text, mut json) = match &event.detail {
        Some(found) => detail(found),
        None => (
            event.player_name.clone(),
            json!({"player_name": event.player_name}),
        ),
    };
    let line = format!("{at}  {kind:<17}  {:<16}  {text}", event.player_id);
    json["event_id"] = json!(event.event_id);
    json["kind"] = json!(kind);
    json["create_time"] = json!(at);
    json["player_id"] = json!(event.player_id);
    Report {
        text: plain(line.trim_end()),
        json,
    }
}

fn detail(detail: &Detail) -> (String, Value) {
    match detail {
        Detail::RoundSettled(settled) => round(settled),
        Detail::ChipsGranted(grant) => {
            let kind = word(grant.kind().as_str_name(), "ENTRY_KIND_");
            (
                format!("{} {kind} {}", change(grant.amount), grant.request_id),
                json!({"amount": grant.amount, "entry_kind": kind, "request_id": grant.request_id}),
            )
        }
        Detail::FriendRequested(request) => (
            format!("from {}", request.sender_id),
            json!({"sender_id": request.sender_id}),
        ),
        Detail::InvitationSent(sent) => {
            let Venue { game, id } = sent.venue.clone().unwrap_or_default();
            (
                format!("from {} to {game} {id}", sent.sender_id),
                json!({"invitation_id": sent.invitation_id, "sender_id": sent.sender_id, "game": game, "venue_id": id}),
            )
        }
        Detail::ReportFiled(filed) => {
            let kind = word(filed.kind().as_str_name(), "ABUSE_KIND_");
            (
                format!(
                    "report {} by {} ({kind})",
                    filed.report_id, filed.reporter_id
                ),
                json!({"report_id": filed.report_id, "reporter_id": filed.reporter_id, "abuse_kind": kind}),
            )
        }
        Detail::TurnWaiting(turn) => {
            let Venue { game, id } = turn.venue.clone().unwrap_or_default();
            let deadline = turn.deadline.map(|at| time(Some(at)));
            let until = deadline.as_ref().map(|at| format!(" until {at}"));
            (
                format!("at {game} {id}{}", until.unwrap_or_default()),
                json!({"game": game, "venue_id": id, "deadline": deadline}),
            )
        }
    }
}

fn round(round: &RoundSettled) -> (String, Value) {
    let net = |it: &PlayerResult| format!("{} {}", it.player_id, grouped(it.net));
    let nets = Vec::from_iter(round.results.iter().map(net)).join(", ");
    let mark = if round.ranked { "" } else { " (not ranked)" };
    let result =
        |it: &PlayerResult| json!({"player_id": it.player_id, "net": it.net, "staked": it.staked});
    (
        format!("{} {}{mark}: {nets}", round.game, round.round_id),
        json!({
            "game": round.game, "round_id": round.round_id, "table_id": round.table_id,
            "ranked": round.ranked, "house": round.house, "rake": round.rake,
            "results": round.results.iter().map(result).collect::<Value>(),
        }),
    )
}
