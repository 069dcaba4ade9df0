//! `AccessService`, and the same keys as a JWKS for everyone else.

use axum::Router;
use axum::extract::State;
use axum::response::IntoResponse;
use axum::routing::get;
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use croupier_api::accounts::v1::access_service_server::AccessService;
use croupier_api::accounts::v1::{
    LookUpKeyRequest, LookUpKeyResponse, PollAccessRequest, PollAccessResponse, VerifyingKey,
};
use croupier_server::Verifier;
use croupier_server::sql::Database;
use http::StatusCode;
use http::header::{CACHE_CONTROL, CONTENT_TYPE};
use serde_json::json;
use tonic::Request;

use super::Reply;
use crate::admin::named_keys;
use crate::error::Error;
use crate::identity::{keys, revocations};

pub struct AccessRpc(pub Database);

#[tonic::async_trait]
impl AccessService for AccessRpc {
    async fn poll_access(&self, request: Request<PollAccessRequest>) -> Reply<PollAccessResponse> {
        Ok(revocations::poll(&self.0, request.get_ref().after_sequence)
            .await
            .map_err(Error::from)?
            .into())
    }

    async fn look_up_key(&self, request: Request<LookUpKeyRequest>) -> Reply<LookUpKeyResponse> {
        let key = named_keys::look_up(&self.0, request.into_inner().hash).await?;
        Ok(LookUpKeyResponse { key }.into())
    }
}

/// Serves the keys that `verifier` knows, so that strangers cost the database nothing.
pub fn jwks(verifier: Verifier) -> Router {
    Router::new()
        .route("/.well-known/jwks.json", get(key_set))
        .with_state(verifier)
}

async fn key_set(State(verifier): State<Verifier>) -> Result<impl IntoResponse, StatusCode> {
    let jwk = |key: VerifyingKey| json!({"kty": "OKP", "crv": "Ed25519", "use": "sig", "alg": "EdDSA", "kid": key.key_id, "x": BASE64.encode(key.public_key)});
    let keys: Vec<_> = verifier.keys().into_iter().map(jwk).collect();
    if keys.is_empty() {
        return Err(StatusCode::SERVICE_UNAVAILABLE);
    }
    let headers = [
        (CONTENT_TYPE, "application/json".to_owned()),
        (
            CACHE_CONTROL,
            format!("public, max-age={}", keys::JWKS_MAX_AGE.as_secs()),
        ),
    ];
    Ok((headers, json!({"keys": keys}).to_string()))
}
