//! The console's listener in `croupier serve`, and the calls that only the console makes.

#![allow(clippy::unwrap_used)]

use std::io::{Read, Write};
use std::net::TcpStream;

use croupier_api::accounts::v1::admin_service_client::AdminServiceClient;
use croupier_api::accounts::v1::key_service_client::KeyServiceClient;
use croupier_api::accounts::v1::moderation_service_client::ModerationServiceClient;
use croupier_api::accounts::v1::people_service_client::PeopleServiceClient;
use croupier_api::accounts::v1::*;
use croupier_api::error::reason;
use croupier_api::tables::v1::table_admin_service_client::TableAdminServiceClient;
use croupier_api::tables::v1::watch_tables_response::Kind;
use croupier_api::tables::v1::*;
use croupier_client::Bearer;
use prost::Message;
use tempfile::TempDir;
use tonic::Streaming;

use crate::casino::{Casino, in_time, until};
use crate::command::run;
use crate::rpc::{call, connect, every_rpc};

/// The whole reply to a request as a browser makes it. A POST is a gRPC-Web call with no fields.
fn http(address: &str, request: &str, header: &str) -> String {
    let body = if request.starts_with("POST") {
        "content-type: application/grpc-web+proto\r\ncontent-length: 5\r\n\r\n\0\0\0\0\0"
    } else {
        "\r\n"
    };
    let mut socket = TcpStream::connect(address).unwrap();
    let head = format!("{request} HTTP/1.1\r\nhost: {address}\r\nconnection: close\r\n{header}");
    write!(socket, "{head}\r\n{body}").unwrap();
    let mut reply = Vec::new();
    socket.read_to_end(&mut reply).unwrap();
    String::from_utf8_lossy(&reply).into_owned()
}

#[tokio::test]
async fn the_console_and_its_calls_are_on_its_own_listener_and_not_on_the_public_one() {
    let build = TempDir::new().unwrap();
    std::fs::create_dir(build.path().join("assets")).unwrap();
    for file in ["index.html", "assets/console.js"] {
        std::fs::write(build.path().join(file), "Staff only").unwrap();
    }
    let casino = Casino::open(&["--test-console", build.path().to_str().unwrap()]);
    assert!(casino.console.starts_with("127.0.0.1:"));
    let elsewhere = "origin: https://elsewhere.example";
    for page in ["GET /", "GET /assets/console.js"] {
        let reply = http(&casino.console, page, elsewhere);
        for part in ["Staff only", "default-src 'self'", "frame-ancestors 'none'"] {
            assert!(reply.contains(part), "{reply}");
        }
        assert!(!reply.contains("access-control-allow"), "{reply}");
        assert!(!http(&casino.address, page, elsewhere).contains("Staff only"));
    }

    let key = casino.key("grace", "tables");
    let bearer = format!("authorization: Bearer {key}");
    let who = "POST /croupier.accounts.v1.KeyService/GetOwnKey";
    let reply = http(&casino.console, who, &bearer);
    assert!(reply.contains("grace") && reply.contains("grpc-status:0"));
    assert!(http(&casino.console, who, elsewhere).contains("grpc-status: 16"));
    assert!(http(&casino.address, who, &bearer).contains("grpc-status: 12"));

    // With no data directory, the one address and a key are all that a command needs.
    let player = casino.play_hands("Ada", 2);
    let admin = |words: &[&str]| {
        let reach = ["admin", "--console-url", &casino.console, "--key", &key];
        run(&[&reach, words].concat(), "")
    };
    let tables = admin(&["tables", "list"]).stdout;
    assert!(tables.contains("holdem") && tables.contains("roulette"));
    let overview = || admin(&["overview", "--json"]).objects().remove(0);
    until(async || overview()["chips_at_tables"] == 0).await;
    let (overview, found) = (overview(), casino.admin(&["find", &player]).remove(0));
    assert_eq!(overview["chips_in_wallets"], found["wallet"]);
    let takes = overview["takes"].as_array().unwrap().iter();
    let taken: i64 = takes.map(|it| it["take"].as_i64().unwrap()).sum();
    assert_eq!(taken, 10_000 - found["wallet"].as_i64().unwrap());
    assert!(admin(&["overview"]).stdout.contains("House's take"));
    assert!(admin(&["flows"]).stderr.contains("needs SCOPE_MODERATION"));
    assert!(casino.run(&["admin", "flows"]).stdout.contains("no pairs"));
}

