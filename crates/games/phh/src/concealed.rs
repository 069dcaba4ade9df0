//! Showdowns at which a player neither shows nor mucks, as with `sm ????`.

use croupier_holdem::hand::{Event, Hand, Hole, Input, Next, Position, Refusal, Street};

use crate::Error;

/// The players who have kept their cards face down, and their claim to the pot.
#[derive(Default)]
pub(crate) struct Concealed(Vec<Position>);

impl Concealed {
    /// Notes that a player has had their turn at the showdown. They may still show or muck.
    pub fn add(&mut self, hand: &Hand, position: Position) -> Result<(), Refusal> {
        let next = hand.next();
        if !matches!(next, Next::Showdown { .. } | Next::Over)
            || !hand.contenders().contains(position)
        {
            return Err(Refusal::OutOfTurn { next });
        }
        if !self.0.contains(&position) {
            self.0.push(position);
        }
        Ok(())
    }

    /// Ends a hand whose history has ended, and gives the inputs that did so.
    ///
    /// Cards that are known from the deal play. Unknown ones lose to a hand that was shown, and
    /// without one there is no telling who won.
    pub fn settle(
        &self,
        hand: &mut Hand,
        sink: &mut impl FnMut(Event),
    ) -> Result<Vec<Input>, Error> {
        let may_muck = match hand.next() {
            Next::Over => return Ok(Vec::new()),
            Next::Showdown { may_muck, .. } if hand.street() == Street::River => may_muck,
            next => return Err(Error::Incomplete(next)),
        };
        let players = hand.players();
        let is_shown = |position: Position| players[position].shown().is_some();
        let face_down = || {
            hand.contenders()
                .iter()
                .filter(|&position| !is_shown(position))
        };
        if let Some(position) = face_down().find(|position| !self.0.contains(position)) {
            return Err(Error::Incomplete(Next::Showdown { position, may_muck }));
        }

        let is_known =
            |&position: &Position| players[position].hole().and_then(Hole::both).is_some();
        let (known, unknown): (Vec<_>, Vec<_>) = face_down().partition(is_known);
        for pot in hand.pots() {
            let is_decided = pot.eligible.len() == 1 || pot.eligible.iter().any(is_shown);
            if !is_decided
                && let Some(&position) = unknown.iter().find(|&&p| pot.eligible.contains(p))
            {
                return Err(Error::WinnerUnknown(position));
            }
        }

        let cards = Hole::UNKNOWN;
        let mucks = unknown
            .into_iter()
            .map(|position| (position, Input::Muck { position }));
        let shows = known
            .into_iter()
            .map(|position| (position, Input::Show { position, cards }));
        let apply = |(position, input)| match hand.apply_recorded(&input, sink) {
            Ok(()) => Ok(input),
            Err(_) => Err(Error::WinnerUnknown(position)),
        };
        mucks.chain(shows).map(apply).collect()
    }
}
