//! Plays a record through the engine that runs live tables.

use croupier_holdem::hand::{Event, Hand, History, Input, Refusal};

use crate::action::Step;
use crate::concealed::Concealed;
use crate::{Amount, Error, Record};

/// How a replayed hand ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// The stacks that the engine paid out, by position.
    pub finishing_stacks: Vec<Amount>,
    /// Whether the file's own `finishing_stacks`, if it has them, are the same, as is any
    /// `_rake_taken`. A fraction of a chip is no difference, as some records split odd chips.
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
        let is_near = |a, b| self.unit.is_near(a, b);
        let raked = self.unit.amount(hand.raked());
        let matches_record = self.finishing_stacks.as_ref().map(|recorded| {
            (recorded.iter().zip(&finishing_stacks)).all(|(&a, &b)| is_near(a, b))
                && self.rake_taken.is_none_or(|taken| is_near(taken, raked))
        });
        Ok(Outcome {
            finishing_stacks,
            matches_record,
        })
    }

    /// Like [`replay`](Self::replay), but reports the events and gives the finished hand. With
    /// decimal amounts, their chips count the hand's smallest unit.
    pub fn play(&self, sink: &mut impl FnMut(Event)) -> Result<Hand, Error> {
        self.run(sink, &mut |_| {})
    }

    /// The hand as the engine's own record, counted in its smallest unit. It must be legal, and
    /// its community cards known.
    pub fn history(&self) -> Result<History, Error> {
        let mut history = History::new(self.setup.clone());
        let hand = self.run(&mut |_| {}, &mut |input| history.inputs.push(input.clone()))?;
        history.finishing_stacks = hand.stacks();
        let is_part_board = |step: &Step| matches!(step, Step::PartBoard { .. });
        match self.steps.iter().position(is_part_board) {
            Some(index) => Err(Error::action(
                index,
                &self.actions[index],
                "a community card is unknown",
            )),
            None => Ok(history),
        }
    }

    /// Plays the hand, and tells `taken` of each input that the engine took.
    fn run(
        &self,
        sink: &mut impl FnMut(Event),
        taken: &mut impl FnMut(&Input),
    ) -> Result<Hand, Error> {
        let (mut hand, mut concealed) = (Hand::new(&self.setup, sink)?, Concealed::default());
        for (index, step) in self.steps.iter().enumerate() {
            let outcome = match *step {
                Step::Nothing => Ok(()),
                Step::Input(ref input) => match (hand.apply_recorded(input, sink), input) {
                    // `sm ??Ad` shows too little to be ranked.
                    (Err(Refusal::UnknownCards), &Input::Show { position, cards })
                        if cards.known().len() == 1 =>
                    {
                        concealed.add(&hand, position)
                    }
                    (outcome, _) => outcome.map(|()| taken(input)),
                },
                Step::PartBoard { ref cards, unknown } => {
                    hand.deal_recorded_board(cards, unknown, sink)
                }
                Step::Conceal(position) => concealed.add(&hand, position),
            };
            outcome.map_err(|refusal| {
                Error::action(index, &self.actions[index], self.explain(refusal))
            })?;
        }
        concealed.settle(&mut hand, sink)?.iter().for_each(taken);
        Ok(hand)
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
