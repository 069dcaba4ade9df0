//! What the player wants to do: typed, or chosen for them.

use std::io::{self, BufRead};

use croupier_api::cards::v1::HandCategory;
use croupier_api::tables::v1::{ActionKind, Hand, Turn};
use tokio::sync::mpsc;

pub const HELP: &str =
    "f folds, c checks or calls, r 60 bets or raises to 60 (r alone is the least), a goes all-in.
Also: h for a hint, say TEXT, rebuy, back (after sitting out), q to leave.";

#[derive(Debug, PartialEq, Eq)]
pub enum Wish {
    Fold,
    CheckOrCall,
    /// Unlike [`Self::CheckOrCall`], never costs anything.
    Check,
    RaiseTo(Option<i64>),
    AllIn,
    Say(String),
    Hint,
    Rebuy,
    Back,
    Quit,
    Help,
}

impl Wish {
    pub fn parse(line: &str) -> Self {
        let line = line.trim_start_matches('\u{feff}').trim();
        let (word, rest) = line.split_at(
            line.find(|c: char| !c.is_alphabetic())
                .unwrap_or(line.len()),
        );
        let (word, rest) = (word.to_lowercase(), rest.trim());
        let amount = rest
            .to_lowercase()
            .trim_start_matches("to")
            .trim()
            .replace(',', "");
        match (word.as_str(), rest) {
            ("f" | "fold", "") => Self::Fold,
            ("c" | "call", "") => Self::CheckOrCall,
            ("k" | "check", "") => Self::Check,
            ("r" | "raise" | "b" | "bet", "") => Self::RaiseTo(None),
            ("r" | "raise" | "b" | "bet", _) => amount
                .parse()
                .map_or(Self::Help, |amount| Self::RaiseTo(Some(amount))),
            ("a" | "allin" | "all", _) => Self::AllIn,
            ("say", _) => Self::Say(rest.to_owned()),
            ("h" | "hint", "") => Self::Hint,
            ("rebuy", "") => Self::Rebuy,
            ("back", "") => Self::Back,
            ("q" | "quit" | "leave" | "exit", "") => Self::Quit,
            _ => Self::Help,
        }
    }

    /// A cautious player's choice: raise with two pair or better, and call what is cheap.
    pub fn automatic(hand: &Hand, turn: &Turn) -> Self {
        let own = hand.players.iter().find(|player| player.seat == turn.seat);
        let category = own
            .and_then(|own| own.best_hand.as_ref())
            .map(|best| best.category());
        match category {
            Some(HandCategory::Pair) => Self::CheckOrCall,
            Some(category)
                if category > HandCategory::Pair
                    && turn.call_amount == 0
                    && turn.min_amount > 0 =>
            {
                Self::RaiseTo(None)
            }
            Some(category) if category > HandCategory::Pair => Self::CheckOrCall,
            _ if turn.call_amount == 0
                || (hand.board.is_empty() && turn.call_amount * 3 <= hand.total_pot * 2) =>
            {
                Self::CheckOrCall
            }
            _ => Self::Fold,
        }
    }

    /// The inverse of [`Self::action`].
    pub fn of((kind, amount): (ActionKind, i64)) -> Self {
        match kind {
            ActionKind::Check | ActionKind::Call => Self::CheckOrCall,
            ActionKind::Bet | ActionKind::Raise => Self::RaiseTo(Some(amount)),
            ActionKind::AllIn => Self::AllIn,
            _ => Self::Fold,
        }
    }

    /// The kind and the amount for `Act`, if this is an action.
    pub fn action(&self, turn: &Turn) -> Option<(ActionKind, i64)> {
        Some(match self {
            Self::Fold => (ActionKind::Fold, 0),
            Self::CheckOrCall if turn.call_amount > 0 => (ActionKind::Call, 0),
            Self::CheckOrCall | Self::Check => (ActionKind::Check, 0),
            Self::RaiseTo(amount) => (ActionKind::Raise, amount.unwrap_or(turn.min_amount)),
            // Where nobody can match more chips, a call is as far as anyone can go.
            Self::AllIn if !turn.legal_actions().any(adds_more) => {
                Self::CheckOrCall.action(turn)?
            }
            Self::AllIn => (ActionKind::AllIn, 0),
            _ => return None,
        })
    }
}

fn adds_more(kind: ActionKind) -> bool {
    matches!(
        kind,
        ActionKind::Bet | ActionKind::Raise | ActionKind::AllIn
    )
}

/// The lines of standard input. The thread is not the runtime's, so that it cannot delay an exit.
pub fn lines() -> mpsc::Receiver<String> {
    let (sender, receiver) = mpsc::channel(1);
    std::thread::spawn(move || {
        let mut lines = io::stdin().lock().split(b'\n').map_while(Result::ok);
        lines.try_for_each(|line| sender.blocking_send(String::from_utf8_lossy(&line).into_owned()))
    });
    receiver
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_in_is_a_call_only_where_no_more_can_be_bet() {
        use ActionKind::{AllIn, Call, Fold, Raise};
        for (legal, sent) in [
            (&[Fold, Call][..], Call),
            (&[Fold, Call, AllIn], AllIn),
            // Above a pot limit: the server says why not.
            (&[Fold, Call, Raise], AllIn),
        ] {
            let turn = Turn {
                legal_actions: legal.iter().map(|&kind| kind.into()).collect(),
                call_amount: 50,
                ..Turn::default()
            };
            assert_eq!(Wish::AllIn.action(&turn), Some((sent, 0)), "{legal:?}");
        }
    }

    #[test]
    fn what_people_type_is_understood() {
        for (typed, wish) in [
            (" F\r", Wish::Fold),
            ("\u{feff}Call", Wish::CheckOrCall),
            ("r60", Wish::RaiseTo(Some(60))),
            ("Raise to 1,200", Wish::RaiseTo(Some(1_200))),
            ("bet", Wish::RaiseTo(None)),
            ("all-in", Wish::AllIn),
            ("say Nice hand", Wish::Say("Nice hand".into())),
            ("r lots", Wish::Help),
            ("", Wish::Help),
        ] {
            assert_eq!(Wish::parse(typed), wish, "{typed:?}");
        }
    }
}
