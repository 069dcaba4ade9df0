//! Every way to finish the board, taking only one of those that differ by a mere renaming of suits.

use arrayvec::ArrayVec;

use super::spot::{BOARD_CARDS, Candidate, Spot};
use crate::seven::Partial;
use crate::{Card, CardSet, Holding, Rank, Suit};

/// The ranks still to come, each with its number of cards.
type Pattern = ArrayVec<(Rank, u8), BOARD_CARDS>;

/// A permutation of the suits, as the image of each of the sixteen sets of suits.
#[derive(Clone, Copy)]
struct Renaming([u8; 16]);

impl Renaming {
    fn all() -> impl Iterator<Item = Self> {
        let every_map = (0..=u8::MAX).map(|code| [0, 2, 4, 6].map(|at| 1_u8 << (code >> at & 3)));
        every_map
            .map(|images| {
                let image = |set| (0..4).fold(0, |to, i| to | (images[i] * (set as u8 >> i & 1)));
                Self(std::array::from_fn(image))
            })
            .filter(|renaming| renaming.0[0b1111] == 0b1111)
    }

    fn card(self, card: Card) -> Card {
        let suit = self.0[1 << card.suit().index()].trailing_zeros();
        Card::new(card.rank(), Suit::ALL[suit as usize])
    }

    fn keeps_cards(self, cards: CardSet) -> bool {
        cards.iter().all(|card| cards.contains(self.card(card)))
    }

    fn keeps_range(self, candidates: &[Candidate]) -> bool {
        let mut weights = [0; Holding::COUNT];
        for candidate in candidates {
            weights[candidate.holding.index()] = candidate.weight;
        }
        candidates.iter().all(|candidate| {
            let [a, b] = candidate.holding.cards().map(|card| self.card(card));
            Holding::new(a, b).is_some_and(|image| weights[image.index()] == candidate.weight)
        })
    }
}

/// A whole board, and how many boards it stands for.
#[derive(Clone, Copy)]
pub(super) struct Board {
    pub hand: Partial,
    pub copies: u32,
}

pub(super) struct Boards {
    start: Partial,
    /// For each rank, the suits that are left in the deck.
    available: [u8; 13],
    /// For each rank and set of suits, those cards.
    cards: [[Partial; 16]; 13],
    /// The renamings that change nothing about the spot.
    symmetries: Vec<Renaming>,
    patterns: Vec<Pattern>,
    /// The number of boards, counting every copy.
    pub total: u64,
}

impl Boards {
    pub fn new(spot: &Spot) -> Self {
        let symmetries = Renaming::all().filter(|renaming| {
            renaming.keeps_cards(spot.board)
                && renaming.keeps_cards(spot.deck)
                && spot.players.iter().all(|range| renaming.keeps_range(range))
        });
        let of_rank = |rank, suits: usize| -> CardSet {
            let chosen = Suit::ALL
                .into_iter()
                .filter(|s| suits >> s.index() & 1 == 1);
            chosen.map(|suit| Card::new(rank, suit)).collect()
        };
        let in_deck = |rank| {
            let bit = |s: Suit| u8::from(spot.deck.contains(Card::new(rank, s))) << s.index();
            Suit::ALL.map(bit).iter().sum()
        };
        let (deck, to_come) = (spot.deck.len() as u64, spot.cards_to_come());
        let mut boards = Self {
            start: spot.board.into(),
            available: Rank::ALL.map(in_deck),
            cards: Rank::ALL.map(|rank| std::array::from_fn(|suits| of_rank(rank, suits).into())),
            symmetries: symmetries.collect(),
            patterns: Vec::new(),
            total: (0..to_come as u64).fold(1, |ways, i| ways * (deck - i) / (i + 1)),
        };
        boards.list_patterns(&mut Pattern::new(), &Rank::ALL, to_come as u8);
        boards
    }

    /// Roughly how many boards will be visited.
    pub fn estimate(&self) -> f64 {
        (self.total as f64 / self.symmetries.len() as f64).max(self.patterns.len() as f64)
    }

    /// Adds the next boards to `found`, all with the same ranks. False if there are no more.
    pub fn next_group(&mut self, found: &mut Vec<Board>) -> bool {
        let Some(pattern) = self.patterns.pop() else {
            return false;
        };
        let board = Board {
            hand: self.start,
            copies: 1,
        };
        self.choose_suits(&pattern, board, (1 << self.symmetries.len()) - 1, found);
        true
    }

    fn list_patterns(&mut self, pattern: &mut Pattern, ranks: &[Rank], to_come: u8) {
        if to_come == 0 {
            return self.patterns.push(pattern.clone());
        }
        for (i, &rank) in ranks.iter().enumerate() {
            let left = self.available[usize::from(rank.index())].count_ones() as u8;
            for count in 1..=to_come.min(left) {
                pattern.push((rank, count));
                self.list_patterns(pattern, &ranks[i + 1..], to_come - count);
                pattern.pop();
            }
        }
    }

    /// Gives suits to one rank after another. `group` has a bit for each symmetry that the choices so
    /// far have left intact. Of the choices that those map to each other, only the least is followed.
    fn choose_suits(
        &self,
        pattern: &[(Rank, u8)],
        board: Board,
        group: u32,
        found: &mut Vec<Board>,
    ) {
        const SETS_BY_SIZE: [&[u8]; 5] = [
            &[],
            &[1, 2, 4, 8],
            &[3, 5, 6, 9, 10, 12],
            &[7, 11, 13, 14],
            &[15],
        ];
        let Some((&(rank, count), rest)) = pattern.split_first() else {
            return found.push(board);
        };
        let rank = usize::from(rank.index());
        for &suits in SETS_BY_SIZE[usize::from(count)] {
            if suits & !self.available[rank] != 0 {
                continue;
            }
            let (mut orbit, mut intact, mut untried) = (0_u16, 0, group);
            while untried != 0 {
                let index = untried.trailing_zeros();
                untried &= untried - 1;
                let image = self.symmetries[index as usize].0[usize::from(suits)];
                orbit |= 1 << image;
                intact |= u32::from(image == suits) << index;
            }
            if orbit.trailing_zeros() == suits.into() {
                let board = Board {
                    hand: board.hand + self.cards[rank][usize::from(suits)],
                    copies: board.copies * orbit.count_ones(),
                };
                self.choose_suits(rest, board, intact, found);
            }
        }
    }
}
