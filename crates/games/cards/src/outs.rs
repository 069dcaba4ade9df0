//! The cards that would turn a hand around.

use crate::equity::{MAX_PLAYERS, gather};
use crate::{Card, CardSet, Category, EquityError, Holding, evaluate};

/// What the next card can do for one player.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Outs {
    /// Whether no other hand is better now.
    pub leading: bool,
    /// The cards that give the player the sole lead, which they do not have now.
    pub to_win: CardSet,
    /// The cards that bring the player from behind to a share of the lead.
    pub to_tie: CardSet,
}

/// Each player's outs on a flop or a turn.
///
/// A hand given alone has nobody to overtake. Its `to_win` is the cards that raise its category,
/// leaving out those that do as much for everyone by improving the board.
pub fn outs(hands: &[Holding], board: CardSet, dead: CardSet) -> Result<Vec<Outs>, EquityError> {
    if !(1..=MAX_PLAYERS).contains(&hands.len()) {
        return Err(EquityError::PlayerCount {
            least: 1,
            given: hands.len(),
        });
    }
    if !(3..=4).contains(&board.len()) {
        return Err(EquityError::NoOuts(board.len()));
    }
    let held = hands.iter().map(|&hand| hand.into());
    let unseen = !gather(held.chain([board, dead]))?;

    if let &[hand] = hands {
        let improving = unseen.iter().filter(|&card| improves(hand, board, card));
        return Ok(vec![Outs {
            leading: true,
            to_win: improving.collect(),
            to_tie: CardSet::EMPTY,
        }]);
    }

    let now = leaders(hands, board);
    let mut outs = vec![Outs::default(); hands.len()];
    for &player in &now {
        outs[player].leading = true;
    }
    for card in unseen {
        match leaders(hands, board.with(card)).as_slice() {
            next if next == now => {}
            &[winner] => outs[winner].to_win |= card.into(),
            sharing => {
                for &player in sharing.iter().filter(|player| !now.contains(player)) {
                    outs[player].to_tie |= card.into();
                }
            }
        }
    }
    Ok(outs)
}

fn leaders(hands: &[Holding], board: CardSet) -> Vec<usize> {
    let strength = |player: usize| evaluate(board | hands[player].into());
    let best = (0..hands.len()).map(strength).max();
    (0..hands.len())
        .filter(|&player| Some(strength(player)) == best)
        .collect()
}

fn improves(hand: Holding, board: CardSet, card: Card) -> bool {
    let category = |cards| evaluate(cards).category();
    let held = board | hand.into();
    let after = category(held.with(card));
    let matches_hand = hand.cards().iter().any(|own| own.rank() == card.rank());
    after > category(held)
        && after > category(board.with(card))
        && (after >= Category::Straight || matches_hand)
}
