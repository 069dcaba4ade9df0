//! A server with blackjack and roulette tables of the test's own, whose clocks never run out unasked.

use std::time::Duration;

use croupier_accounts::DataDir;
use croupier_api::error::reason;
use croupier_api::house::v1::house_admin_service_client::HouseAdminServiceClient;
use croupier_api::sandbox::v1::sandbox_service_client::SandboxServiceClient;
use croupier_api::sandbox::v1::{AdvanceClockRequest, SetNextNumberRequest, StackShoeRequest};
use croupier_client::{Authorized, Bearer};
use tempfile::TempDir;
use tonic::Status;
use tonic::transport::Channel;

use crate::casino::Casino;
use crate::house_visitor::Visitor;
use crate::rpc::connect;

/// Both the betting window and the time for a turn.
pub const CLOCK: Duration = Duration::from_mins(10);
pub const PAUSE: Duration = Duration::from_mins(1);

pub struct Floor {
    pub casino: Casino,
    directory: TempDir,
}

/// The reason for which a call was refused.
#[track_caller]
pub fn refusal<T>(answer: Result<T, Status>) -> String {
    let status = answer.err().expect("a refusal");
    reason(&status).unwrap_or_else(|| status.to_string())
}

fn write_tables(directory: &TempDir, tables: &[(&str, &str)]) -> String {
    let table = |(id, settings): &(&str, &str)| {
        let (game, name) = id.split_once('-').expect("a game's prefix");
        let own = match game {
            "blackjack" => "turn_timeout = '10m'",
            _ => "max_buy_in = 5000",
        };
        format!(
            "[{game}.{name}]\nbetting_window = '10m'\nround_pause = '1m'\nmax_absence = '1h'\n{own}\n{settings}\n"
        )
    };
    let [draft, path] = ["draft", "tables.toml"].map(|name| directory.path().join(name));
    std::fs::write(&draft, tables.iter().map(table).collect::<String>()).expect("a file");
    std::fs::rename(draft, &path).expect("a file");
    path.display().to_string()
}

impl Floor {
    /// Each table is its id, and the lines of TOML that set it apart.
    pub fn open(tables: &[(&str, &str)], flags: &[&str]) -> Self {
        let directory = TempDir::new().expect("a directory");
        let file = write_tables(&directory, tables);
        let casino = Casino::open(&[&["--house-tables-file", &file], flags].concat());
        Self { casino, directory }
    }

    pub fn edit(&self, tables: &[(&str, &str)]) {
        write_tables(&self.directory, tables);
    }

    /// A new guest, who has neither a seat nor a stream yet.
    pub async fn visitor(&self, table_id: &str) -> Visitor {
        Visitor::new(&self.casino.guest("").await, table_id)
    }

    /// A new guest with 1,000 chips at the table, once it has a round.
    pub async fn player(&self, table_id: &str) -> Visitor {
        let mut player = self.visitor(table_id).await;
        player.sit(1000).await;
        player
    }

    pub fn public(&self) -> Channel {
        connect(format!("http://{}", self.casino.address))
    }

    /// The internal listener, and its secret.
    pub fn internal(&self) -> (Channel, String) {
        let files = DataDir::new(self.casino.data_dir());
        let secret = files.existing_internal_secret().expect("a secret");
        let url = files.internal_url().expect("an address");
        (connect(url.to_string()), secret.expose().to_owned())
    }

    pub fn operator(&self) -> HouseAdminServiceClient<Authorized> {
        let (channel, secret) = self.internal();
        HouseAdminServiceClient::with_interceptor(channel, Bearer(secret))
    }

    pub fn sandbox(&self) -> SandboxServiceClient<Channel> {
        SandboxServiceClient::new(self.public())
    }

    pub async fn stack_shoe(&self, at: &Visitor, cards: &str) {
        let request = StackShoeRequest {
            table_id: at.table_id(),
            cards: cards.into(),
        };
        self.sandbox().stack_shoe(request).await.expect("a shoe");
    }

    pub async fn set_number(&self, at: &Visitor, number: i32) {
        let table_id = at.table_id();
        let request = SetNextNumberRequest { table_id, number };
        let set = self.sandbox().set_next_number(request).await;
        set.expect("a number");
    }

    pub async fn advance(&self, at: &mut Visitor, time: Duration) {
        let request = AdvanceClockRequest {
            table_id: at.table_id(),
            duration: time.try_into().ok(),
        };
        let advanced = self.sandbox().advance_clock(request).await;
        advanced.expect("a later time");
        at.catch_up().await;
    }

    /// Skips the pause after a round.
    pub async fn next_round(&self, at: &mut Visitor) {
        let last = at.catch_up().await.round_id();
        self.advance(at, PAUSE).await;
        at.until(|it| it.table().round.is_some() && it.round_id() != last)
            .await;
    }
}
