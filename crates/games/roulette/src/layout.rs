//! The bets on the cloth, which has twelve rows of three numbers under the zeros.

use crate::Pocket;

const ZERO: u8 = Pocket::ZERO.0;
const DOUBLE_ZERO: u8 = Pocket::DOUBLE_ZERO.0;

/// A bet's shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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

/// A place on the layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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

/// In order of their kinds.
pub(crate) fn bets(has_double_zero: bool) -> Vec<Bet> {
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
    for third in 0..3 {
        bets.push(Bet::new(Dozen, 12 * third + 1..=12 * third + 12));
        bets.push(Bet::new(Column, (third + 1..=36).step_by(3)));
    }
    bets.extend([
        Bet::red(),
        Bet::even_money(|number| !Pocket(number).is_red()),
        Bet::even_money(|number| number % 2 == 1),
        Bet::even_money(|number| number % 2 == 0),
        Bet::even_money(|number| number <= 18),
        Bet::even_money(|number| number > 18),
    ]);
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
