//! Rankings, which each replica keeps in memory, as SQL can only find a rank by counting up to it.

pub mod past;
mod ranking;

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use croupier_api::accounts::v1::{PlayerState, Standing};
use croupier_game::{PlayerId, Timestamp};
use croupier_server::sql::{Database, batch};
use futures::TryStreamExt;
use sqlx::Row;
use sqlx::any::AnyRow;

pub use ranking::Ranking;

pub const MILLIS_PER_DAY: u64 = 86_400_000;

/// A span of time that winnings are counted over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Period {
    Day,
    Week,
    AllTime,
}

impl Period {
    /// Which day or week `time` is in, counting from the epoch, in UTC.
    pub fn index(self, time: Timestamp) -> i64 {
        let day = (time.as_millis() / MILLIS_PER_DAY).cast_signed();
        match self {
            Self::Day => day,
            // The epoch was a Thursday, and weeks start on Monday.
            Self::Week => (day + 3) / 7,
            Self::AllTime => 0,
        }
    }

    /// The days of the period with this index.
    pub fn days(self, index: i64) -> Range<i64> {
        match self {
            Self::Day => index..index + 1,
            Self::Week => index * 7 - 3..index * 7 + 4,
            Self::AllTime => 0..i64::MAX,
        }
    }
}

/// Which ranking.
#[derive(Debug)]
pub enum Board {
    NetWorth,
    Winnings(String, Period),
}

/// For each period, its index and the net in it.
type Nets = [(i64, i64); 3];

/// A listed player's net worth and, if they have played, their winnings at one game.
pub struct Scores {
    player: PlayerId,
    name: String,
    net_worth: i64,
    /// The game, all its results, and the ranked ones if there are any.
    winnings: Option<(String, Nets, Option<Nets>)>,
}

/// Net worth, and each game's winnings.
#[derive(Default)]
struct Rankings {
    net_worth: Ranking,
    /// For each period, the latest index seen and the ranking in it.
    winnings: HashMap<String, [(i64, Ranking); 3]>,
}

impl Rankings {
    fn set_winnings(&mut self, player: PlayerId, game: String, nets: Nets) {
        let periods = self.winnings.entry(game).or_default();
        for ((latest, ranking), (index, net)) in periods.iter_mut().zip(nets) {
            if index > *latest {
                (*latest, *ranking) = (index, Ranking::default());
            }
            if index == *latest {
                ranking.set(player, net);
            }
        }
    }

    fn remove(&mut self, player: PlayerId) {
        self.net_worth.remove(player);
        for (_, ranking) in self.winnings.values_mut().flatten() {
            ranking.remove(player);
        }
    }
}

#[derive(Default)]
pub struct Boards {
    names: HashMap<PlayerId, Box<str>>,
    all: Rankings,
    /// Without the results at tables that players made.
    ranked: Rankings,
    offsets_losses: bool,
    empty: Ranking,
}

/// Ranked winnings, less any net loss in the other results of the same period, down to zero.
///
/// Without this, two players can pass the same chips round for ever: one way at a house table, and
/// back at their own.
fn less_losses(ranked: Nets, all: Nets) -> Nets {
    std::array::from_fn(|period| match (ranked[period], all[period]) {
        ((index, won), (same, net)) if index == same && won > 0 => (index, net.clamp(0, won)),
        (unchanged, _) => unchanged,
    })
}

impl Boards {
    /// Boards that have only these players, names and scores, in [`Self::only_ranking`].
    fn of_one(rows: impl Iterator<Item = (PlayerId, String, i64)>) -> Self {
        let mut boards = Self::default();
        for (player, name, score) in rows {
            boards.names.insert(player, name.into());
            boards.all.net_worth.set(player, score);
        }
        boards
    }

    pub fn only_ranking(&self) -> &Ranking {
        &self.all.net_worth
    }

    /// Takes in the `scores` of `players`. Those who have none are no longer listed.
    pub fn update(&mut self, players: &[PlayerId], scores: Vec<Scores>) {
        let listed: HashSet<_> = scores.iter().map(|scores| scores.player).collect();
        for &player in players {
            self.ranked.net_worth.remove(player);
            if !listed.contains(&player) && self.names.remove(&player).is_some() {
                self.all.remove(player);
                self.ranked.remove(player);
            }
        }
        scores.into_iter().for_each(|scores| self.insert(scores));
    }

    /// Each of a player's games takes its unranked results off their ranked net worth, so that
    /// must be removed before a game is inserted again.
    fn insert(&mut self, scores: Scores) {
        let player = scores.player;
        self.names.insert(player, scores.name.into());
        self.all.net_worth.set(player, scores.net_worth);
        let mut worth = (self.ranked.net_worth.score(player)).unwrap_or(scores.net_worth);
        if let Some((game, all, mut ranked)) = scores.winnings {
            if self.offsets_losses {
                ranked = ranked.map(|ranked| less_losses(ranked, all));
            }
            let total = |nets: Nets| nets[Period::AllTime as usize].1;
            worth = worth.saturating_sub(total(all).saturating_sub(ranked.map_or(0, total)));
            if let Some(ranked) = ranked {
                self.ranked.set_winnings(player, game.clone(), ranked);
            }
            self.all.set_winnings(player, game, all);
        }
        self.ranked.net_worth.set(player, worth);
    }

