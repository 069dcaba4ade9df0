//! Walks every RPC in the descriptor set, against the real server.

use std::collections::BTreeSet;
use std::time::Duration;

use croupier_accounts::DataDir;
use croupier_api::accounts::v1::{GetPlayerRequest, Scope};
use croupier_api::error::reason;
use croupier_api::tables::v1::{CreateTableRequest, JoinTableRequest, Settings};
use croupier_client::Client;
use croupier_server::auth::SigningKey;
use croupier_server::{Caller, clock};
use prost_types::field_descriptor_proto::Type;
use tonic::Code;
use tonic::transport::Channel;

use crate::casino::Casino;
use crate::rpc::{Rpc, call, connect, every_rpc};

/// The RPCs that anyone may call. Every other one needs a token.
const PUBLIC: &[&str] = &[
    "AccountService/CreateGuest",
    "AccountService/ExchangeIdentityToken",
    "AccountService/LogIn",
    "AccountService/RefreshSession",
    "AccountService/Register",
    "AccountService/ResetPassword",
    "EvaluatorService/BatchEvaluateHands",
    "EvaluatorService/CalculateEquity",
    "EvaluatorService/CalculateIcm",
    "EvaluatorService/CompareHands",
    "EvaluatorService/EvaluateHand",
    "EvaluatorService/FindOuts",
    "EvaluatorService/StreamEquity",
    "InfoService/GetServerInfo",
    "LeaderboardService/ListPastPeriods",
    "LeaderboardService/ListStandings",
    "ReportService/GetHouseTake",
    "SlotsService/GetMachine",
    "SlotsService/ListMachines",
];

/// The services that no player may reach.
const INTERNAL: &[&str] = &[
    "AccessService",
    "AdminService",
    "ControlService",
    "EventService",
    "HouseAdminService",
    "KeyService",
    "LedgerService",
    "ModerationService",
    "OverviewService",
    "RelayService",
    "SupportService",
    "TableAdminService",
    "TournamentAdminService",
];

const OPEN_TO_EVERY_KEY: &str = "KeyService/GetOwnKey";

/// The RPCs, or whole services, that each scope opens. No key opens any other.
const SCOPES: &[(&str, &[&str])] = &[
    ("events", &["EventService/WatchEvents"]),
    ("grants", &["AdminService/AdjustChips"]),
    ("profiles", &["AdminService/SetStudioFields"]),
    (
        "support",
        &[
            "AdminService/FindPlayer",
            "AdminService/IssuePasswordReset",
            "HouseAdminService/ListPlayerRounds",
            "SupportService/ListPlayerEntries",
            "SupportService/SearchPlayers",
            "TableAdminService/GetPlayerHand",
            "TableAdminService/ListPlayerHands",
        ],
    ),
    (
        "moderation",
        &[
            "AdminService/BanPlayer",
            "AdminService/UnbanPlayer",
            "ModerationService/FindChipFlows",
            "ModerationService/GetChatEnabled",
            "ModerationService/ListAbuseReports",
            "ModerationService/MutePlayer",
            "ModerationService/RenamePlayer",
            "ModerationService/ResolveAbuseReport",
            "ModerationService/SetChatEnabled",
        ],
    ),
    (
        "tables",
        &[
            "HouseAdminService/CheckTables",
            "HouseAdminService/CloseTable",
            "HouseAdminService/GetMaintenance",
            "HouseAdminService/InspectTable",
            "HouseAdminService/ListAllTables",
            "HouseAdminService/RemovePlayer",
            "HouseAdminService/SpectateTable",
            "OverviewService/GetOverview",
            "TableAdminService/CheckTables",
            "TableAdminService/CloseTable",
            "TableAdminService/GetMaintenance",
            "TableAdminService/InspectTable",
            "TableAdminService/ListAllTables",
            "TableAdminService/RemovePlayer",
            "TableAdminService/SetMaintenance",
            "TableAdminService/SpectateTable",
            "TournamentAdminService",
        ],
    ),
    (
        "admin",
        &[
            "AdminService/ListAdminActions",
            "AdminService/RotateSigningKey",
            "ControlService/FinishUpgrade",
            "ControlService/GetControls",
            "KeyService/CreateKey",
            "KeyService/ListKeys",
            "KeyService/RevokeKey",
        ],
    ),
];

const FLAGS: &[&str] = &["--call-rate", "off", "--guest-rate", "off"];

/// Why the door turned a call away, or "admitted".
async fn verdict(channel: &Channel, rpc: &Rpc, token: &str) -> String {
    match call(channel, rpc, token, Vec::new()).await {
        Err(status) if status.code() == Code::Unimplemented => "not served".into(),
        Err(status) if status.code() == Code::Unauthenticated => reason(&status)
            .filter(|reason| reason.starts_with("TOKEN_"))
            .unwrap_or("admitted".into()),
        Err(status) if reason(&status).as_deref() == Some("SCOPE_MISSING") => {
            "SCOPE_MISSING".into()
        }
        _ => "admitted".into(),
    }
}

