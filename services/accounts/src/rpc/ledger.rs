//! `LedgerService`.

use std::collections::HashSet;

use croupier_api::accounts::v1::ledger_service_server::LedgerService;
use croupier_api::accounts::v1::*;
use croupier_game::Chips;
use croupier_server::error::invalid_field;
use croupier_server::paging;
use tonic::{Request, Status};

use super::{Reply, fields};
use crate::error::Error;
use crate::ledger::{
    self, DEFAULT_GAME, Funded, Funding, HandShare, Ledger, Link, Settled, Settlement, Wager,
    stakes,
};

/// A full outbox, and then a cash-out from each of the most seats that a table can number.
const MAX_ENTRIES: usize = 512;
const MAX_TABLES: usize = 128;
const MAX_TRANSFERS: usize = 1000;

pub struct LedgerRpc(pub Ledger);

impl LedgerRpc {
    async fn settle(
        &self,
        tables: Vec<SettleTableRequest>,
    ) -> Result<Vec<SettleTableResponse>, Status> {
        use settle_table_response::Outcome;
        fields::at_most("tables", &tables, MAX_TABLES)?;
        let tables: Vec<_> = tables
            .into_iter()
            .map(settlement)
            .collect::<Result<_, _>>()?;
        let ids: HashSet<_> = tables.iter().map(|table| &table.table_id).collect();
        if ids.len() < tables.len() {
            return Err(invalid_field("tables", "must not name the same one twice"));
        }
        let response = |settled| {
            let (outcome, over_bot_limit) = match settled {
                Settled::At(chain, stakes) => (Outcome::Settled(chain), stakes),
                Settled::Diverged(head) => (Outcome::Diverged(head), Vec::new()),
            };
            SettleTableResponse {
                outcome: Some(outcome),
                over_bot_limit,
            }
        };
        Ok(self
            .0
            .settle(&tables)
            .await?
            .into_iter()
            .map(response)
            .collect())
    }
}

#[tonic::async_trait]
impl LedgerService for LedgerRpc {
    async fn fund_stake(&self, request: Request<FundStakeRequest>) -> Reply<FundStakeResponse> {
        use fund_stake_response::Outcome;
        let request = request.into_inner();
        let funding = Funding {
            transfer_id: fields::id("transfer_id", request.transfer_id)?,
            table_id: fields::id("table_id", request.table_id)?,
            epoch: request.epoch,
            stake_id: fields::id("stake_id", request.stake_id)?,
            player: fields::player("player_id", &request.player_id)?,
            amount: fields::amount("amount", request.amount, (!request.may_be_free).into())?,
            is_against_bots: request.against_bots,
        };
        let funded = self.0.fund(&funding).await?;
        let stake_closed = matches!(funded, Funded::SinceClosed(_));
        let outcome = match funded {
            Funded::Judged(Ok(funded)) | Funded::SinceClosed(funded) => Outcome::Funded(funded),
            Funded::Judged(Err(refusal)) => Outcome::Refusal(refusal.explain(Some(funding.amount))),
            Funded::Fenced(head) => Outcome::Fenced(head),
        };
        Ok(FundStakeResponse {
            stake_closed,
            outcome: Some(outcome),
        }
        .into())
    }

    async fn settle_table(
        &self,
        request: Request<SettleTableRequest>,
    ) -> Reply<SettleTableResponse> {
        let mut settled = self.settle(vec![request.into_inner()]).await?;
        Ok(settled.pop().unwrap_or_default().into())
    }

    async fn settle_tables(
        &self,
        request: Request<SettleTablesRequest>,
    ) -> Reply<SettleTablesResponse> {
        let tables = self.settle(request.into_inner().tables).await?;
        Ok(SettleTablesResponse { tables }.into())
    }

    async fn recover_table(
        &self,
        request: Request<RecoverTableRequest>,
    ) -> Reply<RecoverTableResponse> {
        let RecoverTableRequest { table_id, epoch } = request.into_inner();
        let books = self
            .0
            .recover(&fields::id("table_id", table_id)?, epoch)
            .await?;
        Ok(RecoverTableResponse { books: Some(books) }.into())
    }

    async fn get_table_books(
        &self,
        request: Request<GetTableBooksRequest>,
    ) -> Reply<GetTableBooksResponse> {
        let books = self
            .0
            .books(&fields::id("table_id", request.into_inner().table_id)?)
            .await?;
        Ok(GetTableBooksResponse { books: Some(books) }.into())
    }

    async fn list_stakes(&self, request: Request<ListStakesRequest>) -> Reply<ListStakesResponse> {
        let request = request.into_inner();
        let player = fields::optional_player("player_id", &request.player_id)?;
        let scope = format!("stakes {player:?}");
        let size = paging::size(request.page_size, 100, 1000)?;
        let (table_id, stake_id): (String, String) =
            paging::position(&scope, &request.page_token)?.unwrap_or_default();
        let mut connection = self.0.db.pool().acquire().await.map_err(Error::from)?;
        let mut stakes = stakes::list(
            &mut connection,
            player,
            (&table_id, &stake_id),
            size as i64 + 1,
        )
        .await
        .map_err(Error::from)?;
        let next_page_token = paging::finish(&scope, &mut stakes, size, |last| {
            (last.table_id.clone(), last.stake_id.clone())
        });
        Ok(ListStakesResponse {
            stakes,
            next_page_token,
        }
        .into())
    }

