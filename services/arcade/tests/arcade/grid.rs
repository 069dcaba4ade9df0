//! Grid games, against people and computers.

use std::time::Duration;

use croupier_api::arcade::v1::*;
use croupier_server::fair::half_the_cores;
use tokio::task::JoinSet;
use tonic::Status;

use crate::hall::{Hall, Player, against, grid, reason_of};

impl Player {
    fn marking(&self, turn_id: i32, row: i32, column: i32) -> PlaceMarkRequest {
        let (match_id, cell) = (self.match_id.clone(), Some(Cell { row, column }));
        PlaceMarkRequest {
            match_id,
            turn_id,
            cell,
            request_id: String::new(),
        }
    }

    pub async fn mark(
        &self,
        turn_id: i32,
        row: i32,
        column: i32,
    ) -> Result<PlaceMarkResponse, Status> {
        self.place_mark(self.marking(turn_id, row, column)).await
    }

    async fn hint(&self) -> Result<GetHintResponse, Status> {
        self.get_hint(GetHintRequest {
            match_id: self.match_id.clone(),
            level: 0,
        })
        .await
    }

    pub async fn ask_rematch(&self, bout: i32) -> Result<RematchResponse, Status> {
        self.rematch(RematchRequest {
            match_id: self.match_id.clone(),
            bout,
            ..Default::default()
        })
        .await
    }
}

/// Two people at tic-tac-toe, on different replicas. The first is to move.
async fn friends(hall: &Hall) -> [Player; 2] {
    let (mut host, mut guest) = (hall.player(), hall.player());
    host.host(against("tic-tac-toe", &[])).await;
    guest.join(&host.match_id, "").await.expect("a seat");
    guest.follow(&host.match_id).await;
    [host, guest]
}

#[tokio::test]
async fn two_people_play_to_a_winning_line_and_a_rematch_while_another_watches() {
    let hall = Hall::open().await;
    let ([mut x, mut o], mut spectator) = (friends(&hall).await, hall.player());
    spectator.follow(&x.match_id).await;
    for (turn, (row, column)) in (1..).zip([(2, 0), (0, 0), (0, 2), (0, 1), (1, 1)]) {
        [&o, &x][turn as usize % 2]
            .mark(turn, row, column)
            .await
            .unwrap();
    }
    let result = BoutResult {
        reason: EndReason::Won.into(),
        winner_seat: 1,
        winning_line: [(0, 2), (1, 1), (2, 0)]
            .map(|(row, column)| Cell { row, column })
            .into(),
    };
    assert_eq!(x.verdict().await, (result.clone(), Verdict::Won));
    assert_eq!(o.verdict().await, (result.clone(), Verdict::Lost));
    assert_eq!(spectator.verdict().await, (result, Verdict::Unspecified));

    x.ask_rematch(1).await.unwrap();
    o.ask_rematch(1).await.unwrap();
    let state = spectator
        .until(|state| (state.bout == 2).then(|| state.clone()))
        .await;
    assert_eq!(grid(&state).turn.unwrap().seat, 2);
    assert_eq!(state, spectator.get(&x.match_id).await.unwrap());

    let match_id = o.match_id.clone();
    o.resign(ResignRequest {
        match_id,
        bout: 2,
        ..Default::default()
    })
    .await
    .unwrap();
    let state = x.get(&x.match_id).await.unwrap();
    assert_eq!(
        (state.seats[0].wins, state.result.unwrap().reason()),
        (2, EndReason::Resigned)
    );
}

