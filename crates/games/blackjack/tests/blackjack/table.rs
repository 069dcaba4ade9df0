//! Rounds at a shared table.

use std::time::Duration;

use croupier_blackjack::table::*;
use croupier_blackjack::{Action, HouseRules, Next, Odds, Shoe};
use croupier_fair::{Entropy, RoundSeed};
use croupier_game::Chips;
use croupier_table::{BetRefusal, Command, Entry, Refusal, Request, SeatNumber, SeatStatus};
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::support::{PAUSE, Rig, WINDOW, terms};

const TURN: Duration = Duration::from_secs(20);
const STAND: Choice = Choice::Play(Action::Stand);

type Outcome = Result<(), Refusal<Violation>>;

fn settings() -> Settings {
    Settings {
        terms: terms(),
        rules: HouseRules::default(),
        edge_millionths: 3_310,
        max_bet: Chips(300),
        turn_timeout: TURN,
        allow_hints: true,
    }
}

impl Rig<Blackjack> {
    fn stacked(players: u8, ranks: &str) -> Self {
        let mut rig = Self::new(settings(), players, 1);
        let cards = ranks.split(' ').map(|rank| format!("{rank}s").parse());
        rig.order(Command::Order(StackShoe(cards.flatten().collect())));
        rig
    }

    fn bet(&mut self, seat: u8, amount: i64) -> Outcome {
        let bet = Move::Bet {
            round: self.view().unwrap().id,
            amount: Chips(amount),
            entropy: vec![seat],
        };
        self.ask(seat, Request::Play(bet)).map(drop)
    }

    fn decide(&mut self, seat: u8, choice: Choice) -> Outcome {
        let view = self.view().unwrap();
        let (round, turn) = (view.id, view.turn.map_or(0, |turn| turn.id));
        (self.ask(
            seat,
            Request::Play(Move::Decide {
                round,
                turn,
                choice,
            }),
        ))
        .map(drop)
    }

    fn record(&self) -> &Record {
        self.table.books().records().last().unwrap()
    }
}

#[test]
fn a_lone_player_is_dealt_to_at_once_and_sees_no_secret_until_the_end() {
    let mut rig = Rig::<Blackjack>::new(settings(), 1, 3);
    let commitment = rig.view().unwrap().commitment;
    rig.bet(1, 10).unwrap();
    let view = rig.view().unwrap();
    assert!(view.proof.is_none() && view.turn.is_some());
    assert_eq!(view.cards.unwrap().dealer_shows().len(), 1);
    rig.wait(TURN * 2);
    let proof = rig.record().view(None).proof.unwrap();
    assert_eq!(proof.commitment(), commitment);
    assert_eq!(proof.entropy().get(1), Some(&[1][..]));
    assert_ne!(rig.view().unwrap().commitment, commitment);
}

#[test]
fn a_bet_must_fit_the_limits_and_the_stack_and_can_be_taken_back() {
    let mut rig = Rig::stacked(2, "T 7 9 T");
    let (min, max) = (Chips(2), Chips(300));
    for amount in [-5, 1, 301, i64::MAX] {
        assert_eq!(
            rig.bet(1, amount),
            Err(Violation::OutOfRange { min, max }.into())
        );
    }
    let short = Violation::Bet(BetRefusal::StackTooSmall(Chips(200)));
    assert_eq!(rig.bet(1, 201), Err(short.into()));
    rig.bet(1, 50).unwrap();
    assert_eq!(rig.stack(1), Some(150));
    rig.bet(1, 0).unwrap();
    assert_eq!(
        (rig.stack(1), rig.view().unwrap().closes_at),
        (Some(200), None)
    );
}

#[test]
fn a_player_who_lets_two_rounds_go_by_is_no_longer_waited_for() {
    let mut rig = Rig::<Blackjack>::new(settings(), 2, 1);
    for is_waited_for in [true, true, false] {
        let cards = "Ts 7s 9s Th".split(' ').flat_map(str::parse).collect();
        rig.order(Command::Order(StackShoe(cards)));
        rig.bet(1, 10).unwrap();
        assert_eq!(rig.view().unwrap().cards.is_none(), is_waited_for);
        rig.wait(WINDOW);
        assert_eq!(
            rig.bet(2, 10),
            Err(Violation::Bet(BetRefusal::Closed).into())
        );
        rig.decide(1, STAND).unwrap();
        rig.wait(PAUSE);
    }
    let status = |rig: &Rig<_>| rig.table.seats().get(SeatNumber(2)).unwrap().status();
    assert_eq!(status(&rig), SeatStatus::TimedOut);
    rig.bet(2, 10).unwrap();
    assert_eq!(
        (status(&rig), rig.stack(1)),
        (SeatStatus::Playing, Some(230))
    );
}

