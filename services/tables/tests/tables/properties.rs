//! Random commands, joins and leaves against one table, checked in the form that clients get.

use std::collections::BTreeMap;
use std::time::Duration;

use croupier_api::tables::v1 as pb;
use croupier_bots::BotTable;
use croupier_client::apply_event;
use croupier_game::{Chips, Game, PlayerId, Step, Timestamp};
use croupier_holdem::hand::{Action, BlindKind, Rake};
use croupier_holdem::table::*;
use croupier_rooms::RoomId;
use croupier_tables::wire;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha20Rng;

const SEEDS: u64 = 60;
const STEPS: usize = 500;

struct World {
    game: BotTable,
    now: Timestamp,
    rng: ChaCha20Rng,
    people: Vec<PlayerId>,
    /// Each viewer's first snapshot, and every event since. The first is a spectator's.
    mirrors: Vec<pb::Table>,
    /// The ledger: each open stake's balance, and what it has been given.
    stakes: BTreeMap<StakeId, (Chips, Chips)>,
    big_blind: Option<SeatNumber>,
    /// Whether it has moved in this hand.
    has_moved: bool,
    hands: usize,
}

fn snapshot(game: &BotTable, viewer: PlayerId) -> pb::Table {
    wire::table(&RoomId::from_bits(1), game.view(Some(viewer)))
}

fn stored(game: &BotTable) -> Vec<u8> {
    rmp_serde::to_vec_named(game).expect("a storable table")
}

impl World {
    fn new(seed: u64) -> Self {
        let mut rng = ChaCha20Rng::seed_from_u64(seed);
        let limit = [Limit::NoLimit, Limit::PotLimit, Limit::FixedLimit][seed as usize % 3];
        let (seats, ante) = (rng.random_range(2..=9), rng.random_range(0..=1) * 3);
        let draft = Draft {
            limit,
            seat_count: Some(seats),
            ante,
            big_blind_ante: ante > 0 && rng.random(),
            allow_straddle: limit != Limit::FixedLimit,
            min_buy_in: Some(10),
            max_buy_in: Some(120),
            return_window: Duration::from_secs(seed % 2 * 60),
            bot_count: rng.random_range(0..2),
            ..Draft::default()
        };
        let (now, mut settings) = (Timestamp::from_millis(1), draft.check().expect("settings"));
        settings.rake = (seed % 4 < 2).then_some(Rake {
            basis_points: 750,
            cap: (seed % 8 < 4).then_some(Chips(9)),
            no_flop_no_drop: seed % 16 < 8,
        });
        let table = Table::open(settings, Door::house(), now, &mut rng);
        // Half of the tables keep to format 1, which must hold all that viewers can see.
        let game = BotTable::from(if seed.is_multiple_of(2) {
            table.restricted()
        } else {
            table
        });
        let people: Vec<_> = (0..=seats as u64 + 1).map(PlayerId::person).collect();
        Self {
            mirrors: people.iter().map(|id| snapshot(&game, *id)).collect(),
            game,
            now,
            rng,
            people,
            stakes: BTreeMap::new(),
            big_blind: None,
            has_moved: false,
            hands: 0,
        }
    }

    /// Runs a command, or with `None` a wake, and checks all that must hold after any step.
    fn step(&mut self, command: Option<Command>) {
        let before = self.game.clone();
        let mut step = Step::new(self.now, &mut self.rng);
        match command.map(|command| self.game.apply(command, &mut step)) {
            None => self.game.wake(&mut step),
            Some(Ok(_)) => {}
            Some(Err(refusal)) => {
                let unchanged = step.events.is_empty() && stored(&self.game) == stored(&before);
                return assert!(unchanged, "{refusal} changed the table");
            }
        }
        for (audience, event) in step.events {
            self.has_moved &= !matches!(event, Event::Game(HandEvent::HandStarted(_)));
            self.check_big_blind(&event);
            self.hands += usize::from(matches!(event, Event::Game(HandEvent::HandEnded(..))));
            let event = wire::event(event);
            for (viewer, mirror) in self.people.iter().zip(&mut self.mirrors) {
                if audience.includes(Some(*viewer)) {
                    apply_event(mirror, &viewer.to_string(), &event);
                }
            }
        }
        if self.rng.random_bool(0.1) {
            let has_rake = stored(&self.game).windows(5).any(|key| key == b"\xa4rake");
            assert!(!(has_rake && self.game.table.is_restricted()));
            self.game = rmp_serde::from_read(&mut &stored(&self.game)[..]).expect("a table");
        }
        let index = self.rng.random_range(0..self.people.len());
        assert_eq!(
            self.mirrors[index],
            snapshot(&self.game, self.people[index])
        );
        self.check_chips();
    }

