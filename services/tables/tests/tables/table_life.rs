//! The waiting list, automatic top-ups, emotes, guests, renames and drains, as clients see them.

use croupier_api::accounts::v1::moderation_service_client::ModerationServiceClient;
use croupier_api::accounts::v1::people_service_client::PeopleServiceClient;
use croupier_api::accounts::v1::{BlockPlayerRequest, MutePlayerRequest, RenamePlayerRequest};
use croupier_api::tables::v1::*;
use croupier_bots::BotTable;
use croupier_client::{Bearer, Client, Options};
use croupier_game::{Game, Step};
use croupier_rooms::Room;
use croupier_server::{Defaults, clock};
use croupier_tables::TablesArgs;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use tonic::transport::Endpoint;

use crate::casino::{Casino, Player, brisk, create, eventually, join_request, reason_of};

fn id_of(player: &Player) -> String {
    player.client.player().player_id.clone()
}

#[tokio::test]
async fn someone_who_waits_sees_their_seat_held_and_takes_it() {
    let casino = Casino::open().await;
    let [leaver, _stayer] = casino.game(brisk(2, 0)).await;
    let mut waiter = Player::watch(casino.guest().await, &leaver.table_id).await;
    let wait = JoinWaitingListRequest {
        table_id: leaver.table_id.clone(),
        ..Default::default()
    };
    let cursor = waiter.client.join_waiting_list(wait).await.unwrap().cursor;
    waiter.listen_for(|message| message.cursor == cursor).await;
    assert_eq!(waiter.table().waiting_list[0].player_id, id_of(&waiter));
    let lobby = waiter
        .client
        .list_tables(Default::default())
        .await
        .unwrap()
        .tables;
    assert_eq!(lobby.iter().map(|table| table.waiting).sum::<i32>(), 1);

    leaver.leave().await;
    waiter
        .until(|table| table.waiting_list[0].hold_expire_time.is_some())
        .await;
    let join = join_request(&leaver.table_id);
    assert_eq!(
        reason_of(casino.guest().await.join_table(join.clone()).await),
        "TABLE_FULL"
    );
    waiter.client.join_table(join).await.unwrap();
    waiter.until(|table| table.waiting_list.is_empty()).await;
    let stop = LeaveWaitingListRequest {
        table_id: leaver.table_id.clone(),
        ..Default::default()
    };
    assert_eq!(
        reason_of(waiter.client.leave_waiting_list(stop).await),
        "NOT_WAITING"
    );
}

#[tokio::test]
async fn the_table_tops_a_player_up_from_their_wallet() {
    let casino = Casino::open().await;
    let [mut folder, _winner] = casino.game(brisk(2, 0)).await;
    let request = SetAutoTopUpRequest {
        table_id: folder.table_id.clone(),
        auto_top_up: Some(AutoTopUp::default()),
        ..Default::default()
    };
    folder.client.set_auto_top_up(request).await.unwrap();
    folder.act(ActionKind::Fold, 0).await;
    let (up_to, below) = (1_000, 1_000);
    assert_eq!(
        folder.table().choices.unwrap().auto_top_up,
        Some(AutoTopUp { up_to, below })
    );
    let balance = async || {
        folder
            .client
            .balance()
            .await
            .ok()
            .filter(|now| now.wallet < 9_000)
    };
    let balance = eventually(balance).await;
    assert_eq!((balance.wallet, balance.at_tables), (8_995, 1_000));
    casino.audit().await;
}

#[tokio::test]
async fn an_emote_is_blocked_and_muted_like_chat() {
    let casino = Casino::open().await;
    let [sender, mut blocker, mut other] = casino.game(brisk(3, 0)).await;
    let channel = Endpoint::from_shared(casino.url.clone())
        .unwrap()
        .connect_lazy();
    let token = Bearer(blocker.client.session().access_token);
    let block = BlockPlayerRequest {
        player_id: id_of(&sender),
    };
    PeopleServiceClient::with_interceptor(channel, token)
        .block_player(block)
        .await
        .unwrap();

    let send = |emote: Emote, target_seat| {
        sender.client.send_emote(SendEmoteRequest {
            table_id: sender.table_id.clone(),
            emote: emote.into(),
            target_seat,
            ..Default::default()
        })
    };
    assert_eq!(
        reason_of(send(Emote::Unspecified, 0).await),
        "FIELD_INVALID"
    );
    assert_eq!(reason_of(send(Emote::Wave, 4).await), "NO_SUCH_SEAT");
    let cursor = send(Emote::Applaud, 2).await.unwrap().cursor;
    let mut seen = Vec::new();
    for viewer in [&mut blocker, &mut other] {
        viewer.listen_for(|message| message.cursor == cursor).await;
        seen.push(viewer.events().find_map(|kind| match kind {
            event::Kind::EmoteSent(sent) => Some((sent.emote(), sent.target_seat)),
            _ => None,
        }));
    }
    assert_eq!(seen, [None, Some((Emote::Applaud, 2))]);

    let mute = MutePlayerRequest {
        player: id_of(&sender),
        duration: Some(prost_types::Duration {
            seconds: 600,
            nanos: 0,
        }),
        reason: "a test".into(),
        ..Default::default()
    };
    ModerationServiceClient::new(casino.accounts.channel())
        .mute_player(mute)
        .await
        .unwrap();
    assert_eq!(reason_of(send(Emote::Wave, 0).await), "MUTED");
}

