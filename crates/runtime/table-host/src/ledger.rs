//! The ledger's RPCs, in the table's terms.

use croupier_api::accounts::v1 as pb;
use croupier_api::accounts::v1::ledger_service_client::LedgerServiceClient;
use croupier_game::{Chips, PlayerId};
use croupier_rooms::RoomId;
use croupier_server::{InternalChannel, Reason, error};
use croupier_table::{Chain, Command, Funding, LedgerStake, Rules, StakeId};
use tonic::{Code, Status};

use crate::game::Hosted;

const PAGE_SIZE: i32 = 1_000;

/// The ledger, as one game sees it.
#[derive(Clone)]
pub(crate) struct Ledger(LedgerServiceClient<InternalChannel>, Names);

/// What the ledger calls a game's tables and stakes.
///
/// A table's id there is `GAME:ID`, which is no room's id. Each game, and any replica of the first
/// release, therefore passes over the stakes of the others. Poker's tables have no prefix.
#[derive(Clone, Copy)]
pub(crate) struct Names {
    game: &'static str,
    has_prefix: bool,
}

impl Names {
    pub fn of<G: Hosted>() -> Self {
        Self {
            game: G::NAME,
            has_prefix: !G::IS_IN_FIRST_RELEASE,
        }
    }

    pub fn table(self, id: &RoomId) -> String {
        match self.has_prefix {
            true => format!("{}:{id}", self.game),
            false => id.to_string(),
        }
    }

    /// The room of one of the ledger's tables, if that is this game's.
    pub fn room(self, table: &str) -> Option<RoomId> {
        match self.has_prefix {
            true => table
                .strip_prefix(self.game)?
                .strip_prefix(':')?
                .parse()
                .ok(),
            false => table.parse().ok(),
        }
    }

    /// A stake's or a transfer's id, made unique across tables.
    pub fn global_id(self, table: &RoomId, id: u64) -> String {
        format!("{}/{id:016x}", self.table(table))
    }
}

/// The ledger's answer to entries that it has taken.
#[derive(Clone)]
pub(crate) struct Settled {
    /// The chain as of the last entry.
    pub head: Chain,
    /// The stakes whose owners have now won the day's limit from bots.
    pub over_bot_limit: Vec<StakeId>,
}

/// The ledger's answer to a [`Funding`].
pub(crate) enum Funded {
    /// All that the stake has now been given.
    Total(Chips),
    /// The chips came, and have left again.
    SinceClosed,
    Refused(pb::FundRefusal),
    Fenced,
}

impl Funded {
    /// The command that tells the table.
    pub fn report<R: Rules>(
        &self,
        Funding {
            transfer, epoch, ..
        }: Funding,
    ) -> Command<R> {
        match self {
            Self::Total(total) => Command::Funded {
                transfer,
                total: Some(*total),
            },
            Self::SinceClosed | Self::Refused(_) => Command::Funded {
                transfer,
                total: None,
            },
            Self::Fenced => Command::Diverged { epoch },
        }
    }
}

pub(crate) fn local_id(global: &str) -> Option<StakeId> {
    StakeId::from_str_radix(global.rsplit_once('/')?.1, 16).ok()
}

fn chain(
    pb::Chain {
        epoch,
        sequence,
        hash,
    }: pb::Chain,
) -> Chain {
    Chain {
        epoch,
        sequence,
        hash,
    }
}

fn settled(response: pb::SettleTableResponse) -> Result<Option<Settled>, Status> {
    use pb::settle_table_response::Outcome;
    let named = response.over_bot_limit.iter();
    Ok(match response.outcome.ok_or_else(incomplete)? {
        Outcome::Settled(head) => Some(Settled {
            head: chain(head),
            over_bot_limit: named.filter_map(|stake| local_id(stake)).collect(),
        }),
        Outcome::Diverged(_) => None,
    })
}

fn is_outage(status: &Status) -> bool {
    matches!(
        status.code(),
        Code::Unavailable | Code::DeadlineExceeded | Code::Cancelled
    )
}

/// Whatever went wrong between the services is not the player's fault, nor their token's.
fn failed(status: Status) -> Status {
    if !is_outage(&status) {
        tracing::error!(code = ?status.code(), cause = status.message(), "the ledger refused a call");
    }
    error::status(
        Reason::LedgerUnavailable,
        "the ledger cannot be reached; try again",
    )
}

fn incomplete() -> Status {
    error::internal("the ledger's answer is incomplete")
}

impl Ledger {
    pub fn new(channel: InternalChannel, names: Names) -> Self {
        Self(LedgerServiceClient::new(channel), names)
    }

