//! The answers of the admin service, for people and for scripts.

use std::collections::BTreeMap;
use std::io::{self, Write};

use croupier_api::accounts::v1::*;
use serde_json::{Value, json};

use crate::terminal::{grouped, plain};

pub struct Report {
    pub text: String,
    pub json: Value,
}

impl Report {
    pub fn print(&self, as_json: bool) -> io::Result<()> {
        match as_json {
            true => writeln!(io::stdout(), "{}", self.json),
            false => writeln!(io::stdout(), "{}", self.text),
        }
    }
}

/// The constant that a person means by `text`: `round-settled` is `EVENT_KIND_ROUND_SETTLED`.
pub fn constant(text: &str, prefix: &str) -> String {
    let word = text.trim().to_ascii_uppercase().replace('-', "_");
    format!("{prefix}{}", word.trim_start_matches(prefix))
}

/// Chips with their sign, or nothing for none.
pub fn change(chips: i64) -> String {
    match chips {
        0 => String::new(),
        1.. => format!("+{}", grouped(chips)),
        _ => grouped(chips),
    }
}

/// A profile's fields as `a=1, b=2`.
pub fn pairs<'a>(fields: impl IntoIterator<Item = (&'a String, &'a String)>) -> String {
    let sorted = BTreeMap::from_iter(fields).into_iter();
    let pairs = Vec::from_iter(sorted.map(|(key, value)| format!("{key}={value}")));
    plain(&pairs.join(", "))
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
        mute_end_time,
        profile,
        identities,
    }: FindPlayerResponse,
) -> Report {
    let mut report = adjusted(AdjustChipsResponse { player, balance });
    for stake in &stakes {
        report.text += &format!(
            "\n  Has {} at table {}",
            grouped(stake.balance),
            plain(croupier_accounts::split_table_id(&stake.table_id).1)
        );
    }
    let stake = |stake: &Stake| {
        let (game, table_id) = croupier_accounts::split_table_id(&stake.table_id);
        json!({"game": game, "table_id": table_id, "balance": stake.balance})
    };
    report.json["stakes"] = stakes.iter().map(stake).collect();

    let muted_until = mute_end_time.map(|end| time(Some(end)));
    if let Some(until) = &muted_until {
        report.text += &format!("\n  Muted until {until}");
    }
    report.json["mute_end_time"] = json!(muted_until);

    for Identity { issuer, subject } in &identities {
        report.text += &format!("\n  Signs in as {} at {}", plain(subject), plain(issuer));
    }
    let identity = |it: &Identity| json!({"issuer": it.issuer, "subject": it.subject});
    report.json["identities"] = identities.iter().map(identity).collect();

    let profile = profile.unwrap_or_default();
    for (label, text) in [
        ("Avatar", plain(&profile.avatar_key)),
        ("Their own fields", pairs(&profile.metadata)),
        ("The studio's fields", pairs(&profile.studio_fields)),
    ] {
        if !text.is_empty() {
            report.text += &format!("\n  {label}: {text}");
        }
    }
    report.json["avatar_key"] = json!(profile.avatar_key);
    report.json["metadata"] = json!(profile.metadata);
    report.json["studio_fields"] = json!(profile.studio_fields);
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
        key_name,
        subject,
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
    let who = match key_name.is_empty() || key_name == operator {
        true => operator.clone(),
        false => format!("{operator} ({key_name})"),
    };
    let about = match subject.is_empty() {
        true => reason.clone(),
        false => format!("[{subject}] {reason}"),
    };
    let line = format!("{at}  {kind:<20}  {player_id:<16}  {chips:>10}  {who:<24}  {about}");
    Report {
        text: plain(line.trim_end()),
        json: json!({
            "create_time": at, "kind": kind, "player_id": player_id, "amount": amount,
            "operator": operator, "key_name": key_name, "subject": subject, "reason": reason,
        }),
    }
}
