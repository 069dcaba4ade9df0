//! What the ledger is told of a hand, besides its results.

use croupier_api::accounts::v1::{HandResult, PokerFacts};
use croupier_holdem::table::HandRecord;

use super::view;

pub(super) fn describe_hand(record: &HandRecord, hand: &mut HandResult) {
    hand.rake = record.rake().0;
    let all = record
        .players
        .iter()
        .zip(record.facts().unwrap_or_default());
    let people: Vec<_> = all.filter(|(dealt, _)| !dealt.player.is_bot()).collect();
    // Each person has a result. Were one missing, the rest would be given the wrong facts.
    if people.len() != hand.results.len() {
        return;
    }
    for (result, (_, facts)) in hand.results.iter_mut().zip(people) {
        result.poker = Some(PokerFacts {
            entered_pot: facts.entered_pot,
            raised_preflop: facts.raised_preflop,
            saw_showdown: facts.saw_showdown,
            pot_won: facts.pot_won.0,
            shown_hand: facts.shown_hand.map(view::rank),
        });
    }
}
