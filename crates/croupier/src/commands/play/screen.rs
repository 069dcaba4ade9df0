//! Draws cards, the table and the legal actions.

use std::fmt::Display;
use std::io::{self, Write};

use console::{Alignment, pad_str, style};
use croupier_api::cards::v1::{Card, Suit};
use croupier_api::tables::v1::{ActionKind, GetHintResponse, Hand, Rake, Seat, Table, Turn};

use crate::terminal::{grouped, plain};

const NAME_WIDTH: usize = 22;

pub fn print(line: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{line}")
}

pub fn cards(cards: &[Card]) -> String {
    let face = |card: &Card| {
        let known = croupier_cards::Card::try_from(*card);
        let text = known.map_or("??".to_owned(), |card| {
            format!("{}{}", card.rank().symbol(), card.suit().glyph())
        });
        let face = style(text.replace('T', "10")).bold();
        if matches!(card.suit(), Suit::Hearts | Suit::Diamonds) {
            face.red()
        } else {
            face
        }
        .to_string()
    };
    cards.iter().map(face).collect::<Vec<_>>().join(" ")
}

fn seat_row(seat: &Seat, hand: &Hand, own_seat: i32) -> String {
    let player = hand
        .players
        .iter()
        .find(|player| player.player_id == seat.player_id);
    let button = if seat.seat == hand.button_seat {
        "D"
    } else {
        " "
    };
    let role = match (seat.seat == own_seat, seat.bot) {
        (true, _) => " (you)",
        (false, true) => " (bot)",
        (false, false) => "",
    };
    let name = plain(&seat.name) + role;
    let name = pad_str(&name, NAME_WIDTH, Alignment::Left, Some("…"));
    let row = format!("{button} {name} {:>8}  ", grouped(seat.stack));
    let Some(player) = player.filter(|player| !player.folded) else {
        return style(
            row + if player.is_some() {
                "folded"
            } else {
                "not in this hand"
            },
        )
        .dim()
        .to_string();
    };
    let hole = if player.cards.is_empty() {
        style("░░ ░░").dim().to_string()
    } else {
        cards(&player.cards)
    };
    let bet = match (player.all_in, player.bet) {
        (true, 0) => "all-in".to_owned(),
        (true, bet) => format!("all-in for {}", grouped(bet)),
        (false, 0) => String::new(),
        (false, bet) => format!("bet {}", grouped(bet)),
    };
    format!(
        "{row}{}  {}",
        pad_str(&hole, 7, Alignment::Left, None),
        style(bet).yellow()
    )
}

pub fn table(table: &Table, hand: &Hand, own_seat: i32) -> String {
    let board = if hand.board.is_empty() {
        "before the flop".to_owned()
    } else {
        cards(&hand.board)
    };
    let pot = style(format!("Pot {}", grouped(hand.total_pot)))
        .yellow()
        .bold();
    let mut lines = vec![format!("  ╭─ {pot} · {board}")];
    lines.extend(
        table
            .seats
            .iter()
            .map(|seat| format!("  │ {}", seat_row(seat, hand, own_seat))),
    );
    let own = hand.players.iter().find(|player| player.seat == own_seat);
    let best = own
        .and_then(|own| own.best_hand.as_ref())
        .map(|best| plain(&best.description));
    lines.push(format!("  ╰─ {}", best.unwrap_or_default()));
    lines.join("\n")
}

pub fn rake(rake: Rake) -> String {
    let percent = f64::from(rake.basis_points) / 100.0;
    let mut text = format!("The house takes {percent}% of each pot");
    if rake.no_flop_no_drop {
        text += " that sees a flop";
    }
    if rake.cap > 0 {
        text += &format!(", up to {} a hand", grouped(rake.cap));
    }
    text + "."
}

pub fn actions(turn: &Turn) -> String {
    let range = match (grouped(turn.min_amount), grouped(turn.max_amount)) {
        (min, max) if min == max => min,
        (min, max) => format!("{min}–{max}"),
    };
    let offer = |kind| {
        let (key, words) = match kind {
            ActionKind::Fold => ("f", "fold".to_owned()),
            ActionKind::Check => ("c", "check".to_owned()),
            ActionKind::Call => ("c", format!("call {}", grouped(turn.call_amount))),
            ActionKind::Bet => ("r N", format!("bet {range}")),
            ActionKind::Raise => ("r N", format!("raise to {range}")),
            ActionKind::AllIn => ("a", "all-in".to_owned()),
            _ => return None,
        };
        Some(format!("[{}] {words}", style(key).cyan().bold()))
    };
    let offers: Vec<_> = turn.legal_actions().filter_map(offer).collect();
    format!(
        "  Your turn:  {}   [{}] leave",
        offers.join("   "),
        style("q").cyan().bold()
    )
}

fn action(kind: ActionKind, amount: i64) -> String {
    match kind {
        ActionKind::Fold => "fold".to_owned(),
        ActionKind::Check => "check".to_owned(),
        ActionKind::Call => "call".to_owned(),
        ActionKind::Bet => format!("bet {}", grouped(amount)),
        _ => format!("raise to {}", grouped(amount)),
    }
}

pub fn hint(hint: &GetHintResponse) -> String {
    let choices = hint.advice.iter().map(|advised| {
        let percent = (100.0 * advised.frequency).max(1.0);
        format!("{} ({percent:.0}%)", action(advised.kind(), advised.amount))
    });
    let mut text = match &choices.collect::<Vec<_>>()[..] {
        // A server of the first release gives one action, which is the expert's.
        [] => format!("  The expert would {}.", action(hint.kind(), hint.amount)),
        [only] => format!("  The master would {only}."),
        [others @ .., last] => format!("  The master would {} or {last}.", others.join(", ")),
    };
    if let Some(equity) = hint.equity {
        text += &format!(" Your equity is about {:.0}%.", 100.0 * equity);
    }
    if hint.pot_odds > 0.0 {
        text += &format!(" A call needs {:.0}%.", 100.0 * hint.pot_odds);
    }
    text
}

#[cfg(test)]
mod tests {
    use croupier_api::tables::v1::AdvisedAction;

    use super::*;

    #[test]
    fn a_hint_says_how_often_each_action_is_taken() {
        let advised = |kind: ActionKind, amount, frequency| AdvisedAction {
            kind: kind.into(),
            amount,
            frequency,
            ..AdvisedAction::default()
        };
        let mut given = GetHintResponse {
            kind: ActionKind::Call.into(),
            ..GetHintResponse::default()
        };
        assert_eq!(hint(&given), "  The expert would call.");
        given.advice = vec![
            advised(ActionKind::Call, 0, 0.62),
            advised(ActionKind::Raise, 1_200, 0.3),
            advised(ActionKind::Fold, 0, 0.08),
        ];
        assert_eq!(
            hint(&given),
            "  The master would call (62%), raise to 1,200 (30%) or fold (8%)."
        );
    }
}
