//! The dead-button rule.
//!
//! The big blind moves on one player each hand. The small blind takes the seat that it left, and
//! the button the seat before that, whether or not anyone is still there.

use serde::{Deserialize, Serialize};

use super::{Owed, SeatNumber};

/// The seats that the button and the blinds fall on. The first two may be dead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Rotation {
    pub button: SeatNumber,
    pub small: SeatNumber,
    pub big: SeatNumber,
}

impl Rotation {
    /// The next hand among players who owe nothing, and their seats starting left of the button.
    /// In a table's first hand the big blind follows `draw`.
    pub fn next(
        last: Option<Self>,
        draw: SeatNumber,
        seats: &[SeatNumber],
    ) -> Option<(Self, Vec<SeatNumber>)> {
        let candidate = |&seat| Candidate {
            seat,
            owes: Owed::Nothing,
            will_post: false,
        };
        let Lineup { rotation, players } =
            line_up(last, draw, seats.iter().map(candidate).collect())?;
        Some((rotation, players.iter().map(|each| each.seat).collect()))
    }
}

/// A player who has chips and wants cards.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub seat: SeatNumber,
    pub owes: Owed,
    pub will_post: bool,
}

pub(super) struct Lineup {
    pub rotation: Rotation,
    /// Those dealt in, starting left of the button. Whoever still owes a blind posts it.
    pub players: Vec<Candidate>,
}

fn after(seat: SeatNumber, players: &[Candidate]) -> Option<SeatNumber> {
    let others = players
        .iter()
        .map(|player| player.seat)
        .filter(|other| *other != seat);
    others.min_by_key(|other| seat.steps_to(*other))
}

fn before(seat: SeatNumber, players: &[Candidate]) -> Option<SeatNumber> {
    players
        .iter()
        .map(|player| player.seat)
        .max_by_key(|other| seat.steps_to(*other))
}

/// Who plays the next hand, if two can. In a table's first hand the big blind follows `draw`.
pub(super) fn line_up(
    last: Option<Rotation>,
    draw: SeatNumber,
    mut players: Vec<Candidate>,
) -> Option<Lineup> {
    if players.len() < 2 {
        return None;
    }
    let big = after(last.map_or(draw, |last| last.big), &players)?;
    let regulars = players
        .iter()
        .filter(|player| player.owes == Owed::Nothing)
        .count();

    let (mut button, mut small) = match last {
        Some(last) if regulars >= 2 => {
            // Nobody comes in from the button to the small blind: they would act last for free.
            let may_post = |seat: SeatNumber| {
                let button = if last.small.is_between(big, last.big) {
                    Some(last.small)
                } else {
                    None
                };
                button.is_some_and(|button| seat.is_between(big, button))
            };
            players.retain(|p| {
                p.owes == Owed::Nothing || p.seat == big || (p.will_post && may_post(p.seat))
            });
            (last.small, last.big)
        }
        // With no game to join, nobody owes anything.
        _ => {
            players
                .iter_mut()
                .for_each(|player| player.owes = Owed::Nothing);
            let small = before(big, &players)?;
            (before(small, &players)?, small)
        }
    };

    if players.len() == 2 {
        small = after(big, &players)?;
        button = small;
        players.sort_by_key(|player| big.steps_to(player.seat));
    } else {
        // The button's seat may have been overtaken, or someone may be back from a break behind it.
        let last_to_act = before(small, &players)?;
        if !button.is_between(big, small) || last_to_act.is_between(button, small) {
            button = last_to_act;
        }
        players.sort_by_key(|player| small.steps_to(player.seat));
    }
    for player in players.iter_mut().filter(|player| player.seat == big) {
        player.owes = Owed::Nothing;
    }
    let rotation = Rotation { button, small, big };
    Some(Lineup { rotation, players })
}
