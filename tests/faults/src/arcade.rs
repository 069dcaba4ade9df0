//! Grid games and reflex duels on three replicas, through each kind of failure.

use std::sync::Arc;
use std::time::Duration;

use croupier_api::arcade::v1::r#match::State;
use croupier_api::arcade::v1::watch_matches_response::Kind;
use croupier_api::arcade::v1::*;
use croupier_api::error::reason;
use croupier_client::Client;
use croupier_client::arcade::{Arcade, MatchWatcher};
use croupier_rooms::Version;
use parking_lot::Mutex;
use rand::seq::IteratorRandom;
use tokio_util::task::AbortOnDropHandle;
use tonic::Status;

use croupier_rig::{Deployment, Redis, Replica, Scratch, until};

const GAMES: &str = "
    grid.four = { width = 5, height = 5, in_a_row = 4, computer_delay = '50ms', turn_timeout = '1m' }
    reflex.duel = { countdown = '0s', min_pause = '100ms', max_pause = '300ms', square_lifetime = '1m' }";
const MATCHES_OF_EACH_KIND: usize = 4;
const THINKING_TIME: Duration = Duration::from_millis(100);

/// What one player has done and seen.
#[derive(Default)]
struct Diary {
    state: Match,
    /// Marks and hits that the server accepted.
    acknowledged: usize,
    /// Those of the player's own that came down the stream.
    echoed: usize,
    snapshots: usize,
    endings: Vec<EndReason>,
    is_gone: bool,
    is_resting: bool,
}

struct Player {
    arcade: Arcade,
    diary: Arc<Mutex<Diary>>,
    task: AbortOnDropHandle<()>,
}

async fn listen(mut watcher: MatchWatcher, seat: i32, diary: &Mutex<Diary>) {
    let mut last = 0;
    loop {
        let message = watcher.next().await.unwrap();
        let sequence = message
            .cursor
            .parse()
            .map_or(last, |cursor: Version| cursor.sequence);
        let mut diary = diary.lock();
        match message.kind.unwrap() {
            Kind::Snapshot(_) => diary.snapshots += 1,
            Kind::Gone(_) => diary.is_gone = true,
            Kind::Events(batch) => {
                assert!(sequence > last, "a repeat");
                for event in batch.events {
                    match event.kind.unwrap() {
                        event::Kind::MarkPlaced(Mark { seat: whose, .. })
                        | event::Kind::SquareHit(SquareHit { seat: whose, .. }) => {
                            diary.echoed += usize::from(whose == seat)
                        }
                        event::Kind::BoutEnded(result) => diary.endings.push(result.reason()),
                        _ => {}
                    }
                }
            }
            Kind::CaughtUp(_) | Kind::Heartbeat(_) => {}
        }
        last = sequence;
        diary.state = watcher.state().cloned().unwrap_or_default();
    }
}

/// Does whatever the match is waiting for, and says whether that was a mark or a hit.
async fn respond(arcade: &Arcade, state: Match, seat: i32) -> Result<bool, Status> {
    let is_ready = state
        .seats
        .iter()
        .any(|each| each.seat == seat && each.ready);
    let (phase, match_id, request_id) = (state.phase(), state.match_id, String::new());
    match (phase, state.state) {
        (Phase::Waiting, _) if !is_ready => {
            arcade
                .set_ready(SetReadyRequest {
                    match_id,
                    ready: true,
                    request_id,
                })
                .await?;
        }
        (Phase::Ended, _) if !is_ready => {
            arcade
                .rematch(RematchRequest {
                    match_id,
                    bout: state.bout,
                    request_id,
                })
                .await?;
        }
        (
            _,
            Some(State::Grid(GridState {
                turn: Some(turn),
                marks,
            })),
        ) if turn.seat == seat => {
            let cells = (0..25).map(|nth| Cell {
                row: nth / 5,
                column: nth % 5,
            });
            let free = cells.filter(|cell| marks.iter().all(|mark| mark.cell != Some(*cell)));
            let (turn_id, cell) = (turn.turn_id, free.choose(&mut rand::rng()));
            arcade
                .place_mark(PlaceMarkRequest {
                    match_id,
                    turn_id,
                    cell,
                    request_id,
                })
                .await?;
            return Ok(true);
        }
        (
            _,
            Some(State::Reflex(ReflexState {
                square: Some(square),
                ..
            })),
        ) => {
            let Square {
                square_id, cell, ..
            } = square;
            arcade
                .hit_square(HitSquareRequest {
                    match_id,
                    square_id,
                    cell,
                    request_id,
                })
                .await?;
            return Ok(true);
        }
        _ => {}
    }
    Ok(false)
}

async fn play(arcade: &Arcade, seat: i32, diary: &Mutex<Diary>) {
    // A player acts on what they last saw, which may be stale.
    const STALE: &str =
        "TURN_PASSED SQUARE_GONE NOT_PLAYING BOUT_PASSED ALREADY_STARTED MATCH_NOT_FOUND";
    while !diary.lock().is_resting {
        let state = diary.lock().state.clone();
        match respond(arcade, state, seat).await {
            Ok(moved) => diary.lock().acknowledged += usize::from(moved),
            Err(status) => assert!(STALE.contains(&reason(&status).unwrap()), "{status}"),
        }
        tokio::time::sleep(THINKING_TIME.mul_f64(rand::random_range(0.5..1.5))).await;
    }
}

pub struct Crowd(Vec<Player>);

