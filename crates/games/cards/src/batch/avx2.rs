//! Thirty-two hands at a time, with no tables and no branches.
//!
//! The hands are transposed, so that a vector holds one card of each. In byte lanes, adders count
//! the ranks and a vote finds the only suit that could make a flush. In 16-bit lanes, every class of
//! hand is then worked out, and an unsigned maximum picks the best.

use std::arch::x86_64::{
    __m256i, _mm256_add_epi8 as add8, _mm256_add_epi16 as add16, _mm256_and_si256 as and,
    _mm256_andnot_si256 as and_not, _mm256_cmpeq_epi8 as equal8, _mm256_cmpeq_epi16 as equal16,
    _mm256_cmpgt_epi16 as greater16, _mm256_loadu2_m128i, _mm256_max_epu16 as max16,
    _mm256_or_si256 as or, _mm256_set_epi64x, _mm256_set1_epi8, _mm256_set1_epi16,
    _mm256_shuffle_epi8 as look_up, _mm256_sign_epi16, _mm256_slli_epi16 as shift_up,
    _mm256_srli_epi16 as shift_down, _mm256_storeu_si256, _mm256_sub_epi8 as sub8,
    _mm256_unpackhi_epi8, _mm256_unpackhi_epi16, _mm256_unpackhi_epi32, _mm256_unpackhi_epi64,
    _mm256_unpacklo_epi8, _mm256_unpacklo_epi16, _mm256_unpacklo_epi32, _mm256_unpacklo_epi64,
    _mm256_xor_si256 as xor,
};

use crate::rules::{ALL_RANKS, class};
use crate::{Card, Strength};

type Vector = __m256i;

const BLOCK: usize = 32;

/// Evaluates as many whole blocks as there are, and says how many hands that was: none without AVX2.
pub fn evaluate_blocks(hands: &[[Card; 7]], strengths: &mut [Strength]) -> usize {
    if !is_x86_feature_detected!("avx2") {
        return 0;
    }
    let (blocks, _) = hands.as_chunks();
    // SAFETY: the processor has AVX2.
    unsafe { evaluate_all(blocks, strengths.as_chunks_mut().0) };
    blocks.len() * BLOCK
}

#[target_feature(enable = "avx2")]
fn evaluate_all(blocks: &[[[Card; 7]; BLOCK]], strengths: &mut [[Strength; BLOCK]]) {
    for (hands, strengths) in blocks.iter().zip(strengths) {
        let halves = summarise(transpose(hands));
        let mut eights = strengths.as_chunks_mut::<8>().0.iter_mut();
        for half in halves {
            let (upper, lower) = rank(half);
            let joined = [
                _mm256_unpacklo_epi16(lower, upper),
                _mm256_unpackhi_epi16(lower, upper),
            ];
            for (vector, eight) in joined.into_iter().zip(&mut eights) {
                // SAFETY: eight strengths are 32 writable bytes, and any bits are a valid `u32`.
                unsafe { _mm256_storeu_si256(eight.as_mut_ptr().cast(), vector) };
            }
        }
    }
}

