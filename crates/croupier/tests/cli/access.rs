//! Walks every RPC in the descriptor set, against the real server.

use std::collections::BTreeSet;
use std::time::Duration;

use croupier_accounts::DataDir;
use croupier_api::error::reason;
use croupier_api::tables::v1::{CreateTableRequest, JoinTableRequest, Settings};
use croupier_client::{Client, Options};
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
    "EvaluatorService/CompareHands",
    "EvaluatorService/EvaluateHand",
    "EvaluatorService/FindOuts",
    "EvaluatorService/StreamEquity",
    "InfoService/GetServerInfo",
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
    "LedgerService",
    "ModerationService",
    "TableAdminService",
];

const FLAGS: &[&str] = &["--call-rate", "off", "--guest-rate", "off"];

/// Why the door turned a call away, or "admitted".
async fn verdict(channel: &Channel, rpc: &Rpc, token: &str) -> String {
    match call(channel, rpc, token, Vec::new()).await {
        Err(status) if status.code() == Code::Unimplemented => "not served".into(),
        Err(status) if status.code() == Code::Unauthenticated => reason(&status)
            .filter(|reason| reason.starts_with("TOKEN_"))
            .unwrap_or("admitted".into()),
        _ => "admitted".into(),
    }
}

async fn guest(casino: &Casino, name: &str) -> Client {
    Client::guest(Options::new(&casino.address).expect("a URL"), name)
        .await
        .expect("a guest")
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
            player: guest(&casino, "").await.player().player_id.parse().unwrap(),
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
    ] {
        assert!(served.contains(service), "{service} was not walked");
    }
}

/// One player's id, table and page token go into every text field of every request of another's.
#[tokio::test]
async fn no_rpc_shows_one_player_the_data_of_another() {
    const MARK: &str = "Private-7f3a";
    let casino = Casino::open(FLAGS);
    let public = connect(format!("http://{}", casino.address));
    let ada = guest(&casino, MARK).await;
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
    for rpc in &rpcs {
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
        let stranger = guest(&casino, "").await;
        for message in messages {
            assert!(!shows(rpc, &stranger, message).await, "{}", rpc.name);
        }
    }
    for name in [
        "GetAccount",
        "ExportAccount",
        "ListStatementEntries",
        "ListMyTables",
    ] {
        let rpc = rpcs.iter().find(|rpc| rpc.name.ends_with(name)).unwrap();
        assert!(
            shows(rpc, &ada, Vec::new()).await,
            "{name} hides the mark from its owner"
        );
    }
}
