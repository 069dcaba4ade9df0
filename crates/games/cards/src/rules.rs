//! The ranking of poker hands, from masks of ranks to the bits of a strength.
//!
//! The build script includes this file to fill the lookup tables, so it uses nothing else in the crate.

/// The classes of a strength, in place in its upper half.
pub mod class {
    pub const PAIR: u16 = 0;
    pub const TWO_PAIR: u16 = 1 << 13;
    pub const TRIPS: u16 = 2 << 13;
    pub const STRAIGHT: u16 = 3 << 13;
    pub const FLUSH: u16 = 4 << 13;
    pub const FULL_HOUSE: u16 = 5 << 13;
    pub const QUADS: u16 = 6 << 13;
    pub const STRAIGHT_FLUSH: u16 = 7 << 13;
}

/// The bits of a half that hold ranks.
pub const ALL_RANKS: u16 = 0x1fff;

fn pack(class: u16, made: u16, kickers: u16) -> u32 {
    u32::from(class | made) << 16 | u32::from(kickers)
}

/// The best hand that ignores suits, given the ranks held at least once, twice, three and four times.
pub fn of_ranks([any, twice, thrice, quads]: [u16; 4]) -> u32 {
    let with_kickers = |class, made: u16, count| pack(class, made, highest(any & !made, count));
    let trips = highest(thrice, 1);
    let straight = straight_top(any);
    if quads != 0 {
        with_kickers(class::QUADS, highest(quads, 1), 1)
    } else if trips != 0 && twice != trips {
        pack(class::FULL_HOUSE, trips, highest(twice & !trips, 1))
    } else if straight != 0 {
        pack(class::STRAIGHT, straight, 0)
    } else if trips != 0 {
        with_kickers(class::TRIPS, trips, 2)
    } else if twice == 0 {
        with_kickers(class::PAIR, 0, 5)
    } else if twice.is_power_of_two() {
        with_kickers(class::PAIR, twice, 3)
    } else {
        with_kickers(class::TWO_PAIR, highest(twice, 2), 1)
    }
}

/// The best hand among five or more ranks of one suit.
pub fn of_flush(suit: u16) -> u32 {
    match straight_top(suit) {
        0 => pack(class::FLUSH, highest(suit, 5), 0),
        top => pack(class::STRAIGHT_FLUSH, top, 0),
    }
}

/// The `count` highest ranks of a mask.
fn highest(mask: u16, count: u32) -> u16 {
    let mut rest = mask;
    for _ in 0..count {
        rest ^= rest.checked_ilog2().map_or(0, |bit| 1 << bit);
    }
    mask ^ rest
}

/// The top rank of the best straight as a mask, or zero.
fn straight_top(mask: u16) -> u16 {
    let with_low_ace = mask << 1 | mask >> 12;
    let twos = with_low_ace & with_low_ace << 1;
    highest(twos & twos << 2 & with_low_ace << 4, 1) >> 1
}
