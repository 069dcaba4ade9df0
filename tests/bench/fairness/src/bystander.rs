//! Someone who does a little of everything, far within the limits.

use std::time::Duration;

use croupier_api::arcade::v1::LeaveMatchRequest;
use croupier_api::tables::v1::{ActRequest, ActionKind, GetTableRequest};
use tokio::time::{Instant, sleep_until};

use crate::casino::Urls;
use crate::player::Player;
use crate::tally::Tally;

const NAME: &str = "Bystander";
/// Log-ins come from several, as one may try a password only ten times a minute.
const ADDRESSES: std::ops::Range<u8> = 100..110;

pub struct Bystander {
    /// The bystander, and a friend to play poker with.
    players: [Player; 2],
    table_id: String,
}

/// Makes a call every so many milliseconds, or as soon as the one before has ended.
async fn repeat<T>(millis: u64, end: Instant, mut call: impl AsyncFnMut(usize) -> T) {
    for count in 0.. {
        let next = Instant::now() + Duration::from_millis(millis);
        call(count).await;
        if next.max(Instant::now()) >= end {
            return;
        }
        sleep_until(next).await;
    }
}

impl Bystander {
    pub async fn arrive(urls: &Urls) -> anyhow::Result<Self> {
        let players = [Player::guest(urls).await?, Player::guest(urls).await?];
        players[0].passwords.register(NAME).await?;
        let table_id = players[0].open_table(2, 0).await?;
        for player in &players {
            let mut watcher = player.client.watch_table(&table_id);
            watcher.next().await?;
            tokio::spawn(async move { while watcher.next().await.is_ok() {} });
            player.sit(&table_id).await?;
        }
        let mut bystander = Self { players, table_id };
        // Connections and prepared statements are made here, and not in the calm phase.
        bystander.play(Duration::from_secs(1)).await;
        Ok(bystander)
    }

    pub async fn play(&mut self, time: Duration) -> Tally {
        let (tally, end, me) = (Tally::default(), Instant::now() + time, &self.players[0]);
        let list = || me.client.list_tables(Default::default());
        let log_in = |count| {
            let address = ADDRESSES.start + (count % ADDRESSES.len()) as u8;
            me.passwords.log_in(NAME, address)
        };
        // The periods share no factor, so that the calls do not keep meeting each other.
        tokio::join!(
            repeat(97, end, async |_| tally
                .time("balance", me.client.balance())
                .await),
            repeat(101, end, async |_| tally.time("lobby", list()).await),
            repeat(139, end, async |_| tally.time("spin", me.spin()).await),
            repeat(137, end, async |count| self
                .poker(&tally, count % 8 == 0)
                .await),
            repeat(997, end, async |_| tally
                .time("equity", me.equity(2, 50_000))
                .await),
            repeat(1009, end, async |count| tally
                .time("log-in", log_in(count))
                .await),
            repeat(1999, end, async |_| self.gomoku(&tally).await),
        );
        tally
    }

    /// Whoever has the turn checks or calls.
    async fn poker(&self, tally: &Tally, with_hint: bool) -> Option<()> {
        let request = GetTableRequest {
            table_id: self.table_id.clone(),
            ..Default::default()
        };
        let reading = self.players[0].client.get_table(request);
        let table = tally.time("read table", reading).await?.table?;
        let mut players = self.players.iter();
        let (player, turn) = players.find_map(|player| Some((player, player.turn_at(&table)?)))?;
        if with_hint {
            tally
                .time("poker hint", player.poker_hint(&self.table_id))
                .await;
        }
        let kind = match turn.call_amount {
            0 => ActionKind::Check,
            _ => ActionKind::Call,
        };
        let request = ActRequest {
            table_id: self.table_id.clone(),
            turn_id: turn.turn_id,
            kind: kind.into(),
            ..Default::default()
        };
        tally
            .time("poker action", player.client.act(request))
            .await?;
        Some(())
    }

    /// Always the first moves of a new game, so that each search is about as long.
    async fn gomoku(&self, tally: &Tally) -> Option<()> {
        let me = &self.players[0];
        let match_id = tally.time("open match", me.open_gomoku(1)).await?;
        tally
            .time("computer's move", me.first_move(&match_id))
            .await?;
        tally.time("gomoku hint", me.gomoku_hint(&match_id)).await;
        let request = LeaveMatchRequest {
            match_id,
            ..Default::default()
        };
        tally
            .time("leave match", me.arcade.leave_match(request))
            .await?;
        Some(())
    }
}
