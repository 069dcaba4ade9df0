//! Extends tables' chains with their hands and cash-outs, any number in one transaction.

use croupier_api::accounts::v1::{Chain, EntryKind, PokerFacts, TournamentFacts};
use croupier_game::PlayerId;
use croupier_server::sql::{Transaction, batch};

use super::chain::{self, link_id};
use super::journal::{Leg, add};
use super::record::{Record, fingerprint};
use super::stakes::{self, Holdings};
use super::{DEFAULT_GAME, Journal, Ledger, Wager, bot_winnings};
use crate::error::Result;
use crate::people::statistics;

/// One entry of a table's chain.
pub enum Link {
    /// The results and the house's sum to zero, and name each stake once.
    Hand {
        hand_id: String,
        results: Vec<HandShare>,
        house: i64,
        /// The part of `house` that its bots did not win.
        rake: i64,
    },
    CashOut {
        stake_id: String,
    },
}

/// One stake's part in a hand.
pub struct HandShare {
    pub stake_id: String,
    pub amount: i64,
    /// What it put into the pots.
    pub staked: i64,
    pub poker: Option<PokerFacts>,
    /// All zero in any other game.
    pub tournament: TournamentFacts,
    /// These two are as in [`Wager`].
    pub expected: Option<f64>,
    pub mistakes_cost: f64,
}

impl Link {
    /// It covers only what the first release sends, so that either release can repeat a link.
    fn hash(&self, previous: &str) -> String {
        match self {
            Self::Hand {
                hand_id,
                results,
                house,
                ..
            } => {
                let results = results
                    .iter()
                    .map(|it| (&it.stake_id, it.amount, it.staked));
                fingerprint(&(
                    previous,
                    "hand",
                    hand_id,
                    results.collect::<Vec<_>>(),
                    house,
                ))
            }
            Self::CashOut { stake_id } => fingerprint(&(previous, "cash_out", stake_id)),
        }
    }
}

pub struct Settlement {
    pub table_id: String,
    pub game: String,
    pub is_ranked: bool,
    pub after: Chain,
    pub links: Vec<Link>,
}

/// What came of one table's settlement.
pub enum Settled {
    /// The chain as of its last link, and the stakes whose owners have reached their limit from bots.
    At(Chain, Vec<String>),
    /// Its links do not fit, and this is the ledger's head.
    Diverged(Chain),
}

/// What the new links of some tables come to.
#[derive(Default)]
struct Postings<'a> {
    /// Each with its players' sides.
    transfers: Vec<(Record, Vec<Leg<'a>>)>,
    poker: Vec<(PlayerId, &'a PokerFacts)>,
}

impl Settlement {
    /// The chain's hash before the links, and after each of them.
    fn hashes(&self) -> Vec<String> {
        let mut hashes = vec![hex::encode(&self.after.hash)];
        for (index, link) in self.links.iter().enumerate() {
            hashes.push(link.hash(&hashes[index]));
        }
        hashes
    }

    /// How many of the links the ledger has already, or `None` if they do not fit its chain.
    async fn repeated(
        &self,
        tx: &mut Transaction,
        head: &Chain,
        hashes: &[String],
    ) -> Result<Option<usize>> {
        let after = &self.after;
        if after.epoch != head.epoch || !(0..=head.sequence).contains(&after.sequence) {
            return Ok(None);
        }
        let repeated = (self.links.len()).min((head.sequence - after.sequence) as usize);
        let joint = after.sequence + repeated as i64;
        let found = chain::hash_at(tx, &self.table_id, head, joint).await?;
        Ok((found.as_ref() == Some(&hashes[repeated])).then_some(repeated))
    }

    /// Applies the links after the `repeated` ones to `holdings`. Gives `None` if one names a stake
    /// that is not open at the table, or overdraws one.
    fn postings(
        &self,
        repeated: usize,
        hashes: &[String],
        holdings: &mut Holdings,
    ) -> Result<Option<Postings<'_>>> {
        let mut postings = Postings::default();
        for (index, link) in self.links.iter().enumerate().skip(repeated) {
            let id = link_id(&self.table_id, self.after.sequence + index as i64 + 1);
            let record = |kind| Record {
                fingerprint: hashes[index + 1].clone(),
                table_id: self.table_id.clone(),
                ..Record::new(id, kind)
            };
            let transfer = match link {
                Link::Hand {
                    hand_id,
                    results,
                    house,
                    rake,
                } => {
                    let nets: Vec<_> = results.iter().map(|result| result.amount).collect();
                    // A tournament says what came from bots. In house games there are none.
                    let bots_net = match self.game == DEFAULT_GAME {
                        true => add(*house, -rake)?,
                        false => 0,
                    };
                    let from_bots = bot_winnings::shares(&nets, bots_net);
                    let mut legs = Vec::new();
                    for (result, from_bots) in results.iter().zip(from_bots) {
                        let (stake_id, amount) = (&result.stake_id, result.amount);
                        let Some(holding) = holdings.get_mut(stake_id).filter(|it| it.open) else {
                            return Ok(None);
                        };
                        holding.balance = add(holding.balance, amount)?;
                        holding.is_changed |= amount != 0;
                        if holding.balance < 0 {
                            return Ok(None);
                        }
                        legs.push(Leg {
                            player: holding.owner,
                            wallet_change: 0,
                            stake_id,
                            stake_change: amount,
                            wager: Wager {
                                staked: result.staked,
                                expected: result.expected,
                                mistakes_cost: result.mistakes_cost,
                                is_ranked: self.is_ranked,
                                from_bots: add(from_bots, result.tournament.from_bots)?,
                                place: result.tournament.place,
                                entries: result.tournament.entries,
                                ..Wager::default()
                            },
                        });
                        postings
                            .poker
                            .extend(result.poker.as_ref().map(|it| (holding.owner, it)));
                    }
                    if let Some(best) = legs.iter_mut().max_by_key(|leg| leg.stake_change) {
                        best.wager.rake = *rake;
                    }
                    let record = Record {
                        game: self.game.clone(),
                        reference: hand_id.clone(),
                        house: *house,
                        ..record(EntryKind::Hand)
                    };
                    (record, legs)
                }
                Link::CashOut { stake_id } => {
                    let Some(holding) = holdings.get_mut(stake_id).filter(|it| it.open) else {
                        return Ok(None);
                    };
                    let paid = std::mem::take(&mut holding.balance);
                    (holding.open, holding.is_changed) = (false, true);
                    let leg = Leg {
                        player: holding.owner,
                        wallet_change: paid,
                        stake_id,
                        stake_change: -paid,
                        wager: Wager::default(),
                    };
                    (record(EntryKind::CashOut), vec![leg])
                }
            };
            postings.transfers.push(transfer);
        }
        Ok(Some(postings))
    }
}

