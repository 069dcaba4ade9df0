//! Why chips did not move. A refusal is stored, so that a repeat is told the same.

use croupier_api::accounts::v1::FundRefusal;
use croupier_game::Timestamp;
use croupier_server::clock;

use super::MAX_WALLET;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("there are not enough chips: a wallet may not go below {floor}")]
    InsufficientChips { floor: i64 },
    #[error("a player may have chips at no more than {max} tables")]
    TooManySeats { max: i64 },
    #[error("a buy-in or top-up may bring a stake to no more than {max} chips")]
    StakeLimit { max: i64 },
    #[error("a wallet holds or owes no more than {MAX_WALLET} chips")]
    BalanceLimit,
    #[error("that sitting is over")]
    StakeClosed,
    #[error("the account is banned, deleted or unknown")]
    AccountClosed,
    #[error("your loss limit lets you put only {remaining} more chips at risk")]
    LossLimit { remaining: i64 },
    #[error("you are on a break from play until {}", clock::to_proto(Timestamp::from_millis(until.as_millis().next_multiple_of(1000))))]
    OnBreak { until: Timestamp },
}

impl Refusal {
    pub fn reason(self) -> &'static str {
        match self {
            Self::InsufficientChips { .. } => "INSUFFICIENT_CHIPS",
            Self::TooManySeats { .. } => "TOO_MANY_SEATS",
            Self::StakeLimit { .. } => "STAKE_LIMIT_EXCEEDED",
            Self::BalanceLimit => "BALANCE_LIMIT_EXCEEDED",
            Self::StakeClosed => "STAKE_CLOSED",
            Self::AccountClosed => "ACCOUNT_CLOSED",
            Self::LossLimit { .. } => "LOSS_LIMIT_REACHED",
            Self::OnBreak { .. } => "ON_BREAK",
        }
    }

    /// The number that is stored beside the reason.
    pub fn limit(self) -> i64 {
        match self {
            Self::InsufficientChips { floor } => floor,
            Self::LossLimit { remaining } => remaining,
            Self::OnBreak { until } => clock::to_sql(until),
            Self::TooManySeats { max } | Self::StakeLimit { max } => max,
            Self::BalanceLimit | Self::StakeClosed | Self::AccountClosed => 0,
        }
    }

    /// The inverse of [`Self::reason`] and [`Self::limit`].
    pub fn from_stored(reason: &str, limit: i64) -> Option<Self> {
        let all = [
            Self::InsufficientChips { floor: limit },
            Self::TooManySeats { max: limit },
            Self::StakeLimit { max: limit },
            Self::BalanceLimit,
            Self::StakeClosed,
            Self::AccountClosed,
            Self::LossLimit { remaining: limit },
            Self::OnBreak {
                until: clock::from_sql(limit),
            },
        ];
        all.into_iter().find(|refusal| refusal.reason() == reason)
    }
}

impl From<Refusal> for FundRefusal {
    fn from(refusal: Refusal) -> Self {
        let parameter = match refusal {
            Refusal::InsufficientChips { floor } => Some(("floor", floor.to_string())),
            Refusal::TooManySeats { max } | Refusal::StakeLimit { max } => {
                Some(("limit", max.to_string()))
            }
            Refusal::BalanceLimit => Some(("limit", MAX_WALLET.to_string())),
            Refusal::LossLimit { remaining } => Some(("remaining", remaining.to_string())),
            Refusal::OnBreak { until } => Some(("end_time", clock::to_proto(until).to_string())),
            Refusal::StakeClosed | Refusal::AccountClosed => None,
        };
        Self {
            parameters: parameter
                .map(|(name, value)| (name.to_owned(), value))
                .into_iter()
                .collect(),
            reason: refusal.reason().to_owned(),
            message: refusal.to_string(),
        }
    }
}
