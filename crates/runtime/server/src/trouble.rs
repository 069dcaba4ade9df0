//! Failures on demand, for the sandbox. No other server has any.

use std::collections::HashMap;

use croupier_game::PlayerId;
use tokio::sync::watch;
use tonic::Status;

use crate::auth::AuthError;
use crate::{Caller, Reason, error};

/// What is to go wrong for each player. Clones share it.
#[derive(Clone, Default)]
pub struct Trouble(watch::Sender<HashMap<PlayerId, Plan>>);

#[derive(Default)]
struct Plan {
    cuts: u64,
    expired_below_generation: i64,
    /// The method whose next reply is dropped; empty for any.
    dropped_reply: Option<String>,
}

impl Trouble {
    fn plan(&self, player: PlayerId, change: impl FnOnce(&mut Plan)) {
        self.0
            .send_modify(|plans| change(plans.entry(player).or_default()));
    }

    /// Ends the streams that the player has open.
    pub fn cut_streams(&self, player: PlayerId) {
        self.plan(player, |plan| plan.cuts += 1);
    }

    /// Loses the reply to the player's next call of `method`, or of any if that is empty.
    pub fn drop_next_reply(&self, player: PlayerId, method: &str) {
        self.plan(player, |plan| {
            plan.dropped_reply = Some(method.trim().to_owned())
        });
    }

    /// Treats the player's tokens from before `generation` as expired.
    pub fn expire_tokens(&self, player: PlayerId, generation: i64) {
        self.plan(player, |plan| plan.expired_below_generation = generation);
    }

    pub(crate) fn check(&self, caller: Caller) -> Result<Caller, AuthError> {
        match self.0.borrow().get(&caller.player) {
            Some(plan) if caller.generation < plan.expired_below_generation => {
                Err(AuthError::Expired)
            }
            _ => Ok(caller),
        }
    }

    /// What to answer in place of the reply to this call, if anything.
    pub(crate) fn lose_reply(&self, player: PlayerId, path: &str) -> Option<Status> {
        let (service, method) = path.rsplit_once('/')?;
        let matches =
            |wanted: &mut String| wanted.is_empty() || wanted.eq_ignore_ascii_case(method);
        let mut is_lost = false;
        if !service.ends_with(".SandboxService") {
            self.plan(player, |plan| {
                is_lost = plan.dropped_reply.take_if(matches).is_some()
            });
        }
        is_lost.then(|| error::status(Reason::ReplyDropped, "the sandbox dropped the reply"))
    }

    /// Resolves when a stream that `caller` opens now is to end.
    pub(crate) fn cut_off(&self, caller: &Caller) -> impl Future<Output = Status> + use<> {
        let (trouble, caller, mut plans) = (self.clone(), caller.clone(), self.0.subscribe());
        let cuts =
            move |plans: &HashMap<_, Plan>| plans.get(&caller.player).map_or(0, |plan| plan.cuts);
        let earlier = cuts(&plans.borrow());
        async move {
            loop {
                if let Err(lapse) = trouble.check(caller.clone()) {
                    return lapse.into();
                } else if cuts(&plans.borrow()) > earlier {
                    return error::status(Reason::StreamCut, "the sandbox cut the stream");
                }
                let _never_closed = plans.changed().await;
            }
        }
    }
}
