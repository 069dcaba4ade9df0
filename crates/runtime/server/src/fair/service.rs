//! Has players' calls take turns at a service's database connections.

use std::convert::Infallible;
use std::task::{Context, Poll};
use std::time::Duration;

use futures::future::BoxFuture;
use http::{Request, Response};
use tonic::body::Body;
use tonic::server::NamedService;
use tower::util::BoxCloneSyncService;
use tower::{Service, ServiceExt};

use super::{Claimant, FairPool, Priority};
use crate::{Mountable, error};

/// Half of the connections to PostgreSQL. The rest are left to the ledger and to background work.
const TURNS: usize = 8;
const MAX_WAIT: Duration = Duration::from_secs(5);

type Inner = BoxCloneSyncService<Request<Body>, Response<Body>, Infallible>;

/// The turns of one pool of connections, which by itself serves callers in the order of asking.
pub struct DatabaseTurns(FairPool);

impl Default for DatabaseTurns {
    fn default() -> Self {
        Self(FairPool::new(TURNS))
    }
}

impl DatabaseTurns {
    /// `service`, with each call waiting for a turn. A stream needs one only to open.
    ///
    /// The methods in `except` need none. List those that wait long for something else.
    pub fn around<S: Mountable>(&self, service: S, except: &'static [&'static str]) -> InTurns<S> {
        InTurns {
            pool: self.0.clone(),
            except,
            inner: Inner::new(service),
            named: std::marker::PhantomData,
        }
    }
}

/// A service whose calls take turns.
#[derive(Clone)]
pub struct InTurns<S> {
    pool: FairPool,
    except: &'static [&'static str],
    inner: Inner,
    named: std::marker::PhantomData<S>,
}

impl<S: NamedService> NamedService for InTurns<S> {
    const NAME: &'static str = S::NAME;
}

impl<S> Service<Request<Body>> for InTurns<S> {
    type Response = Response<Body>;
    type Error = Infallible;
    type Future = Answer;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request<Body>) -> Answer {
        let method = request.uri().path().rsplit('/').next().unwrap_or_default();
        let pool = (!self.except.contains(&method)).then(|| self.pool.clone());
        call_in_turn(pool, self.inner.clone(), request)
    }
}

type Answer = BoxFuture<'static, Result<Response<Body>, Infallible>>;

fn call_in_turn(pool: Option<FairPool>, inner: Inner, request: Request<Body>) -> Answer {
    Box::pin(async move {
        let Some(pool) = pool else {
            return inner.oneshot(request).await;
        };
        let turn = pool.turn(Claimant::caller(request.extensions()), Priority::Ordinary);
        match tokio::time::timeout(MAX_WAIT, turn).await {
            Ok(_turn) => inner.oneshot(request).await,
            Err(_) => Ok(error::overloaded().into_http()),
        }
    })
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use croupier_game::PlayerId;
    use futures::stream::FuturesUnordered;
    use futures::{FutureExt, StreamExt};
    use parking_lot::Mutex;
    use tokio::sync::Semaphore;

    use super::*;
    use crate::layers::Principal;

    #[tokio::test]
    async fn a_players_calls_leave_connections_for_others() {
        let (started, finish) = (
            Arc::new(Mutex::new(Vec::new())),
            Arc::new(Semaphore::new(0)),
        );
        let (log, gate) = (Arc::clone(&started), Arc::clone(&finish));
        let inner = Inner::new(tower::service_fn(move |request: Request<Body>| {
            log.lock().push(request.uri().path().to_owned());
            let permit = Arc::clone(&gate).acquire_owned();
            permit.map(|permit| {
                permit.unwrap().forget();
                Ok(Response::default())
            })
        }));
        let mut service = InTurns::<()> {
            pool: DatabaseTurns::default().0,
            except: &["Exempt"],
            inner,
            named: std::marker::PhantomData,
        };
        let mut call = |player, path| {
            let player = Principal::Player(PlayerId::person(player));
            let request = Request::post(path).extension(player).body(Body::empty());
            service.call(request.unwrap())
        };
        let mut calls: FuturesUnordered<_> = (0..50).map(|_| call(1, "/s/Flood")).collect();
        calls.extend([call(1, "/s/Exempt"), call(2, "/s/Other")]);
        while started.lock().len() < TURNS + 2 {
            assert!(calls.next().now_or_never().is_none());
            tokio::task::yield_now().await;
        }
        assert_eq!(started.lock()[TURNS..], ["/s/Exempt", "/s/Other"]);
        finish.add_permits(calls.len());
        calls.count().await;
        assert_eq!(started.lock().len(), 52);
    }
}
