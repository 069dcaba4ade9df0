//! Stacked rounds, among them each fault that other engines have had, and random ones.

use Action::*;
use croupier_blackjack::*;
use croupier_cards::Card;
use croupier_game::Chips;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// One player's round, from a shoe in this order: theirs, the upcard, theirs, the hole card, the rest.
struct Stacked {
    round: Round,
    cards: std::vec::IntoIter<Card>,
}

impl Stacked {
    fn new(rules: HouseRules, (bet, behind): (i64, i64), ranks: &str) -> Self {
        let cards = ranks
            .split(' ')
            .map(|rank| format!("{rank}s").parse().unwrap());
        let mut cards = cards.collect::<Vec<Card>>().into_iter();
        let round = Round::deal(rules, &[(Chips(bet), Chips(behind))], &mut || {
            cards.next().unwrap()
        });
        Self { round, cards }
    }

    fn usual(ranks: &str) -> Self {
        Self::new(HouseRules::default(), (10, 100), ranks)
    }

    fn act(&mut self, action: Action) -> Result<(), Refusal> {
        self.round
            .act(0, action, &mut || self.cards.next().unwrap())
    }

    fn insure(mut self, is_taken: bool) -> Self {
        self.round
            .insure(0, is_taken, &mut || self.cards.next().unwrap())
            .unwrap();
        self
    }

    /// The net after these actions, which must end the round and use every card.
    #[track_caller]
    fn net(mut self, actions: &[Action]) -> i64 {
        actions.iter().for_each(|&action| self.act(action).unwrap());
        assert_eq!(self.cards.len(), 0);
        self.round.nets().unwrap()[0].0
    }
}

#[test]
fn an_ace_drops_to_one() {
    assert_eq!(
        Stacked::usual("A T 6 8 9 A 3").net(&[Hit, Hit, Hit, Stand]),
        10
    );
    assert_eq!(Stacked::usual("T 5 7 A K 2").net(&[Stand]), -10);
}

#[test]
fn twenty_one_after_a_split_is_not_blackjack() {
    assert_eq!(Stacked::usual("A 9 A T K Q").net(&[Split]), 20);
    assert_eq!(Stacked::usual("A 6 A 5 K Q J").net(&[Split]), 0);
}

#[test]
fn insurance_pays_two_to_one() {
    assert_eq!(Stacked::usual("9 A 9 K").insure(true).net(&[]), 0);
    assert_eq!(Stacked::usual("9 A 9 K").insure(false).net(&[]), -10);
    assert_eq!(Stacked::usual("T A T 8").insure(true).net(&[Stand]), 5);
    assert_eq!(Stacked::usual("A A K K").insure(true).net(&[]), 10);
}

#[test]
fn two_blackjacks_push() {
    assert_eq!(Stacked::usual("A K K A").net(&[]), 0);
    assert_eq!(Stacked::usual("A K K 6").net(&[]), 15);
}

#[test]
fn a_short_stack_cannot_double_split_or_insure() {
    let mut short = Stacked::new(HouseRules::default(), (10, 4), "5 A 5 7");
    assert_eq!(
        [Double, Split].map(|action| short.act(action)),
        [Err(Refusal::NotAllowed); 2]
    );
    assert_eq!(short.net(&[Stand]), -10);
    let mut once = Stacked::new(HouseRules::default(), (10, 10), "8 T 8 7 3 8");
    once.act(Split).unwrap();
    assert_eq!(once.act(Double), Err(Refusal::NotAllowed));
    once.act(Stand).unwrap();
    assert_eq!(once.act(Split), Err(Refusal::NotAllowed));
}

#[test]
fn three_cards_cannot_be_split_doubled_or_surrendered() {
    let mut round = Stacked::usual("2 T 2 7 2");
    round.act(Hit).unwrap();
    assert_eq!(
        [Split, Double, Surrender].map(|action| round.act(action)),
        [Err(Refusal::NotAllowed); 3]
    );
}

#[test]
fn half_a_chip_stays_with_the_house() {
    let odd = |rules, ranks| Stacked::new(rules, (7, 0), ranks);
    let usual = HouseRules::default();
    assert_eq!(odd(usual, "A 9 K 9").net(&[]), 10);
    assert_eq!(
        odd(
            HouseRules {
                blackjack_pays: Payout::SixToFive,
                ..usual
            },
            "A 9 K 9"
        )
        .net(&[]),
        8
    );
    assert_eq!(odd(usual, "T T 6 5").net(&[Surrender]), -4);
}

#[test]
fn without_a_peek_a_blackjack_takes_every_bet() {
    let rules = HouseRules {
        dealer_peeks: false,
        ..HouseRules::default()
    };
    assert_eq!(
        Stacked::new(rules, (10, 100), "5 K 6 A T").net(&[Double]),
        -20
    );
}

#[test]
fn a_hint_does_not_depend_on_the_hole_card() {
    let [low, high] = ["T T 6 2", "T T 6 K"].map(|ranks| Stacked::usual(ranks).round);
    assert_eq!(
        (low.situation(), low.dealer_shows()),
        (high.situation(), high.dealer_shows())
    );
    let values = Odds::new(HouseRules::default()).values(&low.situation().unwrap());
    let order: Vec<_> = values.iter().map(|value| value.0).collect();
    assert_eq!(order, [Surrender, Hit, Stand, Double]);
    assert!((values[0].1 + 0.5).abs() < 1e-12);
}

#[test]
fn random_rounds_end_and_nobody_loses_more_than_they_had() {
    for seed in 0..5_000 {
        let (mut rng, mut shuffle) = (
            ChaCha8Rng::seed_from_u64(seed),
            ChaCha8Rng::seed_from_u64(!seed),
        );
        let rules = HouseRules {
            decks: rng.random_range(1..=2),
            dealer_peeks: rng.random(),
            resplit_aces: rng.random(),
            hit_split_aces: rng.random(),
            ..HouseRules::default()
        };
        let bet = |_| {
            (
                Chips(rng.random_range(1..20)),
                Chips(rng.random_range(0..60)),
            )
        };
        let bets: Vec<_> = (0..1 + seed % 7).map(bet).collect();
        let mut shoe = Shoe::new(&rules, |bound| shuffle.random_range(0..bound));
        let draw = &mut || shoe.draw();
        let mut round = Round::deal(rules, &bets, draw);
        while round.next() != Next::Over {
            assert_eq!(round.dealer_shows().len(), 1);
            let before = round.clone();
            assert_eq!(
                round.act(7, Stand, &mut || unreachable!()),
                Err(Refusal::OutOfTurn)
            );
            assert_eq!(round, before);
            match round.next() {
                Next::Insurance { player, .. } => round.insure(player, rng.random(), draw),
                Next::Action { player, legal, .. } => {
                    round.act(player, legal.iter().choose(&mut rng).unwrap(), draw)
                }
                Next::Over => Ok(()),
            }
            .unwrap();
        }
        for ((player, net), (bet, behind)) in
            round.players().iter().zip(round.nets().unwrap()).zip(bets)
        {
            let staked = player.insurance + player.hands.iter().map(|hand| hand.bet).sum();
            assert_eq!(staked + player.behind, bet + behind, "seed {seed}");
            assert!(
                player.behind >= Chips::ZERO && -staked <= net && player.hands.len() <= 4,
                "seed {seed}"
            );
        }
    }
}
