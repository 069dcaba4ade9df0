//! Finishes what a sample left in progress.

use serde_json::{Value, json};

use super::caller::Caller;
use crate::casino::until;

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// Checks or calls until the hand in progress is over, and waits until it is in the archive.
pub async fn poker(players: &[Caller; 2], table: &Value) {
    let (id, hand_id) = (&table["tableId"], &table["hand"]["handId"]);
    let (named, nothing) = (json!({ "tableId": id }), json!({}));
    for player in players.iter().cycle() {
        let table = &player.ask("TableService/GetTable", &named).await["table"];
        let hand = &table["hand"];
        if hand["handId"] != *hand_id {
            assert!(table["restoreTime"].is_null(), "the hand was voided");
            break;
        }
        let account = player.ask("AccountService/GetAccount", &nothing).await;
        let own = items(&table["seats"]).find(|it| it["playerId"] == account["player"]["playerId"]);
        if own.expect("a seat")["seat"] == hand["turn"]["seat"] {
            let kind = match hand["turn"]["callAmount"] {
                Value::Null => "ACTION_KIND_CHECK",
                _ => "ACTION_KIND_CALL",
            };
            let action = json!({ "tableId": id, "turnId": hand["turn"]["turnId"], "kind": kind });
            player.ask("TableService/Act", &action).await;
        }
    }
    until(async || {
        let listed = players[0].ask("TableService/ListHands", &nothing).await;
        items(&listed["hands"]).any(|hand| hand["handId"] == *hand_id)
    })
    .await;
}

/// Stands at blackjack, or has the wheel spun, and waits until the round is in the archive.
pub async fn house_game(player: &Caller, table: &Value) {
    let (id, spin) = (&table["tableId"], &table["roulette"]["roundId"]);
    let (game, round_id) = match spin {
        Value::Null => ("GAME_BLACKJACK", &table["blackjack"]["roundId"]),
        _ => ("GAME_ROULETTE", spin),
    };
    if !spin.is_null() {
        let finish = json!({ "tableId": id, "roundId": spin });
        player.ask("RouletteService/FinishBetting", &finish).await;
    }
    let (named, history) = (json!({ "tableId": id }), json!({ "game": game }));
    until(async || {
        let now = player.ask("HouseTableService/GetTable", &named).await;
        let turn = &now["table"]["blackjack"]["turn"];
        let passive = ["ACTION_STAND", "ACTION_DECLINE_INSURANCE"];
        let is_passive = |action: &&Value| passive.iter().any(|name| *action == name);
        if let Some(action) = items(&turn["legalActions"]).find(is_passive) {
            let mut act = json!({ "tableId": id, "roundId": round_id, "action": action });
            act["turnId"] = turn["turnId"].clone();
            player.ask("BlackjackService/Act", &act).await;
        }
        let listed = player.ask("HouseTableService/ListRounds", &history).await;
        items(&listed["rounds"]).any(|round| round["roundId"] == *round_id)
    })
    .await;
}

/// Starts a sit-and-go that lacks a player, and has an operator end whatever has not ended. Call it
/// after [`poker`], so that a tournament in play has a hand to count.
pub async fn tournament(players: &[Caller; 2], operator: &Caller, view: &Value) {
    let named = json!({ "tournamentId": view["tournament"]["tournamentId"] });
    let now = async || {
        let asked = players[0].ask("TournamentService/GetTournament", &named);
        asked.await["view"].take()
    };
    let before = &view["progress"];
    match before["stage"].as_str() {
        Some("STAGE_RUNNING") => {
            until(async || now().await["progress"]["handsPlayed"] != before["handsPlayed"]).await;
        }
        Some("STAGE_REGISTERING") if view["tournament"]["settings"]["maxEntries"] == 2 => {
            players[1].ask("TournamentService/Register", &named).await;
            until(async || now().await["progress"]["stage"] == "STAGE_RUNNING").await;
        }
        Some("STAGE_REGISTERING") => {}
        _ => return,
    }
    let cancel = json!({ "tournamentId": named["tournamentId"], "reason": "Closing time" });
    let rpc = "TournamentAdminService/CancelTournament";
    operator.ask(rpc, &cancel).await;
    until(async || now().await["myEntry"]["settled"] == true).await;
}

/// Answers the computer's opening move.
pub async fn grid(player: &Caller, game: &Value) {
    let taken = &game["grid"]["marks"][0]["cell"]["row"];
    let cell = json!({ "row": if *taken == 1 { 2 } else { 1 }, "column": 1 });
    let turn_id = &game["grid"]["turn"]["turnId"];
    let mark = json!({ "matchId": game["matchId"], "turnId": turn_id, "cell": cell });
    player.ask("ArcadeService/PlaceMark", &mark).await;
}
