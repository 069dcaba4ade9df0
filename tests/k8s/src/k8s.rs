//! The real binaries, run as the Kubernetes manifests say, so that the two cannot drift apart.
#![allow(clippy::unwrap_used)]

mod apart;
mod backup;
mod components;
mod console;
mod economy;
mod house_games;
mod manifests;
mod metrics;
mod overlays;
mod pods;
mod traces;
mod wiring;

use croupier_api::tables::v1::*;
use croupier_client::Client;

use self::manifests::Manifests;
use self::pods::Pods;
use croupier_rig::{PATIENCE, Postgres, Redis, Scratch, until};

/// The production overlay, and the managed servers that it points at.
struct Production {
    manifests: Manifests,
    postgres: Postgres,
    redis: Redis,
    scratch: Scratch,
}

impl Production {
    /// Without the limits that rule out the quick table of [`open_table`].
    async fn new() -> Self {
        let mut production = Self::as_shipped().await;
        for variable in [
            "CROUPIER_DISABLE",
            "CROUPIER_PLAYER_TABLE_MIN_HAND_PAUSE",
            "CROUPIER_PLAYER_TABLE_MIN_BOT_DELAY",
        ] {
            production.manifests.unset(variable);
        }
        production
    }

    async fn as_shipped() -> Self {
        let scratch = Scratch::new();
        let postgres = Postgres::start(&scratch).await;
        let redis = Redis::start(&scratch, "", None).await;
        let urls = [
            ("CROUPIER_DATABASE_URL", postgres.url()),
            ("CROUPIER_REDIS_URL", redis.url()),
        ];
        let manifests = Manifests::render(&scratch, "production", &urls);
        Self {
            manifests,
            postgres,
            redis,
            scratch,
        }
    }
}

/// A heads-up table against a bot, with no pauses.
async fn open_table(client: &Client) -> String {
    let none = Some(Default::default());
    let pacing = Pacing {
        bot_delay: none,
        run_out_pause: none,
        hand_pause: none,
        ..Pacing::default()
    };
    let settings = Settings {
        seat_count: 2,
        bot_count: 1,
        pacing: Some(pacing),
        ..Settings::default()
    };
    let request = CreateTableRequest {
        settings: Some(settings),
        ..Default::default()
    };
    client
        .create_table(request)
        .await
        .unwrap()
        .table
        .unwrap()
        .table_id
}

fn join(table_id: &str) -> JoinTableRequest {
    JoinTableRequest {
        table_id: table_id.to_owned(),
        ..Default::default()
    }
}

/// Waits for the player's turn, and gives the hand.
async fn own_turn(client: &Client, table_id: &str) -> Hand {
    let mut watcher = client.watch_table(table_id);
    let started = std::time::Instant::now();
    loop {
        assert!(started.elapsed() < PATIENCE, "the turn never came");
        watcher.next().await.unwrap();
        let Some(hand) = watcher
            .table(table_id)
            .and_then(|table| table.hand.as_ref())
        else {
            continue;
        };
        let own = hand
            .players
            .iter()
            .find(|player| player.player_id == client.player().player_id);
        if own
            .zip(hand.turn.as_ref())
            .is_some_and(|(own, turn)| own.seat == turn.seat)
        {
            return hand.clone();
        }
    }
}

/// Folds a hand, and waits until it has passed through the ledger into the archive.
async fn fold(client: &Client, table_id: &str) -> Hand {
    let hand = own_turn(client, table_id).await;
    let request = ActRequest {
        table_id: table_id.to_owned(),
        turn_id: hand.turn.as_ref().unwrap().turn_id,
        kind: ActionKind::Fold.into(),
        ..Default::default()
    };
    client.act(request).await.unwrap();
    until("the hand is archived", async || {
        let hands = client.list_hands(Default::default()).await.unwrap().hands;
        hands
            .iter()
            .any(|archived| archived.hand_id == hand.hand_id)
    })
    .await;
    hand
}

/// A new guest sits down and plays a hand, and is still seated.
async fn play(pods: &Pods<'_>) -> (Client, String) {
    let client = pods.guest().await;
    let table_id = open_table(&client).await;
    client.join_table(join(&table_id)).await.unwrap();
    fold(&client, &table_id).await;
    (client, table_id)
}
