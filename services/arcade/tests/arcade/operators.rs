//! Bans, renames, maintenance, the off switch and the event feed, from a real accounts service.

use std::future::pending;

use croupier_accounts::{Accounts, Settings};
use croupier_api::accounts::v1::admin_service_client::AdminServiceClient;
use croupier_api::accounts::v1::moderation_service_client::ModerationServiceClient;
use croupier_api::accounts::v1::{BanPlayerRequest, MaintenanceNotice, RenamePlayerRequest};
use croupier_api::arcade::v1::*;
use croupier_api::events::v1::event_service_client::EventServiceClient;
use croupier_api::events::v1::{EventKind, WatchEventsRequest, event::Detail};
use croupier_client::{Client, Options};
use croupier_hosting::Controls;
use croupier_server::sql::Dialect;
use croupier_server::sql::testing::TestDatabase;
use croupier_server::{InternalChannel, Secret, Server, ServerArgs};

use crate::hall::{Hall, Player, against, eventually, grid, in_time, reason_of};

struct Casino {
    hall: Hall,
    accounts: InternalChannel,
    accounts_url: String,
    _database: TestDatabase,
}

impl Casino {
    async fn open() -> Self {
        Self::with(Settings::default()).await
    }

    async fn with(settings: Settings) -> Self {
        let database = TestDatabase::new(Dialect::Sqlite).await;
        let mut server = Server::bind(ServerArgs::ephemeral()).await.expect("a port");
        let (db, settings) = (database.open().await, settings.unlimited());
        let accounts = Accounts::mount(&mut server, db, Secret::generate(), settings).await;
        let accounts = accounts.expect("mounted").channel();
        let accounts_url = server.public_address().to_string();
        tokio::spawn(server.run(Secret::generate(), pending()));
        Self {
            hall: Hall::beside(accounts.clone()).await,
            accounts,
            accounts_url,
            _database: database,
        }
    }

    async fn guest(&self) -> Player {
        let options = Options::new(&self.accounts_url).expect("a URL");
        let guest = Client::guest(options, "Ada").await.expect("a guest");
        self.hall.player_with(guest.player().player_id.parse().ok())
    }

    /// Returns once both replicas have heard.
    async fn set_maintenance(&self, is_on: bool) {
        let notice = is_on.then(|| MaintenanceNotice {
            message: "Back at noon".into(),
            end_time: None,
        });
        let controls = Controls::new(self.accounts.clone());
        controls.relay_maintenance(notice).await.expect("relayed");
        for prober in [self.hall.player(), self.hall.player()] {
            let is_refused =
                async || reason_of(prober.ask_rematch_at("nowhere").await) == "MAINTENANCE";
            eventually(async || is_refused().await == is_on).await;
        }
    }

    /// The bout's result, or `None` if the clock started again.
    async fn let_the_turn_run_out(&self, viewer: &mut Player) -> Option<BoutResult> {
        let deadline = |state: &Match| grid(state).turn?.deadline;
        let first = viewer.until(deadline).await;
        self.hall.skip_to(first);
        viewer
            .until(|state| (deadline(state) != Some(first)).then(|| state.result.clone()))
            .await
    }
}

impl Player {
    async fn ask_rematch_at(&self, match_id: &str) -> Result<RematchResponse, tonic::Status> {
        let request = RematchRequest {
            match_id: match_id.to_owned(),
            ..Default::default()
        };
        self.rematch(request).await
    }
}

fn queueing(game_id: &str, request_id: &str) -> QuickMatchRequest {
    QuickMatchRequest {
        game_id: game_id.to_owned(),
        request_id: request_id.to_owned(),
    }
}

