//! A ledger in memory. `ledger_contract` holds it to the real one's answers.

use std::collections::{BTreeMap, BTreeSet};

use croupier_api::accounts::v1::fund_stake_response::Outcome as Funded;
use croupier_api::accounts::v1::settle_table_response::Outcome as Settled;
use croupier_api::accounts::v1::table_entry::Kind;
use croupier_api::accounts::v1::*;
use prost::Message;
use sha2::{Digest, Sha256};
use tonic::Status;

#[derive(Clone, Default)]
pub struct Ledger {
    /// What each player's wallet has gained.
    pub wallets: BTreeMap<String, i64>,
    /// The same, by table and player.
    pub gains: BTreeMap<(String, String), i64>,
    pub house: i64,
    /// The part of that which is rake.
    pub rake: i64,
    /// The ids of the hands recorded, in order.
    pub hands: Vec<String>,
    open: BTreeMap<String, Stake>,
    closed: BTreeSet<String>,
    transfers: BTreeMap<String, (FundStakeRequest, Funded)>,
    /// By table: its epoch, and the hash after each entry.
    chains: BTreeMap<String, (i64, Vec<Vec<u8>>)>,
}

/// The chain does not cover the rake or the statistics.
fn hashed_part(entry: &TableEntry) -> Vec<u8> {
    let mut entry = entry.clone();
    if let Some(Kind::Hand(hand)) = &mut entry.kind {
        hand.rake = 0;
        hand.results
            .iter_mut()
            .for_each(|result| result.poker = None);
    }
    entry.encode_to_vec()
}

impl Ledger {
    fn link(&self, table: &str, sequence: Option<i64>) -> Option<Chain> {
        let (epoch, hashes) = self
            .chains
            .get(table)
            .map_or((0, &[][..]), |(epoch, hashes)| (*epoch, hashes));
        let sequence = sequence.unwrap_or(hashes.len() as i64);
        let hash = match sequence {
            0 => Vec::new(),
            _ => hashes.get(sequence as usize - 1)?.clone(),
        };
        Some(Chain {
            epoch,
            sequence,
            hash,
        })
    }

    pub fn head(&self, table: &str) -> Chain {
        self.link(table, None).unwrap_or_default()
    }

    pub fn books(&self, table: &str) -> TableBooks {
        let stakes = self.open.values().filter(|stake| stake.table_id == table);
        TableBooks {
            chain: Some(self.head(table)),
            stakes: stakes.cloned().collect(),
        }
    }

    pub fn stakes(&self, player: &str) -> ListStakesResponse {
        let wanted = |stake: &&Stake| player.is_empty() || stake.player_id == player;
        ListStakesResponse {
            stakes: self.open.values().filter(wanted).cloned().collect(),
            next_page_token: String::new(),
        }
    }

    fn credit(&mut self, table: &str, player: &str, amount: i64) {
        *self.wallets.entry(player.into()).or_default() += amount;
        *self.gains.entry((table.into(), player.into())).or_default() += amount;
    }

    pub fn fund(&mut self, request: &FundStakeRequest) -> Result<FundStakeResponse, Status> {
        if request.amount < i64::from(!request.may_be_free) {
            return Err(Status::invalid_argument("the amount is too small"));
        }
        let is_closed = self.closed.contains(&request.stake_id);
        let answer = |outcome| {
            Ok(FundStakeResponse {
                stake_closed: is_closed && matches!(outcome, Funded::Funded(_)),
                outcome: Some(outcome),
            })
        };
        let (head, epoch) = (self.head(&request.table_id), request.epoch);
        let request = FundStakeRequest {
            epoch: 0,
            against_bots: false,
            may_be_free: false,
            ..request.clone()
        };
        match self.transfers.get(&request.transfer_id) {
            Some((first, outcome)) if *first == request => return answer(outcome.clone()),
            Some(_) => return Err(Status::invalid_argument("the transfer id was reused")),
            None if epoch != head.epoch => return answer(Funded::Fenced(head)),
            None => {}
        }
        let outcome = if self.closed.contains(&request.stake_id) {
            Funded::Refusal(FundRefusal {
                reason: "STAKE_CLOSED".into(),
                ..Default::default()
            })
        } else {
            self.credit(&request.table_id, &request.player_id, -request.amount);
            let stake = self.open.entry(request.stake_id.clone()).or_insert(Stake {
                stake_id: request.stake_id.clone(),
                table_id: request.table_id.clone(),
                player_id: request.player_id.clone(),
                ..Stake::default()
            });
            stake.balance += request.amount;
            stake.funded += request.amount;
            Funded::Funded(stake.funded)
        };
        self.transfers
            .insert(request.transfer_id.clone(), (request, outcome.clone()));
        answer(outcome)
    }

    pub fn settle(&mut self, request: &SettleTableRequest) -> Result<SettleTableResponse, Status> {
        let mut next = self.clone();
        let outcome = match next.extend(request) {
            Some(chain) => {
                *self = next;
                Settled::Settled(chain)
            }
            None => Settled::Diverged(self.head(&request.table_id)),
        };
        Ok(SettleTableResponse {
            outcome: Some(outcome),
            over_bot_limit: Vec::new(),
        })
    }

    fn extend(&mut self, request: &SettleTableRequest) -> Option<Chain> {
        let (table, mut at) = (&request.table_id, request.after.clone()?);
        self.link(table, Some(at.sequence))
            .filter(|link| *link == at)?;
        for entry in &request.entries {
            at.sequence += 1;
            at.hash = Sha256::digest([at.hash, hashed_part(entry)].concat()).to_vec();
            if let Some(known) = self.link(table, Some(at.sequence)) {
                (known == at).then_some(())?;
            } else {
                self.post(entry.kind.as_ref()?)?;
                self.chains
                    .entry(table.clone())
                    .or_default()
                    .1
                    .push(at.hash.clone());
            }
        }
        Some(at)
    }

    fn post(&mut self, entry: &Kind) -> Option<()> {
        match entry {
            Kind::Hand(hand) => {
                for result in &hand.results {
                    let stake = self.open.get_mut(&result.stake_id)?;
                    stake.balance =
                        Some(stake.balance + result.amount).filter(|left| *left >= 0)?;
                }
                self.house += hand.house;
                self.rake += hand.rake;
                self.hands.push(hand.hand_id.clone());
            }
            Kind::CashOut(cash_out) => {
                let stake = self.open.remove(&cash_out.stake_id)?;
                self.credit(&stake.table_id, &stake.player_id, stake.balance);
                self.closed.insert(stake.stake_id);
            }
        }
        Some(())
    }

    pub fn recover(&mut self, request: &RecoverTableRequest) -> RecoverTableResponse {
        let (epoch, _) = self.chains.entry(request.table_id.clone()).or_default();
        *epoch += i64::from(*epoch == request.epoch);
        RecoverTableResponse {
            books: Some(self.books(&request.table_id)),
        }
    }
}