/// One vector for each of the seven cards. The hands are in the order that unpacking twice undoes.
#[inline]
#[target_feature(enable = "avx2")]
fn transpose(hands: &[[Card; 7]; BLOCK]) -> [Vector; 7] {
    let cards = hands.as_flattened();
    let interleave = table([0, 7, 1, 8, 2, 9, 3, 10, 4, 11, 5, 12, 6, 13, 0, 0]);
    let mut rows = [bytes(0); 8];
    for (row, vector) in rows.iter_mut().enumerate() {
        // Each half takes two hands and two spare bytes, which in the last row must come first.
        let early = if row == 7 { 2 } else { 0 };
        let start = (row / 2 * 8 + row % 2 * 2) * 7 - early;
        let (low, high) = (&cards[start..][..16], &cards[start + 4 * 7..][..16]);
        // SAFETY: each slice is sixteen one-byte cards, and the load needs no alignment.
        let loaded = unsafe { _mm256_loadu2_m128i(high.as_ptr().cast(), low.as_ptr().cast()) };
        *vector = look_up(loaded, add8(interleave, bytes(early as u8)));
    }
    let by16 = |a, b| (_mm256_unpacklo_epi16(a, b), _mm256_unpackhi_epi16(a, b));
    let by32 = |a, b| (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
    let by64 = |a, b| (_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b));
    let (a, b) = (by16(rows[0], rows[1]), by16(rows[2], rows[3]));
    let (c, d) = (by16(rows[4], rows[5]), by16(rows[6], rows[7]));
    let (a, b, c, d) = (
        by32(a.0, b.0),
        by32(a.1, b.1),
        by32(c.0, d.0),
        by32(c.1, d.1),
    );
    let (a, b, c, d) = (
        by64(a.0, c.0),
        by64(a.1, c.1),
        by64(b.0, d.0),
        by64(b.1, d.1),
    );
    [a.0, a.1, b.0, b.1, c.0, c.1, d.0]
}

/// Sixteen hands as masks of ranks.
#[derive(Clone, Copy)]
struct Summary {
    /// The three bits of how often each rank is held.
    ones: Vector,
    twos: Vector,
    fours: Vector,
    /// The ranks in the one suit that could have five cards, and how many there are.
    suited: Vector,
    suited_count: Vector,
}

#[inline]
#[target_feature(enable = "avx2")]
fn summarise(cards: [Vector; 7]) -> [Summary; 2] {
    // Five cards of a suit outvote the other two on each bit of the suit. The bits are counted in
    // separate nibbles, where four votes or more set bit 2.
    let ballots = table([0, 1, 16, 17, 0, 1, 16, 17, 0, 1, 16, 17, 0, 1, 16, 17]);
    let mut votes = bytes(0);
    for card in cards {
        votes = add8(votes, look_up(ballots, card));
    }
    let elected = and(shift_down::<2>(votes), bytes(0x11));

    let low_bit = table([1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0]);
    let high_bit = table([0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 4, 8, 16, 0, 0, 0]);
    let (mut low, mut high) = (cards, cards);
    let (mut suited_low, mut suited_high, mut suited_count) = (bytes(0), bytes(0), bytes(0));
    for (i, card) in cards.into_iter().enumerate() {
        let rank = and(shift_down::<2>(card), bytes(0x0f));
        low[i] = look_up(low_bit, rank);
        high[i] = look_up(high_bit, rank);
        let in_suit = equal8(look_up(ballots, card), elected);
        suited_low = or(suited_low, and(low[i], in_suit));
        suited_high = or(suited_high, and(high[i], in_suit));
        suited_count = sub8(suited_count, in_suit);
    }

    let (low, high) = (count_bits(low), count_bits(high));
    let widen = |a, b| [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)];
    let half = |i: usize| Summary {
        ones: widen(low[0], high[0])[i],
        twos: widen(low[1], high[1])[i],
        fours: widen(low[2], high[2])[i],
        suited: widen(suited_low, suited_high)[i],
        suited_count: widen(suited_count, bytes(0))[i],
    };
    [half(0), half(1)]
}

/// Adds seven vectors bit by bit, into the ones, twos and fours of each sum.
#[inline]
#[target_feature(enable = "avx2")]
fn count_bits([a, b, c, d, e, f, g]: [Vector; 7]) -> [Vector; 3] {
    let full_add = |a, b, c| (xor(xor(a, b), c), or(and(a, b), and(xor(a, b), c)));
    let (first, second) = (full_add(a, b, c), full_add(d, e, f));
    let (ones, carry) = full_add(first.0, second.0, g);
    let (twos, fours) = full_add(first.1, second.1, carry);
    [ones, twos, fours]
}