#[test]
fn leaving_escapes_no_loss_and_holds_nobody_up() {
    let mut rig = Rig::stacked(2, "T T T 6 9 T");
    rig.bet(1, 100).unwrap();
    rig.ask(1, Request::Leave { after_hand: false }).unwrap();
    assert_eq!(rig.bet(1, 0), Err(Refusal::Leaving));
    rig.bet(2, 10).unwrap();
    assert_eq!(
        rig.decide(1, STAND),
        Err(Violation::NotYourTurn(SeatNumber(2)).into())
    );
    rig.decide(2, STAND).unwrap();
    let [Entry::Hand { results, house, .. }, Entry::CashOut(_)] = rig.table.books().entries()
    else {
        panic!("the round must come before the cash-out");
    };
    assert_eq!(
        (results[0].1, *house, rig.stack(1)),
        (Chips(-100), Chips(110), None)
    );
}

#[test]
fn maintenance_calls_off_a_round_with_no_bets_and_lets_another_finish() {
    for has_bet in [false, true] {
        let mut rig = Rig::stacked(2, "T 7 9 T");
        rig.bet(1, if has_bet { 10 } else { 0 }).unwrap();
        rig.order(Command::Maintain(Some(Box::default())));
        assert_eq!(rig.table.is_still(), !has_bet);
        rig.wait(WINDOW + TURN + PAUSE);
        assert!(rig.view().is_none());
        assert_eq!(rig.stack(1), Some(if has_bet { 210 } else { 200 }));
    }
}

#[test]
fn a_review_prices_each_mistake() {
    let (odds, seat) = (Odds::new(HouseRules::default()), SeatNumber(1));
    let mut rig = Rig::stacked(1, "T A T 7 A");
    rig.bet(1, 100).unwrap();
    rig.decide(1, Choice::Insure(true)).unwrap();
    assert_eq!(
        rig.decide(1, Choice::Insure(true)),
        Err(Violation::NotAllowed.into())
    );
    rig.decide(1, STAND).unwrap();
    // 94 of the 309 unseen cards count ten, and standing on 20 is right.
    let review = rig.record().review(seat, &odds);
    assert!((review.mistakes_cost - 50.0 * (1.0 - 3.0 * 94.0 / 309.0)).abs() < 1e-9);
    assert_eq!(
        (review.advice[1].values[0].0, rig.stack(1)),
        (STAND, Some(250))
    );
    assert!((rig.record().odds_cost(Chips(100)) - 0.331).abs() < 1e-9);
}

#[test]
fn surrender_is_priced_as_it_is_paid() {
    let (mut rig, surrender) = (Rig::stacked(1, "T T 6 T"), Choice::Play(Action::Surrender));
    rig.bet(1, 25).unwrap();
    rig.decide(1, surrender).unwrap();
    let review = (rig.record()).review(SeatNumber(1), &Odds::new(HouseRules::default()));
    let (best, worth) = review.advice[0].values[0];
    assert_eq!(
        (best, worth.round(), rig.stack(1)),
        (surrender, -13.0, Some(187))
    );
    assert!((worth + 13.0).abs() < 1e-9);
}

#[test]
fn random_play_keeps_every_chip() {
    let choices = Action::ALL.map(Choice::Play);
    let choices = [&choices[..], &[true, false].map(Choice::Insure)].concat();
    let mut rounds = 0;
    for seed in 0..12 {
        let mut rig = Rig::<Blackjack>::new(settings(), 3, seed);
        for _ in 0..150 {
            let turn = rig.view().and_then(|view| view.turn);
            let (seat, amount) = (rig.rng.random_range(1..=3), rig.rng.random_range(0..70));
            let choice = *choices.choose(&mut rig.rng).unwrap();
            match turn {
                _ if rig.view().is_none() || amount > 55 => rig.wait(WINDOW),
                Some(turn) => drop(rig.decide(turn.seat.0, choice)),
                None => drop(rig.bet(seat, amount)),
            }
        }
        let books = rig.table.books();
        let mut total: Chips = rig.table.holdings().map(|it| it.chips).sum();
        for entry in books.entries() {
            if let Entry::Hand { house, .. } = entry {
                total += *house;
            }
        }
        let is_over = |record: &Record| record.round().unwrap().next() == Next::Over;
        assert!(books.records().iter().all(is_over));
        if rig.table.seats().people() == 3 {
            assert_eq!(total, Chips(600), "{seed}");
            rounds += books.records().len();
        }
    }
    assert!(rounds > 50, "{rounds}");
}

#[test]
fn the_documented_vectors_hold() {
    let doc = include_str!("../../../../../docs/games/fairness.md");
    let entropies: [&[(u8, &[u8])]; 3] =
        [&[], &[(4, &[0xca, 0xfe])], &[(1, &[0]), (200, &[0xff; 32])]];
    for given in entropies {
        let mut seed = RoundSeed::new([1; 32], Entropy::default());
        (given.iter()).for_each(|(seat, bytes)| seed.set_entropy(*seat, bytes).unwrap());
        let cards = seed.draw(|below| {
            let mut shoe = Shoe::new(&HouseRules::default(), below);
            [(); 6].map(|()| shoe.draw().to_string()).join(" ")
        });
        let [one, two] = [37, 38].map(|pockets| seed.draw(|below| below(pockets)));
        let row = format!("| `{}` | `{cards}` | {one} | {two} |", seed.player_seed());
        assert!(doc.contains(&row), "{row}");
        assert!(doc.contains(&seed.commitment().to_string()));
    }
}
