//! Reflex duels, with each player on a replica of their own.

use croupier_api::arcade::v1::r#match::State;
use croupier_api::arcade::v1::watch_matches_response::Kind;
use croupier_api::arcade::v1::*;
use tonic::Status;

use crate::hall::{Hall, Player, in_time, reason_of};

fn duel(state: &Match) -> &ReflexState {
    match &state.state {
        Some(State::Reflex(duel)) => duel,
        other => panic!("{other:?}"),
    }
}

impl Player {
    async fn ready(&self) {
        let request = SetReadyRequest {
            match_id: self.match_id.clone(),
            ready: true,
            ..Default::default()
        };
        self.set_ready(request).await.expect("ready");
    }

    /// The square that follows this many hits.
    async fn square(&mut self, hits: i32) -> Square {
        let is_next = |state: &Match| duel(state).scores.iter().sum::<i32>() == hits;
        self.until(|state| duel(state).square.clone().filter(|_| is_next(state)))
            .await
    }

    async fn hit(&self, square: &Square) -> Result<HitSquareResponse, Status> {
        let (match_id, square_id) = (self.match_id.clone(), square.square_id.clone());
        self.hit_square(HitSquareRequest {
            match_id,
            square_id,
            cell: square.cell,
            ..Default::default()
        })
        .await
    }
}

async fn started(hall: &Hall, game_id: &str) -> [Player; 2] {
    let pair = hall.pair(game_id).await;
    tokio::join!(pair[0].ready(), pair[1].ready());
    pair
}

#[tokio::test]
async fn a_duel_from_the_queue_to_the_verdicts() {
    let hall = Hall::open().await;
    let [mut a, mut b] = hall.pair("reflex").await;
    assert_eq!(
        reason_of(hall.player().join(&a.match_id, "").await),
        "MATCH_FULL"
    );
    b.ready().await;
    let seats = a
        .until(|state| state.seats.get(1)?.ready.then(|| state.seats.clone()))
        .await;
    assert_eq!((&*seats[1].name, seats[0].ready), ("Player 2", false));
    a.ready().await;

    for hits in 0..5 {
        let square = a.square(hits).await;
        assert_eq!(b.square(hits).await, square);
        let digits = square.color.strip_prefix('#').unwrap();
        assert_eq!(
            format!("{:06X}", u32::from_str_radix(digits, 16).unwrap()),
            digits
        );
        for guess in ["", "0", "next"] {
            let guessed = Square {
                square_id: guess.to_owned(),
                ..square.clone()
            };
            assert_eq!(reason_of(b.hit(&guessed).await), "SQUARE_GONE");
        }
        let wrong = Square {
            cell: Some(Cell { row: 8, column: 0 }),
            ..square.clone()
        };
        assert_eq!(reason_of(b.hit(&wrong).await), "WRONG_CELL");
        a.hit(&square).await.unwrap();
        for late in [&a, &b] {
            assert_eq!(
                reason_of(late.hit(&square).await),
                if hits < 4 {
                    "SQUARE_GONE"
                } else {
                    "NOT_PLAYING"
                }
            );
        }
    }
    assert_eq!(
        [a.verdict().await.1, b.verdict().await.1],
        [Verdict::Won, Verdict::Lost]
    );
    assert_eq!(duel(&a.get(&a.match_id).await.unwrap()).scores, [5, 0]);
}

async fn race(hall: Hall, squares: i32) {
    let [mut a, mut b] = started(&hall, "marathon").await;
    let mut scores = [0, 0];
    for hits in 0..squares {
        let (square, _) = tokio::join!(a.square(hits), b.square(hits));
        let (first, second) = [(&a, &b), (&b, &a)][hits as usize % 2];
        let (early, late) = tokio::join!(first.hit(&square), second.hit(&square));
        scores[(hits as usize + usize::from(late.is_ok())) % 2] += 1;
        assert_ne!(early.is_ok(), late.is_ok(), "square {hits}");
        assert_eq!(reason_of(early.and(late)), "SQUARE_GONE");
    }
    assert_eq!(
        duel(&a.get(&a.match_id).await.expect("the match")).scores,
        scores
    );
    assert!(scores.iter().all(|score| *score > 0));
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Redis"]
async fn simultaneous_hits_through_two_replicas_score_once_on_redis() {
    race(Hall::on_redis().await, 1_000).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn simultaneous_hits_through_two_replicas_score_once_on_sqlite() {
    race(Hall::open().await, 100).await;
}

#[tokio::test]
async fn a_disconnection_stops_the_duel_and_the_other_is_told() {
    let hall = Hall::open().await;
    let [mut a, mut b] = started(&hall, "touchy").await;
    b.square(0).await;
    b.watcher = None;
    a.until(|state| state.seats.get(1)?.reconnect_deadline)
        .await;
    let (result, verdict) = a.verdict().await;
    assert_eq!(
        (result.reason(), verdict),
        (EndReason::Disconnected, Verdict::Won)
    );
    assert_eq!(b.follow(&a.match_id).await.verdict(), Verdict::Lost);
}

#[tokio::test]
async fn streams_that_reach_their_age_disconnect_nobody() {
    let hall = Hall::aging(std::time::Duration::from_millis(200)).await;
    let [mut a, mut b] = hall.pair("touchy").await;
    let follow = async |player: &mut Player, resumptions: usize| {
        let (watcher, mut resumed) = (player.watcher.as_mut().unwrap(), 0);
        while resumed < resumptions {
            let kind = watcher.next().await.unwrap().kind;
            assert!(!matches!(kind, Some(Kind::Snapshot(_))));
            resumed += usize::from(matches!(kind, Some(Kind::CaughtUp(_))));
            let seats = &watcher.state().unwrap().seats;
            assert!(seats.iter().all(|seat| !seat.disconnected));
        }
    };
    tokio::select! {
        () = in_time(follow(&mut a, 6)) => {}
        () = follow(&mut b, usize::MAX) => {}
    }
}

#[tokio::test]
async fn a_replica_that_stops_disconnects_nobody_and_streams_resume() {
    let hall = Hall::open().await;
    let [mut a, mut b] = started(&hall, "touchy").await;
    a.square(0).await;
    hall.replicas[1].stop.cancel();
    for hits in 0..5 {
        let square = b.square(hits).await;
        b.hit(&square).await.unwrap();
    }
    let watcher = a.watcher.as_mut().unwrap();
    in_time(async {
        while watcher.state().unwrap().result.is_none() {
            assert!(!matches!(
                watcher.next().await.unwrap().kind,
                Some(Kind::Snapshot(_))
            ));
            assert!(
                watcher
                    .state()
                    .unwrap()
                    .seats
                    .iter()
                    .all(|seat| !seat.disconnected)
            );
        }
    })
    .await;
    assert_eq!(a.verdict().await.0.reason(), EndReason::Won);
}