/// The upper and lower halves of sixteen strengths.
#[inline]
#[target_feature(enable = "avx2")]
fn rank(hands: Summary) -> (Vector, Vector) {
    let any = or(or(hands.ones, hands.twos), hands.fours);
    // A mask with its class, or zero if the mask is empty.
    let classed = |mask, class| or(mask, _mm256_sign_epi16(class, mask));

    let upper_pairs = drop_lowest(hands.twos);
    let one_at_most = is_zero(upper_pairs);
    let two_at_most = is_zero(drop_lowest(upper_pairs));
    let pairs = or(upper_pairs, and(hands.twos, two_at_most));
    let pairs = or(pairs, and_not(one_at_most, words(class::TWO_PAIR)));

    let trips = drop_lowest_of_several(and(hands.ones, hands.twos));
    let filled = and_not(one_at_most, words(class::FULL_HOUSE ^ class::TRIPS));
    let trips = classed(trips, xor(words(class::TRIPS), filled));
    let quads = classed(hands.fours, words(class::QUADS));
    let by_count = max16(max16(pairs, trips), quads);

    // A comparison gives -1 or 0, so each of these drops the lowest card or leaves the mask alone.
    let more_than = |count| greater16(hands.suited_count, words(count));
    let flush = and(hands.suited, add16(hands.suited, more_than(5)));
    let flush = and(flush, add16(flush, more_than(6)));
    let flush = and(or(flush, words(class::FLUSH)), more_than(4));
    let straight = classed(straight_top(any), words(class::STRAIGHT));
    let straight_flush = classed(straight_top(hands.suited), words(class::STRAIGHT_FLUSH));
    let upper = max16(max16(by_count, straight), max16(flush, straight_flush));

    // Two of the seven cards never play: the lowest two ranks left, as long as one remains.
    let full_house = equal16(and(upper, words(!ALL_RANKS)), words(class::FULL_HOUSE));
    let spare = and_not(upper, or(hands.twos, and_not(full_house, any)));
    let kickers = drop_lowest_of_several(drop_lowest_of_several(spare));
    (upper, and(kickers, equal16(upper, by_count)))
}

/// The top rank of the best straight. Among seven cards, the tops of all straights are adjacent.
#[inline]
#[target_feature(enable = "avx2")]
fn straight_top(ranks: Vector) -> Vector {
    let one_below = or(shift_up::<1>(ranks), shift_down::<12>(ranks));
    let twos = and(ranks, one_below);
    let tops = and(and(twos, shift_up::<2>(twos)), shift_up::<3>(one_below));
    and_not(shift_down::<1>(tops), tops)
}

#[inline]
#[target_feature(enable = "avx2")]
fn drop_lowest(ranks: Vector) -> Vector {
    and(ranks, add16(ranks, words(u16::MAX)))
}

#[inline]
#[target_feature(enable = "avx2")]
fn drop_lowest_of_several(ranks: Vector) -> Vector {
    let rest = drop_lowest(ranks);
    or(rest, and(ranks, is_zero(rest)))
}

#[inline]
#[target_feature(enable = "avx2")]
fn is_zero(vector: Vector) -> Vector {
    equal16(vector, words(0))
}

#[inline]
#[target_feature(enable = "avx2")]
fn bytes(value: u8) -> Vector {
    _mm256_set1_epi8(value.cast_signed())
}

#[inline]
#[target_feature(enable = "avx2")]
fn words(value: u16) -> Vector {
    _mm256_set1_epi16(value.cast_signed())
}

/// The same sixteen bytes in both halves, for [`look_up`], which indexes them by a byte's low nibble.
#[inline]
#[target_feature(enable = "avx2")]
fn table(entries: [u8; 16]) -> Vector {
    let all = i128::from_le_bytes(entries);
    let (low, high) = (all as i64, (all >> 64) as i64);
    _mm256_set_epi64x(high, low, high, low)
}
