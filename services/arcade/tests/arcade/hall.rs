//! Two replicas over one store, behind real listeners, and players with tokens for both.

use std::fmt::Debug;
use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use croupier_api::accounts::v1::{self as accounts, PollAccessResponse};
use croupier_api::arcade::v1::r#match::State;
use croupier_api::arcade::v1::*;
use croupier_arcade::{ArcadeArgs, mount, mount_with_accounts};
use croupier_client::arcade::{Arcade, MatchWatcher};
use croupier_client::{Client, Options};
use croupier_game::PlayerId;
use croupier_rooms::store::RedisArgs;
use croupier_rooms::store::SqliteStore;
use croupier_rooms::{Environment, Store};
use croupier_server::auth::SigningKey;
use croupier_server::{
    Caller, Defaults, InternalChannel, Secret, Server, ServerArgs, clock, random,
};
use tokio_util::sync::CancellationToken;
use tonic::Status;

/// Only a broken test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

const GAMES: &str = "
    grid.tic-tac-toe = { width = 3, height = 3, in_a_row = 3, computer_delay = '0s' }
    grid.trio = { width = 5, height = 4, in_a_row = 3, seat_count = 3, computer_delay = '0s' }
    grid.blitz = { width = 3, height = 3, in_a_row = 3, turn_timeout = '1s', allow_hints = false }
    reflex.reflex = { countdown = '0s', max_pause = '0s', square_lifetime = '1m', disconnect_grace = '1m' }
    reflex.touchy = { countdown = '0s', max_pause = '0s', square_lifetime = '1m', disconnect_grace = '100ms' }
    reflex.marathon = { countdown = '0s', max_pause = '0s', square_lifetime = '1m', target_score = 10000 }";

pub struct Replica {
    pub url: String,
    pub stop: CancellationToken,
}

pub struct Hall {
    pub replicas: Vec<Replica>,
    pub store: Arc<dyn Store>,
    key: SigningKey,
    players: AtomicU64,
    skipped_ms: Arc<AtomicU64>,
}

impl Hall {
    pub async fn open() -> Self {
        Self::with_games(GAMES).await
    }

    pub async fn with_games(games: &str) -> Self {
        let store: Arc<dyn Store> = Arc::new(SqliteStore::in_memory().await.expect("a store"));
        Self::over(games, [Arc::clone(&store), store], None, None).await
    }

    /// The replicas follow an accounts service, but for its keys and revocations.
    pub async fn beside(accounts: InternalChannel) -> Self {
        let store: Arc<dyn Store> = Arc::new(SqliteStore::in_memory().await.expect("a store"));
        Self::over(GAMES, [Arc::clone(&store), store], Some(accounts), None).await
    }

    /// Each stream ends at this age.
    pub async fn aging(age: Duration) -> Self {
        let store: Arc<dyn Store> = Arc::new(SqliteStore::in_memory().await.expect("a store"));
        Self::over(GAMES, [Arc::clone(&store), store], None, Some(age)).await
    }

    /// Each replica has its own connection.
    pub async fn on_redis() -> Self {
        let args = RedisArgs {
            redis_url: std::env::var("CROUPIER_TEST_REDIS_URL").ok(),
            redis_prefix: format!("test-{}", random::id()),
            ..RedisArgs::defaults()
        };
        let connect = async || {
            args.connect("arcade")
                .await
                .expect("Redis")
                .expect("CROUPIER_TEST_REDIS_URL")
        };
        Self::over(GAMES, [connect().await, connect().await], None, None).await
    }

    async fn over(
        games: &str,
        stores: [Arc<dyn Store>; 2],
        accounts: Option<InternalChannel>,
        max_stream_age: Option<Duration>,
    ) -> Self {
        let file = tempfile::NamedTempFile::new().expect("a file");
        std::fs::write(&file, games).expect("written");
        let args = ArcadeArgs {
            games_file: Some(file.path().into()),
            ..ArcadeArgs::defaults()
        };
        let mut hall = Self {
            replicas: Vec::new(),
            store: Arc::clone(&stores[0]),
            key: SigningKey::new("test", &random::bytes()),
            players: AtomicU64::new(1),
            skipped_ms: Arc::default(),
        };
        for store in stores {
            let listening = ServerArgs {
                call_rate: "off".parse().expect("a rate"),
                max_stream_age,
                ..ServerArgs::ephemeral()
            };
            let mut server = Server::bind(listening).await.expect("a port");
            let news = PollAccessResponse {
                keys: vec![hall.key.verifying_key()],
                ..Default::default()
            };
            let verifier = server.verifier().clone();
            verifier.update(news.clone());
            if let Some(age) = max_stream_age {
                // Streams age only while news keeps coming.
                server.lifecycle().spawn(async move {
                    loop {
                        tokio::time::sleep(age).await;
                        verifier.update(news.clone());
                    }
                });
            }
            let skipped = Arc::clone(&hall.skipped_ms);
            let clock = Arc::new(move || {
                clock::now() + Duration::from_millis(skipped.load(Ordering::SeqCst))
            });
            let environment = Environment {
                clock,
                ..Environment::system()
            };
            let mounted = match accounts.clone() {
                None => mount(&mut server, &args, store, environment),
                Some(accounts) => {
                    mount_with_accounts(&mut server, &args, store, environment, accounts).await
                }
            };
            mounted.expect("mounted");
            let stop = CancellationToken::new();
            hall.replicas.push(Replica {
                url: format!("http://{}", server.public_address()),
                stop: stop.clone(),
            });
            tokio::spawn(server.run(Secret::generate(), stop.cancelled_owned()));
        }
        hall
    }

    /// Moves the rooms' clock forward.
    pub fn skip(&self, time: Duration) {
        self.skipped_ms
            .fetch_add(time.as_millis() as u64, Ordering::SeqCst);
    }