#[tokio::test]
async fn a_host_removes_a_guest_for_good() {
    let casino = Casino::open().await;
    let (host, guest) = (casino.guest().await, casino.guest().await);
    let settings = Settings {
        invite_only: true,
        ..brisk(2, 0)
    };
    let table_id = create(&host, settings).await;
    let get = GetTableRequest {
        table_id: table_id.clone(),
        ..Default::default()
    };
    let join = JoinTableRequest {
        invite_code: host.get_table(get).await.unwrap().invite_code,
        ..Default::default()
    };
    guest.join_table(join.clone()).await.unwrap();
    let remove = RemoveGuestRequest {
        table_id,
        player_id: guest.player().player_id.clone(),
        ..Default::default()
    };
    assert_eq!(
        reason_of(guest.remove_guest(remove.clone()).await),
        "NOT_HOST"
    );
    host.remove_guest(remove).await.unwrap();
    assert_eq!(reason_of(guest.join_table(join).await), "REMOVED_BY_HOST");
    eventually(async || {
        guest
            .balance()
            .await
            .ok()
            .filter(|now| now.wallet == 10_000)
    })
    .await;
}

#[tokio::test]
async fn a_rename_reaches_a_silent_player_in_a_seat_or_in_line() {
    let casino = Casino::open().await;
    let [renamed, mut other] = casino.game(brisk(2, 0)).await;
    let waiter = Player::watch(casino.guest().await, &other.table_id).await;
    let wait = JoinWaitingListRequest {
        table_id: other.table_id.clone(),
        ..Default::default()
    };
    waiter.client.join_waiting_list(wait).await.unwrap();
    eventually(async || {
        let lobby = waiter.client.list_tables(Default::default()).await.ok()?;
        lobby.tables.into_iter().find(|table| table.waiting > 0)
    })
    .await;
    for (player, name) in [(&renamed, "Polite"), (&waiter, "Patient")] {
        let rename = RenamePlayerRequest {
            player: id_of(player),
            name: name.into(),
            reason: "a test".into(),
            ..Default::default()
        };
        ModerationServiceClient::new(casino.accounts.channel())
            .rename_player(rename)
            .await
            .unwrap();
    }
    other
        .until(|table| table.waiting_list.iter().any(|each| each.name == "Patient"))
        .await;
    other
        .until(|table| table.seats.iter().any(|seat| seat.name == "Polite"))
        .await;
}

#[tokio::test]
async fn a_reply_has_a_place_on_the_stream_though_its_cursor_never_comes() {
    let casino = Casino::open().await;
    let [mut first, second] = casino.game(brisk(2, 0)).await;
    // A commit that only the other player hears of.
    let unheard = SetStraddleRequest {
        table_id: first.table_id.clone(),
        ..Default::default()
    };
    second.client.set_straddle(unheard).await.unwrap();
    let reply = first.snapshot().await;
    first.act(ActionKind::Call, 0).await;
    assert!(
        first
            .heard
            .iter()
            .all(|message| message.cursor != reply.cursor)
    );

    let (mut table, viewer) = (reply.table.unwrap(), id_of(&first));
    for message in first
        .heard
        .iter()
        .filter(|message| message.sequence > reply.sequence)
    {
        if let Some(watch_tables_response::Kind::Events(batch)) = &message.kind {
            (batch.events.iter())
                .for_each(|event| croupier_client::apply_event(&mut table, &viewer, event));
        }
    }
    assert_eq!(&table, first.table());
}

#[tokio::test]
async fn a_replica_that_drains_does_not_count_as_its_players_leaving() {
    let casino = Casino::open().await;
    let replica = casino
        .replica(&TablesArgs::defaults(), casino.accounts.channel())
        .await;
    let guest = casino.guest().await;
    let id = create(&guest, brisk(2, 0)).await;
    guest.join_table(join_request(&id)).await.unwrap();
    let there = Client::with_session(
        Options::new(&replica.url).unwrap(),
        guest.player().clone(),
        guest.session(),
    );
    let _watching = Player::watch(there, &id).await;

    // Whether the stored table would show the player as connected this much later.
    let is_connected_after = async |seconds| {
        let room = Room::<BotTable>::load(&*casino.store, &id.parse().unwrap(), 2).await;
        let (mut game, mut rng) = (room.unwrap().game, ChaCha8Rng::seed_from_u64(0));
        game.wake(&mut Step::new(
            clock::now() + std::time::Duration::from_secs(seconds),
            &mut rng,
        ));
        !game.view(None).seats[0].disconnected
    };
    eventually(async || is_connected_after(26).await.then_some(())).await;
    replica.drain().await;
    assert!(is_connected_after(4).await);
}
