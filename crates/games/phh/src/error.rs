//! What can be wrong with a hand history.

use croupier_cards::Card;
use croupier_fair::ProofError;
use croupier_holdem::hand::{Next, Position, SetupError};

use crate::MAX_HAND_BYTES;

/// How many characters of a file an error repeats.
const QUOTED_CHARS: usize = 80;

/// Why a hand could not be read, replayed or verified. Text from the file is quoted and escaped.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    #[error("the hand is longer than the limit of {MAX_HAND_BYTES} bytes")]
    TooLong,
    #[error("line {line} is not valid TOML: {message}")]
    Syntax { line: usize, message: String },
    #[error("this is {0}, not PHH: `replay` reads only PHH hand histories, so convert it first")]
    NotPhh(&'static str),
    #[error("the field {0} is missing")]
    MissingField(&'static str),
    #[error("{field}: {problem}")]
    Field {
        field: &'static str,
        problem: String,
    },
    #[error(
        "unsupported variant {code:?}{}: only no-limit (NT) and fixed-limit (FT) Texas hold'em can be replayed",
        variant_name(code)
    )]
    UnsupportedVariant { code: String },
    #[error(transparent)]
    Setup(#[from] SetupError),
    /// An action that cannot be read, or that the rules refuse. `number` counts from 1.
    #[error("action {number}, {text:?}, is refused: {problem}")]
    Action {
        number: usize,
        text: String,
        problem: String,
    },
    #[error(
        "the hand is unfinished, which PHH allows, so there is no payout; it stops before the hand ends: {0}"
    )]
    Incomplete(Next),
    #[error("the winner cannot be told: p{} neither shows nor mucks, and the cards that would decide it are unknown", .0 + 1)]
    WinnerUnknown(Position),
    #[error("the hand carries no proof: it has no _proof_commitment field")]
    NoProof,
    #[error("the hand was scripted in a sandbox, so it was not a fair deal")]
    Scripted,
    #[error(transparent)]
    Proof(#[from] ProofError),
    #[error("action {number}, {text:?}, names {card}, which is not the card proven for that place")]
    UnprovenCard {
        number: usize,
        text: String,
        card: Card,
    },
    #[error("finishing_stacks is not what the actions pay out")]
    WrongPayout,
}

impl Error {
    pub(crate) fn field(field: &'static str, problem: impl ToString) -> Self {
        let problem = problem.to_string();
        Self::Field { field, problem }
    }

    pub(crate) fn action(index: usize, text: &str, problem: impl ToString) -> Self {
        Self::Action {
            number: index + 1,
            text: excerpt(text),
            problem: problem.to_string(),
        }
    }
}

/// The start of `text`, short enough for a message.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(QUOTED_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

fn variant_name(code: &str) -> &'static str {
    match code {
        "NS" => " (no-limit short-deck hold'em)",
        "PO" => " (pot-limit Omaha)",
        "FO/8" => " (fixed-limit Omaha high/low)",
        "F7S" => " (seven-card stud)",
        "F7S/8" => " (seven-card stud high/low)",
        "FR" => " (razz)",
        "N2L1D" => " (deuce-to-seven single draw)",
        "F2L3D" => " (deuce-to-seven triple draw)",
        "FB" => " (badugi)",
        _ => "",
    }
}
