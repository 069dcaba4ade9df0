//! Lets in players on the public listener, and holders of the secret or a key on the internal one.

use std::collections::HashSet;
use std::sync::Arc;

use croupier_game::PlayerId;
use ipnet::IpNet;
use tonic::Status;

use super::ClientAddress;
use crate::auth::{AuthError, KEY_PREFIX, OperatorStreams, bearer};
use crate::connection::{Request, Response};
use crate::guard::Streams;
use crate::rate::RateLimiter;
use crate::{Operator, Secret};

/// Whom a limit is counted against.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Principal {
    Player(PlayerId),
    Stranger(ClientAddress),
}

/// Whom a listener lets in.
pub enum Guard {
    Players(Door),
    /// Those who hold this secret, or a key that the accounts service knows.
    Operators(Secret, Arc<OperatorStreams>),
}

pub struct Door {
    pub public_rpcs: HashSet<&'static str>,
    pub proxies: Vec<IpNet>,
    pub calls: RateLimiter<Principal>,
    pub streams: Arc<Streams>,
}

impl Door {
    /// Whether the RPC is listed, or its whole service.
    fn is_public(&self, path: &str) -> bool {
        let service = path.split('/').nth(1).unwrap_or_default();
        self.public_rpcs.contains(path) || self.public_rpcs.contains(service)
    }

    /// What a sandbox answers in place of the call's own reply, if it is to lose that.
    fn trouble(&self, request: &Request) -> Option<Status> {
        match (&self.streams.trouble, request.extensions().get()) {
            (Some(trouble), Some(Principal::Player(player))) => {
                trouble.lose_reply(*player, request.uri().path())
            }
            _ => None,
        }
    }

    async fn admit(&self, request: &mut Request) -> Result<(), Status> {
        let address = ClientAddress::find(request, &self.proxies);
        let verified = match bearer(request.headers()) {
            Ok(token) => self.streams.verifier.verify_with_news(token).await,
            Err(refusal) => Err(refusal),
        };
        let verified = match &self.streams.trouble {
            Some(trouble) => verified.and_then(|caller| trouble.check(caller)),
            None => verified,
        };
        // A client that sends its stale token everywhere must still be able to refresh it.
        let principal = match verified {
            Ok(caller) => {
                let player = caller.player;
                tracing::Span::current().record("player", tracing::field::display(player));
                request.extensions_mut().insert(caller);
                Principal::Player(player)
            }
            Err(refusal) if self.is_public(request.uri().path()) => {
                request.extensions_mut().insert(refusal);
                Principal::Stranger(address)
            }
            Err(refusal) => return Err(refusal.into()),
        };
        self.calls.check(&principal)?;
        let extensions = request.extensions_mut();
        extensions.insert(address);
        extensions.insert(principal);
        extensions.insert(Arc::clone(&self.streams));
        Ok(())
    }
}

impl Guard {
    pub async fn admit<F: Future<Output = Response>>(
        &self,
        mut request: Request,
        next: impl FnOnce(Request) -> F,
    ) -> Response {
        let admitted = match self {
            Self::Players(door) => door
                .admit(&mut request)
                .await
                .map(|()| door.trouble(&request)),
            Self::Operators(secret, streams) => {
                request.extensions_mut().insert(Arc::clone(streams));
                match bearer(request.headers()) {
                    Ok(offered) if secret.matches(offered) => Ok(None),
                    Ok(offered) if offered.starts_with(KEY_PREFIX) => {
                        let key = Box::pin(streams.verifier.look_up_key(offered)).await;
                        let path = request.uri().path();
                        let operator = key.and_then(|key| Operator::admit(key, path));
                        operator.map(|operator| {
                            request.extensions_mut().insert(operator);
                            None
                        })
                    }
                    Ok(_) => Err(AuthError::Invalid.into()),
                    Err(refusal) => Err(refusal.into()),
                }
            }
        };
        match admitted {
            Ok(lost) => {
                let response = next(request).await;
                lost.map_or(response, Status::into_http)
            }
            Err(refusal) => refusal.into_http(),
        }
    }
}