#[tokio::test]
async fn a_moderator_learns_their_scopes_the_chat_switch_and_the_names_in_a_list() {
    let casino = Casino::open(&[]);
    let console = connect(format!("http://{}", casino.console));
    let key = Bearer(casino.key("mod", "moderation,admin"));
    let mut keys = KeyServiceClient::with_interceptor(console.clone(), key.clone());
    let own = keys.get_own_key(GetOwnKeyRequest {}).await.unwrap();
    let own = own.into_inner().key.unwrap();
    assert_eq!(own.name, "mod");
    assert!(own.scopes().eq([Scope::Moderation, Scope::Admin]));

    let mut moderation = ModerationServiceClient::with_interceptor(console.clone(), key.clone());
    for (word, expected) in [("off", false), ("on", true)] {
        casino.admin(&["chat", word]);
        let switch = moderation.get_chat_enabled(GetChatEnabledRequest {}).await;
        assert_eq!(switch.unwrap().get_ref().enabled, expected);
    }

    let (ada, bob) = (casino.guest("Ada").await, casino.guest("Bob").await);
    let bob_id = bob.player().player_id.clone();
    let report = ReportPlayerRequest {
        player_id: bob_id.clone(),
        ..Default::default()
    };
    let public = connect(format!("http://{}", casino.address));
    let mut people =
        PeopleServiceClient::with_interceptor(public, Bearer(ada.session().access_token));
    people.report_player(report).await.unwrap();
    let names = |players: &[Player]| {
        let mut names = Vec::from_iter(players.iter().map(|it| it.name.clone()));
        names.sort();
        names
    };
    let reports = moderation.list_abuse_reports(ListAbuseReportsRequest::default());
    let reports = reports.await.unwrap().into_inner();
    assert_eq!(names(&reports.players), ["Ada", "Bob"]);
    for verb in ["ban", "unban"] {
        casino.admin(&[verb, &bob_id, "--reason", "spam"]);
    }
    let mut admin = AdminServiceClient::with_interceptor(console, key);
    let log = admin.list_admin_actions(ListAdminActionsRequest::default());
    assert_eq!(names(&log.await.unwrap().get_ref().players), ["Bob"]);
}

/// The updates up to the first whose debug form has `word`.
async fn updates_until(
    stream: &mut Streaming<SpectateTableResponse>,
    word: &str,
) -> Vec<WatchTablesResponse> {
    let mut heard = Vec::new();
    in_time(async {
        while !format!("{:?}", heard.last()).contains(word) {
            heard.push(stream.message().await.unwrap().unwrap().update.unwrap());
        }
    })
    .await;
    heard
}

#[tokio::test]
async fn a_key_watches_a_private_table_without_hidden_cards_until_it_is_revoked() {
    let casino = Casino::open(&[]);
    let (ada, bob) = (casino.guest("Ada").await, casino.guest("Bob").await);
    let table = CreateTableRequest {
        settings: Some(Settings {
            invite_only: true,
            ..Settings::default()
        }),
        ..Default::default()
    };
    let made = ada.create_table(table).await.unwrap();
    let (table_id, invite_code) = (made.table.unwrap().table_id, made.invite_code);
    let console = connect(format!("http://{}", casino.console));
    let key = casino.key("floor", "tables");
    let mut admin = TableAdminServiceClient::with_interceptor(console.clone(), Bearer(key.clone()));
    let watch = |table_id: &str, cursor: &str| SpectateTableRequest {
        table_id: table_id.into(),
        cursor: cursor.into(),
        ..Default::default()
    };
    let missing = admin.spectate_table(watch("nowhere", "")).await;
    assert_eq!(reason(&missing.unwrap_err()).unwrap(), "TABLE_NOT_FOUND");
    let stream = admin.spectate_table(watch(&table_id, "")).await;
    let mut stream = stream.unwrap().into_inner();
    let mut heard = updates_until(&mut stream, "CaughtUp").await;
    assert!(matches!(heard[0].kind, Some(Kind::Snapshot(_))));

    let mut watchers = Vec::new();
    for player in [&ada, &bob] {
        let join = JoinTableRequest {
            invite_code: invite_code.clone(),
            ..Default::default()
        };
        player.join_table(join).await.unwrap();
        watchers.push(player.watch_table(&table_id));
        watchers.last_mut().unwrap().next().await.unwrap();
    }
    heard.extend(updates_until(&mut stream, "TurnStarted").await);
    let cursor = heard.last().unwrap().cursor.clone();
    let fresh = admin.spectate_table(watch(&table_id, "")).await;
    heard.extend(updates_until(fresh.unwrap().get_mut(), "CaughtUp").await);
    let own_view = GetTableRequest {
        table_id: table_id.clone(),
        ..Default::default()
    };
    let own_view = ada.get_table(own_view).await.unwrap();
    assert!(format!("{own_view:?}").contains("Card {"));
    let heard = format!("{heard:?}");
    assert!(!heard.contains("Card {") && !heard.contains(&invite_code));

    // Chat is stored with who has blocked its speaker, which the wire must not carry.
    let chat = SendChatRequest {
        table_id: table_id.clone(),
        text: "good luck".into(),
        ..Default::default()
    };
    ada.send_chat(chat).await.unwrap();
    let heard = updates_until(&mut stream, "good luck").await;
    let cursors = heard.iter().map(|it| &it.cursor).rev().skip(1);
    let before = cursors.chain([&cursor]).find(|it| !it.is_empty()).unwrap();
    let mut rpcs = every_rpc().into_iter();
    let rpc = rpcs.find(|it| it.name == "TableAdminService/SpectateTable");
    let resume = watch(&table_id, before).encode_to_vec();
    let raw = call(&console, &rpc.unwrap(), &key, resume).await.unwrap();
    let update = heard.last().cloned();
    assert_eq!(raw.len(), SpectateTableResponse { update }.encoded_len());

    until(async || {
        let log = casino.admin(&["log"]);
        let mut looks = log.iter().filter(|it| it["kind"] == "spectate_table");
        looks.any(|it| it["key_name"] == "floor" && it["subject"] == *table_id)
    })
    .await;
    casino.admin(&["keys", "revoke", "floor"]);
    let ending = in_time(async {
        loop {
            if let Err(status) = stream.message().await.map(Option::unwrap) {
                return status;
            }
        }
    });
    assert_eq!(reason(&ending.await).unwrap(), "TOKEN_INVALID");
}