#[tokio::test]
async fn every_rpc_refuses_a_missing_expired_or_forged_token_unless_it_is_public() {
    let casino = Casino::open(FLAGS);
    let files = DataDir::new(casino.data_dir());
    let public = connect(format!("http://{}", casino.address));
    let internal = connect(files.internal_url().unwrap().to_string());

    let rotated = casino
        .run(&["admin", "rotate-key", "--withdraw-old-keys", "--json"])
        .objects();
    let key_id = rotated[0]["key_id"].as_str().unwrap();
    let key = SigningKey::new(
        key_id,
        &files
            .accounts_secret()
            .unwrap()
            .derive(&format!("signing key {key_id}")),
    );
    let mut served = BTreeSet::new();
    for rpc in every_rpc() {
        // A new player each time, as some calls end their caller's session.
        let caller = Caller {
            player: casino.guest("").await.player().player_id.parse().unwrap(),
            name: "Ada".into(),
            guest: true,
            session: rpc.name.as_str().into(),
            generation: 0,
            expires_at: clock::now() + Duration::from_mins(10),
        };
        let good = key.sign(&caller);
        let expired = key.sign(&Caller {
            expires_at: clock::now(),
            ..caller.clone()
        });
        let forged = SigningKey::new(key_id, &[7; 32]).sign(&caller);
        let mut verdicts = Vec::new();
        for token in ["", &expired, &forged, &good] {
            verdicts.push(verdict(&public, &rpc, token).await);
            let inside = verdict(&internal, &rpc, token).await;
            assert_ne!(inside, "admitted", "{} on the internal listener", rpc.name);
        }
        if INTERNAL.contains(&rpc.service.as_str()) {
            assert_eq!(verdicts, ["not served"; 4], "{}", rpc.name);
            let secret = files.internal_secret().unwrap();
            assert_eq!(verdict(&internal, &rpc, secret.expose()).await, "admitted");
        } else if verdicts == ["not served"; 4] {
            continue;
        } else if PUBLIC.contains(&rpc.name.as_str()) {
            assert_eq!(verdicts[0], "admitted", "{}", rpc.name);
        } else {
            assert_eq!(
                verdicts,
                [
                    "TOKEN_MISSING",
                    "TOKEN_EXPIRED",
                    "TOKEN_INVALID",
                    "admitted"
                ],
                "{}",
                rpc.name
            );
        }
        served.insert(rpc.service);
    }
    for service in [
        "AccountService",
        "WalletService",
        "LeaderboardService",
        "TableService",
        "ReportService",
        "LimitService",
        "SlotsService",
        "EvaluatorService",
        "ArcadeService",
        "FriendService",
        "BonusService",
        "HouseTableService",
        "BlackjackService",
        "RouletteService",
    ] {
        assert!(served.contains(service), "{service} was not walked");
    }
}

#[tokio::test]
async fn each_scope_opens_just_its_own_calls_and_a_revoked_key_opens_none() {
    let casino = Casino::open(FLAGS);
    let public = connect(format!("http://{}", casino.address));
    let url = DataDir::new(casino.data_dir()).internal_url().unwrap();
    let internal = connect(url.to_string());
    let (inside, outside): (Vec<_>, Vec<_>) =
        (every_rpc().into_iter()).partition(|rpc| INTERNAL.contains(&rpc.service.as_str()));
    let console = connect(format!("http://{}", casino.console));
    let named = |listed: &[&str]| {
        let is_listed = |name: &str| name == OPEN_TO_EVERY_KEY || listed.contains(&name);
        let rpcs = inside.iter();
        let rpcs = rpcs.filter(|rpc| is_listed(&rpc.name) || is_listed(&rpc.service));
        BTreeSet::from_iter(rpcs.map(|rpc| rpc.name.as_str()))
    };
    let listed = SCOPES.iter().flat_map(|(_, rpcs)| rpcs.iter().copied());
    let for_operators = named(&Vec::from_iter(listed));
    let opened_by = async |key: &str, refusal: &str| {
        let mut opened = BTreeSet::new();
        for rpc in &inside {
            let direct = verdict(&internal, rpc, key).await;
            match &*direct {
                "admitted" => drop(opened.insert(rpc.name.as_str())),
                other => assert_eq!(other, refusal, "{}", rpc.name),
            }
            // The console has nothing that is only for Croupier's own services.
            let expected = match for_operators.contains(rpc.name.as_str()) {
                true => &*direct,
                false => "not served",
            };
            assert_eq!(verdict(&console, rpc, key).await, expected, "{}", rpc.name);
        }
        opened
    };

    for (scope, rpcs) in SCOPES {
        let opened = opened_by(&casino.key(scope, scope), "SCOPE_MISSING").await;
        assert_eq!(opened, named(rpcs), "{scope}");
    }
    let names = Vec::from_iter(SCOPES.iter().map(|(scope, _)| *scope));
    assert!(
        Scope::try_from(names.len() as i32 + 1).is_err(),
        "a scope is not listed"
    );
    let master = casino.key("master", &names.join(","));
    assert_eq!(opened_by(&master, "SCOPE_MISSING").await, for_operators);

    // A key is no player.
    for rpc in outside
        .iter()
        .filter(|rpc| !PUBLIC.contains(&rpc.name.as_str()))
    {
        for channel in [&public, &internal, &console] {
            assert_ne!(
                verdict(channel, rpc, &master).await,
                "admitted",
                "{}",
                rpc.name
            );
        }
    }
    casino.admin(&["keys", "revoke", "master"]);
    assert_eq!(opened_by(&master, "TOKEN_INVALID").await, BTreeSet::new());
}

