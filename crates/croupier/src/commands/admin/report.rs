//! The answers of the admin service, for people and for scripts.

use croupier_api::accounts::v1::*;
use serde_json::{Value, json};

use crate::terminal::{grouped, plain};

pub struct Report {
    pub text: String,
    pub json: Value,
}

/// `ADMIN_ACTION_KIND_BAN_PLAYER` as `ban_player`.
pub fn word(constant: &str, prefix: &str) -> String {
    constant.trim_start_matches(prefix).to_ascii_lowercase()
}

pub fn time(time: Option<prost_types::Timestamp>) -> String {
    prost_types::Timestamp {
        nanos: 0,
        ..time.unwrap_or_default()
    }
    .to_string()
}

pub fn player(player: Option<Player>) -> Report {
    let player = player.unwrap_or_default();
    let state = word(player.state().as_str_name(), "PLAYER_STATE_");
    let Player {
        player_id,
        name,
        guest,
        create_time,
        ..
    } = player;
    let (kind, since) = (
        if guest { "a guest" } else { "a player" },
        time(create_time),
    );
    Report {
        text: plain(format!("{name} ({player_id}), {kind} since {since}, is {state}.").trim()),
        json: json!({"player_id": player_id, "name": name, "guest": guest, "state": state, "create_time": since}),
    }
}

pub fn adjusted(reply: AdjustChipsResponse) -> Report {
    let Balance {
        wallet,
        at_tables,
        net_worth,
    } = reply.balance.unwrap_or_default();
    let mut report = player(reply.player);
    for (label, key, chips) in [
        ("Wallet", "wallet", wallet),
        ("At tables", "at_tables", at_tables),
        ("Net worth", "net_worth", net_worth),
    ] {
        report.text += &format!("\n  {label:<10}{:>14}", grouped(chips));
        report.json[key] = json!(chips);
    }
    report
}

pub fn found(
    FindPlayerResponse {
        player,
        balance,
        stakes,
    }: FindPlayerResponse,
) -> Report {
    let mut report = adjusted(AdjustChipsResponse { player, balance });
    for stake in &stakes {
        report.text += &format!(
            "\n  Has {} at table {}",
            grouped(stake.balance),
            plain(&stake.table_id)
        );
    }
    let stake = |stake: &Stake| json!({"table_id": stake.table_id, "balance": stake.balance});
    report.json["stakes"] = stakes.iter().map(stake).collect();
    report
}

pub fn reset(reply: IssuePasswordResetResponse) -> Report {
    let (mut report, until) = (player(reply.player), time(reply.expire_time));
    report.text += &format!(
        "\nThis code sets a new password once, until {until}:\n  {}",
        plain(&reply.reset_code)
    );
    report.json["reset_code"] = json!(reply.reset_code);
    report.json["expire_time"] = json!(until);
    report
}

pub fn rotated(reply: RotateSigningKeyResponse) -> Report {
    let from = time(reply.activate_time);
    Report {
        text: format!("The key {} signs from {from}.", plain(&reply.key_id)),
        json: json!({"key_id": reply.key_id, "activate_time": from}),
    }
}

pub fn action(action: AdminAction) -> Report {
    let kind = word(action.kind().as_str_name(), "ADMIN_ACTION_KIND_");
    let AdminAction {
        player_id,
        amount,
        reason,
        operator,
        create_time,
        ..
    } = action;
    let (at, chips) = (
        time(create_time),
        if amount == 0 {
            String::new()
        } else {
            grouped(amount)
        },
    );
    Report {
        text: plain(
            format!("{at}  {kind:<20}  {player_id:<16}  {chips:>10}  {operator:<12}  {reason}")
                .trim_end(),
        ),
        json: json!({"create_time": at, "kind": kind, "player_id": player_id, "amount": amount, "operator": operator, "reason": reason}),
    }
}
