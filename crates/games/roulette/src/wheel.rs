//! The wheels, and what a bet wins on each.

use std::fmt;

use croupier_game::Chips;
use serde::{Deserialize, Serialize};

use crate::{Bet, BetKind, layout};

/// Where the ball can land.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Pocket(pub(crate) u8);

impl Pocket {
    /// 0.
    pub const ZERO: Self = Self(0);
    /// 00.
    pub const DOUBLE_ZERO: Self = Self(37);

    /// A number from 0 to 36.
    pub fn number(number: u8) -> Option<Self> {
        (number <= 36).then_some(Self(number))
    }

    /// The pocket with this [`index`](Self::index).
    pub fn from_index(index: u8) -> Option<Self> {
        (index <= Self::DOUBLE_ZERO.0).then_some(Self(index))
    }

    /// Its number, or 37 for 00.
    pub fn index(self) -> u8 {
        self.0
    }

    fn named(name: &str) -> Option<Self> {
        match name {
            "00" => Some(Self::DOUBLE_ZERO),
            _ => Self::number(name.parse().ok()?),
        }
    }

    /// Whether it is red. The zeros are neither red nor black.
    pub fn is_red(self) -> bool {
        match self.0 {
            1..=10 | 19..=28 => self.0 % 2 == 1,
            11..=18 | 29..=36 => self.0.is_multiple_of(2),
            _ => false,
        }
    }
}

impl fmt::Display for Pocket {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::DOUBLE_ZERO => f.write_str("00"),
            Self(number) => number.fmt(f),
        }
    }
}

/// A wheel, with its rule for zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Wheel {
    /// 0 to 36.
    SingleZero,
    /// Those, and 00.
    DoubleZero,
    /// A single zero, which takes only half of an even-money bet. An odd chip stays with the house.
    LaPartage,
}

impl Wheel {
    /// How many pockets it has.
    pub fn size(self) -> u8 {
        if self == Self::DoubleZero { 38 } else { 37 }
    }

    /// Each of them.
    pub fn pockets(self) -> impl Iterator<Item = Pocket> {
        (0..self.size()).map(Pocket)
    }

    /// Whether that is one of them.
    pub fn has(self, pocket: Pocket) -> bool {
        pocket.0 < self.size()
    }

    /// Each of them, clockwise from 0.
    pub fn clockwise(self) -> impl Iterator<Item = Pocket> {
        let order: &[u8] = match self {
            Self::DoubleZero => &[
                0, 28, 9, 26, 30, 11, 7, 20, 32, 17, 5, 22, 34, 15, 3, 24, 36, 13, 1, 37, 27, 10,
                25, 29, 12, 8, 19, 31, 18, 6, 21, 33, 16, 4, 23, 35, 14, 2,
            ],
            Self::SingleZero | Self::LaPartage => &[
                0, 32, 15, 19, 4, 21, 2, 25, 17, 34, 6, 27, 13, 36, 11, 30, 8, 23, 10, 5, 24, 16,
                33, 1, 20, 14, 31, 9, 22, 18, 29, 7, 28, 12, 35, 3, 26,
            ],
        };
        order.iter().copied().map(Pocket)
    }

    /// Spins it. `below` gives a random number that is less than its argument.
    pub fn spin(self, below: impl FnOnce(u32) -> u32) -> Pocket {
        Pocket(below(self.size().into()) as u8)
    }

    /// Every bet on its layout.
    pub fn bets(self) -> Vec<Bet> {
        layout::bets(self == Self::DoubleZero).to_vec()
    }

    /// The bet that covers just these pockets, if the layout has one.
    pub fn bet_on(self, pockets: impl IntoIterator<Item = Pocket>) -> Option<Bet> {
        let wanted = Bet::new(
            BetKind::Straight,
            pockets.into_iter().map(|pocket| pocket.0),
        );
        let mut bets = layout::bets(self == Self::DoubleZero).iter().copied();
        bets.find(|bet| bet.covers_just(wanted))
    }

    /// The bet that displays as `name`, if the layout has one. Case, spaces and the order of the
    /// numbers make no difference.
    pub fn bet_named(self, name: &str) -> Option<Bet> {
        let name = name.to_lowercase();
        let is_separator = |c: char| c.is_whitespace() || matches!(c, '-' | '_' | ',' | '/');
        let words = || name.split(is_separator).filter(|word| !word.is_empty());
        match words().map(Pocket::named).collect::<Option<Vec<_>>>() {
            Some(pockets) => self.bet_on(pockets),
            None => layout::outside_bet(&words().collect::<Vec<_>>().join("-")),
        }
    }

    /// What `chips` on `bet` win when the ball lands in `pocket`, or lose if negative.
    pub fn net(self, bet: Bet, chips: Chips, pocket: Pocket) -> Chips {
        if bet.covers(pocket) {
            chips * bet.pays()
        } else if (self, bet.kind(), pocket) == (Self::LaPartage, BetKind::EvenMoney, Pocket::ZERO)
        {
            chips / 2 - chips
        } else {
            -chips
        }
    }

    /// What `chips` on `bet` win on average, which is always a loss.
    pub fn expected_net(self, bet: Bet, chips: Chips) -> f64 {
        let nets = self
            .pockets()
            .map(|pocket| self.net(bet, chips, pocket).0 as f64);
        nets.sum::<f64>() / f64::from(self.size())
    }

    /// What the house wins on average, as a fraction of an even number of chips on `bet`.
    pub fn house_edge(self, bet: Bet) -> f64 {
        -self.expected_net(bet, Chips(2)) / 2.0
    }
}
