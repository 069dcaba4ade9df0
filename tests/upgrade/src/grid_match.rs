//! One bout of a grid game, with each player on an arcade replica of their own.

use std::time::Duration;

use croupier_api::arcade::v1::r#match::State;
use croupier_api::arcade::v1::watch_matches_response::Kind;
use croupier_api::arcade::v1::*;
use croupier_client::Client;
use croupier_client::arcade::{Arcade, MatchWatcher};

/// Each player fills a row, one mark in each round, so the first wins in the last round.
pub const GAMES: &str =
    "grid.rows = { width = 10, height = 10, in_a_row = 10, turn_timeout = 'off' }";
const ROUNDS: i32 = 10;
const PATIENCE: Duration = Duration::from_mins(2);

pub struct GridMatch {
    pub id: String,
    players: [(Arcade, MatchWatcher); 2],
    marks: i32,
}

impl GridMatch {
    pub async fn start(clients: [Client; 2]) -> Self {
        let [host, guest] = clients.map(|client| client.arcade());
        let request = CreateMatchRequest {
            game_id: "rows".into(),
            first_seat: 1,
            ..Default::default()
        };
        let id = host
            .create_match(request)
            .await
            .unwrap()
            .r#match
            .unwrap()
            .match_id;
        let request = JoinMatchRequest {
            match_id: id.clone(),
            ..Default::default()
        };
        guest.join_match(request).await.unwrap();
        let mut players = [host, guest].map(|arcade| (arcade.clone(), arcade.watch(&id, "")));
        for (_, watcher) in &mut players {
            assert!(matches!(
                watcher.next().await.unwrap().kind,
                Some(Kind::Snapshot(_))
            ));
        }
        Self {
            id,
            players,
            marks: 0,
        }
    }

    pub async fn play_round(&mut self) {
        self.place_mark().await;
        self.place_mark().await;
    }

    pub async fn finish(mut self) {
        while self.marks < 2 * ROUNDS - 1 {
            self.place_mark().await;
        }
        let verdicts = self
            .players
            .map(|(_, watcher)| watcher.state().unwrap().verdict());
        assert_eq!(verdicts, [Verdict::Won, Verdict::Lost]);
    }

    /// Returns once both streams have shown the mark, having resumed wherever they were cut.
    async fn place_mark(&mut self) {
        let (row, column) = (self.marks % 2, self.marks / 2);
        self.marks += 1;
        let request = PlaceMarkRequest {
            match_id: self.id.clone(),
            turn_id: self.marks,
            cell: Some(Cell { row, column }),
            ..Default::default()
        };
        self.players[row as usize]
            .0
            .place_mark(request)
            .await
            .unwrap();
        for (_, watcher) in &mut self.players {
            let reading = async {
                while marks_shown(watcher) != self.marks {
                    let kind = watcher.next().await.unwrap().kind;
                    assert!(
                        !matches!(kind, Some(Kind::Snapshot(_) | Kind::Gone(_))),
                        "{kind:?}"
                    );
                }
            };
            tokio::time::timeout(PATIENCE, reading).await.unwrap();
        }
    }
}

fn marks_shown(watcher: &MatchWatcher) -> i32 {
    match &watcher.state().unwrap().state {
        Some(State::Grid(grid)) => grid.marks.len() as i32,
        other => panic!("{other:?}"),
    }
}
