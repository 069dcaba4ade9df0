//! The record of a hand.

use croupier_game::Chips;
use serde::{Deserialize, Serialize};

use super::{Event, Hand, Hole, Input, Position, Refusal, Setup};

/// Everything needed to play a hand again. Until it is [redacted](Self::seen_by), it holds
/// everybody's cards.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct History {
    /// How the hand began.
    pub setup: Setup,
    /// The accepted inputs, in order.
    pub inputs: Vec<Input>,
    /// The stacks after the payout, by position. Empty until then.
    pub finishing_stacks: Vec<Chips>,
}

impl History {
    /// The record of a hand that has just been made from `setup`.
    pub fn new(setup: Setup) -> Self {
        Self {
            setup,
            inputs: Vec::new(),
            finishing_stacks: Vec::new(),
        }
    }

    /// [Applies](Hand::apply) `input` to `hand`, and records it if it is accepted.
    pub fn apply(
        &mut self,
        hand: &mut Hand,
        mut input: Input,
        sink: &mut impl FnMut(Event),
    ) -> Result<(), Refusal> {
        hand.apply(&input, sink)?;
        if let Input::Show { position, cards } = &mut input {
            *cards = hand.players[*position].hole.unwrap_or(*cards);
        }
        self.inputs.push(input);
        if hand.is_over() {
            self.finishing_stacks = hand.stacks();
        }
        Ok(())
    }

    /// What the house took; nothing until the hand is over.
    pub fn raked(&self) -> Chips {
        let stacks = self.setup.entrants.iter().zip(&self.finishing_stacks);
        stacks.map(|(start, finish)| start.stack - *finish).sum()
    }

    /// The hand as one player saw it, or with `None` as a spectator did: other players' cards are
    /// dealt unknown, and appear only where they are shown.
    #[must_use]
    pub fn seen_by(&self, viewer: Option<Position>) -> Self {
        let mut seen = self.clone();
        for input in &mut seen.inputs {
            if let Input::Hole { position, cards } = input
                && Some(*position) != viewer
            {
                *cards = Hole::UNKNOWN;
            }
        }
        seen
    }
}
