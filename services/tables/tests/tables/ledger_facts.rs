//! What the accounts service is told besides chips: statistics, ranking, bots and waiting turns.

use croupier_api::accounts::v1::admin_service_client::AdminServiceClient;
use croupier_api::accounts::v1::table_entry::Kind;
use croupier_api::accounts::v1::{
    FundStakeRequest, HandResult, RelayTurnsRequest, SetStudioFieldsRequest, SettleTableRequest,
};
use croupier_api::sandbox::v1::PlayHandRequest;
use croupier_api::tables::v1::*;
use croupier_server::Defaults;
use croupier_server::sql::Dialect;
use croupier_tables::TablesArgs;

use crate::casino::{
    Casino, Player, brisk, check_or_call, create, eventually, in_time, join_request, reason_of,
    turn_of,
};
use crate::house::with_file;
use crate::rake::raked;
use crate::tap::Tap;

/// The first hand that was shipped for a table, and whether it was ranked.
async fn first_hand(tap: &Tap, table_id: &str) -> (HandResult, bool) {
    eventually(async || {
        let mut requests = tap
            .requests::<SettleTableRequest>("SettleTable")
            .into_iter();
        let mut request = requests.find(|request| request.table_id == table_id)?;
        match request.entries.remove(0).kind? {
            Kind::Hand(hand) => Some((hand, request.ranked)),
            Kind::CashOut(_) => None,
        }
    })
    .await
}

#[tokio::test]
async fn the_ledger_hears_who_did_what_and_whether_the_table_is_the_operators() {
    let (tap, folder) = (Tap::default(), tempfile::tempdir().unwrap());
    let file = "[tables.own]\nbot_count = 1\nbot_delay = '0s'\nhand_pause = '0s'";
    let args = TablesArgs {
        rake: raked().rake,
        ..with_file(&folder, 1, file)
    };
    let casino = Casino::tapped(&tap, Default::default(), args).await;
    let [mut raiser, mut caller] = casino.game(brisk(2, 0)).await;
    raiser.act(ActionKind::Raise, 30).await;
    tokio::join!(raiser.play(1, check_or_call), caller.play(1, check_or_call));
    let (hand, is_ranked) = first_hand(&tap, &raiser.table_id).await;
    assert_eq!((is_ranked, hand.house, hand.rake), (false, 6, 6));
    let fundings = tap.requests::<FundStakeRequest>("FundStake");
    for (player, has_raised) in [(&raiser, true), (&caller, false)] {
        let own = &player.client.player().player_id;
        let stake = fundings
            .iter()
            .find(|funding| funding.player_id == *own)
            .unwrap();
        let result = hand
            .results
            .iter()
            .find(|result| result.stake_id == stake.stake_id)
            .unwrap();
        let facts = result.poker.as_ref().unwrap();
        assert!(facts.entered_pot && facts.saw_showdown && !stake.against_bots);
        assert_eq!(
            (facts.raised_preflop, facts.pot_won),
            (has_raised, result.amount + 30)
        );
        let seat = player.seat().unwrap().seat;
        let mut first = player
            .events()
            .take_while(|kind| !matches!(kind, event::Kind::HandEnded(_)));
        let shown = first.find_map(|kind| match kind {
            event::Kind::CardsShown(shown) if shown.seat == seat => shown.best_hand.clone(),
            _ => None,
        });
        assert_eq!(facts.shown_hand, shown);
    }

    let mut regular = Player::join(casino.guest().await, "own").await;
    regular.play(1, |_| ActionKind::Fold).await;
    let (hand, is_ranked) = first_hand(&tap, "own").await;
    assert!(is_ranked && !hand.results[0].poker.as_ref().unwrap().entered_pot);
    assert!(
        tap.requests::<FundStakeRequest>("FundStake")
            .last()
            .unwrap()
            .against_bots
    );
}

