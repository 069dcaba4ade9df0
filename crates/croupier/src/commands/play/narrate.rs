//! Says what an event means, as a dealer would.

use console::style;
use croupier_api::tables::v1::event::Kind;
use croupier_api::tables::v1::{Acted, ActionKind, Emote, LeaveReason, Table};

use super::screen::cards;
use crate::terminal::{grouped, plain};

/// `table` is as it was before the event.
pub fn narrate(event: &Kind, table: &Table, own_seat: i32) -> Option<String> {
    let does = |number: i32, verb: &str, rest: String| {
        let seat = table.seats.iter().find(|seat| seat.seat == number)?;
        let subject = if number == own_seat {
            format!("You {verb}")
        } else {
            format!("{} {verb}s", plain(&seat.name))
        };
        Some(format!("  {subject} {rest}").trim_end().to_owned())
    };
    match event {
        Kind::HandStarted(hand) => Some(
            style(format!("\nHand {}", hand.number))
                .bold()
                .underlined()
                .to_string(),
        ),
        Kind::CardsDealt(dealt) => does(dealt.seat, "get", cards(&dealt.cards)),
        Kind::Acted(acted) => {
            let (verb, rest) = deed(acted)?;
            let all_in = if acted.all_in { ", all-in" } else { "" };
            let late = if acted.timed_out {
                " (out of time)"
            } else {
                ""
            };
            does(
                acted.seat,
                verb,
                format!("{rest}{all_in}{late}").trim().to_owned(),
            )
        }
        Kind::BoardDealt(dealt) => {
            let board = [&table.hand.as_ref()?.board[..], &dealt.cards].concat();
            let street = ["Flop", "Turn", "River"].get(board.len().checked_sub(3)?)?;
            Some(format!("{} {}", style(street).bold(), cards(&board)))
        }
        Kind::CardsShown(shown) => does(
            shown.seat,
            "show",
            format!(
                "{} ({})",
                cards(&shown.cards),
                plain(&shown.best_hand.as_ref()?.description)
            ),
        ),
        Kind::CardsMucked(mucked) => does(mucked.seat, "muck", String::new()),
        Kind::PotAwarded(award) => {
            let from = if award.pot > 0 {
                " from a side pot"
            } else {
                ""
            };
            let with = award
                .hand
                .as_ref()
                .map(|hand| format!(" with {}", cards(&hand.best_cards)));
            does(
                award.seat,
                "win",
                format!(
                    "{}{from}{}",
                    style(grouped(award.amount)).green().bold(),
                    with.unwrap_or_default()
                ),
            )
        }
        Kind::SeatTaken(seat) => Some(format!("  {} sits down", plain(&seat.name))),
        Kind::HandEnded(ended) if ended.rake > 0 => {
            Some(format!("  The house takes {} in rake", grouped(ended.rake)))
        }
        Kind::SeatLeft(left) => {
            let why = match left.reason() {
                LeaveReason::Moved => return does(left.seat, "change", "tables".to_owned()),
                LeaveReason::KnockedOut => return does(left.seat, "drop", "out".to_owned()),
                LeaveReason::TournamentEnded => return None,
                LeaveReason::BotWinningsLimit => ", having won the day's limit from bots",
                _ => "",
            };
            let rest = format!("with {}{why}", grouped(left.cashed_out));
            does(left.seat, "leave", rest)
        }
        Kind::ChatMessage(chat) => does(chat.seat, "say", format!("“{}”", plain(&chat.text))),
        Kind::EmoteSent(sent) => {
            let (verb, alone, aimed) = gesture(sent.emote())?;
            let target = table
                .seats
                .iter()
                .find(|seat| seat.seat == sent.target_seat);
            let rest = match target {
                None => alone.to_owned(),
                Some(seat) if seat.seat == own_seat => format!("{aimed} you"),
                Some(seat) => format!("{aimed} {}", plain(&seat.name)),
            };
            does(sent.seat, verb, rest.trim_start().to_owned())
        }
        Kind::MaintenanceChanged(change) => Some(match &change.maintenance {
            Some(notice) => format!(
                "Play stops after this hand, for maintenance. {}",
                plain(&notice.message)
            ),
            None => "Maintenance is over.".to_owned(),
        }),
        Kind::HandsVoided(_) => Some(
            "After a failure, every stack goes back to the last hand that was recorded.".to_owned(),
        ),
        _ => None,
    }
}