    pub fn names(&self) -> Names {
        self.1
    }

    pub async fn fund(
        &self,
        table: &RoomId,
        funding: Funding,
        against_bots: bool,
    ) -> Result<Funded, Status> {
        use pb::fund_stake_response::Outcome;
        let request = pb::FundStakeRequest {
            transfer_id: self.1.global_id(table, funding.transfer),
            table_id: self.1.table(table),
            epoch: funding.epoch,
            stake_id: self.1.global_id(table, funding.stake),
            player_id: funding.player.to_string(),
            amount: funding.amount.0,
            against_bots,
            may_be_free: false,
        };
        let response = self.0.clone().fund_stake(request).await.map_err(failed)?;
        let response = response.into_inner();
        Ok(match response.outcome.ok_or_else(incomplete)? {
            Outcome::Funded(_) if response.stake_closed => Funded::SinceClosed,
            Outcome::Funded(total) => Funded::Total(Chips(total)),
            Outcome::Refusal(refusal) => Funded::Refused(refusal),
            Outcome::Fenced(_) => Funded::Fenced,
        })
    }

    /// Gives `None` if the ledger has gone another way.
    pub async fn settle(&self, request: pb::SettleTableRequest) -> Result<Option<Settled>, Status> {
        if request.entries.is_empty() {
            return Ok(Some(Settled {
                head: chain(request.after.unwrap_or_default()),
                over_bot_limit: Vec::new(),
            }));
        }
        let response = self.0.clone().settle_table(request).await.map_err(failed)?;
        settled(response.into_inner())
    }

    /// The same for several tables. Gives `None` if they must be settled one at a time: the ledger
    /// is of the first release, or takes exception to one of them.
    pub async fn settle_together(
        &self,
        tables: Vec<pb::SettleTableRequest>,
    ) -> Result<Option<Vec<Option<Settled>>>, Status> {
        let (count, request) = (tables.len(), pb::SettleTablesRequest { tables });
        match self.0.clone().settle_tables(request).await {
            Err(status) if is_outage(&status) => Err(failed(status)),
            Err(_) => Ok(None),
            Ok(response) if response.get_ref().tables.len() != count => Err(incomplete()),
            Ok(response) => {
                let heads = response.into_inner().tables.into_iter().map(settled);
                heads.collect::<Result<_, _>>().map(Some)
            }
        }
    }

    /// Ends `epoch`, and reads the table's books.
    pub async fn recover(
        &self,
        table: &RoomId,
        epoch: i64,
    ) -> Result<(Chain, Vec<LedgerStake>), Status> {
        let request = pb::RecoverTableRequest {
            table_id: self.1.table(table),
            epoch,
        };
        let response = self
            .0
            .clone()
            .recover_table(request)
            .await
            .map_err(failed)?;
        let books = response.into_inner().books.ok_or_else(incomplete)?;
        let stake = |stake: &pb::Stake| {
            let id = local_id(&stake.stake_id)?;
            Some(LedgerStake {
                id,
                balance: Chips(stake.balance),
                funded: Chips(stake.funded),
            })
        };
        let stakes = books.stakes.iter().filter_map(stake).collect();
        Ok((chain(books.chain.unwrap_or_default()), stakes))
    }

    pub async fn books(&self, table: &RoomId) -> Result<pb::TableBooks, Status> {
        let request = pb::GetTableBooksRequest {
            table_id: self.1.table(table),
        };
        let response = self
            .0
            .clone()
            .get_table_books(request)
            .await
            .map_err(failed)?;
        response.into_inner().books.ok_or_else(incomplete)
    }

    /// One page of open stakes, ordered by table: one player's, or everyone's.
    pub async fn stakes(
        &self,
        player: Option<PlayerId>,
        page_token: String,
    ) -> Result<pb::ListStakesResponse, Status> {
        let player_id = player.map(|player| player.to_string()).unwrap_or_default();
        let request = pb::ListStakesRequest {
            player_id,
            page_size: PAGE_SIZE,
            page_token,
        };
        Ok(self
            .0
            .clone()
            .list_stakes(request)
            .await
            .map_err(failed)?
            .into_inner())
    }

    /// This game's tables where `player` has chips, in order. The ledger allows far fewer than a page.
    pub async fn tables_of(&self, player: PlayerId) -> Result<Vec<RoomId>, Status> {
        let stakes = self.stakes(Some(player), String::new()).await?.stakes;
        let mut tables: Vec<RoomId> = stakes
            .iter()
            .filter_map(|stake| self.1.room(&stake.table_id))
            .collect();
        tables.sort();
        tables.dedup();
        Ok(tables)
    }
}
