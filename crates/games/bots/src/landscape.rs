//! How good every holding is on one board.

use std::array;
use std::sync::LazyLock;

use croupier_cards::{CardSet, Holding, Strength, Suit, evaluate};

use crate::chart;

/// Holdings are sorted into this many grades, the best last.
pub const GRADES: usize = 256;

/// A grade for every holding: its place among made hands, raised by what it is drawing to.
#[derive(Clone)]
pub struct Landscape([u8; Holding::COUNT]);

static PREFLOP: LazyLock<Landscape> = LazyLock::new(|| {
    let mut grades = [0; Holding::COUNT];
    Holding::all()
        .for_each(|holding| grades[holding.index()] = grade(1.0 - chart::raising(holding)));
    Landscape(grades)
});

fn grade(value: f64) -> u8 {
    (value * GRADES as f64) as u8
}

/// Holdings that make the same hand and have the same draw.
struct Group {
    strength: Strength,
    outs: u32,
    size: u32,
}

impl Landscape {
    pub fn of(board: CardSet) -> Self {
        if board.len() < 3 {
            return PREFLOP.clone();
        }
        let suited = Suit::ALL.map(|suit| board.ranks_in(suit).count_ones());
        let mut groups: Vec<Group> = Vec::with_capacity(256);
        // Short of a flush, a holding is its two ranks and whether it draws to one.
        let mut by_ranks = [[[None; 2]; 13]; 13];
        let mut group_of = [0; Holding::COUNT];
        for holding in Holding::all().filter(|&holding| !board.intersects(holding.into())) {
            let [a, b] = holding.cards();
            let on_board = [a, b].map(|card| suited[usize::from(card.suit().index())]);
            let longest = on_board[0].max(on_board[1]) + 1 + u32::from(a.suit() == b.suit());
            let mut new_group = || {
                let (strength, outs) = (evaluate(board | holding.into()), outs(holding, board));
                groups.push(Group {
                    strength,
                    outs,
                    size: 0,
                });
                groups.len() as u16 - 1
            };
            let [high, low] = [a, b].map(|card| usize::from(card.rank().index()));
            let index = match longest {
                5.. => new_group(),
                _ => *by_ranks[high][low][usize::from(longest == 4)].get_or_insert_with(new_group),
            };
            groups[usize::from(index)].size += 1;
            group_of[holding.index()] = index;
        }
        let grades = grade_groups(&groups, board);
        Self(array::from_fn(|index| grades[usize::from(group_of[index])]))
    }

    pub fn grade(&self, holding: Holding) -> usize {
        self.0[holding.index()].into()
    }

    /// Every holding's grade, in index order.
    pub fn grades(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|&grade| grade.into())
    }

    /// From 0 for the worst holding to 1 for the best.
    pub fn value(&self, holding: Holding) -> f64 {
        (self.grade(holding) as f64 + 0.5) / GRADES as f64
    }
}

fn grade_groups(groups: &[Group], board: CardSet) -> Vec<u8> {
    let total: u32 = groups.iter().map(|group| group.size).sum();
    let mut order: Vec<_> = groups.iter().map(|group| group.strength).zip(0..).collect();
    order.sort_unstable();
    let (mut grades, mut weaker) = (vec![0; groups.len()], 0);
    for equals in order.chunk_by(|a: &(_, usize), b| a.0 == b.0) {
        let size: u32 = equals.iter().map(|&(_, index)| groups[index].size).sum();
        let made = (f64::from(weaker) + f64::from(size) / 2.0) / f64::from(total);
        weaker += size;
        for &(_, index) in equals {
            // On the flop, a flush draw ranks with a small pair. On the turn it is well behind.
            let outs = f64::from(groups[index].outs);
            let draw = outs / (outs + if board.len() == 3 { 3.6 } else { 7.0 });
            let (high, low) = (made.max(draw), made.min(draw));
            grades[index] = grade(high + (1.0 - high) * low / 2.0);
        }
    }
    grades
}

/// The cards that would give a holding a straight or a flush which the board alone does not have.
pub fn outs(holding: Holding, board: CardSet) -> u32 {
    if !(3..=4).contains(&board.len()) {
        return 0;
    }
    let all = board | holding.into();
    let straights = (completing(ranks(all)) & !completing(ranks(board))).count_ones();
    let is_draw = |suit: Suit| all.ranks_in(suit).count_ones() == 4;
    match holding.cards().iter().any(|card| is_draw(card.suit())) {
        true => 9 + 3 * straights,
        false => 4 * straights,
    }
}

/// The ranks among these cards, as a mask.
pub fn ranks(cards: CardSet) -> u16 {
    Suit::ALL
        .iter()
        .fold(0, |ranks, &suit| ranks | cards.ranks_in(suit))
}

/// The missing ranks that would each make a straight.
pub fn completing(ranks: u16) -> u16 {
    let with_low_ace = ranks << 1 | ranks >> 12;
    let gaps = (0..10).map(|low| 0b11111 << low & !with_low_ace);
    let single = gaps
        .filter(|gap: &u16| gap.is_power_of_two())
        .fold(0, |all, gap| all | gap);
    single >> 1 | (single & 1) << 12
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holding(text: &str) -> Holding {
        Holding::from_set(text.parse().unwrap()).unwrap()
    }

    #[test]
    fn draws_count_their_outs() {
        for (hole, board, expected) in [
            ("9h8h", "7h6h2c", 15),
            ("9s8d", "7h6h2c", 8),
            ("As2d", "3h4hKc", 4),
            ("AhKd", "7h6h2h", 9),
            ("AsKd", "7h6h5h4h", 0),
            ("9h8h", "7h6h2cKsKd", 0),
        ] {
            assert_eq!(
                outs(holding(hole), board.parse().unwrap()),
                expected,
                "{hole} on {board}"
            );
        }
    }

    #[test]
    fn a_draw_ranks_between_a_good_pair_and_nothing() {
        let flop = Landscape::of("Kh8h3c".parse().unwrap());
        let order = ["8s8d", "AsKd", "5h4h", "QsJd", "5s4d"].map(|text| flop.grade(holding(text)));
        assert!(order.is_sorted_by(|a, b| a > b), "{order:?}");
    }

    #[test]
    fn on_the_river_no_better_hand_has_a_lower_grade() {
        for board in ["Kh8h3c9d2s", "Kh8h3h9h9s", "Ah8h3h9h2h", "Th9h8h8s8d"] {
            let board: CardSet = board.parse().unwrap();
            let river = Landscape::of(board);
            let live = Holding::all().filter(|&holding| !board.intersects(holding.into()));
            let mut all: Vec<_> = live
                .map(|h| (evaluate(board | h.into()), river.grade(h)))
                .collect();
            all.sort();
            assert!(all.is_sorted_by_key(|&(_, grade)| grade), "{board}");
        }
    }
}
