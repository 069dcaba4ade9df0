//! The master: at a table, in hints and in reviews.

use croupier_api::sandbox::v1::StackDeckRequest;
use croupier_api::tables::v1::*;
use croupier_server::Defaults;
use croupier_server::sql::Dialect;
use croupier_tables::TablesArgs;
use tonic::{Code, Status};

use crate::bots::{hint, with_hints};
use crate::casino::{Casino, Player, brisk, check_or_call, create, eventually, reason_of, turn_of};
use crate::house::with_file;
use crate::tap::Tap;

fn with_masters(seats: i32, bots: i32) -> Settings {
    Settings {
        bot_level: BotLevel::Master.into(),
        ..brisk(seats, bots)
    }
}

fn levels(table: &Table) -> Vec<BotLevel> {
    let bots = table.seats.iter().filter(|seat| seat.bot);
    bots.map(Seat::bot_level).collect()
}

fn last_hand(player: &Player) -> String {
    let ended = player.events().filter_map(|kind| match kind {
        event::Kind::HandEnded(ended) => Some(ended.hand_id.clone()),
        _ => None,
    });
    ended.last().expect("a finished hand")
}

async fn review(player: &Player, hand_id: &str) -> Result<Vec<ReviewedTurn>, Status> {
    let request = ReviewHandRequest {
        hand_id: hand_id.into(),
        table_id: player.table_id.clone(),
    };
    Ok(player.client.review_hand(request).await?.turns)
}

fn assert_is_a_strategy(advice: &[AdvisedAction]) {
    let total: f64 = advice.iter().map(|advised| advised.frequency).sum();
    assert!((total - 1.0).abs() < 1e-6, "{advice:?}");
    assert!(advice.is_sorted_by(|a, b| a.frequency >= b.frequency));
    for advised in advice {
        assert!(advised.frequency > 0.0 && advised.frequency <= 1.0);
        assert_ne!(advised.reason(), AdviceReason::Unspecified);
    }
}

#[tokio::test]
async fn masters_play_at_a_table() {
    let casino = Casino::open().await;
    let client = casino.guest().await;
    // Fixed-limit and deep stacks, so that nobody goes broke.
    let settings = Settings {
        structure: Structure::FixedLimit.into(),
        min_buy_in: 10_000,
        ..with_masters(6, 5)
    };
    let id = create(&client, settings).await;
    let mut player = Player::join(client, &id).await;
    player.play(12, check_or_call).await;
    assert_eq!(levels(player.table()), [BotLevel::Master; 5]);
    // The player never raises, and neither does a bot that fails to decide.
    assert!(player.events().any(
        |kind| matches!(kind, event::Kind::Acted(acted) if acted.kind() == ActionKind::Raise)
    ));
    casino.audit().await;
}

#[tokio::test]
async fn no_table_has_a_master_until_the_upgrade_switch_is_on() {
    let (tap, folder) = (Tap::default(), tempfile::tempdir().unwrap());
    tap.fail(Some(("GetControls", Code::Unimplemented)));
    let file = "[tables.top]\nbot_count = 1\nbot_level = 'Master'";
    let casino = Casino::tapped(&tap, Default::default(), with_file(&folder, 1, file)).await;
    let host = casino.guest().await;
    let private = Settings {
        invite_only: true,
        ..brisk(6, 0)
    };
    let add = AddBotRequest {
        table_id: create(&host, private).await,
        level: BotLevel::Master.into(),
        ..Default::default()
    };
    let open = CreateTableRequest {
        settings: Some(with_masters(6, 0)),
        ..Default::default()
    };
    let refusals = [
        reason_of(host.add_bot(add.clone()).await),
        reason_of(host.create_table(open.clone()).await),
    ];
    assert_eq!(refusals, ["UPGRADE_NOT_FINISHED"; 2]);
    let mut viewer = Player::watch(host.clone(), "top").await;
    viewer.until(|table| !table.seats.is_empty()).await;
    let settings = viewer.table().settings.as_ref().unwrap();
    assert_eq!(settings.bot_level(), BotLevel::Expert);
    assert_eq!(levels(viewer.table()), [BotLevel::Expert]);

    tap.fail(None);
    host.add_bot(add).await.unwrap();
    host.create_table(open).await.unwrap();
    casino.tables.reconcile().await.unwrap();
    viewer
        .until(|table| levels(table) == [BotLevel::Master])
        .await;
}