#[tokio::test]
async fn a_banned_player_leaves_every_match_and_queue() {
    let casino = Casino::open().await;
    let (cheat, mut opponent) = (casino.guest().await, casino.guest().await);
    opponent.host(against("tic-tac-toe", &[])).await;
    cheat.join(&opponent.match_id, "").await.unwrap();
    let queue = cheat.queue("trio").await;
    opponent.queue("trio").await;
    let solo = against("tic-tac-toe", &[Level::Random]);
    let solo = cheat.create_match(solo).await.unwrap().r#match.unwrap();

    let ban = BanPlayerRequest {
        player: cheat.id.to_string(),
        reason: "a script".into(),
        ..Default::default()
    };
    let mut admin = AdminServiceClient::new(casino.accounts.clone());
    admin.ban_player(ban).await.unwrap();
    let refusal = cheat.quick_match(queueing("reflex", "")).await;
    assert_eq!(reason_of(refusal), "ACCOUNT_CLOSED");

    let (result, verdict) = opponent.verdict().await;
    assert_eq!(
        (result.reason(), verdict),
        (EndReason::Resigned, Verdict::Won)
    );
    eventually(async || cheat.own_matches().await.is_empty()).await;
    let waiting = opponent.get(&queue).await.unwrap().seats;
    let waiting: Vec<_> = waiting.into_iter().map(|seat| seat.player_id).collect();
    assert_eq!(waiting, [opponent.id.to_string()]);
    assert_eq!(
        opponent.get(&solo.match_id).await.unwrap().phase(),
        Phase::Closed
    );
}