    async fn post_transfers(
        &self,
        request: Request<PostTransfersRequest>,
    ) -> Reply<PostTransfersResponse> {
        use transfer_result::Outcome;
        let transfers = request.into_inner().transfers;
        fields::at_most("transfers", &transfers, MAX_TRANSFERS)?;
        let transfers: Vec<_> = transfers
            .into_iter()
            .map(transfer)
            .collect::<Result<_, _>>()?;
        let result = |(outcome, transfer): (ledger::Outcome, &ledger::Transfer)| TransferResult {
            outcome: Some(match outcome {
                Ok(wallet) => Outcome::Wallet(wallet),
                Err(refusal) => Outcome::Refusal(refusal.explain(transfer.possible_loss())),
            }),
        };
        let outcomes = self.0.post(&transfers).await?;
        Ok(PostTransfersResponse {
            results: outcomes.into_iter().zip(&transfers).map(result).collect(),
        }
        .into())
    }
}

fn settlement(request: SettleTableRequest) -> Result<Settlement, Status> {
    fields::at_most("entries", &request.entries, MAX_ENTRIES)?;
    let game = Some(fields::game("game", &request.game)?).filter(|game| !game.is_empty());
    Ok(Settlement {
        table_id: fields::id("table_id", request.table_id)?,
        game: game.unwrap_or_else(|| DEFAULT_GAME.to_owned()),
        is_ranked: request.ranked,
        after: request.after.unwrap_or_default(),
        links: request
            .entries
            .into_iter()
            .map(link)
            .collect::<Result<_, _>>()?,
    })
}

fn link(entry: TableEntry) -> Result<Link, Status> {
    match entry.kind {
        Some(table_entry::Kind::Hand(hand)) => hand_link(hand),
        Some(table_entry::Kind::CashOut(cash_out)) => Ok(Link::CashOut {
            stake_id: fields::id("stake_id", cash_out.stake_id)?,
        }),
        None => Err(invalid_field(
            "entries",
            "an entry is neither a hand nor a cash-out",
        )),
    }
}

fn hand_link(hand: HandResult) -> Result<Link, Status> {
    let hand_id = fields::id("hand_id", hand.hand_id)?;
    let sum: i128 = hand
        .results
        .iter()
        .map(|result| result.amount)
        .chain([hand.house])
        .map(i128::from)
        .sum();
    if sum != 0 {
        return Err(invalid_field(
            "entries",
            format_args!("hand {hand_id} sums to {sum}, not zero"),
        ));
    }
    if hand
        .results
        .iter()
        .map(|result| &result.stake_id)
        .collect::<HashSet<_>>()
        .len()
        < hand.results.len()
    {
        return Err(invalid_field(
            "entries",
            format_args!("hand {hand_id} names a stake twice"),
        ));
    }
    let results = hand.results.into_iter().map(|result| {
        let tournament = result.tournament.unwrap_or_default();
        fields::signed_amount("from_bots", tournament.from_bots)?;
        Ok(HandShare {
            tournament,
            amount: fields::signed_amount("amount", result.amount)?,
            stake_id: fields::id("stake_id", result.stake_id)?,
            staked: fields::amount("staked", result.staked, 0)?,
            poker: result.poker,
            expected: (result.expected.map(|chips| average("expected", chips))).transpose()?,
            mistakes_cost: average("mistakes_cost", result.mistakes_cost)?,
        })
    });
    Ok(Link::Hand {
        hand_id,
        results: results.collect::<Result<_, Status>>()?,
        house: hand.house,
        rake: fields::amount("rake", hand.rake, 0)?,
    })
}

/// Chips that odds give, which need not be whole.
fn average(field: &str, chips: f64) -> Result<f64, Status> {
    match (0.0..=Chips::MAX_AMOUNT.0 as f64).contains(&chips.abs()) {
        true => Ok(chips),
        false => Err(invalid_field(field, "must be a number of chips")),
    }
}

fn transfer(transfer: Transfer) -> Result<ledger::Transfer, Status> {
    let player = fields::player("player_id", &transfer.player_id)?;
    let counterparty = fields::optional_player("counterparty_id", &transfer.counterparty_id)?;
    if counterparty == Some(player) {
        return Err(invalid_field("counterparty_id", "must not be the player"));
    }
    let staked = fields::amount("staked", transfer.staked, 0)?;
    let expected = transfer.expected_amount;
    let expected = (expected.map(|chips| average("expected_amount", chips))).transpose()?;
    Ok(ledger::Transfer {
        wager: Wager {
            staked,
            expected,
            is_ranked: counterparty.is_none(),
            ..Wager::default()
        },
        id: fields::id("transfer_id", transfer.transfer_id)?,
        player,
        amount: fields::signed_amount("amount", transfer.amount)?,
        counterparty,
        at_risk: fields::amount("at_risk", transfer.at_risk, 0)?,
        game: fields::game("game", &transfer.game)?,
        reference: fields::note("reference", &transfer.reference)?,
    })
}