#[tokio::test]
async fn each_refusal_has_its_own_reason_and_changes_nothing() {
    let hall = Hall::open().await;
    let ([x, o], mut stranger) = (friends(&hall).await, hall.player());
    x.mark(1, 1, 1).await.unwrap();
    let before = stranger.follow(&x.match_id).await;
    let hit = HitSquareRequest {
        match_id: o.match_id.clone(),
        square_id: "1".to_owned(),
        cell: Some(Cell::default()),
        ..Default::default()
    };
    let no_cell = PlaceMarkRequest {
        cell: None,
        ..o.marking(2, 0, 0)
    };
    for (reason, expected) in [
        (reason_of(x.mark(1, 0, 0).await), "TURN_PASSED"),
        (reason_of(x.mark(2, 0, 0).await), "NOT_YOUR_TURN"),
        (reason_of(x.hint().await), "NOT_YOUR_TURN"),
        (reason_of(o.mark(2, 1, 1).await), "CELL_TAKEN"),
        (reason_of(o.mark(2, 0, 3).await), "OFF_THE_BOARD"),
        (reason_of(o.mark(0, 0, 0).await), "FIELD_INVALID"),
        (reason_of(o.place_mark(no_cell).await), "FIELD_INVALID"),
        (reason_of(o.hit_square(hit).await), "WRONG_GAME"),
        (reason_of(o.ask_rematch(1).await), "NOT_ENDED"),
        (reason_of(o.ask_rematch(-1).await), "BOUT_PASSED"),
        (reason_of(o.join(&x.match_id, "").await), "ALREADY_SEATED"),
        (reason_of(stranger.mark(2, 0, 0).await), "NOT_SEATED"),
        (reason_of(stranger.hint().await), "NOT_SEATED"),
        (
            reason_of(stranger.join(&x.match_id, "").await),
            "MATCH_FULL",
        ),
        (reason_of(stranger.get("absent").await), "MATCH_NOT_FOUND"),
        (reason_of(stranger.get("a{b}").await), "FIELD_INVALID"),
        (
            reason_of(x.get(&format!("shelf-{}", x.id)).await),
            "MATCH_NOT_FOUND",
        ),
        (
            reason_of(x.join(&format!("shelf-{}", o.id), "").await),
            "MATCH_NOT_FOUND",
        ),
        (
            reason_of(x.create_match(against("chess", &[])).await),
            "GAME_NOT_FOUND",
        ),
        (
            reason_of(x.create_match(against("blitz", &[Level::Random; 3])).await),
            "FIELD_INVALID",
        ),
        (
            reason_of(x.create_match(against("reflex", &[Level::Random])).await),
            "FIELD_INVALID",
        ),
    ] {
        assert_eq!(reason, expected);
    }
    assert_eq!(stranger.get(&x.match_id).await.unwrap(), before);
    assert_eq!(x.own_matches().await, [&*x.match_id]);
    assert_eq!(stranger.own_matches().await, [""; 0]);
}

#[tokio::test]
async fn a_retried_move_gets_the_first_answer() {
    let hall = Hall::open().await;
    let [x, o] = friends(&hall).await;
    let request = |column| PlaceMarkRequest {
        request_id: "one".to_owned(),
        ..x.marking(1, 0, column)
    };
    let first = x.place_mark(request(0)).await.unwrap();
    o.mark(2, 2, 2).await.unwrap();
    assert_eq!(x.place_mark(request(0)).await.unwrap(), first);
    assert_eq!(
        reason_of(x.place_mark(request(1)).await),
        "REQUEST_ID_REUSED"
    );
    assert_eq!(grid(&x.get(&x.match_id).await.unwrap()).marks.len(), 2);
}

#[tokio::test]
async fn following_the_hints_draws_with_the_expert() {
    let hall = Hall::open().await;
    let mut player = hall.player();
    player
        .host(against(" Tic-Tac-Toe ", &[Level::Expert]))
        .await;
    for turn_id in [1, 3, 5, 7, 9] {
        player
            .until(|state| grid(state).turn.filter(|turn| turn.turn_id == turn_id))
            .await;
        let hint = player.hint().await.unwrap();
        let Cell { row, column } = hint.cell.unwrap();
        player.mark(hint.turn_id, row, column).await.unwrap();
    }
    assert_eq!(player.verdict().await.1, Verdict::Drew);
    assert_eq!(reason_of(player.hint().await), "NOT_PLAYING");

    player.host(against("blitz", &[Level::Expert])).await;
    assert_eq!(reason_of(player.hint().await), "HINTS_NOT_ALLOWED");
}

#[tokio::test]
async fn a_game_against_the_computer_is_found_again_as_it_was_or_started_anew() {
    let hall = Hall::open().await;
    let mut player = hall.player();
    player.host(against("tic-tac-toe", &[Level::Regular])).await;
    player.mark(1, 0, 0).await.unwrap();
    let left = player
        .until(|state| (grid(state).marks.len() == 2).then(|| grid(state).clone()))
        .await;
    player.watcher = None;
    hall.replicas[1].stop.cancel();
    hall.skip(Duration::from_secs(6 * 24 * 3_600));

    let found = player.own_matches().await;
    assert_eq!(grid(&player.follow(&found[0]).await), &left);
    player.ask_rematch(1).await.unwrap();
    let marks = player
        .until(|state| (state.bout == 2).then(|| grid(state).marks.len()))
        .await;
    assert_eq!(marks, 0);
}