/// A verb that takes an "s", what follows it alone, and what comes before the player it is aimed at.
fn gesture(emote: Emote) -> Option<(&'static str, &'static str, &'static str)> {
    Some(match emote {
        Emote::Wave => ("wave", "", "at"),
        Emote::Applaud => ("applaud", "", ""),
        Emote::Thank => ("thank", "the table", ""),
        Emote::Laugh => ("laugh", "", "with"),
        Emote::Cry => ("sob", "", "at"),
        Emote::Gasp => ("gasp", "", "at"),
        Emote::Think => ("think", "hard", "hard about"),
        Emote::WishLuck => ("say", "good luck", "good luck to"),
        Emote::Unspecified => return None,
    })
}

fn deed(acted: &Acted) -> Option<(&'static str, String)> {
    let (amount, bet) = (grouped(acted.amount), grouped(acted.bet));
    Some(match acted.kind() {
        ActionKind::Fold => ("fold", String::new()),
        ActionKind::Check => ("check", String::new()),
        ActionKind::Call => ("call", amount),
        ActionKind::Bet => ("bet", bet),
        ActionKind::Raise => ("raise", format!("to {bet}")),
        ActionKind::Ante => ("ante", amount),
        ActionKind::SmallBlind => ("post", format!("the small blind, {amount}")),
        ActionKind::BigBlind => ("post", format!("the big blind, {amount}")),
        ActionKind::Straddle => ("straddle", amount),
        ActionKind::Post => ("post", amount),
        ActionKind::AllIn | ActionKind::Unspecified => return None,
    })
}

#[cfg(test)]
mod tests {
    use croupier_api::tables::v1::{EmoteSent, HandEnded, Seat, SeatLeft, WaitingListChanged};

    use super::*;

    #[test]
    fn rake_and_the_limit_on_winnings_from_bots_are_told() {
        let table = Table {
            seats: vec![Seat {
                seat: 1,
                ..Seat::default()
            }],
            ..Table::default()
        };
        let ended = |rake| {
            let ended = HandEnded {
                rake,
                ..HandEnded::default()
            };
            narrate(&Kind::HandEnded(ended), &table, 1)
        };
        assert_eq!(ended(0), None);
        assert_eq!(ended(1_500).unwrap(), "  The house takes 1,500 in rake");
        let left = SeatLeft {
            seat: 1,
            cashed_out: 900,
            reason: LeaveReason::BotWinningsLimit.into(),
            ..SeatLeft::default()
        };
        assert_eq!(
            narrate(&Kind::SeatLeft(left), &table, 1).unwrap(),
            "  You leave with 900, having won the day's limit from bots"
        );
    }

    #[test]
    fn emotes_are_told_and_those_of_a_later_release_are_skipped() {
        let seat = |(seat, name): (i32, &str)| Seat {
            seat,
            name: name.to_owned(),
            ..Seat::default()
        };
        let table = Table {
            seats: [(1, "Me"), (2, "Ada"), (3, "Bo")].map(seat).into(),
            ..Table::default()
        };
        for (seat, emote, target_seat, expected) in [
            (2, Emote::Wave as i32, 0, Some("  Ada waves")),
            (2, Emote::Applaud as i32, 1, Some("  Ada applauds you")),
            (
                1,
                Emote::WishLuck as i32,
                3,
                Some("  You say good luck to Bo"),
            ),
            (3, Emote::Thank as i32, 9, Some("  Bo thanks the table")),
            (2, 99, 0, None),
        ] {
            let sent = EmoteSent {
                seat,
                emote,
                target_seat,
                ..EmoteSent::default()
            };
            assert_eq!(
                narrate(&Kind::EmoteSent(sent), &table, 1).as_deref(),
                expected
            );
        }
        let waiting = Kind::WaitingListChanged(WaitingListChanged::default());
        assert_eq!(narrate(&waiting, &table, 1), None);
    }
}
