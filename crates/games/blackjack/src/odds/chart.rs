//! The strategy chart: the best play of two cards, by their total alone.

use std::collections::BTreeMap;

use super::Odds;
use crate::{Action, Counts, Holding, Value};

/// The three parts of a chart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum RowKind {
    Hard,
    Soft,
    Pair,
}

/// How to play the hands of one kind and total.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChartRow {
    /// The kind.
    pub kind: RowKind,
    /// The total; for a pair, what each card counts, with 11 for aces.
    pub number: u32,
    /// Against the upcards 2 to 10, and then the ace.
    pub plays: Vec<Play>,
}

/// One cell of a chart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Play {
    /// The best action.
    pub best: Action,
    /// The best where it is too late to double or surrender.
    pub otherwise: Action,
}

fn row_of(hand: Holding) -> (RowKind, u32) {
    match hand.pair() {
        Some(Value::ACE) => (RowKind::Pair, 11),
        Some(value) => (RowKind::Pair, value.points().into()),
        None if hand.is_soft() => (RowKind::Soft, hand.total()),
        None => (RowKind::Hard, hand.total()),
    }
}

impl Odds {
    /// Each cell has the action that is best on average over the hands in its row.
    pub fn chart(&self) -> Vec<ChartRow> {
        let mut rows = BTreeMap::<_, Vec<Play>>::new();
        for upcard in Value::all().skip(1).chain([Value::ACE]) {
            let mut search = self.search(upcard, Counts::default());
            let mut sums = BTreeMap::<_, [Option<f64>; 5]>::new();
            for (hand, chance) in self.deals(upcard).filter(|(hand, _)| !hand.is_blackjack()) {
                let row = sums.entry(row_of(hand)).or_default();
                for action in self.rules.actions(hand, 1).iter() {
                    *row[action as usize].get_or_insert(0.0) +=
                        chance * search.worth(hand, action, 1);
                }
            }
            for (row, sums) in sums {
                let best_of = |actions: &[Action]| {
                    let legal = actions
                        .iter()
                        .filter_map(|&it| Some((it, sums[it as usize]?)));
                    legal
                        .max_by(|a, b| a.1.total_cmp(&b.1))
                        .map_or(Action::Stand, |best| best.0)
                };
                rows.entry(row).or_default().push(Play {
                    best: best_of(&Action::ALL),
                    otherwise: best_of(&[Action::Stand, Action::Hit, Action::Split]),
                });
            }
        }
        let row = |((kind, number), plays)| ChartRow {
            kind,
            number,
            plays,
        };
        rows.into_iter().map(row).collect()
    }
}
