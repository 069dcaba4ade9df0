//! Results that a sandbox has chosen. No RPC of this service leads here.

use std::sync::Arc;

use croupier_game::PlayerId;
use croupier_server::error::invalid_field;
use tonic::Status;

use crate::Slots;
use crate::error::Error;

/// Chooses the results of spins.
#[derive(Clone)]
pub struct SpinScripts(pub(crate) Arc<Slots>);

impl SpinScripts {
    /// Makes the player's next spin on the machine, as it is now, show these symbols.
    pub fn set(
        &self,
        player: PlayerId,
        machine_id: &str,
        symbol_ids: &[impl AsRef<str>],
    ) -> Result<(), Status> {
        let offers = self.0.catalog.offers();
        let offer = offers
            .get(&machine_id.trim().to_lowercase())
            .ok_or(Error::MachineNotFound)?;
        let index = |id: &str| {
            let mut symbols = offer.machine.symbols().iter();
            u8::try_from(symbols.position(|symbol| symbol.id.eq_ignore_ascii_case(id.trim()))?).ok()
        };
        let symbols: Option<Vec<_>> = symbol_ids.iter().map(|id| index(id.as_ref())).collect();
        let symbols = symbols.filter(|symbols| offer.machine.showing(symbols).is_some());
        let symbols = symbols.ok_or_else(|| {
            invalid_field(
                "symbol_ids",
                "must name one of the machine's symbols for each reel",
            )
        })?;
        self.0
            .scripts
            .lock()
            .insert((player, offer.id.clone(), offer.version.clone()), symbols);
        Ok(())
    }
}