    /// Moves it to a deadline, which is then met on time rather than as after an outage.
    pub fn skip_to(&self, deadline: prost_types::Timestamp) {
        let skipped = Duration::from_millis(self.skipped_ms.load(Ordering::SeqCst));
        self.skip(clock::from_proto(deadline).since(clock::now() + skipped));
    }

    /// Each new player prefers the other replica than the last did.
    pub fn player(&self) -> Player {
        self.player_with(None)
    }

    /// One who may have an account under this id.
    pub fn player_with(&self, id: Option<PlayerId>) -> Player {
        let number = self.players.fetch_add(1, Ordering::SeqCst);
        let caller = Caller {
            player: id.unwrap_or(PlayerId::person(number)),
            name: format!("Player {number}").into(),
            guest: true,
            session: random::id().into(),
            generation: 0,
            expires_at: clock::now() + Duration::from_secs(600),
        };
        let session = accounts::Session {
            access_token: self.key.sign(&caller),
            ..Default::default()
        };
        let urls = [number, number + 1].map(|index| &*self.replicas[index as usize % 2].url);
        let mut options = Options::split(&urls, &urls).expect("URLs");
        options.patience = Duration::from_secs(10);
        let arcade = Client::with_session(options, Default::default(), session).arcade();
        Player {
            arcade,
            id: caller.player,
            match_id: String::new(),
            watcher: None,
        }
    }

    /// Two people who have queued for a game, in the order of their seats.
    pub async fn pair(&self, game_id: &str) -> [Player; 2] {
        let mut pair = [self.player(), self.player()];
        for player in &mut pair {
            let id = player.queue(game_id).await;
            player.follow(&id).await;
        }
        pair
    }
}

pub struct Player {
    arcade: Arcade,
    pub id: PlayerId,
    pub match_id: String,
    pub watcher: Option<MatchWatcher>,
}

impl Deref for Player {
    type Target = Arcade;

    fn deref(&self) -> &Arcade {
        &self.arcade
    }
}

impl Player {
    pub async fn queue(&self, game_id: &str) -> String {
        let request = QuickMatchRequest {
            game_id: game_id.to_owned(),
            ..Default::default()
        };
        self.quick_match(request)
            .await
            .expect("a seat")
            .r#match
            .expect("a match")
            .match_id
    }

    /// Opens a match, and follows it.
    pub async fn host(&mut self, request: CreateMatchRequest) -> CreateMatchResponse {
        let created = self.create_match(request).await.expect("a match");
        self.follow(&created.r#match.as_ref().expect("a match").match_id)
            .await;
        created
    }

    pub async fn follow(&mut self, match_id: &str) -> Match {
        self.match_id = match_id.to_owned();
        self.watcher = Some(self.watch(match_id, ""));
        self.until(|state| Some(state.clone())).await
    }

    /// Reads the stream until `test` finds something.
    pub async fn until<T>(&mut self, test: impl Fn(&Match) -> Option<T>) -> T {
        let watcher = self.watcher.as_mut().expect("a stream");
        let reading = async {
            loop {
                match watcher.state().and_then(&test) {
                    Some(found) => return found,
                    None => drop(watcher.next().await.expect("a message")),
                }
            }
        };
        in_time(reading).await
    }

    /// The result, and what this player is told of it.
    pub async fn verdict(&mut self) -> (BoutResult, Verdict) {
        self.until(|state| Some((state.result.clone()?, state.verdict())))
            .await
    }

    pub async fn get(&self, match_id: &str) -> Result<Match, Status> {
        let request = GetMatchRequest {
            match_id: match_id.to_owned(),
            ..Default::default()
        };
        Ok(self.get_match(request).await?.r#match.expect("a match"))
    }

    pub async fn join(
        &self,
        match_id: &str,
        invite_code: &str,
    ) -> Result<JoinMatchResponse, Status> {
        let (match_id, invite_code) = (match_id.to_owned(), invite_code.to_owned());
        self.join_match(JoinMatchRequest {
            match_id,
            invite_code,
            ..Default::default()
        })
        .await
    }

    pub async fn leave(&self, match_id: &str) -> Result<LeaveMatchResponse, Status> {
        self.leave_match(LeaveMatchRequest {
            match_id: match_id.to_owned(),
            ..Default::default()
        })
        .await
    }

    pub async fn own_matches(&self) -> Vec<String> {
        let listed = self
            .list_my_matches(Default::default())
            .await
            .expect("a list");
        listed.matches.into_iter().map(|row| row.match_id).collect()
    }
}

/// A match in which seat 1 moves first.
pub fn against(game_id: &str, levels: &[Level]) -> CreateMatchRequest {
    let computer = |level: &Level| Computer {
        level: (*level).into(),
        name: String::new(),
    };
    CreateMatchRequest {
        game_id: game_id.to_owned(),
        computers: levels.iter().map(computer).collect(),
        first_seat: 1,
        ..Default::default()
    }
}

pub fn grid(state: &Match) -> &GridState {
    match &state.state {
        Some(State::Grid(grid)) => grid,
        other => panic!("{other:?}"),
    }
}

pub fn reason_of<T: Debug>(outcome: Result<T, Status>) -> String {
    croupier_api::error::reason(&outcome.expect_err("a refusal")).expect("a reason")
}

/// Puts one deadline on a whole wait, which a stream's heartbeats would keep going for ever.
pub async fn in_time<T>(waiting: impl Future<Output = T>) -> T {
    let outcome = tokio::time::timeout(PATIENCE, waiting).await;
    outcome.expect("the wait ends in time")
}

pub async fn eventually(mut holds: impl AsyncFnMut() -> bool) {
    let polling = async {
        while !holds().await {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    in_time(polling).await;
}
