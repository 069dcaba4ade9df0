//! The proof of a revealed seed's spins, as it is exported and as it is checked.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use croupier_fair::{Digest, ServerSeed};
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

use crate::{FileError, Machine, Outcome};

const FORMAT: &str = "croupier-spins/1";

/// The version of the machine with this [definition](Machine::definition).
pub fn version(definition: &str) -> String {
    hex::encode(Sha256::digest(definition))
}

/// Consecutive spins under one server seed. It is written as JSON.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Page {
    format: String,
    #[serde(with = "hex")]
    commitment: [u8; 32],
    #[serde(with = "hex")]
    server_seed: [u8; 32],
    /// The definition of each version that the spins name.
    pub machines: BTreeMap<String, String>,
    /// Oldest first.
    pub spins: Vec<Spin>,
}

/// One spin, as the player was told of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Spin {
    /// Its place among the seed's spins.
    pub counter: u64,
    /// What the player sent.
    #[serde(with = "hex")]
    pub player_seed: Vec<u8>,
    /// The machine's version.
    pub machine: String,
    /// Whether a sandbox chose its result.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub scripted: bool,
    /// `None` if the ledger refused it.
    pub result: Option<Shown>,
}

/// A spin's result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shown {
    /// The id of each reel's symbol.
    pub symbols: Vec<String>,
    /// What the line paid, less the price.
    pub net: i64,
}

impl From<&Outcome<'_>> for Shown {
    fn from(outcome: &Outcome<'_>) -> Self {
        Self {
            symbols: outcome
                .symbols()
                .map(|(symbol, _)| symbol.id.clone())
                .collect(),
            net: outcome.net(),
        }
    }
}

impl Page {
    /// A page with no spins yet.
    pub fn new(seed: &ServerSeed) -> Self {
        Self {
            format: FORMAT.to_owned(),
            commitment: seed.commitment().0,
            server_seed: seed.reveal().0,
            machines: BTreeMap::new(),
            spins: Vec::new(),
        }
    }

    /// One line of JSON, with its line ending.
    pub fn to_line(&self) -> String {
        serde_json::to_string(self).expect("a page is plain data") + "\n"
    }
}

/// Why a proof does not hold. Text from the proof is escaped.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum ProofError {
    #[error("it is not a proof of spins: {}", .0.to_string().escape_debug())]
    Malformed(#[from] serde_json::Error),
    #[error("its format is {0:?}, and this release reads {FORMAT:?}")]
    Format(String),
    #[error("the server seed does not hash to the commitment {0}")]
    Commitment(Digest),
    #[error("no machine in the proof has the version {0:?}")]
    Version(String),
    #[error("a machine's definition is wrong at {0}")]
    Machine(#[from] FileError),
    #[error("spin {found} follows spin {after}: spins are missing, repeated or out of order")]
    Counter { after: u64, found: u64 },
    #[error("spin {0} was scripted in a sandbox, so it was not a fair spin")]
    Scripted(u64),
    #[error("spin {counter} is given as {:?} for {}, but the seeds make it {:?} for {}", .given.symbols, .given.net, .actual.symbols, .actual.net)]
    Result {
        counter: u64,
        given: Shown,
        actual: Shown,
    },
}

/// The spins under one seed, each of which the seeds bear out.
#[derive(Clone, Debug, Default)]
pub struct Proven {
    /// In order, with no counter left out between the first and the last.
    pub spins: Vec<Spin>,
    /// The machines that they were made on, by version.
    pub machines: BTreeMap<String, Machine>,
}

/// Checks any number of pages, one after another, and gives what they prove of each commitment.
pub fn verify(text: &str) -> Result<Vec<(Digest, Proven)>, ProofError> {
    let mut seeds: BTreeMap<[u8; 32], Proven> = BTreeMap::new();
    for page in serde_json::Deserializer::from_str(text.trim_start_matches('\u{feff}')).into_iter()
    {
        let page: Page = page?;
        seeds.entry(page.commitment).or_default().extend(page)?;
    }
    Ok(seeds
        .into_iter()
        .map(|(commitment, proven)| (croupier_fair::Bytes(commitment), proven))
        .collect())
}

impl Proven {
    fn extend(&mut self, page: Page) -> Result<(), ProofError> {
        if page.format != FORMAT {
            return Err(ProofError::Format(page.format));
        }
        let seed = ServerSeed::new(page.server_seed);
        if seed.commitment().0 != page.commitment {
            return Err(ProofError::Commitment(croupier_fair::Bytes(
                page.commitment,
            )));
        }
        for spin in page.spins {
            let counter = spin.counter;
            if spin.scripted {
                return Err(ProofError::Scripted(counter));
            }
            if let Some(last) = self.spins.last()
                && last.counter.checked_add(1) != Some(counter)
            {
                return Err(ProofError::Counter {
                    after: last.counter,
                    found: counter,
                });
            }
            let machine = match self.machines.entry(spin.machine.clone()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let definition = page
                        .machines
                        .get(&spin.machine)
                        .filter(|text| version(text) == spin.machine);
                    new.insert(Machine::parse(
                        definition.ok_or_else(|| ProofError::Version(spin.machine.clone()))?,
                    )?)
                }
            };
            let actual = Shown::from(&machine.spin(&seed, &spin.player_seed, counter));
            if let Some(given) = spin.result.clone().filter(|given| *given != actual) {
                return Err(ProofError::Result {
                    counter,
                    given,
                    actual,
                });
            }
            self.spins.push(spin);
        }
        Ok(())
    }
}