#[tokio::test]
async fn a_player_who_wins_the_limit_from_bots_is_cashed_out_and_plays_only_people() {
    let mut settings = croupier_accounts::Settings::default();
    settings.economy.daily_bot_winnings = Some(1);
    let casino = Casino::with(Dialect::Sqlite, settings).await;
    let player = casino.guest().await;
    // The player's aces win 200 from a bot.
    let phh = "variant = 'NT'\nantes = [0, 0]\nblinds_or_straddles = [5, 10]\nmin_bet = 10
        starting_stacks = [500, 500]\nactions = ['d dh p1 7c2d', 'd dh p2 AsAh', 'p2 cbr 30', 'p1 cbr 200', 'p2 cbr 500', 'p1 f']";
    let request = PlayHandRequest {
        phh: phh.into(),
        seat: 2,
        pacing: brisk(2, 0).pacing,
        ..Default::default()
    };
    let table_id = casino
        .tables
        .play_hand(player.player(), &request)
        .await
        .unwrap()
        .table_id;
    let mut player = Player::watch(player, &table_id).await;
    let left = |player: &Player| {
        player.events().find_map(|kind| match kind {
            event::Kind::SeatLeft(left) => Some(left.reason()),
            _ => None,
        })
    };
    // The ledger's answer may come after the next deal.
    in_time(async {
        while left(&player).is_none() {
            if player.own_turn().is_some() {
                let _or_scripted = player.client.act(player.action(ActionKind::Fold, 0)).await;
            }
            player.listen().await;
        }
    })
    .await;
    assert_eq!(left(&player), Some(LeaveReason::BotWinningsLimit));

    let client = &player.client;
    assert_eq!(
        reason_of(client.quick_join(Default::default()).await),
        "BOT_WINNINGS_LIMIT_REACHED"
    );
    client
        .join_table(join_request(&create(client, brisk(2, 0)).await))
        .await
        .unwrap();
    casino.audit().await;
}

#[tokio::test]
async fn the_turn_of_a_player_who_has_gone_is_relayed_once_if_there_is_a_feed() {
    let relayed = async |event_retention| {
        let tap = Tap::default();
        let settings = croupier_accounts::Settings {
            event_retention,
            ..Default::default()
        };
        let casino = Casino::tapped(&tap, settings, TablesArgs::defaults()).await;
        let [mut present, absent] = casino.game(brisk(2, 0)).await;
        let gone = absent.client.player().player_id.clone();
        drop(absent);
        present
            .until(|table| table.seats.iter().any(|seat| seat.disconnected))
            .await;
        present.act(ActionKind::Call, 0).await;
        // Another commit during the same turn.
        let chat = SendChatRequest {
            table_id: present.table_id.clone(),
            text: "Hello?".into(),
            ..Default::default()
        };
        present.client.send_chat(chat).await.unwrap();
        (tap, casino, present, gone)
    };
    let ((tap, _casino, present, gone), (unused, _quiet, _still_there, _)) = tokio::join!(
        relayed(Some(std::time::Duration::from_hours(24))),
        relayed(None)
    );
    let sent = |tap: &Tap| tap.requests::<RelayTurnsRequest>("RelayTurns");
    let turns = eventually(async || sent(&tap).pop()).await.turns;
    let [turn] = &turns[..] else {
        panic!("{turns:?}")
    };
    let venue = turn.venue.as_ref().unwrap();
    assert_eq!(
        (&turn.player_id, &*venue.game, &venue.id),
        (&gone, "holdem", &present.table_id)
    );
    assert_eq!(
        turn.deadline,
        turn_of(present.table()).unwrap().time_bank_deadline
    );
    assert_eq!((sent(&tap).len(), sent(&unused).len()), (1, 0));
}

#[tokio::test]
async fn a_seat_shows_the_studios_fields() {
    let casino = Casino::open().await;
    let player = casino.guest().await;
    let request = SetStudioFieldsRequest {
        player: player.player().player_id.clone(),
        studio_fields: [("vip".to_owned(), "gold".to_owned())].into(),
        ..Default::default()
    };
    AdminServiceClient::new(casino.accounts.channel())
        .set_studio_fields(request)
        .await
        .unwrap();
    let joined = player.join_table(join_request("main")).await.unwrap();
    let mut seats = joined.table.unwrap().seats.into_iter();
    let profile = seats
        .find(|seat| seat.seat == joined.seat)
        .unwrap()
        .profile
        .unwrap();
    assert_eq!(profile.studio_fields["vip"], "gold");
}