#[tokio::test]
async fn named_computers_play_each_other_for_a_spectator() {
    let hall = Hall::open().await;
    let (mut spectator, mut request) = (
        hall.player(),
        against("trio", &[Level::Random, Level::Unspecified, Level::Expert]),
    );
    request.computers[0].name = " Zoe\u{308} ".to_owned();
    assert_eq!(spectator.host(request).await.seat, 0);
    assert_eq!(spectator.verdict().await.1, Verdict::Unspecified);
    let state = spectator.get(&spectator.match_id).await.unwrap();
    let names: Vec<_> = state.seats.iter().map(|seat| &seat.name).collect();
    assert_eq!(names, ["Zoë", "regular", "expert"]);
    assert!(
        (0..)
            .zip(&grid(&state).marks)
            .all(|(nth, mark)| mark.seat == nth % 3 + 1)
    );
}

#[tokio::test]
async fn running_out_of_time_loses() {
    let hall = Hall::open().await;
    let [mut first, _second] = hall.pair("blitz").await;
    let turn = first.until(|state| grid(state).turn).await;
    let (result, _) = first.verdict().await;
    assert_eq!(
        (result.reason(), result.winner_seat),
        (EndReason::TimedOut, 3 - turn.seat)
    );
}

#[tokio::test]
async fn a_reply_has_a_sequence_that_places_it_among_the_streams_messages() {
    let hall = Hall::open().await;
    let (mut x, mut o) = (hall.player(), hall.player());
    let created = x.host(against("tic-tac-toe", &[])).await;
    let joined = o.join(&x.match_id, "").await.unwrap();
    assert!(0 < created.sequence && created.sequence < joined.sequence);
    x.mark(1, 0, 0).await.unwrap();
    let request = GetMatchRequest {
        match_id: x.match_id.clone(),
        ..Default::default()
    };
    let got = o.get_match(request).await.unwrap();
    o.match_id = x.match_id.clone();
    o.mark(2, 1, 1).await.unwrap();

    let (watcher, mut past) = (x.watcher.as_mut().unwrap(), None);
    let reading = async {
        loop {
            let message = watcher.next().await.unwrap();
            if message.sequence > got.sequence {
                return past;
            }
            past = watcher.state().cloned();
        }
    };
    let past = tokio::time::timeout(crate::hall::PATIENCE, reading).await;
    assert_eq!(past.unwrap(), got.r#match);
    let queued = o
        .quick_match(QuickMatchRequest {
            game_id: "trio".into(),
            ..Default::default()
        })
        .await;
    assert!(queued.unwrap().sequence > 0);
}

#[tokio::test]
async fn a_flood_of_hints_delays_neither_another_players_computer_nor_their_hint() {
    let gomoku = "grid.gomoku = { width = 15, height = 15, in_a_row = 5, computer_delay = '0s' }";
    let hall = Hall::with_games(gomoku).await;
    let mut players = Vec::new();
    // A bystander, and someone to flood each thread of both replicas.
    for _ in 0..=2 * half_the_cores() {
        let mut player = hall.player();
        player.host(against("gomoku", &[Level::Expert])).await;
        player.mark(1, 7, 7).await.unwrap();
        player
            .until(|state| grid(state).marks.get(1).map(drop))
            .await;
        players.push(player);
    }
    let mut bystander = players.remove(0);
    let cell = bystander.hint().await.unwrap().cell.unwrap();
    let mut flood = JoinSet::new();
    for greedy in players.iter().flat_map(|player| [player; 60]) {
        let arcade = (**greedy).clone();
        let request = GetHintRequest {
            match_id: greedy.match_id.clone(),
            level: 0,
        };
        flood.spawn(async move { arcade.get_hint(request).await });
    }
    let asked = flood.len();
    flood.join_next().await.unwrap().unwrap().unwrap();

    bystander.mark(3, cell.row, cell.column).await.unwrap();
    bystander
        .until(|state| grid(state).marks.get(3).map(drop))
        .await;
    bystander.hint().await.unwrap();
    let answered = std::iter::from_fn(|| flood.try_join_next()).count();
    assert!(answered < asked / 2, "{answered} of {asked} went first");
}
