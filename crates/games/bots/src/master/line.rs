//! The betting so far, as the network's inputs.

use arrayvec::ArrayVec;
use croupier_holdem::hand::{MAX_PLAYERS, Position, Street, Structure};

use super::ladder::{CARD_INPUTS, CardInputs};
use super::network::{INPUTS, Inputs};
use crate::Story;
use crate::felt::{Felt, Spot};
use crate::habits::Departures;

/// What one player has done.
#[derive(Clone, Copy, Default)]
struct Trail {
    /// Before the flop: which raise their last one was, and how many raises they last called.
    raised: u8,
    called: Option<u8>,
    /// The players behind them at their first turn.
    behind: Option<u8>,
    /// On each street: whether they bet or raised, by how much, how much they called, and whether
    /// they checked.
    streets: [[f32; 4]; 4],
}

/// A summary of a hand's moves, of a fixed size.
#[derive(Clone)]
pub struct Line {
    structure: Structure,
    trails: [Trail; MAX_PLAYERS],
}

impl Line {
    pub fn of(story: &Story) -> Self {
        let mut line = Self {
            structure: story.structure,
            trails: Default::default(),
        };
        for turn in &story.moves {
            line.note(
                turn.position,
                &turn.spot,
                turn.is_raise().then_some(turn.size),
            );
        }
        line
    }

    /// Adds a raise of this many pots, or else a check or call. A folder's trail is never read.
    pub fn note(&mut self, position: Position, spot: &Spot, raise: Option<f64>) {
        let trail = &mut self.trails[position];
        trail.behind.get_or_insert(spot.behind as u8);
        let [bet, pushed, called, checked] = &mut trail.streets[spot.street as usize];
        match raise {
            Some(size) => (*bet, *pushed) = (1.0, (*pushed + squashed(size)).min(4.0)),
            None if spot.to_call == 0.0 => *checked = 1.0,
            None => *called = 3.0 * spot.price() as f32,
        }
        match (spot.street, raise) {
            (Street::Preflop, Some(_)) => trail.raised = spot.raises.saturating_add(1).min(3),
            (Street::Preflop, None) => trail.called = Some(spot.raises.min(2)),
            _ => {}
        }
    }

    /// Everything but the cards. `departures` are those of the [`rival`].
    pub fn inputs(
        &self,
        felt: &Felt,
        (position, spot): (Position, &Spot),
        rival: Position,
        departures: &Departures,
    ) -> Inputs {
        let mut list = ArrayVec::<f32, INPUTS>::new();
        let pot = (spot.pot + spot.to_call).max(1.0);
        let depth = spot.depth.clamp(0.01, 400.0);
        let own_bet = felt.stakes[position].bet;
        let against_rival = (felt.stakes[rival].reach() - own_bet).clamp(0.01, depth);
        let later = felt.opponents(position).filter(|(at, _)| *at > position);
        let amounts = [
            (pot.min(400.0).ln() - 2.3) / 1.5,
            ((depth - spot.to_call).max(0.0) / pot).ln_1p() - 1.5,
            (depth / 100.0).ln() / 1.5,
            1.0 - against_rival / depth,
            (spot.to_call / against_rival).min(1.0),
            5.0 * spot.price(),
            (spot.price() - 0.33).max(0.0) * 10.0,
            f64::from(spot.callers.min(3)),
            (spot.opponents as f64 - 1.0) / 3.0,
            spot.behind as f64 / 3.0,
            later.count() as f64 / 3.0,
            felt.antes.min(2.0),
        ];
        list.extend(amounts.map(|amount| amount as f32));
        let flags = [
            spot.street == Street::Flop,
            spot.street == Street::Turn,
            spot.street == Street::River,
            spot.to_call > 0.0,
            spot.to_call >= against_rival - 1e-9,
            spot.raises > 0,
            spot.raises > 1,
            spot.raises > 2,
            spot.opponents > 1,
            spot.behind == 0,
            spot.behind == 1,
            spot.last,
            rival < position,
            spot.is_aggressor,
            felt.aggressor == Some(rival),
            spot.blind,
            felt.stakes.len() == 2,
            matches!(self.structure, Structure::FixedLimit { .. }),
            matches!(self.structure, Structure::PotLimit { .. }),
        ];
        list.extend(flags.map(f32::from));
        for trail in [position, rival].map(|player| &self.trails[player]) {
            list.extend([1, 2, 3].map(|nth| f32::from(trail.raised == nth)));
            list.extend([0, 1, 2].map(|raises| f32::from(trail.called == Some(raises))));
            list.push(f32::from(trail.behind.unwrap_or(0)) / 3.0);
            list.push(trail.streets[0][1]);
            for ago in 0..3 {
                let street = (spot.street as usize).saturating_sub(ago);
                list.extend(if street > 0 {
                    trail.streets[street]
                } else {
                    [0.0; 4]
                });
            }
        }
        list.extend(*departures);
        let mut inputs = [0.0; INPUTS];
        inputs[CARD_INPUTS..][..list.len()].copy_from_slice(&list);
        inputs
    }
}

pub fn with_cards(mut inputs: Inputs, cards: &CardInputs) -> Inputs {
    inputs[..CARD_INPUTS].copy_from_slice(cards);
    inputs
}

/// The opponent who matters most: the last to raise, or else whoever has put in most and acts last.
pub fn rival(felt: &Felt, position: Position) -> Position {
    let key = |at: Position| (felt.aggressor == Some(at), felt.stakes[at].invested);
    let opponents = felt.opponents(position).map(|(at, _)| at);
    let most = opponents.reduce(|best, at| if key(at) >= key(best) { at } else { best });
    most.unwrap_or(position)
}

/// From 0 to 3, and about the same as `pots` up to one pot.
fn squashed(pots: f64) -> f32 {
    (3.0 * pots / (2.0 + pots)) as f32
}
