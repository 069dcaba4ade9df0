//! Where each holding stands on one board, and what else the master notices about its cards.

use std::sync::LazyLock;

use arrayvec::ArrayVec;
use croupier_cards::{Card, CardSet, Category, Holding, Rank, Strength, Suit, evaluate};

use crate::chart;
use crate::landscape::{completing, ranks};

/// How many of the network's inputs describe the cards.
pub const CARD_INPUTS: usize = 46;
pub type CardInputs = [f32; CARD_INPUTS];

/// The weight of each holding in three ranges: any two cards, a caller's and a re-raiser's.
pub static RANGES: LazyLock<Vec<[f32; 3]>> = LazyLock::new(|| {
    let within = |place: f64, width: f64| (1.0 / (1.0 + (place / width).powi(4))) as f32;
    let weights = |holding| {
        let (calling, raising) = (chart::calling(holding), chart::raising(holding));
        [1.0, within(calling, 0.3), within(raising, 0.08)]
    };
    Holding::all().map(weights).collect()
});

pub struct Ladder {
    board: ArrayVec<Card, 5>,
    cards: CardSet,
    /// For each holding, the share of each range that it beats now, with ties as halves.
    beats: Vec<[f32; 3]>,
    /// Every possible holding, the weakest first.
    order: Vec<(Strength, Holding)>,
    /// The share of holdings that make a straight or better.
    made: f32,
}

impl Ladder {
    pub fn of(board: &[Card]) -> Self {
        let cards: CardSet = board.iter().collect();
        let mut ladder = Self {
            board: board.iter().copied().take(5).collect(),
            cards,
            beats: Vec::new(),
            order: Vec::new(),
            made: 0.0,
        };
        if board.len() < 3 {
            return ladder;
        }
        let live = Holding::all().filter(|&holding| !cards.intersects(holding.into()));
        let rung = |holding: Holding| (evaluate(cards | holding.into()), holding);
        let mut order: Vec<_> = live.map(rung).collect();
        order.sort_unstable_by_key(|rung| rung.0);
        let ranges = &*RANGES;
        let weigh = |rungs: &[(Strength, Holding)]| -> [f32; 3] {
            std::array::from_fn(|range| rungs.iter().map(|r| ranges[r.1.index()][range]).sum())
        };
        let (total, mut weaker) = (weigh(&order), [0.0; 3]);
        ladder.beats = vec![[0.0; 3]; Holding::COUNT];
        for equals in order.chunk_by(|a, b| a.0 == b.0) {
            let tied = weigh(equals);
            let beats = std::array::from_fn(|at| (weaker[at] + tied[at] / 2.0) / total[at]);
            for rung in equals {
                ladder.beats[rung.1.index()] = beats;
            }
            weaker = std::array::from_fn(|at| weaker[at] + tied[at]);
        }
        let below = order.partition_point(|rung| rung.0.category() < Category::Straight);
        ladder.made = 1.0 - below as f32 / order.len() as f32;
        Self { order, ..ladder }
    }

    /// Whether no opponent can be ahead of this holding now.
    pub fn is_unbeaten(&self, hole: Holding) -> bool {
        let own = CardSet::from(hole);
        match self
            .order
            .iter()
            .rfind(|rung| !own.intersects(rung.1.into()))
        {
            Some(best) => best.0 <= evaluate(self.cards | own),
            None => hole.cards().iter().all(|card| card.rank() == Rank::Ace),
        }
    }

    /// The share of all holdings that this one is ahead of.
    pub fn standing(&self, hole: Holding) -> f32 {
        let preflop = || 1.0 - chart::raising(hole) as f32;
        (self.beats.get(hole.index())).map_or_else(preflop, |beats| beats[0])
    }

    pub fn inputs(&self, hole: Holding) -> CardInputs {
        let mut list = ArrayVec::<f32, CARD_INPUTS>::new();
        match self.beats.get(hole.index()) {
            None => starting_hand(hole, &mut list),
            Some(beats) => {
                for &share in beats {
                    list.extend([4.0 * (share - 0.6), -(1.003 - share).ln() / 2.0 - 0.5]);
                }
                let above = |step: f32| (beats[0] - step).max(0.0) / (1.0 - step);
                list.extend([0.5, 0.75, 0.9, 0.97].map(above));
                list.push((1.0 - beats[0] / 0.3).max(0.0));
                self.pairs(hole, &mut list);
                self.draws(hole, &mut list);
                self.texture(&mut list);
            }
        }
        std::array::from_fn(|at| list.get(at).copied().unwrap_or(0.0))
    }

