//! One person at a blackjack or roulette table, through the Rust client.

use croupier_api::blackjack::v1::{self as blackjack, ActRequest, Action, PlaceBetRequest};
use croupier_api::house::v1::watch_table_response::Kind;
use croupier_api::house::v1::*;
use croupier_api::roulette::v1::{self as roulette, Bet, PlaceBetsRequest};
use croupier_api::tables::v1::Seat;
use croupier_client::Client;
use croupier_client::house::{House, HouseWatcher};
use tonic::Status;

use crate::casino::{in_time, until};

/// A request of this type for a visitor's table, with any other fields.
macro_rules! at_table {
    ($visitor:expr, $request:ident $(, $field:ident: $value:expr)*) => {{
        #[allow(clippy::needless_update)]
        let request = $request { table_id: $visitor.table_id(), $($field: $value,)* ..Default::default() };
        request
    }};
}
pub(crate) use at_table;

/// The same for the table's round.
macro_rules! in_round {
    ($visitor:expr, $request:ident $(, $field:ident: $value:expr)*) => {
        $crate::house_visitor::at_table!($visitor, $request, round_id: $visitor.round_id() $(, $field: $value)*)
    };
}
pub(crate) use in_round;

pub struct Visitor {
    pub client: Client,
    pub house: House,
    /// Every message of the stream so far.
    pub heard: Vec<WatchTableResponse>,
    table_id: String,
    watcher: HouseWatcher,
}

pub fn bets(spots: &[(&str, i64)]) -> Vec<Bet> {
    let bet = |&(spot, amount): &(&str, i64)| Bet {
        spot_id: spot.into(),
        amount,
        net: 0,
    };
    spots.iter().map(bet).collect()
}

impl Visitor {
    pub fn new(client: &Client, table_id: &str) -> Self {
        let house = client.house();
        Self {
            client: client.clone(),
            watcher: house.watch_table(table_id),
            house,
            heard: Vec::new(),
            table_id: table_id.into(),
        }
    }

    pub fn id(&self) -> String {
        self.client.player().player_id.clone()
    }

    /// What they send with every bet.
    pub fn entropy(&self) -> Vec<u8> {
        self.id().into_bytes()
    }

    pub fn table_id(&self) -> String {
        self.table_id.clone()
    }

    pub fn game(&self) -> i32 {
        match self.table_id.starts_with("blackjack") {
            true => Game::Blackjack.into(),
            false => Game::Roulette.into(),
        }
    }

    pub fn table(&self) -> &Table {
        self.watcher.table().expect("a table")
    }

    pub fn blackjack(&self) -> &blackjack::Round {
        self.watcher.blackjack().expect("a round")
    }

    pub fn roulette(&self) -> &roulette::Round {
        self.watcher.roulette().expect("a round")
    }

    pub fn round_id(&self) -> String {
        match self.table().round.as_ref().expect("a round") {
            table::Round::Blackjack(round) => round.round_id.clone(),
            table::Round::Roulette(round) => round.round_id.clone(),
        }
    }

    pub fn seat(&self) -> Option<&Seat> {
        let mut seats = self.table().seats.iter();
        seats.find(|seat| seat.player_id == self.id())
    }

    pub fn stack(&self) -> i64 {
        self.seat().expect("a seat").stack
    }

    pub fn events(&self) -> impl Iterator<Item = &event::Kind> {
        let batches = self.heard.iter().filter_map(|it| match &it.kind {
            Some(Kind::Events(batch)) => Some(&batch.events),
            _ => None,
        });
        batches.flatten().filter_map(|event| event.kind.as_ref())
    }

    async fn hear(&mut self) -> &WatchTableResponse {
        let message = self.watcher.next().await.expect("a message");
        self.heard.push(message);
        &self.heard[self.heard.len() - 1]
    }

    pub async fn until(&mut self, holds: impl Fn(&Self) -> bool) {
        in_time(Box::pin(async {
            while self.watcher.table().is_none() || !holds(self) {
                self.hear().await;
            }
        }))
        .await;
    }

    /// Reads the stream up to now. Its snapshot and its events must give what `GetTable` does.
    pub async fn catch_up(&mut self) -> &Self {
        in_time(Box::pin(async {
            'anew: loop {
                let now = self.house.get_table(at_table!(self, GetTableRequest)).await;
                let now = now.expect("the table");
                while self.watcher.table() != now.table.as_ref() {
                    let message = self.hear().await;
                    if matches!(message.kind, Some(Kind::Snapshot(_))) {
                        continue 'anew;
                    } else if message.sequence >= now.sequence {
                        assert_eq!(self.watcher.table(), now.table.as_ref());
                    }
                }
                break;
            }
        }))
        .await;
        self
    }

    pub async fn join(&self, buy_in: i64) -> Result<JoinTableResponse, Status> {
        let request = at_table!(self, JoinTableRequest, buy_in: buy_in);
        Box::pin(self.house.join_table(request)).await
    }

    /// Joins, and waits for a round.
    pub async fn sit(&mut self, buy_in: i64) {
        self.join(buy_in).await.expect("a seat");
        self.catch_up().await;
        self.until(|it| it.table().round.is_some()).await;
    }

    pub async fn leave(&self) -> Result<Option<i64>, Status> {
        let left = self.house.leave_table(at_table!(self, LeaveTableRequest));
        Ok(left.await?.cashed_out)
    }

    pub async fn bet(&mut self, amount: i64) -> Result<(), Status> {
        self.catch_up().await;
        let request = in_round!(self, PlaceBetRequest, amount: amount, entropy: self.entropy());
        self.house.place_bet(request).await?;
        self.catch_up().await;
        Ok(())
    }

    /// Answers the open turn, whoever's it is.
    pub async fn act(&mut self, action: Action) -> Result<(), Status> {
        let turn = self.catch_up().await.blackjack().turn.as_ref();
        let turn_id = turn.map_or(0, |turn| turn.turn_id);
        let request = in_round!(self, ActRequest, turn_id: turn_id, action: action.into());
        self.house.act(request).await?;
        self.catch_up().await;
        Ok(())
    }

    /// Ends a lone player's round, whatever the cards.
    pub async fn stand_to_the_end(&mut self) {
        while let Some(turn) = &self.blackjack().turn {
            let action = match turn.insurance_cost {
                0 => Action::Stand,
                _ => Action::DeclineInsurance,
            };
            self.act(action).await.expect("a legal action");
        }
    }

    pub async fn place(&mut self, spots: &[(&str, i64)], finish: bool) -> Result<(), Status> {
        let entropy = self.catch_up().await.entropy();
        let request =
            in_round!(self, PlaceBetsRequest, bets: bets(spots), finish: finish, entropy: entropy);
        self.house.place_bets(request).await?;
        self.catch_up().await;
        Ok(())
    }

    pub async fn round(&self, round_id: &str) -> Result<RoundRecord, Status> {
        let (game, round_id) = (self.game(), round_id.into());
        let found = self.house.get_round(GetRoundRequest { game, round_id });
        Ok(found.await?.round.expect("a round"))
    }

    /// The round that has just ended, once the archive has it.
    pub async fn record(&self) -> RoundRecord {
        let id = self.round_id();
        until(async || self.round(&id).await.is_ok()).await;
        self.round(&id).await.expect("a round")
    }

    /// Their wallet, once all their chips are back in it.
    pub async fn final_wallet(&self) -> i64 {
        let balance = async || self.client.balance().await.expect("a balance");
        until(async || balance().await.at_tables == 0).await;
        balance().await.wallet
    }
}
