//! Compares every hand of five, six and seven cards, and a spread of equities, with `pokers`.

use anyhow::{Result, ensure};
use croupier_cards::{
    Calculation, Card, Category, Equity, Method, Options, Range, Spot, Strength, evaluate,
    evaluate_batch, evaluate_seven,
};

use crate::peers::{Pokers, pokers_equity};

/// From high card to straight flush, royal included.
const SEVEN_CARD_COUNTS: [u64; 9] = [
    23_294_460, 58_627_800, 31_433_400, 6_461_620, 6_180_020, 4_047_644, 3_473_184, 224_848, 41_584,
];

/// Checks that two evaluators' answers map to each other one to one and in order. Returns how many differ.
pub fn same_order<A: Ord, B: Ord>(pairs: impl Iterator<Item = (A, B)>) -> Result<usize> {
    let mut pairs: Vec<_> = pairs.collect();
    pairs.sort_unstable();
    pairs.dedup();
    ensure!(
        pairs.is_sorted_by(|a, b| a.0 < b.0 && a.1 < b.1),
        "a peer orders hands differently"
    );
    Ok(pairs.len())
}

/// Visits each hand of `N` cards, in blocks.
fn for_each_block<const N: usize>(mut visit: impl FnMut(&[[Card; N]]) -> Result<()>) -> Result<()> {
    let mut indices: [usize; N] = std::array::from_fn(|i| i);
    let mut block = Vec::new();
    loop {
        block.push(indices.map(|index| Card::ALL[index]));
        let Some(moved) = (0..N).rfind(|&i| indices[i] < 52 - N + i) else {
            return visit(&block);
        };
        indices[moved] += 1;
        for i in moved + 1..N {
            indices[i] = indices[i - 1] + 1;
        }
        if block.len() == 4096 {
            visit(&block)?;
            block.clear();
        }
    }
}

/// Checks all hands of `N` cards, and counts them by category.
fn all_of<const N: usize>(
    distinct: usize,
    mut also: impl FnMut(&[[Card; N]], &[Strength]) -> Result<()>,
) -> Result<[u64; 9]> {
    let peer = Pokers::new();
    let mut by_peer_value = vec![None; 1 << 16];
    let mut counts = [0; 9];
    for_each_block(|hands: &[[Card; N]]| {
        let strengths: Vec<_> = hands
            .iter()
            .map(|hand| evaluate(hand.iter().collect()))
            .collect();
        for (hand, &strength) in hands.iter().zip(&strengths) {
            let seen = by_peer_value[usize::from(peer.evaluate(hand))].get_or_insert(strength);
            ensure!(*seen == strength, "pokers ties {hand:?} with {seen:?}");
            counts[strength.category().min(Category::StraightFlush) as usize] += 1;
        }
        also(hands, &strengths)
    })?;
    let pairs = by_peer_value.iter().enumerate();
    let found = same_order(pairs.filter_map(|(value, &strength)| Some((strength?, value))))?;
    ensure!(found == distinct, "{N} cards gave {found} strengths");
    let hands: u64 = counts.iter().sum();
    println!("{N} cards: {hands} hands, {found} strengths, in the order that pokers gives");
    Ok(counts)
}

pub fn every_hand() -> Result<()> {
    all_of::<5>(7462, |_, _| Ok(()))?;
    all_of::<6>(6075, |_, _| Ok(()))?;
    let counts = all_of::<7>(4824, |hands, expected| {
        let mut batch = vec![Strength::default(); hands.len()];
        evaluate_batch(hands, &mut batch);
        ensure!(
            batch == expected,
            "the vector path differs after {:?}",
            hands[0]
        );
        let single = hands.iter().map(evaluate_seven);
        ensure!(
            single.eq(batch),
            "the table path differs after {:?}",
            hands[0]
        );
        Ok(())
    })?;
    ensure!(
        counts == SEVEN_CARD_COUNTS,
        "the categories came to {counts:?}"
    );
    Ok(())
}

pub fn exact(ranges: &[&str], board: &str, dead: &str) -> Result<Equity> {
    let ranges = ranges.iter().map(|range| range.parse());
    let ranges = ranges.collect::<Result<Vec<Range>, _>>()?;
    let spot = Spot::new(&ranges, board.parse()?, dead.parse()?)?;
    let options = Options {
        method: Method::Exact,
        ..Options::default()
    };
    Ok(Calculation::new(&spot, options)?.finish()?)
}

pub fn equities() -> Result<()> {
    let spots: [(&[&str], &str, &str); 6] = [
        (&["AhKh", "QsQd", "JcTc"], "", ""),
        (&["AA", "KK,AKs"], "", "2c"),
        (&["TT+,AQs+", "random"], "Jh9h2c", ""),
        (&["AA,KK@50", "QQ+,AK@25"], "Kd7d2d", "3s"),
        (&["JJ+", "AJs+", "KQ,99"], "Ts9s4h", ""),
        (&["AhKh", "QQ", "JTs", "55,66", "A2s"], "5h6h7c8d", ""),
    ];
    for (ranges, board, dead) in spots {
        let (ours, theirs) = (
            exact(ranges, board, dead)?,
            pokers_equity(ranges, board, dead)?,
        );
        for (player, peer) in ours.players.iter().zip(&theirs.equities) {
            let equity = player.equity;
            ensure!(
                (equity - peer).abs() < 1e-6,
                "{ranges:?}: {equity}, but pokers has {peer}"
            );
        }
    }
    println!("{} exact equities agree with pokers", spots.len());
    Ok(())
}
