//! What log-ins leave behind in a process's memory.

use crate::casino::Service;
use crate::player::Passwords;

const LOG_INS: u8 = 40;

/// Resident megabytes after forty log-ins, one at a time.
pub async fn after_log_ins(service: &Service) -> anyhow::Result<f64> {
    let passwords = Passwords::at(&service.url)?;
    passwords.register("Regular").await?;
    for address in 0..LOG_INS {
        passwords.log_in("Regular", 200 + address).await?;
    }
    Ok(service.process.resident_kilobytes() as f64 * 1024.0 / 1e6)
}
