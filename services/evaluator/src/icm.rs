//! What tournament stacks are worth.

use croupier_api::evaluator::v1::{CalculateIcmRequest, CalculateIcmResponse};
use croupier_server::error::{invalid_field, out_of_bounds};
use croupier_tournament::{IcmError, MAX_EXACT_STACKS, MAX_STACKS, icm};
use tonic::Status;

use crate::service::Audience;

/// A calculation keeps its thread to the end, and one of [`MAX_STACKS`] takes seconds.
const MAX_PUBLIC_STACKS: usize = 1_000;

pub fn calculate(
    request: &CalculateIcmRequest,
    audience: Audience,
) -> Result<CalculateIcmResponse, Status> {
    let most = match audience {
        Audience::Players => MAX_PUBLIC_STACKS,
        Audience::Services => MAX_STACKS,
    };
    for (field, amounts) in [("stacks", &request.stacks), ("prizes", &request.prizes)] {
        if !(1..=most).contains(&amounts.len()) {
            let problem = format_args!("must be from 1 to {most}, not {}", amounts.len());
            return Err(out_of_bounds(field, (1, most), problem));
        }
    }
    let equities = icm(&request.stacks, &request.prizes).map_err(|problem| match problem {
        IcmError::NoPrize => invalid_field("prizes", problem),
        IcmError::Amount { what, .. } => invalid_field(&format!("{what}s"), problem),
        IcmError::Stacks(_) | IcmError::NoChips => invalid_field("stacks", problem),
    })?;
    let with_chips = request.stacks.iter().filter(|&&stack| stack > 0.0);
    Ok(CalculateIcmResponse {
        equities,
        exact: with_chips.count() <= MAX_EXACT_STACKS,
    })
}
