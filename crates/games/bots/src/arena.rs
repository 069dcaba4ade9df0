//! Bots against bots, in duplicate.
//!
//! Each deal is played once for every seat, with the players moved round by one, so that everyone
//! holds every hand. Deals are grouped into sessions, which start among strangers and depend only on
//! the seed and their number: they may be played in any order, on any number of threads.

use croupier_cards::Card;
use croupier_game::Chips;
use croupier_holdem::hand::{Blind, Entrant, History, Position, Setup, Structure};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};

use crate::dealer::Dealer;
use crate::{Habits, Player, Story};

/// The deals for which players remember each other.
pub const SESSION_DEALS: u64 = 500;
/// The big blind, in chips.
pub const BIG_BLIND: Chips = Chips(100);

/// One seat in the arena.
#[derive(Clone, Copy, Debug)]
pub struct Seat {
    /// Who sits there.
    pub player: Player,
    /// Whether they compare cards with the other seats that do.
    pub colludes: bool,
    /// Seats with the same number, counted from 0, are scored together.
    pub score: usize,
}

/// A match. Stacks are reset for every hand.
#[derive(Clone, Debug)]
pub struct Arena {
    /// The players, clockwise.
    pub seats: Vec<Seat>,
    /// How much may be bet, given [`BIG_BLIND`].
    pub structure: Structure,
    /// Everyone's chips at the start of a hand.
    pub stack: Chips,
    /// How many deals are played.
    pub deals: u64,
    /// The same seed gives the same match.
    pub seed: u64,
}

/// How one player has fared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    deals: u64,
    hands: u64,
    entered: u64,
    raised: u64,
    /// The sum of each deal's winnings, and of their squares.
    chips: i128,
    squares: i128,
}

impl Score {
    /// Adds other deals to these.
    pub fn merge(&mut self, other: &Self) {
        self.deals += other.deals;
        self.hands += other.hands;
        self.entered += other.entered;
        self.raised += other.raised;
        self.chips += other.chips;
        self.squares += other.squares;
    }

    pub(crate) fn add_hand(&mut self, story: &Story, position: Position) {
        let (entered, raised) = story.preflop_play(position);
        self.hands += 1;
        self.entered += u64::from(entered);
        self.raised += u64::from(raised);
    }

    /// Adds the winnings of all the hands of one deal.
    pub(crate) fn add_deal(&mut self, chips: i128) {
        self.deals += 1;
        self.chips += chips;
        self.squares += chips * chips;
    }

    /// The big blinds won in a hundred hands.
    pub fn bb_per_100(&self) -> f64 {
        self.rate(self.chips as f64)
    }

    /// The half-width of the 95% interval of that, with each deal as one sample. One deal has none.
    pub fn ci95(&self) -> Option<f64> {
        let (deals, chips) = (self.deals as f64, self.chips as f64);
        let variance = (self.squares as f64 - chips * chips / deals) / (deals - 1.0);
        (self.deals > 1).then(|| self.rate(1.96 * (variance.max(0.0) * deals).sqrt()))
    }

    /// The share of hands in which they put in chips by choice before the flop.
    pub fn vpip(&self) -> f64 {
        self.entered as f64 / self.hands as f64
    }

    /// The share of hands in which they raised before the flop.
    pub fn pfr(&self) -> f64 {
        self.raised as f64 / self.hands as f64
    }

    fn rate(&self, chips: f64) -> f64 {
        100.0 * chips / BIG_BLIND.0 as f64 / self.hands as f64
    }
}

/// Why a match could not be played.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;

impl Arena {
    /// How many sessions the deals make.
    pub fn sessions(&self) -> u64 {
        self.deals.div_ceil(SESSION_DEALS)
    }

    /// Plays one session, and gives its scores. `watch` is shown each finished hand, with the index
    /// of the seat at each position.
    pub fn play(
        &self,
        session: u64,
        mut watch: impl FnMut(&History, &[usize]),
    ) -> Result<Vec<Score>, Failure> {
        let count = self.seats.len();
        let scored = self
            .seats
            .iter()
            .map(|seat| seat.score + 1)
            .max()
            .unwrap_or(0);
        let mut scores = vec![Score::default(); scored];
        let mut rng = session_rng(self.seed, session);
        // A table for each turn of the seats, so that nobody learns from cards that they will hold.
        let mut tables = vec![vec![Habits::default(); count]; count];
        let first = session * SESSION_DEALS;
        for deal in first..self.deals.min(first + SESSION_DEALS) {
            let mut deck = Card::ALL;
            deck.shuffle(&mut rng);
            let luck = rng.next_u64();
            let mut winnings = vec![0; scored];
            for (turn, habits) in tables.iter_mut().enumerate() {
                let order: Vec<_> = (0..count)
                    .map(|position| (position + turn + deal as usize) % count)
                    .collect();
                let by_position: Vec<_> = order.iter().map(|&seat| habits[seat].clone()).collect();
                let (history, story) = self.play_hand(&order, &by_position, &deck, luck)?;
                for (position, &seat) in order.iter().enumerate() {
                    habits[seat].learn(&story, position);
                    let index = self.seats[seat].score;
                    winnings[index] +=
                        i128::from((history.finishing_stacks[position] - self.stack).0);
                    scores[index].add_hand(&story, position);
                }
                watch(&history, &order);
            }
            for (score, chips) in scores.iter_mut().zip(winnings) {
                score.add_deal(chips);
            }
        }
        Ok(scores)
    }

    /// `luck` seeds the players' own choices, which repeat with the cards so that they too cancel out.
    fn play_hand(
        &self,
        order: &[usize],
        habits: &[Habits],
        deck: &[Card],
        luck: u64,
    ) -> Result<(History, Story), Failure> {
        let dealer = Dealer::new(deck, order.len());
        let seat = |position: Position| self.seats[order[position]];
        let holes = dealer.holes().iter().copied().enumerate();
        let team: Vec<_> = holes
            .filter(|&(position, _)| seat(position).colludes)
            .collect();
        let setup = blinds_of(order.len(), self.structure, self.stack);
        dealer.play(setup, habits, |situation| {
            let turn = situation.story.moves.len() as u64;
            let rng = &mut Xoshiro256PlusPlus::seed_from_u64(luck ^ turn);
            let seat = seat(situation.position);
            match seat.colludes {
                true => seat.player.collude(situation, &team, rng),
                false => seat.player.decide(situation, rng),
            }
        })
    }
}

/// A hand with equal stacks, and no forced bets but the two blinds.
pub(crate) fn blinds_of(seats: usize, structure: Structure, stack: Chips) -> Setup {
    let (small, big) = if seats == 2 { (1, 0) } else { (0, 1) };
    let entrant = |position| Entrant {
        stack,
        ante: Chips::ZERO,
        blind: match position {
            _ if position == small => Some(Blind::small(BIG_BLIND / 2)),
            _ => (position == big).then(|| Blind::big(BIG_BLIND)),
        },
    };
    Setup {
        structure,
        entrants: (0..seats).map(entrant).collect(),
        trim_antes: true,
        rake: None,
    }
}

pub(crate) fn session_rng(seed: u64, session: u64) -> Xoshiro256PlusPlus {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    Xoshiro256PlusPlus::seed_from_u64(rng.next_u64() ^ session)
}