    /// The big blind moves to the very next player who is dealt in.
    fn check_big_blind(&mut self, event: &Event) {
        let &Event::Game(HandEvent::Acted {
            seat, wager, stack, ..
        }) = event
        else {
            return;
        };
        let is_ready = |seat: &&pb::Seat| {
            let statuses = [pb::SeatStatus::Playing, pb::SeatStatus::Waiting];
            statuses.contains(&seat.status()) && !seat.leaving
        };
        let ready = self.mirrors[0].seats.iter().filter(is_ready);
        let after = |last: SeatNumber| {
            let numbers = ready.map(|seat| SeatNumber(seat.seat as u8));
            numbers.min_by_key(|number| number.0.wrapping_sub(last.0 + 1))
        };
        match (wager, self.big_blind.and_then(after)) {
            (Wager::Blind(BlindKind::Big), due) => {
                assert_eq!(
                    seat,
                    due.unwrap_or(seat),
                    "it was last in {:?}",
                    self.big_blind
                );
                self.big_blind = Some(seat);
            }
            // A big blind whose last chips go on the ante has nothing to post.
            (Wager::Ante, Some(due)) if due == seat && stack == Chips::ZERO && !self.has_moved => {
                self.big_blind = Some(seat);
                self.has_moved = true;
            }
            _ => {}
        }
    }

    /// Every chip is in a stack or the pot, and the ledger plus the outbox says the same.
    fn check_chips(&self) {
        let view = self.game.view(None);
        if let Some(hand) = &view.game.hand {
            let pots = hand.pots.iter().map(|pot| pot.amount);
            let bets = hand.players.iter().map(|player| player.bet);
            assert_eq!(pots.chain(bets).sum::<Chips>(), hand.total_pot);
        }
        let mut stakes = self.stakes.clone();
        post(&mut stakes, self.game.table.books().entries());
        let held = self
            .game
            .table
            .holdings()
            .filter(|held| held.funded.is_positive());
        let held = held.map(|held| (held.stake, (held.chips, held.funded)));
        assert_eq!(held.collect::<BTreeMap<_, _>>(), stakes);
    }

    /// What a client is offered is exactly what the table accepts.
    fn check_offer(&mut self) {
        use pb::ActionKind as Kind;
        let Some((player, turn)) = self.game.table.rules().turn() else {
            return;
        };
        let offer = self.mirrors[0].hand.clone().and_then(|hand| hand.turn);
        let offer = offer.expect("a turn");
        let offers = |kind| offer.legal_actions().any(|offered| offered == kind);
        let (min, max) = (offer.min_amount, offer.max_amount);
        let raises = [min - 1, min, max, max + 1, self.rng.random_range(0..150)].map(|to| {
            let fits = (offers(Kind::Bet) || offers(Kind::Raise)) && (min..=max).contains(&to);
            (Move::Plain(Action::RaiseTo(Chips(to))), fits)
        });
        let others = [
            (Move::Plain(Action::Fold), offers(Kind::Fold)),
            (Move::Plain(Action::Check), offers(Kind::Check)),
            (Move::Plain(Action::Call), offers(Kind::Call)),
            (Move::AllIn, offers(Kind::AllIn)),
        ];
        for (action, offered) in raises.into_iter().chain(others) {
            let command = Command::Seated(
                player,
                Request::Play(Play::Act {
                    turn: turn.id,
                    action,
                }),
            );
            let mut step = Step::new(self.now, &mut self.rng);
            let accepted = self.game.clone().apply(command, &mut step).is_ok();
            assert_eq!(accepted, offered, "{action:?} against {offer:?}");
        }
    }

    fn ledger_answer(&mut self) -> Command {
        let (table, books) = (&self.game.table, self.game.table.books());
        let mut head = books.head().clone();
        if books.is_recovering() {
            let stake = |(id, (balance, funded)): (&StakeId, &(Chips, Chips))| LedgerStake {
                id: *id,
                balance: *balance,
                funded: *funded,
            };
            let stakes = self.stakes.iter().map(stake).collect();
            return Command::Restore {
                epoch: head.epoch,
                head,
                stakes,
            };
        }
        if let Some(Funding {
            transfer,
            stake,
            amount,
            ..
        }) = table.fundings().next()
        {
            let total = self.rng.random_bool(0.9).then(|| {
                let (balance, funded) = self.stakes.entry(stake).or_default();
                (*balance, *funded) = (*balance + amount, *funded + amount);
                *funded
            });
            return Command::Funded { transfer, total };
        }
        post(&mut self.stakes, books.entries());
        head.sequence += books.entries().len() as i64;
        Command::Shipped(books.shipment(head))
    }

