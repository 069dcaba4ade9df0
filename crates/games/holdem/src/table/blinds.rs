//! What each player posts, and what those who miss a blind owe.

use croupier_game::Chips;
use serde::{Deserialize, Serialize};

use super::rotation::{Candidate, Lineup, Rotation};
use super::{Context, SeatNumber};
use crate::hand::{Blind, Entrant, Position, Setup};

/// What a player must post to be dealt in before the big blind reaches them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Owed {
    /// They are in the game.
    Nothing,
    /// A newcomer posts a big blind, which counts as their bet.
    #[default]
    BigBlind,
    /// They paid the big blind and missed the small one. It goes into the pot, and is no bet.
    SmallBlind,
    /// They missed the big blind, and so owe both.
    Both,
}

/// Clears the debts of those dealt in, and charges those whom a blind has just passed by.
pub(super) fn charge(last: Option<Rotation>, lineup: &Lineup, table: &mut Context<'_, '_>) {
    let is_restricted = table.is_restricted();
    for seat in table.seats().numbers(|_| true) {
        let is_dealt_in = lineup.players.iter().any(|player| player.seat == seat);
        let missed_big = last.is_some_and(|last| seat.is_between(last.big, lineup.rotation.big));
        let missed_small = last.is_some_and(|last| seat == last.big);
        table.edit_standing(seat, |standing| {
            standing.owes = match standing.owes {
                _ if is_dealt_in => Owed::Nothing,
                // The first release's stored form knows no other debt.
                _ if is_restricted && (missed_big || missed_small) => Owed::BigBlind,
                Owed::Nothing | Owed::SmallBlind if missed_big => Owed::Both,
                Owed::Nothing if missed_small => Owed::SmallBlind,
                unchanged => unchanged,
            }
        });
    }
}

/// The stacks and forced bets of those in `lineup`.
pub(super) fn setup(lineup: &Lineup, table: &Context<'_, '_>) -> Option<Setup> {
    let (settings, rotation) = (table.settings(), lineup.rotation);
    let place_of = |seat: SeatNumber| lineup.players.iter().position(|each| each.seat == seat);
    let after_big = place_of(rotation.big).map(|position| position + 1);
    let owes_small =
        |candidate: &Candidate| matches!(candidate.owes, Owed::SmallBlind | Owed::Both);
    let entrant = |(position, candidate): (Position, &Candidate)| {
        let seat = table.seats().get(candidate.seat)?;
        let (is_big, straddle) = (candidate.seat == rotation.big, settings.big_blind * 2);
        let ante = match settings.big_blind_ante {
            true => Chips::ZERO,
            false => settings.ante,
        };
        let blind = match candidate.owes {
            _ if is_big => Some(Blind::big(settings.big_blind)),
            _ if candidate.seat == rotation.small => Some(Blind::small(settings.small_blind)),
            Owed::BigBlind | Owed::Both => Some(Blind::post(settings.big_blind)),
            Owed::SmallBlind => None,
            Owed::Nothing => {
                let straddles = settings.allow_straddle && seat.choices.game.straddle;
                let may = after_big == Some(position) && seat.stack - ante >= straddle;
                (straddles && may).then(|| Blind::straddle(straddle))
            }
        };
        let dead = match is_big && settings.big_blind_ante {
            true => settings.ante,
            false if owes_small(candidate) => settings.small_blind,
            false => Chips::ZERO,
        };
        // A stack too short for both pays the blind first.
        let spare = seat.stack - ante - blind.map_or(Chips::ZERO, |blind| blind.amount);
        Some(Entrant {
            stack: seat.stack,
            ante: ante + dead.min(spare).max(Chips::ZERO),
            blind,
        })
    };
    let entrants = lineup.players.iter().enumerate().map(entrant);
    Some(Setup {
        structure: settings.structure(),
        entrants: entrants.collect::<Option<_>>()?,
        // Trimming would hand back dead money that nobody else has matched.
        trim_antes: !settings.big_blind_ante && !lineup.players.iter().any(owes_small),
        rake: settings.rake,
    })
}
