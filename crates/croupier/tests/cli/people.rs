//! Profiles, blocking and moderation, across the accounts and tables services.

use croupier_api::accounts::v1::account_service_client::AccountServiceClient;
use croupier_api::accounts::v1::info_service_client::InfoServiceClient;
use croupier_api::accounts::v1::leaderboard_service_client::LeaderboardServiceClient;
use croupier_api::accounts::v1::people_service_client::PeopleServiceClient;
use croupier_api::accounts::v1::*;
use croupier_api::error::reason;
use croupier_api::tables::v1::watch_tables_response::Kind;
use croupier_api::tables::v1::*;
use croupier_client::{Authorized, Bearer, Client, Options, Watcher};
use tonic::Status;
use tonic::transport::{Channel, Endpoint};

use crate::casino::{Casino, in_time};

const TABLE: &str = "main";

fn channel(casino: &Casino) -> Channel {
    Endpoint::from_shared(format!("http://{}", casino.address))
        .expect("a URL")
        .connect_lazy()
}

struct Person {
    id: String,
    client: Client,
    people: PeopleServiceClient<Authorized>,
}

impl Person {
    async fn register(casino: &Casino, name: &str) -> Self {
        let request = RegisterRequest {
            name: name.into(),
            password: "long enough".into(),
            ..Default::default()
        };
        let made = AccountServiceClient::new(channel(casino))
            .register(request)
            .await
            .expect("a player")
            .into_inner();
        let (player, session) = (
            made.player.expect("a player"),
            made.session.expect("a session"),
        );
        Self {
            id: player.player_id.clone(),
            people: PeopleServiceClient::with_interceptor(
                channel(casino),
                Bearer(session.access_token.clone()),
            ),
            client: Client::with_session(
                Options::new(&casino.address).expect("a URL"),
                player,
                session,
            ),
        }
    }

    async fn sit(&self) -> JoinTableResponse {
        let request = JoinTableRequest {
            table_id: TABLE.into(),
            ..Default::default()
        };
        self.client.join_table(request).await.expect("a seat")
    }

    async fn say(&self, text: &str) -> Result<String, Status> {
        let request = SendChatRequest {
            table_id: TABLE.into(),
            text: text.into(),
            ..Default::default()
        };
        Ok(self.client.send_chat(request).await?.cursor)
    }

    fn watch_from(&self, cursor: &str) -> Watcher {
        let tables = vec![WatchedTable {
            table_id: TABLE.into(),
            cursor: cursor.into(),
            ..Default::default()
        }];
        self.client.watch(WatchTablesRequest {
            tables,
            ..Default::default()
        })
    }
}

/// The lines of chat up to a cursor, each as `name: text`.
async fn heard(watcher: &mut Watcher, cursor: &str) -> Vec<String> {
    let mut lines = Vec::new();
    in_time(async {
        while watcher.cursor(TABLE) != Some(cursor) {
            if let Some(Kind::Events(batch)) = watcher.next().await.expect("a message").kind {
                for event in batch.events {
                    if let Some(event::Kind::ChatMessage(chat)) = event.kind {
                        lines.push(format!("{}: {}", chat.name, chat.text));
                    }
                }
            }
        }
    })
    .await;
    lines
}

#[tokio::test]
async fn a_blocked_players_chat_never_reaches_the_blocker() {
    let casino = Casino::open(&[]);
    let (mut ada, troll) = (
        Person::register(&casino, "Ada").await,
        Person::register(&casino, "Troll").await,
    );
    ada.sit().await;
    let start = troll.sit().await.cursor;
    let mut live = ada.watch_from(&start);
    let cursor = troll.say("before").await.unwrap();
    assert_eq!(heard(&mut live, &cursor).await, ["Troll: before"]);

    let player_id = troll.id.clone();
    ada.people
        .block_player(BlockPlayerRequest {
            player_id: player_id.clone(),
        })
        .await
        .unwrap();
    troll.say("after").await.unwrap();
    let cursor = ada.say("peace").await.unwrap();
    assert_eq!(heard(&mut live, &cursor).await, ["Ada: peace"]);
    assert_eq!(
        heard(&mut ada.watch_from(&start), &cursor).await,
        ["Ada: peace"]
    );
    assert_eq!(heard(&mut troll.watch_from(&start), &cursor).await.len(), 3);

    let listed = ada
        .people
        .list_blocked_players(ListBlockedPlayersRequest::default())
        .await;
    assert_eq!(listed.unwrap().get_ref().players[0].name, "Troll");
    ada.people
        .unblock_player(UnblockPlayerRequest { player_id })
        .await
        .unwrap();
    let cursor = troll.say("sorry").await.unwrap();
    assert_eq!(heard(&mut live, &cursor).await, ["Troll: sorry"]);
}

