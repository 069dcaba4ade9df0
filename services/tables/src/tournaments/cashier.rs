//! Moves chips between wallets and tournaments.
//!
//! Each payment is a table of its own to the ledger, `tournament:ID:PAYMENT`, with one stake. Its
//! funding has a fixed id and its chain one fixed history, so any replica may repeat either.

use std::time::Duration;

use croupier_api::accounts::v1::{self as pb, table_entry::Kind};
use croupier_game::{Chips, PlayerId};
use croupier_holdem::table::Appearance;
use croupier_rooms::RoomId;
use croupier_server::{Reason, error};
use croupier_tournament::{Command, Refusal};
use tonic::{Code, Status};
use tracing::{error, warn};

use super::error::{buy_in_pending, refusal_status};
use super::step::Step;
use super::{GAME, Head, Outcome, Payment, Tournaments};

/// The most that `SettleTables` takes.
const MAX_TABLES: usize = 128;
const RECONCILE_INTERVAL: Duration = Duration::from_secs(30);
const STAKES_PAGE: i32 = 1_000;

/// The ledger's id for a payment's table, its stake and the transfer that funds it.
pub(super) fn ledger_id(tournament: &RoomId, payment: i64) -> String {
    format!("{GAME}:{tournament}:{payment:016x}")
}

/// The tournament and the payment that one of the ledger's tables stands for, if it is one of these.
pub fn read_ledger_id(table: &str) -> Option<(RoomId, i64)> {
    let (tournament, payment) = table
        .strip_prefix(GAME)?
        .strip_prefix(':')?
        .split_once(':')?;
    let payment = u64::from_str_radix(payment, 16).ok()?;
    Some((tournament.parse().ok()?, payment.cast_signed()))
}

/// Pays a stake out, after it has won or lost `result`.
fn settlement(
    id: String,
    result: Option<pb::HandResult>,
    is_ranked: bool,
) -> pb::SettleTableRequest {
    let stake_id = id.clone();
    let kinds =
        (result.map(Kind::Hand).into_iter()).chain([Kind::CashOut(pb::CashOut { stake_id })]);
    pb::SettleTableRequest {
        table_id: id,
        after: Some(pb::Chain::default()),
        entries: kinds.map(|it| pb::TableEntry { kind: Some(it) }).collect(),
        game: GAME.to_owned(),
        ranked: is_ranked,
    }
}

fn settlement_of(head: &Head, payment: &Payment) -> pb::SettleTableRequest {
    let (id, plan, status) = (ledger_id(&head.id, payment.id), &head.plan, &head.status);
    let Some(Outcome::Result { place, prize }) = payment.outcome else {
        return settlement(id, None, false);
    };
    // The bots are that share of the opponents.
    let won = i128::from((prize - plan.structure.buy_in).0);
    let from_bots = won * i128::from(status.bots) / i128::from(status.entries.max(2) - 1);
    let result = pb::StakeResult {
        stake_id: id.clone(),
        amount: (prize - plan.cost()).0,
        staked: plan.cost().0,
        tournament: Some(pb::TournamentFacts {
            place: place.cast_signed(),
            entries: status.entries.cast_signed(),
            from_bots: from_bots as i64,
        }),
        ..Default::default()
    };
    let round = pb::HandResult {
        hand_id: head.id.to_string(),
        house: -result.amount,
        rake: plan.structure.fee.0,
        results: vec![result],
    };
    settlement(id, Some(round), plan.host.is_none())
}

impl Step<'_> {
    /// Notes that a player is about to pay, unless this request has been here before.
    pub fn reserve(&mut self, id: i64, player: PlayerId, who: Appearance) -> Result<(), Status> {
        if self.live.payments.get(id).is_some() {
            return Ok(());
        }
        self.live
            .director
            .may_enter(player)
            .map_err(refusal_status)?;
        if self.live.payments.has_pending(player) {
            return Err(buy_in_pending());
        }
        self.put_payment(Payment {
            id,
            player,
            name: who.name,
            profile: who.profile,
            serial: self.live.payments.count(),
            entry: None,
            reentry: 0,
            asked_at: self.now,
            outcome: None,
            is_closed: false,
            withdrawn_by: None,
        });
        Ok(())
    }

    /// Takes the ledger's answer for a pending payment. Gives why it has no entry, if it has none.
    fn confirm(&mut self, id: i64, is_funded: bool) -> Result<(), Refusal> {
        let mut payment = self.live.payments.get(id).ok_or(Refusal::Over)?.clone();
        let player = payment.player;
        if payment.has_entered() {
            return Ok(());
        } else if !payment.is_pending() {
            let refusal = self.live.director.may_enter(player).err();
            return Err(refusal.unwrap_or(Refusal::EntryClosed));
        } else if !is_funded {
            self.edit_payment(id, close);
            return Err(Refusal::EntryClosed);
        }
        if let Err(refusal) = self.apply(Command::Enter(player)) {
            self.owe(payment, Outcome::Refund);
            return Err(refusal);
        }
        let entry = self.live.director.entry_of(player).ok_or(Refusal::Over)?;
        (payment.entry, payment.reentry) = (Some(entry.id), entry.reentry);
        self.news.players.insert(player);
        self.put_payment(payment);
        Ok(())
    }

    /// Takes an entry back, once for each `request`. Gives the payment, if this did so.
    pub fn withdraw(
        &mut self,
        player: PlayerId,
        request: Option<i64>,
    ) -> Result<Option<Payment>, Refusal> {
        if request.is_some_and(|request| self.live.payments.has_withdrawal(request)) {
            return Ok(None);
        }
        self.apply(Command::Withdraw(player))?;
        let id = self.live.payment_of(player).ok_or(Refusal::NotEntered)?.id;
        self.edit_payment(id, |payment| payment.withdrawn_by = request);
        Ok(self.live.payments.get(id).cloned())
    }
}