impl Ledger {
    /// Settles different tables, each on its own terms. An error applies none of them.
    pub async fn settle(&self, settlements: &[Settlement]) -> Result<Vec<Settled>> {
        let ids: Vec<_> = settlements.iter().map(|it| [&*it.table_id]).collect();
        let bot_limit = self.bot_limit().await?;
        let mut tx = self.db.write().await?;
        let mut heads = chain::lock_all(&mut tx, &ids).await?;
        let mut open = stakes::holdings(&mut tx, &ids).await?;

        let (mut outcomes, mut postings) = (Vec::new(), Postings::default());
        // With the index of their table.
        let mut met_bots = Vec::new();
        let (mut chain_rows, mut stake_rows) = (Vec::new(), Vec::new());
        for settlement in settlements {
            let (table_id, hashes) = (&settlement.table_id, settlement.hashes());
            let head = heads.remove(table_id).unwrap_or_default();
            let mut holdings = open.remove(table_id).unwrap_or_default();
            let new = match settlement.repeated(&mut tx, &head, &hashes).await? {
                Some(repeated) => settlement.postings(repeated, &hashes, &mut holdings)?,
                None => None,
            };
            let Some(new) = new else {
                outcomes.push(Settled::Diverged(head));
                continue;
            };
            let count = settlement.links.len();
            let (sequence, hash) = (settlement.after.sequence + count as i64, &hashes[count]);
            let legs = new.transfers.iter().flat_map(|(_, legs)| legs);
            let legs = legs.filter(|leg| leg.wager.from_bots != 0);
            met_bots.extend(legs.map(|leg| (outcomes.len(), leg.player, leg.stake_id)));
            let chain = chain::from_row((head.epoch, sequence, hash.clone()));
            outcomes.push(Settled::At(chain, Vec::new()));
            if !new.transfers.is_empty() {
                chain_rows.push((table_id, sequence, hash.clone()));
            }
            postings.transfers.extend(new.transfers);
            postings.poker.extend(new.poker);
            let changed = holdings.into_iter().filter(|(_, it)| it.is_changed);
            stake_rows.extend(changed.map(|(id, it)| (id, it.balance, i64::from(it.open))));
        }
        if postings.transfers.is_empty() {
            return Ok(outcomes);
        }

        self.write_postings(&mut tx, postings).await?;
        let sql = "UPDATE stakes SET balance = batch.balance, open = batch.open FROM {rows} WHERE stakes.id = batch.id";
        batch::execute(
            &mut tx,
            "id TEXT, balance BIGINT, open BIGINT",
            &stake_rows,
            sql,
        )
        .await?;
        let sql = "UPDATE chains SET sequence = batch.sequence, hash = batch.hash FROM {rows} WHERE chains.table_id = batch.id";
        batch::execute(
            &mut tx,
            "id TEXT, sequence BIGINT, hash TEXT",
            &chain_rows,
            sql,
        )
        .await?;
        if let Some(limit) = bot_limit {
            let players = met_bots.iter().map(|&(_, player, _)| player);
            let at_limit = bot_winnings::at_limit(&mut tx, players, limit).await?;
            for (table, player, stake_id) in met_bots {
                if let Settled::At(_, stakes) = &mut outcomes[table]
                    && at_limit.contains(&player)
                    && !stakes.iter().any(|named| named == stake_id)
                {
                    stakes.push(stake_id.to_owned());
                }
            }
        }
        tx.commit().await?;
        Ok(outcomes)
    }

    async fn write_postings(&self, tx: &mut Transaction, postings: Postings<'_>) -> Result<()> {
        let legs = postings.transfers.iter().flat_map(|(_, legs)| legs);
        let owners: Vec<_> = legs.map(|leg| leg.player).collect();
        let mut journal = Journal::open(tx, &owners, self.outbox).await?;
        for (record, legs) in postings.transfers {
            journal.post(record, &legs)?;
        }
        let mut hands = statistics::Hands::default();
        for (player, facts) in postings.poker {
            // A hand may settle after its player's statistics have been erased.
            if journal.active_wallet(player).is_ok() {
                hands.add(player, facts);
            }
        }
        journal.write(tx).await?;
        Ok(hands.write(tx).await?)
    }
}
