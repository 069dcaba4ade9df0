//! Writes a range briefly, for people to check how theirs was read.

use super::shape::{Shape, Suits};
use crate::{Holding, Range, Rank};

impl Range {
    /// Such as `AA-QQ, AKs, A5s-A2s:0.5`. It has no `+`, which tools read in different ways, and it
    /// reads back as the same range.
    pub fn notation(&self) -> String {
        let weighted = |name: String, weight: f64| match weight < 1.0 {
            true => format!("{name}:{weight}"),
            false => name,
        };
        if let Some(weight) = self
            .common_weight(Holding::all())
            .filter(|&weight| weight > 0.0)
        {
            return weighted("random".to_owned(), weight);
        }
        let mut parts = Vec::new();
        for row in rows() {
            let weigh = |shape: Shape| (shape, self.common_weight(shape.holdings()));
            let row: Vec<_> = row.into_iter().map(weigh).collect();
            for run in row.chunk_by(|a, b| a.1.is_some() && a.1 == b.1) {
                match *run {
                    [(shape, Some(weight))] => parts.push((shape.to_string(), weight)),
                    [(first, Some(weight)), .., (last, _)] => {
                        parts.push((format!("{first}-{last}"), weight))
                    }
                    _ => {
                        let holdings = run.iter().flat_map(|(shape, _)| shape.holdings());
                        parts.extend(
                            holdings.map(|holding| (holding.to_string(), self.weight(holding))),
                        );
                    }
                }
            }
        }
        let parts = parts.into_iter().filter(|&(_, weight)| weight > 0.0);
        let parts: Vec<_> = parts.map(|(name, weight)| weighted(name, weight)).collect();
        parts.join(", ")
    }

    fn common_weight(&self, holdings: impl Iterator<Item = Holding>) -> Option<f64> {
        let mut weights = holdings.map(|holding| self.weight(holding));
        weights
            .next()
            .filter(|&first| weights.all(|weight| weight == first))
    }
}

/// The pairs, and then the suited and the offsuit hands under each top card, all best first.
fn rows() -> impl Iterator<Item = Vec<Shape>> {
    let ranks = || Rank::ALL.into_iter().rev();
    let pairs = ranks().map(|rank| Shape::new(rank, rank, Suits::Any));
    let under = move |high: Rank, suits| {
        let kickers = ranks().filter(|&low| low < high);
        kickers.map(|low| Shape::new(high, low, suits)).collect()
    };
    let unpaired = [Suits::Same, Suits::Different].into_iter();
    std::iter::once(pairs.collect())
        .chain(unpaired.flat_map(move |suits| ranks().map(move |high| under(high, suits))))
}
