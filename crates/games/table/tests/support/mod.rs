//! A table with a betting window, on virtual time, for the tests of the games that have one.

use std::time::Duration;

use croupier_game::{Chips, Game, PlayerId, Step, Timestamp};
use croupier_table::{
    BettingTerms, Chain, Command, Door, Join, RefusalOf, Reply, Request, Rules, SeatNumber, Table,
};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

pub const WINDOW: Duration = Duration::from_secs(10);
pub const PAUSE: Duration = Duration::from_secs(3);

pub fn terms() -> BettingTerms {
    BettingTerms {
        name: "Test".to_owned(),
        seat_count: 7,
        min_bet: Chips(2),
        min_buy_in: Chips(10),
        max_buy_in: Chips(1_000),
        window: WINDOW,
        round_pause: PAUSE,
        max_absence: Duration::from_secs(300),
    }
}

/// Player n has seat n, and starts with 200 chips.
pub struct Rig<R: Rules> {
    pub table: Table<R>,
    pub now: Timestamp,
    pub rng: ChaCha8Rng,
}

impl<R: Rules> Rig<R> {
    /// With the first round open.
    pub fn new(settings: R::Settings, players: u8, seed: u64) -> Self {
        let (now, mut rng) = (Timestamp::default(), ChaCha8Rng::seed_from_u64(seed));
        let table = Table::open(settings, Door::house(), now, &mut rng);
        let mut rig = Self { table, now, rng };
        rig.order(Command::Restore {
            epoch: 0,
            head: Chain::default(),
            stakes: Vec::new(),
        });
        for seat in 1..=players {
            let join = Join {
                seat: Some(SeatNumber(seat)),
                ..Join::default()
            };
            let Reply::Fund(funding) = rig.order(Command::Join(player(seat), join)) else {
                panic!("no buy-in");
            };
            let (transfer, total) = (funding.transfer, Some(Chips(200)));
            rig.order(Command::Funded { transfer, total });
        }
        rig.wait(Duration::from_millis(1));
        rig
    }

    /// A refusal must leave the table as it was, and tell nothing.
    pub fn apply(&mut self, command: Command<R>) -> Result<Reply, RefusalOf<R>> {
        let stored = |table: &Table<R>| rmp_serde::to_vec_named(table).unwrap();
        let (before, mut step) = (stored(&self.table), Step::new(self.now, &mut self.rng));
        let outcome = self.table.apply(command, &mut step);
        let after = stored(&self.table);
        assert!(outcome.is_ok() || (step.events.is_empty() && before == after));
        self.table = rmp_serde::from_slice(&after).unwrap();
        outcome
    }

    pub fn order(&mut self, command: Command<R>) -> Reply {
        self.apply(command).unwrap()
    }

    pub fn ask(&mut self, seat: u8, request: Request<R::Action>) -> Result<Reply, RefusalOf<R>> {
        self.apply(Command::Seated(player(seat), request))
    }

    /// Lets time pass, with everyone connected.
    pub fn wait(&mut self, time: Duration) {
        let players: Vec<_> = self.table.holdings().map(|it| it.player).collect();
        for viewer in players {
            self.order(Command::Attend { viewer, stream: 1 });
        }
        let end = self.now + time;
        while let Some(at) = self.table.next_wake().filter(|at| *at <= end) {
            self.now = at.max(self.now);
            self.table.wake(&mut Step::new(self.now, &mut self.rng));
        }
        self.now = end;
    }

    pub fn view(&self) -> R::View {
        self.table.view(None).game
    }

    pub fn stack(&self, seat: u8) -> Option<i64> {
        Some(self.table.seats().get(SeatNumber(seat))?.chips_behind().0)
    }
}

pub fn player(seat: u8) -> PlayerId {
    PlayerId::person(seat.into())
}