#[tokio::test]
async fn old_and_new_seats_take_a_new_name() {
    let casino = Casino::open().await;
    let mut player = casino.guest().await;
    let duel = player.queue("reflex").await;
    player.host(against("tic-tac-toe", &[Level::Random])).await;

    let rename = RenamePlayerRequest {
        player: player.id.to_string(),
        name: "Polite".into(),
        ..Default::default()
    };
    let mut moderation = ModerationServiceClient::new(casino.accounts.clone());
    moderation.rename_player(rename).await.unwrap();
    let is_renamed = |state: &Match| state.seats[0].name == "Polite";
    player.until(|state| is_renamed(state).then_some(())).await;
    eventually(async || is_renamed(&player.get(&duel).await.unwrap())).await;

    // Their token still has the old name.
    let joined = player.quick_match(queueing("trio", "")).await.unwrap();
    assert!(is_renamed(&joined.r#match.unwrap()));
}

#[tokio::test]
async fn maintenance_starts_no_match_or_bout_and_answers_repeats() {
    let casino = Casino::open().await;
    let (mut solo, late) = (casino.guest().await, casino.guest().await);
    let opening = CreateMatchRequest {
        request_id: "opening".into(),
        ..against("tic-tac-toe", &[Level::Random])
    };
    solo.host(opening.clone()).await;
    let rematch = RematchRequest {
        match_id: solo.match_id.clone(),
        bout: 1,
        request_id: "rematch".into(),
    };
    let first_answer = solo.rematch(rematch.clone()).await.unwrap();
    let waiting = solo.quick_match(queueing("trio", "queue")).await.unwrap();
    let waiting = waiting.r#match.unwrap().match_id;
    let [duelist, _other] = casino.hall.pair("reflex").await;

    casino.set_maintenance(true).await;
    let ready = |ready| SetReadyRequest {
        match_id: duelist.match_id.clone(),
        ready,
        ..Default::default()
    };
    for refusal in [
        late.create_match(against("tic-tac-toe", &[]))
            .await
            .map(drop),
        late.create_match(against("tic-tac-toe", &[Level::Random; 2]))
            .await
            .map(drop),
        late.quick_match(queueing("trio", "")).await.map(drop),
        late.quick_match(queueing("blitz", "")).await.map(drop),
        late.join(&waiting, "").await.map(drop),
        duelist.set_ready(ready(true)).await.map(drop),
        solo.ask_rematch(2).await.map(drop),
    ] {
        assert!(
            refusal
                .as_ref()
                .unwrap_err()
                .message()
                .ends_with("Back at noon")
        );
        assert_eq!(reason_of(refusal), "MAINTENANCE");
    }
    assert_eq!(late.own_matches().await, [""; 0]);

    solo.create_match(opening).await.unwrap();
    solo.quick_match(queueing("trio", "queue")).await.unwrap();
    assert_eq!(solo.rematch(rematch).await.unwrap(), first_answer);
    duelist.set_ready(ready(false)).await.unwrap();
    let own_turn = |state: &Match| {
        grid(state)
            .turn
            .filter(|turn| state.bout == 2 && turn.seat == 1)
    };
    let turn = solo.until(own_turn).await;
    let free = solo
        .get_hint(GetHintRequest {
            match_id: solo.match_id.clone(),
            level: 0,
        })
        .await;
    let Cell { row, column } = free.unwrap().cell.unwrap();
    solo.mark(turn.turn_id, row, column).await.unwrap();
    solo.leave(&solo.match_id).await.unwrap();

    casino.set_maintenance(false).await;
    late.join(&waiting, "").await.unwrap();
}

#[tokio::test]
async fn a_turn_does_not_run_out_until_maintenance_is_over() {
    let casino = Casino::open().await;
    let [mut x, _o] = casino.hall.pair("tic-tac-toe").await;
    casino.set_maintenance(true).await;
    for _ in 0..2 {
        assert_eq!(casino.let_the_turn_run_out(&mut x).await, None);
    }

    // The clock that spans the end starts again too, as does one that a busy machine meets late.
    casino.set_maintenance(false).await;
    assert_eq!(casino.let_the_turn_run_out(&mut x).await, None);
    for _ in 0..20 {
        if let Some(result) = casino.let_the_turn_run_out(&mut x).await {
            return assert_eq!(result.reason(), EndReason::TimedOut);
        }
    }
    panic!("the clock is still being restarted");
}

#[tokio::test]
async fn a_disabled_arcade_starts_no_match_or_bout() {
    let disabled = vec!["arcade".into()];
    let casino = Casino::with(Settings {
        disabled,
        ..Settings::default()
    })
    .await;
    let player = casino.guest().await;
    for refusal in [
        player
            .create_match(against("tic-tac-toe", &[Level::Random]))
            .await
            .map(drop),
        player
            .create_match(against("tic-tac-toe", &[Level::Random; 2]))
            .await
            .map(drop),
        player.quick_match(queueing("trio", "")).await.map(drop),
        player.ask_rematch_at("nowhere").await.map(drop),
    ] {
        assert_eq!(reason_of(refusal), "FEATURE_DISABLED");
    }
    assert_eq!(player.own_matches().await, [""; 0]);
}

#[tokio::test]
async fn the_feed_hears_of_the_turn_of_a_player_who_has_gone() {
    let event_retention = Some(std::time::Duration::from_hours(24));
    let casino = Casino::with(Settings {
        event_retention,
        ..Settings::default()
    })
    .await;
    let (mut host, mut guest) = (casino.guest().await, casino.guest().await);
    host.host(against("tic-tac-toe", &[])).await;
    guest.join(&host.match_id, "").await.unwrap();
    // A stream says that its player is there, and so can say when they have gone.
    guest.follow(&host.match_id).await;
    guest.watcher = None;
    let is_away = |state: &Match| state.seats.get(1)?.reconnect_deadline;
    host.until(is_away).await;
    let turn = host.until(|state| grid(state).turn).await;
    host.mark(turn.turn_id, 1, 1).await.unwrap();
    let turn = host
        .until(|state| grid(state).turn.filter(|turn| turn.seat == 2))
        .await;

    let request = WatchEventsRequest {
        kinds: vec![EventKind::TurnWaiting.into()],
        ..Default::default()
    };
    let feed = EventServiceClient::new(casino.accounts.clone())
        .watch_events(request)
        .await;
    let (mut feed, mut events) = (feed.unwrap().into_inner(), Vec::new());
    in_time(async {
        while events.is_empty() {
            events = feed.message().await.unwrap().unwrap().events;
        }
    })
    .await;
    assert_eq!(
        (events.len(), &events[0].player_id),
        (1, &guest.id.to_string())
    );
    let Some(Detail::TurnWaiting(waiting)) = events.remove(0).detail else {
        panic!("no turn")
    };
    let venue = waiting.venue.unwrap();
    assert_eq!(
        (&*venue.game, venue.id, waiting.deadline),
        ("arcade", host.match_id.clone(), turn.deadline)
    );
}
