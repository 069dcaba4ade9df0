//! A table on virtual time, with a ledger that agrees to everything.

use std::time::Duration;

use croupier_game::{Chips, Game, PlayerId, Step, Timestamp};
use croupier_holdem::hand::Action;
use croupier_holdem::table::{
    Chain, Command, Door, Draft, Event, HandEvent, HandView, Join, Move, Play, Refusal, Reply,
    Request, SeatNumber, SeatStatus, SeatView, Table, Turn, Wager,
};
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;

/// A person is known by the seat that they take.
pub fn person(seat: u8) -> PlayerId {
    PlayerId::person(seat.into())
}

pub fn seconds(count: u64) -> Duration {
    Duration::from_secs(count)
}

pub struct CardRoom {
    pub table: Table,
    pub now: Timestamp,
    pub serving_since: Timestamp,
    pub ledger_is_up: bool,
    /// Everything told since the last deal, or since a test cleared it.
    pub events: Vec<Event>,
    rng: ChaCha20Rng,
}

impl CardRoom {
    /// A table of seat 1's, with blinds of 5 and 10 unless `draft` says otherwise.
    pub fn new(draft: Draft) -> Self {
        let (now, mut rng) = (Timestamp::from_millis(1), ChaCha20Rng::seed_from_u64(1));
        let code = draft.invite_only.then(|| "CODE".to_owned());
        let settings = draft.check().expect("valid settings");
        let mut room = Self {
            table: Table::open(
                settings,
                Door::hosted(person(1)).with_invite_code(code),
                now,
                &mut rng,
            ),
            now,
            serving_since: now,
            ledger_is_up: true,
            events: Vec::new(),
            rng,
        };
        room.must(Command::Restore {
            epoch: 0,
            head: Chain::default(),
            stakes: Vec::new(),
        });
        room
    }

    /// People with 100 big blinds each, in a hand whose big blind is the last of `seats`.
    pub fn playing(draft: Draft, seats: &[u8]) -> Self {
        let mut room = Self::new(draft);
        seats.iter().for_each(|seat| room.join(*seat));
        room.next_hand();
        while !room.has_big_blind(seats[seats.len() - 1]) {
            room.next_hand();
        }
        room
    }

    fn has_big_blind(&self, seat: u8) -> bool {
        self.posts().contains(&format!("{seat} big"))
    }

    fn step<T>(&mut self, run: impl FnOnce(&mut Table, &mut Step<'_, Event>) -> T) -> T {
        let mut step = Step::new(self.now, &mut self.rng);
        step.serving_since = self.serving_since;
        let outcome = run(&mut self.table, &mut step);
        self.events
            .extend(step.events.into_iter().map(|(_, event)| event));
        let books = self.table.books();
        if self.ledger_is_up && !books.is_recovering() && !books.entries().is_empty() {
            let mut head = books.head().clone();
            head.sequence += books.entries().len() as i64;
            self.must(Command::Shipped(books.shipment(head)));
        }
        outcome
    }

    pub fn apply(&mut self, command: Command) -> Result<Reply, Refusal> {
        self.step(|table, step| table.apply(command, step))
    }

    pub fn must(&mut self, command: Command) -> Reply {
        self.apply(command).expect("an accepted command")
    }

    pub fn ask(&mut self, seat: u8, request: Request) -> Result<Reply, Refusal> {
        self.apply(Command::Seated(person(seat), request))
    }

    pub fn try_join(&mut self, seat: u8, join: Join) -> Result<(), Refusal> {
        let reply = self.apply(Command::Join(person(seat), join))?;
        self.fund(reply);
        Ok(())
    }

    pub fn join(&mut self, seat: u8) {
        let join = Join {
            seat: Some(SeatNumber(seat)),
            ..Join::default()
        };
        self.try_join(seat, join).expect("a seat");
    }

    pub fn fund(&mut self, reply: Reply) {
        let Reply::Fund(funding) = reply else {
            panic!("{reply:?} asks for no chips");
        };
        let mut holdings = self.table.holdings();
        let held = holdings.find(|holding| holding.stake == funding.stake);
        let total = held.map(|holding| holding.funded + funding.amount);
        drop(holdings);
        let transfer = funding.transfer;
        self.must(Command::Funded { transfer, total });
    }

    pub fn leave(&mut self, seat: u8) {
        let request = Request::Leave { after_hand: false };
        self.ask(seat, request).expect("a seated player");
    }

    pub fn wake(&mut self) {
        self.step(|table, step| table.wake(step));
    }

    /// Lets time pass, waking the table whenever it asks.
    pub fn wait(&mut self, time: Duration) {
        let until = self.now + time;
        while let Some(at) = self.table.next_wake().filter(|at| *at <= until) {
            self.now = self.now.max(at);
            self.wake();
        }
        self.now = until;
    }

    pub fn hand(&self) -> HandView {
        self.table.view(None).game.hand.expect("a hand")
    }

    pub fn turn(&self) -> Turn {
        self.hand().turn.expect("a turn")
    }

    pub fn seat(&self, seat: u8) -> Option<SeatView> {
        self.table.view(None).seat(SeatNumber(seat)).cloned()
    }

    pub fn stack(&self, seat: u8) -> Chips {
        self.seat(seat).expect("a taken seat").stack
    }

    /// Takes the turn of whoever has it.
    pub fn act(&mut self, action: Action) {
        let (player, turn) = self.table.rules().turn().expect("a turn");
        let (turn, action) = (turn.id, Move::Plain(action));
        self.must(Command::Seated(
            player,
            Request::Play(Play::Act { turn, action }),
        ));
    }

    /// Has everyone go all-in until someone is broke, and gives their seat.
    pub fn bust_someone(&mut self) -> u8 {
        loop {
            let mut seats = self.table.view(None).seats.into_iter();
            match seats.find(|seat| seat.status == SeatStatus::Busted) {
                Some(seat) => return seat.number.0,
                None if self.table.rules().turn().is_none() => self.wait(seconds(1)),
                None => {
                    let raise = self.turn().legal.raise;
                    self.act(raise.map_or(Action::Call, |range| Action::RaiseTo(range.max)));
                }
            }
        }
    }

    pub fn fold_out(&mut self) {
        while self.table.rules().turn().is_some() {
            self.act(Action::Fold);
        }
    }

    /// Folds any hand to its big blind, deals the next, and describes it, such as
    /// `button 1: 2 small, 3 big`.
    pub fn next_hand(&mut self) -> String {
        self.fold_out();
        self.events.clear();
        self.wait(self.table.settings().pacing.hand_pause);
        format!("button {}: {}", self.hand().button, self.posts().join(", "))
    }

    fn posts(&self) -> Vec<String> {
        let post = |event: &Event| match event {
            Event::Game(HandEvent::Acted { seat, wager, .. }) => match wager {
                Wager::Ante => Some(format!("{seat} ante")),
                Wager::Blind(kind) => Some(format!("{seat} {kind:?}").to_lowercase()),
                Wager::Chosen(_) => None,
            },
            _ => None,
        };
        self.events.iter().filter_map(post).collect()
    }

    pub fn dealt_in(&self) -> Vec<u8> {
        let players = self.hand().players;
        players.iter().map(|player| player.seat.0).collect()
    }
}