fn close(payment: &mut Payment) {
    (payment.is_closed, payment.profile) = (true, Vec::new());
}

impl Tournaments {
    /// Asks the ledger for a reserved payment's chips, and enters its player. It is safe to repeat.
    pub(super) async fn collect(
        &self,
        head: &Head,
        id: i64,
        player: PlayerId,
    ) -> Result<(), Status> {
        use pb::fund_stake_response::Outcome;
        let name = ledger_id(&head.id, id);
        let request = pb::FundStakeRequest {
            transfer_id: name.clone(),
            table_id: name.clone(),
            epoch: 0,
            stake_id: name,
            player_id: player.to_string(),
            amount: head.plan.cost().0,
            against_bots: head.plan.bot_wait.is_some() && head.plan.has_pool(),
            may_be_free: true,
        };
        let response = self.ledger.clone().fund_stake(request).await;
        let response = response.map_err(ledger_failed)?.into_inner();
        let refusal = match response.outcome {
            Some(Outcome::Funded(_)) => None,
            Some(Outcome::Refusal(refusal)) => Some(error::refused(refusal)),
            _ => {
                return Err(error::internal(
                    "the ledger has fenced a tournament's entry",
                ));
            }
        };
        let is_funded = refusal.is_none() && !response.stake_closed;
        let confirmed = self.step(&head.id, move |step| step.confirm(id, is_funded));
        (confirmed.await?).map_err(|cause| refusal.unwrap_or_else(|| refusal_status(cause)))
    }

    /// Tells the ledger the outcomes of these payments, and closes them. It is safe to repeat.
    pub(super) async fn pay(&self, head: &Head, payments: Vec<Payment>) -> Result<(), Status> {
        for payments in payments.chunks(MAX_TABLES) {
            let tables = payments.iter().map(|it| settlement_of(head, it));
            self.settle(tables.collect()).await?;
            let ids: Vec<_> = payments.iter().map(|payment| payment.id).collect();
            let closing = self.step(&head.id, |step| {
                ids.into_iter().for_each(|id| step.edit_payment(id, close));
            });
            closing.await?;
        }
        Ok(())
    }

    async fn settle(&self, tables: Vec<pb::SettleTableRequest>) -> Result<(), Status> {
        use pb::settle_table_response::Outcome;
        let names: Vec<_> = tables.iter().map(|it| it.table_id.clone()).collect();
        let request = pb::SettleTablesRequest { tables };
        let response = self.ledger.clone().settle_tables(request).await;
        let outcomes = response.map_err(ledger_failed)?.into_inner().tables;
        for (stake, settled) in names.iter().zip(outcomes) {
            // Only a database that was restored from a backup leads here, and retrying cannot help.
            if !matches!(settled.outcome, Some(Outcome::Settled(_))) {
                error!(stake, "the ledger will not take a tournament's payment");
            }
        }
        Ok(())
    }

    pub(super) async fn reconcile_loop(self) {
        let mut page_token = String::new();
        loop {
            tokio::time::sleep(RECONCILE_INTERVAL).await;
            match self.reconcile(page_token.clone()).await {
                Ok(next) => page_token = next,
                Err(status) => warn!(
                    cause = status.message(),
                    "cannot compare entries with the ledger"
                ),
            }
        }
    }

    /// Compares a page of the ledger's open stakes with the payments, and gives the token for the
    /// next. They differ only if one database has lost what the other has. A stake with no payment
    /// is refunded, and one whose payment is closed is settled again.
    pub async fn reconcile(&self, page_token: String) -> Result<String, Status> {
        let request = pb::ListStakesRequest {
            player_id: String::new(),
            page_size: STAKES_PAGE,
            page_token,
        };
        let page = self.ledger.clone().list_stakes(request).await;
        let page = page.map_err(ledger_failed)?.into_inner();
        let stakes = page.stakes.iter();
        let stakes: Vec<_> = stakes
            .filter_map(|it| read_ledger_id(&it.table_id))
            .collect();
        let refund =
            |(id, payment): &(RoomId, i64)| settlement(ledger_id(id, *payment), None, false);
        for stakes in stakes.chunk_by(|a, b| a.0 == b.0) {
            let strays = self.read(&stakes[0].0, |live| {
                let stray = |stake: &(RoomId, i64)| match live.payments.get(stake.1) {
                    None => Some(refund(stake)),
                    Some(payment) => payment
                        .is_closed
                        .then(|| settlement_of(&live.head, payment)),
                };
                stakes.iter().filter_map(stray).collect::<Vec<_>>()
            });
            let strays = match strays.await {
                Err(status) if status.code() == Code::NotFound => {
                    stakes.iter().map(refund).collect()
                }
                strays => strays?,
            };
            for tables in strays.chunks(MAX_TABLES) {
                self.settle(tables.to_vec()).await?;
            }
        }
        Ok(page.next_page_token)
    }
}

/// Whatever went wrong between the services is not the player's fault, nor their token's.
fn ledger_failed(status: Status) -> Status {
    if !matches!(
        status.code(),
        Code::Unavailable | Code::DeadlineExceeded | Code::Cancelled
    ) {
        error!(
            cause = status.message(),
            "the ledger refused a tournament's call"
        );
    }
    let message = "the ledger cannot be reached; try again";
    error::status(Reason::LedgerUnavailable, message)
}

/// What a player gets back or wins.
pub(super) fn amount_due(head: &Head, outcome: Outcome) -> Chips {
    match outcome {
        Outcome::Refund => head.plan.cost(),
        Outcome::Result { prize, .. } => prize,
    }
}
