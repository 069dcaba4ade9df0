//! The bets on the cloth, which has twelve rows of three numbers under the zeros.

use std::fmt;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::Pocket;

const ZERO: u8 = Pocket::ZERO.0;
const DOUBLE_ZERO: u8 = Pocket::DOUBLE_ZERO.0;

/// A bet's shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum BetKind {
    /// One number.
    Straight,
    /// Two that touch.
    Split,
    /// A row.
    Street,
    /// Three that meet at a zero.
    Trio,
    /// Four that meet.
    Corner,
    /// 0, 1, 2 and 3, on a single-zero wheel.
    FirstFour,
    /// Those and 00, on a double-zero wheel.
    FirstFive,
    /// Two rows that touch.
    SixLine,
    /// 1 to 12, 13 to 24, or 25 to 36.
    Dozen,
    /// One number from each row.
    Column,
    /// Red, black, odd, even, low or high.
    EvenMoney,
}

/// A place on the layout. It displays as its name, such as `17`, `0-00`, `dozen-1` or `red`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Bet {
    kind: BetKind,
    /// A bit for each pocket.
    covered: u64,
}

impl Bet {
    pub(crate) fn new(kind: BetKind, numbers: impl IntoIterator<Item = u8>) -> Self {
        let covered = numbers
            .into_iter()
            .fold(0, |bits, number| bits | 1 << number);
        Self { kind, covered }
    }

    /// The bet on red, which every layout has.
    pub fn red() -> Self {
        Self::even_money(|number| Pocket(number).is_red())
    }

    fn even_money(test: fn(u8) -> bool) -> Self {
        Self::new(BetKind::EvenMoney, (1..=36).filter(|&number| test(number)))
    }

    /// Its shape.
    pub fn kind(self) -> BetKind {
        self.kind
    }

    /// Whether it wins when the ball lands there.
    pub fn covers(self, pocket: Pocket) -> bool {
        self.covered >> pocket.0 & 1 == 1
    }

    pub(crate) fn covers_just(self, other: Self) -> bool {
        self.covered == other.covered
    }

    /// Where it wins.
    pub fn pockets(self) -> impl Iterator<Item = Pocket> {
        (0..=DOUBLE_ZERO)
            .map(Pocket)
            .filter(move |&pocket| self.covers(pocket))
    }

    /// What it wins for each chip: the odds of a wheel that had no zero, rounded down.
    pub fn pays(self) -> i64 {
        i64::from(36 / self.covered.count_ones()) - 1
    }
}

impl fmt::Display for Bet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((name, _)) = OUTSIDE.iter().find(|(_, bet)| bet == self) {
            return f.write_str(name);
        }
        let mut pockets: Vec<_> = self.pockets().collect();
        pockets.sort_by_key(|pocket| pocket.0 % DOUBLE_ZERO);
        let labels: Vec<_> = pockets.iter().map(Pocket::to_string).collect();
        f.write_str(&labels.join("-"))
    }
}

/// The bets that go by a name, and not by their numbers.
static OUTSIDE: LazyLock<[(&str, Bet); 12]> = LazyLock::new(|| {
    let dozen = |first: u8| Bet::new(BetKind::Dozen, first..first + 12);
    let column = |first: u8| Bet::new(BetKind::Column, (first..=36).step_by(3));
    [
        ("dozen-1", dozen(1)),
        ("dozen-2", dozen(13)),
        ("dozen-3", dozen(25)),
        ("column-1", column(1)),
        ("column-2", column(2)),
        ("column-3", column(3)),
        ("red", Bet::red()),
        ("black", Bet::even_money(|number| !Pocket(number).is_red())),
        ("odd", Bet::even_money(|number| number % 2 == 1)),
        ("even", Bet::even_money(|number| number % 2 == 0)),
        ("low", Bet::even_money(|number| number <= 18)),
        ("high", Bet::even_money(|number| number > 18)),
    ]
});

pub(crate) fn outside_bet(name: &str) -> Option<Bet> {
    let (_, bet) = OUTSIDE.iter().find(|(each, _)| *each == name)?;
    Some(*bet)
}

/// In order of their kinds.
pub(crate) fn bets(has_double_zero: bool) -> &'static [Bet] {
    static LAYOUTS: LazyLock<[Vec<Bet>; 2]> = LazyLock::new(|| [false, true].map(lay_out));
    &LAYOUTS[usize::from(has_double_zero)]
}

fn lay_out(has_double_zero: bool) -> Vec<Bet> {
    use BetKind::*;
    let mut bets = Vec::new();
    for number in 1..=36 {
        let (has_right, has_below) = (number % 3 != 0, number <= 33);
        let starts_row = number % 3 == 1;
        let shapes: [(_, _, &[u8]); 6] = [
            (Straight, true, &[0]),
            (Split, has_right, &[0, 1]),
            (Split, has_below, &[0, 3]),
            (Street, starts_row, &[0, 1, 2]),
            (Corner, has_right && has_below, &[0, 1, 3, 4]),
            (SixLine, starts_row && has_below, &[0, 1, 2, 3, 4, 5]),
        ];
        for (kind, _, steps) in shapes.into_iter().filter(|shape| shape.1) {
            bets.push(Bet::new(kind, steps.iter().map(|step| number + step)));
        }
    }
    bets.extend(OUTSIDE.iter().map(|(_, bet)| bet));
    let with_zeros = if has_double_zero {
        WITH_TWO_ZEROS
    } else {
        WITH_ONE_ZERO
    };
    bets.extend(
        with_zeros
            .iter()
            .map(|&(kind, numbers)| Bet::new(kind, numbers.iter().copied())),
    );
    bets.sort();
    bets
}

const WITH_ONE_ZERO: &[(BetKind, &[u8])] = &[
    (BetKind::Straight, &[ZERO]),
    (BetKind::Split, &[ZERO, 1]),
    (BetKind::Split, &[ZERO, 2]),
    (BetKind::Split, &[ZERO, 3]),
    (BetKind::Trio, &[ZERO, 1, 2]),
    (BetKind::Trio, &[ZERO, 2, 3]),
    (BetKind::FirstFour, &[ZERO, 1, 2, 3]),
];

const WITH_TWO_ZEROS: &[(BetKind, &[u8])] = &[
    (BetKind::Straight, &[ZERO]),
    (BetKind::Straight, &[DOUBLE_ZERO]),
    (BetKind::Split, &[ZERO, DOUBLE_ZERO]),
    (BetKind::Split, &[ZERO, 1]),
    (BetKind::Split, &[ZERO, 2]),
    (BetKind::Split, &[DOUBLE_ZERO, 2]),
    (BetKind::Split, &[DOUBLE_ZERO, 3]),
    (BetKind::Trio, &[ZERO, 1, 2]),
    (BetKind::Trio, &[ZERO, DOUBLE_ZERO, 2]),
    (BetKind::Trio, &[DOUBLE_ZERO, 2, 3]),
    (BetKind::FirstFive, &[ZERO, DOUBLE_ZERO, 1, 2, 3]),
];
