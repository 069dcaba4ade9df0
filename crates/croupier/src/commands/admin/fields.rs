//! `croupier admin set-fields`.

use croupier_api::accounts::v1::SetStudioFieldsRequest;
use croupier_api::accounts::v1::admin_service_client::AdminServiceClient;
use croupier_server::InternalChannel;
use serde_json::json;
use tonic::Status;

use super::Target;
use super::report::{Report, pairs};

#[derive(Clone, clap::Args)]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// All of them, such as vip=gold; any other is removed
    #[arg(value_name = "NAME=VALUE", value_parser = field, required_unless_present = "clear")]
    fields: Vec<(String, String)>,
    /// Remove them all
    #[arg(long, conflicts_with = "fields")]
    clear: bool,
}

fn field(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

impl Args {
    pub async fn perform(
        self,
        mut client: AdminServiceClient<InternalChannel>,
        operator: String,
        request_id: String,
    ) -> Result<Report, Status> {
        let request = SetStudioFieldsRequest {
            player: self.target.player,
            studio_fields: self.fields.into_iter().collect(),
            reason: self.target.reason.unwrap_or_default(),
            operator,
            request_id,
        };
        let profile = client
            .set_studio_fields(request)
            .await?
            .into_inner()
            .profile;
        let fields = profile.unwrap_or_default().studio_fields;
        Ok(Report {
            text: match fields.is_empty() {
                true => "The player has none of the studio's fields.".to_owned(),
                false => format!("The studio's fields: {}", pairs(&fields)),
            },
            json: json!({ "studio_fields": fields }),
        })
    }
}
