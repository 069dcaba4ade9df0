//! `KeyService`.

use croupier_api::accounts::v1::key_service_server::KeyService;
use croupier_api::accounts::v1::*;
use croupier_server::{Operator, paging};
use tonic::Request;

use super::Reply;
use super::admin::action;
use crate::admin::log::Action;
use crate::admin::{Admin, named_keys};

pub struct KeyRpc(pub Admin);

#[tonic::async_trait]
impl KeyService for KeyRpc {
    async fn get_own_key(&self, request: Request<GetOwnKeyRequest>) -> Reply<GetOwnKeyResponse> {
        let key = Some(Operator::of(&request).describe());
        Ok(GetOwnKeyResponse { key }.into())
    }

    async fn create_key(&self, request: Request<CreateKeyRequest>) -> Reply<CreateKeyResponse> {
        let (by, request) = (Operator::of(&request), request.into_inner());
        let action = Action {
            subject: named_keys::parse_name(&request.name)?,
            ..action(
                &by,
                AdminActionKind::CreateKey,
                &request.reason,
                &request.operator,
                &request.request_id,
            )?
        };
        let scopes = named_keys::parse_scopes(&request.scopes)?;
        self.0.upgrade.require().await?;
        let (key, secret) = self.0.create_key(&action, scopes).await?;
        let key = Some(key);
        Ok(CreateKeyResponse { key, secret }.into())
    }

    async fn list_keys(&self, request: Request<ListKeysRequest>) -> Reply<ListKeysResponse> {
        const SCOPE: &str = "keys";
        let request = request.into_inner();
        let size = paging::size(request.page_size, 100, 1000)?;
        let after: String = paging::position(SCOPE, &request.page_token)?.unwrap_or_default();
        let mut keys = named_keys::list(&self.0.db, &after.replace('\0', ""), size + 1).await?;
        let next_page_token = paging::finish(SCOPE, &mut keys, size, |last| last.name.clone());
        Ok(ListKeysResponse {
            keys,
            next_page_token,
        }
        .into())
    }

    async fn revoke_key(&self, request: Request<RevokeKeyRequest>) -> Reply<RevokeKeyResponse> {
        let (by, request) = (Operator::of(&request), request.into_inner());
        let action = Action {
            subject: named_keys::parse_name(&request.name)?,
            ..action(
                &by,
                AdminActionKind::RevokeKey,
                &request.reason,
                &request.operator,
                &request.request_id,
            )?
        };
        let key = Some(self.0.revoke_key(&action).await?);
        Ok(RevokeKeyResponse { key }.into())
    }
}
