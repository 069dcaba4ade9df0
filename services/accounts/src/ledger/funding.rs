//! Buy-ins and top-ups.

use croupier_api::accounts::v1::{Chain, EntryKind};
use croupier_game::PlayerId;

use super::journal::Leg;
use super::record::{Known, Record};
use super::{Journal, Ledger, MAX_OPEN_STAKES, Outcome, Refusal, Wager, bot_winnings, chain};
use crate::error::Result;
use crate::retrying;

pub struct Funding {
    pub transfer_id: String,
    pub table_id: String,
    pub epoch: i64,
    pub stake_id: String,
    pub player: PlayerId,
    pub amount: i64,
    pub is_against_bots: bool,
}

/// What came of a [`Funding`].
pub enum Funded {
    Judged(Outcome),
    /// An earlier call brought the stake's funding to this total, and it has been cashed out since.
    SinceClosed(i64),
    /// The epoch is not that of this chain.
    Fenced(Chain),
}

/// A stake's table, owner, whether it is open, its balance and its funding.
type StakeRow = (String, i64, i64, i64, i64);

impl Ledger {
    pub async fn fund(&self, funding: &Funding) -> Result<Funded> {
        retrying(|| self.try_fund(funding)).await
    }

    async fn try_fund(&self, funding: &Funding) -> Result<Funded> {
        let &Funding {
            ref table_id,
            ref stake_id,
            player,
            amount,
            ..
        } = funding;
        let record = Record {
            table_id: table_id.clone(),
            ..Record::requested(
                &funding.transfer_id,
                EntryKind::BuyIn,
                &(table_id, stake_id, player, amount),
            )
        };
        let bot_limit = self.bot_limit().await?.filter(|_| funding.is_against_bots);
        let mut tx = self.db.write().await?;
        let head = chain::lock(&mut tx, table_id).await?;
        if let Some(first) = Known::load(&mut tx, std::slice::from_ref(&record))
            .await?
            .outcome(&record)?
        {
            let open = sqlx::query_scalar("SELECT open FROM stakes WHERE id = $1").bind(stake_id);
            return Ok(match (first, open.fetch_optional(&mut *tx).await?) {
                (Ok(total), Some(0_i64)) => Funded::SinceClosed(total),
                _ => Funded::Judged(first),
            });
        }
        if head.epoch != funding.epoch {
            return Ok(Funded::Fenced(head));
        }

        let mut journal = Journal::open_for_play(&mut tx, &[player], self.outbox).await?;
        let stake: Option<StakeRow> = sqlx::query_as(
            "SELECT table_id, player_id, open, balance, funded FROM stakes WHERE id = $1",
        )
        .bind(stake_id)
        .fetch_optional(&mut *tx)
        .await?;
        let open_stakes =
            sqlx::query_scalar("SELECT COUNT(*) FROM stakes WHERE player_id = $1 AND open = 1")
                .bind(player.to_i64())
                .fetch_one(&mut *tx)
                .await?;
        let mut outcome = self.judge_funding(&journal, funding, stake.as_ref(), open_stakes);
        if let Some(max) = bot_limit
            && !bot_winnings::at_limit(&mut tx, [player], max)
                .await?
                .is_empty()
        {
            outcome = Err(Refusal::BotWinnings { max });
        }

        let mut legs = Vec::new();
        if outcome.is_ok() {
            let write = match stake {
                Some(_) => sqlx::query("UPDATE stakes SET balance = balance + $1, funded = funded + $1 WHERE id = $2")
                    .bind(amount)
                    .bind(stake_id),
                None => sqlx::query("INSERT INTO stakes (id, table_id, player_id, balance, funded, open) VALUES ($1, $2, $3, $4, $4, 1)")
                    .bind(stake_id)
                    .bind(table_id)
                    .bind(player.to_i64())
                    .bind(amount),
            };
            write.execute(&mut *tx).await?;
            legs.push(Leg {
                player,
                wallet_change: -amount,
                stake_id,
                stake_change: amount,
                wager: Wager::default(),
            });
        }
        journal.post(record.with_outcome(outcome), &legs)?;
        journal.write(&mut tx).await?;
        tx.commit().await?;
        Ok(Funded::Judged(outcome))
    }

    fn judge_funding(
        &self,
        journal: &Journal,
        funding: &Funding,
        stake: Option<&StakeRow>,
        open_stakes: i64,
    ) -> Outcome {
        let wallet = journal.active_wallet(funding.player)?;
        let (balance, funded) = match stake {
            Some(&(ref table_id, owner, 1, balance, funded))
                if *table_id == funding.table_id && owner == funding.player.to_i64() =>
            {
                (balance, funded)
            }
            Some(_) => return Err(Refusal::StakeClosed),
            None if open_stakes >= MAX_OPEN_STAKES => {
                return Err(Refusal::TooManySeats {
                    max: MAX_OPEN_STAKES,
                });
            }
            None => (0, 0),
        };
        let too_much = Refusal::StakeLimit {
            max: self.max_stake,
        };
        if balance.saturating_add(funding.amount) > self.max_stake {
            return Err(too_much);
        }
        journal.check_limits(funding.player, funding.amount)?;
        self.check_wallet(wallet, -funding.amount, 0)?;
        funded.checked_add(funding.amount).ok_or(too_much)
    }
}
