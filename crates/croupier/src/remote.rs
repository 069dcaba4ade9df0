//! Reaches a casino's public API, and says why when that fails.

use std::error::Error;
use std::time::Duration;

use anyhow::anyhow;
use croupier_api::error;
use croupier_client::{Client, InvalidUrl, Options};
use croupier_server::Pem;
use tonic::{Code, Status};

use crate::terminal::plain;

/// A server that is not there at the start is reported quickly. Later, a restart is waited out.
const FIRST_PATIENCE: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
pub struct Trust {
    /// The PEM certificates that an https:// address trusts [default: the system's]
    #[arg(long, env = "CROUPIER_CA_FILE", value_name = "FILE", value_parser = Pem::certificates)]
    ca_file: Option<Pem>,
}

impl Trust {
    pub fn options(&self, accounts: &[String], games: &[String]) -> Result<Options, InvalidUrl> {
        match &self.ca_file {
            Some(pem) => Options::trusting(accounts, games, pem.as_ref()),
            None => Options::split(accounts, games),
        }
    }

    /// Becomes a new guest of the casino at `server`.
    pub async fn enter(&self, server: &str, name: &str) -> anyhow::Result<Client> {
        let address = [server.to_owned()];
        let options = self.options(&address, &address)?;
        let mut hasty = options.clone();
        hasty.patience = FIRST_PATIENCE;
        let guest = Client::guest(hasty, name).await;
        let guest = guest.map_err(|status| not_entered(server, &status))?;
        Ok(Client::with_session(
            options,
            guest.player().clone(),
            guest.session(),
        ))
    }
}

/// Why a call to `service` failed.
pub fn explain(service: &str, status: &Status) -> anyhow::Error {
    if status.code() == Code::Unimplemented {
        return anyhow!(
            "the server at that address has no {service} service; \
             give the address of the casino's gateway, or of `croupier serve`"
        );
    }
    let causes = std::iter::successors(status.source(), |&cause| cause.source());
    anyhow!(plain(&match (causes.last(), status.message()) {
        (Some(cause), _) => cause.to_string(),
        (None, "") => format!("the server answered {:?}", status.code()),
        (None, message) => message.to_owned(),
    }))
}

fn not_entered(server: &str, status: &Status) -> anyhow::Error {
    let (server, cause) = (plain(server), explain("accounts", status));
    if error::reason(status).is_some() || status.code() == Code::Unimplemented {
        return cause;
    }
    // The transport gives TLS failures only as text.
    let says = |words| cause.to_string().contains(words);
    if says("UnknownIssuer") || says("CaUsedAsEndEntity") {
        anyhow!(
            "the certificate of {server} is not trusted ({cause}); give its authority's certificate with --ca-file"
        )
    } else if says("certificate") {
        anyhow!("the certificate of {server} is refused: {cause}")
    } else if says("refused") {
        anyhow!("no casino answers at {server} ({cause}); start one with `croupier serve`")
    } else {
        anyhow!(
            "no casino answers at {server} ({cause}); check the address, and whether it is http:// or https://"
        )
    }
}
