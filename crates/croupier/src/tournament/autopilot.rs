//! A plain way to play a tournament from what the API shows, at next to no cost in time.
//!
//! Before the flop it raises good hands, calls with fair ones, and goes all-in or folds when its
//! stack is short. After the flop it bets and calls by how far its own cards improve the board.

use croupier_api::cards::v1::{Card, HandCategory};
use croupier_api::tables::v1::{ActionKind, Hand, HandPlayer, Table, Turn};

/// A stack of up to this many big blinds goes all-in or folds.
const SHORT_STACK: i64 = 12;

enum Plan {
    /// Checks if that is free.
    Fold,
    Call,
    RaiseTo(i64),
}

/// The kind and the amount for `Act`. They are always legal.
pub fn choose(table: &Table, hand: &Hand, turn: &Turn) -> (ActionKind, i64) {
    let big_blind = table.settings.as_ref().map_or(1, |it| it.big_blind.max(1));
    let seat = table.seats.iter().find(|seat| seat.seat == turn.seat);
    let stack = seat.map_or(0, |seat| seat.stack);
    let plan = match hand.players.iter().find(|it| it.seat == turn.seat) {
        Some(own) if hand.board.is_empty() => before_flop(own, (stack, big_blind), turn),
        Some(own) => after_flop(own, hand, turn),
        None => Plan::Fold,
    };
    let offered = |kinds: &[ActionKind]| turn.legal_actions().find(|kind| kinds.contains(kind));
    match (plan, offered(&[ActionKind::Bet, ActionKind::Raise])) {
        (Plan::RaiseTo(amount), Some(kind)) => {
            (kind, amount.max(turn.min_amount).min(turn.max_amount))
        }
        (Plan::Fold, _) => (offered(&[ActionKind::Check]).unwrap_or(ActionKind::Fold), 0),
        _ => {
            let kind = offered(&[ActionKind::Check, ActionKind::Call]);
            (kind.unwrap_or(ActionKind::Fold), 0)
        }
    }
}

/// Two cards by Chen's formula, in half points: 40 for aces, and below 0 for seven-two.
fn score(cards: &[Card]) -> i32 {
    let [first, second] = cards else { return 0 };
    let (high, low) = (first.rank.max(second.rank), first.rank.min(second.rank));
    let points = match high {
        14 => 20,
        11..=13 => 2 * (high - 5),
        _ => high,
    };
    let gap_cost = match high - low {
        0 => return (2 * points).max(10),
        1 => 0,
        2 => 2,
        3 => 4,
        4 => 8,
        _ => 10,
    };
    let makes_straights = high - low <= 2 && high < 12;
    points - gap_cost + 4 * i32::from(first.suit == second.suit) + 2 * i32::from(makes_straights)
}

fn before_flop(own: &HandPlayer, (stack, big_blind): (i64, i64), turn: &Turn) -> Plan {
    let (score, blinds) = (score(&own.cards), (stack + own.bet) / big_blind);
    let bet = own.bet + turn.call_amount;
    let is_raised = bet > big_blind;
    if blinds <= SHORT_STACK {
        // The shorter the stack, the less there is to wait for.
        let needed = blinds + if is_raised { 8 } else { 2 };
        return match i64::from(score) >= needed {
            true => Plan::RaiseTo(i64::MAX),
            false => Plan::Fold,
        };
    }
    match (score, is_raised) {
        (24.., true) => Plan::RaiseTo(bet * 3),
        (17.., true) if turn.call_amount * 4 <= stack => Plan::Call,
        (14.., false) => Plan::RaiseTo(big_blind * 5 / 2),
        (10.., _) if turn.call_amount <= big_blind => Plan::Call,
        _ => Plan::Fold,
    }
}

fn after_flop(own: &HandPlayer, hand: &Hand, turn: &Turn) -> Plan {
    let on_board = |card: &&Card| hand.board.iter().any(|it| it.rank == card.rank);
    let pairs: Vec<_> = own.cards.iter().filter(on_board).collect();
    let pocket = matches!(&own.cards[..], [a, b] if a.rank == b.rank).then(|| own.cards[0].rank);
    let best_pair = pairs.iter().map(|card| card.rank).chain(pocket).max();
    let has_top_pair = best_pair.is_some_and(|rank| hand.board.iter().all(|it| it.rank <= rank));
    let category = own.best_hand.as_ref().map(|best| best.category());
    let is_strong = pairs.len() == 2 || category >= Some(HandCategory::Straight);
    let bet = own.bet + turn.call_amount;
    if is_strong || (has_top_pair && turn.call_amount == 0) {
        Plan::RaiseTo(bet + (hand.total_pot + turn.call_amount) * 2 / 3)
    } else if has_top_pair || (best_pair.is_some() && turn.call_amount * 3 <= hand.total_pot) {
        Plan::Call
    } else {
        Plan::Fold
    }
}

#[cfg(test)]
mod tests {
    use ActionKind::{Call, Fold, Raise};
    use croupier_api::tables::v1::{Seat, Settings};

    use super::*;

    #[test]
    fn the_cards_the_stack_and_the_price_decide() {
        let cards = |text| croupier_api::cards::encode(croupier_cards::parse_cards(text).unwrap());
        for (own, board, stack, call_amount, expected) in [
            ("7c2d", "", 10_000, 100, (Fold, 0)),
            ("AcJd", "", 10_000, 100, (Raise, 250)),
            ("AcQd", "", 10_000, 300, (Call, 0)),
            ("AcQd", "", 10_000, 5_000, (Fold, 0)),
            ("Ac9d", "", 600, 100, (Raise, 600)),
            ("Ac9d", "As7h2c", 10_000, 300, (Call, 0)),
            ("Kc9d", "As7h2c", 10_000, 300, (Fold, 0)),
            ("Ac7d", "As7h2c", 10_000, 300, (Raise, 1_100)),
        ] {
            let table = Table {
                settings: Some(Settings {
                    big_blind: 100,
                    ..Settings::default()
                }),
                seats: vec![Seat {
                    stack,
                    ..Seat::default()
                }],
                ..Table::default()
            };
            let hand = Hand {
                players: vec![HandPlayer {
                    cards: cards(own),
                    ..HandPlayer::default()
                }],
                board: cards(board),
                total_pot: 900,
                ..Hand::default()
            };
            let turn = Turn {
                legal_actions: [Fold, Call, Raise].map(i32::from).into(),
                call_amount,
                min_amount: 2 * call_amount,
                max_amount: stack,
                ..Turn::default()
            };
            assert_eq!(choose(&table, &hand, &turn), expected, "{own} {board}");
        }
    }
}