#[tokio::test]
async fn a_stores_key_grants_chips_and_cannot_take_them() {
    let casino = Casino::open(FLAGS);
    let ada = casino.guest("Ada").await;
    let adjust = |verb, key: &str| {
        let id = &ada.player().player_id;
        casino.run(&["admin", verb, id, "40", "--reason", "order", "--key", key])
    };
    let store = casino.key("store", "grants");
    assert!(adjust("grant", &store).ok);
    for (key, lacks) in [
        (store, "SCOPE_ADMIN"),
        (casino.key("boss", "admin"), "SCOPE_GRANTS"),
    ] {
        let refused = adjust("take", &key);
        assert!(
            !refused.ok && refused.stderr.contains(lacks),
            "{}",
            refused.stderr
        );
    }
    assert_eq!(ada.balance().await.unwrap().wallet, 10_040);
    assert!(adjust("take", &casino.key("refunds", "grants,admin")).ok);
    assert_eq!(ada.balance().await.unwrap().wallet, 10_000);
}

/// One player's id, table and page token go into every text field of every request of another's.
#[tokio::test]
async fn no_rpc_shows_one_player_the_data_of_another() {
    const MARK: &str = "Private-7f3a";
    let casino = Casino::open(FLAGS);
    let public = connect(format!("http://{}", casino.address));
    let ada = casino.guest(MARK).await;
    let id = ada.player().player_id.clone();
    assert!(
        casino
            .run(&["admin", "grant", &id, "5", "--reason", MARK])
            .ok
    );
    let settings = Some(Settings {
        name: MARK.into(),
        invite_only: true,
        ..Settings::default()
    });
    let made = ada
        .create_table(CreateTableRequest {
            settings,
            ..Default::default()
        })
        .await
        .unwrap();
    let join = JoinTableRequest {
        invite_code: made.invite_code,
        ..Default::default()
    };
    let table_id = ada.join_table(join).await.unwrap().table.unwrap().table_id;
    let page_token = croupier_server::paging::token(&format!("statement {id}"), &2);

    let rpcs = every_rpc();
    let shows = async |rpc: &Rpc, client: &Client, message| {
        let answer = call(&public, rpc, &client.session().access_token, message).await;
        let answer = answer.unwrap_or_else(|status| status.message().to_owned().into());
        String::from_utf8_lossy(&answer).contains(MARK)
    };
    // A name is public to whoever has the id.
    let public_profile = "PeopleService/GetPlayer";
    for rpc in rpcs.iter().filter(|rpc| rpc.name != public_profile) {
        let mut messages = vec![Vec::new()];
        for field in rpc
            .request
            .field
            .iter()
            .filter(|field| field.r#type() == Type::String)
        {
            messages.extend([&id, &table_id, &page_token].map(|value| {
                let mut message = Vec::new();
                prost::encoding::string::encode(
                    field.number().cast_unsigned(),
                    value,
                    &mut message,
                );
                message
            }));
        }
        let stranger = casino.guest("").await;
        for message in messages {
            assert!(!shows(rpc, &stranger, message).await, "{}", rpc.name);
        }
    }
    // That call shows the name, and nothing else that has the mark.
    let (stranger, player_id) = (casino.guest("").await, id.clone());
    let mut seen = stranger
        .get_player(GetPlayerRequest { player_id })
        .await
        .unwrap();
    assert_eq!(
        std::mem::take(&mut seen.player.as_mut().unwrap().name),
        MARK
    );
    assert!(!format!("{seen:?}").contains(MARK));
    for name in [
        "GetAccount",
        "ExportAccount",
        "ListStatementEntries",
        "TableService/ListMyTables",
    ] {
        let is_named = |rpc: &&Rpc| rpc.name == name || rpc.name.ends_with(&format!("/{name}"));
        let rpc = rpcs.iter().find(is_named).unwrap();
        assert!(
            shows(rpc, &ada, Vec::new()).await,
            "{name} hides the mark from its owner"
        );
    }
}
