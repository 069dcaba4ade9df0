//! A hand gone over again from one player's seat.

use croupier_cards::Holding;
use croupier_holdem::hand::{
    Action, Hand, History, Input, Next, Position, Refusal, SetupError, Street,
};

use crate::{Advice, Situation, Story};

/// One of a player's turns, beside what the master would have done.
#[derive(Clone, Debug, PartialEq)]
pub struct ReviewedTurn {
    /// The action's index in the history's inputs.
    pub input: usize,
    /// When it was.
    pub street: Street,
    /// What the player did.
    pub action: Action,
    /// What the master does there, knowing only what the player knew.
    pub advice: Advice,
}

/// Why a hand cannot be reviewed.
#[derive(Debug, thiserror::Error)]
pub enum ReviewError {
    /// The history starts against the rules.
    #[error("the hand cannot be set up: {0}")]
    Setup(#[from] SetupError),
    /// The history goes on against the rules.
    #[error("the hand breaks the rules: {0}")]
    Illegal(#[from] Refusal),
    /// Nobody was dealt two known cards at this position, which counts from 0.
    #[error("the hand does not deal known cards to p{}", .0.saturating_add(1))]
    UnknownCards(Position),
}

/// Each turn of the player at `position`, in order, with the others taken for strangers.
///
/// Other players' cards and later events change nothing, so the history may be whole or
/// [as that player saw it](History::seen_by).
pub fn review(history: &History, position: Position) -> Result<Vec<ReviewedTurn>, ReviewError> {
    let is_dealt = |input: &Input| {
        matches!(input, Input::Hole { position: at, cards }
            if *at == position && cards.known().len() == 2)
    };
    if !history.inputs.iter().any(is_dealt) {
        return Err(ReviewError::UnknownCards(position));
    }
    let mut turns = Vec::new();
    each_turn(history, |input, situation, action| {
        if situation.position == position {
            turns.push(ReviewedTurn {
                input,
                street: situation.story.felt.street,
                action,
                advice: Advice::of(situation),
            });
        }
    })?;
    Ok(turns)
}

/// Shows `visit` each action of a player whose cards are known, with its index and their view.
pub(crate) fn each_turn(
    history: &History,
    mut visit: impl FnMut(usize, &Situation, Action),
) -> Result<(), ReviewError> {
    let mut story = Story::new(&history.setup);
    let mut hand = Hand::new(&history.setup, &mut |event| story.see(&event))?;
    for (index, input) in history.inputs.iter().enumerate() {
        if let (Next::Action { position, legal }, &Input::Act { action, .. }) = (hand.next(), input)
            && let Some(cards) = hand.players()[position].hole()
            && let Some(hole) = Holding::from_set(cards.known())
        {
            let situation = Situation {
                story: &story,
                position,
                hole,
                legal,
                habits: &[],
            };
            // A record may call a check a call, or call a call a raise where nobody can answer it.
            let action = match (action, legal.raise) {
                (Action::Fold, _) | (Action::RaiseTo(_), Some(_)) => action,
                _ => legal.check_or_call(),
            };
            visit(index, &situation, action);
        }
        hand.apply_recorded(input, &mut |event| story.see(&event))?;
    }
    Ok(())
}
