//! Choosing bots, and asking for hints.

use croupier_api::tables::v1::*;
use croupier_server::sql::Dialect;
use croupier_server::{Defaults, InternalChannel, Secret};
use croupier_tables::TablesArgs;
use tokio::net::TcpListener;
use tonic::Status;

use crate::casino::{Casino, Player, brisk, create, reason_of};

pub fn with_hints(seats: i32, bots: i32) -> Settings {
    Settings {
        allow_hints: true,
        ..brisk(seats, bots)
    }
}

pub async fn hint(player: &Player) -> Result<GetHintResponse, Status> {
    let table_id = player.table_id.clone();
    player.client.get_hint(GetHintRequest { table_id }).await
}

#[tokio::test]
async fn a_hint_is_private_steady_and_only_for_the_player_to_act() {
    let casino = Casino::open().await;
    let [first, second] = casino.game(with_hints(2, 0)).await;
    let cursor = first.snapshot().await.cursor;
    let given = hint(&first).await.unwrap();
    assert_eq!(given.turn_id, first.own_turn().unwrap().turn_id);
    assert_eq!(given.pot_odds, 0.25);
    assert!((0.3..0.87).contains(&given.equity.unwrap()), "{given:?}");
    assert_eq!(hint(&first).await.unwrap(), given);
    assert_eq!(first.snapshot().await.cursor, cursor);

    assert_eq!(reason_of(hint(&second).await), "NOT_YOUR_TURN");
    let spectator = Player::watch(casino.guest().await, &first.table_id).await;
    assert_eq!(reason_of(hint(&spectator).await), "NOT_SEATED");
    let [unaided, _] = casino.game(brisk(2, 0)).await;
    assert_eq!(reason_of(hint(&unaided).await), "HINTS_NOT_ALLOWED");
}

#[tokio::test]
async fn hints_can_be_played_as_they_come_at_a_full_table() {
    let casino = Casino::open().await;
    let client = casino.guest().await;
    let id = create(&client, with_hints(9, 8)).await;
    let mut player = Player::join(client, &id).await;
    for _ in 0..6 {
        let own = player.client.player().player_id.clone();
        player
            .until(|table| {
                let seat = table.seats.iter().find(|seat| seat.player_id == own);
                let turn = crate::casino::turn_of(table);
                seat.is_some_and(|seat| {
                    seat.status() == SeatStatus::Busted
                        || turn.is_some_and(|turn| turn.seat == seat.seat)
                })
            })
            .await;
        if player.own_turn().is_none() {
            break;
        }
        let given = hint(&player).await.unwrap();
        assert!((0.0..=1.0).contains(&given.equity.unwrap()));
        player.act(given.kind(), given.amount).await;
    }
}

#[tokio::test]
async fn advice_and_play_go_on_while_the_evaluator_is_silent() {
    let silent = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = InternalChannel::parse_url(&silent.local_addr().unwrap().to_string()).unwrap();
    let casino = Casino::with_evaluator(InternalChannel::connect(url, &Secret::generate())).await;
    let [mut first, _second] = casino.game(with_hints(2, 0)).await;
    let given = hint(&first).await.unwrap();
    assert_eq!((given.equity, given.pot_odds), (None, 0.25));
    first.act(given.kind(), given.amount).await;
}

#[tokio::test]
async fn the_lobby_labels_a_team_and_quick_join_avoids_it() {
    let casino = Casino::open().await;
    let client = casino.guest().await;
    let team = Settings {
        big_blind: 50,
        bot_style: BotStyle::Team.into(),
        ..brisk(6, 3)
    };
    let id = create(&client, team).await;
    let listed = client
        .list_tables(ListTablesRequest::default())
        .await
        .unwrap()
        .tables;
    let labelled = listed.iter().filter(|table| table.colluding_bots);
    assert!(labelled.map(|table| &table.table_id).eq([&id]));

    let request = QuickJoinRequest {
        big_blind: 50,
        ..Default::default()
    };
    let joined = client.quick_join(request).await.unwrap().table.unwrap();
    assert_ne!(joined.table_id, id);
}

#[tokio::test]
async fn a_host_chooses_each_bot_but_cannot_slip_in_a_team() {
    let casino = Casino::open().await;
    let host = casino.guest().await;
    let settings = Settings {
        invite_only: true,
        bot_level: BotLevel::Beginner.into(),
        ..brisk(6, 1)
    };
    let table_id = create(&host, settings).await;
    let add = async |level: i32, style: BotStyle| {
        let (table_id, style) = (table_id.clone(), style.into());
        host.add_bot(AddBotRequest {
            table_id,
            level,
            style,
            ..Default::default()
        })
        .await
    };
    add(BotLevel::Expert.into(), BotStyle::Tight).await.unwrap();
    assert_eq!(reason_of(add(0, BotStyle::Team).await), "TEAM_NOT_ALLOWED");
    assert_eq!(reason_of(add(9, BotStyle::Tight).await), "FIELD_INVALID");

    let request = GetTableRequest {
        table_id,
        ..Default::default()
    };
    let seats = host.get_table(request).await.unwrap().table.unwrap().seats;
    let levels: Vec<_> = seats.iter().map(Seat::bot_level).collect();
    assert_eq!(levels, [BotLevel::Beginner, BotLevel::Expert]);
    assert!(seats[1].bot && seats[1].bot_style() == BotStyle::Tight);
    assert!(["Crane", "Heron", "Ibex", "Owl", "Tortoise"].contains(&&*seats[1].name));
}

#[tokio::test]
async fn hints_are_rationed() {
    let args = TablesArgs {
        table_hint_rate: "1/h".parse().unwrap(),
        ..TablesArgs::defaults()
    };
    let casino = Casino::configured(Dialect::Sqlite, Default::default(), args).await;
    let [first, _second] = casino.game(with_hints(2, 0)).await;
    hint(&first).await.unwrap();
    assert_eq!(reason_of(hint(&first).await), "RATE_LIMITED");
}