    fn random_request(&mut self) -> Request {
        let (hand, rng) = (self.game.view(None).game.hand, &mut self.rng);
        let amount = Chips(rng.random_range(0..130));
        match (rng.random_range(0..10), hand) {
            (0, _) => Request::Leave {
                after_hand: rng.random(),
            },
            (1, _) => Request::SitOut,
            (2 | 3, _) => Request::Play(Play::SitIn {
                wait_for_big_blind: rng.random(),
            }),
            (4, _) => Request::Play(Play::Straddle(rng.random())),
            (5, Some(hand)) => Request::Play(Play::Show { hand: hand.id }),
            (6, Some(hand)) => {
                let choices = [AdvanceAction::CheckOrFold, AdvanceAction::CallUpTo(amount)];
                Request::Play(Play::ActInAdvance {
                    hand: hand.id,
                    street: hand.street,
                    action: choices.choose(rng).copied(),
                })
            }
            (7, _) => Request::SetAutoTopUp(rng.random_bool(0.5).then_some(AutoTopUp {
                up_to: Chips::ZERO,
                below: amount,
            })),
            _ => Request::TopUp {
                amount: Some(amount),
            },
        }
    }

    fn random_command(&mut self) -> Option<Command> {
        let person = self.people[self.rng.random_range(1..self.people.len())];
        let turn = self
            .game
            .table
            .rules()
            .turn()
            .filter(|(player, _)| !player.is_bot());
        Some(match (self.rng.random_range(0..200), turn) {
            (0, _) => Command::Diverged { epoch: 0 },
            (1..30, _) => Command::Join(
                person,
                Join {
                    seat: Some(SeatNumber(self.rng.random_range(0..20))).filter(|seat| seat.0 < 10),
                    buy_in: Some(Chips(self.rng.random_range(5..125))),
                    choices: HandChoices {
                        wait_for_big_blind: self.rng.random(),
                        ..HandChoices::default()
                    },
                    ..Join::default()
                },
            ),
            (30..33, _) => Command::Wait {
                player: person,
                name: String::new(),
                invite_code: None,
            },
            (33..65, _) => Command::Seated(person, self.random_request()),
            (65..100, _) => self.ledger_answer(),
            (100..190, Some((player, turn))) => {
                let raise = Action::RaiseTo(Chips(self.rng.random_range(1..6) * 10));
                let call = turn.legal.check_or_call();
                let moves = [Action::Fold, call, call, call, raise].map(Move::Plain);
                let action = moves
                    .get(self.rng.random_range(0..6))
                    .copied()
                    .unwrap_or(Move::AllIn);
                Command::Seated(
                    player,
                    Request::Play(Play::Act {
                        turn: turn.id,
                        action,
                    }),
                )
            }
            _ => {
                self.skip_to_wake();
                return None;
            }
        })
    }

    fn skip_to_wake(&mut self) {
        let at = self
            .game
            .next_wake()
            .unwrap_or(self.now + Duration::from_secs(1));
        self.now = self.now.max(at);
    }
}

fn post(stakes: &mut BTreeMap<StakeId, (Chips, Chips)>, entries: &[Entry]) {
    for entry in entries {
        match entry {
            Entry::CashOut(stake) => assert!(stakes.remove(stake).is_some(), "paid twice"),
            Entry::Hand { results, house, .. } => {
                assert_eq!(
                    results.iter().map(|(_, won)| *won).sum::<Chips>() + *house,
                    Chips::ZERO
                );
                for (stake, won) in results {
                    stakes.get_mut(stake).expect("an open stake").0 += *won;
                }
            }
        }
    }
}

#[test]
fn a_table_keeps_its_invariants_whatever_it_is_asked() {
    let mut hands = 0;
    for seed in 0..SEEDS {
        println!("seed {seed}");
        let mut world = World::new(seed);
        for _ in 0..STEPS {
            let command = world.random_command();
            world.step(command);
            world.check_offer();
        }
        hands += world.hands;

        // Left alone, every hand ends, everyone is cashed out, and the table goes to sleep.
        for _ in 0..2_000 {
            if world.game.table.work_due().is_some() {
                let answer = world.ledger_answer();
                world.step(Some(answer));
            } else if world.game.next_wake().is_some() {
                world.skip_to_wake();
                world.step(None);
            }
        }
        assert_eq!((world.game.next_wake(), world.stakes.len()), (None, 0));
        assert_eq!(world.game.view(None).game.hand, None);
    }
    assert!(
        hands > SEEDS as usize * 10,
        "only {hands} hands were played"
    );
}