    fn pairs(&self, hole: Holding, list: &mut impl Extend<f32>) {
        let [high, low] = hole.cards().map(|card| card.rank().index());
        let board = ranks(self.cards);
        let hits = [high, low].map(|rank| board >> rank & 1 == 1);
        let is_top = |rank: u8| board >> rank == 1;
        let category = evaluate(self.cards | hole.into()).category();
        list.extend([high, low].map(height));
        list.extend(
            [
                high == low,
                hits[0] || hits[1],
                hits[0] && hits[1],
                is_top(high) || is_top(low),
                board >> high == 0,
                board >> low == 0,
                category >= Category::Straight,
                category >= Category::FullHouse,
            ]
            .map(f32::from),
        );
    }

    fn draws(&self, hole: Holding, list: &mut impl Extend<f32>) {
        let all = self.cards | hole.into();
        let (is_flop, is_river) = (self.board.len() == 3, self.board.len() == 5);
        let (mut draw, mut backdoor, mut blocker) = (0.0_f32, 0.0_f32, 0.0_f32);
        for card in hole.cards() {
            let (shared, held) = (self.cards.ranks_in(card.suit()), all.ranks_in(card.suit()));
            let better = ((!held & 0x1fff) >> card.rank().index()).count_ones();
            let quality = 1.0 / (1.0 + better as f32);
            match held.count_ones() {
                4 => draw = draw.max(quality),
                3 if is_flop => backdoor = backdoor.max(0.5 + quality / 2.0),
                _ => {}
            }
            if shared.count_ones() >= 3 {
                blocker = blocker.max(quality);
            }
        }
        let (own, shared) = (ranks(all), ranks(self.cards));
        let straights = (completing(own) & !completing(shared)).count_ones() as f32;
        let near = (0..9).filter(|low| {
            let count = |ranks: u16| (ranks >> low & 0b11111).count_ones();
            is_flop && count(own) == 3 && count(shared) < 3
        });
        let live = f32::from(!is_river);
        list.extend([
            live * 1.5 * f32::from(draw > 0.0),
            live * draw,
            live * straights.min(2.0),
            backdoor,
            near.count() as f32 / 2.0,
            blocker,
        ]);
    }

    fn texture(&self, list: &mut impl Extend<f32>) {
        let Some((last, earlier)) = self.board.split_last() else {
            return;
        };
        let suited = |suit: Suit| self.cards.ranks_in(suit).count_ones();
        let longest = Suit::ALL.map(suited).into_iter().max().unwrap_or(0);
        let board = ranks(self.cards);
        let repeats = self.board.len() as u32 - board.count_ones();
        let span = (0..9)
            .map(|low| (board >> low & 0b11111).count_ones())
            .max();
        let is_late = self.board.len() > 3;
        list.extend(
            [
                longest == 2,
                longest == 3,
                longest > 3,
                repeats > 0,
                repeats > 1,
                span == Some(3),
                span > Some(3),
                board >> 12 == 1,
                is_late && earlier.iter().all(|card| card.rank() < last.rank()),
                is_late && earlier.iter().any(|card| card.rank() == last.rank()),
                is_late && suited(last.suit()) >= 3,
            ]
            .map(f32::from),
        );
        list.extend([
            height(board.ilog2() as u8),
            height(board.trailing_zeros() as u8),
            (board >> 8).count_ones() as f32 / 2.0,
            f32::from(is_late) * height(last.rank().index()),
            2.0 * self.made.sqrt(),
        ]);
    }
}

fn height(rank: u8) -> f32 {
    f32::from(rank) / 6.0 - 1.0
}

fn starting_hand(hole: Holding, list: &mut impl Extend<f32>) {
    let [a, b] = hole.cards();
    let [high, low] = [a, b].map(|card| card.rank().index());
    for place in [chart::raising(hole), chart::calling(hole)].map(|place| place as f32) {
        list.extend([2.0 - 5.0 * place, -place.ln() - 1.0]);
    }
    list.extend([high, low].map(height));
    list.extend((0..4).map(|gap| f32::from(high - low == gap)));
    list.extend([f32::from(a.suit() == b.suit()), f32::from(low >= 8)]);
    list.extend((8..13).map(|rank| f32::from(high == rank)));
    list.extend([f32::from(high == 12 && low < 4)]);
}