#[tokio::test]
async fn a_bounded_profile_shows_on_seats_and_leaderboards() {
    let casino = Casino::open(&[]);
    let mut ada = Person::register(&casino, "Ada").await;
    let profile = |avatar_key: &str, value: &str| {
        Some(Profile {
            avatar_key: avatar_key.into(),
            metadata: [("flag".into(), value.into())].into(),
            ..Profile::default()
        })
    };
    for profile in [
        profile("https://example.com/", "pt"),
        profile("owl", &"a".repeat(253)),
        profile("owl", "\u{1b}[2J"),
    ] {
        let refusal = ada
            .people
            .update_profile(UpdateProfileRequest { profile })
            .await
            .unwrap_err();
        assert_eq!(reason(&refusal).unwrap(), "FIELD_INVALID");
    }
    ada.people
        .update_profile(UpdateProfileRequest {
            profile: profile(" owl ", "pt"),
        })
        .await
        .unwrap();

    let seats = ada.sit().await.table.unwrap().seats;
    assert_eq!(
        seats.into_iter().find(|seat| !seat.bot).unwrap().profile,
        profile("owl", "pt")
    );
    let mut board = LeaderboardServiceClient::new(channel(&casino));
    let row = loop {
        let page = board
            .list_standings(ListStandingsRequest::default())
            .await
            .unwrap();
        if let Some(row) = page.into_inner().standings.pop() {
            break row;
        }
    };
    assert_eq!(row.profile, profile("owl", "pt"));
}

#[tokio::test]
async fn an_operator_reviews_a_report_mutes_renames_and_switches_chat_off() {
    let casino = Casino::open(&[]);
    let (mut ada, troll) = (
        Person::register(&casino, "Ada").await,
        Person::register(&casino, "Troll").await,
    );
    let start = troll.sit().await.cursor;
    for quote in ["first", "second"] {
        let request = ReportPlayerRequest {
            player_id: troll.id.clone(),
            kind: AbuseKind::Chat.into(),
            quote: quote.into(),
            ..Default::default()
        };
        ada.people.report_player(request).await.unwrap();
    }
    let [report] = &casino.admin(&["reports"])[..] else {
        panic!("a repeated report must replace the first");
    };
    assert_eq!(
        (&report["kind"], &report["quote"]),
        (&"chat".into(), &"second".into())
    );
    casino.admin(&["resolve", report["report_id"].as_str().unwrap()]);
    assert!(casino.admin(&["reports"]).is_empty());
    assert_eq!(casino.admin(&["reports", "--resolved"]).len(), 1);

    let refusal = async || reason(&troll.say("hello").await.unwrap_err()).unwrap();
    casino.admin(&["mute", "troll", "1h"]);
    assert_eq!(refusal().await, "MUTED");
    casino.admin(&["mute", "troll", "0s"]);
    casino.admin(&["chat", "off"]);
    assert_eq!(refusal().await, "CHAT_DISABLED");
    let info = InfoServiceClient::new(channel(&casino))
        .get_server_info(GetServerInfoRequest {})
        .await;
    assert!(!info.unwrap().get_ref().chat_enabled);
    casino.admin(&["chat", "on"]);

    assert!(
        casino
            .run(&["admin", "rename", "troll", "ADA"])
            .stderr
            .contains("taken")
    );
    casino.admin(&["rename", "troll", "Reformed"]);
    let cursor = troll.say("hello").await.unwrap();
    assert_eq!(
        heard(&mut ada.watch_from(&start), &cursor).await,
        ["Reformed: hello"]
    );
    assert_eq!(casino.admin(&["log"]).len(), 6);
}