#[tokio::test]
async fn hints_are_legal_strategies_that_the_review_of_a_first_hand_repeats() {
    let casino = Casino::open().await;
    let mut players: [Player; 2] = casino.game(with_hints(2, 0)).await;
    let mut given = [Vec::new(), Vec::new()];
    // A call and a check, and then two checks on each street, where the big blind is first.
    for actor in [0, 1, 1, 0, 1, 0, 1, 0] {
        let player = &mut players[actor];
        let seat = player.seat().unwrap().seat;
        let is_due = |table: &Table| turn_of(table).is_some_and(|turn| turn.seat == seat);
        player.until(is_due).await;
        let (turn, hint) = (player.own_turn().unwrap(), hint(player).await.unwrap());
        assert_is_a_strategy(&hint.advice);
        assert_eq!(
            (hint.kind, hint.amount),
            (hint.advice[0].kind, hint.advice[0].amount)
        );
        for advised in &hint.advice {
            assert!(turn.legal_actions.contains(&advised.kind), "{hint:?}");
            let amounts = match advised.kind() {
                ActionKind::Bet | ActionKind::Raise => turn.min_amount..=turn.max_amount,
                _ => 0..=0,
            };
            assert!(amounts.contains(&advised.amount), "{hint:?}");
        }
        given[actor].push(hint.advice);
        let kind = check_or_call(turn);
        player.act(kind, 0).await;
    }
    players[0]
        .until(|table| table.hand.as_ref().is_some_and(|hand| hand.number > 1))
        .await;
    let hand_id = last_hand(&players[0]);
    for (player, given) in players.iter().zip(given) {
        let turns = review(player, &hand_id).await.unwrap();
        assert_eq!(
            turns
                .into_iter()
                .map(|turn| turn.advice)
                .collect::<Vec<_>>(),
            given
        );
    }
}

/// Someone who has just raised ace-king from the button, and bet every street into these cards.
async fn after_betting_into(casino: &Casino, cards: &str) -> Player {
    let [mut caller, mut bettor] = casino.game(brisk(2, 0)).await;
    let hole = |player: &Player, cards: &str| (player.seat().expect("a seat").seat, cards.into());
    let deck = StackDeckRequest {
        table_id: bettor.table_id.clone(),
        hole_cards: [hole(&bettor, "AsKd"), hole(&caller, cards)].into(),
        board: "Kh9h2c4sJd".into(),
    };
    casino.tables.stack_deck(&deck).await.expect("a deck");
    // That deck is for the next hand.
    let mut first = Some(ActionKind::Fold);
    tokio::join!(
        caller.play(2, |turn| first.take().unwrap_or(check_or_call(turn))),
        bettor.play(2, |turn| match turn.call_amount {
            0 => ActionKind::Bet,
            _ => ActionKind::Raise,
        }),
    );
    bettor
}

#[tokio::test]
async fn a_review_points_at_the_callers_actions_whatever_the_others_held() {
    let args = TablesArgs {
        table_hint_rate: "off".parse().unwrap(),
        ..TablesArgs::defaults()
    };
    let casino = Casino::configured(Dialect::Sqlite, Default::default(), args).await;
    let player = after_betting_into(&casino, "7c3d").await;
    let hand_id = last_hand(&player);
    let turns = review(&player, &hand_id).await.unwrap();
    let streets: Vec<_> = turns.iter().map(ReviewedTurn::street).collect();
    assert_eq!(
        streets,
        [Street::Preflop, Street::Flop, Street::Turn, Street::River]
    );

    let request = GetHandRequest {
        hand_id: hand_id.clone(),
        table_id: player.table_id.clone(),
    };
    let record = player.client.get_hand(request).await.unwrap().hand.unwrap();
    assert!(turns.is_sorted_by(|a, b| a.event_index < b.event_index));
    for turn in &turns {
        let Some(event::Kind::Acted(acted)) = &record.events[turn.event_index as usize].kind else {
            panic!("{turn:?} points at another event");
        };
        let own = player.seat().unwrap().seat;
        assert_eq!(
            (acted.seat, acted.kind, acted.bet),
            (own, turn.kind, turn.amount)
        );
        assert_is_a_strategy(&turn.advice);
        let alike = turn
            .advice
            .iter()
            .filter(|advised| advised.kind == turn.kind);
        let share: f64 = alike.map(|advised| advised.frequency).sum();
        assert!((turn.frequency - share).abs() < 1e-9, "{turn:?}");
    }

    let beaten = after_betting_into(&casino, "9c9d").await;
    assert_eq!(review(&beaten, &last_hand(&beaten)).await.unwrap(), turns);
    let from_the_archive = ReviewHandRequest {
        hand_id,
        ..Default::default()
    };
    let archived = eventually(async || {
        player
            .client
            .review_hand(from_the_archive.clone())
            .await
            .ok()
    });
    assert_eq!(archived.await.turns, turns);
}

#[tokio::test]
async fn a_review_is_for_those_dealt_into_a_finished_hand_and_counts_as_a_hint() {
    let args = TablesArgs {
        table_hint_rate: "3/h".parse().unwrap(),
        ..TablesArgs::defaults()
    };
    let casino = Casino::configured(Dialect::Sqlite, Default::default(), args).await;
    let [mut first, second] = casino.game(with_hints(2, 0)).await;
    let hand_id = first.hand().hand_id.clone();
    assert_eq!(reason_of(review(&first, &hand_id).await), "HAND_NOT_FOUND");
    hint(&first).await.unwrap();
    first.act(ActionKind::Fold, 0).await;
    assert_eq!(review(&first, &hand_id).await.unwrap().len(), 1);
    assert_eq!(reason_of(review(&first, &hand_id).await), "RATE_LIMITED");

    assert_eq!(review(&second, &hand_id).await.unwrap(), []);
    let spectator = Player::watch(casino.guest().await, &first.table_id).await;
    assert_eq!(reason_of(review(&spectator, &hand_id).await), "NOT_IN_HAND");
    assert_eq!(reason_of(review(&spectator, "").await), "FIELD_INVALID");
}
