//! `croupier admin keys`.

use clap::Subcommand;
use croupier_api::accounts::v1::key_service_client::KeyServiceClient;
use croupier_api::accounts::v1::*;
use croupier_server::InternalChannel;
use serde_json::json;
use tonic::Status;

use super::pages::pages;
use super::report::{Report, constant, time, word};
use crate::terminal::plain;

const PREFIX: &str = "SCOPE_";

#[derive(Clone, Subcommand)]
pub enum Action {
    /// Make a key, and show its secret once
    Create {
        /// What the admin log will call its holder, such as store or ada@example.com
        name: String,
        /// What it opens, with commas between: events, grants, profiles, support, moderation,
        /// tables, admin
        #[arg(long, required = true, value_delimiter = ',', value_parser = scope)]
        scopes: Vec<Scope>,
        /// Why, for the log
        #[arg(long)]
        reason: Option<String>,
    },
    /// List every key, with the revoked ones; never a secret
    List,
    /// Refuse a key for good, and end its streams
    Revoke {
        /// The key's name
        name: String,
        /// Why, for the log
        #[arg(long)]
        reason: Option<String>,
    },
}

fn scope(text: &str) -> Result<Scope, String> {
    let known = Scope::from_str_name(&constant(text, PREFIX));
    known.filter(|it| *it != Scope::Unspecified).ok_or_else(|| {
        let all = (1..).map_while(|number| Scope::try_from(number).ok());
        format!("the scopes are {}", words(all).join(", "))
    })
}

fn words(scopes: impl Iterator<Item = Scope>) -> Vec<String> {
    (scopes.map(|scope| word(scope.as_str_name(), PREFIX))).collect()
}

impl Action {
    pub async fn perform(
        self,
        channel: InternalChannel,
        operator: String,
        request_id: String,
    ) -> Result<Vec<Report>, Status> {
        let mut client = KeyServiceClient::new(channel);
        match self {
            Self::Create {
                name,
                scopes,
                reason,
            } => {
                let request = CreateKeyRequest {
                    name,
                    scopes: scopes.into_iter().map(i32::from).collect(),
                    reason: reason.unwrap_or_default(),
                    operator,
                    request_id,
                };
                let made = client.create_key(request).await?.into_inner();
                let mut report = listed(made.key.unwrap_or_default());
                report.text += "\nKeep its secret now, as it will not be shown again:\n  ";
                report.text += &plain(&made.secret);
                report.json["secret"] = json!(made.secret);
                Ok(vec![report])
            }
            Self::List => {
                let keys = pages(usize::MAX, async |page_size, page_token| {
                    let request = ListKeysRequest {
                        page_size,
                        page_token,
                    };
                    let page = client.list_keys(request).await?.into_inner();
                    Ok((page.keys, page.next_page_token))
                });
                Ok(keys.await?.into_iter().map(listed).collect())
            }
            Self::Revoke { name, reason } => {
                let request = RevokeKeyRequest {
                    name,
                    reason: reason.unwrap_or_default(),
                    operator,
                    request_id,
                };
                let revoked = client.revoke_key(request).await?.into_inner();
                Ok(vec![listed(revoked.key.unwrap_or_default())])
            }
        }
    }
}

fn listed(key: Key) -> Report {
    let (scopes, made) = (words(key.scopes()), time(key.create_time));
    let revoked = key.revoke_time.map(|at| time(Some(at)));
    let state = match &revoked {
        Some(at) => format!("revoked {at}"),
        None => format!("made {made}"),
    };
    Report {
        text: plain(&format!(
            "{:<24}  {state:<28}  {}",
            key.name,
            scopes.join(", ")
        )),
        json: json!({"name": key.name, "scopes": scopes, "create_time": made, "revoke_time": revoked}),
    }
}
