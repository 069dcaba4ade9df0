//! The calls that the bystander and the greedy both make. None is retried.

use std::time::Duration;

use croupier_api::accounts::v1::account_service_client::AccountServiceClient;
use croupier_api::accounts::v1::{LogInRequest, RegisterRequest};
use croupier_api::arcade::v1::r#match::State;
use croupier_api::evaluator::v1::evaluator_service_client::EvaluatorServiceClient;
use croupier_api::evaluator::v1::player::Holds;
use croupier_api::evaluator::v1::{self as evaluator, CalculateEquityRequest, EquityQuery};
use croupier_api::slots::v1::SpinRequest;
use croupier_api::{arcade::v1 as arcade, tables::v1 as tables};
use croupier_client::arcade::{Arcade, MatchWatcher};
use croupier_client::{Authorized, Bearer, Client, Options};
use tonic::transport::{Channel, Endpoint};
use tonic::{Request, Status};

use crate::casino::Urls;

const PASSWORD: &str = "correct horse";
pub const PATIENCE: Duration = Duration::from_secs(10);

fn channel(url: &str) -> anyhow::Result<Channel> {
    let endpoint = Endpoint::from_shared(url.to_owned())?;
    Ok(endpoint.timeout(PATIENCE).connect_lazy())
}

pub struct Passwords(AccountServiceClient<Channel>);

impl Passwords {
    pub fn at(url: &str) -> anyhow::Result<Self> {
        Ok(Self(AccountServiceClient::new(channel(url)?)))
    }

    pub async fn register(&self, name: &str) -> Result<(), Status> {
        let request = RegisterRequest {
            name: name.into(),
            password: PASSWORD.into(),
            ..Default::default()
        };
        self.0.clone().register(request).await.map(drop)
    }

    /// Logs in as if a gateway had passed the call on from the address with this number.
    pub async fn log_in(&self, name: &str, address: u8) -> Result<(), Status> {
        let mut request = Request::new(LogInRequest {
            name: name.into(),
            password: PASSWORD.into(),
            ..Default::default()
        });
        let address = format!("192.0.2.{address}").parse().expect("it is ASCII");
        request.metadata_mut().insert("x-forwarded-for", address);
        self.0.clone().log_in(request).await.map(drop)
    }
}

pub struct Player {
    pub client: Client,
    pub arcade: Arcade,
    pub passwords: Passwords,
    evaluator: EvaluatorServiceClient<Authorized>,
}

impl Player {
    pub async fn guest(urls: &Urls) -> anyhow::Result<Self> {
        let options = Options::split(&[&urls.accounts], &[&urls.tables])?;
        let mut options = options.with_slots(&[&urls.slots])?;
        (options.timeout, options.patience) = (PATIENCE, Duration::ZERO);
        let client = Client::guest(options, "").await?;
        let token = Bearer(client.session().access_token);
        Ok(Self {
            arcade: client.arcade_at(&[&urls.arcade])?,
            passwords: Passwords::at(&urls.accounts)?,
            evaluator: EvaluatorServiceClient::with_interceptor(channel(&urls.evaluator)?, token),
            client,
        })
    }

    pub async fn spin(&self) -> Result<(), Status> {
        let request = SpinRequest {
            machine_id: "bells".into(),
            ..Default::default()
        };
        self.client.spin(request).await.map(drop)
    }

    /// Deals so many samples to so many random hands.
    pub async fn equity(&self, hands: usize, max_samples: u64) -> Result<(), Status> {
        let holds = Some(Holds::Range("random".into()));
        let query = Some(EquityQuery {
            players: vec![evaluator::Player { holds }; hands],
            method: evaluator::EquityMethod::MonteCarlo.into(),
            target_error: Some(0.0),
            time_limit: (PATIENCE / 2).try_into().ok(),
            max_samples,
            ..Default::default()
        });
        let request = CalculateEquityRequest { query };
        let mut evaluator = self.evaluator.clone();
        evaluator.calculate_equity(request).await.map(drop)
    }

    /// Opens a table with hints, no pauses, and clocks that do not run out.
    pub async fn open_table(&self, seat_count: i32, bot_count: i32) -> Result<String, Status> {
        let time = |seconds| Duration::from_secs(seconds).try_into().ok();
        let settings = Some(tables::Settings {
            big_blind: 2,
            seat_count,
            bot_count,
            bot_level: tables::BotLevel::Expert.into(),
            allow_hints: true,
            pacing: Some(tables::Pacing {
                turn_timeout: time(600),
                bot_delay: time(0),
                run_out_pause: time(0),
                hand_pause: time(0),
                max_absence: time(3600),
                ..Default::default()
            }),
            ..Default::default()
        });
        let request = tables::CreateTableRequest {
            settings,
            ..Default::default()
        };
        let table = self.client.create_table(request).await?.table;
        Ok(table.unwrap_or_default().table_id)
    }

    pub async fn sit(&self, table_id: &str) -> Result<(), Status> {
        let request = tables::JoinTableRequest {
            table_id: table_id.into(),
            ..Default::default()
        };
        self.client.join_table(request).await.map(drop)
    }

    /// The turn that this player has at `table`, if they have one.
    pub fn turn_at(&self, table: &tables::Table) -> Option<tables::Turn> {
        let turn = table.hand.as_ref()?.turn.as_ref()?;
        let seat = table.seats.iter().find(|seat| seat.seat == turn.seat)?;
        (seat.player_id == self.client.player().player_id).then(|| turn.clone())
    }

    /// A hint that comes without its equity counts as a failure.
    pub async fn poker_hint(&self, table_id: &str) -> Result<(), Status> {
        let table_id = table_id.into();
        let hint = self.client.get_hint(tables::GetHintRequest { table_id });
        let equity = hint.await?.equity.map(drop);
        equity.ok_or_else(|| Status::unavailable("no equity"))
    }

    /// Opens a game of gomoku with so many experts. With one, this player is to move.
    pub async fn open_gomoku(&self, experts: usize) -> Result<String, Status> {
        let expert = arcade::Computer {
            level: arcade::Level::Expert.into(),
            name: String::new(),
        };
        let request = arcade::CreateMatchRequest {
            game_id: "gomoku".into(),
            computers: vec![expert; experts],
            first_seat: 1,
            ..Default::default()
        };
        let opened = self.arcade.create_match(request).await?.r#match;
        Ok(opened.unwrap_or_default().match_id)
    }

    /// Marks the centre, and waits for the computer's answer.
    pub async fn first_move(&self, match_id: &str) -> Result<(), Status> {
        let request = arcade::PlaceMarkRequest {
            match_id: match_id.into(),
            turn_id: 1,
            cell: Some(arcade::Cell { row: 7, column: 7 }),
            ..Default::default()
        };
        self.arcade.place_mark(request).await?;
        let answered = two_marks(self.arcade.watch(match_id, ""));
        let answered = tokio::time::timeout(PATIENCE, answered).await;
        answered.map_err(|_| Status::deadline_exceeded("the computer did not move"))?
    }

    pub async fn gomoku_hint(&self, match_id: &str) -> Result<(), Status> {
        let request = arcade::GetHintRequest {
            match_id: match_id.into(),
            ..Default::default()
        };
        self.arcade.get_hint(request).await.map(drop)
    }
}

async fn two_marks(mut watcher: MatchWatcher) -> Result<(), Status> {
    loop {
        match watcher.state().and_then(|game| game.state.as_ref()) {
            Some(State::Grid(grid)) if grid.marks.len() >= 2 => return Ok(()),
            _ => drop(watcher.next().await?),
        }
    }
}
