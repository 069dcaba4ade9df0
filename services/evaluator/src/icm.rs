//! What tournament stacks are worth.

use croupier_api::evaluator::v1::{CalculateIcmRequest, CalculateIcmResponse};
use croupier_server::error::{invalid_field, out_of_bounds};
use croupier_tournament::{IcmError, MAX_EXACT_STACKS, MAX_STACKS, icm};
use tonic::Status;

pub fn calculate(request: &CalculateIcmRequest) -> Result<CalculateIcmResponse, Status> {
    if request.prizes.len() > MAX_STACKS {
        let problem = format_args!("must be at most {MAX_STACKS}");
        return Err(out_of_bounds("prizes", (1, MAX_STACKS), problem));
    }
    let equities = icm(&request.stacks, &request.prizes).map_err(|problem| match problem {
        IcmError::Stacks(_) => out_of_bounds("stacks", (1, MAX_STACKS), problem),
        IcmError::NoPrize => out_of_bounds("prizes", (1, MAX_STACKS), problem),
        IcmError::Amount { what, .. } => invalid_field(&format!("{what}s"), problem),
        IcmError::NoChips => invalid_field("stacks", problem),
    })?;
    let with_chips = request.stacks.iter().filter(|&&stack| stack > 0.0);
    Ok(CalculateIcmResponse {
        equities,
        exact: with_chips.count() <= MAX_EXACT_STACKS,
    })
}
