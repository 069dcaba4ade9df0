//! The proof of the deal that an exported hand carries in its `_proof_*` fields.

use std::fmt::{self, Display};
use std::str::FromStr;

use croupier_cards::Card;
use croupier_fair::{Contribution, Entropy, Opening, Proof, board_index, hole_indices};
use croupier_holdem::hand::Input;
use toml::de::DeValue;

use crate::action::Step;
use crate::error::excerpt;
use crate::fields::{Fields, byte, list, table, text};
use crate::{Error, Record};

/// The line that marks an exported hand as arranged by a sandbox.
pub const SCRIPTED_MARK: &str = "_scripted = true\n";

const COMMITMENT: &str = "_proof_commitment";
const CARD_HASHES: &str = "_proof_card_hashes";
const ENTROPY: &str = "_proof_entropy";
const OPENINGS: &str = "_proof_openings";

impl Record {
    /// The proof as the file gives it, unchecked.
    pub fn proof(&self) -> Result<&Proof, Error> {
        self.proof.as_ref().map_err(Error::clone)
    }

    /// Checks the proof, that every card in the actions is the one proven for its place, that the
    /// play is legal, and that it pays the recorded stacks. The caller must still compare the
    /// proof's commitment and entropy with what the player saw and sent.
    pub fn verify(&self) -> Result<&Proof, Error> {
        let proof = self.proof()?;
        proof.verify()?;
        let mut next_board = board_index(self.setup.entrants.len(), 0);
        for (index, step) in self.steps.iter().enumerate() {
            let (named, places): (Vec<Card>, Vec<usize>) = match step {
                Step::Input(Input::Hole { position, cards } | Input::Show { position, cards }) => {
                    (cards.known().into(), hole_indices(*position).into())
                }
                Step::Input(Input::Board { cards }) | Step::PartBoard { cards, .. } => {
                    let first = next_board;
                    next_board += cards.len();
                    if let Step::PartBoard { unknown, .. } = step {
                        next_board += unknown;
                    }
                    (cards.to_vec(), (first..next_board).collect())
                }
                _ => continue,
            };
            let is_proven = |card| places.iter().any(|&place| proof.card(place) == Some(card));
            if let Some(card) = named.into_iter().find(|&card| !is_proven(card)) {
                let (number, text) = (index + 1, excerpt(&self.actions[index]));
                return Err(Error::UnprovenCard { number, text, card });
            }
        }
        if self.replay()?.matches_record == Some(false) {
            return Err(Error::WrongPayout);
        }
        Ok(proof)
    }
}

pub(crate) fn read(fields: Fields) -> Result<Proof, Error> {
    if fields
        .optional("_scripted", |_: &DeValue| Ok(()))?
        .is_some()
    {
        return Err(Error::Scripted);
    }
    let commitment = fields.optional(COMMITMENT, parsed)?.ok_or(Error::NoProof)?;
    let contributions = fields.required(ENTROPY, list(contribution))?;
    Ok(Proof {
        commitment,
        card_hashes: fields.required(CARD_HASHES, list(parsed))?,
        entropy: Entropy::try_from(contributions).map_err(|e| Error::field(ENTROPY, e))?,
        openings: fields.required(OPENINGS, list(opening))?,
    })
}

fn parsed<T: FromStr<Err: Display>>(value: &DeValue) -> Result<T, String> {
    text(value)?.parse().map_err(|e: T::Err| e.to_string())
}

fn contribution(value: &DeValue) -> Result<Contribution, String> {
    let fields = table(value)?;
    let hex = |value| hex::decode(text(value)?).map_err(|_| "expected hexadecimal".to_owned());
    Ok(Contribution {
        seat: fields.required("seat", byte).map_err(|e| e.to_string())?,
        bytes: fields.required("bytes", hex).map_err(|e| e.to_string())?,
    })
}

fn opening(value: &DeValue) -> Result<Opening, String> {
    let fields = table(value)?;
    Ok(Opening {
        index: fields.required("index", byte).map_err(|e| e.to_string())?,
        card: fields.required("card", parsed).map_err(|e| e.to_string())?,
        salt: fields.required("salt", parsed).map_err(|e| e.to_string())?,
    })
}

pub(crate) fn write(f: &mut fmt::Formatter<'_>, proof: &Proof) -> fmt::Result {
    writeln!(f, "{COMMITMENT} = \"{}\"\n{ENTROPY} = [", proof.commitment)?;
    for Contribution { seat, bytes } in proof.entropy.contributions() {
        let bytes = hex::encode(bytes);
        writeln!(f, "  {{ seat = {seat}, bytes = \"{bytes}\" }},")?;
    }
    writeln!(f, "]\n{OPENINGS} = [")?;
    for Opening { index, card, salt } in &proof.openings {
        writeln!(
            f,
            "  {{ index = {index}, card = \"{card}\", salt = \"{salt}\" }},"
        )?;
    }
    writeln!(f, "]\n{CARD_HASHES} = [")?;
    for hash in &proof.card_hashes {
        writeln!(f, "  \"{hash}\",")?;
    }
    writeln!(f, "]")
}
