//! The daily bonus and rescue chips. A claim's transfer id names its day, so it is paid once.

use croupier_api::accounts::v1::{Balance, Bonus, BonusKind, EntryKind};
use croupier_game::PlayerId;
use croupier_server::clock;
use croupier_server::error::feature_disabled;
use sqlx::AnyConnection;

use super::journal::Leg;
use super::record::{Record, fingerprint};
use super::{Journal, Ledger};
use crate::Settings;
use crate::error::{Error, Result};
use crate::identity::players::{self, Account};
use crate::leaderboard::Period;
use crate::limits::midnight;

pub struct Bonuses {
    ledger: Ledger,
    offered: Vec<(BonusKind, i64)>,
}

/// One bonus, for one player on one day.
struct Claim {
    kind: BonusKind,
    amount: i64,
    transfer_id: String,
    day: i64,
    /// If it has been paid: the fingerprint of the request's id.
    paid_to: Option<String>,
}

impl Claim {
    async fn read(
        connection: &mut AnyConnection,
        player: PlayerId,
        (kind, amount): (BonusKind, i64),
    ) -> Result<Self> {
        let day = Period::Day.index(clock::now());
        let transfer_id = format!("bonus/{}/{player}/{day}", kind as i32);
        let select = sqlx::query_scalar("SELECT fingerprint FROM transfers WHERE id = $1");
        Ok(Self {
            paid_to: select.bind(&transfer_id).fetch_optional(connection).await?,
            kind,
            amount,
            transfer_id,
            day,
        })
    }

    fn check(&self, account: &Account) -> Result<()> {
        if self.paid_to.is_some() {
            Err(Error::BonusClaimed(midnight(self.day + 1)))
        } else if self.kind == BonusKind::Rescue && account.balance.net_worth >= self.amount {
            Err(Error::RescueNotNeeded(self.amount))
        } else {
            Ok(())
        }
    }

    fn to_proto(&self, account: &Account) -> Bonus {
        Bonus {
            kind: self.kind.into(),
            amount: self.amount,
            claimable: self.check(account).is_ok(),
            next_time: (self.paid_to.as_ref()).map(|_| clock::to_proto(midnight(self.day + 1))),
        }
    }
}

impl Bonuses {
    pub fn new(ledger: Ledger, settings: &Settings) -> Self {
        let mut offered = vec![
            (BonusKind::Daily, settings.economy.daily_bonus),
            (BonusKind::Rescue, settings.economy.rescue_chips),
        ];
        offered.retain(|&(_, amount)| amount > 0);
        Self { ledger, offered }
    }

    pub async fn list(&self, player: PlayerId) -> Result<Vec<Bonus>> {
        if self.offered.is_empty() || !self.ledger.upgrade.is_on().await? {
            return Ok(Vec::new());
        }
        let mut tx = self.ledger.db.snapshot().await?;
        let (account, mut bonuses) = (players::get(&mut tx, player).await?, Vec::new());
        for &offer in &self.offered {
            let claim = Claim::read(&mut tx, player, offer).await?;
            bonuses.push(claim.to_proto(&account));
        }
        Ok(bonuses)
    }

    pub async fn claim(
        &self,
        player: PlayerId,
        kind: BonusKind,
        request_id: Option<&str>,
    ) -> Result<(Bonus, Balance)> {
        let (name, entry_kind) = match kind {
            BonusKind::Rescue => ("rescue-chips", EntryKind::Rescue),
            _ => ("daily-bonus", EntryKind::DailyBonus),
        };
        let offer = self.offered.iter().find(|offer| offer.0 == kind);
        let offer = *offer.ok_or_else(|| feature_disabled(name))?;
        self.ledger.upgrade.require().await?;

        let mut tx = self.ledger.db.write().await?;
        let mut account = players::lock(&mut tx, player).await?.active()?;
        let mut claim = Claim::read(&mut tx, player, offer).await?;
        let request = request_id.map(|id| fingerprint(&id));
        if request.is_none() || claim.paid_to != request {
            claim.check(&account)?;
            let fits = self.ledger.check_payment(&account, claim.amount);
            fits.map_err(|refusal| Error::Refused(refusal.explain(None)))?;
            let record = Record {
                fingerprint: claim.paid_to.insert(request.unwrap_or_default()).clone(),
                house: -claim.amount,
                ..Record::new(claim.transfer_id.clone(), entry_kind)
            };
            let mut journal = Journal::open(&mut tx, &[player], self.ledger.outbox).await?;
            journal.post(record, &[Leg::wallet(player, claim.amount)])?;
            journal.write(&mut tx).await?;
            account = players::get(&mut tx, player).await?;
            tx.commit().await?;
        }
        Ok((claim.to_proto(&account), account.balance))
    }
}
