//! A tournament's table, whose orders may be late, lost or repeated.

use croupier_game::{Chips, Game, PlayerId, Step, Timestamp};
use croupier_holdem::hand::{Action, Blind, Entrant, Setup, Structure};
use croupier_holdem::table::*;
use croupier_table::{Orders, Placed, Ticket};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

struct Room {
    table: Table,
    now: Timestamp,
    rng: ChaCha8Rng,
    voided: Vec<HandId>,
}

fn ticket(number: u64) -> Ticket {
    Ticket { epoch: 0, number }
}

/// Orders that seat a person with each stack, and may permit a hand between the first two.
fn orders(version: u64, stacks: &[i64], permit: Option<u64>) -> Orders<Holdem> {
    let placed = |(&stack, number): (&i64, u8)| Placed {
        number: SeatNumber(number),
        player: PlayerId::person(number.into()),
        appearance: Appearance::default(),
        stack: Chips(stack),
        is_absent: false,
        standing: Standing::default(),
    };
    let entrant = |index: usize, blind| Entrant {
        stack: Chips(stacks[index]),
        ante: Chips::ZERO,
        blind: Some(blind),
    };
    let [big, small] = [SeatNumber(1), SeatNumber(2)];
    let assignment = Assignment {
        rotation: Rotation {
            button: small,
            small,
            big,
        },
        seats: vec![big, small],
        setup: Setup {
            structure: Structure::NoLimit { min_bet: Chips(10) },
            entrants: vec![
                entrant(0, Blind::big(Chips(10))),
                entrant(1, Blind::small(Chips(5))),
            ],
            trim_antes: true,
            rake: None,
        },
        outlook: None,
    };
    Orders {
        version,
        is_open: true,
        settings: None,
        seats: stacks.iter().zip(1..).map(placed).collect(),
        leavers: Vec::new(),
        permit: permit.map(|number| (ticket(number), Order::Assign(assignment.into()))),
        last_round: None,
    }
}

impl Room {
    /// Two people with 100 each, in the hand of permit 1.
    fn dealing() -> Self {
        let (now, mut rng) = (Timestamp::default(), ChaCha8Rng::seed_from_u64(1));
        let terms = (
            Draft::default().check().expect("settings"),
            Door::house(),
            false,
        );
        let first = orders(1, &[100, 100], Some(1));
        let table = Table::open_directed(terms, first.clone(), now, &mut rng);
        let voided = Vec::new();
        let mut room = Self {
            table,
            now,
            rng,
            voided,
        };
        assert!(
            !room.deals(),
            "the orders that it was opened with may be old"
        );
        room.answer(first);
        assert!(room.deals());
        room
    }

    fn apply(&mut self, command: Command) {
        let mut step = Step::new(self.now, &mut self.rng);
        self.table.apply(command, &mut step).expect("accepted");
        for (_, event) in step.events {
            if let Event::RoundsVoided { rounds, .. } = event {
                self.voided.extend(rounds);
            }
        }
    }

    fn answer(&mut self, orders: Orders<Holdem>) {
        let (report, books) = (self.table.report().expect("a report"), self.table.books());
        let archived = books.shipment(books.head().clone());
        self.apply(Command::Reported(
            report.ticket,
            Box::new((orders, archived)),
        ));
    }

    /// Lets time pass until someone must act, if anyone ever must.
    fn deals(&mut self) -> bool {
        while let Some(at) = self
            .table
            .next_wake()
            .filter(|_| self.table.rules().turn().is_none())
        {
            self.now = at;
            self.table.wake(&mut Step::new(at, &mut self.rng));
        }
        self.table.rules().turn().is_some()
    }

    fn hand(&self) -> HandId {
        self.table.view(None).game.hand.expect("a hand").id
    }

    fn fold(&mut self) -> HandId {
        let (player, turn) = self.table.rules().turn().expect("a turn");
        let (turn, action) = (turn.id, Move::Plain(Action::Fold));
        self.apply(Command::Seated(
            player,
            Request::Play(Play::Act { turn, action }),
        ));
        self.hand()
    }

    fn stacks(&self) -> Vec<i64> {
        self.table
            .seats()
            .iter()
            .map(|(_, seat)| seat.stack.0)
            .collect()
    }
}

#[test]
fn one_permit_is_one_hand_and_nobody_is_removed_however_long_the_wait() {
    let mut room = Room::dealing();
    let hand = room.fold();
    room.apply(Command::Direct(orders(2, &[100, 100, 50], Some(1)).into()));
    assert_eq!(
        room.stacks(),
        [105, 95, 50],
        "an arrival leaves the result as it is"
    );
    assert!(!room.deals());
    assert_eq!(room.table.seats().people(), 3);

    let report = room.table.report().unwrap();
    assert_eq!((report.ticket, report.round), (Some(ticket(1)), Some(hand)));
    let last_round = Some(hand);
    room.answer(Orders {
        last_round,
        ..orders(4, &[105, 95, 50], None)
    });
    room.apply(Command::Direct(orders(3, &[100, 100], Some(1)).into()));
    assert!(
        !room.deals() && room.voided.is_empty(),
        "late orders are passed over"
    );
    assert!(
        room.table.is_still() && room.table.work_due().is_some(),
        "it will ask"
    );
    room.apply(Command::Direct(orders(5, &[105, 95, 50], Some(2)).into()));
    assert!(room.deals());
}

#[test]
fn a_hand_that_the_director_did_not_count_is_void_and_is_not_archived() {
    let mut room = Room::dealing();
    let finished = room.fold();
    room.apply(Command::Direct(orders(2, &[100, 100], Some(2)).into()));
    assert!(room.table.books().records().is_empty() && room.deals());
    let in_progress = room.hand();
    room.apply(Command::Direct(orders(3, &[90, 110], Some(3)).into()));
    assert_eq!(
        (room.stacks(), room.voided),
        (vec![90, 110], vec![finished, in_progress])
    );
}

#[test]
fn a_permit_that_comes_while_the_game_is_off_is_played_unprompted_once_it_is_on() {
    let mut room = Room::dealing();
    room.table.set_disabled(true);
    room.apply(Command::Direct(orders(2, &[100, 100], Some(2)).into()));
    for _ in 0..3 {
        room.now = room.table.next_wake().expect("another try");
        room.table.wake(&mut Step::new(room.now, &mut room.rng));
        assert!(room.table.rules().turn().is_none());
    }
    room.table.set_disabled(false);
    assert!(room.deals());
}

#[test]
fn after_a_rollback_it_gives_up_its_permit_and_its_next_deck() {
    let mut room = Room::dealing();
    let (hand, commitment) = (room.hand(), room.table.view(None).game.next_commitment);
    room.apply(Command::Diverged { epoch: 0 });
    assert!(!room.deals() && room.voided == [hand]);
    let report = room.table.report().unwrap();
    assert_eq!((report.ticket, report.round), (Some(ticket(1)), None));
    let books = room.table.books();
    let late = (
        orders(1, &[100, 100], Some(1)),
        books.shipment(books.head().clone()),
    );
    room.apply(Command::Reported(None, late.into()));
    assert!(!room.deals(), "an older answer gives no permit back");
    // The director's database has gone back too.
    room.answer(orders(0, &[100, 100], Some(2)));
    assert_ne!(room.table.view(None).game.next_commitment, commitment);
    assert!(room.deals());
}
