//! The starting hands, from best to worst.

use std::sync::LazyLock;

use croupier_cards::{Holding, Range};

/// To raise with, where high cards count for most.
const RAISING: &str = "AA KK QQ AKs JJ AKo AQs TT AQo AJs KQs 99 ATs KJs 88 QJs KTs AJo KQo QTs \
    JTs 77 A9s A5s A8s A4s 66 ATo K9s A7s T9s A3s A6s Q9s J9s 55 K8s A2s KJo K7s 44 K6s T8s 98s \
    QJo 87s 33 Q8s 76s 65s K5s A9o JTo KTo QTo 22 J8s 97s K4s T7s 54s K3s Q7s A8o Q6s Q5s J7s 86s \
    K2s T9o A5o K9o A7o 75s 96s Q4s T6s J6s J9o Q9o A4o A6o 64s J5s 85s Q3s 98o T8o A3o K8o A2o \
    Q2s J4s 53s 74s J3s 95s J8o Q8o K7o 87o 43s 63s 84s T5s J2s T4s 97o K6o T7o 76o K5o T3s T2s \
    94s K4o J7o Q7o 65o 86o Q6o Q5o 52s 93s 73s 92s K3o 42s 83s 82s 62s 32s K2o 54o 96o Q4o 75o \
    T6o J6o 72s Q3o J5o 64o Q2o 85o J4o 53o J3o 95o 74o T5o J2o T4o 43o T3o 84o 63o T2o 94o 93o \
    52o 92o 73o 42o 83o 82o 62o 32o 72o";

/// To call a raise with, where a hand that is easily dominated falls behind suited and connected
/// ones. The hands left out follow in the order above.
const CALLING: &str = "AA KK QQ AKs AKo JJ AQs TT AQo KQs AJs 99 ATs KJs QJs KTs 88 JTs QTs 77 \
    A5s A9s A8s A4s 66 A7s T9s 55 87s 76s 65s KQo A3s K9s J9s A6s AJo 44 T8s 98s Q9s 33 54s ATo \
    K8s 22 A2s KJo Q8s K7s QJo K6s J8s 97s 86s K5s 75s 64s T7s JTo QTo KTo K4s K3s K2s Q7s Q6s \
    Q5s J7s 96s 53s 43s 85s 74s T6s A9o Q4s Q3s Q2s J6s J5s 63s 95s T5s T9o J4s 52s 84s 42s J9o \
    A8o 98o A5o K9o J3s J2s T4s T3s 87o T8o 76o 65o Q9o A7o 93s 94s 92s 62s 32s 73s T2s A4o A6o \
    97o 54o J8o K8o A3o K7o 86o Q8o 83s 82s 72s A2o 64o 75o T7o";

/// Hands that block the best ones or play well when called, and so make the re-raising bluffs.
const BLUFFING: &str = "A5s-A4s, 87s-54s, K9s, QJs, KQo";

struct Chart {
    raising: [f32; Holding::COUNT],
    calling: [f32; Holding::COUNT],
    bluffing: Range,
}

static CHART: LazyLock<Chart> = LazyLock::new(|| Chart {
    raising: places(RAISING.split(' ')),
    calling: places(CALLING.split(' ').chain(RAISING.split(' '))),
    bluffing: range(BLUFFING),
});

fn range(text: &str) -> Range {
    text.parse().expect("the charts are in range notation")
}

fn places<'a>(order: impl Iterator<Item = &'a str>) -> [f32; Holding::COUNT] {
    let (mut places, mut better) = ([0.0; Holding::COUNT], 0.0);
    for class in order.map(range) {
        if class
            .iter()
            .all(|(holding, _)| places[holding.index()] == 0.0)
        {
            let share = class.len() as f32 / Holding::COUNT as f32;
            class
                .iter()
                .for_each(|(holding, _)| places[holding.index()] = better + share / 2.0);
            better += share;
        }
    }
    places
}

/// The share of all hands that are better to raise with.
pub fn raising(holding: Holding) -> f64 {
    CHART.raising[holding.index()].into()
}

/// The share of all hands that are better to call a raise with.
pub fn calling(holding: Holding) -> f64 {
    CHART.calling[holding.index()].into()
}

pub fn is_bluff(holding: Holding) -> bool {
    CHART.bluffing.weight(holding) > 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_hand_has_one_place_in_each_order() {
        assert_eq!(RAISING.split(' ').count(), 169);
        for place in [raising, calling] {
            let mean = Holding::all().map(place).sum::<f64>() / Holding::COUNT as f64;
            assert!(Holding::all().all(|holding| place(holding) > 0.0));
            assert!((mean - 0.5).abs() < 1e-5, "{mean}");
        }
    }
}