    pub fn ranking(&self, board: &Board, is_ranked: bool, now: Timestamp) -> &Ranking {
        let rankings = if is_ranked { &self.ranked } else { &self.all };
        let Board::Winnings(game, period) = board else {
            return &rankings.net_worth;
        };
        match (rankings.winnings.get(game)).map(|periods| &periods[*period as usize]) {
            Some((latest, ranking)) if *latest >= period.index(now) => ranking,
            _ => &self.empty,
        }
    }

    /// Up to `count` rows of `ranking`, without the first `skip`.
    pub fn standings(&self, ranking: &Ranking, skip: usize, count: usize) -> Vec<Standing> {
        let rows = ranking.iter_from(skip).take(count).zip(skip as i64 + 1..);
        rows.map(|((score, player), rank)| Standing {
            rank,
            player_id: player.to_string(),
            name: self
                .names
                .get(&player)
                .map(|name| name.to_string())
                .unwrap_or_default(),
            score: score.0,
            profile: None,
        })
        .collect()
    }
}

macro_rules! select_scores {
    ($from:literal) => {
        concat!(
            "SELECT p.id, p.name, p.wallet + p.at_tables, w.game, w.day, w.day_net, w.week, w.week_net, w.total,
                    w.ranked_day, w.ranked_day_net, w.ranked_week, w.ranked_week_net, w.ranked_total FROM ",
            $from,
            " LEFT JOIN winnings w ON w.player_id = p.id WHERE p.name_key IS NOT NULL AND p.state = 1"
        )
    };
}
const _: () = assert!(PlayerState::Active as i32 == 1);

/// Builds every board from the database.
pub async fn load(db: &Database, offsets_losses: bool) -> sqlx::Result<Boards> {
    let mut boards = Boards {
        offsets_losses,
        ..Boards::default()
    };
    let mut rows = sqlx::query(select_scores!("players p")).fetch(db.pool());
    while let Some(row) = rows.try_next().await? {
        boards.insert(scores(&row)?);
    }
    Ok(boards)
}

/// The scores of those among `players` who are listed.
pub async fn read_scores(db: &Database, players: &[PlayerId]) -> sqlx::Result<Vec<Scores>> {
    let ids: Vec<_> = players.iter().map(|player| [player.to_i64()]).collect();
    let sql = select_scores!("(SELECT * FROM players WHERE id IN (SELECT id FROM {rows})) p");
    batch::query(db.dialect(), "id BIGINT", &ids, sql)
        .fetch_all(db.pool())
        .await?
        .iter()
        .map(scores)
        .collect()
}

fn scores(row: &AnyRow) -> sqlx::Result<Scores> {
    let number = |column: usize| row.try_get::<i64, _>(column);
    let nets = |first: usize| -> sqlx::Result<Nets> {
        let (day, week) = (
            (number(first)?, number(first + 1)?),
            (number(first + 2)?, number(first + 3)?),
        );
        Ok([day, week, (0, number(first + 4)?)])
    };
    let winnings = match row.try_get(3)? {
        Some(game) => Some((game, nets(4)?, Some(nets(9)?).filter(|[day, ..]| day.0 > 0))),
        None => None,
    };
    Ok(Scores {
        player: PlayerId::from_i64(number(0)?),
        name: row.try_get(1)?,
        net_worth: number(2)?,
        winnings,
    })
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    /// Midnight at the start of Monday 1 January 2024.
    const MONDAY: Timestamp = Timestamp::from_millis(1_704_067_200_000);
    const PERIODS: [Period; 3] = [Period::Day, Period::Week, Period::AllTime];

    fn won(player: u64, at: Timestamp) -> Scores {
        let winnings = Some((
            "holdem".to_owned(),
            PERIODS.map(|period| (period.index(at), 5)),
            None,
        ));
        Scores {
            player: PlayerId::person(player),
            name: String::new(),
            net_worth: 0,
            winnings,
        }
    }

    #[test]
    fn days_end_at_midnight_and_weeks_on_sunday() {
        let sunday = MONDAY - Duration::from_millis(1);
        let tuesday = MONDAY + Duration::from_hours(24);
        let sizes = |boards: &Boards, now| {
            PERIODS.map(|period| {
                boards
                    .ranking(&Board::Winnings("holdem".into(), period), false, now)
                    .len()
            })
        };
        let monday = Period::Day.index(MONDAY);
        assert_eq!(
            Period::Week.days(Period::Week.index(tuesday)),
            monday..monday + 7
        );
        let mut boards = Boards::default();
        boards.insert(won(1, sunday));
        assert_eq!(sizes(&boards, sunday), [1, 1, 1]);
        assert_eq!(sizes(&boards, MONDAY), [0, 0, 1]);
        boards.insert(won(2, MONDAY));
        boards.insert(won(3, sunday));
        assert_eq!(sizes(&boards, MONDAY), [1, 1, 3]);
        assert_eq!(sizes(&boards, tuesday), [0, 1, 3]);
    }
}
