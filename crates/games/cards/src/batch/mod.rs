//! Many seven-card hands at once.

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2;

use crate::{Card, Strength, evaluate_seven};

/// Writes the strength of each hand, with AVX2 if the processor has it.
///
/// A hand that repeats a card gets a strength that means nothing.
///
/// # Panics
///
/// If the two slices differ in length.
pub fn evaluate_batch(hands: &[[Card; 7]], strengths: &mut [Strength]) {
    assert_eq!(hands.len(), strengths.len(), "one strength for each hand");
    #[cfg(target_arch = "x86_64")]
    let done = avx2::evaluate_blocks(hands, strengths);
    #[cfg(not(target_arch = "x86_64"))]
    let done = 0;
    for (hand, strength) in hands[done..].iter().zip(&mut strengths[done..]) {
        *strength = evaluate_seven(hand);
    }
}