impl Crowd {
    /// Pairs at a grid game, pairs in duels, and people against the computer.
    async fn gather(deployment: &Deployment<'_>, replicas: &[Replica]) -> Self {
        let mut players = Vec::new();
        for game in ["four", "four", "duel", "duel", ""].repeat(MATCHES_OF_EACH_KIND) {
            let mut options = deployment.options(replicas, players.len());
            options.timeout = Duration::from_secs(3);
            // These options put the arcade's replicas where a client looks for it by default.
            let arcade = Client::guest(options, "").await.unwrap().arcade();
            let (state, seat) = if game.is_empty() {
                let computers = vec![Computer::default()];
                let request = CreateMatchRequest {
                    game_id: "four".into(),
                    computers,
                    ..Default::default()
                };
                (arcade.create_match(request).await.unwrap().r#match, 1)
            } else {
                let request = QuickMatchRequest {
                    game_id: game.into(),
                    ..Default::default()
                };
                let joined = arcade.quick_match(request).await.unwrap();
                (joined.r#match, joined.seat)
            };
            let watcher = arcade.watch(&state.unwrap().match_id, "");
            let diary = Arc::<Mutex<Diary>>::default();
            let (own, hands) = (Arc::clone(&diary), arcade.clone());
            let task = AbortOnDropHandle::new(tokio::spawn(async move {
                tokio::join!(listen(watcher, seat, &own), play(&hands, seat, &own));
            }));
            players.push(Player {
                arcade,
                diary,
                task,
            });
        }
        let crowd = Self(players);
        crowd.plays_on("at first").await;
        crowd
    }

    async fn all(&self, what: &str, holds: impl Fn(usize, &Diary) -> bool) {
        until(what, async || {
            assert!(
                self.0.iter().all(|player| !player.task.is_finished()),
                "a player failed"
            );
            (self.0.iter().enumerate()).all(|(nth, player)| holds(nth, &player.diary.lock()))
        })
        .await;
    }

    /// Waits until every player has marked or scored twice more.
    pub async fn plays_on(&self, when: &str) {
        let before: Vec<_> = self
            .0
            .iter()
            .map(|player| player.diary.lock().echoed)
            .collect();
        self.all(&format!("everyone plays on {when}"), |nth, diary| {
            diary.echoed >= before[nth] + 2
        })
        .await;
    }

    /// Stops playing, and checks each stream against the server and against the bouts' endings.
    pub async fn rest(&self) {
        self.all("every match has had a result", |_, diary| {
            !diary.endings.is_empty()
        })
        .await;
        self.0
            .iter()
            .for_each(|player| player.diary.lock().is_resting = true);
        for Player { arcade, diary, .. } in &self.0 {
            until("a snapshot plus events is the later snapshot", async || {
                let match_id = diary.lock().state.match_id.clone();
                let request = GetMatchRequest {
                    match_id,
                    ..Default::default()
                };
                arcade.get_match(request).await.unwrap().r#match.unwrap() == diary.lock().state
            })
            .await;
            let by_the_rules =
                |reason: &EndReason| matches!(reason, EndReason::Won | EndReason::Drawn);
            let endings = &diary.lock().endings;
            assert!(endings.iter().all(by_the_rules), "{endings:?}");
        }
    }
}

async fn open<'a>(scratch: &'a Scratch, redis: &Redis) -> (Deployment<'a>, Vec<Replica>, Crowd) {
    let deployment = Deployment::start(scratch, redis.flags()).await;
    let (replicas, crowd) = add_to(&deployment, scratch, redis).await;
    (deployment, replicas, crowd)
}

/// Starts three arcade replicas, and people who play there.
pub async fn add_to(
    deployment: &Deployment<'_>,
    scratch: &Scratch,
    redis: &Redis,
) -> (Vec<Replica>, Crowd) {
    let mut flags = redis.flags();
    flags.push(format!(
        "--games-file={}",
        scratch.write("games.toml", GAMES)
    ));
    let replicas = deployment.add("arcade", 3, flags).await;
    let crowd = Crowd::gather(deployment, &replicas).await;
    (replicas, crowd)
}

#[tokio::test(flavor = "multi_thread")]
async fn no_move_is_lost_and_no_duel_stops_when_replicas_fail() {
    let scratch = Scratch::new();
    let redis = Redis::start(&scratch, "", None).await;
    let (_deployment, mut replicas, crowd) = open(&scratch, &redis).await;

    replicas[0].process.kill();
    crowd.plays_on("with a replica killed").await;
    replicas[0].start_again().await;

    replicas[1].process.signal("STOP");
    crowd.plays_on("with a replica paused").await;
    replicas[1].process.signal("CONT");

    for replica in &mut replicas {
        replica.restart().await;
    }
    crowd.plays_on("after a rolling restart").await;

    replicas
        .iter_mut()
        .for_each(|replica| replica.process.kill());
    replicas[2].start_again().await;
    crowd.plays_on("after every replica was killed").await;

    assert_ne!(redis.run("CLIENT KILL TYPE pubsub"), "0");
    crowd.plays_on("after subscriptions were cut").await;
    crowd.rest().await;
    crowd
        .all(
            "each accepted move has been seen once, with no new snapshot",
            |_, diary| diary.echoed == diary.acknowledged && diary.snapshots == 1,
        )
        .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn matches_survive_a_redis_crash_and_players_are_told_of_a_flush() {
    let scratch = Scratch::new();
    let mut redis = Redis::start(&scratch, "", None).await;
    let (deployment, replicas, crowd) = open(&scratch, &redis).await;

    redis.process.kill();
    redis.start_again().await;
    crowd.plays_on("after Redis was killed").await;
    crowd.rest().await;

    redis.run("FLUSHALL");
    crowd
        .all("everyone is told that their match is gone", |_, diary| {
            diary.is_gone
        })
        .await;
    Crowd::gather(&deployment, &replicas).await;
}
