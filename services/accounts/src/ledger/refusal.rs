//! Why chips did not move. A refusal is stored, so that a repeat is told the same.

use croupier_api::accounts::v1::FundRefusal;
use croupier_game::Timestamp;
use croupier_server::{Reason, clock};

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
    #[error(
        "you have won today's limit of {max} chips from bots; until midnight, UTC, choose a table that has none"
    )]
    BotWinnings { max: i64 },
}

impl Refusal {
    pub fn reason(self) -> Reason {
        match self {
            Self::InsufficientChips { .. } => Reason::InsufficientChips,
            Self::TooManySeats { .. } => Reason::TooManySeats,
            Self::StakeLimit { .. } => Reason::StakeLimitExceeded,
            Self::BalanceLimit => Reason::BalanceLimitExceeded,
            Self::StakeClosed => Reason::StakeClosed,
            Self::AccountClosed => Reason::AccountClosed,
            Self::LossLimit { .. } => Reason::LossLimitReached,
            Self::OnBreak { .. } => Reason::OnBreak,
            Self::BotWinnings { .. } => Reason::BotWinningsLimitReached,
        }
    }

    /// The number that is stored beside the reason.
    pub fn limit(self) -> i64 {
        match self {
            Self::InsufficientChips { floor } => floor,
            Self::LossLimit { remaining } => remaining,
            Self::OnBreak { until } => clock::to_sql(until),
            Self::TooManySeats { max } | Self::StakeLimit { max } | Self::BotWinnings { max } => {
                max
            }
            Self::BalanceLimit | Self::StakeClosed | Self::AccountClosed => 0,
        }
    }

    /// The inverse of [`Self::reason`] and [`Self::limit`].
    pub fn from_stored(reason: &str, limit: i64) -> Option<Self> {
        let all = [
            Self::InsufficientChips { floor: limit },
            Self::TooManySeats { max: limit },
            Self::StakeLimit { max: limit },
            Self::BotWinnings { max: limit },
            Self::BalanceLimit,
            Self::StakeClosed,
            Self::AccountClosed,
            Self::LossLimit { remaining: limit },
            Self::OnBreak {
                until: clock::from_sql(limit),
            },
        ];
        all.into_iter()
            .find(|refusal| refusal.reason().name() == reason)
    }

    /// As it is told to a player who stood to lose `at_risk`. That amount is not stored, as a repeat
    /// of the request has the same one.
    pub fn explain(self, at_risk: Option<i64>) -> FundRefusal {
        let mut message = self.to_string();
        let mut parameters = match self {
            Self::InsufficientChips { floor } => vec![("floor", floor.to_string())],
            Self::TooManySeats { max } | Self::StakeLimit { max } | Self::BotWinnings { max } => {
                vec![("limit", max.to_string())]
            }
            Self::BalanceLimit => vec![("limit", MAX_WALLET.to_string())],
            Self::LossLimit { remaining } => vec![("remaining", remaining.to_string())],
            Self::OnBreak { until } => vec![("end_time", clock::to_proto(until).to_string())],
            Self::StakeClosed | Self::AccountClosed => Vec::new(),
        };
        match (self, at_risk) {
            (Self::InsufficientChips { floor }, Some(at_risk)) => {
                let needed = floor.saturating_add(at_risk);
                message += &format!(", so this needs {needed} in the wallet");
                parameters.push(("needed", needed.to_string()));
            }
            (Self::LossLimit { .. }, Some(at_risk)) => {
                message += &format!(", and this would risk {at_risk}");
                parameters.push(("at_risk", at_risk.to_string()));
            }
            _ => {}
        }
        FundRefusal {
            reason: self.reason().to_string(),
            message,
            parameters: (parameters.into_iter())
                .map(|(name, value)| (name.to_owned(), value))
                .collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use tonic::Code;

    use super::*;

    #[test]
    fn every_refusal_is_as_catalogued() {
        let stored = |reason: Reason| Refusal::from_stored(reason.name(), 7);
        let refusals: Vec<_> = Reason::all().filter_map(stored).collect();
        assert_eq!(refusals.len(), 9);
        for refusal in refusals {
            assert_eq!(refusal.reason().code(), Code::FailedPrecondition);
            for told in [None, Some(5)].map(|at_risk| refusal.explain(at_risk)) {
                let keys: Vec<_> = told.parameters.keys().map(String::as_str).collect();
                assert!(refusal.reason().has_parameters(&keys), "{told:?}");
            }
        }
    }
}
