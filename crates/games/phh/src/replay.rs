//! Plays a record through the engine that runs live tables.

use croupier_holdem::hand::{Event, Hand, History, Input, Next, Refusal, Street};

use crate::action::Step;
use crate::{Amount, Error, Record};

/// How a replayed hand ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// The stacks that the engine paid out, by position.
    pub finishing_stacks: Vec<Amount>,
    /// Whether the file's own `finishing_stacks`, if it has them, are the same. A fraction of a chip
    /// is no difference, as some records split odd chips.
    pub matches_record: Option<bool>,
}

impl Record {
    /// Plays every action as written, to the end of the hand.
    pub fn replay(&self) -> Result<Outcome, Error> {
        let hand = self.play(&mut |_| {})?;
        let finishing_stacks: Vec<_> = (hand.players().iter().zip(&self.starting_stacks))
            .map(|(player, start)| {
                if start.is_known() {
                    self.unit.amount(player.stack())
                } else {
                    Amount::UNKNOWN
                }
            })
            .collect();
        let matches_record = self.finishing_stacks.as_ref().map(|recorded| {
            (recorded.iter().zip(&finishing_stacks)).all(|(&a, &b)| self.unit.is_near(a, b))
        });
        Ok(Outcome {
            finishing_stacks,
            matches_record,
        })
    }

    /// Like [`replay`](Self::replay), but reports the events and gives the finished hand. With
    /// decimal amounts, their chips count the hand's smallest unit.
    pub fn play(&self, sink: &mut impl FnMut(Event)) -> Result<Hand, Error> {
        let mut hand = Hand::new(&self.setup, sink)?;
        for (index, step) in self.steps.iter().enumerate() {
            take(&mut hand, step, sink).map_err(|refusal| {
                Error::action(index, &self.actions[index], self.explain(refusal))
            })?;
        }
        if hand.is_over() {
            Ok(hand)
        } else {
            Err(Error::Incomplete(hand.next()))
        }
    }

    /// The hand as the engine's own record, counted in its smallest unit. It must be legal, and
    /// its community cards known.
    pub fn history(&self) -> Result<History, Error> {
        let mut history = History::new(self.setup.clone());
        history.finishing_stacks = self.play(&mut |_| {})?.stacks();
        for (index, step) in self.steps.iter().enumerate() {
            match *step {
                Step::Nothing => {}
                Step::Input(ref input) => history.inputs.push(input.clone()),
                Step::Conceal(position) => history.inputs.push(Input::Muck { position }),
                Step::PartBoard { .. } => {
                    return Err(Error::action(
                        index,
                        &self.actions[index],
                        "a community card is unknown",
                    ));
                }
            }
        }
        Ok(history)
    }

    /// Words a refusal in the file's amounts, which need not be whole chips.
    fn explain(&self, refusal: Refusal) -> String {
        let message = refusal.to_string();
        match refusal {
            Refusal::RaiseTooSmall { min: count } | Refusal::RaiseTooLarge { max: count } => {
                message.replace(&count.to_string(), &self.unit.amount(count).to_string())
            }
            _ => message,
        }
    }
}

fn take(hand: &mut Hand, step: &Step, sink: &mut impl FnMut(Event)) -> Result<(), Refusal> {
    match *step {
        Step::Nothing => Ok(()),
        Step::Input(ref input) => hand.apply_recorded(input, sink),
        Step::PartBoard { ref cards, unknown } => hand.deal_recorded_board(cards, unknown, sink),
        Step::Conceal(position) => {
            // Before the river, an all-in player keeps their claim and may show later.
            let may_wait = matches!(hand.next(), Next::Showdown { .. })
                && hand.street() != Street::River
                && hand.contenders().contains(position);
            if may_wait {
                Ok(())
            } else {
                hand.apply_recorded(&Input::Muck { position }, sink)
            }
        }
    }
}
